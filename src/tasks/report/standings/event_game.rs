//! What a tournament table needs to know about one game.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use super::broadcast::{Broadcast, round_named};
use super::record::{Mark, Outcome, Play};
use crate::chess::rules::Color;
use crate::finding::excerpt;
use crate::pgn::checks::why_unwinnable;
use crate::pgn::syntax::{Date, GameResult, KnownTag, means_bye, means_unknown, read_date};
use crate::query::{Field, GameFacts, Mishap};
use crate::tasks::report::GroupKey;

/// One game of a tournament, reduced to what the standings need.
#[derive(Debug, Clone)]
pub(crate) struct EventGame {
    /// White's and Black's names, or `None` unless the game gives two different names.
    pub(super) names: Option<[Vec<u8>; 2]>,
    pub(super) teams: [Option<Vec<u8>>; 2],
    /// The side whose name stands for a bye rather than a player.
    pub(super) bye: Option<Color>,
    /// The side that `--player` had.
    pub(super) side: Option<Color>,
    pub(super) ratings: [Option<i64>; 2],
    pub(super) event: Option<Vec<u8>>,
    /// The name of the Lichess broadcast that showed the game.
    pub(super) broadcast: Option<Vec<u8>>,
    /// A hash of the study that holds the game's round, in a broadcast without a name.
    pub(super) study: Option<u64>,
    pub(super) round_tag: Option<Vec<u8>>,
    pub(super) round: Option<u32>,
    /// A hash that all the games of one round share. Games without a Round tag share it if they have the same date.
    pub(super) round_key: u64,
    pub(super) outcome: GameResult,
    /// The result at the end of the movetext, if it contradicts the Result tag.
    pub(super) contrary_marker: Option<GameResult>,
    /// Whether the board disproves the written result, so that the game counts as unfinished.
    pub(super) is_disproved: bool,
    /// Why the Laws make a draw of a game that is given as a win.
    pub(super) why_unwinnable: Option<String>,
    /// The one player who is named, if there are neither moves nor teams. The other may be unknown, or a bye.
    pub(super) unopposed: Option<Vec<u8>>,
    pub(super) is_forfeit: bool,
    pub(super) mishap: Option<Mishap>,
    pub(super) has_moves: bool,
    /// A hash of the tags and moves, by which copies of a game are recognised. Only a game with a Round tag has one.
    pub(super) identity: Option<u64>,
    /// A hash of the starting position and the first eight plies, if the game has that many.
    pub(super) first_eight: Option<u64>,
    /// A hash of the first ten plies, if the game has that many.
    pub(super) first_moves: Option<u64>,
    /// The date on which the event began, or else the date of the game.
    pub(super) date: Option<Date>,
    /// The date of the game.
    pub(super) day: Option<Date>,
    /// A hash that the two games of a game pair share, or `None` if nothing shows which pair the game belongs to.
    pub(super) opening: Option<u64>,
}

pub(super) fn hashed(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A name with ordinary spaces in place of the non-breaking ones that come with text copied from a web page.
fn with_plain_spaces(name: &[u8]) -> Vec<u8> {
    match str::from_utf8(name) {
        Ok(name) if name.contains('\u{a0}') => name.replace('\u{a0}', " ").trim_ascii().into(),
        _ => name.trim_ascii().into(),
    }
}

impl EventGame {
    /// The game, once for each group that it falls in when games are grouped by `fields`.
    pub fn in_groups(fields: &[Field], facts: &GameFacts<'_>) -> impl Iterator<Item = (GroupKey, Self)> {
        GroupKey::all_of(fields, facts).map(move |(mut key, _)| {
            let broadcast = Broadcast::of(facts);
            let by_event = fields.iter().position(|field| field.name().eq_ignore_ascii_case("Event"));
            if let Some((place, event)) = by_event.zip(broadcast.event.clone()) {
                key.set_text(place, event);
            }
            (key, Self::of(facts, broadcast))
        })
    }

    fn of(facts: &GameFacts<'_>, broadcast: Broadcast) -> Self {
        let game = &facts.game;
        let text = |bytes: Option<Cow<'_, [u8]>>| {
            bytes
                .map(|bytes| with_plain_spaces(facts.to_be_compared(&bytes)))
                .filter(|text| !matches!(&text[..], b"?" | b""))
        };
        let both = |[white, black]: [Option<Vec<u8>>; 2]| {
            white.zip(black).filter(|(white, black)| white != black).map(<[_; 2]>::from)
        };

        let players = Color::ALL.map(|color| text(facts.name(color)));
        let only_player = players[0].as_ref().xor(players[1].as_ref()).cloned();
        let names = both(players);
        let teams = ["WhiteTeam", "BlackTeam"].map(|name| text(facts.other_tag(name)));
        let event = broadcast.event.or_else(|| text(facts.tag(KnownTag::Event)));
        let round_tag = text(facts.tag(KnownTag::Round)).filter(|round| round != b"-");
        let named_round = || round_named(str::from_utf8(round_tag.as_deref()?).ok()?);
        let round = facts.round_parts()[0].or_else(|| named_round().or(broadcast.round).map(i64::from));
        let first_plies = |plies| (game.history.len() >= plies).then(|| hashed_line(facts, plies));
        let outcome = facts.scored_result();
        let has_moves = game.history.len() > 0 || !game.is_legal();
        let event_date = facts.tag(KnownTag::EventDate).and_then(|tag| read_date(&tag).date());
        let day = facts.tag(KnownTag::Date);
        Self {
            bye: names
                .as_ref()
                .and_then(|names| Color::ALL.into_iter().find(|&color| means_bye(&names[color as usize], has_moves))),
            unopposed: only_player.filter(|name| !has_moves && teams == [None, None] && !means_bye(name, false)),
            teams,
            side: facts.side(),
            ratings: Color::ALL.map(|color| facts.rating(color)),
            round: round.and_then(|round| round.try_into().ok()),
            round_key: hashed((
                broadcast.name.as_ref().or(event.as_ref()),
                round.ok_or_else(|| round_tag.as_deref().or(day.as_deref())),
            )),
            outcome,
            contrary_marker: game
                .closing
                .outcome()
                .filter(|marked| marked.marker() != outcome.marker() && !game.has_disproved_result()),
            is_disproved: game.has_disproved_result(),
            why_unwinnable: match (outcome, game.last()) {
                (GameResult::Win(winner), Some(last)) if has_moves => {
                    why_unwinnable(winner, last, game.ending(), game.text, game.header)
                }
                _ => None,
            },
            first_eight: first_plies(8),
            first_moves: first_plies(10),
            broadcast: broadcast.name,
            study: broadcast.study.map(hashed),
            mishap: facts.mishap(),
            date: event_date.filter(|date| date.month.is_some() && date.year.is_some()).or(facts.date()),
            identity: round_tag.as_ref().map(|_| identity(facts)),
            day: facts.date(),
            is_forfeit: facts.is_forfeit(),
            has_moves,
            opening: opening(facts, round_tag.as_deref()),
            names,
            event,
            round_tag,
        }
    }

    /// How the game went for one side.
    pub(super) fn mark(&self, color: Color) -> Mark {
        let play = match self.outcome {
            _ if self.is_forfeit || self.bye.is_some() => Play::Unplayed,
            _ if self.has_moves => Play::Played,
            GameResult::Draw => Play::Played,
            _ => Play::Moveless,
        };
        // A bye without a result is no game that is still being played, and scores nothing.
        let outcome = Outcome::of(self.outcome, color).or(self.bye.map(|_| Outcome::Loss));
        outcome.map_or(Mark::Unfinished, |outcome| Mark::Finished(outcome, play))
    }

    /// Counts the game as played if an engine lost it by crashing or stalling, even before its first move.
    pub fn counting_mishaps(self) -> Self {
        Self { has_moves: self.has_moves || self.mishap.is_some(), ..self }
    }

    /// A label for messages, such as "A - B in round 3.1".
    pub(super) fn label(&self) -> String {
        let [white, black] =
            self.names.as_ref().map_or(["?".into(), "?".into()], |names| names.each_ref().map(|name| excerpt(name)));
        format!("{white} - {black}{}", self.in_round())
    }

    /// The words that follow a player's name in a message, such as " in round 3".
    pub(super) fn in_round(&self) -> String {
        self.round_tag.as_ref().map_or(String::new(), |round| format!(" in round {}", excerpt(round)))
    }
}

/// A hash of a game's starting position and its first plies.
fn hashed_line(facts: &GameFacts<'_>, plies: usize) -> u64 {
    let history = facts.game.history;
    let start = if history.start().is_usual_start() { 0 } else { history.start().key() };
    hashed((start, Vec::from_iter(history.moves().take(plies))))
}

/// A hash of a game's moves and tags. The tags that a database adds later are left out, since they tell no two
/// games apart.
fn identity(facts: &GameFacts<'_>) -> u64 {
    const ADDED_STARTS: [&str; 8] =
        ["ECO", "Opening", "Variation", "PlyCount", "Annotator", "Source", "Import", "Event"];
    const ADDED_ENDS: [&str; 3] = ["Elo", "Title", "FideId"];
    let game = &facts.game;
    let is_added = |name: &[u8]| {
        let has_start = ADDED_STARTS.iter().any(|start| name.starts_with(start.as_bytes()));
        name != b"Event" && (has_start || ADDED_ENDS.iter().any(|end| name.ends_with(end.as_bytes())))
    };
    let tags = game.header.effective().map(|tag| (tag.name_in(game.text), tag.value.of(game.text).trim_ascii()));
    let telling = tags.filter(|&(name, value)| !is_added(name) && !means_unknown(value));
    // A sum does not depend on the order of the tags.
    let tags = telling.map(hashed).fold(0, u64::wrapping_add);
    hashed((tags, game.outcome(), Vec::from_iter(game.history.moves())))
}

/// Identifies a game's opening, so that the games of a match can be paired. The key is that of the position after the
/// moves marked as book, or of a set-up starting position. Failing both, it is a hash of the round and the first move.
fn opening(facts: &GameFacts<'_>, round: Option<&[u8]>) -> Option<u64> {
    let game = &facts.game;
    let history = facts.game.history;
    let says_book = |comment: &[u8]| {
        let first_word = comment.split(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty());
        first_word.is_some_and(|word| word.eq_ignore_ascii_case(b"book"))
    };
    let in_book = game.movetext.main_comments().filter(|(_, span)| says_book(span.of(game.text)));
    let book_plies = in_book.last().map_or(0, |(ply, _)| ply);
    if book_plies > 0 || !history.start().is_usual_start() {
        return Some(history.unexamined_position(book_plies).key());
    }
    Some(hashed((round?, history.moves().next())))
}
