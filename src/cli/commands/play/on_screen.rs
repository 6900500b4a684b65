//! A game on a board that fills the terminal.

use std::io::{self, IsTerminal};

use super::Arguments;
use super::scoresheet::Scoresheet;
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::terminal::Terminal;
use crate::play::Arbiter;
use crate::rules::Color;
use crate::screen::{Flow, PlayScreen};

pub(super) fn is_wanted(arguments: &Arguments) -> bool {
    !arguments.plain && io::stdin().is_terminal() && Terminal::is_there()
}

/// Gives the game as it was left, and the side that was then at the bottom.
pub(super) fn play(
    arbiter: Arbiter,
    viewer: Color,
    sheet: &mut Scoresheet,
    console: &Console,
) -> Result<(Arbiter, Color), Failure> {
    let (mut screen, mut terminal) = (PlayScreen::new(arbiter, sheet.players(), viewer), Terminal::take_over(console)?);
    loop {
        terminal.draw(|buffer, look| {
            screen.draw(buffer, look);
            Ok(())
        })?;
        if terminal.input(Terminal::IDLE)?.is_some_and(|input| screen.take(input) == Flow::Quit) {
            let viewer = screen.viewer();
            return Ok((screen.arbiter, viewer));
        }
        sheet.save(&screen.arbiter, console)?;
    }
}
