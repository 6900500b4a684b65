//! The fast lane for the variants. Like that of chess, it handles correct move numbers, ordinary legal moves with
//! correct marks, and short comments, and it leaves any other token to the main loop.

use super::main_loop::Replay;
use super::movetext::{Item, Visitor};
use crate::chess::notation::{common_castling, common_drop};
use crate::chess::rules::{Color, History, Move, Position};
use crate::finding::Severity;
use crate::pgn::checks::DrawState;
use crate::pgn::syntax::{FastLexer, MoveCache, MoveNote};
use crate::processor::with_fastest_instructions;

/// A move that has been played, with what its text says beside it.
struct ReadMove {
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
        let (position, next) = match (&mut checker.line.positions, checker.line.turn) {
            ([white, black], Color::White) => (&*white, black),
            ([white, black], Color::Black) => (&*black, white),
        };
        let mut ahead = *lexer;
        let word = ahead.skip_number(word, position.move_number(), position.turn())?;
        let ReadMove { played, says_check, nag } = play(word, &mut ahead, cache, position, next, checker.history)?;
        if says_check != next.is_check() {
            checker.history.pop();
            return None;
        }
        let may_be_drawn = History::may_be_drawn(next);
        checker.line.turn = !checker.line.turn;
        *lexer = ahead;
        visitor.visit(Item::Move(played));
        if nag != 0 {
            visitor.visit(Item::Nag(nag));
        }
        if may_be_drawn {
            checker.watch_for_draw();
        }
        (!matches!(checker.draw, DrawState::Reached(_))).then_some(())
    }
}

/// Plays the move that `word` starts with into `next` and `history`, and moves `lexer` past it. `next` holds the
/// position that a variation would start from, so it is overwritten only once the token is certainly a move.
#[inline(always)]
fn play(
    word: u64,
    lexer: &mut FastLexer<'_>,
    cache: &mut MoveCache<'_>,
    position: &Position,
    next: &mut Position,
    history: &mut History,
) -> Option<ReadMove> {
    let (candidate, len, says_check) = if let Some(drop) = common_drop(word) {
        let (role, to) = drop.intent;
        (position.unchecked_drop(role, to).ok()?, drop.len, drop.says_check)
    } else if let Some((plain, len)) = cache.decode(word) {
        lexer.skip(len);
        let played = position.play_plain_in_variant(plain, next, history)?;
        return Some(ReadMove { played, says_check: plain.says_check, nag: plain.nag });
    } else {
        let castling = common_castling(word)?;
        (position.castling(castling.intent).ok()?, castling.len, castling.says_check)
    };
    lexer.skip_token(word, len)?;
    Some(ReadMove { played: position.play_if_allowed(candidate, next, history)?, says_check, nag: 0 })
}
