//! Which rules a game is played by, and what a variant's position holds beyond its board.

use super::{Bitboard, Color, Role};

/// The rules of a game: those of chess and Chess960, or of one of the variants as Lichess plays them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Rules {
    #[default]
    Chess,
    Crazyhouse,
    Atomic,
    Antichess,
    Horde,
    ThreeCheck,
    KingOfTheHill,
    RacingKings,
}

impl Rules {
    pub const ALL: [Self; 8] = [
        Self::Chess,
        Self::Crazyhouse,
        Self::Atomic,
        Self::Antichess,
        Self::Horde,
        Self::ThreeCheck,
        Self::KingOfTheHill,
        Self::RacingKings,
    ];

    /// Whether the pieces on the board move, capture and give check exactly as in chess.
    #[inline(always)]
    pub(super) fn moves_as_in_chess(self) -> bool {
        matches!(self, Self::Chess | Self::Crazyhouse | Self::ThreeCheck | Self::KingOfTheHill)
    }

    pub fn has_castling(self) -> bool {
        !matches!(self, Self::Antichess | Self::RacingKings)
    }
}

/// The check that wins a game of three-check.
pub(crate) const WINNING_CHECK: u8 = 3;

/// The kinds of piece that a pocket can hold, in the order in which FEN lists them.
const POCKET_ROLES: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// A position's rules, with the state that only some variants have. In chess it is all zeros.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct VariantState {
    /// In crazyhouse, the pieces that were pawns, and that become pawns again when they are taken.
    pub promoted: Bitboard,
    /// In crazyhouse, how many pieces each side has in hand, by colour and role. There is never a king.
    pub pockets: [[u8; 6]; 2],
    /// In three-check, how many checks each side has given.
    pub checks_given: [u8; 2],
    pub rules: Rules,
}

impl VariantState {
    /// The state at the start of a game.
    pub const fn new(rules: Rules) -> Self {
        Self { promoted: Bitboard::EMPTY, pockets: [[0; 6]; 2], checks_given: [0; 2], rules }
    }

    /// The kinds of piece that a side has in hand, each with its number.
    pub fn pocket(&self, color: Color) -> impl Iterator<Item = (Role, u8)> + use<> {
        let counts = self.pockets[color as usize];
        POCKET_ROLES.into_iter().map(move |role| (role, counts[role as usize])).filter(|&(_, count)| count > 0)
    }

    /// The state with colours swapped and ranks mirrored.
    pub(super) fn flipped(mut self) -> Self {
        self.promoted = Bitboard(self.promoted.0.swap_bytes());
        self.pockets.reverse();
        self.checks_given.reverse();
        self
    }

    /// Numbers that are all equal only if the states are.
    pub fn words(&self) -> [u64; 3] {
        let side = |color: Color| {
            let [pawns, knights, bishops, rooks, queens, _] = self.pockets[color as usize];
            let checks = self.checks_given[color as usize];
            u64::from_le_bytes([pawns, knights, bishops, rooks, queens, checks, self.rules as u8, 0])
        };
        [self.promoted.0, side(Color::White), side(Color::Black)]
    }
}
