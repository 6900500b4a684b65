//! The panels in which the engine and the reference say what they know of the position.

use ratatui::layout::Rect;

use super::canvas::{Canvas, FAINT, PLAIN, STRONG, WARNING, indented};
use crate::chess::notation::{numbered_line, san};
use crate::chess::rules::{Move, Position};
use crate::finding::{counted, grouped, printable};
use crate::tasks::analysis::BestLines;
use crate::tasks::report::{NamedGame, PlayedMove};
use crate::tasks::review::{PositionAnalysis, advantage_text};

/// How much of an engine's line is shown, and is added to the game.
pub(super) const MAX_LINE_PLIES: usize = 12;

#[derive(Debug, Clone, Default)]
pub(crate) struct EnginePanel {
    pub name: String,
    /// How many lines it has been asked for.
    pub rows: u16,
    /// The position that it has last spoken of, with its lines.
    pub found: Option<(Position, BestLines)>,
    /// Why it is not running.
    pub fault: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ReferencePanel {
    /// The position that the rest is about.
    pub position: Option<Position>,
    /// How many games reach it, unless the reference is only books.
    pub games: Option<u64>,
    pub moves: Vec<PlayedMove>,
    /// The moves of the books, each with its share of its book's weight in per cent.
    pub book_moves: Vec<(Move, f64)>,
    pub examples: Vec<NamedGame>,
    pub is_complete: bool,
    pub fault: Option<String>,
}

/// What a click on a row of a panel does.
#[derive(Debug, Clone)]
pub(super) enum Offer {
    Moves(Vec<Move>),
    Example(usize),
}

fn draw_title(canvas: &mut Canvas<'_>, row: Rect, title: &str) {
    canvas.fill(row, "─", FAINT);
    canvas.write(row, &format!("{title} "), FAINT);
}

fn draw_fault(canvas: &mut Canvas<'_>, rows: impl Iterator<Item = Rect>, fault: &str, columns: u16) {
    let fault = printable(fault);
    rows.zip(textwrap::wrap(&fault, usize::from(columns)))
        .for_each(|(row, line)| _ = canvas.write(row, &line, WARNING));
}

impl EnginePanel {
    pub(super) fn lines_at(&self, position: &Position) -> Option<&BestLines> {
        self.found.as_ref().filter(|(own, _)| own == position).map(|(_, lines)| lines)
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        position: &Position,
        is_paused: bool,
    ) -> Vec<(Rect, Offer)> {
        let mut rows = area.rows();
        let found = self.lines_at(position);
        let state = match found.and_then(|found| found.depth) {
            _ if self.fault.is_some() => "stopped; e restarts".to_owned(),
            _ if is_paused => "paused".to_owned(),
            _ if !position.has_legal_move() => "no move".to_owned(),
            Some(depth) => format!("depth {depth}"),
            None => "thinking".to_owned(),
        };
        let name = String::from_iter(self.name.chars().take(usize::from(area.width).saturating_sub(state.len() + 3)));
        rows.next().into_iter().for_each(|row| draw_title(canvas, row, &format!("{name}, {state}")));
        if let Some(fault) = &self.fault {
            draw_fault(canvas, rows, fault, area.width);
            return Vec::new();
        }
        let draw_line = |(row, line): (Rect, &PositionAnalysis)| {
            let moves = &line.line[..line.line.len().min(MAX_LINE_PLIES)];
            canvas.write(row, &format!("{:>5}", line.advantage.map(advantage_text).unwrap_or_default()), STRONG);
            canvas.write(indented(row, 6), &numbered_line(position, moves), PLAIN);
            (row, Offer::Moves(moves.to_vec()))
        };
        rows.zip(found.into_iter().flat_map(|found| &found.lines)).map(draw_line).collect()
    }
}

impl ReferencePanel {
    pub(super) fn is_about(&self, position: &Position) -> bool {
        self.position.is_some_and(|own| own.repeats(position))
    }

    pub(super) fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, position: &Position) -> Vec<(Rect, Offer)> {
        let mut rows = area.rows();
        let Some(title) = rows.next() else { return Vec::new() };
        if let Some(fault) = &self.fault {
            draw_title(canvas, title, "Reference");
            draw_fault(canvas, rows, fault, area.width);
            return Vec::new();
        }
        if !self.is_about(position) {
            draw_title(canvas, title, "Reference, searching");
            return Vec::new();
        }
        let mut moves = Vec::from_iter(self.moves.iter().map(|own| own.played));
        for &(played, _) in &self.book_moves {
            moves.extend((!moves.contains(&played)).then_some(played));
        }
        let room = usize::from(area.height - 1);
        let examples = self.examples.len().min((room / 3).max(room.saturating_sub(moves.len())));
        let shown = moves.len().min(room - examples);
        let games = self.games.map_or("Book".to_owned(), |games| counted(games, "game"));
        let state = match moves.len() {
            _ if !self.is_complete => " so far".to_owned(),
            all if all > shown => format!(", {shown} of {all} moves"),
            0 if self.games.is_none() => ", no move".to_owned(),
            _ => String::new(),
        };
        draw_title(canvas, title, &(games + &state));
        let mut offers = Vec::new();
        for (&played, row) in moves[..shown].iter().zip(rows.by_ref()) {
            canvas.write(row, &san(position, played), STRONG);
            canvas.write(indented(row, 7), &self.figures_of(played, row.width), PLAIN);
            offers.push((row, Offer::Moves(vec![played])));
        }
        for ((number, game), row) in (1..).zip(&self.examples[..examples]).zip(rows) {
            let heading = &game.heading;
            let title = if row.width >= 60 && heading.has_players {
                heading.players.join(" – ")
            } else {
                heading.title_or(number)
            };
            canvas.write_ends(row, (&format!("{number} {title}"), FAINT), (&heading.result, FAINT));
            offers.push((row, Offer::Example(number as usize - 1)));
        }
        offers
    }

    /// A move's games, White's score in them, and its share in the book.
    fn figures_of(&self, played: Move, columns: u16) -> String {
        let mut parts = Vec::new();
        if let Some(&PlayedMove { games, results, .. }) = self.moves.iter().find(|own| own.played == played) {
            let [wins, draws, losses] = results;
            let score = (100 * (2 * wins + draws) + wins + draws + losses).checked_div(2 * (wins + draws + losses));
            parts.push(format!("{:>9}", grouped(games)));
            parts.extend(score.map(|score| format!("White{score:>4}%")));
            parts.extend(
                (columns >= 64).then(|| format!("+{} ={} -{}", grouped(wins), grouped(draws), grouped(losses))),
            );
        }
        parts.extend(self.book_moves.iter().find(|own| own.0 == played).map(|(_, share)| format!("book {share:.0}%")));
        parts.join("  ")
    }
}
