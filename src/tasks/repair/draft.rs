//! A game's text after passes of edits, with a map from each offset back to the original text.

use crate::finding::{Edit, Span, apply_edits, compatible_edits};

/// A game's edited text. Unless the game starts its input, the draft is parsed after a single line end, so that the
/// parser does not take it for the start of a file.
#[derive(Debug, Clone, Default)]
pub(super) struct Draft {
    /// The edited text, or `None` until something has changed.
    pub text: Option<Vec<u8>>,
    /// For each pass, the span of every replacement before and after the pass.
    passes: Vec<Vec<(Span, Span)>>,
}

impl Draft {
    /// Applies the edits to the span `whole` of `text`, and makes the result the draft's text. `text` is either the
    /// original or this draft as it was parsed.
    pub fn apply(&mut self, text: &[u8], whole: Span, edits: &[Edit]) {
        if edits.is_empty() {
            return;
        }
        // An edit that tidies the space around a token may reach into the next or previous game, so it is clamped.
        let within = |offset: usize| offset.clamp(whole.start, whole.end);
        let confined =
            |edit: &Edit| Edit { span: Span::new(within(edit.span.start), within(edit.span.end)), ..edit.clone() };
        let edits = &Vec::from_iter(edits.iter().map(confined));
        let mut replacements = vec![(Span::empty(whole.start), Span::empty(whole.start.min(1)))];
        for edit in compatible_edits(edits) {
            let (old, new) = replacements[replacements.len() - 1];
            let start = new.end + edit.span.start - old.end;
            replacements.push((edit.span, Span::new(start, start + edit.replacement.len())));
        }
        self.text = Some(apply_edits(text, whole, edits));
        self.passes.push(replacements);
    }

    /// Maps an offset in the draft, as it is parsed, back to the original text.
    pub fn original_offset(&self, offset: usize) -> usize {
        self.passes.iter().rev().fold(offset, |offset, replacements| {
            let (old, new) = replacements[replacements.partition_point(|(_, new)| new.start <= offset) - 1];
            offset.checked_sub(new.end).map_or(old.start, |past| old.end + past)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_lead_back_through_every_pass() {
        let mut draft = Draft::default();
        draft.apply(b"..abcdef", Span::new(2, 8), &[Edit::insert(2, "XX"), Edit::delete(Span::new(3, 5))]);
        draft.apply(b"\nXXadef", Span::new(1, 7), &[Edit::replace(Span::new(4, 5), "YYY")]);
        assert_eq!(draft.text.as_deref(), Some(&b"XXaYYYef"[..]));
        assert_eq!([1, 3, 5, 7, 8].map(|offset| draft.original_offset(offset)), [2, 2, 5, 6, 7]);
    }
}
