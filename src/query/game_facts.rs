//! What is known of a game beyond its moves, each thing worked out at most once.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use super::annotations::Annotations;
use super::value::integer;
use super::{Field, Players, speed, termination};
use crate::finding::excerpt;
use crate::game::{Opening, opening_of};
use crate::pgn::{Date, KnownTag, Tag, read_date};
use crate::replay::GameView;
use crate::rules::{Color, Ending};

pub(crate) struct GameFacts<'a> {
    pub game: GameView<'a>,
    pub whereabouts: Whereabouts<'a>,

    players: &'a Players,
    annotations: OnceCell<Annotations>,
    opening: OnceCell<Option<Opening>>,
    was_lossy: Cell<bool>,
}

/// Where a game lies in the input.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Whereabouts<'a> {
    pub file: &'a str,
    /// Counted from the chunk's start, unless the job needs more.
    pub number: u64,
    /// The bytes of the file before the text that the game's spans point into.
    pub text_offset: u64,
    pub shard: Option<u64>,
}

/// Without the spaces around it, and `None` if nothing is left.
#[inline]
pub(super) fn trimmed(value: Cow<'_, [u8]>) -> Option<Cow<'_, [u8]>> {
    let value = match value {
        Cow::Borrowed(bytes) => Cow::Borrowed(bytes.trim_ascii()),
        Cow::Owned(bytes) => Cow::Owned(bytes.trim_ascii().to_vec()),
    };
    (!value.is_empty()).then_some(value)
}

impl<'a> GameFacts<'a> {
    pub fn new(game: GameView<'a>, players: &'a Players) -> Self {
        Self {
            game,
            whereabouts: Whereabouts::default(),
            players,
            annotations: OnceCell::new(),
            opening: OnceCell::new(),
            was_lossy: Cell::new(false),
        }
    }

    /// Bytes of this game as text, remembering if any were not UTF-8.
    pub fn text<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        let text = String::from_utf8_lossy(bytes);
        self.was_lossy.set(self.was_lossy.get() || matches!(text, Cow::Owned(_)));
        text
    }

    /// Runs `work` on a game made from this one.
    pub fn with_game<T>(&self, game: GameView<'_>, work: impl FnOnce(&GameFacts<'_>) -> T) -> T {
        let derived = GameFacts { whereabouts: self.whereabouts, ..GameFacts::new(game, self.players) };
        let made = work(&derived);
        self.was_lossy.set(self.was_lossy() || derived.was_lossy());
        made
    }

    pub fn was_lossy(&self) -> bool {
        self.was_lossy.get()
    }

    #[inline]
    pub fn tag(&self, known: KnownTag) -> Option<Cow<'a, [u8]>> {
        trimmed(self.game.tag(known)?)
    }

    pub fn name(&self, color: Color) -> Option<Cow<'a, [u8]>> {
        self.tag(color.pick(KnownTag::White, KnownTag::Black))
    }

    /// "White's name - Black's name", fit to show, if either is known.
    pub fn pairing(&self) -> Option<String> {
        let names = Color::ALL.map(|color| self.name(color).map(|name| excerpt(self.text(&name).as_bytes())));
        let [white, black] = names.each_ref().map(|name| name.as_deref().unwrap_or("?"));
        ([white, black] != ["?"; 2]).then(|| format!("{white} - {black}"))
    }

    /// Some programs write 0 for a player without one.
    pub fn rating(&self, color: Color) -> Option<i64> {
        integer(&self.tag(color.pick(KnownTag::WhiteElo, KnownTag::BlackElo))?)
            .filter(|rating| (1..10_000).contains(rating))
    }

    /// From Date, else UTCDate; at least its year is known.
    pub fn date(&self) -> Option<Date> {
        let read = |known| {
            read_date(self.game.header.get(known)?.value.of(self.game.text)).date().filter(|date| date.year.is_some())
        };
        read(KnownTag::Date).or_else(|| read(KnownTag::UtcDate))
    }

    /// The side that `--player` had.
    pub fn side(&self) -> Option<Color> {
        if self.players.is_empty() {
            return None;
        }
        Color::ALL.into_iter().find(|&color| self.name(color).is_some_and(|name| self.players.contains(&name)))
    }

    /// An index into [`SPEEDS`](super::SPEEDS).
    pub fn speed(&self) -> Option<usize> {
        speed::classify(&self.tag(KnownTag::TimeControl)?, || self.tag(KnownTag::Site), || self.tag(KnownTag::Event))
    }

    pub fn termination(&self) -> Option<&'static str> {
        self.game
            .ending()
            .map(Ending::name)
            .or_else(|| Some(termination::classify(&self.tag(KnownTag::Termination)?, self.game.outcome())))
    }

    pub fn opening(&self) -> Option<Opening> {
        *self.opening.get_or_init(|| opening_of(self.game.history, self.game.last()?))
    }

    pub fn annotations(&self) -> &Annotations {
        self.annotations.get_or_init(|| Annotations::of(&self.game))
    }

    /// Whether the game has the tag that a field names. A computed field is always there.
    pub fn has(&self, field: &Field) -> bool {
        matches!(field, Field::Computed(_)) || self.raw_tag(field).is_some()
    }

    #[inline]
    pub(super) fn raw_tag(&self, field: &Field) -> Option<&'a Tag> {
        match field {
            Field::Tag { known: Some(known), .. } => self.game.header.get(*known),
            _ => self.game.header.find(self.game.text, field.name().as_bytes()),
        }
    }
}
