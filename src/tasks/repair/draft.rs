//! A game's text as passes of edits leave it, with the way back to where each byte came from.

use crate::finding::{Edit, Span, apply_edits, compatible_edits};

/// Unless its game starts the text, a draft is read after one line end, so that it is not taken to start a file.
#[derive(Debug, Clone, Default)]
pub(super) struct Draft {
    /// `None` until something has changed.
    pub text: Option<Vec<u8>>,
    /// For each pass: each stretch that it replaced, before and after.
    passes: Vec<Vec<(Span, Span)>>,
}

impl Draft {
    /// Takes `whole` of `text`, which is the original or this draft, with the edits made.
    pub fn apply(&mut self, text: &[u8], whole: Span, edits: &[Edit]) {
        if edits.is_empty() {
            return;
        }
        // To tidy the space around a token, an edit may reach into the game beside it.
        let within = |offset: usize| offset.clamp(whole.start, whole.end);
        let confined =
            |edit: &Edit| Edit { span: Span::new(within(edit.span.start), within(edit.span.end)), ..edit.clone() };
        let edits = &Vec::from_iter(edits.iter().map(confined));
        let mut stretches = vec![(Span::empty(whole.start), Span::empty(whole.start.min(1)))];
        for edit in compatible_edits(edits) {
            let (old, new) = stretches[stretches.len() - 1];
            let start = new.end + edit.span.start - old.end;
            stretches.push((edit.span, Span::new(start, start + edit.replacement.len())));
        }
        self.text = Some(apply_edits(text, whole, edits));
        self.passes.push(stretches);
    }

    /// Where an offset in the draft as it is read lies in the original text.
    pub fn original_offset(&self, offset: usize) -> usize {
        self.passes.iter().rev().fold(offset, |offset, stretches| {
            let (old, new) = stretches[stretches.partition_point(|(_, new)| new.start <= offset) - 1];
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
