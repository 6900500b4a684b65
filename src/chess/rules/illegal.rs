//! Why a move is not legal.

use super::{Bitboard, CastlingFault, Ending, Intent, Move, Position, Role, Square, Wing, attacks};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Illegal {
    GameOver(Ending),
    /// No piece of the side to move stands on the square given.
    NotOwnPiece {
        from: Square,
    },
    NoSuchPiece {
        role: Role,
        origins: Bitboard,
    },
    OutOfReach {
        role: Role,
        pieces: Bitboard,
        to: Square,
    },
    OwnPieceOnTarget {
        to: Square,
    },
    Blocked {
        from: Square,
        by: Square,
    },
    NothingToCapture {
        from: Square,
        to: Square,
    },
    EnPassantNotNow {
        victim: Square,
    },
    PromotionMissing {
        to: Square,
    },
    PromotionImpossible,
    Pinned {
        from: Square,
        by: Square,
    },
    /// Capturing en passant would take both pawns off a line to the king, and so uncover a check.
    Uncovers {
        by: Square,
    },
    StaysInCheck {
        by: Bitboard,
    },
    IntoCheck {
        to: Square,
        by: Square,
    },
    Castling(Wing, CastlingFault),
    /// The rules are not those of crazyhouse.
    NoDrops,
    NotInPocket {
        role: Role,
    },
    DropOnPiece {
        to: Square,
    },
    PawnDroppedOnBackRank,
    /// In antichess.
    CaptureIsCompulsory,
    /// In racing kings.
    GivesCheck,
    /// In atomic, like the two below.
    KingCaptures,
    BlowsUpOwnKing {
        king: Square,
    },
    BlastUncovers {
        by: Square,
    },
}

impl Position {
    /// Explains why no legal move fits `intent`. If several pieces could be meant, the answer is about one whose move
    /// is unobstructed, and among equals about the one nearest to the target.
    pub(crate) fn why_illegal(&self, intent: Intent) -> Illegal {
        let Intent { role, origins, to, .. } = intent;
        let pieces = self.board.pieces(self.turn, role) & origins;
        let within_reach = self.within_reach(intent).into_iter();
        let Some(from) =
            within_reach.min_by_key(|&from| (self.unobstructed(from, intent).is_none(), from.distance(to)))
        else {
            return if pieces.any() {
                Illegal::OutOfReach { role, pieces, to }
            } else {
                Illegal::NoSuchPiece { role, origins }
            };
        };
        match self.unobstructed(from, intent) {
            Some(played) => self.why_unsafe(played),
            None => self.why_obstructed(from, intent),
        }
    }

    fn why_obstructed(&self, from: Square, Intent { role, to, promotion, .. }: Intent) -> Illegal {
        let occupied = self.board.occupied();
        let is_push = role == Role::Pawn && from.file() == to.file();
        let path = attacks::between(from, to) | if is_push { Bitboard::of(to) } else { Bitboard::EMPTY };
        if let Some(by) = (path & occupied).into_iter().min_by_key(|by| by.distance(from)) {
            return Illegal::Blocked { from, by };
        }
        if self.board.color(self.turn).contains(to) {
            return Illegal::OwnPieceOnTarget { to };
        }
        if role == Role::Pawn && !is_push && !(occupied | self.passed).contains(to) {
            let victim = Square::at(to.file(), from.rank());
            let is_beside =
                from.rank() == self.turn.own_rank(4) && self.board.pieces(!self.turn, Role::Pawn).contains(victim);
            return if is_beside {
                Illegal::EnPassantNotNow { victim }
            } else {
                Illegal::NothingToCapture { from, to }
            };
        }
        if promotion.is_none() { Illegal::PromotionMissing { to } } else { Illegal::PromotionImpossible }
    }

    pub(super) fn why_unsafe(&self, played: Move) -> Illegal {
        if let Some(illegal) = self.variant_rule_against(played) {
            return illegal;
        }
        let checkers = self.after(played).attackers_of_king(self.turn);
        let by = checkers.lowest();
        let remaining = checkers & self.attackers_of_king(self.turn);
        if played.role == Role::King {
            Illegal::IntoCheck { to: played.to, by }
        } else if remaining.any() {
            Illegal::StaysInCheck { by: remaining }
        } else if attacks::between(self.board.king(self.turn), by) & self.board.occupied() == Bitboard::of(played.from)
        {
            Illegal::Pinned { from: played.from, by }
        } else {
            Illegal::Uncovers { by }
        }
    }
}
