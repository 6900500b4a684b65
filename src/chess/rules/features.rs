//! What players see in a position beyond its legal moves: attacks, pins, pawn structure and material.

use super::{Bitboard, Board, Color, Position, Role, Square, attacks};

impl Board {
    /// The squares that the piece on a square attacks, pinned or not, whoever stands on them.
    pub fn attacks_from(&self, from: Square) -> Bitboard {
        self.piece_at(from).map_or(Bitboard::EMPTY, |piece| attacks::of(piece.color, piece.role, from, self.occupied()))
    }

    /// The pieces of both sides that are pinned to their own king.
    pub fn pinned(&self) -> Bitboard {
        let mut pinned = Bitboard::EMPTY;
        for color in Color::ALL.into_iter().filter(|&color| self.pieces(color, Role::King).any()) {
            for sniper in self.snipers(self.king(color), !color) {
                let between = attacks::between(self.king(color), sniper) & self.occupied();
                pinned |= between & self.color(color) & Bitboard::all_if(!between.has_several());
            }
        }
        pinned
    }

    /// The pawns with no enemy pawn ahead of them on their own file or an adjacent one.
    pub fn passed_pawns(&self) -> Bitboard {
        self.pawns_where(|color, pawn| {
            let ahead = color.pick(!0 << 8 << (8 * pawn.rank()), (1 << (8 * pawn.rank())) - 1);
            (self.pieces(!color, Role::Pawn) & (Bitboard::file(pawn.file()) | beside(pawn)) & Bitboard(ahead))
                .is_empty()
        })
    }

    /// The pawns with no friendly pawn on an adjacent file.
    pub fn isolated_pawns(&self) -> Bitboard {
        self.pawns_where(|color, pawn| (self.pieces(color, Role::Pawn) & beside(pawn)).is_empty())
    }

    /// The pawns that share their file with a friendly pawn.
    pub fn doubled_pawns(&self) -> Bitboard {
        self.pawns_where(|color, pawn| (self.pieces(color, Role::Pawn) & Bitboard::file(pawn.file())).has_several())
    }

    fn pawns_where(&self, test: impl Fn(Color, Square) -> bool) -> Bitboard {
        let of = |color| self.pieces(color, Role::Pawn).filter(|pawn| test(color, pawn));
        of(Color::White) | of(Color::Black)
    }

    /// White's material less Black's, in pawns.
    pub fn balance(&self) -> i32 {
        let lead = |role| self.pieces(Color::White, role).len() as i32 - self.pieces(Color::Black, role).len() as i32;
        worth_of(lead)
    }
}

impl Position {
    /// Like [`Board::balance`], but the pieces in the pockets count too.
    pub(crate) fn balance_with_pockets(&self) -> i32 {
        let [white, black] = self.variant.pockets;
        self.board.balance() + worth_of(|role| i32::from(white[role as usize]) - i32::from(black[role as usize]))
    }
}

/// The worth in pawns of so many pieces of each kind.
fn worth_of(count: impl Fn(Role) -> i32) -> i32 {
    Role::ALL.into_iter().zip([1, 3, 3, 5, 9]).map(|(role, worth)| worth * count(role)).sum()
}

fn beside(square: Square) -> Bitboard {
    let files = [square.file().wrapping_sub(1), square.file() + 1].into_iter().filter(|&file| file < 8);
    files.fold(Bitboard::EMPTY, |all, file| all | Bitboard::file(file))
}
