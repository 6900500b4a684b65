//! How `view` is drawn.

use std::io;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::{CHOSEN, Canvas, FAINT, PLAIN, STRONG, WARNING, indented, split_rows, width};
use super::frame::Frame;
use super::pointing::dots;
use super::viewer::{Mode, Question};
use super::{Collection, ColorMode, GameCount, OpenedGame, Viewer};
use crate::finding::{grouped, printable};
use crate::presentation::diagram::Diagram;
use crate::presentation::game_display::{Heading, evaluation_text};

const HELP: &str = "\
← → Home End  move; ↑ ↓ other lines; r main line
n p g Tab /   next, previous, number, list, find
m or a click  play moves; R corrects this move
c a t         comment, signs (!? +-), tags
P x X u       promote, delete move or line, undo
e l           pause the engine; add its line
1-9 Esc       open a reference game; leave it
f F PgUp PgDn flip, show the FEN, scroll
s S q         save, save as, quit; U restores edits";

/// The text keeps so many rows, whatever else the panel has to show.
const MIN_TEXT_ROWS: u16 = 4;
/// With an engine or a reference, a panel with fewer rows has no room for the list of games.
const ROWS_FOR_EVERYTHING: u16 = 32;

/// A list that is narrower than this has no room to show events.
const WIDE_LIST: u16 = 66;

impl<C: Collection> Viewer<C> {
    pub fn draw(&mut self, buffer: &mut Buffer, look: ColorMode) -> io::Result<()> {
        let canvas = &mut Canvas { buffer, look };
        let Some(frame) = Frame::fit(canvas) else { return Ok(()) };
        let GameCount { count, is_growing } = self.games.extent();
        let Some(OpenedGame { game, file, number, .. }) = &self.opened else {
            frame.draw_header(canvas, "Looking for the first game…", "");
            canvas.write(frame.footer, "q quit", FAINT);
            return Ok(());
        };
        let title = [game.heading.title_or(*number), game.heading.result.clone(), game.heading.occasion.clone()];
        let title = Vec::from_iter(title.into_iter().filter(|part| !part.is_empty())).join("  ");
        let is_example = self.left_for_example.is_some();
        let place = if is_example {
            "from the reference".to_owned()
        } else {
            let unsaved = if self.edits.unsaved().next().is_some() { "unsaved  " } else { "" };
            format!("{unsaved}{} of {}{}", grouped(self.index + 1), grouped(count), if is_growing { "+" } else { "" })
        };
        frame.draw_header(canvas, &title, &place);
        let is_numbered = !is_example && *number != self.index + 1;
        let origin = if is_numbered { format!("{}, game {number}", printable(file)) } else { printable(file) };
        self.draw_footer(canvas, frame.footer, &origin);
        self.offers.clear();
        self.board = None;

        if matches!(self.mode, Mode::List) {
            return self.draw_list(canvas, Rect { y: 1, height: frame.footer.y - 1, ..frame.footer });
        }
        let has_room = self.engine.is_none() && self.reference.is_none() || frame.panel.height >= ROWS_FOR_EVERYTHING;
        let list_rows = if count > 1 && has_room { count.min(u64::from(frame.panel.height / 4)) as u16 } else { 0 };
        let (list, rest) = split_rows(frame.panel, list_rows);
        self.draw_list(canvas, list)?;
        let (rule, rest) = split_rows(rest, list_rows.min(1));
        canvas.fill(rule, "─", FAINT);
        let rest = self.draw_panels(canvas, rest);
        self.draw_game(canvas, &frame, rest);
        match &self.mode {
            Mode::Help => canvas.help(HELP),
            Mode::Tags(form) => form.draw(canvas),
            _ => {}
        }
        self.draw_long_message(canvas, frame.footer);
        Ok(())
    }

    /// Draws the engine and the reference at the bottom of an area, and returns what is left above them. Their heights
    /// do not depend on what they say, so that nothing jumps.
    fn draw_panels(&mut self, canvas: &mut Canvas<'_>, area: Rect) -> Rect {
        let Some(position) = self.position() else { return area };
        let spare = area.height.saturating_sub(MIN_TEXT_ROWS);
        let engine_rows = self.engine.as_ref().map_or(0, |engine| (1 + engine.rows.max(2)).min(spare / 2));
        let reference_rows = self.reference.as_ref().map_or(0, |_| ((area.height - engine_rows) / 2).min(19));
        let (text, panels) = split_rows(area, area.height - engine_rows - reference_rows);
        let (upper, lower) = split_rows(panels, engine_rows);
        let is_paused = self.is_engine_paused;
        self.offers.extend(self.engine.iter().flat_map(|engine| engine.draw(canvas, upper, &position, is_paused)));
        self.offers.extend(self.reference.iter().flat_map(|reference| reference.draw(canvas, lower, &position)));
        text
    }

    /// The message, if the footer is too short for it or is taken by a prompt.
    fn long_message(&self, footer: Rect) -> Option<&str> {
        self.message
            .as_deref()
            .filter(|message| width(message) >= footer.width || matches!(self.mode, Mode::Asking(..)))
    }

    fn draw_long_message(&self, canvas: &mut Canvas<'_>, footer: Rect) {
        let lines =
            self.long_message(footer).map_or(Vec::new(), |message| textwrap::wrap(message, usize::from(footer.width)));
        for (line, y) in lines.iter().rev().zip((1..footer.y).rev()) {
            canvas.clear(Rect { x: 0, y, width: footer.width + 2, height: 1 });
            canvas.write(Rect { y, ..footer }, line, WARNING);
        }
    }

    fn draw_game(&mut self, canvas: &mut Canvas<'_>, frame: &Frame, mut panel: Rect) {
        let Some(OpenedGame { game, step: index, viewer, .. }) = &self.opened else { return };
        if let Some(step) = game.steps.get(*index) {
            let selected = dots(&step.position, self.selected.map(|(square, _)| square));
            frame.draw_board(canvas, &Diagram { selected, ..step.diagram(*viewer) }, &game.heading.players, step);
            self.board = Some(frame.board);
            let best =
                self.engine.as_ref().and_then(|engine| engine.lines_at(&step.position)?.lines.first()?.advantage);
            if let Some(share) = best.map(|advantage| advantage.win_percent() / 100.0).or(step.whites_share()) {
                frame.draw_bar(canvas, share, *viewer);
            }
            let opening = step.opening.or(game.opening().filter(|_| *index == 0)).map(|opening| opening.to_string());
            // These two rows are reserved throughout the game, so that the text does not jump.
            if game.steps.iter().any(|step| step.opening.is_some() || step.evaluation.is_some())
                && panel.height > MIN_TEXT_ROWS
            {
                let facts;
                (facts, panel) = split_rows(panel, 2);
                let evaluation = step.evaluation.map(evaluation_text).unwrap_or_default();
                let opening = opening.unwrap_or_default();
                let mut lines = textwrap::wrap(&opening, usize::from(facts.width - 7)).into_iter();
                canvas.write_ends(facts, (&lines.next().unwrap_or_default(), FAINT), (&evaluation, STRONG));
                canvas.write(split_rows(facts, 1).1, &Vec::from_iter(lines).join(" "), FAINT);
            }
        }
        self.text.draw(canvas, panel, game, *index);
    }

    fn draw_list(&mut self, canvas: &mut Canvas<'_>, area: Rect) -> io::Result<()> {
        let count = self.games.extent().count;
        let rows = u64::from(area.height);
        let first = self.index.saturating_sub(rows / 2).min(count.saturating_sub(rows));
        self.list = (area, first);
        let digits = width(&grouped((first + rows).min(count)));
        for (index, row) in (first..count).zip(area.rows()) {
            let heading =
                self.edits.get(index).map_or_else(|| self.games.heading(index), |game| Ok(Heading::of(game)))?;
            let (style, aside) = if index == self.index { (CHOSEN, CHOSEN) } else { (PLAIN, FAINT) };
            canvas.fill(row, " ", style);
            canvas.write(row, &format!("{:>1$}", grouped(index + 1), usize::from(digits)), aside);
            let rest = indented(row, digits + 1);
            let names =
                if area.width < WIDE_LIST { rest } else { Rect { width: (rest.width * 3 / 5).min(56), ..rest } };
            canvas.write_ends(names, (&heading.title_or(index + 1), style), (&format!("{:3}", heading.result), style));
            canvas.write(indented(rest, names.width + 2), &heading.occasion, aside);
        }
        Ok(())
    }

    fn draw_footer(&self, canvas: &mut Canvas<'_>, area: Rect, origin: &str) {
        let message = self.message.as_ref().filter(|_| self.long_message(area).is_none());
        let hint = |text: &str| (text.to_owned(), FAINT);
        let (text, style) = match (&self.mode, message) {
            (Mode::Asking(question, typed), _) => {
                let prompt = match question {
                    Question::Words => "Find",
                    Question::Number => "Go to game",
                    Question::Moves => "Moves",
                    Question::Correction => "In place of this move",
                    Question::Comment => "Comment",
                    Question::Signs => "Signs",
                    Question::FileName { .. } => "Save as",
                };
                (format!("{prompt}: {}", typed.shown(area.width.saturating_sub(width(prompt) + 2))), STRONG)
            }
            (Mode::Searching(search), _) => (format!("Searching game {}; Esc stops", grouped(search.next)), PLAIN),
            (Mode::Quitting, _) => ("Not saved: s saves and quits, d discards, Esc stays".to_owned(), WARNING),
            (Mode::Promoting(_), _) => ("Promote to q, r, b or n; another click is a queen".to_owned(), STRONG),
            (_, Some(message)) => (message.clone(), WARNING),
            (Mode::Tags(_), _) => hint("Enter next tag  ↑↓ choose  Esc done"),
            (Mode::List, _) => hint("↑↓ choose  Enter open  / find  q quit"),
            _ if self.left_for_example.is_some() => hint("←→ moves  Esc back to your game  ? help"),
            _ => hint("←→ moves  m play  c comment  s save  ? help  q quit"),
        };
        let has_room = width(&text).saturating_add(width(origin)) < area.width - 1;
        canvas.write_ends(area, (&text, style), (if has_room { origin } else { "" }, FAINT));
    }
}
