//! The fast lane of the replay loop. It handles correct move numbers, ordinary legal moves with correct marks, and
//! short comments. At any other token it stops without consuming it, and the main loop reads that token in full.

use super::Item;
use super::lane_mode::{GeneralMode, LaneMode, PlainMode};
use super::main_loop::Replay;
use super::movetext::Visitor;
use crate::chess::notation::common_castling;
use crate::chess::rules::{Color, History, KingTables, Move, Position, Wing};
use crate::finding::Severity;
use crate::pgn::checks::DrawState;
use crate::pgn::syntax::{FastLexer, MoveCache, MoveNote};
use crate::processor::with_fastest_instructions;

impl Replay<'_, '_> {
    pub(super) fn run_fast_lane(&mut self, visitor: &mut impl Visitor) {
        #[cfg(any(test, fuzzing))]
        if super::invariants::IS_LANE_CLOSED.get() {
            return;
        }
        if self.checker.history.start().is_variant() {
            return self.run_variant_lane(visitor);
        }
        if self.checker.faults.wants(Severity::Note) || !self.checker.lexer.language.is_english() {
            let mode = GeneralMode::entering(&mut self.checker);
            let mode = MoveCache::with(|cache| {
                with_fastest_instructions(
                    #[inline(always)]
                    || self.run_lane(mode, cache, visitor),
                )
            });
            return mode.leave(&mut self.checker);
        }
        MoveCache::with(|cache| {
            with_fastest_instructions(
                #[inline(always)]
                || self.run_lane(PlainMode, cache, visitor),
            )
        });
    }

    #[inline(always)]
    fn run_lane<M: LaneMode>(&mut self, lane_mode: M, cache: MoveCache<'_>, visitor: &mut impl Visitor) -> M {
        let Some(lexer) = FastLexer::new(self.checker.text(), self.checker.lexer.cursor.at) else { return lane_mode };
        let is_watching = self.checker.is_watching_for_draw();
        let kings = KingTables::of(self.checker.line.position());
        let mut lane = Lane {
            lexer,
            lane_mode,
            cache,
            kings,
            history: self.checker.history,
            is_watching,
            draw: &mut self.checker.draw,
        };
        let [white, black] = &mut self.checker.line.positions;
        // The position of the side that is not to move is either the one before, or at the start of a line a copy.
        match self.checker.line.turn {
            Color::White => white.prepare_next(black),
            Color::Black => black.prepare_next(white),
        }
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
struct Lane<'a, 'c, M> {
    lexer: FastLexer<'a>,
    lane_mode: M,
    cache: MoveCache<'c>,
    kings: KingTables,
    history: &'a mut History,
    is_watching: bool,
    draw: &'a mut DrawState,
}

impl<M: LaneMode> Lane<'_, '_, M> {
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
        let word = self.lexer.skip_to_word(minds_blank_lines, |note| {
            lane_mode.pass_comment();
            visitor.visit(match note {
                MoveNote::Comment(span) => Item::Comment(span),
                MoveNote::Nag(nag) => Item::Nag(nag),
            })
        })?;
        let mut ahead = self.lexer;
        let word = ahead.skip_number(word, position.move_number(), us)?;
        let word = self.lane_mode.start_move(word, us, self.lexer.at(), &mut ahead)?;
        // `next` holds the position that a variation would start from. It is overwritten only when the token is
        // certainly a move, which will then be either played or rejected.
        let (played, says_check, nag) = match self.cache.decode(word) {
            Some((decoded, len)) if decoded.nag == 0 || !self.lane_mode.is_strict() => {
                ahead.skip(len);
                let played = position.play_plain(us, decoded, &mut self.kings, next, self.history)?;
                (played, decoded.says_check, decoded.nag)
            }
            _ => {
                let castling = common_castling(word)?;
                ahead.skip_token(word, castling.len)?;
                let played = castle(castling.intent, position, next, self.history)?;
                self.kings = KingTables::of(next);
                (played, castling.says_check, 0)
            }
        };
        if says_check != next.is_check() || !self.lane_mode.accept_move(word, position, played, next) {
            self.history.pop();
            return None;
        }
        self.lexer = ahead;
        *turn = !us;

        visitor.visit(Item::Move(played));
        if nag != 0 {
            visitor.visit(Item::Nag(nag));
        }
        if History::may_be_drawn(position) && self.is_watching {
            *self.draw = self.history.automatic_draw(next).map_or(DrawState::NotYet, DrawState::Reached);
            return (*self.draw == DrawState::NotYet).then_some(());
        }
        Some(())
    }
}

#[inline(never)]
fn castle(wing: Wing, position: &Position, next: &mut Position, history: &mut History) -> Option<Move> {
    with_fastest_instructions(
        #[inline(always)]
        || {
            let played = position.castling(wing).ok()?;
            *next = position.after(played);
            history.push(position, played);
            Some(played)
        },
    )
}
