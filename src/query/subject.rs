//! A game as something that has fields.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use super::openings::{self, Opening};
use super::{Computed, Field, FieldType, Players, Value, integer, speed, termination};
use crate::finding::excerpt;
use crate::game::{GameView, Status, Variant};
use crate::pgn::{self, Date, KnownTag, read_date};
use crate::rules::{Color, Ending};

pub(crate) struct Subject<'a> {
    pub game: GameView<'a>,
    players: &'a Players,
    opening: OnceCell<Option<Opening>>,
    was_lossy: Cell<bool>,
}

/// Without the spaces around it, and `None` if nothing is left.
#[inline]
fn trimmed(value: Cow<'_, [u8]>) -> Option<Cow<'_, [u8]>> {
    let value = match value {
        Cow::Borrowed(bytes) => Cow::Borrowed(bytes.trim_ascii()),
        Cow::Owned(bytes) => Cow::Owned(bytes.trim_ascii().to_vec()),
    };
    (!value.is_empty()).then_some(value)
}

impl<'a> Subject<'a> {
    pub fn new(game: GameView<'a>, players: &'a Players) -> Self {
        Self { game, players, opening: OnceCell::new(), was_lossy: Cell::new(false) }
    }

    /// Bytes of this game as text, remembering if any were not UTF-8.
    pub fn text<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        let text = String::from_utf8_lossy(bytes);
        self.was_lossy.set(self.was_lossy.get() || matches!(text, Cow::Owned(_)));
        text
    }

    /// Runs `work` on a game made from this one.
    pub fn with_game<T>(&self, game: GameView<'_>, work: impl FnOnce(&Subject<'_>) -> T) -> T {
        let derived = Subject::new(game, self.players);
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

    fn opening(&self) -> Option<Opening> {
        *self.opening.get_or_init(|| openings::classify(self.game.history, self.game.last()?))
    }

    /// The opening's name up to its colon.
    pub fn family(&self) -> Option<&'static str> {
        self.opening()?.name.split(':').next()
    }

    /// Whether the game has the tag that a field names. A computed field is always there.
    pub fn has(&self, field: &Field) -> bool {
        matches!(field, Field::Computed(_)) || self.raw_tag(field).is_some()
    }

    #[inline]
    fn raw_tag(&self, field: &Field) -> Option<&'a pgn::Tag> {
        match field {
            Field::Tag { known: Some(known), .. } => self.game.header.get(*known),
            _ => self.game.header.find(self.game.text, field.name().as_bytes()),
        }
    }

    #[inline]
    pub fn value(&self, field: &Field) -> Value<'a> {
        match field {
            Field::Computed(computed) => self.computed(*computed),
            Field::Tag { kind: FieldType::Integer, .. } => self
                .raw_tag(field)
                .and_then(|tag| integer(tag.value.of(self.game.text).trim_ascii()))
                .map(Value::Integer)
                .into(),
            Field::Tag { .. } => {
                self.raw_tag(field).and_then(|tag| trimmed(tag.unescaped(self.game.text))).map(Value::Text).into()
            }
        }
    }

    /// Like [`Self::value`], but `player` is one side's name.
    pub fn value_for_side(&self, field: &Field, side: Color) -> Value<'a> {
        if field.is_player() { self.name(side).map(Value::Text).into() } else { self.value(field) }
    }

    fn computed(&self, field: Computed) -> Value<'a> {
        let game = &self.game;
        let comments = || game.tree.main_comments().map(|(_, span)| span.of(game.text));
        match field {
            Computed::Plies => Value::count(game.history.len()),
            Computed::Result => game.outcome().name().into(),
            Computed::Ending => game.ending().map(Ending::name).into(),
            Computed::Status => game.status().map(Status::name).into(),
            Computed::Elo => self
                .rating(Color::White)
                .zip(self.rating(Color::Black))
                .map(|(white, black)| Value::number((white + black) as f64 / 2.0))
                .into(),
            Computed::Year => self.date().and_then(|date| date.year).map(|year| Value::Integer(year.into())).into(),
            Computed::Player => {
                Value::List(Color::ALL.into_iter().filter_map(|color| self.name(color)).map(Value::Text).collect())
            }
            Computed::Eco => self.opening().map(|opening| opening.eco).into(),
            Computed::Opening => self.opening().map(|opening| opening.name).into(),
            Computed::Family => self.family().into(),
            Computed::Speed => self.speed().map(|index| super::SPEEDS[index]).into(),
            Computed::Termination => self.termination().into(),
            Computed::Variant => self.variant(),
            Computed::HasEval => {
                Value::Bool(comments().any(|comment| pgn::evaluation(comment, Color::White).is_some()))
            }
            Computed::HasClock => Value::Bool(comments().any(|comment| pgn::clock(comment).is_some())),
            Computed::Color => self.side().map(Color::key).into(),
            Computed::Opponent => self.side().and_then(|side| self.name(!side)).map(Value::Text).into(),
            Computed::Outcome => self
                .side()
                .and_then(|side| game.outcome().half_points(side))
                .map(|score| ["loss", "draw", "win"][usize::from(score)])
                .into(),
        }
    }

    fn variant(&self) -> Value<'a> {
        let tag = self.tag(KnownTag::Variant).unwrap_or_default();
        match Variant::named(&tag) {
            Variant::Other => Value::bytes(tag.to_ascii_lowercase()),
            Variant::Standard if !crate::game::starts_as_chess960(self.game.text, self.game.header) => {
                "standard".into()
            }
            _ => "chess960".into(),
        }
    }
}
