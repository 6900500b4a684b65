//! Checks of text other than moves: stray text between games or among the moves, and the spelling of symbols.

use super::layout::check_line_ends;
use super::{Checker, Faults, PreviousToken};
use crate::finding::{Code, Edit, Severity, Span, excerpt};
use crate::pgn::syntax::{
    BYTE_ORDER_MARK, Cursor, LeadingText, Token, TokenKind, after_padding, has_blank_line, is_line_end, is_space,
    line_around, line_ending, lines,
};

/// An edit that deletes a token, without joining its neighbours or leaving two spaces.
pub(super) fn removal(text: &[u8], span: Span) -> Edit {
    let before = span.start.checked_sub(1).map_or(b'\n', |at| text[at]);
    let after = text.get(span.end).copied().unwrap_or(b'\n');
    match (before, is_space(after)) {
        (b' ', true) => Edit::delete(Span::new(span.start - 1, span.end)),
        (_, false) if !is_space(before) => Edit::replace(span, " "),
        _ => Edit::delete(span),
    }
}

/// An edit that turns stray words into a comment, or deletes stray text that is only punctuation.
fn containment(text: &[u8], span: Span) -> Edit {
    if is_wordless(span.of(text)) {
        return removal(text, span);
    }
    let words = span.of(text).iter().filter(|byte| !b"{}".contains(byte)).copied();
    Edit::replace(span, [b'{'].into_iter().chain(words).chain([b'}']).collect::<Vec<u8>>())
}

pub(crate) fn is_wordless(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
}

#[cold]
pub(crate) fn check_leading_text(text: &[u8], leading_text: &LeadingText, faults: &mut Faults) {
    // Splits each line into its margin of spaces and padding, and the text after that margin.
    let parts = || {
        lines(text, leading_text.span).map(|line| {
            let mark = if line.start == 0 && text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
            let start = after_padding(text, line);
            (Span::new(line.start + mark, start), Span::new(start, line.end))
        })
    };
    let is_padded = |margin: &Span| !margin.of(text).trim_ascii().is_empty();
    let is_exposed = |line: &Span| !matches!(line.of(text), [] | [b'%' | b';', ..]);
    if faults.wants(Severity::Note) {
        check_line_ends(text, leading_text.span, faults);
        let untidy = |&(margin, line): &(Span, Span)| {
            !is_exposed(&line) && (is_padded(&margin) || !margin.is_empty() && line.of(text).starts_with(b"%"))
        };
        let mut margins = parts().filter(untidy).map(|(margin, _)| margin).peekable();
        if let Some(&first) = margins.peek() {
            let message = if is_padded(&first) { "invisible padding stands between games" } else { INDENTED_ESCAPE };
            let edits = margins.map(|margin| Edit::replace(margin, break_before(text, margin)));
            faults.report_with(Code::Layout, first, || message.to_owned(), |fault| fault.edits(edits));
        }
    }
    let mut exposed = parts().filter(|(_, line)| is_exposed(line)).peekable();
    let Some(&(_, first)) = exposed.peek() else { return };
    let edits = exposed.flat_map(|(margin, line)| {
        let indent = if is_padded(&margin) { &[] } else { margin.of(text) };
        let escape = Edit::replace(margin, [break_before(text, margin), b"% ", indent].concat());
        // A game that starts on the last of these lines must get a line of its own.
        let shares_line = leading_text.leads_to_game && line.end == leading_text.span.end;
        [escape].into_iter().chain(shares_line.then(|| Edit::insert(line.end, line_ending(&text[line.end..]))))
    });
    match leading_text.stray {
        Some(stray) => {
            let describe =
                || format!("`{}` is not part of any game", excerpt(line_around(text, stray, stray.start).of(text)));
            faults.report_with(Code::StrayText, stray, describe, |fault| fault.edits(edits));
        }
        None => faults.report_with(
            Code::Layout,
            first,
            || "this comment stands between games".to_owned(),
            |fault| fault.edits(edits),
        ),
    }
}

const INDENTED_ESCAPE: &str = "% hides a line from other programs only in the first column";

/// The line end to put in place of `margin`, if the margin has text on both sides within its line. Otherwise the result
/// is empty.
fn break_before(text: &[u8], margin: Span) -> &'static [u8] {
    let before = &text[..margin.start];
    let starts_line = before == BYTE_ORDER_MARK || before.last().is_none_or(|&byte| is_line_end(byte));
    let ends_line = text.get(margin.end).is_none_or(|&byte| is_line_end(byte));
    if starts_line || ends_line { b"" } else { line_ending(&text[margin.end..]) }
}

/// Reports a `%` that has spaces or padding before it on its line.
pub(super) fn check_escape(text: &[u8], escape: Span, faults: &mut Faults) {
    let indent = text[..escape.start].iter().rev().take_while(|&&byte| matches!(byte, b' ' | b'\t')).count();
    let margin = Span::new(escape.start - indent, escape.start);
    if text[..escape.start].last().is_some_and(|&byte| !is_line_end(byte)) {
        let edit = Edit::replace(margin, break_before(text, margin));
        faults.report_with(Code::Layout, escape, || INDENTED_ESCAPE.to_owned(), |fault| fault.edit(edit));
    }
}

impl Checker<'_, '_> {
    /// Skips a run of stray tokens, reports it as one fault, and returns its span.
    #[cold]
    pub fn pass_stray_text(&mut self, mut span: Span) -> Span {
        let mut ahead = self.lexer.clone();
        while ahead.next().kind == TokenKind::Stray {
            span.end = ahead.cursor.at;
            *self.lexer = ahead.clone();
        }
        self.report_stray(span);
        span
    }

    pub(super) fn report_stray(&mut self, span: Span) {
        let text = self.text();
        let describe = || match span.of(text) {
            b")" => "this `)` closes no variation".to_owned(),
            b"}" => "this `}` closes no comment; comments do not nest".to_owned(),
            words => format!("`{}` is neither a move nor a comment", excerpt(words)),
        };
        // The text before an unmatched `}` may be the end of a comment that has been read as moves, so no repair is
        // safe.
        let may_end_comment = span.of(text).starts_with(b"}") && !text[..span.start].trim_ascii_end().ends_with(b"}");
        let edit = (!may_end_comment || !self.lexer.is_among_moves()).then(|| containment(text, span));
        self.faults.report_with(Code::StrayText, span, describe, |fault| fault.edits(edit));
    }

    /// Reports the notes on how a token is spelt and spaced. The spelling of moves and their numbers is checked
    /// elsewhere.
    pub fn check_spelling(&mut self, Token { kind, span }: Token) {
        let text = self.text();
        let spelt = span.of(text);
        let gap = Cursor::new(text, span.start).gap();
        if self.previous != PreviousToken::Nothing && has_blank_line(gap) {
            let gap = Span::new(span.start - gap.len(), span.start);
            let describe = || "a blank line among the moves ends the game in other programs".to_owned();
            self.faults.report_with(Code::Layout, span, describe, |fault| {
                fault.edit(Edit::replace(gap, line_ending(&text[gap.start..])))
            });
        }
        let apart = |word: String| if gap.is_empty() { format!(" {word}") } else { word };
        let (complaint, edit) = match kind {
            TokenKind::Nag(_) if spelt[0] == b'$' => return,
            TokenKind::Nag(_) if self.repeats_forfeit(span) => {
                ("is no result that the export format has".to_owned(), removal(text, span))
            }
            TokenKind::Nag(nag @ 1..=6) if spelt.len() <= 2 => {
                return self.faults.report_once(Code::NonStandardSymbol, span, || {
                    format!("`{}` is ${nag} in the export format", excerpt(spelt))
                });
            }
            TokenKind::Nag(nag) => {
                (format!("is ${nag} in the export format"), Edit::replace(span, apart(format!("${nag}"))))
            }
            TokenKind::Result(outcome)
                if spelt != outcome.marker().as_bytes() || gap.is_empty() && self.previous == PreviousToken::Move =>
            {
                (
                    format!("is written {} in the export format, with a space before it", outcome.marker()),
                    Edit::replace(span, apart(outcome.marker().to_owned())),
                )
            }
            TokenKind::Remark => ("belongs in a comment".to_owned(), Edit::replace(span, [b"{", spelt, b"}"].concat())),
            TokenKind::Escape => return check_escape(text, span, self.faults),
            TokenKind::Dots(_) if self.number.is_some() => return,
            TokenKind::Filler | TokenKind::Dots(_) => {
                ("has no place in the export format".to_owned(), removal(text, span))
            }
            _ => return,
        };
        self.faults.report_with(
            Code::NonStandardSymbol,
            span,
            || format!("`{}` {complaint}", excerpt(spelt)),
            |fault| fault.edit(edit),
        );
    }
}
