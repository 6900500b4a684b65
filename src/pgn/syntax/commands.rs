//! The two ways in which programs embed named values in comments: `[%name operands]` and `name=value`.

use memchr::memchr;
use nom::Parser;
use nom::character::complete::{digit1, one_of};
use nom::combinator::{opt, recognize};

use super::{Cursor, is_space};
use crate::chess::notation::Parsed;
use crate::finding::Span;

/// A `[%name operands]` that is embedded in a comment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CommentCommand<'a> {
    pub name: &'a [u8],
    pub operands: &'a [u8],
    /// The whole command, as offsets into the comment.
    pub span: Span,
}

/// Finds each `[%name operands]` in a comment.
pub(crate) fn commands(comment: &[u8]) -> impl Iterator<Item = CommentCommand<'_>> {
    const LATIN_NO_BREAK_SPACE: u8 = 0xa0;
    let mut from = 0;
    std::iter::from_fn(move || {
        let start =
            from + memchr::memchr_iter(b'[', &comment[from..]).find(|at| comment.get(from + at + 1) == Some(&b'%'))?;
        from = start + memchr(b']', &comment[start..])? + 1;
        let inside = &comment[start + 2..from - 1];
        let name_len = inside.iter().position(|&byte| is_space(byte) || !byte.is_ascii()).unwrap_or(inside.len());
        let mut cursor =
            Cursor::new(inside, name_len + usize::from(inside.get(name_len) == Some(&LATIN_NO_BREAK_SPACE)));
        cursor.skip_spaces_and_padding();
        Some(CommentCommand {
            name: &inside[..name_len],
            operands: cursor.rest().trim_ascii(),
            span: Span::new(start, from),
        })
    })
}

/// Finds `key`, such as `wv=`, in a comma-separated list, and parses the value after it with `grammar`. The span covers
/// the key, the value and any comma after it.
pub(super) fn keyed<'a, T>(
    comment: &'a [u8],
    key: &[u8],
    mut grammar: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> Option<(T, Span)> {
    let is_gap = |byte: &u8| *byte == b',' || is_space(*byte);
    let mut signs = memchr::memchr_iter(b'=', comment).map(|sign| sign + 1);
    let end =
        signs.find(|&end| comment[..end].strip_suffix(key).is_some_and(|before| before.last().is_none_or(is_gap)))?;
    let (rest, value) = grammar.parse(&comment[end..]).ok().filter(|(rest, _)| rest.first().is_none_or(is_gap))?;
    Some((value, Span::new(end - key.len(), comment.len() - rest.len() + usize::from(rest.starts_with(b",")))))
}

/// Digits, perhaps with a point and more digits.
pub(crate) fn decimal(input: &[u8]) -> Parsed<'_, f64> {
    recognize((digit1, opt((one_of("."), digit1))))
        .map_opt(|digits| str::from_utf8(digits).ok()?.parse().ok().filter(|number: &f64| *number < 1e12))
        .parse(input)
}
