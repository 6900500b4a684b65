//! One line of a file of positions: a FEN, or an EPD with the moves that its operations name.

use super::Fault;
use super::advice::near_move;
use crate::chess::notation::{
    FenFault, Language, Operation, PositionForm, Refusal, is_perft_depth, names_moves, read_epd, resolve, whole_move,
    without_signs, write_fen, write_position,
};
use crate::chess::rules::{Move, Position};
use crate::finding::{Code, Span, excerpt};
use crate::pgn::syntax::{Cursor, padding};

/// A parsed line of FEN or EPD. All spans point into the text that the line was read from.
pub(crate) struct PositionLine {
    /// The line, without the white space around it.
    pub span: Span,
    pub position: Option<Position>,
    pub operations: Vec<Operation>,
    pub faults: Vec<Fault>,
    /// Where the FEN's fields end.
    fields_end: usize,
}

impl PositionLine {
    /// Returns `None` for a blank line, or for a comment line that starts with `#`.
    pub fn read(text: &[u8], line: Span, language: &Language) -> Option<Self> {
        let mut cursor = Cursor::new(&text[..line.end], line.start);
        cursor.skip_spaces_and_padding();
        cursor.peek().filter(|&first| first != b'#')?;
        let spaced = with_spaces_for_padding(cursor.rest());
        let span = Span::new(cursor.at, cursor.at + spaced.trim_ascii_end().len());
        let shifted = |inner: Span| Span::new(span.start + inner.start, span.start + inner.end);
        let mut line = Self { span, position: None, operations: Vec::new(), faults: Vec::new(), fields_end: span.end };
        let position = read_epd(spaced.trim_ascii_end()).and_then(|epd| {
            let moved = |operation: Operation| Operation {
                opcode: shifted(operation.opcode),
                operands: operation.operands.into_iter().map(shifted).collect(),
            };
            line.operations = epd.operations.into_iter().map(moved).collect();
            line.fields_end = span.start + epd.fen.end;
            epd.fen.position()
        });
        match position {
            Ok(position) => {
                for operation in line.operations.iter().filter(|operation| names_moves(operation.opcode.of(text))) {
                    line.faults.extend(read_moves(text, operation, position, language).1);
                }
                line.position = Some(position);
            }
            Err(FenFault { span, message }) => line.faults.push(Fault::new(Code::BadFen, shifted(span), message)),
        }
        Some(line)
    }

    /// The lines of play that solve the position: first the `pv` line, then each `bm` move as a line of its own.
    pub fn solutions(&self, text: &[u8], language: &Language) -> Vec<Vec<Move>> {
        let moves_of = |opcode: &[u8]| {
            let operation = self.operations.iter().find(|operation| operation.opcode.of(text) == opcode);
            let read = |(operation, position)| read_moves(text, operation, position, language).0;
            operation.zip(self.position).map(read).unwrap_or_default()
        };
        [moves_of(b"pv")].into_iter().chain(moves_of(b"bm").into_iter().map(|played| vec![played])).collect()
    }

    /// The line in normal form. The position is written with six fields, or with four if the line is an EPD without
    /// move counters. Any operations follow unchanged.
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
            write_position(&mut out, position, PositionForm::Epd)
        }
        if let Some(first) = self.operations.first() {
            // Programs that read perft suites cut each line at its semicolons.
            out.extend(if is_perft_depth(first.opcode.of(text)) { &b" ;"[..] } else { b" " });
            out.extend(&text[first.opcode.start..self.span.end]);
        }
        out
    }
}

/// Replaces each byte of padding with a space, so that offsets stay the same.
fn with_spaces_for_padding(line: &[u8]) -> Vec<u8> {
    let mut spaced = line.to_vec();
    for at in 0..line.len() {
        spaced[at..at + padding(&line[at..])].fill(b' ');
    }
    spaced
}

/// Reads the moves of an operation. A `pv` is one line of play, which stops at its first error. The moves of any other
/// operation are alternatives.
fn read_moves(
    text: &[u8],
    operation: &Operation,
    mut position: Position,
    language: &Language,
) -> (Vec<Move>, Vec<Fault>) {
    let mut moves = Vec::new();
    let is_line = operation.opcode.of(text) == b"pv";
    let mut faults = Vec::new();
    let mut ply = 1;
    for &operand in &operation.operands {
        let word = operand.of(text);
        let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let dots = word[digits..].iter().take_while(|&&byte| byte == b'.').count();
        let span = Span::new(operand.start + if dots > 0 { digits + dots } else { 0 }, operand.end);
        let is_mate_count =
            matches!(word, [b'#', count @ ..] if count.iter().all(|byte| b"-0123456789".contains(byte)));
        if span.is_empty() || is_mate_count {
            continue;
        }
        match read_move(text, span, &position, language) {
            Ok(played) => {
                moves.push(played);
                if is_line {
                    position = position.after(played);
                    ply += 1;
                }
            }
            Err(fault) if is_line => return (moves, vec![fault.at_move(ply, &position)]),
            Err(fault) => faults.push(fault.at_move(ply, &position)),
        }
    }
    (moves, faults)
}

fn read_move(text: &[u8], span: Span, position: &Position, language: &Language) -> Result<Move, Box<Fault>> {
    let word = span.of(text);
    let bare = without_signs(word);
    let (code, message) = match whole_move(bare, language).map(|written| resolve(position, written.action)) {
        Some(Ok(played)) => return Ok(played),
        Some(Err(refusal @ Refusal::Ambiguous(_))) => (Code::AmbiguousMove, refusal.describe(position, &excerpt(word))),
        Some(Err(refusal)) => (Code::IllegalMove, refusal.describe(position, &excerpt(word))),
        None => (Code::UnreadableMove, format!("`{}` is not a move", excerpt(word))),
    };
    Err(Fault::new(code, span, message).help(near_move(position, bare).filter(|_| code != Code::AmbiguousMove)).into())
}
