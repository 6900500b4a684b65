//! The grammar of one tag pair, whole or damaged.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while};
use nom::character::complete::space0;
use nom::combinator::{peek, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::delimited;

use super::cursor::padding;
use super::{Cursor, KnownTag, has_blank_line, is_line_end, is_space, scan};
use crate::chess::notation::{Operation, Parsed, byte};
use crate::finding::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tag {
    /// The whole tag, including its brackets.
    pub span: Span,
    /// The name, which [`Self::name_in`] reads. The span is empty for the rest of a line of EPD.
    pub name: Span,
    /// The value, without its quotes.
    pub value: Span,
    pub known: Option<KnownTag>,
    pub damage: Option<TagDamage>,
    has_escapes: bool,
}

/// The way in which a malformed tag departs from `[Name "value"]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TagDamage {
    OpeningBracket,
    ClosingBracket,
    ClosingQuote,
    NoQuotes,
    InnerQuote,
    FinalBackslash,
    Wrapped,
    SpaceInName,
}

impl TagDamage {
    pub const fn describe(self) -> &'static str {
        match self {
            Self::OpeningBracket => "has lost its opening [",
            Self::ClosingBracket => "does not end with \"]",
            Self::ClosingQuote => "has lost its closing quote",
            Self::SpaceInName => "has a space in its name",
            Self::Wrapped => "has a value that wraps onto the next line",
            Self::NoQuotes => "does not have its value in straight double quotes",
            Self::InnerQuote => "has a quote in its value that is not written \\\"",
            Self::FinalBackslash => "has a backslash before its closing quote that is not written \\\\",
        }
    }
}

impl Tag {
    /// The name of the tag that holds whatever a line of EPD has beside its position and its operations.
    pub const REST: &str = "rest";

    /// An operation of EPD as a tag. Several operands make one value, as they are written.
    pub fn of_operation(text: &[u8], operation: &Operation) -> Self {
        let Operation { span, opcode, operands } = operation;
        let value = match operands[..] {
            [] => Span::empty(span.end),
            [only] => only,
            [first, ..] => Span::new(first.start - usize::from(text[first.start - 1] == b'"'), span.end),
        };
        let has_escapes = text[value.start - 1] == b'"' && value.of(text).contains(&b'\\');
        Self {
            span: *span,
            name: *opcode,
            value,
            known: KnownTag::from_name(opcode.of(text)),
            damage: None,
            has_escapes,
        }
    }

    /// The tag that reaches from the first of these pieces of a line to the last, if there are any.
    pub fn of_rest(pieces: impl Iterator<Item = Span>) -> Option<Self> {
        let span = pieces.reduce(|one, other| Span::new(one.start.min(other.start), one.end.max(other.end)))?;
        Some(Self { span, name: Span::empty(span.start), value: span, known: None, damage: None, has_escapes: false })
    }

    #[inline]
    pub fn name_in<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        if self.name.is_empty() { Self::REST.as_bytes() } else { self.name.of(text) }
    }

    /// The value, with the escapes `\"` and `\\` decoded. Any other backslash stands for itself, and a line break in a
    /// wrapped value becomes a space.
    #[inline]
    pub fn unescaped<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let mut rest = self.value.of(text);
        if !self.has_escapes {
            return Cow::Borrowed(rest);
        }
        let mut value = Vec::with_capacity(rest.len());
        while let [b'\\', byte @ (b'"' | b'\\'), after @ ..] | [byte, after @ ..] = rest {
            value.push(*byte);
            rest = after;
        }
        if self.damage == Some(TagDamage::Wrapped) {
            let lines = value.split(|&byte| is_line_end(byte)).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
            value = Vec::from_iter(lines).join(&b' ');
        }
        Cow::Owned(value)
    }
}

/// Whether every program would accept this as a tag's name.
pub(crate) fn is_tag_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Writes `[Name "value"]`, without a line end.
pub(crate) fn write_tag(out: &mut Vec<u8>, name: &[u8], value: &[u8]) {
    out.reserve(name.len() + value.len() + 6);
    out.push(b'[');
    out.extend_from_slice(name);
    out.extend_from_slice(b" \"");
    let is_special = |byte: u8| (byte == b'"') | (byte == b'\\');
    if value.iter().fold(false, |any, &byte| any | is_special(byte)) {
        out.extend(value.iter().flat_map(|&byte| is_special(byte).then_some(b'\\').into_iter().chain([byte])));
    } else {
        out.extend_from_slice(value);
    }
    out.extend_from_slice(b"\"]");
}

/// Masks that keep only the bytes of a name. The mask at index `n` keeps the first `n + 1` bytes.
static NAME_MASKS: [u128; 16] = {
    let mut masks = [0; 16];
    let mut index = 0;
    while index < 16 {
        masks[index] = u128::MAX >> (8 * (15 - index));
        index += 1;
    }
    masks
};

/// The fast path for tags. Reads a tag that has a known name, is in the export format and has no escapes, and returns
/// `None` for any other.
#[inline(always)]
pub(super) fn common_tag(text: &[u8], at: usize) -> Option<Tag> {
    let stops_in = |block| scan::matches(block, b'"', b'\\', b' ');
    let block = scan::block(text, at)?;
    let mut stops = stops_in(block);
    let quote = stops.trailing_zeros() as usize;
    if !(3..=18).contains(&quote) || block[0] != b'[' || block[quote - 1..=quote] != *b" \"" {
        return None;
    }
    let name = u128::from_le_bytes(*block[1..].first_chunk()?) & NAME_MASKS[quote - 3];
    let known = KnownTag::from_packed(name)?;
    let mut base = at;
    stops &= stops - 1;
    while stops == 0 {
        base += scan::BLOCK;
        stops = stops_in(scan::block(text, base)?);
    }
    let end = base + stops.trailing_zeros() as usize;
    (text.get(end..end + 2)? == b"\"]").then_some(Tag {
        span: Span::new(at, end + 2),
        name: Span::new(at + 1, at + quote - 1),
        value: Span::new(at + quote + 1, end),
        known: Some(known),
        damage: None,
        has_escapes: false,
    })
}

/// Where a possible tag stands, which decides how much evidence is needed to accept it as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TagContext {
    /// Next to other tags, where little else can stand.
    Header,
    /// Among moves or between games, where a title in brackets must not start a game.
    Elsewhere,
}

/// Whether a tag starts at the cursor. This looks no more than a few hundred bytes ahead.
pub(super) fn is_tag(cursor: &Cursor<'_>, context: TagContext) -> bool {
    let ahead = &cursor.rest()[..cursor.rest().len().min(300)];
    let has_bracket = ahead.first() == Some(&b'[');
    let Ok((after_name, name)) = delimited(gap, name, gap).parse(&ahead[usize::from(has_bracket)..]) else {
        return false;
    };
    let is_quoted = after_name.first() == Some(&b'"');
    if is_quoted && has_bracket {
        return true;
    }
    let line = after_name.split(|&byte| is_line_end(byte)).next().unwrap_or_default().trim_ascii_end();
    // If the line runs past the bytes that are examined, its end is unknown, so treat it as empty.
    let line =
        if cursor.rest().len() > ahead.len() && !after_name.iter().any(|&byte| is_line_end(byte)) { &[] } else { line };
    let is_closed = line.len() > 2 && line.ends_with(b"\"]");
    let is_known = || KnownTag::from_name(name).is_some();
    match (has_bracket, context) {
        (true, TagContext::Header) => {
            is_known()
                || line.len() > 1 && line.ends_with(b"]") && name.len() > 2 && name.iter().all(u8::is_ascii_alphabetic)
        }
        (true, TagContext::Elsewhere) => {
            // `[Black resigns]` is a remark, unless more tags follow on the next line.
            let below = after_name.get(line.len()..).unwrap_or_default();
            let has_tag_below = below.trim_ascii_start().starts_with(b"[")
                && !has_blank_line(&below[..below.len() - below.trim_ascii_start().len()]);
            let may_be_remark = line.first().is_some_and(u8::is_ascii_lowercase)
                && !matches!(KnownTag::from_name(name), Some(KnownTag::Fen | KnownTag::Event));
            line.ends_with(b"]") && is_known() && cursor.starts_line() && (has_tag_below || !may_be_remark)
        }
        (false, _) if !is_quoted || !cursor.starts_line() => false,
        (false, TagContext::Header) => is_closed || is_known(),
        (false, TagContext::Elsewhere) => is_closed,
    }
}

/// Reads the tag that [`is_tag`] saw. It reads past the line only for a value that wraps.
pub(super) fn read_tag(cursor: &mut Cursor<'_>) -> Tag {
    let start = cursor.at;
    let has_bracket = cursor.peek() == Some(b'[');
    let inside = &cursor.rest()[usize::from(has_bracket)..];
    let at_name = gap(inside).map_or(inside, |(rest, ())| rest);
    let after_word = name(at_name).map_or(at_name, |(rest, _)| rest);
    // Read by its first word, `[White Elo "2700"]` would replace the player's name.
    let second_word = (tag(" "), name, peek((tag(" "), quoted_value))).parse(after_word).ok();
    let after_name = second_word.map_or(after_word, |(rest, _)| rest);
    let name = Span::new(cursor.offset_of(at_name), cursor.offset_of(after_name));
    let at_value = gap(after_name).map_or(after_name, |(rest, ())| rest);
    cursor.at = cursor.offset_of(at_value);

    let (value, end, damage) = match quoted_value(at_value) {
        Ok((rest, value)) => (Span::new(cursor.at + 1, cursor.at + 1 + value.len()), cursor.offset_of(rest), None),
        Err(_) => wrapped_value(cursor).unwrap_or_else(|| damaged_value(cursor)),
    };
    cursor.at = end;
    let damage =
        damage.or(second_word.map(|_| TagDamage::SpaceInName)).or((!has_bracket).then_some(TagDamage::OpeningBracket));
    let has_escapes = value.of(cursor.text).contains(&b'\\') && damage != Some(TagDamage::FinalBackslash)
        || damage == Some(TagDamage::Wrapped);
    Tag {
        span: Span::new(start, end),
        name,
        value,
        known: KnownTag::from_name(name.of(cursor.text)),
        damage,
        has_escapes,
    }
}

/// Skips spaces and padding within a line, except the one-byte kinds of padding: NUL and Ctrl-Z.
fn gap(mut input: &[u8]) -> Parsed<'_, ()> {
    loop {
        input = space0(input)?.0;
        match padding(input) {
            0 | 1 => return Ok((input, ())),
            len => input = &input[len..],
        }
    }
}

fn name(input: &[u8]) -> Parsed<'_, &[u8]> {
    let symbol = take_while(|byte: u8| byte.is_ascii_alphanumeric() || b"_+#=:-".contains(&byte));
    verify(symbol, |name: &[u8]| name.first().is_some_and(u8::is_ascii_alphanumeric)).parse(input)
}

/// Parses from the opening quote to the closing bracket, and returns the text between the quotes.
fn quoted_value(input: &[u8]) -> Parsed<'_, &[u8]> {
    let plain = take_till1(|byte| matches!(byte, b'"' | b'\\') || is_line_end(byte));
    let escape = recognize((tag("\\"), |input| byte(input, |byte| (!is_line_end(byte)).then_some(()))));
    delimited(tag("\""), recognize(many0_count(alt((plain, escape)))), (tag("\""), space0, tag("]"))).parse(input)
}

/// Reads a quoted value at the cursor that wraps onto later lines. The value may hold no square bracket or blank line,
/// and its closing `"]` must end a line.
#[cold]
fn wrapped_value(cursor: &Cursor<'_>) -> Option<(Span, usize, Option<TagDamage>)> {
    /// The standard allows 255 characters.
    const MAX_VALUE_BYTES: usize = 600;
    let inside = cursor.rest().strip_prefix(b"\"")?;
    let len = inside.iter().take(MAX_VALUE_BYTES).position(|byte| b"\"[]".contains(byte))?;
    let (value, after) = inside.split_at(len);
    let ends_line = |rest: &[u8]| rest.iter().find(|&&byte| byte != b' ').is_none_or(|&byte| is_line_end(byte));
    let is_wrapped = after.strip_prefix(b"\"]").is_some_and(ends_line)
        && value.iter().any(|&byte| is_line_end(byte))
        && !value.split(|&byte| !is_space(byte)).any(has_blank_line);
    let start = cursor.at + 1;
    is_wrapped.then_some((Span::new(start, start + len), start + len + 2, Some(TagDamage::Wrapped)))
}

/// Reads a malformed value at the cursor. Returns the value, the end of its tag, and what is wrong.
#[cold]
fn damaged_value(cursor: &mut Cursor<'_>) -> (Span, usize, Option<TagDamage>) {
    let start = cursor.at;
    // The tag ends at a bracket that follows a quote or precedes another tag, or else with its line.
    let rest = cursor.rest();
    let closes = |at: usize| {
        rest[..at].trim_ascii_end().ends_with(b"\"") && at > 1
            || rest[at + 1..].iter().find(|&&byte| byte != b' ') == Some(&b'[')
    };
    let stop = memchr::memchr3_iter(b']', b'\n', b'\r', rest).find(|&at| rest[at] != b']' || closes(at));
    cursor.starved |= stop.is_none();
    let whole = rest[..stop.map_or(rest.len(), |at| at + usize::from(rest[at] == b']'))].trim_ascii_end();
    let (inner, has_bracket) = whole.strip_suffix(b"]").map_or((whole, false), |inner| (inner.trim_ascii_end(), true));

    let (from, to, damage) = match inner {
        [b'"', value @ ..] => match value.iter().rposition(|&byte| byte == b'"') {
            None => (1, inner.len(), TagDamage::ClosingQuote),
            Some(last) if last + 1 < value.len() && value[last + 1..].iter().any(u8::is_ascii_alphanumeric) => {
                (1, inner.len(), TagDamage::ClosingQuote)
            }
            Some(last) if !has_bracket || last + 1 < value.len() => (1, last + 1, TagDamage::ClosingBracket),
            Some(last) if value[..last].ends_with(b"\\") => (1, last + 1, TagDamage::FinalBackslash),
            Some(last) => (1, last + 1, TagDamage::InnerQuote),
        },
        _ => {
            let marks = ["\"", "“", "”", "„", "'"].map(str::as_bytes);
            let opening = marks.iter().find(|mark| inner.starts_with(mark)).map_or(0, |mark| mark.len());
            let closing = marks.iter().find(|mark| inner[opening..].ends_with(mark)).map_or(0, |mark| mark.len());
            (opening, inner.len() - closing, TagDamage::NoQuotes)
        }
    };
    (Span::new(start + from, start + to), start + whole.len(), Some(damage))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn the_shortcut_agrees_with_the_grammar(
            known in proptest::sample::select(KnownTag::ALL),
            value in "[a-z \\]é]{0,70}",
            flaw in proptest::option::of((any::<prop::sample::Index>(), "[\\[\\]\"\\\\ \nxE]?")),
        ) {
            let mut text = format!("[{} \"{value}\"]", known.name()).into_bytes();
            if let Some((place, flaw)) = &flaw {
                let at = place.index(text.len());
                text.splice(at..=at, flaw.bytes());
            }
            text.extend([b'\n'; 64]);
            let quick = common_tag(&text, 0);
            let mut cursor = Cursor::new(&text, 0);
            prop_assert!(quick.is_some() || flaw.is_some());
            if let Some(quick) = quick {
                prop_assert!(is_tag(&cursor, TagContext::Elsewhere));
                prop_assert_eq!(quick, read_tag(&mut cursor));
            }
        }
    }
}
