//! Unplayed rounds in a Swiss, by article 16 of FIDE's tie-break regulations (C.07).

use super::Tournament;
use super::tie_breaks::TieBreakSums;
use super::tournament::{Appearance, Entrant, half_points};

/// The first day of the regulations of 2026, which cap the points of the dummy opponent in an unplayed round.
const START_OF_2026_EDITION: [u16; 3] = [2026, 3, 1];

impl Entrant {
    /// The player's appearances in each of `rounds`. The slice is empty for a round in which the player was absent.
    pub(super) fn by_round<'a>(&'a self, rounds: &'a [u32]) -> impl Iterator<Item = &'a [Appearance]> {
        let from = |round: u64| self.appearances.partition_point(|appearance| u64::from(appearance.round) < round);
        rounds.iter().map(move |&round| &self.appearances[from(round.into())..from(u64::from(round) + 1)])
    }

    /// The player's appearances, with `None` for each absence. An absence counts as a zero-point bye.
    fn rounds_with_absences<'a>(&'a self, rounds: &'a [u32]) -> impl Iterator<Item = Option<&'a Appearance>> {
        self.by_round(rounds).flat_map(|own| own.iter().map(Some).chain(own.is_empty().then_some(None)))
    }
}

impl Tournament {
    /// The year of the regulations that held when the event began. An event without a date follows the latest.
    pub(super) fn edition(&self) -> u16 {
        if self.first_day.is_some_and(|day| day < START_OF_2026_EDITION) { 2024 } else { 2026 }
    }

    /// The tie-break sums of each entrant.
    pub(super) fn swiss_sums(&self, rounds: &[u32]) -> Vec<TieBreakSums> {
        let adjusted = Vec::from_iter(self.entrants.iter().map(|entrant| self.adjusted_score(entrant, rounds)));
        let sums = |entrant: &Entrant| {
            let mut sums = TieBreakSums::default();
            let mut least = None;
            for round in entrant.rounds_with_absences(rounds) {
                // A round without an opponent is capped at a draw in every round, which in half points is the number of
                // rounds.
                let theirs = round
                    .and_then(|round| round.opponent)
                    .map_or(rounds.len() as u64, |other| adjusted[other as usize]);
                let is_played = round.is_some_and(|round| self.was_played(round));
                let own = half_points(entrant.score);
                let dummy = if self.edition() >= 2026 { own.min(theirs) } else { own };
                let counted = if is_played { theirs } else { dummy };
                sums.buchholz_halves += counted;
                sums.sonneborn_berger_quarters += counted * round.map_or(0, |round| u64::from(round.half_points));
                // The rounds that a player chose to miss are cut before any other.
                least = least.into_iter().chain([(self.was_available(round), counted)]).min();
            }
            TieBreakSums { cut1_halves: sums.buchholz_halves - least.map_or(0, |(_, counted)| counted), ..sums }
        };
        self.entrants.iter().map(sums).collect()
    }

    /// Whether the player was available to play, which means that the game was played or was won without play.
    fn was_available(&self, round: Option<&Appearance>) -> bool {
        round.is_some_and(|round| self.was_played(round) || round.half_points == 2)
    }

    /// A player's score, in half points, as it counts in their opponents' tie-breaks. Once the player has withdrawn for
    /// good, each bye counts as a draw.
    fn adjusted_score(&self, entrant: &Entrant, rounds: &[u32]) -> u64 {
        let rounds = Vec::from_iter(entrant.rounds_with_absences(rounds));
        let gone_from = rounds.iter().rposition(|&round| self.was_available(round)).map_or(0, |last| last + 1);
        let counted = |(index, round): (usize, &Option<&Appearance>)| match round {
            Some(round) if index < gone_from || round.opponent.is_some() => u64::from(round.half_points),
            _ => u64::from(index >= gone_from),
        };
        rounds.iter().enumerate().map(counted).sum()
    }
}
