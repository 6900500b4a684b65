//! Deciding whether two games are copies of the same game.

use std::borrow::Cow;

use super::address::{address_of, game_address};
use super::names::Name;
use super::tag_parts::TagParts;
use crate::chess::rules::{Color, Identity, Move};
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{GameResult, KnownTag, means_unknown};

/// The fewest plies that identify a game. A shorter game, or a copy that is cut off sooner, could be any game in that
/// opening.
pub(crate) const SHORTEST_CUT_OFF: usize = 20;

/// Everything that identifies a game, apart from its moves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Metadata {
    pub players: [Name; 2],
    /// The Date tag, or else UTCDate.
    pub date: TagParts,
    utc_date: TagParts,
    /// The four tags that may give the start time. Each is compared only with the same tag, since their time zones
    /// differ.
    pub times: [TagParts; 4],
    pub round: TagParts,
    /// The game's own web address.
    pub url: Option<Vec<u8>>,
    /// A different end time or board tells two games apart, unless both have a full date and a round.
    pub end_time: TagParts,
    pub board: TagParts,
    event: Option<Vec<u8>>,
    site: Option<Vec<u8>>,
    outcome: GameResult,
    encoding: Encoding,
    /// Every tag with a known value, by its name in lower case, except the players' names and the result. This is
    /// filled only if the game's moves and players are not enough to identify it.
    every_tag: Vec<(Vec<u8>, TagParts)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Ascii,
    Utf8,
    Other,
}

impl Encoding {
    pub fn of(game: &GameView<'_>) -> Self {
        match game.span.of(game.text) {
            text if text.is_ascii() => Self::Ascii,
            text if str::from_utf8(text).is_ok() => Self::Utf8,
            _ => Self::Other,
        }
    }

    /// Whether text in the two encodings can be mixed in one game.
    fn mixes_with(self, other: Self) -> bool {
        self == other || self == Self::Ascii || other == Self::Ascii
    }
}

/// Whether a tag's value says anything. Some programs write 0 for a rating or an id that they lack.
pub(super) fn is_known_value(name: &[u8], value: &[u8]) -> bool {
    let value = value.trim_ascii();
    let is_zero = value == b"0" && (name.ends_with(b"Elo") || name.ends_with(b"Id"));
    let is_open_result = value == b"*" && name.eq_ignore_ascii_case(b"Result");
    !(means_unknown(value) || is_zero || is_open_result)
}

/// The tags in a form in which two spellings of one value are equal, in the order of their names.
fn comparable_tags(game: &GameView<'_>) -> Vec<(Vec<u8>, TagParts)> {
    let mut tags = Vec::new();
    for tag in game.header.effective() {
        let name = tag.name_in(game.text);
        let value = tag.unescaped(game.text);
        let parts = match tag.known {
            // The result is compared by its meaning, and so are the names.
            Some(KnownTag::White | KnownTag::Black | KnownTag::Result) => continue,
            _ if !is_known_value(name, &value) => continue,
            // Chess960's castling rights have two spellings.
            Some(KnownTag::Fen) => TagParts(vec![Some(game.history.start().fen().into_bytes())]),
            _ if name.ends_with(b"Date") => TagParts::date(&value),
            _ => TagParts(vec![Some(game_address(&value).unwrap_or_else(|| value.trim_ascii().to_vec()))]),
        };
        tags.push((name.to_ascii_lowercase(), parts));
    }
    tags.sort_by(|one, other| one.0.cmp(&other.0));
    tags
}

/// Whether neither player's name is missing or unknown.
pub(super) fn names_both_players(game: &GameView<'_>) -> bool {
    [KnownTag::White, KnownTag::Black]
        .into_iter()
        .all(|side| game.tag(side).is_some_and(|name| Name::is_known_in(&name)))
}

impl Metadata {
    pub fn of(game: &GameView<'_>) -> Self {
        let tag = |known| game.tag(known).unwrap_or(Cow::Borrowed(b""));
        let date = TagParts::date(&tag(KnownTag::Date));
        let utc_date = TagParts::date(&tag(KnownTag::UtcDate));
        let words = |known| {
            let value = tag(known).trim_ascii().to_ascii_lowercase();
            (!matches!(&value[..], b"" | b"?" | b"-")).then_some(value)
        };
        let name = |color: Color| {
            let name = Name::read(&tag(color.pick(KnownTag::White, KnownTag::Black)));
            name.with_fide_id(&tag(color.pick(KnownTag::WhiteFideId, KnownTag::BlackFideId)))
        };
        Self {
            players: Color::ALL.map(name),
            encoding: Encoding::of(game),
            every_tag: Vec::new(),
            date: if date.0.iter().any(Option::is_some) { date } else { utc_date.clone() },
            utc_date,
            times: [KnownTag::UtcTime, KnownTag::Time, KnownTag::StartTime, KnownTag::GameStartTime]
                .map(|known| TagParts::split(&tag(known), b':')),
            round: TagParts::split(&tag(KnownTag::Round), b'.'),
            url: address_of(game),
            end_time: TagParts::split(&tag(KnownTag::EndTime), b':'),
            board: TagParts::split(&tag(KnownTag::Board), b'.'),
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

    /// Whether the two agree on everything that both of them know.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let parts = [(&self.date, &other.date), (&self.utc_date, &other.utc_date), (&self.round, &other.round)];
        !parts.into_iter().chain(self.times.iter().zip(&other.times)).any(|(own, other)| own.contradicts(other))
            && (self.outcome == other.outcome || [self.outcome, other.outcome].contains(&GameResult::Unknown))
            && !differ(&self.url, &other.url)
            && self.encoding.mixes_with(other.encoding)
            && !self.has_other_tag_than(other)
            && (self.has_full_date_and_round() && other.has_full_date_and_round() || !self.is_from_elsewhere(other))
            && self.players.iter().zip(&other.players).all(|(own, other)| own.agrees_with(other))
    }

    fn has_other_tag_than(&self, other: &Self) -> bool {
        self.every_tag.iter().any(|(name, value)| {
            let found = other.every_tag.binary_search_by(|tag| tag.0.cmp(name));
            found.is_ok_and(|index| value.contradicts(&other.every_tag[index].1))
        })
    }

    /// Whether the two games seem to be from different occasions. Sources spell an event or a site in many ways, so
    /// these count only if both differ.
    fn is_from_elsewhere(&self, other: &Self) -> bool {
        differ(&self.event, &other.event) && differ(&self.site, &other.site)
            || self.end_time.contradicts(&other.end_time)
            || self.board.contradicts(&other.board)
    }

    /// Whether the tags give the extra evidence that is needed to take this game for a cut-off copy of `longer`.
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

/// One copy of a game, reduced to what is compared.
#[derive(Debug)]
pub(super) struct GameCopy {
    start: Identity,
    pub moves: Vec<Move>,
    pub metadata: Metadata,
    ends_on_board: bool,
}

impl GameCopy {
    pub fn of(game: &GameView<'_>) -> Self {
        let mut metadata = Metadata::of(game);
        if game.history.len() < SHORTEST_CUT_OFF || !metadata.names_both_players() {
            metadata.every_tag = comparable_tags(game);
        }
        Self {
            start: game.history.start().identity(),
            moves: game.history.moves().collect(),
            metadata,
            ends_on_board: game.ending().is_some(),
        }
    }

    /// Whether this is a whole or cut-off copy of `longer`, judged by the moves and the occasion.
    pub fn is_copy_of(&self, longer: &Self) -> bool {
        // The longer copy would take this copy's result, which its own final position might disprove.
        let has_doubtful_result = longer.ends_on_board
            && longer.metadata.outcome == GameResult::Unknown
            && self.metadata.outcome != GameResult::Unknown;
        let may_be_cut_off = || {
            self.moves.len() >= SHORTEST_CUT_OFF
                && !has_doubtful_result
                && self.metadata.may_be_cut_from(&longer.metadata)
        };
        self.start == longer.start
            && longer.moves.starts_with(&self.moves)
            && (self.moves.len() == longer.moves.len() || may_be_cut_off())
    }
}
