//! The fast lane of the replay loop. It handles correct move numbers, ordinary legal moves with correct marks, and
//! short comments. At any other token it stops without consuming it, and the main loop reads that token in full.

use super::Item;
use super::lane_mode::{GeneralMode, LaneMode, PlainMode};
use super::main_loop::Replay;
use super::movetext::Visitor;
use crate::chess::notation::{common_castling, common_move, questioned_move};
use crate::chess::rules::{Color, History, Move, Position};
use crate::finding::Severity;
use crate::pgn::checks::DrawState;
use crate::pgn::syntax::FastLexer;
use crate::processor::with_fastest_instructions;

impl Replay<'_, '_> {
    pub(super) fn run_fast_lane(&mut self, visitor: &mut impl Visitor) {
        #[cfg(any(test, fuzzing))]
        if super::invariants::IS_LANE_CLOSED.get() {
            return;
        }
        if self.checker.faults.wants(Severity::Note) || !self.checker.lexer.language.is_english() {
            let mode = GeneralMode::entering(&mut self.checker);
            let mode = with_fastest_instructions(
                #[inline(always)]
                || self.run_lane(mode, visitor),
            );
            return mode.leave(&mut self.checker);
        }
        with_fastest_instructions(
            #[inline(always)]
            || self.run_lane(PlainMode, visitor),
        );
    }

    #[inline(always)]
    fn run_lane<M: LaneMode>(&mut self, lane_mode: M, visitor: &mut impl Visitor) -> M {
        let Some(lexer) = FastLexer::new(self.checker.text(), self.checker.lexer.cursor.at) else { return lane_mode };
        let is_watching = self.checker.is_watching_for_draw();
        let mut lane =
            Lane { lexer, lane_mode, history: self.checker.history, is_watching, draw: &mut self.checker.draw };
        let [white, black] = &mut self.checker.line.positions;
        // `ply` is inlined twice, so that the colour is a constant in each copy.
        let mut turn = self.checker.line.turn;
        loop {
            if turn == Color::White && lane.ply(Color::White, white, black, &mut turn, visitor).is_none() {
                break;
            }
            if lane.ply(Color::Black, black, white, &mut turn, visitor).is_none() {
                break;
            }
        }
        self.checker.lexer.cursor.at = lane.lexer.at();
        self.checker.line.turn = turn;
        lane.lane_mode
    }
}

/// The part of the replay's state that the fast lane works on.
struct Lane<'a, M> {
    lexer: FastLexer<'a>,
    lane_mode: M,
    history: &'a mut History,
    is_watching: bool,
    draw: &'a mut DrawState,
}

impl<M: LaneMode> Lane<'_, M> {
    /// Plays one move from `position` and writes the new position to `next`. Returns `None` to leave the fast lane.
    #[inline(always)]
    fn ply(
        &mut self,
        us: Color,
        position: &Position,
        next: &mut Position,
        turn: &mut Color,
        visitor: &mut impl Visitor,
    ) -> Option<()> {
        let minds_blank_lines = self.lane_mode.is_strict();
        let lane_mode = &mut self.lane_mode;
        let word = self.lexer.skip_to_word(minds_blank_lines, |comment| {
            lane_mode.pass_comment();
            visitor.visit(Item::Comment(comment))
        })?;
        let mut ahead = self.lexer;
        let word = ahead.skip_number(word, position.move_number(), us)?;
        let word = self.lane_mode.start_move(word, us, self.lexer.at(), &mut ahead)?;
        // `next` holds the position that a variation would start from. It is overwritten only when the token is
        // certainly a move, which will then be either played or rejected.
        let (played, says_check) = match common_move(word) {
            Some(common) => {
                ahead.skip_token(word, common.len)?;
                (position.play_plain(us, common.intent, next, self.history)?, common.says_check)
            }
            None => {
                let (played, says_check, after) = play_less_common(word, ahead, position, next, self.history)?;
                ahead = after;
                (played, says_check)
            }
        };
        if says_check != next.is_check() || !self.lane_mode.accept_move(word, position, played, next) {
            self.history.pop();
            return None;
        }
        self.lexer = ahead;
        *turn = !us;

        visitor.visit(Item::Move(played));
        if History::may_be_drawn(position) && self.is_watching {
            *self.draw = self.history.automatic_draw(next).map_or(DrawState::NotYet, DrawState::Reached);
            return (*self.draw == DrawState::NotYet).then_some(());
        }
        Some(())
    }
}

/// Plays castling, or a move that is marked with `?`. Returns the move, whether it is marked as check, and the lexer
/// after it.
#[inline(never)]
fn play_less_common<'a>(
    word: u64,
    mut lexer: FastLexer<'a>,
    position: &Position,
    next: &mut Position,
    history: &mut History,
) -> Option<(Move, bool, FastLexer<'a>)> {
    let Some(castling) = common_castling(word) else {
        let common = questioned_move(word)?;
        lexer.skip_token(word, common.len)?;
        return Some((position.play_plain(position.turn(), common.intent, next, history)?, common.says_check, lexer));
    };
    lexer.skip_token(word, castling.len)?;
    let played = position.castling(castling.intent).ok()?;
    *next = position.after(played);
    history.push(position, played);
    Some((played, castling.says_check, lexer))
}
