//! A game's tags, and where they stop.

use std::borrow::Cow;
use std::collections::HashMap;

use super::comment::{CommentEnd, comment_end};
use super::result::game_result;
use super::tag::{Context, common_tag, is_tag, read_tag};
use super::{Cursor, Date, GameResult, KnownTag, Tag, has_blank_line, read_date, starts_movetext};
use crate::chess::notation::Language;
use crate::finding::Span;
use crate::processor::with_fastest_instructions;

/// Reused from game to game. Its spans point into the text that it last read.
#[derive(Debug, Clone)]
pub(crate) struct Header {
    /// In the order of the file.
    pub tags: Vec<Tag>,
    /// The indices of tags that a later one of the same name replaces, each with that one's index.
    pub repeats: Vec<(usize, usize)>,
    /// The text of comments between the tags.
    pub comments: Vec<Span>,
    /// Lines between the tags that `%` hides.
    pub escapes: Vec<Span>,
    /// Lines between the tags that are no tags.
    pub stray: Vec<Span>,
    /// Whether every tag took the fast path, and so is undamaged and spelt in the right case.
    pub is_regular: bool,
    /// The next game's tags follow at once.
    pub lacks_movetext: bool,
    present: u64,
    slots: [u32; KnownTag::COUNT],
    /// Tags of other names, by name in lower case, once they are too many to search.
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

    /// The tag of this name in any letter case.
    pub fn find(&self, text: &[u8], name: &[u8]) -> Option<&Tag> {
        self.tags.iter().rev().find(|tag| tag.name.of(text).eq_ignore_ascii_case(name))
    }

    #[inline]
    pub fn value<'a>(&self, text: &'a [u8], known: KnownTag) -> Option<Cow<'a, [u8]>> {
        self.get(known).map(|tag| tag.unescaped(text))
    }

    /// The tags that count: of those with one name, the last.
    pub fn effective(&self) -> impl Iterator<Item = &Tag> {
        let counts = |index: &usize| self.repeats.binary_search_by_key(index, |repeat| repeat.0).is_err();
        (0..self.tags.len()).filter(counts).map(|index| &self.tags[index])
    }

    /// From Date, else UTCDate; at least its year is known.
    pub fn date(&self, text: &[u8]) -> Option<Date> {
        let read = |known| read_date(self.get(known)?.value.of(text)).date().filter(|date| date.year.is_some());
        read(KnownTag::Date).or_else(|| read(KnownTag::UtcDate))
    }

    /// The Result tag, if it can be read.
    #[inline]
    pub fn outcome(&self, text: &[u8]) -> Option<GameResult> {
        GameResult::from_tag(self.get(KnownTag::Result)?.value.of(text))
    }

    /// Reads the tags at the cursor, if any, into a clear header. The cursor ends just after the last.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, language: &Language) {
        // The last blank line: the number of tags before it, and where they end.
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

    pub fn clear(&mut self) {
        self.tags.clear();
        self.repeats.clear();
        self.comments.clear();
        self.escapes.clear();
        self.stray.clear();
        if !self.others.is_empty() {
            self.others = HashMap::new();
        }
        (self.present, self.is_regular, self.lacks_movetext) = (0, true, false);
    }

    /// Reads consecutive lines that each hold one common tag, not seen before.
    #[inline(always)]
    fn read_common_tags(&mut self, cursor: &mut Cursor<'_>) {
        let (text, mut end, mut present) = (cursor.text, cursor.at, self.present);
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
        (cursor.at, self.present) = (end, present);
    }

    /// Moves to the next tag of this header, if only spaces, comments or a broken line come first.
    #[inline]
    fn skip_to_tag(&mut self, cursor: &mut Cursor<'_>, language: &Language) -> bool {
        // After text, only a tag on the very next line goes on with the header.
        let (mut passed_text, mut passed_stray) = (false, false);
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
                Some(_) if is_tag(cursor, if self.tags.is_empty() { Context::Elsewhere } else { Context::Header }) => {
                    return true;
                }
                Some(_) if self.tags.is_empty() || passed_stray => return false,
                Some(b'%') => {
                    // Within a line it hides nothing from the lexer, which may yet read it as moves.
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
                    (cursor.at, passed_text) = (end, true);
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
                    (passed_text, passed_stray) = (true, true);
                }
            }
        }
    }

    /// Returns the index of the tag that this one replaces.
    fn add(&mut self, text: &[u8], tag: Tag) -> Option<usize> {
        let (index, name) = (self.tags.len(), tag.name.of(text));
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
                        .rposition(|other| other.name.of(text).eq_ignore_ascii_case(name))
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
        let aside = [&mut self.comments, &mut self.escapes, &mut self.stray].map(std::mem::take);
        self.clear();
        for tag in tags {
            self.add(text, tag);
        }
        [self.comments, self.escapes, self.stray] = aside;
        self.forget_text_from(end);
        self.lacks_movetext = true;
    }

    /// Drops the text that was passed in search of a tag, and is not among this game's tags after all.
    #[inline]
    fn forget_text_from(&mut self, offset: usize) {
        for spans in [&mut self.comments, &mut self.escapes, &mut self.stray] {
            while spans.pop_if(|span| span.start >= offset).is_some() {}
        }
    }
}
