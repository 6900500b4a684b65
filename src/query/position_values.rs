//! The positions of a game, and the value of each field of one.

use super::{Computed, Field, GameFacts, Value};
use crate::notation::{Language, Notation};
use crate::replay::Depth;
use crate::rules::{Move, Position};

/// Which of a game's lines of play are looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Lines {
    #[default]
    Main,
    All,
}

impl Lines {
    /// How deep a game must be read for their moves.
    pub fn depth(self) -> Depth {
        if self == Self::All { Depth::Annotations } else { Depth::Replay }
    }
}

/// A position in a game, and the move played from it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Moment {
    pub position: Position,
    pub played: Option<Move>,
    pub ply: usize,
    /// An index into [`Annotations::lines`](super::annotations::Annotations::lines).
    line: usize,
    /// A variation starts here, so the line that it leaves has the position too, with another move.
    pub is_branch: bool,
}

impl<'a> GameFacts<'a> {
    /// The main line's positions from first to last, then those of each variation as it closes.
    pub fn each_moment(&self, lines: Lines, mut take: impl FnMut(&Moment)) {
        for (ply, (position, played)) in self.game.history.positions().enumerate() {
            take(&Moment { position, played, ply, line: 0, is_branch: false });
        }
        if lines == Lines::All {
            let annotations = self.annotations();
            for &line in annotations.closing_order.iter().filter(|&&line| !annotations.lines[line].moves.is_empty()) {
                let variation = &annotations.lines[line];
                for ((position, played), ply) in variation.positions().zip(variation.first_ply..) {
                    take(&Moment { position, played, ply, line, is_branch: ply == variation.first_ply });
                }
            }
        }
    }

    /// The value of any field at a moment.
    pub fn value_at(&self, field: &Field, moment: &Moment) -> Value<'a> {
        let Field::Computed(computed) = field else { return self.value(field) };
        let Moment { position, played, ply, line, .. } = moment;
        // A comment describes the move before it.
        let (reached, left) =
            (|| self.annotations().measures(*line, *ply), || self.annotations().measures(*line, ply + 1));
        let spelt = |notation| played.map(|played| Value::spelt(notation, position, played, &Language::ENGLISH)).into();
        match computed {
            Computed::Ply => Value::count(*ply),
            Computed::Turn => position.turn().key().into(),
            Computed::Fen => Value::fen(position),
            Computed::Check => Value::Bool(position.is_check()),
            Computed::Eval => reached().centipawns().into(),
            Computed::Mate => reached().mate().into(),
            Computed::San => spelt(Notation::San),
            Computed::Uci => spelt(Notation::Uci),
            Computed::Capture => played.map(|played| Value::Bool(position.is_capture(played))).into(),
            Computed::Clock => left().clock.map(Value::number).into(),
            _ => self.value(field),
        }
    }
}
