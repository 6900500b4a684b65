//! An arrangement of pieces that has not been checked, and the checks that make it a position.

use super::{Bitboard, Board, Color, Position, Role, Rules, Square, VariantState, WINNING_CHECK, Wing};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Setup {
    pub board: Board,
    pub turn: Color,
    pub castling: Vec<CastlingClaim>,
    pub en_passant: Option<Square>,
    pub halfmoves: u32,
    pub fullmoves: u32,
    pub variant: VariantState,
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
    Kings {
        color: Color,
        count: u32,
    },
    PawnOnBackRank(Square),
    IdleInCheck {
        color: Color,
        by: Square,
    },
    Castling(CastlingClaim),
    EnPassant(Square),
    /// In horde, White has a king.
    HordeHasKing,
    /// In racing kings, which has no pawns and no checks.
    PawnInRace(Square),
    CheckInRace {
        by: Square,
    },
    /// Both sides have reached the variant's goal, which ends the game for the first.
    BothHaveWon,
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
    /// A board with White to play move 1, and no rights.
    pub fn new(board: Board, variant: VariantState) -> Self {
        Self { board, turn: Color::White, castling: Vec::new(), en_passant: None, halfmoves: 0, fullmoves: 1, variant }
    }

    /// Checks the setup and returns its position, which is Chess960 if the castling rights are possible only there.
    pub fn position(&self) -> Result<Position, SetupFault> {
        let mut position = Position {
            board: self.board,
            halfmoves: self.halfmoves,
            fullmoves: self.fullmoves.max(1),
            turn: self.turn,
            variant: self.variant,
            ..Position::new()
        };
        position.check_pieces()?;
        position.unmoved = self.unmoved()?;
        position.passed = self.passed()?;
        position.check = position.attackers_of_king(self.turn).any();
        position.chess960 = self.claims().iter().any(|claim| !claim.is_orthodox(&self.board));
        Ok(position)
    }

    /// The castling rights that count. Lichess has written `KQkq` for antichess, where they mean nothing.
    fn claims(&self) -> &[CastlingClaim] {
        if self.variant.rules.has_castling() { &self.castling } else { &[] }
    }

    fn unmoved(&self) -> Result<Bitboard, SetupFault> {
        let mut unmoved = Bitboard::EMPTY;
        for &claim in self.claims() {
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

impl Position {
    /// The same position under other rules, with empty pockets and no checks given.
    pub(crate) fn under(&self, rules: Rules) -> Result<Self, SetupFault> {
        if rules == self.rules() {
            return Ok(*self);
        }
        let mut position = Self { variant: VariantState::new(rules), ..*self };
        position.check_pieces()?;
        position.unmoved &= Bitboard::all_if(rules.has_castling());
        position.check = position.attackers_of_king(self.turn).any();
        Ok(position)
    }

    fn check_pieces(&self) -> Result<(), SetupFault> {
        let rules = self.rules();
        for color in Color::ALL {
            match (rules, self.board.pieces(color, Role::King).len()) {
                (Rules::Antichess, _) => {}
                (Rules::Horde, 0) if color == Color::White => {}
                (Rules::Horde, _) if color == Color::White => return Err(SetupFault::HordeHasKing),
                // The last move may have blown up the king.
                (Rules::Atomic, 0) if color == self.turn => {}
                (_, 1) => {}
                (_, count) => return Err(SetupFault::Kings { color, count }),
            }
        }
        let pawns = self.board.role(Role::Pawn);
        let horde = self.board.color(Color::White) & Bitboard::rank(0) & Bitboard::all_if(rules == Rules::Horde);
        if let Some(square) = (pawns & Bitboard::BACK_RANKS & !horde).first() {
            return Err(SetupFault::PawnOnBackRank(square));
        }
        if let Some(by) = self.attackers_of_king(!self.turn).first() {
            return Err(SetupFault::IdleInCheck { color: !self.turn, by });
        }
        let fault = match rules {
            Rules::RacingKings => {
                let check = self.attackers_of_king(self.turn).first().map(|by| SetupFault::CheckInRace { by });
                pawns.first().map(SetupFault::PawnInRace).or(check)
            }
            Rules::ThreeCheck => (self.variant.checks_given == [WINNING_CHECK; 2]).then_some(SetupFault::BothHaveWon),
            Rules::Antichess => self.board.occupied().is_empty().then_some(SetupFault::BothHaveWon),
            _ => None,
        };
        fault.map_or(Ok(()), Err)
    }
}
