//! The writer of the PGN standard's export format, for both owned and borrowed games.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Game;
use super::comment_words::{Gap, comment_words, needs_one_line};
use super::owned::Completeness;
use super::wrap::LineWrapper;
use crate::chess::notation::{Error, ErrorKind, Language, text_of, write_number, write_word};
use crate::chess::notation::{each_san_word, number_word};
use crate::chess::rules::{Color, History, Position, Transition};
use crate::pgn::checks::VariantTag;
use crate::pgn::replay::{Item, Walk};
use crate::pgn::syntax::{GameResult, KnownTag, MAX_LINE_CHARS, export_rank, is_line_end, write_tag};

/// A game's tags, with the facts about the game that they must agree with when written.
pub(crate) struct TagSection<'a> {
    pub tags: Vec<(&'a [u8], Cow<'a, [u8]>)>,
    pub start: &'a Position,
    pub result: GameResult,
    /// The length of the main line, if it has changed since the tags were read.
    pub new_plies: Option<usize>,
}

impl<'a> TagSection<'a> {
    fn get(&self, known: KnownTag) -> Option<&[u8]> {
        self.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(known.name().as_bytes())).map(|(_, value)| &**value)
    }

    /// Sets or adds a tag. An existing tag is found only if its name already has the standard's letter case.
    fn set(&mut self, known: KnownTag, value: impl Into<Cow<'a, [u8]>>) {
        match self.tags.iter_mut().find(|(name, _)| *name == known.name().as_bytes()) {
            Some((_, own)) => *own = value.into(),
            None => self.tags.push((known.name().as_bytes(), value.into())),
        }
    }

    fn set_if_absent(&mut self, known: KnownTag, value: impl FnOnce() -> Cow<'a, [u8]>) {
        if self.get(known).is_none() {
            self.tags.push((known.name().as_bytes(), value()));
        }
    }

    /// Writes the Seven Tag Roster, then the other tags, and then a blank line.
    pub fn write(mut self, out: &mut Vec<u8>) {
        // Most games have the required tags in their places already.
        let is_in_place = |((name, _), known): (&(&[u8], _), KnownTag)| *name == known.name().as_bytes();
        let settled = self.tags.iter().zip(KnownTag::ROSTER).take_while(|&pair| is_in_place(pair)).count();
        for (name, _) in &mut self.tags[settled..] {
            *name = essential_tag(name).map_or(name, |known| known.name().as_bytes());
        }
        for &known in &KnownTag::ROSTER[settled..] {
            self.set_if_absent(known, || if known == KnownTag::Date { &b"????.??.??"[..] } else { b"?" }.into());
        }
        // A Result tag that holds a forfeit's sign or free text is kept, since it says more than a standard result.
        let result = self.get(KnownTag::Result).unwrap_or_default();
        if GameResult::from_forfeit(result).is_none()
            && (GameResult::from_tag(result).is_some() || result.trim_ascii().len() <= 1)
        {
            self.set(KnownTag::Result, self.result.name().as_bytes());
        }
        let start = self.start;
        if self.get(KnownTag::Fen).is_some() || !start.is_usual_start() {
            self.set(KnownTag::SetUp, b"1");
            self.set(KnownTag::Fen, start.fen().into_bytes());
        }
        if start.is_variant() {
            if self.get(KnownTag::Variant).is_none_or(|name| VariantTag::named(name) == VariantTag::Silent) {
                self.set(KnownTag::Variant, start.rules().tag_value().as_bytes());
            }
        } else if start.chess960 {
            self.set_if_absent(KnownTag::Variant, || b"Chess960".into());
        }
        let ply_count =
            self.tags.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(KnownTag::PlyCount.name().as_bytes()));
        if let Some(((_, value), plies)) = ply_count.zip(self.new_plies) {
            *value = plies.to_string().into_bytes().into();
        }
        self.tags[settled..].sort_by_key(|&(name, _)| export_rank(name));
        for (name, value) in &self.tags {
            write_tag(out, name, value);
            out.push(b'\n');
        }
        out.push(b'\n');
    }
}

/// The tag of this name, if it is in the Seven Tag Roster or is needed to replay the game.
pub(crate) fn essential_tag(name: &[u8]) -> Option<KnownTag> {
    let mut essential = KnownTag::ROSTER.into_iter().chain([KnownTag::Fen, KnownTag::SetUp, KnownTag::Variant]);
    essential.find(|known| known.name().as_bytes().eq_ignore_ascii_case(name))
}

const DOTS: u64 = u64::from_le_bytes([b'.'; 8]);

pub(crate) struct MovetextWriter<'a> {
    lines: LineWrapper<'a>,
    language: &'a Language,
    walk: Walk,
    needs_number: bool,
}

impl<'a> MovetextWriter<'a> {
    pub fn new(out: &'a mut Vec<u8>, start: &Position, language: &'a Language, width: usize) -> Self {
        Self { lines: LineWrapper::new(out, width), language, walk: Walk::new(start), needs_number: true }
    }

    pub fn write(&mut self, item: Item<&[u8]>) {
        let lines = &mut self.lines;
        let (position, _) = self.walk.pass(&item);
        match item {
            Item::Move(played) => {
                if self.needs_number || position.turn() == Color::White {
                    write_number(lines.word(), position.move_number());
                    write_word(lines.same_word(), DOTS, position.turn().pick(1, 3));
                }
                let step = Transition { before: &position, played, after: self.walk.position(), is_last: true };
                step.write_san(lines.word(), self.language);
            }
            Item::Nag(nag) => {
                lines.word().push(b'$');
                write_number(lines.same_word(), nag.into());
            }
            Item::Comment(comment) => write_comment(lines, comment),
            Item::Escape(line) => lines.own_line(line.trim_ascii_end()),
            Item::Open { .. } => lines.word().push(b'('),
            // A long run of closing brackets is split into words, so that the line can be broken within it.
            Item::Close => {
                let word = if lines.same_word().ends_with(b"))))") { lines.word() } else { lines.same_word() };
                word.push(b')');
            }
        }
        self.needs_number = match item {
            Item::Move(_) => false,
            Item::Nag(_) | Item::Escape(_) => self.needs_number,
            Item::Comment(_) | Item::Open { .. } | Item::Close => true,
        };
    }

    /// A fast path that writes all the moves of a game without annotations. Returns false, having written nothing, if
    /// the language is not English or the move numbers could exceed three digits.
    pub fn write_bare(&mut self, history: &History, last: &Position) -> bool {
        if !self.language.is_english() || history.start().move_number() as usize + history.len() / 2 >= 999 {
            return false;
        }

        crate::processor::with_fastest_instructions(
            #[inline(always)]
            || {
                let mut words = self.lines.short_words(2 * history.len());
                let mut number = history.start().move_number();
                let mut turn = history.start().turn();
                if turn == Color::Black && history.len() > 0 {
                    let (digits, len) = number_word(number);
                    words.put((digits | DOTS << (8 * len), len + 3));
                    number += 1;
                }
                each_san_word(
                    history,
                    last,
                    #[inline(always)]
                    |word, len| {
                        if turn == Color::White {
                            let (digits, len) = number_word(number);
                            words.put((digits | DOTS << (8 * len), len + 1));
                            number += 1;
                        }
                        words.put((word, len));
                        turn = !turn;
                    },
                );
                words.finish();
            },
        );
        true
    }

    pub fn finish(mut self, result: GameResult) {
        self.lines.word().extend(result.marker().bytes());
        self.lines.end_line();
        self.lines.end_line();
    }
}

/// Wraps a comment like any other text, but keeps its paragraphs.
fn write_comment(lines: &mut LineWrapper<'_>, comment: &[u8]) {
    if needs_one_line(comment) {
        let on_one_line = comment.trim_ascii().iter().map(|&byte| if is_line_end(byte) { b' ' } else { byte });
        lines.word().extend([b';'].into_iter().chain(on_one_line));
        return lines.end_line();
    }
    lines.word().push(b'{');
    // `for_each` compiles to a faster loop over a chain of iterators than `for` does.
    comment_words(comment).for_each(|(gap, word)| {
        match gap {
            Gap::None => {}
            Gap::NonBreaking => lines.same_word().push(b' '),
            Gap::Space => lines.end_word(),
            Gap::Paragraph => (0..2).for_each(|_| lines.end_line()),
        }
        lines.same_word().extend(word);
    });
    lines.same_word().push(b'}');
}

impl Game {
    /// The game in the standard's export format, with a blank line after it. Bytes that were not UTF-8
    /// show as U+FFFD; [`Self::write_pgn`] keeps them.
    ///
    /// # Errors
    /// If the game had an error among its moves, or is of an unsupported variant, since the part that was read would be
    /// taken for the whole game. To write just that part, first call [`Self::keep_legal_part`].
    pub fn to_pgn(&self) -> Result<String, Error> {
        self.require_whole().map(|()| text_of(|out| self.export(out)))
    }

    /// Writes what [`Self::to_pgn`] gives.
    ///
    /// # Errors
    /// If writing fails, or if `to_pgn` would fail. In the second case, the error's kind is `InvalidData`.
    pub fn write_pgn(&self, mut out: impl Write) -> io::Result<()> {
        self.require_whole().map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        let mut text = Vec::new();
        self.export(&mut text);
        out.write_all(&text)
    }

    /// Whether all of the game's moves could be read.
    pub(crate) fn is_whole(&self) -> bool {
        self.require_whole().is_ok()
    }

    fn require_whole(&self) -> Result<(), Error> {
        match self.completeness {
            Completeness::Whole => Ok(()),
            Completeness::Part | Completeness::Nothing => {
                Err(Error::new(ErrorKind::IncompleteGame, "not all of the game's moves could be read"))
            }
        }
    }

    /// Writes as much of the game as is held.
    pub(crate) fn export(&self, out: &mut Vec<u8>) {
        let start = &self.tree.start;
        let plies = self.moves().len();
        let tags = self.tags.as_read().map(|(name, value)| (name, value.into())).collect();
        TagSection {
            tags,
            start,
            result: self.game_result(),
            new_plies: (Some(plies) != self.plies_as_read).then_some(plies),
        }
        .write(out);
        let mut movetext = MovetextWriter::new(out, start, &Language::ENGLISH, MAX_LINE_CHARS);
        self.tree.each_item(super::NodeId::ROOT, |_, item| movetext.write(item));
        movetext.finish(self.marker.unwrap_or(self.game_result()));
    }
}
