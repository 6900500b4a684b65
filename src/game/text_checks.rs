//! Text that is not moves: what strays between games or among moves, and how signs are spelt.

use super::Node;
use super::fault::Faults;
use super::replay::{Replay, Visitor};
use crate::finding::{Code, Edit, Severity, Span, excerpt};
use crate::pgn::{
    BYTE_ORDER_MARK, Cursor, Kind, Preface, Token, has_blank_line, is_line_end, is_space, line_around, lines,
};

/// CRLF if that is how the first line of `text` ends, else LF.
pub(crate) fn line_ending(text: &[u8]) -> &'static [u8] {
    let first = text.iter().take(1024).position(|&byte| is_line_end(byte));
    if first.is_some_and(|at| text[at..].starts_with(b"\r\n")) { b"\r\n" } else { b"\n" }
}

/// The text of each line between games, without the padding before it.
pub(crate) fn hidden_lines(text: &[u8], span: Span) -> impl Iterator<Item = Span> {
    lines(text, span).map(|line| Span::new(after_padding(text, line), line.end)).filter(|line| !line.is_empty())
}

fn after_padding(text: &[u8], line: Span) -> usize {
    let mut cursor = Cursor::new(&text[..line.end], line.start);
    cursor.skip_spaces_and_padding();
    cursor.at
}

/// Deletes a token, without joining its neighbours or leaving two spaces.
pub(super) fn removal(text: &[u8], span: Span) -> Edit {
    let before = span.start.checked_sub(1).map_or(b'\n', |at| text[at]);
    let after = text.get(span.end).copied().unwrap_or(b'\n');
    match (before, is_space(after)) {
        (b' ', true) => Edit::delete(Span::new(span.start - 1, span.end)),
        (_, false) if !is_space(before) => Edit::replace(span, " "),
        _ => Edit::delete(span),
    }
}

/// Keeps words as a comment, and deletes mere signs.
fn containment(text: &[u8], span: Span) -> Edit {
    if is_wordless(span.of(text)) {
        return removal(text, span);
    }
    let words = span.of(text).iter().filter(|byte| !b"{}".contains(byte)).copied();
    Edit::replace(span, [b'{'].into_iter().chain(words).chain([b'}']).collect::<Vec<u8>>())
}

fn is_wordless(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
}

#[cold]
pub(super) fn check_preface(text: &[u8], preface: &Preface, faults: &mut Faults) {
    // Each line as what stands before its text, and that text.
    let parts = || {
        lines(text, preface.span).map(|line| {
            let mark = if line.start == 0 && text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
            let start = after_padding(text, line);
            (Span::new(line.start + mark, start), Span::new(start, line.end))
        })
    };
    let is_padded = |margin: &Span| !margin.of(text).trim_ascii().is_empty();
    let is_exposed = |line: &Span| !matches!(line.of(text), [] | [b'%' | b';', ..]);
    if faults.wants(Severity::Note) {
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
        let shares_line = preface.leads_to_game && line.end == preface.span.end;
        [escape].into_iter().chain(shares_line.then(|| Edit::insert(line.end, line_ending(&text[line.end..]))))
    });
    match preface.stray {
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

/// A line end, if `margin` is all that parts the text after it from the text before.
fn break_before(text: &[u8], margin: Span) -> &'static [u8] {
    let before = &text[..margin.start];
    let starts_line = before == BYTE_ORDER_MARK || before.last().is_none_or(|&byte| is_line_end(byte));
    let ends_line = text.get(margin.end).is_none_or(|&byte| is_line_end(byte));
    if starts_line || ends_line { b"" } else { line_ending(&text[margin.end..]) }
}

/// Notes a `%` line that is indented.
pub(super) fn check_escape(text: &[u8], escape: Span, faults: &mut Faults) {
    let indent = text[..escape.start].iter().rev().take_while(|&&byte| matches!(byte, b' ' | b'\t')).count();
    let margin = Span::new(escape.start - indent, escape.start);
    if indent > 0 {
        let edit = Edit::replace(margin, break_before(text, margin));
        faults.report_with(Code::Layout, escape, || INDENTED_ESCAPE.to_owned(), |fault| fault.edit(edit));
    }
}

pub(super) fn report_not_pgn(text: &[u8], preface: &Preface, faults: &mut Faults) {
    let first = hidden_lines(text, preface.span).next().unwrap_or(preface.span);
    let sample = &text[preface.span.start..preface.span.end.min(preface.span.start + 4096)];
    let nuls = sample.iter().filter(|&&byte| byte == 0).count();
    let help = match first.of(text).trim_ascii_start() {
        [b'<', ..] => Some("it looks like a web page; the download may have failed"),
        _ if sample.len() / 3 < nuls && nuls <= sample.len() / 2 => {
            Some("if it is UTF-16 without a byte-order mark, pass --encoding utf-16le or utf-16be")
        }
        _ if nuls > 0 => Some("it is a binary file; export a ChessBase or Scid database as PGN first"),
        line if crate::notation::read_epd(line).is_ok() => Some("it holds positions; `chesstool fen` reads those"),
        _ => None,
    };
    faults.report_with(
        Code::NotPgn,
        first,
        || "this file holds no PGN game".to_owned(),
        |fault| fault.help(help.map(str::to_owned)),
    );
}

impl Replay<'_, '_> {
    /// Reports a run of stray tokens as one fault.
    #[cold]
    pub(super) fn pass_stray_text(&mut self, mut span: Span, visitor: &mut impl Visitor) {
        let mut ahead = self.lexer.clone();
        while ahead.next().kind == Kind::Stray {
            (span.end, *self.lexer) = (ahead.cursor.at, ahead.clone());
        }
        self.report_stray(span, visitor);
    }

    /// Passes a paragraph of plain words after a game that lacks its result, if that is what starts here.
    #[cold]
    pub(super) fn pass_closing_words(&mut self, mut span: Span, visitor: &mut impl Visitor) -> bool {
        let text = self.text();
        if !self.in_main_line() || self.number.is_some() || !Cursor::new(text, span.start).follows_blank_line() {
            return false;
        }
        let mut ahead = self.lexer.clone();
        loop {
            let before = ahead.clone();
            match ahead.next() {
                Token { kind: Kind::End | Kind::Result(_), .. } => {
                    let names_square = span.of(text).windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'0'..=b'9']));
                    if names_square || before.depth > 0 {
                        return false;
                    }
                    *self.lexer = before;
                    self.report_stray(span, visitor);
                    return true;
                }
                Token { kind: Kind::Move(_) | Kind::Comment(_), .. } => return false,
                token => span.end = token.span.end,
            }
        }
    }

    fn report_stray(&mut self, span: Span, visitor: &mut impl Visitor) {
        let text = self.text();
        if !is_wordless(span.of(text)) {
            visitor.visit(Node::Comment(span));
        }
        let describe = || match span.of(text) {
            b")" => "this `)` closes no variation".to_owned(),
            b"}" => "this `}` closes no comment; comments do not nest".to_owned(),
            words => format!("`{}` is neither a move nor a comment", excerpt(words)),
        };
        // What stands before a spare `}` may be the end of a comment, which has been read as moves.
        let may_end_comment = span.of(text).starts_with(b"}") && !text[..span.start].trim_ascii_end().ends_with(b"}");
        let edit = (!may_end_comment || !self.lexer.is_among_moves()).then(|| containment(text, span));
        self.faults.report_with(Code::StrayText, span, describe, |fault| fault.edits(edit));
    }

    /// Notes on a token other than a move or its number.
    pub(super) fn check_spelling(&mut self, Token { kind, span }: Token) {
        let text = self.text();
        let (spelt, gap) = (span.of(text), Cursor::new(text, span.start).gap());
        if self.previous.is_some() && has_blank_line(gap) {
            let gap = Span::new(span.start - gap.len(), span.start);
            let describe = || "a blank line among the moves ends the game in other programs".to_owned();
            self.faults.report_with(Code::Layout, span, describe, |fault| {
                fault.edit(Edit::replace(gap, line_ending(&text[gap.start..])))
            });
        }
        let apart = |word: String| if gap.is_empty() { format!(" {word}") } else { word };
        let (complaint, edit) = match kind {
            Kind::Nag(_) if spelt[0] == b'$' => return,
            Kind::Nag(nag @ 1..=6) if spelt.len() <= 2 => {
                return self.faults.report_once(Code::NonStandardSymbol, span, || {
                    format!("`{}` is ${nag} in the export format", excerpt(spelt))
                });
            }
            Kind::Nag(nag) => {
                (format!("is ${nag} in the export format"), Edit::replace(span, apart(format!("${nag}"))))
            }
            Kind::Result(outcome)
                if spelt != outcome.marker().as_bytes()
                    || gap.is_empty() && matches!(self.previous, Some(Kind::Move(_))) =>
            {
                (
                    format!("is written {} in the export format, with a space before it", outcome.marker()),
                    Edit::replace(span, apart(outcome.marker().to_owned())),
                )
            }
            Kind::Remark => ("belongs in a comment".to_owned(), Edit::replace(span, [b"{", spelt, b"}"].concat())),
            Kind::Escape => return check_escape(text, span, self.faults),
            Kind::Dots(_) if self.number.is_some() => return,
            Kind::Filler | Kind::Dots(_) => ("has no place in the export format".to_owned(), removal(text, span)),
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
