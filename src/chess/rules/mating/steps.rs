//! Moving a whole set of pieces by one step at a time, with bitboard shifts.

use crate::chess::rules::{Bitboard, Color, Role, Square, attacks};

#[inline(always)]
pub(super) fn around(king: Square) -> Bitboard {
    attacks::reach(Color::White, Role::King, king)
}

#[inline(always)]
fn sideways(set: Bitboard) -> Bitboard {
    (set & !Bitboard::file(0)).shift(-1) | (set & !Bitboard::file(7)).shift(1)
}

#[inline(always)]
fn up_and_down(set: Bitboard, ranks: i8) -> Bitboard {
    set.shift(8 * ranks) | set.shift(-8 * ranks)
}

#[inline(always)]
pub(super) fn ahead(color: Color, set: Bitboard) -> Bitboard {
    color.pick(set.shift(8), set.shift(-8))
}

/// The squares that pieces of this kind on `set` attack at one step's distance. No piece can block these attacks.
#[inline(always)]
pub(super) fn step(color: Color, role: Role, set: Bitboard) -> Bitboard {
    let beside = sideways(set);
    match role {
        Role::Pawn => ahead(color, beside),
        Role::Knight => {
            let two_files = (set & !(Bitboard::file(0) | Bitboard::file(1))).shift(-2)
                | (set & !(Bitboard::file(6) | Bitboard::file(7))).shift(2);
            up_and_down(beside, 2) | up_and_down(two_files, 1)
        }
        Role::Bishop => up_and_down(beside, 1),
        Role::Rook => beside | up_and_down(set, 1),
        Role::Queen | Role::King => beside | up_and_down(beside | set, 1),
    }
}

/// A flood fill: `start`, and every square that a piece can reach from there by moving over `open` squares.
#[inline(always)]
pub(super) fn flood(color: Color, role: Role, start: Bitboard, open: Bitboard) -> Bitboard {
    let mut reached = start;
    loop {
        let more = reached | step(color, role, reached) & open;
        if more == reached {
            return reached;
        }
        reached = more;
    }
}

/// The squares in front of each square of `set` on its file, up to the edge of the board.
#[inline(always)]
pub(super) fn front_span(color: Color, set: Bitboard) -> Bitboard {
    [1, 2, 4]
        .into_iter()
        .fold(ahead(color, set), |span, ranks| span | color.pick(span.shift(8 * ranks), span.shift(-8 * ranks)))
}
