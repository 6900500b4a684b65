//! Where each variant starts.

use crate::chess::rules::{Bitboard, Board, Color, Piece, Position, Role, Rules, Square, VariantState};

/// White's 36 pawns: four full ranks, and b5, c5, f5 and g5.
const HORDE: Bitboard = Bitboard(0x0000_0066_ffff_ffff);

/// White's half of the first and second ranks in racing kings, from the e-file outwards. Black's half mirrors it.
const RACERS: [[Role; 4]; 2] =
    [[Role::Knight, Role::Bishop, Role::Rook, Role::Queen], [Role::Knight, Role::Bishop, Role::Rook, Role::King]];

impl Position {
    /// The usual starting position under these rules.
    #[inline]
    pub(crate) fn start_of(rules: Rules) -> Self {
        if rules == Rules::Chess { Self::new() } else { Self::start_of_variant(rules) }
    }

    fn start_of_variant(rules: Rules) -> Self {
        let mut start = Self { variant: VariantState::new(rules), ..Self::new() };
        if !rules.has_castling() {
            start.unmoved = Bitboard::EMPTY;
        }
        if rules == Rules::Horde {
            start.board.clear_all(HORDE);
            start.unmoved &= !HORDE;
            HORDE
                .into_iter()
                .for_each(|square| start.board.put(square, Piece { color: Color::White, role: Role::Pawn }));
        }
        if rules == Rules::RacingKings {
            start.board = Board::default();
            for (roles, rank) in RACERS.into_iter().zip(0..) {
                for (role, file) in roles.into_iter().zip(4..) {
                    start.board.put(Square::at(file, rank), Piece { color: Color::White, role });
                    start.board.put(Square::at(7 - file, rank), Piece { color: Color::Black, role });
                }
            }
        }
        start
    }
}
