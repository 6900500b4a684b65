//! A game's tags, and where they stop.

use std::borrow::Cow;
use std::collections::HashMap;

use super::comment::{CommentEnd, comment_end};
use super::result::game_result;
use super::tag::{TagContext, common_tag, is_tag, read_tag};
use super::{Cursor, Date, GameResult, KnownTag, Tag, has_blank_line, read_date, starts_movetext};
use crate::chess::notation::{Language, Operation};
use crate::finding::Span;
use crate::processor::with_fastest_instructions;

/// A game's tag section. The value is reused from game to game, and its spans point into the text that it last read.
#[derive(Debug, Clone)]
pub(crate) struct Header {
    /// The tags, in the order of the file.
    pub tags: Vec<Tag>,
    /// Pairs of indices into `tags`: a tag, and the later tag of the same name that replaces it.
    pub repeats: Vec<(usize, usize)>,
    /// The text of comments between the tags.
    pub comments: Vec<Span>,
    /// Escape lines, which start with `%`, between the tags.
    pub escapes: Vec<Span>,
    /// Other lines between the tags, which are not tags themselves.
    pub stray: Vec<Span>,
    /// Whether every tag took the fast path, and so is undamaged and spelt in the right case.
    pub is_regular: bool,
    /// Whether the next game's tags follow these directly, with no moves between.
    pub lacks_movetext: bool,
    /// A bit for each known tag that the game has. For those tags, `slots` holds the index into `tags`.
    present: u64,
    slots: [u32; KnownTag::COUNT],
    /// The indices of tags with unknown names, keyed by the name in lower case. Only tags after the first
    /// [`SEARCHED_TAGS`] are entered, since a linear search serves for the earlier ones.
    others: HashMap<Vec<u8>, usize>,
}

impl Default for Header {
    fn default() -> Self {
        Self {
            tags: Vec::new(),
            repeats: Vec::new(),
            comments: Vec::new(),
            escapes: Vec::new(),
            stray: Vec::new(),
            is_regular: true,
            lacks_movetext: false,
            present: 0,
            slots: [0; KnownTag::COUNT],
            others: HashMap::new(),
        }
    }
}

const SEARCHED_TAGS: usize = 64;

impl Header {
    #[inline]
    pub fn get(&self, known: KnownTag) -> Option<&Tag> {
        if self.present & known.bit() == 0 { None } else { self.tags.get(self.slots[known as usize] as usize) }
    }

    /// The last tag of this name, ignoring letter case.
    pub fn find(&self, text: &[u8], name: &[u8]) -> Option<&Tag> {
        self.tags.iter().rev().find(|tag| tag.name_in(text).eq_ignore_ascii_case(name))
    }

    #[inline]
    pub fn value<'a>(&self, text: &'a [u8], known: KnownTag) -> Option<Cow<'a, [u8]>> {
        self.get(known).map(|tag| tag.unescaped(text))
    }

    /// The tags that are in effect. If a name is repeated, only its last tag counts.
    pub fn effective(&self) -> impl Iterator<Item = &Tag> {
        let counts = |index: &usize| self.repeats.binary_search_by_key(index, |repeat| repeat.0).is_err();
        (0..self.tags.len()).filter(counts).map(|index| &self.tags[index])
    }

    /// The game's date, from the Date tag or else from UTCDate. A date without a year is ignored.
    pub fn date(&self, text: &[u8]) -> Option<Date> {
        let read = |known| read_date(self.get(known)?.value.of(text)).date().filter(|date| date.year.is_some());
        read(KnownTag::Date).or_else(|| read(KnownTag::UtcDate))
    }

    /// The Result tag, if it can be read.
    #[inline]
    pub fn outcome(&self, text: &[u8]) -> Option<GameResult> {
        GameResult::from_tag(self.get(KnownTag::Result)?.value.of(text))
    }

    /// Reads any tags at the cursor into this header, which must be empty. Leaves the cursor just after the last tag.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, language: &Language) {
        // The latest blank line among the tags, as the number of tags before it and the offset at which they end. If
        // one of those tags is repeated after the blank line, the later tags belong to the next game.
        let mut paragraph: Option<(usize, usize)> = None;
        loop {
            with_fastest_instructions(
                #[inline(always)]
                || self.read_common_tags(cursor),
            );
            let tags_end = cursor.at;
            if !self.skip_to_tag(cursor, language) {
                self.forget_text_from(tags_end);
                cursor.at = tags_end;
                break;
            }
            if !self.tags.is_empty()
                && cursor.text[tags_end..cursor.at].split(|byte| !byte.is_ascii_whitespace()).any(has_blank_line)
            {
                paragraph = Some((self.tags.len(), tags_end));
            }
            let tag = read_tag(cursor);
            let earlier = self.add(cursor.text, tag);
            if let Some((count, end)) = paragraph.filter(|(count, _)| earlier.is_some_and(|index| index < *count)) {
                self.keep_first(cursor.text, count, end);
                cursor.at = end;
                break;
            }
        }
        self.repeats.sort_unstable();
    }

    /// Fills this header, which must be empty, with the operations of a line of EPD and the `rest` of that line. An
    /// operation that a repeat replaces counts as part of the rest, so that a row of tags does not lose it.
    pub fn fill(&mut self, text: &[u8], operations: &[Operation], rest: &[Span]) {
        operations.iter().for_each(|operation| _ = self.add(text, Tag::of_operation(text, operation)));
        let replaced = self.repeats.iter().map(|&(earlier, _)| self.tags[earlier].span);
        if let Some(rest) = Tag::of_rest(replaced.chain(rest.iter().copied())) {
            self.add(text, rest);
        }
        self.repeats.sort_unstable();
    }

    pub fn clear(&mut self) {
        self.tags.clear();
        self.repeats.clear();
        self.comments.clear();
        self.escapes.clear();
        self.stray.clear();
        if !self.others.is_empty() {
            self.others = HashMap::new();
        }
        self.present = 0;
        self.is_regular = true;
        self.lacks_movetext = false;
    }

    /// Reads consecutive lines that each hold one well-formed, known tag. Stops at a tag that the game already has.
    #[inline(always)]
    fn read_common_tags(&mut self, cursor: &mut Cursor<'_>) {
        let text = cursor.text;
        let mut end = cursor.at;
        let mut present = self.present;
        let next_line = |end: usize| match text.get(end..end + 2) {
            Some([b'\n', _]) => end + 1,
            Some(b"\r\n") => end + 2,
            _ => end,
        };
        while let Some(tag) = common_tag(text, next_line(end)) {
            let Some(known) = tag.known.filter(|known| present & known.bit() == 0) else { break };
            present |= known.bit();
            self.slots[known as usize] = self.tags.len() as u32;
            self.tags.push(tag);
            end = tag.span.end;
        }
        cursor.at = end;
        self.present = present;
    }

    /// Moves to the next tag of this header, if only spaces, comments or one stray line come before it. Returns whether
    /// there is such a tag.
    #[inline]
    fn skip_to_tag(&mut self, cursor: &mut Cursor<'_>, language: &Language) -> bool {
        // After a brace comment or stray text, the header continues only if no blank line comes before the next tag.
        let mut passed_text = false;
        let mut passed_stray = false;
        loop {
            cursor.skip_spaces();
            if cursor.peek() == Some(b'1') && !passed_stray && cursor.text.get(cursor.at + 1) == Some(&b'.') {
                return false;
            }
            cursor.skip_spaces_and_padding();
            let start = cursor.at;
            match cursor.peek() {
                None => return false,
                Some(_) if passed_text && cursor.follows_blank_line() => return false,
                Some(_)
                    if is_tag(
                        cursor,
                        if self.tags.is_empty() { TagContext::Elsewhere } else { TagContext::Header },
                    ) =>
                {
                    return true;
                }
                Some(_) if self.tags.is_empty() || passed_stray => return false,
                Some(b'%') => {
                    // A `%` in the middle of a line is not an escape to the lexer, which may still read the text after
                    // it as moves.
                    passed_stray = !cursor.starts_line();
                    passed_text |= passed_stray;
                    cursor.at = cursor.line_end();
                    self.escapes.push(Span::new(start, cursor.at));
                }
                Some(b';') => {
                    cursor.at = cursor.line_end();
                    self.comments.push(Span::new(start + 1, cursor.at));
                }
                Some(b'{') => {
                    let CommentEnd::Closed(end) = comment_end(cursor) else { return false };
                    self.comments.push(Span::new(start + 1, end - 1));
                    cursor.at = end;
                    passed_text = true;
                }
                Some(_)
                    if cursor.follows_blank_line()
                        || game_result(cursor.rest()).is_ok()
                        || starts_movetext(cursor, language) =>
                {
                    return false;
                }
                Some(_) => {
                    cursor.at = cursor.line_end();
                    self.stray.push(Span::new(start, cursor.at));
                    passed_text = true;
                    passed_stray = true;
                }
            }
        }
    }

    /// Adds a tag, and returns the index of the earlier tag that it replaces, if any.
    fn add(&mut self, text: &[u8], tag: Tag) -> Option<usize> {
        let index = self.tags.len();
        let name = tag.name_in(text);
        let earlier = match tag.known {
            Some(known) => {
                let earlier = (self.present & known.bit() != 0).then_some(self.slots[known as usize] as usize);
                self.present |= known.bit();
                self.slots[known as usize] = index as u32;
                earlier
            }
            None => {
                let recent =
                    if index < SEARCHED_TAGS { None } else { self.others.insert(name.to_ascii_lowercase(), index) };
                recent.or_else(|| {
                    self.tags
                        .iter()
                        .take(SEARCHED_TAGS)
                        .rposition(|other| other.name_in(text).eq_ignore_ascii_case(name))
                })
            }
        };
        self.is_regular = false;
        self.repeats.extend(earlier.map(|earlier| (earlier, index)));
        self.tags.push(tag);
        earlier
    }

    /// Drops the tags from `count` on, which turn out to be the next game's.
    #[cold]
    fn keep_first(&mut self, text: &[u8], count: usize, end: usize) {
        let tags = self.tags[..count].to_vec();
        let comments = std::mem::take(&mut self.comments);
        let escapes = std::mem::take(&mut self.escapes);
        let stray = std::mem::take(&mut self.stray);
        self.clear();
        for tag in tags {
            self.add(text, tag);
        }
        self.comments = comments;
        self.escapes = escapes;
        self.stray = stray;
        self.forget_text_from(end);
        self.lacks_movetext = true;
    }

    /// Forgets the comments and other lines from `offset` on. They were skipped in search of another tag, but turned
    /// out not to lie among this game's tags.
    #[inline]
    fn forget_text_from(&mut self, offset: usize) {
        for spans in [&mut self.comments, &mut self.escapes, &mut self.stray] {
            while spans.pop_if(|span| span.start >= offset).is_some() {}
        }
    }
}
