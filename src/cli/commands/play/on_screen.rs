//! A game on a board that fills the terminal.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::Arguments;
use super::game_file::GameFile;
use super::opponent::Opponent;
use crate::chess::rules::{Color, History};
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::terminal::Terminal;
use crate::game::arbiter::Arbiter;
use crate::tasks::review::PositionAnalysis;
use crate::ui::terminal::{Flow, Input, PlayScreen};

pub(super) fn is_wanted(arguments: &Arguments) -> bool {
    !arguments.plain && io::stdin().is_terminal() && Terminal::is_there()
}

/// Plays until the user quits. Returns the game as it was left, and the side that was then at the bottom of the board.
pub(super) fn play(
    arbiter: Arbiter,
    viewer: Color,
    mut opponent: Option<&mut Opponent>,
    game_file: &mut GameFile,
    console: &Console,
) -> Result<(Arbiter, Color), Failure> {
    let mut screen = PlayScreen::new(arbiter, game_file.heading().players, viewer);
    let mut terminal = Terminal::take_over(console)?;
    let mut typed_ahead = VecDeque::new();
    loop {
        terminal.draw(|buffer, look| {
            screen.draw(buffer, look);
            Ok(())
        })?;
        if let Some(opponent) = opponent.as_mut().filter(|opponent| opponent.is_to_move(&screen.arbiter)) {
            let Some(evaluated) = think(opponent, &screen.arbiter.history, &mut terminal, &mut typed_ahead)? else {
                break;
            };
            let reply = opponent.act(&evaluated, &mut screen.arbiter);
            screen.show(reply);
        } else {
            let input =
                typed_ahead.pop_front().map_or_else(|| terminal.input(Terminal::IDLE), |input| Ok(Some(input)))?;
            if input.is_some_and(|input| screen.take(input) == Flow::Quit) {
                break;
            }
        }
        game_file.save(&screen.arbiter, console)?;
    }
    let viewer = screen.viewer();
    Ok((screen.arbiter, viewer))
}

/// Lets the engine think while watching the keyboard. Returns `None` if the user interrupts. Any other input is added
/// to `kept`, to be handled afterwards.
fn think(
    opponent: &mut Opponent,
    history: &History,
    terminal: &mut Terminal,
    kept: &mut VecDeque<Input>,
) -> io::Result<Option<PositionAnalysis>> {
    let should_stop = opponent.should_stop.clone();
    std::thread::scope(|scope| {
        let thinking = scope.spawn(|| opponent.think(history));
        while !thinking.is_finished() {
            match terminal.input(Duration::from_millis(10)) {
                Ok(Some(Input::Interrupt)) | Err(_) => {
                    should_stop.store(true, Ordering::Relaxed);
                    return Ok(None);
                }
                Ok(input) => kept.extend(input),
            }
        }
        thinking.join().ok().transpose()
    })
}
