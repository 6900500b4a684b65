//! The `explore` command, which builds an opening tree from games.

mod book;
mod job;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use serde::Serialize;

use crate::chess::rules::{Color, Rules};
use crate::cli::arguments::{GameArgs, OutputArgs, ReportArgs};
use crate::cli::books::{is_book, read_repertoire};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::hints::tell_of_other_variants;
use crate::cli::option_values;
use crate::cli::outputs::Writes;
use crate::cli::reports::{self, Report};
use crate::finding::counted;
use crate::tasks::report::{ExampleOrder, Examples, ExploreReport, Explorer, Medium, Page, Table};
pub(super) use job::{Explore, Explored};

/// Show what was played from a position, and how it went
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "explore games.pgn --moves \"e4 c5\"",
    "explore games.pgn --player NAME --as black --depth 10 --min-games 3 -o tree.pgn",
    "explore games.pgn --player NAME --as black --within mine.pgn",
    "explore games.pgn --depth 16 --min-games 2 -o book.bin",
    "explore book.bin --moves e4",
]))]
pub(crate) struct Arguments {
    /// Play these moves from the start, or from the position given
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,

    /// Start from this position [default: the usual start]
    #[arg(long)]
    fen: Option<String>,

    /// Take one side: the games in which --player had this colour, and in a book only this side's moves
    #[arg(long = "as", value_name = "SIDE", value_parser = option_values::color(), ignore_case = true)]
    side: Option<Color>,
    /// Follow only the lines of this repertoire, and one move beyond them
    #[arg(long, value_name = "FILE")]
    within: Option<PathBuf>,

    /// How many of the games to name [default: 5 in text and on a page]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1000))]
    examples: Option<u16>,

    /// Name the games with the highest mean rating, or the latest
    #[arg(long, value_name = "WHAT", default_value = "rating")]
    #[arg(value_parser = option_values::one_of(&[("rating", ExampleOrder::Rating), ("date", ExampleOrder::Date)]))]
    examples_by: ExampleOrder,

    /// How many plies to follow [default: 1, or 20 for a book, or 100 with --within]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,

    /// Leave out the moves that have fewer games
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,

    /// The format to write; pgn is the tree as variations, and polyglot a book [default: by the extension of -o, or
    /// text]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Html,
    Pgn,
    #[value(alias = "bin")]
    Polyglot,
}

const BOOK_DEPTH: u8 = 20;
const MAX_DEPTH: u8 = 100;
const USUAL_EXAMPLES: u16 = 5;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let games = &arguments.games;
    let paint = console.stderr_paint();
    let rules = games.selection.rules(games.input.rules.usual);
    let start = match (&arguments.fen, &games.selection.position) {
        (None, Some(fen)) => option_values::position_with_all_rights("--position", fen, rules, paint),
        (fen, _) => option_values::position("--fen", fen.as_deref(), rules, paint),
    };
    let moves_to_root = start.and_then(|start| {
        option_values::moves("--moves", arguments.moves.as_deref().unwrap_or_default(), start, games.text.lang, paint)
    });
    let moves_to_root = moves_to_root.map_err(Failure::into_usage_error)?;
    let format = arguments.output.format(arguments.format).unwrap_or(Format::Text);
    let reads_book = games.files.iter().any(|file| is_book(file));
    if rules != Rules::Chess && (reads_book || matches!(format, Format::Polyglot)) {
        return Err(Failure::new(format!("a Polyglot book holds only chess, and not {rules}")));
    }
    if reads_book {
        return book::run(arguments, &moves_to_root, format, console);
    }
    let is_book = matches!(format, Format::Polyglot);
    if is_book && arguments.output.path().is_none() && io::stdout().is_terminal() {
        return Err(Failure::new("a book is not text; write it to a file, with -o book.bin"));
    }
    let within =
        arguments.within.as_deref().map(|file| read_repertoire(file, games.text, rules, console)).transpose()?;
    let exit = within.as_ref().map_or(Exit::Success, |(_, exit)| *exit);
    let usual_depth = if is_book { BOOK_DEPTH } else { 1 };
    let usual_examples = if matches!(format, Format::Text | Format::Html) { USUAL_EXAMPLES } else { 0 };
    let examples =
        Examples { count: arguments.examples.unwrap_or(usual_examples).into(), order: arguments.examples_by };
    let explorer = Explorer {
        root: moves_to_root.last_position(),
        depth: arguments.depth.unwrap_or(if within.is_some() { MAX_DEPTH } else { usual_depth }),
        examples,
        within: within.map(|(lines, _)| Arc::new(lines.into_positions())),
        min_games: arguments.min_games,
        lines: games.selection.lines(),
        side: arguments.side,
        is_book,
        ignores_rights: arguments.fen.is_none() && games.selection.position.is_some(),
    };
    let mut session = reports::open("explore", games, &arguments.report, console)?;
    arguments.within.iter().for_each(|file| session.protect("--within", file));
    let name = format_name(&format);
    let mut out = session.output(
        arguments.output.path(),
        if matches!(format, Format::Pgn) { Writes::NewGames } else { Writes::Other(&name) },
    )?;
    let mut explored = Explored::default();
    let job = Explore::new(explorer.clone(), &session.plan().selection);
    let totals = session.run(job, |delivery| {
        explored.merge(delivery.batch, delivery.number_base, examples);
        Ok::<_, Failure>(())
    })?;
    if explored.has_variations {
        console.tell("The book has only the main lines; --variations adds the moves of the variations.");
    }
    tell_of_other_variants(totals.unsupported + explored.other_variants, console);
    let other_variants = explored.other_variants;
    let trees = explored.into_trees(examples)?;

    let player = games.selection.player.first().map(String::as_str);
    let report_of =
        |(color, tree)| ExploreReport::new(&explorer, tree, &moves_to_root, player.map(|name| (name, color)));
    let by_color = ByColor(trees.by_color().into_iter().map(report_of).collect());
    if by_color.0.len() > 1 && !matches!(format, Format::Text | Format::Html) {
        return Err(Failure::new(
            "the player has both colours in these games; choose one with --as white or --as black",
        ));
    }
    let report = &by_color.0[0];
    let format = match format {
        Format::Text => reports::Format::Text,
        Format::Json => reports::Format::Json,
        Format::Csv => reports::Format::Csv,
        Format::Html => {
            if arguments.depth.is_none() && arguments.within.is_none() {
                console.tell("The page's tree is one ply deep; --depth 10 gives more to walk through.");
            }
            reports::Format::Html
        }
        Format::Pgn => {
            report.game()?.write_pgn(&mut out)?;
            return Ok(reports::finish(session, out)?.max(exit));
        }
        Format::Polyglot => {
            let has_all_games = player.is_none() && moves_to_root.len() == 0;
            let elsewhere = (totals.selected - totals.unsupported).saturating_sub(other_variants + report.games());
            if has_all_games && elsewhere > 0 {
                let games = counted(elsewhere, "game");
                console.tell(&format!("Left out {games} without the book's first position; --fen gives another."));
            }
            let book = Some(report.book()).filter(|book| !book.is_empty());
            book.ok_or_else(|| Failure::new("no move is left for the book"))?.write(&mut out)?;
            return Ok(reports::finish(session, out)?.max(exit));
        }
    };
    Ok(reports::write(session, out, &by_color, format, console.paint(arguments.output.path()))?.max(exit))
}

/// One report, or one for each of a player's colours. Only text and HTML can show two.
struct ByColor<'a>(Vec<ExploreReport<'a>>);

impl Report for ByColor<'_> {
    const SHRINK_WITH: &'static str = "--min-games or a smaller --depth";

    fn json(&self) -> impl Serialize {
        self.0[0].json()
    }

    fn table(&self) -> Table<'_> {
        self.0[0].table()
    }

    fn page(&self, medium: Medium) -> Page<'_> {
        match &self.0[..] {
            [white, black] => ExploreReport::page_of_both(white, black, medium),
            reports => reports[0].page(medium),
        }
    }
}
