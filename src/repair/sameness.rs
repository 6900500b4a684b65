//! When two records are of one game.

use std::borrow::Cow;

use super::names::Name;
use crate::pgn::{DateReading, GameResult, KnownTag, read_date};
use crate::replay::GameView;
use crate::rules::{Color, Identity, Move};

/// A copy that is cut off sooner could be of any game in that opening.
pub(super) const SHORTEST_CUT_OFF: usize = 20;

/// A value in parts, such as a date's or a round's. A part may be unknown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Parts(pub Vec<Option<Vec<u8>>>);

impl Parts {
    fn split(text: &[u8], separator: u8) -> Self {
        let part = |part: &[u8]| {
            let part = part.trim_ascii();
            let zeros = part.iter().take_while(|&&byte| byte == b'0').count();
            (!part.iter().all(|byte| b"?-".contains(byte))).then(|| part[zeros..].to_ascii_lowercase())
        };
        Self(text.split(|&byte| byte == separator).map(part).collect())
    }

    /// A date that cannot be read one way only is compared as it is written.
    fn date(text: &[u8]) -> Self {
        match read_date(text) {
            DateReading::Standard(date) | DateReading::Loose(date) => Self::split(date.to_string().as_bytes(), b'.'),
            _ => Self(vec![Some(text.to_vec())]),
        }
    }

    /// Whether it has this many parts, and knows them all.
    pub fn is_complete(&self, parts: usize) -> bool {
        self.0.len() == parts && self.0.iter().all(Option::is_some)
    }

    fn contradicts(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|parts| matches!(parts, (Some(own), Some(other)) if own != other))
    }
}

/// All that identifies a game but its moves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Particulars {
    pub players: [Name; 2],
    /// Date, or else UTCDate.
    pub date: Parts,
    utc_date: Parts,
    /// Each is compared only with its like, since they are in different zones.
    pub times: [Parts; 4],
    pub round: Parts,
    /// The game's own address.
    pub url: Option<Vec<u8>>,
    /// These tell games apart unless a full date and round show them to be one.
    pub end_time: Parts,
    pub board: Parts,
    event: Option<Vec<u8>>,
    site: Option<Vec<u8>>,
    outcome: GameResult,
}

impl Particulars {
    pub fn of(game: &GameView<'_>) -> Self {
        let tag = |known| game.tag(known).unwrap_or(Cow::Borrowed(b""));
        let (date, utc_date) = (Parts::date(&tag(KnownTag::Date)), Parts::date(&tag(KnownTag::UtcDate)));
        let words = |known| {
            let value = tag(known).trim_ascii().to_ascii_lowercase();
            (!matches!(&value[..], b"" | b"?" | b"-")).then_some(value)
        };
        Self {
            players: Color::ALL.map(|color| Name::read(&tag(color.pick(KnownTag::White, KnownTag::Black)))),
            date: if date.0.iter().any(Option::is_some) { date } else { utc_date.clone() },
            utc_date,
            times: [KnownTag::UtcTime, KnownTag::Time, KnownTag::StartTime, KnownTag::GameStartTime]
                .map(|known| Parts::split(&tag(known), b':')),
            round: Parts::split(&tag(KnownTag::Round), b'.'),
            url: [KnownTag::GameUrl, KnownTag::Link, KnownTag::Site].into_iter().find_map(|known| address(&tag(known))),
            end_time: Parts::split(&tag(KnownTag::EndTime), b':'),
            board: Parts::split(&tag(KnownTag::Board), b'.'),
            event: words(KnownTag::Event),
            site: words(KnownTag::Site),
            outcome: game.outcome(),
        }
    }

    pub fn names_both_players(&self) -> bool {
        self.players.iter().all(Name::is_known)
    }

    pub fn has_full_date_and_round(&self) -> bool {
        self.date.is_complete(3) && self.round.0.first().is_some_and(Option::is_some)
    }

    /// Whether nothing that both know differs.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let parts = [(&self.date, &other.date), (&self.utc_date, &other.utc_date), (&self.round, &other.round)];
        !parts.into_iter().chain(self.times.iter().zip(&other.times)).any(|(own, other)| own.contradicts(other))
            && (self.outcome == other.outcome || [self.outcome, other.outcome].contains(&GameResult::Unknown))
            && !differ(&self.url, &other.url)
            && (self.has_full_date_and_round() && other.has_full_date_and_round() || !self.is_from_elsewhere(other))
            && self.players.iter().zip(&other.players).all(|(own, other)| own.agrees_with(other))
    }

    /// Sources spell an event or a site in many ways, so it takes both to differ.
    fn is_from_elsewhere(&self, other: &Self) -> bool {
        differ(&self.event, &other.event) && differ(&self.site, &other.site)
            || self.end_time.contradicts(&other.end_time)
            || self.board.contradicts(&other.board)
    }

    /// The further evidence that a cut-off copy needs.
    fn may_be_cut_from(&self, longer: &Self) -> bool {
        let is_finished_elsewhere = self.outcome != GameResult::Unknown && differ(&self.event, &longer.event);
        self.names_both_players()
            && !is_finished_elsewhere
            && (self.date.is_complete(3) && self.date == longer.date || self.site.is_some() && self.site == longer.site)
    }
}

/// Whether both are known, and not the same.
fn differ(own: &Option<Vec<u8>>, other: &Option<Vec<u8>>) -> bool {
    own.is_some() && other.is_some() && own != other
}

/// An address with a path, without what links to one game may differ in.
fn address(text: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(text).ok()?.trim();
    let rest = text
        .strip_prefix("https://")
        .or_else(|| text.strip_prefix("http://"))?
        .trim_start_matches("www.")
        .trim_end_matches('/');
    let rest = rest.trim_end_matches("/white").trim_end_matches("/black");
    rest.contains('/').then(|| rest.into())
}

/// One record of a game.
#[derive(Debug)]
pub(super) struct Record {
    start: Identity,
    pub moves: Vec<Move>,
    pub particulars: Particulars,
}

impl Record {
    pub fn of(game: &GameView<'_>) -> Self {
        Self {
            start: game.history.start().identity(),
            moves: game.history.moves().collect(),
            particulars: Particulars::of(game),
        }
    }

    /// Whether this is `longer` again, whole or cut off, as far as the moves and the occasion go.
    pub fn is_copy_of(&self, longer: &Self) -> bool {
        let may_be_cut_off =
            || self.moves.len() >= SHORTEST_CUT_OFF && self.particulars.may_be_cut_from(&longer.particulars);
        self.start == longer.start
            && longer.moves.starts_with(&self.moves)
            && (self.moves.len() == longer.moves.len() || may_be_cut_off())
    }
}
