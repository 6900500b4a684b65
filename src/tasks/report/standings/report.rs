//! The report on one event or several, and its rows for a spreadsheet.

use std::collections::BTreeMap;

use super::columns::Column;
use super::match_elo::Match;
use super::ranking::Standings;
use super::team_tables::{TEAM_HEADINGS, team_rows};
use super::{Regulations, TieBreak, Tournament};
use crate::query::Field;
use crate::sorting::SharedSort;
use crate::tasks::report::{Cell, GroupKey, ReportRow, Table};

pub(crate) struct StandingsReport<'a> {
    /// The standings of each group, in order. There is exactly one if `by` is empty.
    pub(super) events: Vec<(&'a GroupKey, Standings<'a>)>,
    pub(super) regulations: &'a Regulations,
    pub(super) by: &'a [Field],
    pub(super) style: TableStyle,
    /// Whether the user has asked for the teams, which are then ranked even if they never met as teams.
    pub(super) wants_teams: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TableStyle {
    Totals,
    Crosstable,
}

impl<'a> StandingsReport<'a> {
    /// Ranks each tournament. Fails if the regulations ask for something that its games cannot give.
    pub fn new(
        tournaments: &'a BTreeMap<GroupKey, Tournament>,
        by: &'a [Field],
        regulations: &'a Regulations,
        style: TableStyle,
        wants_teams: bool,
    ) -> Result<Self, String> {
        let mut events = Vec::new();
        for (key, tournament) in tournaments {
            let in_group = |problem: String| match by {
                [] => problem,
                _ => format!("{}: {problem}", Vec::from_iter(key.labels("(none)")).join(", ")),
            };
            if regulations.sprt.is_some() && (tournament.players() != 2 || tournament.game_pairs.games().is_empty()) {
                return Err(in_group(not_a_match(tournament)));
            }
            events.push((key, Standings::new(tournament, regulations).map_err(in_group)?));
        }
        events.shared_sort_by_key(|(key, _)| key.natural(by));
        Ok(Self { events, regulations, by, style, wants_teams })
    }

    /// The largest number of groups in a rating list that cannot be compared with each other.
    pub fn rating_groups(&self) -> usize {
        let lists = self.events.iter().filter_map(|(_, standings)| standings.rating_list.as_ref());
        lists.map(|list| list.groups).max().unwrap_or(0)
    }

    pub(super) fn shows_teams(&self, tournament: &Tournament) -> bool {
        self.wants_teams || tournament.is_team_event()
    }

    /// The tie-breaks that have a column.
    pub(super) fn tie_break_columns(&self, is_swiss: bool) -> impl Iterator<Item = Column> {
        let is_shown = |tie_break: &TieBreak| {
            let is_among_totals = *tie_break == TieBreak::Wins && self.style == TableStyle::Totals;
            tie_break.heading().is_some() && !is_among_totals && self.regulations.ratings.is_none()
        };
        let used = TieBreak::chosen_or_usual(&self.regulations.tie_breaks, is_swiss);
        used.iter().copied().filter(is_shown).map(Column::TieBreak)
    }

    /// Joins all the tables into one, in which each row starts with its group's values.
    pub fn table(&self) -> Table<'_> {
        let columns = self.spreadsheet_columns();
        // In a crosstable, `#` is the number by which the other columns refer to the row.
        let heading = |&column: &Column| match column {
            Column::RowNumber => "#".to_owned(),
            Column::Rank if self.style == TableStyle::Crosstable => "Rank".to_owned(),
            _ => column.heading(),
        };
        let headings: Vec<String> = if self.wants_teams {
            TEAM_HEADINGS.map(str::to_owned).into()
        } else {
            columns.iter().map(heading).collect()
        };
        let rows = move || {
            let columns = columns.clone();
            self.events.iter().flat_map(move |(key, standings)| {
                let rows: Box<dyn Iterator<Item = ReportRow>> = if self.wants_teams {
                    Box::new(team_rows(&standings.tournament.teams, self.regulations.scoring))
                } else {
                    Box::new(standings.table_rows(columns.clone()))
                };
                rows.map(|row| key.labels("").map(Cell::Text).chain(row.cells).collect())
            })
        };
        Table::new(self.by.iter().map(Field::to_string).chain(headings), rows)
    }

    /// The columns that all the groups share. Crosstables are padded to the width of the largest.
    fn spreadsheet_columns(&self) -> Vec<Column> {
        let tournaments = || self.events.iter().map(|(_, standings)| standings.tournament);
        let is_crosstable = self.style == TableStyle::Crosstable;
        let first = if is_crosstable { Column::RowNumber } else { Column::Rank };
        let mut columns = vec![first, Column::Name, Column::Rating, Column::Points];
        if is_crosstable {
            columns.extend((0..tournaments().map(Tournament::players).max().unwrap_or(0)).map(Column::Opponent));
        } else {
            columns.extend(Column::TOTALS);
        }
        columns.extend(self.tie_break_columns(tournaments().any(|tournament| tournament.swiss_rounds().is_some())));
        columns.push(Column::Performance);
        columns.extend(is_crosstable.then_some(Column::Rank));
        if self.regulations.ratings.is_some() {
            columns.extend([Column::FittedRating, Column::FittedError, Column::RatingGroup]);
            columns.extend([Column::TimeLosses, Column::OtherForfeits]);
        }
        columns.extend(tournaments().any(Tournament::is_team_event).then_some(Column::Team));
        columns
    }
}

fn not_a_match(tournament: &Tournament) -> String {
    match tournament.players() {
        ..=2 => "--sprt needs a finished game between two players".to_owned(),
        players => format!(
            "--sprt tests a match of two players, but there are {players}; choose two with --where, or rank all with --ratings"
        ),
    }
}

impl Standings<'_> {
    /// The match as one of its players sees it, if the event is a match.
    pub fn match_of(&self, player: u32) -> Option<Match> {
        (self.tournament.players() == 2).then(|| Match::new(&self.tournament.game_pairs, player))?
    }

    /// The player whose side the user takes: `--player`, or in a test White in the first game.
    pub fn chosen_player(&self) -> Option<u32> {
        // `--player` ignores letter case, but two builds of an engine may differ only in that.
        let exact =
            self.tournament.entrants.iter().position(|entrant| self.regulations.players.contains(&entrant.name));
        exact.map(|index| index as u32).or(self.tournament.player).or(self.regulations.sprt.map(|_| 0))
    }

    pub fn name_of(&self, player: u32) -> &str {
        &self.tournament.entrants[player as usize].name
    }
}
