//! Setting the values that live in a move's comments: its clock, its evaluation, and its arrows.

use std::time::Duration;

use super::{Game, Node, NodeId};
use crate::chess::notation::Error;
use crate::finding::{Edit, Span, apply_edits};
use crate::pgn::syntax::{
    Evaluation, Marking, clock_command, commands, evaluation_spans, marking_commands, markings, profile_span,
    time_left_spans,
};

impl Game {
    /// Sets the time that the mover has left after a move, or with `None` removes it. The rest of the move's comments
    /// is kept. As with any clock, [`Node::clock`] gives none if the game's first clocks are 30 times more or
    /// less than its time control allows.
    /// ```
    /// use std::time::Duration;
    ///
    /// let mut game: chesstool::Game = "1. e4 {Fast. [%clk 0:03:00]} *".parse()?;
    /// let e4 = game.main_line().next().unwrap().id();
    /// game.set_clock(e4, Some(Duration::from_millis(59_500)))?;
    /// assert!(game.to_pgn()?.contains("1. e4 {Fast.} {[%clk 0:00:59.5]} *"));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn set_clock(&mut self, id: NodeId, left: Option<Duration>) -> Result<(), Error> {
        let command = left.map(|left| clock_command(left.as_millis().try_into().unwrap_or(u64::MAX)));
        self.replace_command(id, |comment| time_left_spans(comment).collect(), command)
    }

    /// Sets a move's evaluation, from White's point of view, or with `None` removes it. A checkmate on the board needs
    /// no evaluation, so `Mate(0)` also removes it. Engines write a mate as 290 to 327.68 pawns, or as over 999, so
    /// such a score reads back as `None`.
    ///
    /// ```
    /// use chesstool::{Evaluation, Game};
    ///
    /// let mut game = Game::new();
    /// let e4 = game.push_san("e4")?;
    /// game.set_evaluation(e4, Some(Evaluation::Centipawns(30)))?;
    /// assert!(game.to_pgn()?.contains("1. e4 {[%eval 0.30]} *"));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn set_evaluation(&mut self, id: NodeId, evaluation: Option<Evaluation>) -> Result<(), Error> {
        self.spread_score_list()?;
        self.replace_command(
            id,
            |comment| evaluation_spans(comment).collect(),
            evaluation.and_then(Evaluation::command),
        )
    }

    /// Replaces the arrows and marked squares after a move.
    ///
    /// ```
    /// use chesstool::{Game, Marking, MarkingColor, Square};
    ///
    /// let mut game = Game::new();
    /// let e4 = game.push_san("e4")?;
    /// let plan = Marking::arrow(MarkingColor::Green, Square::G1, Square::F3);
    /// game.set_markings(e4, &[plan])?;
    /// assert!(game.to_pgn()?.contains("1. e4 {[%cal Gg1f3]} *"));
    /// assert_eq!(game.node(e4).unwrap().markings(), [plan]);
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn set_markings(&mut self, id: NodeId, markings: &[Marking]) -> Result<(), Error> {
        let drawings = |comment: &[u8]| {
            let drawings = commands(comment).filter(|command| matches!(command.name, b"cal" | b"csl"));
            drawings.map(|command| command.span).collect()
        };
        self.replace_command(id, drawings, (!markings.is_empty()).then(|| marking_commands(markings)))
    }

    /// Replaces ChessBase's `%evp`, which lists a score for each ply of the main line, by a score on each move. The
    /// list would be wrong once one score or the main line has changed.
    pub(super) fn spread_score_list(&mut self) -> Result<(), Error> {
        if !self.has_score_list() {
            return Ok(());
        }
        let has_no_score = |comment: &[u8]| evaluation_spans(comment).all(|span| Some(span) == profile_span(comment));
        let lacks_own_score = |node: &Node<'_>| node.comments().all(|comment| has_no_score(comment.as_bytes()));
        let scores = std::iter::once(self.root())
            .chain(self.main_line())
            .filter(lacks_own_score)
            .map(|node| (node.id(), node.evaluation()));
        for (id, score) in Vec::from_iter(scores) {
            score.and_then(Evaluation::command).map_or(Ok(()), |command| self.add_comment(id, &command))?;
        }
        self.replace_command(NodeId::ROOT, |comment| Vec::from_iter(profile_span(comment)), None)
    }

    pub(super) fn has_score_list(&self) -> bool {
        self.root().comments().any(|comment| profile_span(comment.as_bytes()).is_some())
    }

    /// Cuts the spans that `find_old` gives out of each comment after a move, and adds `new` as a comment.
    fn replace_command(
        &mut self,
        id: NodeId,
        find_old: impl Fn(&[u8]) -> Vec<Span>,
        new: Option<String>,
    ) -> Result<(), Error> {
        self.rewrite_comments(id, |comment| {
            let cuts = Vec::from_iter(find_old(comment).into_iter().map(Edit::delete));
            let rest = apply_edits(comment, Span::new(0, comment.len()), &cuts);
            (cuts.is_empty() || !rest.trim_ascii().is_empty()).then_some(rest)
        })?;
        new.map_or(Ok(()), |command| self.add_comment(id, &command))
    }
}

impl Node<'_> {
    /// The arrows and marked squares in the comments after the move.
    pub fn markings(self) -> Vec<Marking> {
        self.comments().flat_map(|comment| Vec::from_iter(markings(comment.as_bytes()))).collect()
    }
}
