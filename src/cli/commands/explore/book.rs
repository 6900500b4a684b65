//! Listing the moves of a Polyglot book.

use serde::Serialize;

use super::{Arguments, Format};
use crate::chess::rules::History;
use crate::cli::books::read_book;
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::{check_extension, format_name};
use crate::cli::reports::{self, Report};
use crate::runtime::io::is_same_output;
use crate::tasks::report::{BookReport, Medium, Page, Table};

pub(super) fn run(arguments: &Arguments, approach: &History, format: Format, console: &Console) -> CommandResult {
    let [path] = &arguments.games.files[..] else {
        return Err(Failure::new("a book is explored by itself; give no other file with it"));
    };
    let mut selection = arguments.games.selection.clone();
    // For a book, this option only names the position.
    selection.position = None;
    let is_about_games = arguments.side.is_some() || arguments.within.is_some() || arguments.examples.is_some();
    if is_about_games
        || arguments.min_games > 1
        || selection.resolve(arguments.games.text.lang, approach.start().rules(), console)?.is_partial()
    {
        return Err(Failure::new("a book holds no games, so none can be selected, counted or named"));
    }
    let output = arguments.output.path();
    let name = format_name(&format);
    let format = match format {
        _ if output.is_some_and(|output| is_same_output(output, path)) => {
            return Err(Failure::new(format!("{} is the book, and will not be replaced", path.display())));
        }
        Format::Text => reports::Format::Text,
        Format::Json => reports::Format::Json,
        Format::Csv => reports::Format::Csv,
        Format::Html => reports::Format::Html,
        Format::Pgn | Format::Polyglot => return Err(Failure::new("a book is listed as text, json, csv or html")),
    };
    let report = BookReport::new(&read_book(path)?, approach, arguments.depth.unwrap_or(1));
    check_extension(output, &name, console);
    let mut out = console.output(output)?;
    reports::render(&mut out, &report, format, console.paint(output), reports::Setting::default())?;
    out.commit()?;
    Ok(Exit::Success)
}

impl Report for BookReport {
    const SHRINK_WITH: &'static str = "a smaller --depth";

    fn json(&self) -> impl Serialize {
        self.json()
    }

    fn table(&self) -> Table<'_> {
        self.table()
    }

    fn page(&self, _: Medium) -> Page<'_> {
        self.page()
    }
}
