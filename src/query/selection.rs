//! Which games a command works on.

use super::{Condition, Field, Material, Players, Ranges, Subject};
use crate::game::{Depth, Node};
use crate::rules::{Board, Color, Move, Position};

#[derive(Debug, Clone, Default)]
pub(crate) struct Selection {
    pub condition: Option<Condition>,
    pub players: Players,
    /// The placement and the side to move.
    pub position: Option<(Board, Color)>,
    pub material: Option<Material>,
    /// The first moves, from the usual start.
    pub starts: Option<Vec<Move>>,
    /// Whether `position` and `material` may be found in a variation.
    pub in_variations: bool,
    /// By number within each file.
    pub games: Option<Ranges>,
    pub limit: Option<u64>,
    pub sample: Option<Sample>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub share: f64,
    pub seed: u64,
}

impl Sample {
    /// By the game's own bytes, without the blank lines after it, so that its neighbours play no part.
    fn keeps(self, subject: &Subject<'_>) -> bool {
        let bytes = subject.game.text[subject.game.start()..subject.game.span.end].trim_ascii_end();
        ((xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.seed) >> 11) as f64) < self.share * (1_u64 << 53) as f64
    }
}

impl Selection {
    pub fn fields(&self) -> Vec<&Field> {
        self.condition.as_ref().map(Condition::fields).unwrap_or_default()
    }

    /// Whether any game could be left out.
    pub fn is_partial(&self) -> bool {
        self.condition.is_some()
            || !self.players.is_empty()
            || self.reads_board()
            || self.games.is_some()
            || self.limit.is_some()
            || self.sample.is_some()
    }

    fn reads_board(&self) -> bool {
        self.position.is_some() || self.material.is_some() || self.starts.is_some()
    }

    /// How deep to read a game that its tags do not settle.
    pub fn depth(&self) -> Depth {
        let for_board = match self.reads_board() {
            true if self.in_variations => Depth::Tree,
            true => Depth::Replay,
            false => Depth::Skim,
        };
        self.fields().into_iter().map(Field::depth).fold(for_board, Depth::max)
    }

    /// The verdict from the game's number and tags, if they settle it. The sample is drawn later.
    #[inline]
    pub fn by_tags(&self, subject: &Subject<'_>, number: u64) -> Option<bool> {
        if self.games.as_ref().is_some_and(|games| !games.contains(number))
            || !self.players.is_empty() && subject.side().is_none()
        {
            return Some(false);
        }
        let verdict = self.condition.as_ref().map_or(Some(true), |condition| condition.test(subject, true));
        verdict.filter(|&holds| !holds || !self.reads_board())
    }

    /// For a game whose end is known.
    pub fn is_sampled(&self, subject: &Subject<'_>) -> bool {
        self.sample.is_none_or(|sample| sample.keeps(subject))
    }

    /// The verdict on a game that its tags did not settle, read to [`Self::depth`].
    pub fn by_moves(&self, subject: &Subject<'_>) -> bool {
        let history = subject.game.history;
        let opens_with = |moves: &Vec<Move>| {
            history.start().board == Board::START && history.moves().take(moves.len()).eq(moves.iter().copied())
        };
        self.condition.as_ref().is_none_or(|condition| condition.test(subject, false) == Some(true))
            && self.starts.as_ref().is_none_or(|moves| subject.game.last().is_some() && opens_with(moves))
            && self
                .position
                .is_none_or(|sought| self.reaches(subject, |position| (position.board, position.turn()) == sought))
            && self.material.is_none_or(|material| self.reaches(subject, |position| material.matches(&position.board)))
    }

    fn reaches(&self, subject: &Subject<'_>, is_sought: impl Fn(&Position) -> bool) -> bool {
        let (game, start) = (&subject.game, subject.game.history.start());
        if game.last().is_none() {
            return false;
        }
        if !self.in_variations {
            return game.history.positions().any(|(position, _)| is_sought(&position));
        }
        is_sought(start)
            || game
                .tree
                .walk(start)
                .any(|visit| matches!(visit.node, Node::Move(played) if is_sought(&visit.position.after(played))))
    }
}
