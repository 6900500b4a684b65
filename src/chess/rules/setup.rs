//! An arrangement of pieces that has not been checked, and the checks that make it a position.

use super::{Bitboard, Board, Color, Position, Role, Square, Wing};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Setup {
    pub board: Board,
    pub turn: Color,
    pub castling: Vec<CastlingClaim>,
    pub en_passant: Option<Square>,
    pub halfmoves: u32,
    pub fullmoves: u32,
}

/// A castling right as a FEN states it, before it has been checked against the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CastlingClaim {
    pub color: Color,
    pub rook: ClaimedRook,
}

/// How a castling right names its rook: by wing, as in `KQkq`, or by file, as in Shredder-FEN.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ClaimedRook {
    Outermost(Wing),
    OnFile(u8),
}

/// Why a setup cannot be played from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SetupFault {
    Kings { color: Color, count: u32 },
    PawnOnBackRank(Square),
    IdleInCheck { color: Color, by: Square },
    Castling(CastlingClaim),
    EnPassant(Square),
}

impl CastlingClaim {
    /// The king and the rook that the claim is about, if they stand where they could castle.
    pub fn pieces(self, board: &Board) -> Option<(Square, Square)> {
        let home = Bitboard::rank(self.color.own_rank(0));
        let king = (board.pieces(self.color, Role::King) & home).first()?;
        let rooks = board.pieces(self.color, Role::Rook) & home;
        let rook = match self.rook {
            ClaimedRook::Outermost(wing) => wing.outermost(king, rooks),
            ClaimedRook::OnFile(file) => (rooks & Bitboard::file(file)).first(),
        };
        Some((king, rook?))
    }

    /// Whether king and rook stand where they start in standard chess.
    pub fn is_orthodox(self, board: &Board) -> bool {
        self.pieces(board).is_some_and(|(king, rook)| king.file() == 4 && matches!(rook.file(), 0 | 7))
    }
}

impl Setup {
    /// Checks the setup and returns its position, which is Chess960 if the castling rights are possible only there.
    pub fn position(&self) -> Result<Position, SetupFault> {
        self.check_pieces()?;
        Ok(Position {
            board: self.board,
            unmoved: self.unmoved()?,
            passed: self.passed()?,
            halfmoves: self.halfmoves,
            fullmoves: self.fullmoves.max(1),
            turn: self.turn,
            check: self.board.checkers(self.turn).any(),
            chess960: self.castling.iter().any(|claim| !claim.is_orthodox(&self.board)),
        })
    }

    fn check_pieces(&self) -> Result<(), SetupFault> {
        for color in Color::ALL {
            let count = self.board.pieces(color, Role::King).len();
            if count != 1 {
                return Err(SetupFault::Kings { color, count });
            }
        }
        if let Some(square) = (self.board.role(Role::Pawn) & Bitboard::BACK_RANKS).first() {
            return Err(SetupFault::PawnOnBackRank(square));
        }
        match self.board.checkers(!self.turn).first() {
            Some(by) => Err(SetupFault::IdleInCheck { color: !self.turn, by }),
            None => Ok(()),
        }
    }

    fn unmoved(&self) -> Result<Bitboard, SetupFault> {
        let mut unmoved = Bitboard::EMPTY;
        for &claim in &self.castling {
            let (king, rook) = claim.pieces(&self.board).ok_or(SetupFault::Castling(claim))?;
            unmoved |= Bitboard::of(king) | Bitboard::of(rook);
            if (unmoved & Wing::of(king, rook).beside(king)).has_several() {
                return Err(SetupFault::Castling(claim));
            }
        }
        Ok(unmoved)
    }

    fn passed(&self) -> Result<Bitboard, SetupFault> {
        let Some(square) = self.en_passant else { return Ok(Bitboard::EMPTY) };
        let passed = Bitboard::of(square);
        let ahead = self.turn.forward();
        let is_possible = square.rank() == self.turn.own_rank(5)
            && (passed.shift(-ahead) & self.board.pieces(!self.turn, Role::Pawn)).any()
            && ((passed | passed.shift(ahead)) & self.board.occupied()).is_empty();
        if is_possible { Ok(passed) } else { Err(SetupFault::EnPassant(square)) }
    }
}
