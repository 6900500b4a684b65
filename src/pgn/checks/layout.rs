//! Notes on where a game's layout departs from the export format. A note carries a repair only if the layout would
//! mislead other programs.

use super::Faults;
use crate::finding::{Code, Edit, Span, listed};
use crate::pgn::syntax::{
    Cursor, Header, KnownTag, MAX_LINE_CHARS, Tag, export_rank, has_blank_line, is_space, line_ending, lines,
};

/// The standard's limit on a string.
const MAX_VALUE_CHARS: usize = 255;

/// `game` runs from the first tag or move to where the next game's text starts.
pub(crate) fn check_layout(text: &[u8], game: Span, header: &Header, faults: &mut Faults) {
    let newline = line_ending(game.of(text));
    let mut expect_breaks = |after: usize, breaks: usize, complaint: &str| {
        let gap = Span::new(after, after + text[after..game.end].iter().take_while(|&&byte| is_space(byte)).count());
        let is_right = gap.of(text).iter().filter(|&&byte| byte == b'\n').count() == breaks
            && (breaks > 1 || text[gap.end - 1] == b'\n');
        if !is_right && gap.end < game.end {
            faults.report_with(
                Code::Layout,
                Span::empty(gap.end),
                || complaint.to_owned(),
                |fault| fault.edit(Edit::replace(gap, newline.repeat(breaks))),
            );
        }
    };
    if let Some((last, others)) = header.tags.split_last() {
        // Nearly every tag is followed by just a line feed and the next tag.
        for tag in others.iter().filter(|tag| !text[tag.span.end..].starts_with(b"\n[")) {
            expect_breaks(tag.span.end, 1, "each tag belongs at the start of the line after the last");
        }
        expect_breaks(last.span.end, 2, "one blank line belongs between the tags and the moves");
    }

    let trailing = Cursor::new(text, game.end).gap();
    if game.end < text.len() && !has_blank_line(trailing) {
        let gap = Span::new(game.end - trailing.len(), game.end);
        let describe = || "a blank line belongs after a game".to_owned();
        faults.report_with(Code::Layout, Span::empty(gap.start), describe, |fault| {
            fault.edit(Edit::replace(gap, newline.repeat(2)))
        });
    }
    check_line_ends(text, game, faults);
}

pub(crate) fn check_line_lengths(text: &[u8], game: Span, header: &Header, faults: &mut Faults) {
    let movetext = Span::new(header.tags.last().map_or(game.start, |tag| tag.span.end), game.end);
    if let Some(long) = lines(text, movetext).find(|line| {
        line.len() > MAX_LINE_CHARS && String::from_utf8_lossy(line.of(text)).chars().count() > MAX_LINE_CHARS
    }) {
        faults.report(Code::Layout, Span::empty(long.start), || {
            format!("this line is longer than {MAX_LINE_CHARS} characters")
        });
    }
}

pub(super) fn check_line_ends(text: &[u8], span: Span, faults: &mut Faults) {
    let mut lone_returns = memchr::memchr_iter(b'\r', span.of(text))
        .map(|at| span.start + at)
        .filter(|at| text.get(at + 1) != Some(&b'\n'))
        .peekable();
    if let Some(&first) = lone_returns.peek() {
        // A CR just before a CRLF is left over from converting line ends twice, and does not end a line of its own.
        let edits = lone_returns.map(|at| {
            Edit::replace(Span::new(at, at + 1), if text[at + 1..].starts_with(b"\r\n") { "" } else { "\n" })
        });
        faults.report_with(
            Code::Layout,
            Span::empty(first),
            || "lines end with CR alone".to_owned(),
            |fault| fault.edits(edits),
        );
    }
}

pub(crate) fn check_roster(text: &[u8], game: Span, header: &Header, faults: &mut Faults) {
    let required = KnownTag::ROSTER.into_iter().chain(header.get(KnownTag::Fen).map(|_| KnownTag::SetUp));
    let missing: Vec<&str> = required.filter(|&known| header.get(known).is_none()).map(KnownTag::name).collect();
    if !missing.is_empty() {
        faults.report(Code::MissingTag, Span::empty(game.start), || {
            format!("the game has no {} tag", listed(missing, "or"))
        });
    }
    let characters = |tag: &Tag| String::from_utf8_lossy(&tag.unescaped(text)).chars().count();
    for tag in header.tags.iter().filter(|tag| tag.value.len() > MAX_VALUE_CHARS && characters(tag) > MAX_VALUE_CHARS) {
        faults.report(Code::TagFormat, tag.name, || {
            format!("this tag's value is longer than {MAX_VALUE_CHARS} characters")
        });
    }
    if let Some(pair) =
        header.tags.windows(2).find(|pair| export_rank(pair[0].name.of(text)) > export_rank(pair[1].name.of(text)))
    {
        faults.report(Code::TagFormat, pair[1].name, || {
            "this tag is out of order: the seven required tags come first, then the rest in ASCII order".to_owned()
        });
    }
}
