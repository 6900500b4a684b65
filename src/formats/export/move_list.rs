//! A game as one line of bare moves.

use crate::chess::notation::{Language, Notation, each_san_word, write_fen, write_number, write_uci_list, write_word};
use crate::chess::rules::{Color, Position};
use crate::pgn::replay::GameView;

#[derive(Debug, Clone, Copy)]
pub(crate) struct MoveListStyle {
    pub notation: Notation,
    /// Whether to write the move numbers and the result.
    pub is_numbered: bool,
    pub language: &'static Language,
    /// The starting position that the user has given, if any. A game that starts there needs no `fen` prefix.
    pub given_start: Option<Position>,
}

impl MoveListStyle {
    fn is_bare_english_san(&self) -> bool {
        self.notation == Notation::San && !self.is_numbered && self.language.is_english()
    }

    pub fn write(&self, out: &mut Vec<u8>, game: &GameView<'_>) {
        let start = game.history.start();
        let line_start = out.len();
        if self.given_start.map_or(game.custom_start().is_some(), |given| given != *start) {
            out.extend(b"fen ");
            write_fen(out, start);
            out.extend(b" moves ");
        }
        let moves_start = out.len();
        if self.notation == Notation::Uci {
            // UCI needs no positions, so the game is not played again.
            write_uci_list(out, game.history.moves(), start.chess960);
        } else if let Some(last) = game.last().filter(|_| self.is_bare_english_san()) {
            each_san_word(game.history, last, |word, len| {
                write_word(out, word, len);
                out.push(b' ');
            });
        } else {
            for (position, played) in
                game.history.positions().filter_map(|(position, played)| Some((position, played?)))
            {
                if self.is_numbered && (position.turn() == Color::White || out.len() == moves_start) {
                    write_number(out, position.move_number());
                    out.extend_from_slice(position.turn().pick(&b". "[..], b"... "));
                }
                self.notation.write(out, &position, played, self.language);
                out.push(b' ');
            }
        }
        if self.is_numbered {
            out.extend(game.outcome().marker().bytes().chain([b' ']));
        }
        out.truncate(line_start.max(out.len().saturating_sub(1)));
        out.push(b'\n');
    }
}
