//! Setting and removing the opcodes of a line of EPD, which are its tags.

use crate::chess::notation::{Operation, PositionForm, write_operation, write_position};
use crate::finding::{Edit, Span};
use crate::pgn::checks::PositionLine;
use crate::pgn::syntax::Tag;

/// Makes the edits that set `values` and remove the opcodes in `removed`. If a name has several values, the last wins.
/// An opcode that gets a value is not removed.
pub(super) fn edit_opcodes(
    line: &PositionLine,
    text: &[u8],
    values: &[(&str, Vec<u8>)],
    removed: &[String],
) -> Vec<Edit> {
    let last_of = |name: &[u8]| values.iter().rposition(|(own, _)| own.as_bytes().eq_ignore_ascii_case(name));
    let is_removed =
        |name: &[u8]| last_of(name).is_none() && removed.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(name));
    let mut edits = Vec::new();
    for operation in &line.operations {
        let opcode = operation.opcode.of(text);
        if is_removed(opcode) {
            edits.push(Edit::delete(with_separators(line, text, operation.span)));
        } else if let Some((_, value)) = last_of(opcode).map(|index| &values[index])
            && **value != *Tag::of_operation(text, operation).unescaped(text)
        {
            edits.push(Edit::replace(operation.span, operation_text(opcode, value)));
        }
    }
    if is_removed(Tag::REST.as_bytes()) {
        edits.extend(line.rest.iter().map(|&piece| Edit::delete(with_separators(line, text, piece))));
    }
    let is_new = |&(index, (name, _)): &(usize, &(&str, Vec<u8>))| {
        last_of(name.as_bytes()) == Some(index)
            && !line.operations.iter().any(|operation| operation.opcode.of(text).eq_ignore_ascii_case(name.as_bytes()))
    };
    let added =
        values.iter().enumerate().filter(is_new).map(|(_, (name, value))| operation_text(name.as_bytes(), value));
    let added = Vec::from_iter(added).join(&b"; "[..]);
    if !added.is_empty() {
        // New operations go before any other text, which would otherwise take them in.
        let is_before_rest =
            |operation: &&Operation| line.rest.first().is_none_or(|rest| operation.span.end <= rest.start);
        let mut kept = line.operations.iter().filter(|operation| !is_removed(operation.opcode.of(text)));
        edits.extend(additions(line, text, kept.rfind(is_before_rest), &added));
    }
    edits
}

/// The edits that put new operations after `previous`, or else right after the position.
fn additions(line: &PositionLine, text: &[u8], previous: Option<&Operation>, added: &[u8]) -> Option<Edit> {
    if let Some(previous) = previous {
        let is_closed = text[previous.span.end..line.span.end].trim_ascii_start().starts_with(b";");
        return Some(Edit::insert(previous.span.end, [&b"; "[..], added, if is_closed { b"" } else { b";" }].concat()));
    }
    // An operation would be read as a field that the position has left out.
    let fields = Span::new(line.span.start, line.fields_end);
    let mut new = Vec::new();
    if line.field_count(text) < 4 {
        write_position(&mut new, line.playable()?, PositionForm::Epd);
    } else {
        new.extend_from_slice(fields.of(text));
    }
    Some(Edit::replace(fields, [&new, &b" "[..], added, b";"].concat()))
}

fn operation_text(opcode: &[u8], value: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    write_operation(&mut text, opcode, value);
    text
}

/// A piece of the line, with the spaces before it and the `;` after it.
fn with_separators(line: &PositionLine, text: &[u8], piece: Span) -> Span {
    let start = line.fields_end + text[line.fields_end..piece.start].trim_ascii_end().len();
    let after = text[piece.end..line.span.end].trim_ascii_start();
    Span::new(start, if after.starts_with(b";") { line.span.end - after.len() + 1 } else { piece.end })
}
