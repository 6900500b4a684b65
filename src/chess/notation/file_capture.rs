//! A pawn's capture written with files alone, as in `ed` or `exd`. Only a position tells the rank.

use nom::Parser;
use nom::combinator::opt;

use super::written::{capture_sign, file, promotion};
use super::{Action, Language, Mark, Refusal, Written, legal_move, move_mark};
use crate::chess::rules::{Move, Position, Role, Square};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FileCapture {
    from_file: u8,
    to_file: u8,
    promotion: Option<Role>,
    mark: Mark,
}

impl FileCapture {
    /// Parses `text` as one such capture with nothing after it.
    pub fn read(text: &[u8], language: &Language) -> Option<Self> {
        let file = |input| file(input, language);
        let mut parts = (file, opt(capture_sign), file, opt(|input| promotion(input, language)), opt(move_mark));
        let (rest, (from_file, _, to_file, promotion, mark)) = parts.parse(text).ok()?;
        let capture = Self { from_file, to_file, promotion, mark: mark.unwrap_or(Mark::None) };
        (rest.is_empty() && from_file.abs_diff(to_file) == 1).then_some(capture)
    }

    fn onto(self, to: Square) -> Action {
        let Self { from_file, promotion, .. } = self;
        Action::PieceMove { role: None, file: Some(from_file), rank: None, captures: true, to, promotion }
    }

    /// Completes the move, if exactly one legal move fits. If none fits, the error is `None` rather than a refusal,
    /// since the word may well not be a move at all.
    pub fn written(self, position: &Position) -> Result<Written, Option<Refusal>> {
        let actions = (0..8).map(|rank| self.onto(Square::at(self.to_file, rank)));
        let fitting: Vec<Move> = actions.filter_map(|action| legal_move(position, action)).collect();
        match fitting[..] {
            [] => Err(None),
            [only] => Ok(Written { action: self.onto(only.to), mark: self.mark }),
            _ => Err(Some(Refusal::Ambiguous(fitting))),
        }
    }
}
