//! A line of EPD as a game.

use crate::chess::notation::Language;
use crate::game::{Game, NodeId};
use crate::pgn::checks::PositionLine;

/// Turns a line of EPD into a game to be shown. `pv` and `bm` become moves, `am` moves with a question mark, `id` the
/// event, `c0` a comment, and any other opcode a tag. Returns `None` unless the line has a possible position.
pub(crate) fn game_of_position(line: &PositionLine, text: &[u8], language: &Language) -> Option<Game> {
    let mut game = Game::from(*line.playable()?);
    for moves in line.solutions(text, language) {
        moves.into_iter().try_fold(NodeId::ROOT, |parent, played| game.add_move(parent, played)).ok()?;
    }
    for played in line.mistakes(text, language) {
        game.add_move(NodeId::ROOT, played).and_then(|mistake| game.add_nag(mistake, 2)).ok()?;
    }
    for tag in line.tags(text) {
        let value = String::from_utf8_lossy(&tag.unescaped(text)).into_owned();
        match tag.name_in(text) {
            b"id" => game.set_tag("Event", &crate::finding::printable(&value)).ok()?,
            b"c0" => game.add_comment(NodeId::ROOT, &value).ok()?,
            b"bm" | b"pv" | b"am" => {}
            // An opcode that cannot be the name of a tag is left out.
            name => _ = game.set_tag(&String::from_utf8_lossy(name), &crate::finding::printable(&value)),
        }
    }
    Some(game)
}
