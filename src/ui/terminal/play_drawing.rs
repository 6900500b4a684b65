//! How `play` is drawn.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::{Canvas, FAINT, PLAIN, STRONG, WARNING, indented, split_rows, width};
use super::frame::Frame;
use super::play_screen::{Button, Dialog};
use super::{ColorMode, PlayScreen};
use crate::chess::notation::move_label;
use crate::chess::rules::Move;
use crate::game::arbiter::{HELP, PlayRules, Request, situation};
use crate::sorting::SharedSort;

impl PlayScreen {
    pub fn draw(&mut self, buffer: &mut Buffer, look: ColorMode) {
        let canvas = &mut Canvas { buffer, look };
        let frame = Frame::fit(canvas);
        self.board = frame.map(|frame| frame.board);
        self.buttons = Vec::new();
        let (Some(frame), Some(step)) = (frame, self.shown.steps.last()) else { return };
        let opening = step.opening.map(|opening| opening.to_string());
        let rules = if self.arbiter.rules == PlayRules::Tournament { "Tournament rules" } else { "" };
        frame.draw_header(canvas, &opening.unwrap_or_else(|| self.players.join(" – ")), rules);
        frame.draw_board(canvas, &self.diagram(), &self.players, step);
        self.draw_panel(canvas, frame.panel);
        if self.arbiter.conclusion.is_some() && self.typed.is_empty() {
            canvas.write(frame.footer, "q quits", FAINT);
        } else if self.arbiter.engine_side == Some(self.arbiter.position.turn()) {
            canvas.write_ends(frame.footer, ("The engine is thinking", STRONG), ("Ctrl-C quits", FAINT));
        } else {
            let prompt = format!("{} {}▏", move_label(&self.arbiter.position), self.typed);
            let advice = if self.typed.is_empty() { "Click a piece, or type a move or help" } else { "" };
            canvas.write_ends(frame.footer, (&prompt, STRONG), (advice, FAINT));
        }
        self.draw_dialog(canvas, frame.board.area());
    }

    fn draw_panel(&mut self, canvas: &mut Canvas<'_>, panel: Rect) {
        let ending = self.arbiter.ending();
        let state = self.arbiter.announcement().unwrap_or_else(|| situation(&self.arbiter.position, ending));
        let said = [(self.message.clone().unwrap_or_default(), WARNING), (state, STRONG)];
        let mut lines = Vec::new();
        for (text, style) in said.iter().filter(|(text, _)| !text.is_empty()) {
            lines.extend(textwrap::wrap(text, usize::from(panel.width)).into_iter().map(|line| (line, *style)));
        }
        let (upper, lower) = split_rows(panel, panel.height - 2);
        let (moves, words) = split_rows(upper, upper.height.saturating_sub(lines.len() as u16 + 2).max(1));
        self.text.draw(canvas, moves, &self.shown, self.shown.steps.len() - 1);
        let (rule, words) = split_rows(words, 1);
        canvas.fill(rule, "─", FAINT);
        words.rows().zip(lines).for_each(|(row, (line, style))| _ = canvas.write(row, &line, style));
        self.draw_buttons(canvas, lower, &self.offered_buttons());
    }

    fn offered_buttons(&self) -> Vec<(String, Button)> {
        let is_friendly = self.arbiter.rules == PlayRules::Friendly;
        let is_on = self.arbiter.conclusion.is_none();
        let has_offer = self.arbiter.offer().is_some() && self.arbiter.engine_side.is_none();
        // Accept is in a different place from Draw, so that a double click on Draw does not accept the offer.
        let all = [
            (is_on && has_offer, "Accept", Button::Ask(Request::Accept)),
            (is_friendly, "Undo", Button::Ask(Request::Undo)),
            (is_on && !is_friendly, "Claim", Button::Ask(Request::Claim(None))),
            (true, "Flip", Button::Ask(Request::Flip)),
            (is_on && !has_offer, "Draw", Button::Ask(Request::OfferDraw)),
            (is_on, "Resign", Button::ConfirmResignation),
            (true, "Quit", Button::Ask(Request::Quit)),
        ];
        all.into_iter()
            .filter(|(is_offered, ..)| *is_offered)
            .map(|(_, label, button)| (label.to_owned(), button))
            .collect()
    }

    fn draw_buttons(&mut self, canvas: &mut Canvas<'_>, mut row: Rect, buttons: &[(String, Button)]) {
        let padding = if row_width(buttons) <= row.width { " " } else { "" };
        for (label, button) in buttons {
            let area = canvas.write(row, &format!("{padding}{label}{padding}"), PLAIN.reversed());
            self.buttons.push((area, *button));
            row = indented(row, area.width + 1);
        }
    }

    fn draw_dialog(&mut self, canvas: &mut Canvas<'_>, board: Rect) {
        let Some(dialog) = self.dialog.clone() else { return };
        self.buttons.clear();
        let (title, buttons) = match dialog {
            Dialog::Help => return canvas.help(HELP),
            Dialog::Promotion(mut moves) => {
                moves.shared_sort_by_key(|played| std::cmp::Reverse(played.promotion()));
                let labelled = |played: Move| {
                    let role = played.promotion()?;
                    Some((format!("{} {role}", char::from(role.letter())), Button::Play(played)))
                };
                ("Promote to".to_owned(), moves.into_iter().filter_map(labelled).collect())
            }
            Dialog::Resignation => (
                format!("{} resigns?", self.arbiter.position.turn()),
                vec![("y Resign".to_owned(), Button::Ask(Request::Resign)), ("n Play on".to_owned(), Button::Cancel)],
            ),
        };
        let inside = canvas.dialog(board, &title, (row_width(&buttons), 3));
        self.draw_buttons(canvas, split_rows(inside, 1).1, &buttons);
    }
}

fn row_width(buttons: &[(String, Button)]) -> u16 {
    buttons.iter().map(|(label, _)| width(label) + 3).sum::<u16>() - 1
}
