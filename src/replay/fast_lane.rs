//! The replay loop's fast lane: right numbers, plain legal moves with right marks, short comments.
//! At anything else it stops, having changed nothing, and the loop reads that token in full.

use super::Item;
use super::main_loop::Replay;
use super::movetext::Visitor;
use crate::checks::Draw;
use crate::notation::{common_castling, common_move, questioned_move};
use crate::pgn::FastLexer;
use crate::processor::with_fastest_instructions;
use crate::rules::{Color, History, Move, Position};

impl Replay<'_, '_> {
    pub(super) fn run_fast_lane(&mut self, visitor: &mut impl Visitor) {
        with_fastest_instructions(
            #[inline(always)]
            || self.run_lane(visitor),
        );
    }

    #[inline(always)]
    fn run_lane(&mut self, visitor: &mut impl Visitor) {
        let Some(lexer) = FastLexer::new(self.checker.text(), self.checker.lexer.cursor.at) else { return };
        let is_watching = self.checker.is_watching_for_draw();
        let mut lane = Lane { lexer, history: self.checker.history, is_watching, draw: &mut self.checker.draw };
        let [white, black] = &mut self.checker.line.positions;
        // Two copies of the body, so that each knows its colour.
        let mut turn = self.checker.line.turn;
        loop {
            if turn == Color::White && lane.ply(Color::White, white, black, &mut turn, visitor).is_none() {
                break;
            }
            if lane.ply(Color::Black, black, white, &mut turn, visitor).is_none() {
                break;
            }
        }
        (self.checker.lexer.cursor.at, self.checker.line.turn) = (lane.lexer.at(), turn);
    }
}

struct Lane<'a> {
    lexer: FastLexer<'a>,
    history: &'a mut History,
    is_watching: bool,
    draw: &'a mut Draw,
}

impl Lane<'_> {
    /// Plays one move from `position` into `next`. `None` leaves the lane.
    #[inline(always)]
    fn ply(
        &mut self,
        us: Color,
        position: &Position,
        next: &mut Position,
        turn: &mut Color,
        visitor: &mut impl Visitor,
    ) -> Option<()> {
        let word = self.lexer.skip_to_word(|comment| visitor.visit(Item::Comment(comment)))?;
        let mut ahead = self.lexer;
        let word = ahead.skip_number(word, position.move_number(), us)?;
        // `next` holds the position that a variation would start from. It is written over only for
        // what is surely a move, which the loop will then either play or reject.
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
        if says_check != next.is_check() {
            self.history.pop();
            return None;
        }
        (self.lexer, *turn) = (ahead, !us);

        visitor.visit(Item::Move(played));
        if History::may_be_drawn(position) && self.is_watching {
            *self.draw = self.history.automatic_draw(next).map_or(Draw::NotYet, Draw::Reached);
            return (*self.draw == Draw::NotYet).then_some(());
        }
        Some(())
    }
}

/// Castling, or a move that is marked with `?`.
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
