//! The games and books that follow the board.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::errand::Errand;
use crate::chess::rules::{History, Position};
use crate::cli::books::{is_book, read_book};
use crate::cli::commands::explore::{Explore, Explored};
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::reference::Reference;
use crate::cli::session::Session;
use crate::formats::export::Book;
use crate::query::{Lines, Selection};
use crate::tasks::report::{Examples, ExploreReport, Explorer, OpeningTrees};
use crate::ui::terminal::ReferencePanel;

/// As many games as have a digit to open them with, and a tall panel has room for.
const EXAMPLES: usize = 6;
/// A long search shows what it has found so often.
const GLIMPSE: Duration = Duration::from_millis(150);
/// So many answers are remembered, which makes stepping back instant without an index.
const MAX_REMEMBERED: usize = 1000;

pub(super) struct LiveReference(Errand<Position, ReferencePanel>);

impl LiveReference {
    pub fn start(paths: &[PathBuf], session: &mut Session<'_>) -> Result<Self, Failure> {
        if let Some(path) = paths.iter().find(|path| !path.is_file() && !path.is_dir()) {
            return Err(Failure::new(format!(
                "--reference needs a file or a folder, and {} is neither",
                path.display()
            )));
        }
        let (books, games): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| is_book(path));
        let books = books.iter().map(|path| read_book(path)).collect::<Result<Vec<_>, _>>()?;
        let games = session.reference("--reference", &games);
        let mut remembered: Vec<ReferencePanel> = Vec::new();
        let (errand, _) = Errand::start(ReferencePanel::default(), move |position: Position, errand| {
            let known = remembered.iter().find(|own| own.position.is_some_and(|own| own.repeats(&position)));
            match known.cloned().map_or_else(|| search(position, &games, &books, errand), Ok) {
                Ok(found) => {
                    if known.is_none() {
                        remembered.truncate(MAX_REMEMBERED - 1);
                        remembered.insert(0, found.clone());
                    }
                    errand.update(|panel| *panel = found);
                }
                Err(fault) if errand.is_wanted() => errand.update(|panel| panel.fault = Some(fault)),
                Err(_) => {}
            }
        })?;
        Ok(Self(errand))
    }

    pub fn follow(&self, position: Option<Position>) -> ReferencePanel {
        self.0.ask(position)
    }
}

fn search(
    position: Position,
    games: &Reference,
    books: &[Book],
    errand: &Errand<Position, ReferencePanel>,
) -> Result<ReferencePanel, String> {
    let shares = books.iter().flat_map(|book| {
        let moves = book.moves(&position);
        let total = moves.iter().map(|(_, weight)| weight).sum::<u64>().max(1);
        moves.into_iter().map(move |(played, weight)| (played, 100.0 * weight as f64 / total as f64))
    });
    let of_books =
        ReferencePanel { position: Some(position), book_moves: shares.collect(), ..ReferencePanel::default() };
    if games.is_empty() {
        return Ok(ReferencePanel { is_complete: true, ..of_books });
    }
    let examples = Examples { count: EXAMPLES, ..Examples::default() };
    let explorer = Explorer {
        root: position,
        depth: 1,
        min_games: 1,
        lines: Lines::Main,
        side: None,
        ignores_rights: false,
        is_book: false,
        examples,
        within: None,
    };
    let approach = History::from(position);
    let panel_of = |trees: &mut OpeningTrees| {
        let report = ExploreReport::new(&explorer, trees.of_side(None), &approach, None);
        let examples = report.examples().map(|(_, game)| game.clone()).collect();
        ReferencePanel { games: Some(report.games()), moves: report.first_moves(), examples, ..of_books.clone() }
    };
    let mut explored = Explored::default();
    let mut shown = Instant::now();
    // The reference's warnings would come again with every move, so only the cause of a failure is shown.
    let console = Console::holding_messages();
    let read = games.run(Explore::new(explorer.clone(), &Selection::default()), &console, |delivery| {
        explored.merge(delivery.batch, delivery.number_base, examples);
        if shown.elapsed() >= GLIMPSE {
            shown = Instant::now();
            let so_far = panel_of(&mut explored.trees);
            errand.update(|panel| *panel = so_far);
        }
        if errand.is_wanted() { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    });
    read.map_err(|failure| failure.in_one_line(&console))?;
    let mut trees = explored.into_trees(examples).map_err(|error| error.to_string())?;
    Ok(ReferencePanel { is_complete: true, ..panel_of(&mut trees) })
}
