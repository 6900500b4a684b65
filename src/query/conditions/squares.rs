//! Sets of squares, such as `P@d4` or `N attacks q`.

use super::plies::Plies;
use crate::chess::rules::{Bitboard, Board, Color, Move, Role, Rules};
use crate::processor::with_fastest_instructions;
use crate::query::facts::Line;
use crate::query::fields::Scope;

#[derive(Debug, Clone)]
pub(crate) enum Squares {
    Pieces(Pieces),
    Named(NamedSet),
    Joined(Box<Squares>, Join, Box<Squares>),
    AttackedBy(Box<Squares>),
}

/// The squares within `among` that hold one of certain kinds of piece, or perhaps are empty.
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

    /// The moments among `wanted` at which the number of these pieces passes `accepts`.
    pub fn counted_among(&self, line: &Line<'_>, accepts: impl Fn(u32) -> bool, wanted: Plies) -> Plies {
        let mut passes = [false; 65];
        (0..=self.among.len()).for_each(|count| passes[count as usize] = accepts(count));
        // Mirroring the pattern once is cheaper than mirroring every board.
        let turned = line.is_flipped.then(|| Self {
            kinds: self.kinds.iter().map(|&(color, role)| (!color, role)).collect(),
            among: Bitboard(self.among.0.swap_bytes()),
            ..*self
        });
        let pieces = turned.as_ref().unwrap_or(self);
        let boards = line.real_boards();
        with_fastest_instructions(
            #[inline(always)]
            || match pieces.kinds[..] {
                [(color, role)] if !pieces.takes_empty_squares => wanted.keeping(
                    #[inline(always)]
                    |index| passes[(boards[index].pieces(color, role) & pieces.among).len() as usize],
                ),
                _ => wanted.keeping(
                    #[inline(always)]
                    |index| passes[pieces.on(&boards[index]).len() as usize],
                ),
            },
        )
    }
}

impl Squares {
    pub fn at(&self, line: &Line<'_>, index: usize) -> Bitboard {
        self.on(&line.board(index), line, index)
    }

    /// `board` is that of the line's moment with this index.
    fn on(&self, board: &Board, line: &Line<'_>, index: usize) -> Bitboard {
        let of_move = |square: fn(Move) -> _| {
            line.played(index)
                .filter(|played| !played.is_null())
                .map_or(Bitboard::EMPTY, |played| Bitboard::of(square(played)))
        };
        match self {
            Self::Pieces(pieces) => pieces.on(board),
            // A piece that is dropped comes from no square.
            Self::Named(NamedSet::From) => of_move(Move::from) & board.occupied(),
            Self::Named(NamedSet::To) => of_move(Move::to),
            Self::Named(NamedSet::Checkers) if line.rules() == Rules::Chess => board.checkers(line.turn(index)),
            Self::Named(NamedSet::Checkers) => line.position(index).attackers_of_king(line.turn(index)),
            Self::Named(NamedSet::Pinned) if line.rules() == Rules::Antichess => Bitboard::EMPTY,
            Self::Named(NamedSet::Pinned) => board.pinned(),
            Self::Named(NamedSet::Passed) => board.passed_pawns(),
            Self::Named(NamedSet::Isolated) => board.isolated_pawns(),
            Self::Named(NamedSet::Doubled) => board.doubled_pawns(),
            Self::AttackedBy(pieces) => pieces
                .on(board, line, index)
                .into_iter()
                .fold(Bitboard::EMPTY, |all, from| all | board.attacks_from(from)),
            Self::Joined(left, join, right) => match (left.on(board, line, index), join) {
                (left, Join::Either) => left | right.on(board, line, index),
                (left, _) if left.is_empty() => left,
                (left, Join::Both) => left & right.on(board, line, index),
                (left, Join::Attacks) => {
                    let targets = right.on(board, line, index);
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
