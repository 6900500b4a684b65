//! Why a move was refused, in a chess player's words.

use super::{Refusal, san};
use crate::chess::rules::{Bitboard, CastlingFault, Color, Ending, Illegal, Position, Role, Rules, Square, Wing};
use crate::finding::listed;
use crate::sorting::SharedSort;

impl Refusal {
    /// A sentence about the move spelt `written`, such as "Ne4 is illegal: the knight...".
    pub fn describe(&self, position: &Position, written: &str) -> String {
        match self {
            Self::Illegal(illegal) => format!("{written} is illegal: {}", reason(position, *illegal)),
            Self::Ambiguous(candidates) => {
                let mut spelt: Vec<String> = candidates.iter().map(|&candidate| san(position, candidate)).collect();
                spelt.shared_sort();
                format!("{written} is ambiguous: it could be {}", listed(spelt, "or"))
            }
            Self::UnknownDrop => format!("{written} is illegal: no piece of chess has that letter"),
        }
    }
}

/// Names the piece on a square, as in "the bishop on b4".
fn piece(position: &Position, square: Square) -> String {
    match position.board.piece_at(square) {
        Some(piece) => format!("the {} on {square}", piece.role),
        None => square.to_string(),
    }
}

fn reason(position: &Position, illegal: Illegal) -> String {
    let rules = position.rules();
    let us = position.turn();
    let the = |square| piece(position, square);
    match illegal {
        Illegal::GameOver(Ending::Checkmate) => format!("the game is over, as {us} is checkmated"),
        Illegal::GameOver(_) if let Some(end) = position.variant_end() => {
            format!("the game is over, as {}", end.reason(position))
        }
        Illegal::GameOver(ending) => format!("the game is over, by {ending}"),
        Illegal::NotOwnPiece { from } if position.piece_at(from).is_some() => {
            format!("{} is {}'s, and {us} is to move", the(from), !us)
        }
        Illegal::NotOwnPiece { from } => format!("there is no piece on {from}"),
        Illegal::NoSuchPiece { role, origins } => format!("{us} has no {role}{}", origin_text(origins)),
        Illegal::OutOfReach { role, pieces, to } if pieces.contains(to) => format!("{us}'s {role} is already on {to}"),
        Illegal::OutOfReach { role, pieces, to } => {
            let who = match pieces.has_several() {
                true => format!("{us}'s {role}s, on {},", listed(pieces, "and")),
                false => format!("{us}'s {role} on {}", pieces.lowest()),
            };
            format!(
                "{who} cannot reach {to}{}",
                rule(us, role, pieces, to).map_or(String::new(), |rule| format!("; {rule}"))
            )
        }
        Illegal::OwnPieceOnTarget { to } => format!("{} is {us}'s own", the(to)),
        Illegal::Blocked { from, by } => format!("{} is blocked by {}", the(from), the(by)),
        Illegal::NothingToCapture { from, to } => format!("{} has nothing to capture on {to}", the(from)),
        Illegal::EnPassantNotNow { victim } => {
            format!("{} could be taken en passant only straight after advancing two squares", the(victim))
        }
        Illegal::PromotionMissing { to } => format!("a pawn that reaches {to} must promote, and no piece is named"),
        Illegal::PromotionImpossible if rules == Rules::Antichess => {
            "only a pawn promotes, on the last rank".to_owned()
        }
        Illegal::PromotionImpossible => {
            "only a pawn promotes, on the last rank, and to a queen, rook, bishop or knight".to_owned()
        }
        Illegal::Pinned { from, by } => format!("{} is pinned to the king by {}", the(from), the(by)),
        Illegal::Uncovers { by } => format!("taking en passant would leave the king in check from {}", the(by)),
        Illegal::StaysInCheck { by } => {
            format!("it leaves {us}'s king in check from {}", listed(by.into_iter().map(the), "and"))
        }
        Illegal::IntoCheck { to, by } => format!("the king would be in check on {to} from {}", the(by)),
        Illegal::Castling(..) if !rules.has_castling() => format!("there is no castling in {rules}"),
        Illegal::Castling(..) if position.board.pieces(us, Role::King).is_empty() => format!("{us} has no king"),
        Illegal::Castling(wing, fault) => castling_reason(position, wing, fault),
        Illegal::NoDrops if rules == Rules::Chess => {
            "pieces are dropped only in variants such as crazyhouse".to_owned()
        }
        Illegal::NoDrops => format!("no pieces are dropped in {rules}"),
        Illegal::NotInPocket { role } => {
            format!("{us} has no {role} in the pocket, which holds {}", position.variant.pocket_in_words(us))
        }
        Illegal::DropOnPiece { to } => format!("a piece is dropped only on an empty square, and {} is there", the(to)),
        Illegal::PawnDroppedOnBackRank => "a pawn cannot be dropped on the first or the last rank".to_owned(),
        Illegal::CaptureIsCompulsory => {
            let mut captures = Vec::from_iter(position.legal_moves().into_iter().map(|played| san(position, played)));
            captures.shared_sort();
            format!("capturing is compulsory in antichess, so {us} must play {}", listed(captures, "or"))
        }
        Illegal::GivesCheck => "it gives check, which no move may do in racing-kings".to_owned(),
        Illegal::KingCaptures => "a king never captures in atomic, since it would blow itself up".to_owned(),
        Illegal::BlowsUpOwnKing { king } => format!("the explosion would take {us}'s own king on {king}"),
        Illegal::BlastUncovers { by } => format!("the explosion would leave the king in check from {}", the(by)),
    }
}

/// The rule of movement that stops all of `pieces` from reaching `to`, if a simple rule explains it.
fn rule(us: Color, role: Role, pieces: Bitboard, to: Square) -> Option<&'static str> {
    let all = |holds: &dyn Fn(Square) -> bool| pieces.into_iter().all(holds);
    let advance = |from: Square| (i16::from(to.rank()) - i16::from(from.rank())) * us.pick(1, -1);
    let shade = |square: Square| (square.file() + square.rank()) % 2;
    Some(match role {
        Role::Pawn if all(&|from| advance(from) < 0) => "a pawn never moves back",
        Role::Pawn if all(&|from| advance(from) == 0) => "a pawn never moves sideways",
        Role::Pawn if all(&|from| from.file() != to.file()) => "a pawn captures one square diagonally forward",
        Role::Pawn if all(&|from| advance(from) > 2) => "a pawn advances two squares at most",
        Role::Pawn => "only a pawn's first move may be two squares",
        Role::Knight => return None,
        Role::Bishop if all(&|from| shade(from) != shade(to)) => "a bishop stays on squares of one colour",
        Role::Bishop => "a bishop moves along diagonals",
        Role::Rook => "a rook moves along ranks and files",
        Role::Queen => "a queen moves in straight lines",
        Role::King => "a king moves one square",
    })
}

fn castling_reason(position: &Position, wing: Wing, fault: CastlingFault) -> String {
    let us = position.turn();
    let the = |square| piece(position, square);
    match fault {
        CastlingFault::KingMoved => format!("{us}'s {} has already moved", Role::King),
        CastlingFault::RookMoved => {
            format!("{us} has lost the right to castle {wing}, as that rook has moved or been taken")
        }
        CastlingFault::NoRight => format!("{us} has no right to castle, as the king or the rooks have moved"),
        CastlingFault::Blocked { by } => format!("{} is in the way", the(by)),
        CastlingFault::InCheck { by } => format!("the king cannot castle out of check from {}", the(by)),
        CastlingFault::Attacked { square, by } => {
            let verb = if square == wing.king_target(square.rank()) { "land on" } else { "pass through" };
            format!("the king would {verb} {square}, which {} attacks", the(by))
        }
    }
}

/// Describes the origin that a written move gives, as the end of a sentence: " on the b-file".
fn origin_text(origins: Bitboard) -> String {
    let Some(square) = origins.first() else { return String::new() };
    if origins == Bitboard::of(square) {
        format!(" on {square}")
    } else if origins == Bitboard::file(square.file()) {
        format!(" on the {}-file", char::from(square.name()[0]))
    } else if origins == Bitboard::rank(square.rank()) {
        format!(" on rank {}", square.rank() + 1)
    } else {
        String::new()
    }
}
