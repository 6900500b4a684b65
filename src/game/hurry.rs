//! The replay loop's fast lane: right numbers, plain legal moves with right marks, short comments.
//! At anything else it stops, having changed nothing, and the loop reads that token in full.

use super::Node;
use super::replay::{Draw, Replay, Visitor};
use crate::notation::{common_castling, common_move};
use crate::pgn::FastLexer;
use crate::rules::{Color, History, Move, Position};

impl Replay<'_, '_> {
    #[inline(never)]
    pub(super) fn hurry(&mut self, visitor: &mut impl Visitor) {
        let is_watching = self.is_watching_for_draw();
        let lexer = FastLexer { text: self.text(), at: self.lexer.cursor.at };
        let mut lane = Lane { lexer, history: self.history, is_watching, draw: &mut self.draw };
        let [white, black] = &mut self.line.positions;
        // Two copies of the body, so that each knows its colour.
        let mut turn = self.line.turn;
        loop {
            if turn == Color::White && lane.ply(Color::White, white, black, &mut turn, visitor).is_none() {
                break;
            }
            if lane.ply(Color::Black, black, white, &mut turn, visitor).is_none() {
                break;
            }
        }
        (self.lexer.cursor.at, self.line.turn) = (lane.lexer.at, turn);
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
        let word = self.lexer.skip_to_word(|comment| visitor.visit(Node::Comment(comment)))?;
        let mut ahead = self.lexer;
        let word = ahead.skip_number(word, position.move_number(), us)?;
        // `next` holds the position that a variation would start from. It is written over only for
        // what is surely a move, which the loop will then either play or reject.
        let (played, says_check) = match common_move(word) {
            Some(common) => {
                ahead.skip_token(word, common.len)?;
                (position.play_plain(us, common.intent, next)?, common.says_check)
            }
            None => {
                let common = common_castling(word)?;
                ahead.skip_token(word, common.len)?;
                (castle(position, common.intent, next)?, common.says_check)
            }
        };
        if says_check != next.is_check() {
            return None;
        }
        (self.lexer, *turn) = (ahead, !us);
        self.history.push(position, played);
        visitor.visit(Node::Move(played));
        if History::may_be_drawn(next) && self.is_watching {
            *self.draw = self.history.automatic_draw(next).map_or(Draw::NotYet, Draw::Reached);
            return (*self.draw == Draw::NotYet).then_some(());
        }
        Some(())
    }
}

#[inline(never)]
fn castle(position: &Position, wing: crate::rules::Wing, next: &mut Position) -> Option<Move> {
    let played = position.castling(wing).ok()?;
    *next = position.after(played);
    Some(played)
}
