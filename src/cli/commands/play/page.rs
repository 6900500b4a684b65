//! Writing the game as a web page, on which two people then play it.

use std::io::Write;
use std::path::Path;

use super::arguments::Arguments;
use super::game_file::GameFile;
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::game::arbiter::PlayRules;
use crate::pgn::syntax::KnownTag;
use crate::runtime::engine::Purpose;
use crate::ui::web::play_page;

pub(super) fn is_wanted(output: &Path) -> bool {
    output.extension().is_some_and(|own| own.eq_ignore_ascii_case("html") || own.eq_ignore_ascii_case("htm"))
}

pub(super) fn write(arguments: &Arguments, rules: PlayRules, path: &Path, console: &Console) -> CommandResult {
    if arguments.engine.settings(Purpose::Analysis).is_some() {
        return Err(Failure::new("a page is for two people, and cannot run an engine; leave out --engine or -o"));
    }
    if arguments.source.iter().any(|source| same_file::is_same_file(source, path).unwrap_or(false)) {
        return Err(Failure::new(format!("{} holds the game, and will not be replaced by a page", path.display())));
    }
    let mut game = GameFile::open(arguments, None, console)?.scoresheet.game;
    if arguments.typed_start().is_some() {
        game.remove_tag(KnownTag::Date.name())?;
    }
    let mut output = console.output(Some(path))?;
    output.write_all(play_page(&game, rules, arguments.text.lang)?.as_bytes())?;
    output.commit()?;
    console.tell(&format!("Open {} in a browser to play.", path.display()));
    Ok(Exit::Success)
}
