//! One line of a file of positions: a FEN, or an EPD with the moves that its operations name.

use std::borrow::Cow;

use super::Fault;
use super::advice::near_move;
use super::variant_tag::VariantTag;
use crate::chess::notation::{
    FenFault, Language, Operation, PositionForm, Refusal, is_perft_depth, names_moves, read_epd, resolve, whole_move,
    without_signs, write_fen, write_position,
};
use crate::chess::rules::{Move, Position, Rules};
use crate::finding::{Code, Span, excerpt};
use crate::pgn::syntax::{Tag, after_padding, padding};

/// A parsed line of FEN or EPD. All spans point into the text that the line was read from.
#[derive(Debug, Clone)]
pub(crate) struct PositionLine {
    /// The line, without the white space around it.
    pub span: Span,
    pub position: Result<Position, FenFault>,
    pub operations: Vec<Operation>,
    /// The pieces of text after the position that are no operations.
    pub rest: Vec<Span>,
    /// Where the FEN's fields end.
    pub fields_end: usize,
}

impl PositionLine {
    /// Whether a line of a file of positions is only a remark. It must not start with white space.
    pub fn is_remark(line: &[u8]) -> bool {
        matches!(line, [b'#' | b'%' | b';', ..] | [b'/', b'/', ..])
    }

    /// Reads the position and the operations. The moves that they name are not checked yet. An operation such as
    /// `variant atomic` outranks the `usual` rules.
    pub fn read(text: &[u8], line: Span, usual: Rules) -> Self {
        let read = Self::read_by(text, line, usual);
        if read.position.is_ok() && !read.operations.iter().any(|operation| names_variant(text, operation)) {
            return read;
        }
        let named = variant_named_in(read.span.of(text)).rules(usual);
        named.filter(|&rules| rules != usual).map_or(read, |rules| Self::read_by(text, line, rules))
    }

    fn read_by(text: &[u8], line: Span, rules: Rules) -> Self {
        let start = after_padding(text, line);
        let spaced = with_spaces_for_padding(&text[start..line.end]);
        let spaced = spaced.trim_ascii_end();
        let shift = |span: &mut Span| *span = Span::new(start + span.start, start + span.end);
        let span = Span::new(start, start + spaced.len());
        let mut line = match read_epd(spaced, rules) {
            Ok(epd) => Self {
                span,
                position: epd.fen.position(),
                operations: epd.operations,
                rest: epd.rest,
                fields_end: start + epd.fen.end,
            },
            Err(fault) => {
                Self { span, position: Err(fault), operations: Vec::new(), rest: Vec::new(), fields_end: span.end }
            }
        };
        line.rest.iter_mut().for_each(shift);
        for operation in &mut line.operations {
            shift(&mut operation.span);
            shift(&mut operation.opcode);
            operation.operands.iter_mut().for_each(shift);
        }
        if let Err(fault) = &mut line.position {
            shift(&mut fault.span);
        }
        line
    }

    pub fn playable(&self) -> Option<&Position> {
        self.position.as_ref().ok()
    }

    /// The operations as tags, and then the tag that holds the rest of the line, if there is any.
    pub fn tags(&self, text: &[u8]) -> impl Iterator<Item = Tag> {
        let rest = Tag::of_rest(self.rest.iter().copied());
        self.operations.iter().map(|operation| Tag::of_operation(text, operation)).chain(rest)
    }

    /// What is wrong with the position, or else with the moves that the operations name.
    pub fn faults(&self, text: &[u8], language: &Language) -> Vec<Fault> {
        let position = match &self.position {
            Ok(position) => *position,
            Err(FenFault { span, message }) => return vec![Fault::new(Code::BadFen, *span, message.clone())],
        };
        // Taking UCI's `moves` for an opcode would answer for another position than the line means.
        if let [only] = &self.operations[..]
            && only.opcode.of(text) == b"moves"
            && !text[only.opcode.end..self.span.end].iter().any(|byte| b";\"".contains(byte))
        {
            let message = "moves follow this position, so the line is a game".to_owned();
            return vec![Fault::new(Code::BadFen, only.span, message).help("--lines reads such lines".to_owned())];
        }
        let with_moves = self.operations.iter().filter(|operation| names_moves(operation.opcode.of(text)));
        with_moves.flat_map(|operation| moves_of(text, operation, position, language).1).collect()
    }

    /// The lines of play that solve the position: first each `pv` line, then each `bm` move as a line of its own.
    pub fn solutions(&self, text: &[u8], language: &Language) -> Vec<Vec<Move>> {
        let Some(&position) = self.playable() else { return Vec::new() };
        let named = |opcode: &'static [u8]| {
            let operations = self.operations.iter().filter(move |operation| operation.opcode.of(text) == opcode);
            operations.map(move |operation| moves_of(text, operation, position, language).0)
        };
        named(b"pv").chain(named(b"bm").flatten().map(|played| vec![played])).collect()
    }

    /// The moves of `am`, which are to be avoided.
    pub fn mistakes(&self, text: &[u8], language: &Language) -> Vec<Move> {
        let Some(&position) = self.playable() else { return Vec::new() };
        let operations = self.operations.iter().filter(|operation| operation.opcode.of(text) == b"am");
        operations.flat_map(|operation| moves_of(text, operation, position, language).0).collect()
    }

    /// How many of a FEN's six fields the line has.
    pub fn field_count(&self, text: &[u8]) -> usize {
        let fields = text[self.span.start..self.fields_end].split(|&byte| byte == b'_' || byte.is_ascii_whitespace());
        fields.filter(|field| !field.is_empty() && !field.contains(&b'+')).count()
    }

    /// The line in normal form. The position is written with six fields, or with four if the line is an EPD without
    /// move counters. Whatever follows the position is unchanged.
    pub fn normal_form(&self, text: &[u8], position: &Position) -> Vec<u8> {
        let mut out = Vec::new();
        if self.operations.is_empty() || self.field_count(text) > 4 {
            write_fen(&mut out, position)
        } else {
            write_position(&mut out, position, PositionForm::Epd)
        }
        match self.operations.first() {
            _ if !self.rest.is_empty() => out.extend(&text[self.fields_end..self.span.end]),
            Some(first) => {
                // Programs that read perft suites cut each line at its semicolons.
                out.extend(if is_perft_depth(first.opcode.of(text)) { &b" ;"[..] } else { b" " });
                out.extend(&text[first.opcode.start..self.span.end]);
            }
            None => {}
        }
        out
    }
}

fn names_variant(text: &[u8], operation: &Operation) -> bool {
    operation.opcode.of(text).eq_ignore_ascii_case(b"variant")
}

/// The variant that a line's operation names. All the rules are tried, since the FEN may be unreadable by any but
/// that variant's own.
pub(crate) fn variant_named_in(line: &[u8]) -> VariantTag {
    let line = with_spaces_for_padding(line);
    let mut operations = Rules::ALL.into_iter().flat_map(|rules| read_epd(&line, rules)).flat_map(|epd| epd.operations);
    operations
        .find(|operation| names_variant(&line, operation))
        .map_or(VariantTag::Silent, |operation| VariantTag::named(&line[operation.opcode.end..operation.span.end]))
}

/// Replaces each byte of padding with a space, so that offsets stay the same.
fn with_spaces_for_padding(line: &[u8]) -> Cow<'_, [u8]> {
    if line.iter().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return line.into();
    }
    let mut spaced = line.to_vec();
    for at in 0..line.len() {
        spaced[at..at + padding(&line[at..])].fill(b' ');
    }
    spaced.into()
}

/// Reads the moves of an operation. A `pv` is one line of play, which stops at its first error. The moves of any other
/// operation are alternatives.
pub(crate) fn moves_of(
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
