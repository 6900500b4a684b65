//! The `play` command, which runs a game between two people or against an engine.

mod arguments;
mod dialogue;
mod game_file;
#[cfg(feature = "viewer")]
mod on_screen;
mod opponent;
mod page;

use crate::chess::rules::Color;
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::game::arbiter::{Arbiter, PlayRules};
use crate::pgn::syntax::GameResult;
pub(super) use arguments::Arguments;
use dialogue::Dialogue;
use game_file::GameFile;
use opponent::Opponent;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let rules = if arguments.tournament { PlayRules::Tournament } else { PlayRules::Friendly };
    if let Some(path) = arguments.output.as_deref().filter(|path| page::is_wanted(path)) {
        return page::write(arguments, rules, path, console);
    }
    let mut game_file = GameFile::open(arguments, arguments.output.as_deref(), console)?;
    let mut arbiter = Arbiter::new(game_file.scoresheet.history(), rules, arguments.text.lang);
    let mut dialogue = Dialogue { arguments, console, viewer: Color::White };
    if game_file.scoresheet.game.game_result() != GameResult::Unknown {
        dialogue.show(&mut arbiter, None)?;
        dialogue.say(&format!("This game is already over: {}.", game_file.scoresheet.game.game_result()))?;
        return Ok(Exit::Success);
    }
    let mut opponent = Opponent::start(arguments, arbiter.history.start(), &game_file.heading().names)?;
    if let Some(opponent) = &opponent {
        arbiter.engine_side = Some(opponent.side);
        dialogue.viewer = !opponent.side;
        game_file.scoresheet.name_if_nameless(opponent.side, opponent.name())?;
    }
    game_file.save(&arbiter, console)?;
    match () {
        #[cfg(feature = "viewer")]
        () if on_screen::is_wanted(arguments) => {
            (arbiter, dialogue.viewer) =
                on_screen::play(arbiter, dialogue.viewer, opponent.as_mut(), &mut game_file, console)?;
            dialogue.show(&mut arbiter, None)?;
        }
        () => dialogue.play(&mut arbiter, opponent.as_mut(), &mut game_file)?,
    }
    if let Some(announcement) = arbiter.announcement() {
        dialogue.say(&console.paint(None).bold(announcement))?;
    }
    Ok(Exit::Success)
}
