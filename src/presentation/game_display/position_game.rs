//! A line of EPD as a game.

use crate::chess::notation::Language;
use crate::finding::Span;
use crate::game::{Game, NodeId};
use crate::pgn::checks::{Fault, PositionLine};

/// Turns a line of EPD into a game, and returns the game with the line's faults. `pv` and `bm` become moves, `id`
/// becomes the event, and `c0` becomes a comment. Returns `None` unless the text is a possible position.
pub(crate) fn game_of_position(text: &[u8], language: &Language) -> Option<(Game, Vec<Fault>)> {
    let line = PositionLine::read(text, Span::new(0, text.len()), language)?;
    let mut game = Game::from(line.position?);
    for moves in line.solutions(text, language) {
        moves.into_iter().try_fold(NodeId::ROOT, |parent, played| game.add_move(parent, played)).ok()?;
    }
    for operation in &line.operations {
        let words = Vec::from_iter(operation.operands.iter().map(|word| String::from_utf8_lossy(word.of(text))));
        match operation.opcode.of(text) {
            b"id" => game.set_tag("Event", &crate::finding::printable(&words.join(" "))).ok()?,
            b"c0" => game.add_comment(NodeId::ROOT, &words.join(" ")).ok()?,
            _ => {}
        }
    }
    Some((game, line.faults))
}
