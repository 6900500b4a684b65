//! Applying edits to a text.

use super::{Edit, Span};

/// The edits that can be applied together, in the order of the text. If two overlap, the later one is left out.
pub(crate) fn compatible_edits<'e>(edits: impl IntoIterator<Item = &'e Edit>) -> Vec<&'e Edit> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    edits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    edits
}

/// The part of `text` that `whole` covers, with the [compatible](compatible_edits) edits applied.
pub(crate) fn apply_edits<'e>(text: &[u8], whole: Span, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<u8> {
    let mut edited = Vec::with_capacity(whole.len() + 16);
    let mut copied = whole.start;
    for edit in compatible_edits(edits) {
        edited.extend_from_slice(&text[copied..edit.span.start]);
        edited.extend_from_slice(&edit.replacement);
        copied = edit.span.end;
    }
    edited.extend_from_slice(&text[copied..whole.end]);
    edited
}
