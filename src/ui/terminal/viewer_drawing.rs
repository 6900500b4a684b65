//! How `view` is drawn.

use std::io;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::{CHOSEN, Canvas, FAINT, PLAIN, STRONG, WARNING, indented, split_rows, width};
use super::frame::Frame;
use super::viewer::{Mode, Question};
use super::{Collection, ColorMode, GameCount, OpenedGame, Viewer};
use crate::finding::{grouped, printable};
use crate::presentation::game_display::evaluation_text;

const HELP: &str = "\
← →        a move back or forward
Home End   the start, the end of this line
↑ ↓        another variation, or another row
PgUp PgDn  scroll the text; or click a move
n p        the next or the previous game
Tab        the list of games
g          go to a game by its number
/          find words in tags, moves or comments
f          flip the board
q          quit";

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
        let place = format!("{} of {}{}", grouped(self.index + 1), grouped(count), if is_growing { "+" } else { "" });
        frame.draw_header(canvas, &title, &place);
        let origin =
            if *number == self.index + 1 { printable(file) } else { format!("{}, game {number}", printable(file)) };
        self.draw_footer(canvas, frame.footer, &origin);

        if matches!(self.mode, Mode::List) {
            return self.draw_list(canvas, Rect { y: 1, height: frame.footer.y - 1, ..frame.footer });
        }
        let list_rows = if count > 1 { count.min(u64::from(frame.panel.height / 4)) as u16 } else { 0 };
        let (list, rest) = split_rows(frame.panel, list_rows);
        self.draw_list(canvas, list)?;
        let (rule, rest) = split_rows(rest, list_rows.min(1));
        canvas.fill(rule, "─", FAINT);
        self.draw_game(canvas, &frame, rest);
        if matches!(self.mode, Mode::Help) {
            canvas.help(HELP);
        }
        Ok(())
    }

    fn draw_game(&mut self, canvas: &mut Canvas<'_>, frame: &Frame, mut panel: Rect) {
        let Some(OpenedGame { game, step: index, viewer, .. }) = &self.opened else { return };
        if let Some(step) = game.steps.get(*index) {
            frame.draw_board(canvas, &step.diagram(*viewer), &game.heading.players, step);
            let opening = step.opening.or(game.opening().filter(|_| *index == 0)).map(|opening| opening.to_string());
            // These two rows are reserved throughout the game, so that the text does not jump.
            if game.steps.iter().any(|step| step.opening.is_some() || step.evaluation.is_some()) {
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
            let heading = self.games.heading(index)?;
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
        let (text, style) = match (&self.mode, &self.message) {
            (Mode::Asking(Question::Words, typed), _) => (format!("Find: {}▏", printable(typed)), STRONG),
            (Mode::Asking(Question::Number, typed), _) => (format!("Go to game: {}▏", printable(typed)), STRONG),
            (Mode::Searching(search), _) => (format!("Searching game {}; Esc stops", grouped(search.next)), PLAIN),
            (_, Some(message)) => (message.clone(), WARNING),
            (Mode::List, _) => ("↑↓ choose  Enter open  / find  q quit".to_owned(), FAINT),
            _ => ("←→ moves  ↑↓ lines  n p games  ? help  q quit".to_owned(), FAINT),
        };
        let has_room = width(&text).saturating_add(width(origin)) < area.width - 1;
        canvas.write_ends(area, (&text, style), (if has_room { origin } else { "" }, FAINT));
    }
}
