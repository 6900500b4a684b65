//! One line of a file of positions: a FEN, or an EPD with the moves that its operations name.

use super::Fault;
use super::advice::near_move;
use crate::finding::{Code, Span, excerpt};
use crate::notation::{
    FenFault, Language, Operation, Refusal, read_epd, resolve, whole_move, without_signs, write_epd, write_fen,
};
use crate::pgn::Cursor;
use crate::rules::Position;

/// All spans point into the text that the line was read from.
pub(crate) struct PositionLine {
    /// Without the space around it.
    pub span: Span,
    pub position: Option<Position>,
    pub operations: Vec<Operation>,
    pub faults: Vec<Fault>,
    /// Where the FEN's fields end.
    fields_end: usize,
}

impl PositionLine {
    /// `None` for a blank line, or a remark that starts with `#`.
    pub fn read(text: &[u8], line: Span, language: &Language) -> Option<Self> {
        let mut cursor = Cursor::new(&text[..line.end], line.start);
        cursor.skip_spaces_and_padding();
        cursor.peek().filter(|&first| first != b'#')?;
        let span = Span::new(cursor.at, cursor.at + cursor.rest().trim_ascii_end().len());
        let shifted = |inner: Span| Span::new(span.start + inner.start, span.start + inner.end);
        let mut line = Self { span, position: None, operations: Vec::new(), faults: Vec::new(), fields_end: span.end };
        let position = read_epd(span.of(text)).and_then(|epd| {
            let moved = |operation: Operation| Operation {
                opcode: shifted(operation.opcode),
                operands: operation.operands.into_iter().map(shifted).collect(),
            };
            (line.operations, line.fields_end) =
                (epd.operations.into_iter().map(moved).collect(), span.start + epd.fen.end);
            epd.fen.position()
        });
        match position {
            Ok(position) => {
                let named_moves = line
                    .operations
                    .iter()
                    .filter(|operation| matches!(operation.opcode.of(text), b"bm" | b"am" | b"sm" | b"pm"));
                line.faults.extend(
                    named_moves
                        .flat_map(|operation| &operation.operands)
                        .filter_map(|&operand| check_move(text, operand, &position, language)),
                );
                line.position = Some(position);
            }
            Err(FenFault { span, message }) => line.faults.push(Fault::new(Code::BadFen, shifted(span), message)),
        }
        Some(line)
    }

    /// Six fields; or for EPD four, and the operations as they were.
    pub fn normal_form(&self, text: &[u8], position: &Position) -> Vec<u8> {
        let mut out = Vec::new();
        let has_counters = text[self.span.start..self.fields_end]
            .split(u8::is_ascii_whitespace)
            .filter(|field| !field.is_empty())
            .count()
            > 4;
        if self.operations.is_empty() || has_counters {
            write_fen(&mut out, position)
        } else {
            write_epd(&mut out, position)
        }
        out.extend(
            self.operations
                .first()
                .into_iter()
                .flat_map(|first| b" ".iter().chain(&text[first.opcode.start..self.span.end])),
        );
        out
    }
}

fn check_move(text: &[u8], span: Span, position: &Position, language: &Language) -> Option<Fault> {
    let word = span.of(text);
    let bare = without_signs(word);
    let (code, message) = match whole_move(bare, language).map(|written| resolve(position, written.action)) {
        Some(Ok(_)) => return None,
        Some(Err(refusal @ Refusal::Ambiguous(_))) => (Code::AmbiguousMove, refusal.describe(position, &excerpt(word))),
        Some(Err(refusal)) => (Code::IllegalMove, refusal.describe(position, &excerpt(word))),
        None => (Code::UnreadableMove, format!("`{}` is not a move", excerpt(word))),
    };
    Some(
        Fault::new(code, span, message)
            .at_move(1, position)
            .help(near_move(position, bare).filter(|_| code != Code::AmbiguousMove)),
    )
}
