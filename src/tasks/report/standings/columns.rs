//! The columns of the table of players.

use super::entrant::Appearance;
use super::ranking::{Standing, Standings};
use super::record::{Outcome, Record};
use super::scoring::as_number;
use super::{Scoring, TieBreak};
use crate::tasks::report::{Cell, ReportRow, percent};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Rank,
    /// The number by which a crosstable's cells refer to the row.
    RowNumber,
    Name,
    Team,
    Rating,
    Points,
    Games,
    Count(Outcome),
    /// The games against the player in this row of the table, counting from 0.
    Opponent(usize),
    Round(u32),
    TieBreak(TieBreak),
    Performance,
    FittedRating,
    FittedError,
    RatingGroup,
    Score,
    TimeLosses,
    OtherForfeits,
}

impl Column {
    pub const TOTALS: [Self; 4] =
        [Self::Games, Self::Count(Outcome::Win), Self::Count(Outcome::Draw), Self::Count(Outcome::Loss)];

    pub fn heading(self) -> String {
        let heading = match self {
            Self::Opponent(row) => return (row + 1).to_string(),
            Self::Round(round) => return format!("R{round}"),
            Self::Rank => "#",
            Self::RowNumber => "No.",
            Self::Name => "Name",
            Self::Team => "Team",
            Self::Rating => "Rating",
            Self::Points => "Points",
            Self::Games => "Games",
            Self::Count(outcome) => ["Losses", "Draws", "Wins"][outcome as usize],
            Self::TieBreak(tie_break) => tie_break.heading().unwrap_or_default(),
            Self::Performance => "Perf",
            Self::FittedRating => "Fitted",
            Self::FittedError => "Error",
            Self::RatingGroup => "Group",
            Self::Score => "Score",
            Self::TimeLosses => "Time losses",
            Self::OtherForfeits => "Other forfeits",
        };
        heading.to_owned()
    }
}

fn optional(number: Option<impl ToString>) -> Cell {
    Cell::Number(number.map_or(String::new(), |number| number.to_string()))
}

/// A figure with one decimal, which is never `-0.0`.
fn tenths(figure: Option<f64>) -> Cell {
    optional(figure.map(|figure| format!("{:.1}", (figure * 10.0).round() / 10.0 + 0.0)))
}

/// A crosstable's cell for the games between two players. A few games are listed one by one, and more as a score.
fn meetings(record: &Record, scoring: Scoring) -> String {
    match record.listed() {
        Some(marks) => Vec::from_iter(marks.map(|mark| mark.sign())).join(" "),
        None => format!("{}/{}", as_number(scoring.total(record)), record.games()),
    }
}

impl Standings<'_> {
    pub fn table_rows(&self, columns: Vec<Column>) -> impl Iterator<Item = ReportRow> {
        self.rows.iter().map(move |standing| columns.iter().map(|&column| self.cell(standing, column)).collect())
    }

    fn cell(&self, standing: &Standing<'_>, column: Column) -> Cell {
        let scoring = self.regulations.scoring;
        let entrant = standing.entrant;
        let points = |points| Cell::Number(scoring.text(points));
        match column {
            Column::Rank => standing.rank.map_or(Cell::Number(String::new()), |rank| Cell::Count(rank as u64)),
            Column::RowNumber => optional(Some(self.row_numbers[standing.index as usize])),
            Column::Name => Cell::Text(entrant.name.clone()),
            Column::Team => Cell::Text(entrant.team().unwrap_or_default()),
            Column::Rating => optional(entrant.rating),
            Column::Points => points(standing.points),
            Column::Games => Cell::Count(entrant.record.games()),
            Column::Count(outcome) => Cell::Count(entrant.record.count(outcome)),
            Column::Opponent(row) => match self.rows.get(row).map(|other| other.index) {
                Some(other) if other == standing.index => Cell::Number("×".to_owned()),
                other => optional(
                    other.and_then(|other| entrant.against.get(&other)).map(|record| meetings(record, scoring)),
                ),
            },
            Column::Round(round) => {
                let games = Vec::from_iter(entrant.in_round(round).iter().map(|own| self.round_cell(own)));
                Cell::Number(if games.is_empty() { "-".to_owned() } else { games.join(" ") })
            }
            Column::TieBreak(tie_break) => match tie_break {
                TieBreak::BuchholzCut1 => points(standing.sums.buchholz_cut1),
                TieBreak::Buchholz => points(standing.sums.buchholz),
                TieBreak::SonnebornBerger => Cell::Number(scoring.product_text(standing.sums.sonneborn_berger)),
                TieBreak::Koya => points(standing.sums.koya),
                TieBreak::Direct => Cell::Number(String::new()),
                TieBreak::Wins => Cell::Count(entrant.record.count(Outcome::Win)),
                TieBreak::OpponentsRating => optional(entrant.rated.opponents_rating()),
            },
            Column::Performance => optional(entrant.rated.performance()),
            Column::FittedRating => tenths(standing.fitted.map(|fitted| fitted.rating)),
            Column::FittedError => tenths(standing.fitted.and_then(|fitted| fitted.error)),
            Column::RatingGroup => optional(standing.fitted.map(|fitted| fitted.group)),
            Column::Score => {
                let half_points = 2 * entrant.record.count(Outcome::Win) + entrant.record.count(Outcome::Draw);
                Cell::Number(percent(half_points, 2 * entrant.record.games()))
            }
            Column::TimeLosses => Cell::Count(entrant.time_losses),
            Column::OtherForfeits => Cell::Count(entrant.other_forfeits),
        }
    }

    /// A player's cell for one round, such as `18w1`, `5b½`, `7w+` for a forfeit or `+` for a bye.
    fn round_cell(&self, appearance: &Appearance) -> String {
        let color = appearance.color.pick('w', 'b');
        let opponent = appearance.opponent.map(|index| format!("{}{color}", self.row_numbers[index as usize]));
        opponent.unwrap_or_default() + appearance.mark.sign()
    }
}
