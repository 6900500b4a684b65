mod arguments;
mod dialogue;
#[cfg(feature = "viewer")]
mod on_screen;
mod scoresheet;

use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::pgn::GameResult;
use crate::play::{Arbiter, Rules};
use crate::rules::Color;
pub(super) use arguments::Arguments;
use dialogue::Dialogue;
use scoresheet::Scoresheet;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let mut sheet = Scoresheet::open(arguments, console)?;
    let rules = if arguments.tournament { Rules::Tournament } else { Rules::Friendly };
    let mut arbiter = Arbiter::new(sheet.history(), rules, arguments.text.lang);
    let mut dialogue = Dialogue { arguments, console, viewer: Color::White };
    if sheet.outcome() != GameResult::Unknown {
        dialogue.show(&mut arbiter, None)?;
        dialogue.say(&format!("This game is already over: {}.", sheet.outcome()))?;
        return Ok(Exit::Success);
    }
    sheet.save(&arbiter, console)?;
    match () {
        #[cfg(feature = "viewer")]
        () if on_screen::is_wanted(arguments) => {
            (arbiter, dialogue.viewer) = on_screen::play(arbiter, dialogue.viewer, &mut sheet, console)?;
            dialogue.show(&mut arbiter, None)?;
        }
        () => dialogue.play(&mut arbiter, &mut sheet)?,
    }
    if let Some(announcement) = arbiter.announcement() {
        dialogue.say(&console.paint(None).bold(announcement))?;
    }
    Ok(Exit::Success)
}
