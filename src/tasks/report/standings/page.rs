//! Tournament tables as a page, for a terminal or a browser.

use super::columns::Column;
use super::entrant::Entrant;
use super::match_text::{match_passage, sprt_passage, sprt_plot};
use super::ranking::Standings;
use super::team_tables::{match_table, team_table};
use super::{StandingsReport, TableStyle};
use crate::tasks::report::{Medium, Page, Section, Table};

impl StandingsReport<'_> {
    pub fn page(&self, medium: Medium) -> Page<'_> {
        let mut sections = Vec::new();
        for (key, standings) in &self.events {
            let group = Vec::from_iter(key.labels("(none)")).join(", ");
            sections.extend(self.tables(standings, &group).into_iter().map(Section::Table));
            sections.extend(match_sections(standings, medium));
        }
        let facts = sections.is_empty().then(|| "No game has a result and two named players.".to_owned());
        let only = self.events.first().filter(|_| self.by.is_empty());
        let name = only.and_then(|(_, standings)| standings.tournament.name());
        let title = String::from_utf8_lossy(name.unwrap_or(b"Standings")).into_owned();
        Page { title, facts: facts.into_iter().collect(), root: None, sections }
    }

    fn tables<'s>(&self, standings: &'s Standings<'_>, group: &str) -> Vec<Table<'s>> {
        let teams = &standings.tournament.teams;
        let scoring = self.regulations.scoring;
        let title =
            |part: &str| if group.is_empty() { part.to_owned() } else { format!("{group}: {}", part.to_lowercase()) };
        let mut tables = Vec::new();
        if self.shows_teams(standings.tournament) && !teams.matches().is_empty() {
            tables.push(team_table(teams, scoring).titled(title("Teams")));
            tables.push(match_table(teams, scoring).titled(title("Matches")));
        }
        if !standings.rows.is_empty() {
            let columns = self.page_columns(standings);
            let headings = Vec::from_iter(columns.iter().map(|column| column.heading()));
            let notes = standings.notes(&columns);
            let mut table = Table::new(headings, move || standings.table_rows(columns.clone()));
            table.title = if tables.is_empty() { group.to_owned() } else { title("Players") };
            table.notes = notes;
            tables.push(table);
        }
        tables
    }

    /// The columns that have something to say about this event.
    fn page_columns(&self, standings: &Standings<'_>) -> Vec<Column> {
        let tournament = standings.tournament;
        let if_anyone = |column: Column, has_value: fn(&Entrant) -> bool| {
            tournament.entrants.iter().any(has_value).then_some(column)
        };
        let rounds = tournament.swiss_rounds();
        let is_match = tournament.players() == 2;
        let mut columns = vec![Column::Rank];
        let are_ranks_numbers = standings.rows.iter().zip(1..).all(|(standing, number)| standing.rank == Some(number));
        columns.extend((self.style == TableStyle::Crosstable && !are_ranks_numbers).then_some(Column::RowNumber));
        columns.push(Column::Name);
        columns.extend(if_anyone(Column::Team, |entrant| !entrant.teams.is_empty()));
        columns.extend(if_anyone(Column::Rating, |entrant| entrant.rating.is_some()));
        if let Some(list) = &standings.rating_list {
            columns.extend((list.groups > 1).then_some(Column::RatingGroup));
            columns.extend([Column::FittedRating, Column::FittedError, Column::Score]);
        }
        columns.push(Column::Points);
        match (self.style, &rounds) {
            (TableStyle::Totals, _) => columns.extend(Column::TOTALS),
            (TableStyle::Crosstable, Some(rounds)) => columns.extend(rounds.iter().copied().map(Column::Round)),
            (TableStyle::Crosstable, None) => columns.extend((0..tournament.players()).map(Column::Opponent)),
        }
        if !is_match || !self.regulations.tie_breaks.is_empty() {
            columns.extend(self.tie_break_columns(rounds.is_some()));
        }
        if standings.rating_list.is_none() {
            columns.extend(if_anyone(Column::Performance, |entrant| entrant.rated.games() > 0));
        }
        if is_match || standings.rating_list.is_some() {
            columns.extend(if_anyone(Column::TimeLosses, |entrant| entrant.time_losses > 0));
            columns.extend(if_anyone(Column::OtherForfeits, |entrant| entrant.other_forfeits > 0));
        }
        columns
    }
}

/// The figures of a match, from the side of the chosen player or else the leader, and the result of its test.
fn match_sections<'a>(standings: &Standings<'_>, medium: Medium) -> Vec<Section<'a>> {
    let player = standings.chosen_player().or(standings.rows.first().map(|leader| leader.index));
    let Some((player, found)) = player.and_then(|player| Some((player, standings.match_of(player)?))) else {
        return Vec::new();
    };
    let name = standings.name_of(player);
    let mut sections = vec![Section::Passage(match_passage(&found, name))];
    if let Some(result) = standings.regulations.sprt.map(|sprt| sprt.run(&found)) {
        sections.push(Section::Passage(sprt_passage(&result, &found, name)));
        sections.extend((medium == Medium::Browser).then(|| Section::Plot(sprt_plot(result))));
    }
    sections
}
