//! Unplayed rounds in a Swiss, by article 16 of FIDE's tie-break regulations (C.07).

use super::entrant::{Appearance, Entrant};
use super::record::{Mark, Outcome, Play};
use super::scoring::Points;
use super::tie_breaks::TieBreakSums;
use super::{Scoring, Tournament};

/// The first day of the regulations of 2026, which cap the points of the dummy opponent in an unplayed round.
const START_OF_2026_EDITION: [u16; 3] = [2026, 3, 1];

/// The player's appearances, with `None` for each absence. An absence counts as a zero-point bye.
fn rounds_with_absences<'a>(entrant: &'a Entrant, rounds: &'a [u32]) -> impl Iterator<Item = Option<&'a Appearance>> {
    let by_round = rounds.iter().map(|&round| entrant.in_round(round));
    by_round.flat_map(|own| own.iter().map(Some).chain(own.is_empty().then_some(None)))
}

/// Whether the player was available to play, which means that the game was begun or was won without play.
fn was_available(round: Option<&Appearance>) -> bool {
    round.is_some_and(|round| !matches!(round.mark, Mark::Finished(Outcome::Loss | Outcome::Draw, Play::Unplayed)))
}

/// A player's score as it counts in their opponents' tie-breaks. Once the player has withdrawn for good, each bye
/// counts as a draw.
fn adjusted_score(entrant: &Entrant, rounds: &[u32], scoring: Scoring) -> Points {
    let is_playing = entrant.appearances.last().is_some_and(|last| last.mark == Mark::Unfinished);
    let rounds = Vec::from_iter(rounds_with_absences(entrant, rounds));
    let last_available = rounds.iter().rposition(|&round| was_available(round));
    let gone_from = if is_playing { rounds.len() } else { last_available.map_or(0, |last| last + 1) };
    let counted = |(index, round): (usize, &Option<&Appearance>)| match round {
        Some(round) if index < gone_from || round.opponent.is_some() => scoring.of_mark(round.mark),
        _ if index < gone_from => 0,
        _ => scoring.of(Outcome::Draw),
    };
    rounds.iter().enumerate().map(counted).sum()
}

impl Tournament {
    /// The year of the regulations that held when the event began. An event without a date follows the latest.
    pub(super) fn edition(&self) -> u16 {
        if self.first_day.is_some_and(|day| day < START_OF_2026_EDITION) { 2024 } else { 2026 }
    }

    /// The tie-break sums of each entrant. A game that is still being played adds nothing.
    pub(super) fn swiss_sums(&self, scoring: Scoring) -> Vec<TieBreakSums> {
        let rounds = self.rounds_with_results();
        let adjusted = Vec::from_iter(self.entrants.iter().map(|entrant| adjusted_score(entrant, &rounds, scoring)));
        let all_drawn = rounds.len() as Points * scoring.of(Outcome::Draw);
        let sums = |entrant: &Entrant| {
            let own = scoring.total(&entrant.record);
            let mut sums = TieBreakSums::default();
            let mut least = None;
            for round in rounds_with_absences(entrant, &rounds) {
                let mark = round.map_or(Mark::Finished(Outcome::Loss, Play::Unplayed), |round| round.mark);
                if mark == Mark::Unfinished {
                    continue;
                }
                let theirs = round.and_then(|round| round.opponent).map_or(all_drawn, |other| adjusted[other as usize]);
                let dummy = if self.edition() >= 2026 { own.min(theirs) } else { own };
                let counted = if mark.was_played() { theirs } else { dummy };
                sums.buchholz += counted;
                sums.sonneborn_berger += counted * scoring.of_mark(mark);
                // The rounds that a player chose to miss are cut before any other.
                least = least.into_iter().chain([(was_available(round), counted)]).min();
            }
            TieBreakSums { buchholz_cut1: sums.buchholz - least.map_or(0, |(_, counted)| counted), ..sums }
        };
        self.entrants.iter().map(sums).collect()
    }
}
