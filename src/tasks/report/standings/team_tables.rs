//! The tables of a team event.

use super::Scoring;
use super::scoring::as_number;
use super::teams::{TeamMatch, Teams};
use crate::tasks::report::{Cell, ReportRow, Table};

pub(super) const TEAM_HEADINGS: [&str; 8] =
    ["#", "Team", "Matches", "Wins", "Draws", "Losses", "Match points", "Points"];

pub(super) fn team_rows(teams: &Teams, scoring: Scoring) -> impl Iterator<Item = ReportRow> + use<> {
    teams.standings(scoring).into_iter().map(move |team| {
        let [losses, draws, wins] = team.results;
        let counts = [team.matches(), wins, draws, losses, team.match_points()].map(Cell::Count);
        let points = Cell::Number(scoring.text(team.points));
        [Cell::Count(team.rank as u64), Cell::Text(team.name)].into_iter().chain(counts).chain([points]).collect()
    })
}

pub(super) fn team_table(teams: &Teams, scoring: Scoring) -> Table<'_> {
    // The two figures that decide the order follow the name, where a phone shows them.
    let mut headings = TEAM_HEADINGS;
    headings[2..].rotate_right(2);
    let rows = team_rows(teams, scoring).map(|mut row| {
        row.cells[2..].rotate_right(2);
        row
    });
    let mut table = Table::of_rows(headings, rows);
    table.notes.push("Ranked by match points, 2 for a win and 1 for a draw, then points.".to_owned());
    let unfinished = teams.matches().iter().filter(|team_match| team_match.is_unfinished).count();
    if unfinished > 0 {
        table.notes.push(format!("Unfinished matches, with no match points yet: {unfinished}."));
    }
    table
}

/// Who played whom in each round, and the score.
pub(super) fn match_table(teams: &Teams, scoring: Scoring) -> Table<'_> {
    let matches = teams.matches();
    let has_rounds = matches.iter().any(|team_match| team_match.round.is_some());
    let row = |team_match: &&TeamMatch| {
        let when = match has_rounds {
            true => team_match.round.map(|round| round.to_string()),
            false => team_match.date.map(|date| date.to_string()),
        };
        let [first, second] = team_match.names().map(Cell::Text);
        let [own, theirs] = team_match.points(scoring).map(as_number);
        let score = format!("{own} - {theirs}{}", if team_match.is_unfinished { " *" } else { "" });
        ReportRow::from_iter([Cell::Number(when.unwrap_or_default()), first, Cell::Number(score), second])
    };
    Table::of_rows([if has_rounds { "Round" } else { "Date" }, "Team", "Result", "Opponent"], matches.iter().map(row))
}
