//! The opcodes that a record passes on to its answer in EPD.

use crate::chess::notation::{is_text, write_operation};
use crate::chess::rules::Rules;
use crate::finding::Span;
use crate::pgn::checks::PositionLine;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{KnownTag, is_tag_name, means_unknown};

/// What a line of EPD keeps of its record.
#[derive(Debug, Default)]
pub(crate) struct Opcodes {
    /// Each opcode, with its whole operation as it was written.
    pub(super) operations: Vec<(String, Vec<u8>)>,
    pub(super) rest: Vec<Vec<u8>>,
}

impl Opcodes {
    /// The opcodes of a line of EPD, or the tags of any other record that starts from a position of its own.
    pub fn of(game: &GameView<'_>) -> Self {
        let text = game.text;
        let mut opcodes = Self::default();
        if let Some(line) = game.position_line {
            opcodes.add_line(line, text);
        } else if game.custom_start().is_some() {
            for tag in game.header.effective().filter(|tag| !matches!(tag.known, Some(KnownTag::Fen | KnownTag::SetUp)))
            {
                let name = String::from_utf8_lossy(tag.name_in(text));
                let value = tag.unescaped(text);
                if is_tag_name(&name) && !means_unknown(&value) && *value != *b"*" {
                    opcodes.set(&name, &value);
                }
            }
        }
        opcodes
    }

    /// Takes over the operations of a line of EPD, in place of any with the same opcodes.
    pub fn set_from(&mut self, text: &[u8]) {
        let line = PositionLine::read(text, Span::new(0, text.len()), Rules::Chess);
        self.operations.retain(|(own, _)| line.operations.iter().all(|new| new.opcode.of(text) != own.as_bytes()));
        self.add_line(&line, text);
    }

    /// Drops the opcodes that hold moves, scores and counters, which are untrue of any other position.
    pub fn move_on(&mut self) {
        self.operations.retain(|(opcode, _)| is_text(opcode.as_bytes()));
    }

    fn add_line(&mut self, line: &PositionLine, text: &[u8]) {
        for operation in &line.operations {
            let opcode = String::from_utf8_lossy(operation.opcode.of(text)).into_owned();
            self.operations.push((opcode, operation.span.of(text).to_vec()));
        }
        self.rest.extend(line.rest.iter().map(|piece| piece.of(text).to_vec()));
    }

    pub(super) fn set(&mut self, opcode: &str, value: &[u8]) {
        let mut operation = Vec::new();
        write_operation(&mut operation, opcode.as_bytes(), value);
        self.operations.push((opcode.to_owned(), operation));
    }
}
