//! Reading the opening books and repertoires that options name.

use std::path::Path;

use super::arguments::{GameArgs, InputArgs, RulesArgs, TextArgs};
use super::console::Console;
use super::exit::{Exit, Failure};
use super::session::Session;
use crate::chess::rules::Rules;
use crate::formats::export::Book;
use crate::pgn::replay::Depth;
use crate::runtime::pipeline::{InputGame, Job, Needs, Takes, VariantUse};
use crate::tasks::review::RepertoireLines;

/// A Polyglot book has no header, so only its name tells what it is.
pub(super) fn is_book(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin"))
}

pub(super) fn read_book(path: &Path) -> Result<Book, Failure> {
    let name = path.display();
    let bytes = std::fs::read(path).map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
    Book::read(&bytes).ok_or_else(|| Failure::new(format!("{name} is not a Polyglot book, or is cut short")))
}

/// Returns the lines, and the status that any skipped game has set.
pub(super) fn read_repertoire(
    file: &Path,
    text: TextArgs,
    rules: Rules,
    console: &Console,
) -> Result<(RepertoireLines, Exit), Failure> {
    let input = InputArgs { rules: RulesArgs { usual: rules }, ..InputArgs::default() };
    let games = GameArgs { files: vec![file.to_owned()], text, input, ..GameArgs::default() };
    let mut session = Session::open("review", &games, console)?;
    let mut lines = RepertoireLines::default();
    session.gather(ReadRepertoire, |batch| lines.merge(batch))?;
    match session.finish([], Exit::Success)? {
        exit if exit == Exit::JobNotDone || lines.is_empty() => {
            Err(Failure::new(format!("no repertoire could be read from {}", file.display())))
        }
        exit => Ok((lines, exit)),
    }
}

struct ReadRepertoire;

impl Job for ReadRepertoire {
    type Batch = RepertoireLines;

    fn needs(&self) -> Needs {
        Needs { variant_use: VariantUse::One, takes: Takes::LegalGames, ..Needs::new(Depth::Annotations) }
    }

    fn game(&self, lines: &mut RepertoireLines, input: &InputGame<'_>) {
        lines.add(&input.facts.game);
    }
}
