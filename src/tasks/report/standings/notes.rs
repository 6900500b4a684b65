//! The notes under the table of players, which say how to read it.

use super::columns::Column;
use super::entrant::Entrant;
use super::ranking::Standings;
use super::ratings::{MAX_PLAYERS_WITH_ERRORS, RatingList};
use super::record::{Outcome, Play};
use super::scoring::as_number;
use super::{RatingScale, Scoring};
use crate::finding::{counted, grouped};

impl Standings<'_> {
    pub fn notes(&self, columns: &[Column]) -> Vec<String> {
        let entrants = &self.tournament.entrants;
        let mut notes = Vec::new();
        let is_by_rounds = columns.iter().any(|column| matches!(column, Column::Round(_)));
        let is_by_opponents = columns.contains(&Column::Opponent(0));
        let has_forfeit =
            |entrant: &Entrant| entrant.against.values().any(|record| record.outcomes(Play::Unplayed) != [0; 3]);
        if is_by_rounds {
            let opponent = if columns.contains(&Column::RowNumber) { "No. 18" } else { "18" };
            notes.push(format!("18w1 is a win with White against {opponent}. 18w+ and 18w- are forfeits."));
            notes.push("+, ½ and - alone are rounds without an opponent.".to_owned());
        } else if is_by_opponents && entrants.iter().any(has_forfeit) {
            notes.push("+ is a win by forfeit, and - a loss by forfeit.".to_owned());
        }
        if self.tournament.unfinished > 0 {
            let games = counted(self.tournament.unfinished, "unfinished game");
            let sign = if is_by_rounds || is_by_opponents { ", shown as *" } else { "" };
            notes.push(format!("The table is provisional: it lacks {games}{sign}."));
        }
        let is_partly_rated =
            |entrant: &Entrant| entrant.rated.games() > 0 && 2 * entrant.rated.games() < entrant.record.games();
        if columns.contains(&Column::Performance) && entrants.iter().any(is_partly_rated) {
            notes.push("Perf counts only rated opponents, of whom some players met few.".to_owned());
        }
        let scoring = self.regulations.scoring;
        if scoring != Scoring::default() {
            let [loss, draw, win] = Outcome::ALL.map(|outcome| as_number(scoring.of(outcome)));
            notes.push(format!("A win scores {win}, a draw {draw} and a loss {loss}."));
        }
        match &self.rating_list {
            Some(list) => notes.extend(self.rating_notes(list)),
            None if entrants.len() > 2 => notes.extend(self.ranking_notes()),
            None => {}
        }
        notes
    }

    /// Notes on how the players were ranked. They never call the event a Swiss, since it may be an unfinished round
    /// robin.
    fn ranking_notes(&self) -> Vec<String> {
        let used = self.tie_breaks();
        let order = ["points"].into_iter().chain(used.iter().map(|tie_break| tie_break.words()));
        let mut notes = vec![format!("Ranked by {}.", Vec::from_iter(order).join(", then "))];
        if used.len() < self.regulations.tie_breaks.len() {
            notes.push("The opponents' rating breaks no tie, since a player is unrated.".to_owned());
        }
        if self.tournament.swiss_rounds().is_some() {
            notes.push(format!("Unplayed rounds count as in FIDE's tie-break rules of {}.", self.tournament.edition()));
        }
        notes
    }

    fn rating_notes(&self, list: &RatingList) -> Vec<String> {
        let (scale, origin) = match &self.regulations.ratings {
            Some(RatingScale::Anchored(anchor)) => (format!("{} at {}", anchor.name, anchor.rating), &anchor.name[..]),
            _ => ("a mean of 0".to_owned(), "the mean"),
        };
        let mut notes = vec![
            format!("Ranked by ratings fitted to all the games, with {scale}."),
            format!("Error is the 95% margin of a rating's difference from {origin}."),
        ];
        if list.groups > 1 {
            notes
                .push(format!("The {} groups cannot be compared: they never met, or one won every game.", list.groups));
            notes.push("Each group after the first has its own ranks, and its own mean of 0.".to_owned());
        }
        if list.ratings.iter().any(Option::is_none) {
            notes.push("A player has no rating if the games set it no limit, as when all were won or lost.".to_owned());
        }
        if list.ratings.iter().flatten().any(|fitted| fitted.error.is_none()) {
            notes.push(format!("A group of over {} players has no errors.", grouped(MAX_PLAYERS_WITH_ERRORS as u64)));
        }
        notes
    }
}
