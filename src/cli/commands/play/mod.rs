mod arguments;
mod dialogue;
#[cfg(feature = "viewer")]
mod on_screen;
mod opponent;
mod scoresheet;

use crate::chess::rules::Color;
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::game::arbiter::{Arbiter, Rules};
use crate::pgn::syntax::GameResult;
pub(super) use arguments::Arguments;
use dialogue::Dialogue;
use opponent::Opponent;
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
    let mut opponent = Opponent::start(arguments, arbiter.history.start(), &sheet.heading().names)?;
    if let Some(opponent) = &opponent {
        (arbiter.engine_side, dialogue.viewer) = (Some(opponent.side), !opponent.side);
        sheet.name_if_nameless(opponent.side, opponent.name())?;
    }
    sheet.save(&arbiter, console)?;
    match () {
        #[cfg(feature = "viewer")]
        () if on_screen::is_wanted(arguments) => {
            (arbiter, dialogue.viewer) =
                on_screen::play(arbiter, dialogue.viewer, opponent.as_mut(), &mut sheet, console)?;
            dialogue.show(&mut arbiter, None)?;
        }
        () => dialogue.play(&mut arbiter, opponent.as_mut(), &mut sheet)?,
    }
    if let Some(announcement) = arbiter.announcement() {
        dialogue.say(&console.paint(None).bold(announcement))?;
    }
    Ok(Exit::Success)
}
