//! Applying a selection to one segment, to learn which of its games must be read.

use super::key::List;
use super::pages::Damaged;
use super::postings::GameId;
use super::segment::{Likeness, SegmentReader, Visit};
use crate::chess::rules::{Board, Color, History, Position};
use crate::query::{GameSummary, Narrowing, Soundness};

pub(crate) struct SegmentSearch<'a> {
    pub reader: SegmentReader<'a>,
    narrowing: &'a Narrowing,
    /// The games in which `--player` had White, and those with Black.
    games_of_player: [Vec<GameId>; 2],
    pub tally: Tally,
}

/// The selected games that are settled without being read.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub selected: u64,
    pub invalid: u64,
    pub unsupported: u64,
    /// Whether the job has asked about only some of the games, so that others may be selected too.
    pub has_ignored_games: bool,
}

/// Some games, divided by what the index says of them. Those that are certainly not selected are left out.
#[derive(Debug, Default)]
pub(crate) struct Settled {
    /// The games that are certainly selected.
    pub games: Vec<GameId>,
    /// The summary of each of `games`.
    pub summaries: Vec<GameSummary>,
    /// The games that only their text can settle.
    pub to_read: Vec<GameId>,
}

impl Settled {
    /// The visits of the selected games, each with its game's summary.
    #[inline]
    pub fn among<'a>(&'a self, visits: &'a [Visit]) -> impl Iterator<Item = (Visit, GameSummary)> {
        let mut at = 0;
        self.games.iter().zip(&self.summaries).filter_map(move |(&game, &summary)| {
            while visits.get(at)?.game < game {
                at += 1;
            }
            (visits[at].game == game).then(|| (visits[at], summary))
        })
    }
}

/// The games that are in either list.
pub(crate) fn union(mut one: Vec<GameId>, other: &[GameId]) -> Vec<GameId> {
    if other.iter().any(|game| one.binary_search(game).is_err()) {
        one.extend(other);
        // A stable sort merges two sorted runs in linear time.
        one.sort();
        one.dedup();
    }
    one
}

/// A test of whether a game is in a list. It must be given its games in rising order.
fn is_in(mut list: &[GameId]) -> impl FnMut(GameId) -> bool {
    move |game| {
        while let [first, rest @ ..] = list
            && *first < game
        {
            list = rest;
        }
        list.first() == Some(&game)
    }
}

/// Keeps only the games that are in `wanted`. `None` stands for all of the segment's games.
fn narrow(games: &mut Option<Vec<GameId>>, wanted: Vec<GameId>) {
    match games {
        Some(games) => {
            let mut is_wanted = is_in(&wanted);
            games.retain(|&game| is_wanted(game));
        }
        None => *games = Some(wanted),
    }
}

impl<'a> SegmentSearch<'a> {
    pub fn new(mut reader: SegmentReader<'a>, narrowing: &'a Narrowing) -> Result<Self, Damaged> {
        let as_white = reader.games_of(&narrowing.players, Color::White)?;
        let as_black = reader.games_of(&narrowing.players, Color::Black)?;
        Ok(Self { reader, narrowing, games_of_player: [as_white, as_black], tally: Tally::default() })
    }

    pub fn has_found_player(&self) -> bool {
        self.games_of_player.iter().any(|games| !games.is_empty())
    }

    /// The games that must be read to learn which of `among` are selected. `None` stands for all of the segment's.
    pub fn candidates(&mut self, among: Option<Vec<GameId>>) -> Result<Vec<GameId>, Damaged> {
        let mut games = self.listed_matches(among)?;
        if !self.narrowing.tests.is_empty() {
            let summaries = self.summaries(&games)?;
            let mut verdicts = self.passes(&summaries).into_iter().zip(summaries);
            games.retain(|_| verdicts.next().is_some_and(|(passes, summary)| passes || !summary.is_complete()));
        }
        Ok(union(games, &self.doubtful_games()?))
    }

    /// Like [`Self::candidates`], but a game that is certainly selected is only counted, and need not be read.
    pub fn settle(&mut self, among: Option<Vec<GameId>>) -> Result<Settled, Damaged> {
        if !self.narrowing.is_exact {
            return Ok(Settled { to_read: self.candidates(among)?, ..Settled::default() });
        }
        let mut games = self.listed_matches(among)?;
        let doubtful = self.doubtful_games()?;
        if !doubtful.is_empty() {
            let mut is_doubtful = is_in(&doubtful);
            games.retain(|&game| !is_doubtful(game));
        }
        let mut summaries = self.summaries(&games)?;
        let mut to_read = Vec::new();
        let mut kept = 0;
        for (at, mut is_kept) in self.passes(&summaries).into_iter().enumerate() {
            let summary = summaries[at];
            if !summary.is_complete() || summary.soundness() != Soundness::Valid {
                std::hint::cold_path();
                // The user is told of a game with a wrong result, and that takes its text.
                if !summary.is_complete() || is_kept && summary.soundness() == Soundness::WrongResult {
                    to_read.push(games[at]);
                    is_kept = false;
                }
                let is_unsupported = summary.soundness() == Soundness::Unsupported;
                self.tally.unsupported += u64::from(is_kept && is_unsupported);
                self.tally.invalid += u64::from(is_kept && !is_unsupported);
            }
            games[kept] = games[at];
            summaries[kept] = summary;
            kept += usize::from(is_kept);
        }
        games.truncate(kept);
        summaries.truncate(kept);
        self.tally.selected += kept as u64;
        Ok(Settled { games, summaries, to_read: union(to_read, &doubtful) })
    }

    /// The games among these that have the wanted numbers, players and positions.
    fn listed_matches(&mut self, mut games: Option<Vec<GameId>>) -> Result<Vec<GameId>, Damaged> {
        let Narrowing { placement, first_moves, players, .. } = self.narrowing;
        if self.narrowing.excludes_chess() {
            return Ok(Vec::new());
        }
        self.tally.has_ignored_games |= games.is_some();
        if !players.is_empty() {
            let [as_white, as_black] = &self.games_of_player;
            narrow(&mut games, union(as_white.clone(), as_black));
        }
        let after_first_moves = first_moves.iter().map(|moves| History::of(Position::new(), moves.iter().copied()).1);
        for position in after_first_moves.chain(*placement) {
            let visits = self.reader.visits(&position, Likeness::Placement)?;
            narrow(&mut games, visits.iter().map(|visit| visit.game).collect());
        }
        let mut games = self.within_numbers(games.unwrap_or_else(|| self.reader.all_games()));
        if let Some(first_moves) = first_moves {
            for game in std::mem::take(&mut games) {
                let (start, moves) = self.reader.main_line(game)?;
                if start.board == Board::START && moves.take(first_moves.len()).eq(first_moves.iter().copied()) {
                    games.push(game);
                }
            }
        }
        Ok(games)
    }

    fn within_numbers(&self, mut games: Vec<GameId>) -> Vec<GameId> {
        if let Some(numbers) = &self.narrowing.games {
            games.retain(|&game| numbers.contains(self.reader.number_of(game)));
        }
        games
    }

    /// The games that are read whatever the index says of them.
    fn doubtful_games(&mut self) -> Result<Vec<GameId>, Damaged> {
        let not_utf8 = if self.narrowing.compares_text { self.reader.list(List::NotUtf8)? } else { Vec::new() };
        let games = union(not_utf8, &self.reader.unlisted_games()?);
        Ok(self.within_numbers(games))
    }

    /// The summaries of games, with the colours that `--player` had in them.
    fn summaries(&mut self, games: &[GameId]) -> Result<Vec<GameSummary>, Damaged> {
        let mut summaries = self.reader.summaries(games)?;
        for (color, own) in Color::ALL.into_iter().zip(&self.games_of_player).filter(|(_, own)| !own.is_empty()) {
            let mut is_own = is_in(own);
            for (summary, _) in summaries.iter_mut().zip(games).filter(|(_, game)| is_own(**game)) {
                *summary = summary.with_player_as(color);
            }
        }
        Ok(summaries)
    }

    fn passes(&self, summaries: &[GameSummary]) -> Vec<bool> {
        let mut all = vec![true; summaries.len()];
        for test in &self.narrowing.tests {
            all.iter_mut().zip(test.passes(summaries)).for_each(|(all, passes)| *all &= passes);
        }
        all
    }
}
