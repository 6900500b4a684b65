//! The fast lane for the variants. Like that of chess, it handles correct move numbers, ordinary legal moves with correct
//! marks, and short comments, and it leaves any other token to the main loop.

use super::main_loop::Replay;
use super::movetext::{Item, Visitor};
use crate::chess::notation::{common_castling, common_drop};
use crate::chess::rules::{History, Move, Position};
use crate::finding::Severity;
use crate::pgn::checks::DrawState;
use crate::pgn::syntax::{FastLexer, MoveCache, MoveNote};
use crate::processor::with_fastest_instructions;

/// A written move that is pseudo-legal.
struct Candidate {
    played: Move,
    says_check: bool,
    /// The NAG that signs such as `?!` after the move stand for, or 0.
    nag: u8,
}

impl Replay<'_, '_> {
    #[inline(never)]
    pub(super) fn run_variant_lane(&mut self, visitor: &mut impl Visitor) {
        if self.checker.faults.wants(Severity::Note) || !self.checker.lexer.language.is_english() {
            return;
        }
        let Some(mut lexer) = FastLexer::new(self.checker.text(), self.checker.lexer.cursor.at) else { return };
        MoveCache::with(|mut cache| {
            with_fastest_instructions(
                #[inline(always)]
                || while self.variant_ply(&mut lexer, &mut cache, visitor).is_some() {},
            )
        });
        self.checker.lexer.cursor.at = lexer.at();
    }

    /// Plays one move. Returns `None` to leave the lane.
    #[inline(always)]
    fn variant_ply(
        &mut self,
        lexer: &mut FastLexer<'_>,
        cache: &mut MoveCache<'_>,
        visitor: &mut impl Visitor,
    ) -> Option<()> {
        let word = lexer.skip_to_word(false, |note| {
            visitor.visit(match note {
                MoveNote::Comment(span) => Item::Comment(span),
                MoveNote::Nag(nag) => Item::Nag(nag),
            })
        })?;
        let checker = &mut self.checker;
        let position = checker.line.position();
        let mut ahead = *lexer;
        let word = ahead.skip_number(word, position.move_number(), position.turn())?;
        let Candidate { played, says_check, nag } = candidate(word, position, &mut ahead, cache)?;
        let after = position.after_if_allowed(played).filter(|after| after.is_check() == says_check)?;
        checker.history.push(position, played);
        checker.line.turn = after.turn();
        checker.line.positions[after.turn() as usize] = after;
        *lexer = ahead;
        visitor.visit(Item::Move(played));
        if nag != 0 {
            visitor.visit(Item::Nag(nag));
        }
        if History::may_be_drawn(&after) {
            checker.watch_for_draw();
        }
        (!matches!(checker.draw, DrawState::Reached(_))).then_some(())
    }
}

/// Reads the move that `word` starts with, and moves `lexer` past it.
#[inline(always)]
fn candidate(
    word: u64,
    position: &Position,
    lexer: &mut FastLexer<'_>,
    cache: &mut MoveCache<'_>,
) -> Option<Candidate> {
    if let Some(drop) = common_drop(word) {
        lexer.skip_token(word, drop.len)?;
        let (role, to) = drop.intent;
        return Some(Candidate {
            played: position.unchecked_drop(role, to).ok()?,
            says_check: drop.says_check,
            nag: 0,
        });
    }
    if let Some((plain, len)) = cache.decode(word) {
        lexer.skip(len);
        return Some(Candidate {
            played: position.plain_candidate(plain)?,
            says_check: plain.says_check,
            nag: plain.nag,
        });
    }
    let castling = common_castling(word)?;
    lexer.skip_token(word, castling.len)?;
    Some(Candidate { played: position.castling(castling.intent).ok()?, says_check: castling.says_check, nag: 0 })
}
