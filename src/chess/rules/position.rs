//! A position, and how a move changes it.

use super::{Bitboard, Board, Color, Move, MoveKind, Piece, Role, Rules, Square, VariantState, attacks};

/// A position that can be played from, in standard chess or Chess960.
///
/// Two positions are equal when their FENs are equal, including the move counters, and both are Chess960 or neither is.
/// Use [`Self::repeats`] to test for repetition, [`Self::repetition_key`] for a hash table, and [`Self::key`] for an
/// opening book.
///
/// ```
/// use chesstool::Position;
///
/// let start = Position::new();
/// let after = start.play(start.parse_san("e4")?)?;
/// assert_eq!(after.fen(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// # Ok::<(), chesstool::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Position {
    pub(crate) board: Board,
    /// The kings and castling rooks that have never moved. A castling right needs both its king and its rook here.
    pub(super) unmoved: Bitboard,
    /// The square that a pawn has just passed over, whether or not the pawn can be taken en passant.
    pub(super) passed: Bitboard,
    pub(super) halfmoves: u32,
    pub(super) fullmoves: u32,
    pub(super) turn: Color,
    pub(super) check: bool,
    pub(crate) chess960: bool,
    /// The rules. The library gives out only positions of chess, and the commands also play the variants.
    pub(crate) variant: VariantState,
}

/// What makes two positions the same for repetition (FIDE Laws 9.2.3).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Identity {
    board: Board,
    castling_rooks: Bitboard,
    en_passant: Option<Square>,
    turn: Color,
    pub variant: VariantState,
}

impl std::hash::Hash for Identity {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.words().hash(state);
        if self.variant.rules != Rules::Chess {
            self.variant.words().hash(state);
        }
    }
}

impl Position {
    /// The square that a board marks as a move's target. In Chess960 a castling king may move by one square or not at
    /// all, so castling is marked on the rook.
    pub(crate) fn dot_of(&self, played: Move) -> Square {
        if self.is_chess960() { played.to } else { played.to() }
    }
}

impl Identity {
    /// Numbers that are all equal only if the identities are, apart from their `variant`.
    #[inline(always)]
    pub fn words(&self) -> [u64; 6] {
        let [white, first, second, third] = self.board.packed().map(|set| set.0);
        let en_passant = self.en_passant.map_or(0, |square| square.index() as u64);
        [white, first, second, third, self.castling_rooks.0, en_passant << 1 | self.turn as u64]
    }
}

impl Position {
    /// The usual starting position.
    pub const fn new() -> Self {
        Self {
            board: Board::START,
            unmoved: Bitboard(0x9100_0000_0000_0091),
            passed: Bitboard::EMPTY,
            halfmoves: 0,
            fullmoves: 1,
            turn: Color::White,
            check: false,
            chess960: false,
            variant: VariantState::new(Rules::Chess),
        }
    }

    /// A position with these pieces and no rights, which is enough to find the moves of pieces other than pawns.
    pub(crate) fn of_board(board: Board, turn: Color) -> Self {
        Self { board, turn, unmoved: Bitboard::EMPTY, ..Self::new() }
    }

    /// Whether games under the position's rules usually start here.
    pub(crate) fn is_usual_start(&self) -> bool {
        let usual = Self::start_of(self.rules());
        (self.board, self.unmoved, self.turn, self.halfmoves, self.fullmoves, self.variant)
            == (usual.board, usual.unmoved, usual.turn, 0, 1, usual.variant)
    }

    #[inline(always)]
    pub(crate) const fn rules(&self) -> Rules {
        // Only the commands play variants. Saying so here keeps their code out of the library and the pages.
        if cfg!(feature = "cli") { self.variant.rules } else { Rules::Chess }
    }

    #[inline(always)]
    pub(crate) fn is_variant(&self) -> bool {
        self.rules() != Rules::Chess
    }

    /// The side to move.
    #[inline(always)]
    pub const fn turn(&self) -> Color {
        self.turn
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub const fn is_check(&self) -> bool {
        self.check
    }

    /// The number of plies since the last capture or pawn move.
    #[inline(always)]
    pub const fn halfmove_clock(&self) -> u32 {
        self.halfmoves
    }

    /// The number of the next move, from 1.
    #[inline(always)]
    pub const fn move_number(&self) -> u32 {
        self.fullmoves
    }

    /// What stands on a square.
    pub fn piece_at(&self, square: Square) -> Option<(Color, Role)> {
        self.board.piece_at(square).map(|piece| (piece.color, piece.role))
    }

    /// Each piece, from a1 to h8 by ranks.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Color, Role)> {
        self.board
            .occupied()
            .into_iter()
            .filter_map(|square| self.piece_at(square).map(|(color, role)| (square, color, role)))
    }

    /// Whether a move of this position takes a piece.
    #[inline]
    pub fn is_capture(&self, played: Move) -> bool {
        played.kind == MoveKind::EnPassant || self.board.color(!self.turn).contains(played.to)
    }

    /// The kind of piece that a move of this position takes.
    pub fn captured(&self, played: Move) -> Option<Role> {
        self.is_capture(played).then(|| self.board.piece_at(played.to).map_or(Role::Pawn, |piece| piece.role))
    }

    /// The squares of the pieces of `color` that attack a square, pinned or not.
    ///
    /// ```
    /// use chesstool::{Color, Position};
    ///
    /// let guards = Position::new().attackers("f3".parse()?, Color::White);
    /// assert_eq!(Vec::from_iter(guards.map(|square| square.to_string())), ["g1", "e2", "g2"]);
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    pub fn attackers(&self, square: Square, color: Color) -> impl Iterator<Item = Square> + use<> {
        self.board.attackers_through(square, color, self.board.occupied()).into_iter()
    }

    /// Whether the two are the same by the rule of repetition: in their pieces, the side to move, the
    /// castling rights, and any legal capture en passant.
    pub fn repeats(&self, other: &Self) -> bool {
        self.board == other.board && self.identity() == other.identity()
    }

    /// Whether this is a position of Chess960.
    pub const fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// The position after a move that is known to be pseudo-legal.
    #[inline(always)]
    pub(crate) fn after(&self, played: Move) -> Self {
        if self.is_variant() {
            std::hint::cold_path();
            return self.after_in_variant(played);
        }
        self.after_in_chess(played)
    }

    /// Like [`Self::after`], for a loop that has made sure of the rules.
    #[inline(always)]
    pub(super) fn after_in_chess(&self, played: Move) -> Self {
        let mut next = self.after_unexamined(played);
        next.check = next.board.is_in_check(next.turn);
        next
    }

    /// Like [`Self::after_in_chess`], without working out `check`.
    #[inline(always)]
    pub(crate) fn after_unexamined(&self, played: Move) -> Self {
        let us = self.turn;
        let board = self.board.after(self.turn, played);
        let from = Bitboard::of(played.from);
        let to = Bitboard::of(played.to);
        let pawn = from & self.board.role(Role::Pawn);
        let is_quiet = (pawn | to & self.board.color(!us)).is_empty();
        let touched = if played.is_null() { Bitboard::EMPTY } else { from | to };
        Self {
            board,
            unmoved: self.unmoved & !touched,
            passed: pawn.shift(us.forward()) & to.shift(-us.forward()),
            halfmoves: self.halfmoves.wrapping_add(1) * u32::from(is_quiet),
            fullmoves: self.fullmoves.wrapping_add(u32::from(us == Color::Black)),
            turn: !us,
            check: false,
            chess960: self.chess960,
            variant: VariantState::new(Rules::Chess),
        }
    }

    /// Writes [`Self::after_unexamined`] into a position of the same game, whose `check` then means nothing.
    #[inline(always)]
    pub(super) fn play_unexamined(&self, played: Move, next: &mut Self) {
        // This keeps the position in memory, where its board is updated as vectors. In registers it would be taken
        // apart and put together again for each move.
        let this = std::hint::black_box(self);
        if played.kind != MoveKind::Plain {
            std::hint::cold_path();
            return this.play_special(played, next);
        }
        let us = this.turn;
        let touched = Bitboard::of(played.from) | Bitboard::of(played.to);
        let is_pawn = Bitboard::all_if(played.role == Role::Pawn);
        let is_quiet = (is_pawn | this.board.occupied() & Bitboard::of(played.to)).is_empty();
        next.board = this.board.rearranged(touched, played.to, Piece { color: us, role: played.role });
        next.unmoved = this.unmoved & !touched;
        next.passed = attacks::between(played.from, played.to) & is_pawn;
        next.halfmoves = this.halfmoves.wrapping_add(1) * u32::from(is_quiet);
        next.fullmoves = this.fullmoves.wrapping_add(u32::from(us == Color::Black));
        next.turn = !us;
    }

    #[inline(never)]
    fn play_special(&self, played: Move, next: &mut Self) {
        *next = self.after_unexamined(played);
    }

    /// Whether a pseudo-legal move is legal. In chess, it must leave the mover's king out of check.
    #[inline(always)]
    pub(super) fn is_safe(&self, played: Move) -> bool {
        if self.is_variant() {
            std::hint::cold_path();
            return self.is_allowed_in_variant(played);
        }
        self.board.after(self.turn, played).checkers(self.turn).is_empty()
    }

    /// The same pieces with the other side to move, unless the side to move is in check.
    pub(crate) fn with_other_side_to_move(&self) -> Option<Self> {
        Some(Self { fullmoves: self.fullmoves, halfmoves: self.halfmoves, ..self.after(self.null_move()?) })
    }

    /// The position with colours swapped and ranks mirrored.
    #[inline(always)]
    pub(crate) fn flipped(&self) -> Self {
        let [unmoved, passed] = [self.unmoved, self.passed].map(|set| Bitboard(set.0.swap_bytes()));
        Self {
            board: self.board.flipped(),
            unmoved,
            passed,
            turn: !self.turn,
            variant: self.variant.flipped(),
            ..*self
        }
    }

    /// The null move, which is allowed unless the side to move is in check.
    pub(crate) fn null_move(&self) -> Option<Move> {
        let king = self.board.king(self.turn);
        (!self.check && self.goal_reached().is_none()).then_some(Move {
            from: king,
            to: king,
            role: Role::King,
            kind: MoveKind::Null,
        })
    }

    #[inline(always)]
    pub(super) fn en_passant_moves(&self) -> impl Iterator<Item = Move> {
        let to = self.passed.lowest();
        let pawns = self.board.pieces(self.turn, Role::Pawn);
        let capturers =
            if self.passed.any() { attacks::reach(!self.turn, Role::Pawn, to) & pawns } else { Bitboard::EMPTY };
        let capture = move |from| Move { from, to, role: Role::Pawn, kind: MoveKind::EnPassant };
        capturers.into_iter().map(capture).filter(|&capture| self.is_safe(capture))
    }

    /// The en passant square, if a capture there is legal.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        // Only a pawn that stands beside the one that has just advanced can capture it.
        let advanced = self.passed.shift(8) | self.passed.shift(-8);
        let beside = (advanced.shift(1) | advanced.shift(-1)) & self.board.pieces(self.turn, Role::Pawn);
        if beside.any() { self.legal_en_passant() } else { None }
    }

    /// The square that a pawn has just passed over, if an enemy pawn stands ready to take it there but may not.
    pub(crate) fn barred_en_passant(&self) -> Option<Square> {
        let advanced = self.passed.shift(8) | self.passed.shift(-8);
        let beside = (advanced.shift(1) | advanced.shift(-1)) & self.board.pieces(self.turn, Role::Pawn);
        self.passed.first().filter(|_| beside.any() && self.en_passant().is_none())
    }

    #[inline(never)]
    fn legal_en_passant(&self) -> Option<Square> {
        self.en_passant_moves().next().map(|capture| capture.to)
    }

    #[inline]
    pub(crate) fn identity(&self) -> Identity {
        Identity {
            board: self.board,
            castling_rooks: self.castling_rooks(Color::White) | self.castling_rooks(Color::Black),
            en_passant: self.en_passant(),
            variant: self.variant,
            turn: self.turn,
        }
    }

    fn comparable(&self) -> (Identity, u32, u32, bool) {
        (self.identity(), self.halfmoves, self.fullmoves, self.chess960)
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.comparable() == other.comparable()
    }
}

impl Eq for Position {}

impl std::hash::Hash for Position {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.comparable().hash(state);
    }
}
