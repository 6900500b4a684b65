//! Whether a game of the reference may have come before a game that is reviewed.

use crate::chess::rules::{Color, Move, Position};
use crate::pgn::syntax::{Date, KnownTag, read_date};
use crate::query::GameFacts;
use crate::tasks::repair::{Name, SHORTEST_CUT_OFF};

/// A day as a number that rises with the date.
pub(crate) type Day = u32;

/// The first and the last day that a date may stand for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Days {
    pub first: Day,
    pub last: Day,
}

impl Days {
    pub fn of(date: Date) -> Self {
        let Some(year) = date.year else { return Self { first: 0, last: Day::MAX } };
        let number = |month: u16, day: u16| (Day::from(year) * 16 + Day::from(month)) * 32 + Day::from(day);
        let day = date.month.and(date.day);
        Self {
            first: number(date.month.unwrap_or(1), day.unwrap_or(1)),
            last: number(date.month.unwrap_or(12), day.unwrap_or(31)),
        }
    }

    fn overlap(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    fn are_same_day(self, other: Self) -> bool {
        self.first == other.last && other.first == self.last
    }
}

/// A game's main line, with what tells who played it and when.
#[derive(Debug)]
pub(crate) struct DatedGame {
    pub start: Position,
    pub moves: Vec<Move>,
    pub days: Days,
    year: Option<u16>,
    /// The date and the time at which the game began, in UTC.
    moment: Option<(Date, [u8; 3])>,
    event: Option<Vec<u8>>,
    round: Option<i64>,
    players: [Vec<u8>; 2],
}

/// Reads hours, minutes and seconds.
fn read_time(text: &[u8]) -> Option<[u8; 3]> {
    let parts: Option<Vec<u8>> = str::from_utf8(text).ok()?.split(':').map(|part| part.parse().ok()).collect();
    parts?.try_into().ok()
}

impl DatedGame {
    pub fn of(facts: &GameFacts<'_>) -> Self {
        let history = facts.game.history;
        let date = facts.date().unwrap_or_default();
        let utc_date = facts.tag(KnownTag::UtcDate).and_then(|text| read_date(&text).date());
        let utc_time = facts.tag(KnownTag::UtcTime).and_then(|text| read_time(&text));
        Self {
            start: *history.start(),
            moves: history.moves().collect(),
            days: Days::of(date),
            year: date.year,
            moment: utc_date.filter(|date| date.parts().iter().all(Option::is_some)).zip(utc_time),
            event: facts.tag(KnownTag::Event).map(|event| event.to_ascii_lowercase()),
            round: facts.round_parts()[0],
            players: Color::ALL.map(|color| facts.name(color).unwrap_or_default().into_owned()),
        }
    }

    /// Whether this game of the reference counts against a novelty in `reviewed`.
    pub(super) fn may_precede(&self, reviewed: &Self) -> bool {
        !self.is_later_than(reviewed) && !self.is_copy_of(reviewed)
    }

    fn is_later_than(&self, other: &Self) -> bool {
        if !self.days.are_same_day(other.days) {
            return self.days.first > other.days.last;
        }
        match (self.moment.zip(other.moment), self.round.zip(other.round)) {
            (Some((own, others)), _) => own > others,
            (None, Some((own, others))) => self.event.is_some() && self.event == other.event && own > others,
            (None, None) => false,
        }
    }

    /// Sources differ in how they spell names, in the day that they give a game, and sometimes in its last moves.
    fn is_copy_of(&self, other: &Self) -> bool {
        let shared = self.moves.iter().zip(&other.moves).take_while(|(own, others)| own == others).count();
        let has_same_moves = self.moves.len() == shared && other.moves.len() == shared;
        let is_long = shared >= SHORTEST_CUT_OFF;
        if !(has_same_moves || is_long) || self.is_other_occasion_than(other) || !self.start.repeats(&other.start) {
            return false;
        }
        let [own_names, other_names] = [self, other].map(|game| game.players.each_ref().map(|name| Name::read(name)));
        let pairs = || own_names.iter().zip(&other_names);
        let names_agree = pairs().all(|(own, others)| own.agrees_with(others));
        let may_be_same_day = self.days.overlap(other.days);
        if !is_long {
            return names_agree && may_be_same_day;
        }
        let may_be_same = |(own, others): (&Name, &Name)| {
            !own.is_known() || !others.is_known() || own.agrees_with(others) || own.resembles(others)
        };
        let has_same_players = names_agree && own_names.iter().all(Name::is_known);
        if has_same_moves {
            return may_be_same_day && pairs().all(may_be_same) || has_same_players && self.year == other.year;
        }
        let is_cut_off = shared == self.moves.len().min(other.moves.len());
        let is_same_round = self.days.are_same_day(other.days) && self.round.is_some() && self.round == other.round;
        has_same_players && (is_same_round || is_cut_off && may_be_same_day)
    }

    /// Players often repeat a line in another round of a match. Sources may number the rounds of an event differently,
    /// but they then name the event differently too.
    fn is_other_occasion_than(&self, other: &Self) -> bool {
        let differs_in_time = self.moment.zip(other.moment).is_some_and(|(own, others)| own != others);
        let differs_in_round = self.round.zip(other.round).is_some_and(|(own, others)| own != others);
        differs_in_time || differs_in_round && (self.event == other.event || !self.days.overlap(other.days))
    }
}
