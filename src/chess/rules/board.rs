//! The placement of the pieces, as bitboards.

use super::{Bitboard, Color, Move, MoveKind, Piece, Role, Square, Wing, attacks};

/// Where the pieces stand, legally or not: one bitboard for each role, then one for each colour.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(C, align(32))]
pub(crate) struct Board([Bitboard; 8]);

const FIRST_COLOR: usize = 6;

/// A mask for each piece, indexed by colour and role. The bitboards of that role and that colour are full and the
/// others are empty, so that a move can update all eight bitboards with the same operation.
static PIECE_MASKS: [[Board; 6]; 2] = {
    let mut masks = [[Board([Bitboard::EMPTY; 8]); 6]; 2];
    let mut piece = 0;
    while piece < 12 {
        let color = piece / 6;
        let role = piece % 6;
        masks[color][role].0[role] = Bitboard::FULL;
        masks[color][role].0[FIRST_COLOR + color] = Bitboard::FULL;
        piece += 1;
    }
    masks
};

impl Board {
    pub const START: Self = Self([
        Bitboard(0x00ff_0000_0000_ff00),
        Bitboard(0x4200_0000_0000_0042),
        Bitboard(0x2400_0000_0000_0024),
        Bitboard(0x8100_0000_0000_0081),
        Bitboard(0x0800_0000_0000_0008),
        Bitboard(0x1000_0000_0000_0010),
        Bitboard(0xffff),
        Bitboard(0xffff << 48),
    ]);

    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.0[role as usize]
    }

    #[inline(always)]
    pub fn color(&self, color: Color) -> Bitboard {
        self.0[FIRST_COLOR + color as usize]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.color(color) & self.role(role)
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.color(Color::White) | self.color(Color::Black)
    }

    /// The king's square. The answer is meaningful only if the side has exactly one king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, Role::King).lowest()
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = Color::ALL.into_iter().find(|&color| self.color(color).contains(square))?;
        let role = Role::ALL.into_iter().find(|&role| self.role(role).contains(square))?;
        Some(Piece { color, role })
    }

    /// The squares whose contents differ between the two boards.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        Bitboard(self.0.iter().zip(&other.0).fold(0, |all, (ours, theirs)| all | ours.0 ^ theirs.0))
    }

    /// A cheap superset of the other pieces of the same kind that could make this move. These are the pieces that could
    /// on an empty board, less the lowest one if its path is blocked. A pawn has no rivals.
    #[inline(always)]
    pub fn rivals(&self, mover: Color, played: Move) -> Bitboard {
        let others = self.pieces(mover, played.role) & !self.role(Role::Pawn) & !Bitboard::of(played.from);
        let within_reach = others & attacks::reach(mover, played.role, played.to);
        let is_blocked = (attacks::between(played.to, within_reach.lowest()) & self.occupied()).any();
        Bitboard(within_reach.0 & within_reach.0.wrapping_sub(is_blocked.into()))
    }

    /// Puts a piece on an empty square.
    pub fn put(&mut self, square: Square, piece: Piece) {
        self.0[piece.role as usize] |= Bitboard::of(square);
        self.0[FIRST_COLOR + piece.color as usize] |= Bitboard::of(square);
    }

    /// Takes away whatever stands on a square.
    pub fn clear(&mut self, square: Square) {
        self.clear_all(Bitboard::of(square));
    }

    #[inline(always)]
    pub(super) fn clear_all(&mut self, squares: Bitboard) {
        self.0.iter_mut().for_each(|set| *set &= !squares);
    }

    /// The board with the squares of `cleared` emptied, and then a piece put on `to`, which must be empty by then. The
    /// code has no branch, since the processor cannot predict whether a move captures.
    #[inline(always)]
    pub(super) fn rearranged(&self, cleared: Bitboard, to: Square, piece: Piece) -> Self {
        let target = Bitboard::of(to);
        let masks = &PIECE_MASKS[piece.color as usize][piece.role as usize].0;
        Self(std::array::from_fn(|set| self.0[set] & !cleared | masks[set] & target))
    }

    /// The board after a move by `mover` that is known to be pseudo-legal.
    #[inline(always)]
    pub fn after(&self, mover: Color, played: Move) -> Self {
        let Move { from, to, role, kind } = played;
        if kind == MoveKind::Plain {
            return self.rearranged(Bitboard::of(from) | Bitboard::of(to), to, Piece { color: mover, role });
        }
        std::hint::cold_path();
        self.after_special(mover, played)
    }

    /// Like [`Self::after`], in place.
    #[inline(always)]
    pub fn play(&mut self, mover: Color, played: Move) {
        let Move { from, to, role, kind } = played;
        if kind == MoveKind::Plain {
            let touched = Bitboard::of(from) | Bitboard::of(to);
            *self = std::hint::black_box(&*self).rearranged(touched, to, Piece { color: mover, role });
        } else {
            std::hint::cold_path();
            self.play_special(mover, played);
        }
    }

    #[inline(never)]
    fn play_special(&mut self, mover: Color, played: Move) {
        *self = self.after_special(mover, played);
    }

    /// This takes the board by value, which lets the caller keep its own copy in registers.
    #[inline(never)]
    fn after_special(self, mover: Color, Move { from, to, role, kind }: Move) -> Self {
        let piece = |role| Piece { color: mover, role };
        let touched = Bitboard::of(from) | Bitboard::of(to);
        match kind {
            MoveKind::Plain | MoveKind::Null | MoveKind::Drop => self.rearranged(touched, to, piece(role)),
            MoveKind::Promotion(role) => self.rearranged(touched, to, piece(role)),
            MoveKind::EnPassant => {
                let taken = Bitboard::of(to.offset(-mover.forward()));
                self.rearranged(touched | taken, to, piece(role))
            }
            MoveKind::Castling => {
                let wing = Wing::of(from, to);
                let king_placed = self.rearranged(touched, wing.king_target(from.rank()), piece(role));
                king_placed.rearranged(Bitboard::EMPTY, wing.rook_target(from.rank()), piece(Role::Rook))
            }
        }
    }

    /// The board with colours swapped and ranks mirrored.
    #[inline(always)]
    pub fn flipped(&self) -> Self {
        let mut sets = self.0.map(|set| Bitboard(set.0.swap_bytes()));
        sets.swap(FIRST_COLOR, FIRST_COLOR + 1);
        Self(sets)
    }

    /// The board in four bitboards: White's pieces, and the three bits of a code for each piece's role.
    #[inline(always)]
    pub fn packed(&self) -> [Bitboard; 4] {
        let [pawns, knights, bishops, rooks, queens, kings, white, _] = self.0;
        [white, pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings]
    }

    #[inline(always)]
    pub(super) fn unpacked([white, a, b, c]: [Bitboard; 4]) -> Self {
        Self([a & !b & !c, b & !a & !c, a & b, c & !a & !b, a & c, b & c, white, (a | b | c) & !white])
    }

    /// The pawns, knights and king of `by` that attack `square`.
    #[inline(always)]
    pub(super) fn leapers(&self, square: Square, by: Color) -> Bitboard {
        let of = |role| attacks::reach(!by, role, square) & self.role(role);
        (of(Role::Pawn) | of(Role::Knight) | of(Role::King)) & self.color(by)
    }

    /// The bishops, rooks and queens of `by` that would attack `square` on an empty board.
    #[inline(always)]
    pub(super) fn snipers(&self, square: Square, by: Color) -> Bitboard {
        let of = |role| attacks::reach(Color::White, role, square) & (self.role(role) | self.role(Role::Queen));
        (of(Role::Bishop) | of(Role::Rook)) & self.color(by)
    }

    /// The pieces of `by` that attack `square` if only `occupied` blocks them.
    #[inline(always)]
    pub(super) fn attackers_through(&self, square: Square, by: Color, occupied: Bitboard) -> Bitboard {
        let mut attackers = self.leapers(square, by);
        for sniper in self.snipers(square, by) {
            let is_clear = (attacks::between(square, sniper) & occupied).is_empty();
            attackers |= Bitboard(u64::from(is_clear) << sniper.index());
        }
        attackers
    }

    /// The pieces that attack the king of `color`.
    #[inline(always)]
    pub fn checkers(&self, color: Color) -> Bitboard {
        self.attackers_through(self.king(color), !color, self.occupied())
    }

    /// Whether there are any [`Self::checkers`].
    #[inline(always)]
    pub(super) fn is_in_check(&self, color: Color) -> bool {
        // The bound proves that the loop ends, so the compiler can drop this whole function for a caller that ignores
        // checks.
        const MAX_SQUARES_IN_LINE: usize = 27;
        let king = self.king(color);
        let mut snipers = self.snipers(king, !color).into_iter().take(MAX_SQUARES_IN_LINE);
        self.leapers(king, !color).any()
            | snipers.any(|sniper| (attacks::between(king, sniper) & self.occupied()).is_empty())
    }

    /// The pieces that can mate unaided, or become one that can.
    #[inline(always)]
    pub(super) fn pawns_and_majors(&self) -> Bitboard {
        self.role(Role::Pawn) | self.role(Role::Rook) | self.role(Role::Queen)
    }
}
