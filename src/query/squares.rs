//! Sets of squares, such as `P@d4` or `N attacks q`.

use super::Scope;
use super::line::Moment;
use crate::rules::{Bitboard, Board, Color, Move, Role};

#[derive(Debug, Clone)]
pub(crate) enum Squares {
    Pieces(Pieces),
    Named(NamedSet),
    Joined(Box<Squares>, Join, Box<Squares>),
    AttackedBy(Box<Squares>),
}

/// The squares among some that hold certain pieces.
#[derive(Debug, Clone)]
pub(crate) struct Pieces {
    pub kinds: Vec<(Color, Role)>,
    pub takes_empty_squares: bool,
    pub among: Bitboard,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NamedSet {
    From,
    To,
    Checkers,
    Pinned,
    Passed,
    Isolated,
    Doubled,
}

impl NamedSet {
    pub const ALL: [(&str, Self); 7] = [
        ("from", Self::From),
        ("to", Self::To),
        ("checkers", Self::Checkers),
        ("pinned", Self::Pinned),
        ("passed", Self::Passed),
        ("isolated", Self::Isolated),
        ("doubled", Self::Doubled),
    ];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Join {
    Both,
    Either,
    Attacks,
}

impl Pieces {
    #[inline(always)]
    pub fn on(&self, board: &Board) -> Bitboard {
        let mut found = !board.occupied() & Bitboard::all_if(self.takes_empty_squares);
        for &(color, role) in &self.kinds {
            found |= board.pieces(color, role);
        }
        found & self.among
    }
}

impl Squares {
    pub fn at(&self, moment: &Moment) -> Bitboard {
        let board = &moment.position.board;
        let of_move = |square: fn(Move) -> _| {
            moment
                .played
                .filter(|played| !played.is_null())
                .map_or(Bitboard::EMPTY, |played| Bitboard::of(square(played)))
        };
        match self {
            Self::Pieces(pieces) => pieces.on(board),
            Self::Named(NamedSet::From) => of_move(Move::from),
            Self::Named(NamedSet::To) => of_move(Move::to),
            Self::Named(NamedSet::Checkers) => board.checkers(moment.position.turn()),
            Self::Named(NamedSet::Pinned) => board.pinned(),
            Self::Named(NamedSet::Passed) => board.passed_pawns(),
            Self::Named(NamedSet::Isolated) => board.isolated_pawns(),
            Self::Named(NamedSet::Doubled) => board.doubled_pawns(),
            Self::AttackedBy(pieces) => {
                pieces.at(moment).into_iter().fold(Bitboard::EMPTY, |all, from| all | board.attacks_from(from))
            }
            Self::Joined(left, join, right) => match (left.at(moment), join) {
                (left, Join::Either) => left | right.at(moment),
                (left, _) if left.is_empty() => left,
                (left, Join::Both) => left & right.at(moment),
                (left, Join::Attacks) => {
                    let targets = right.at(moment);
                    left.filter(|from| (board.attacks_from(from) & targets).any())
                }
            },
        }
    }

    pub fn scope(&self) -> Scope {
        match self {
            Self::Named(NamedSet::From | NamedSet::To) => Scope::Move,
            Self::Pieces(_) | Self::Named(_) => Scope::Position,
            Self::Joined(left, _, right) => left.scope().max(right.scope()),
            Self::AttackedBy(pieces) => pieces.scope(),
        }
    }
}
