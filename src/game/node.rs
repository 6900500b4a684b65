//! Looking at one move of a game.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use super::tree::{Note, Notes, Tree};
use super::{NodeId, Tags};
use crate::chess::notation::san;
use crate::chess::rules::{Move, Position};
use crate::pgn::syntax::{Evaluation, Measures};

/// A move of a [`Game`](crate::Game) with its annotations, or the start of the game.
///
/// ```
/// let pgn = "1. e4 {[%clk 0:02:59]} e5?! {Too open.} (1... c5) *";
/// let game = chesstool::Reader::new(pgn.as_bytes()).next().unwrap()?;
/// let e4 = game.root().next().unwrap();
/// assert_eq!(e4.clock().unwrap().as_secs(), 179);
/// assert_eq!(Vec::from_iter(e4.children().filter_map(|reply| reply.san())), ["e5", "c5"]);
///
/// let e5 = e4.next().unwrap();
/// assert_eq!((Vec::from_iter(e5.nags()), e5.comments().next().unwrap()), (vec![6], "Too open.".into()));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tree: &'a Tree,
    pub(super) tags: &'a Tags,
    /// The clocks and evaluations of the whole game, by node index. They are worked out when first needed.
    pub(super) measures: &'a OnceLock<Vec<Measures>>,
    pub(super) id: NodeId,
}

impl<'a> Node<'a> {
    /// The identifier by which the game's editing methods refer to this node.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The move, unless this is the start.
    pub fn played(self) -> Option<Move> {
        self.tree.played(self.id)
    }

    /// The move in SAN. This is as slow as [`Self::position`], which it calls.
    pub fn san(self) -> Option<String> {
        Some(san(&self.parent()?.position(), self.played()?))
    }

    /// The number of moves from the start, this one included.
    pub fn ply(self) -> usize {
        self.tree.slot(self.id).ply as usize
    }

    /// The position after the move. Each call replays the moves that lead here, so [`plies`](crate::Game::plies) and
    /// [`nodes_with_positions`](crate::Game::nodes_with_positions) are faster for going through a whole game.
    pub fn position(self) -> Position {
        self.tree.position(self.id)
    }

    /// The node before, unless this is the start.
    pub fn parent(self) -> Option<Self> {
        self.tree.parent(self.id).map(|id| Self { id, ..self })
    }

    /// The move with which this line goes on.
    pub fn next(self) -> Option<Self> {
        self.children().next()
    }

    /// The moves played from here: the one with which this line goes on, then its variations.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tree.children(self.id).map(move |id| Self { id, ..self })
    }

    /// The comments after the move; at the root, the comments before the first move. Words are separated by one space,
    /// and paragraphs by a blank line. Commands such as `[%clk 0:02:59]` are left in.
    pub fn comments(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.comments_among(&self.tree.notes(self.id).after)
    }

    /// The comments that introduce a variation which starts with this move.
    pub fn comments_before(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.comments_among(&self.tree.notes(self.id).before)
    }

    /// The move's Numeric Annotation Glyphs. `!` is 1, `?` 2, `!!` 3, `??` 4, `!?` 5 and `?!` 6.
    pub fn nags(self) -> impl Iterator<Item = u8> {
        let Notes { before, after } = self.tree.notes(self.id);
        before.iter().chain(after).filter_map(|note| if let Note::Nag(nag) = note { Some(*nag) } else { None })
    }

    /// The mover's time left after the move, if a comment gives it and the time control does not rule it out.
    pub fn clock(self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.measures().clock?).ok()
    }

    /// The evaluation that a comment gives with the move: `[%eval ...]`, ChessBase's `[%evp ...]`, TCEC's `wv=`, or a
    /// match runner's `+0.31/12`. The score is always converted to White's point of view.
    pub fn evaluation(self) -> Option<Evaluation> {
        self.measures().evaluation
    }

    /// This node's move and all that PGN writes after it in its line, each item with its node.
    pub(crate) fn items_onward(self) -> Vec<(Self, crate::pgn::replay::Item<&'a [u8]>)> {
        let mut items = Vec::new();
        self.tree.each_item(self.id, |id, item| items.push((Self { id, ..self }, item)));
        items
    }

    /// The node that these moves lead to, if the game has them.
    pub(crate) fn after(self, moves: impl IntoIterator<Item = Move>) -> Option<Self> {
        // Two variations may start with the same move, so every matching child is followed.
        let follow = |nodes: Vec<Self>, played| {
            nodes.into_iter().flat_map(Self::children).filter(|child| child.played() == Some(played)).collect()
        };
        moves.into_iter().fold(vec![self], follow).first().copied()
    }

    fn measures(self) -> Measures {
        self.measures.get_or_init(|| self.tree.measures(self.tags))[self.id.index()]
    }

    fn comments_among(self, notes: &'a [Note]) -> impl Iterator<Item = Cow<'a, str>> {
        notes.iter().filter_map(move |note| match note {
            Note::Comment(span) => Some(String::from_utf8_lossy(span.of(&self.tree.text))),
            Note::Nag(_) | Note::Escape(_) => None,
        })
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("id", &self.id).field("ply", &self.ply()).field("played", &self.played()).finish()
    }
}
