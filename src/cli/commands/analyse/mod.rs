//! The `analyse` command, which asks an engine about one position of each record.

mod engine_stage;
mod gather;
mod printer;
mod table;
mod text;

use crate::cli::arguments::{GameArgs, OutputArgs, PositionArgs, SkipArgs, or_fen};
use crate::cli::console::Console;
use crate::cli::engine_options::EngineArgs;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::records;
use crate::cli::session::Session;
use crate::formats::export::RowFormat;
use crate::query::{PlyChoice, Scope};
use crate::runtime::engine::{EnginePool, Purpose};
use crate::runtime::io::threads;
use engine_stage::Stage;
use gather::{Gather, Kept};
use printer::{EpdPrinter, JsonPrinter, Printer};
use table::TablePrinter;
use text::TextPrinter;

/// Ask an engine for the best lines in a position, a test suite or a table of positions
#[derive(Debug, clap::Args)]
#[command(mut_arg("source", or_fen))]
#[command(alias = "analyze", after_help = examples(&[
    "analyse --moves \"e4 e5 Nf3\" --engine stockfish --multipv 3",
    "analyse suite.epd --engine stockfish --nodes 1000000",
    "analyse games.pgn --games 3 --ply 24b --engine stockfish",
    "analyse positions.parquet --engine stockfish --depth 10 -o labelled.parquet",
]))]
pub(crate) struct Arguments {
    /// In a game: after so many plies, after a move (12w, 12b), or at the match (match, match-1) [default: the start
    /// of a set-up game, and otherwise the end]
    #[arg(long, value_name = "N")]
    ply: Option<PlyChoice>,
    #[command(flatten)]
    position: PositionArgs,
    /// How many of the best moves get a line each
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    multipv: u8,
    /// The format to write [default: by the extension of -o, or text]
    #[arg(long)]
    format: Option<Format>,
    /// The fields to write beside the engine's [default: a table's own columns, or else tags]
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', conflicts_with = "moves")]
    fields: Vec<String>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    skips: SkipArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    #[value(alias = "jsonl")]
    Json,
    Epd,
    Csv,
    Parquet,
    Arrow,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    arguments.games.selection.require_search_for(arguments.ply)?;
    let games = &arguments.games;
    let reading = Reading { skips: Some(&arguments.skips), ..Reading::from(games) };
    let mut session =
        Session::open_or_typed("analyse", &arguments.games.words(), &arguments.position, reading, console)?;
    let Some(mut settings) = arguments.engine.settings(Purpose::Analysis) else {
        return Err(Failure::new("analyse needs an engine; name one, as in --engine stockfish"));
    };
    if settings.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("MultiPV")) {
        return Err(Failure::new("give the number of lines with --multipv"));
    }
    let usual_format = if arguments.fields.is_empty() { Format::Text } else { Format::Json };
    let format = arguments.output.format(arguments.format).unwrap_or(usual_format);
    if arguments.multipv > 1 {
        if !matches!(format, Format::Text | Format::Json) {
            return Err(Failure::new(
                "--multipv is for text and json, since the other formats hold only the best line",
            ));
        }
        settings.options.push(("MultiPV".to_owned(), arguments.multipv.to_string()));
    }
    let job = Gather {
        ply: arguments.ply,
        moves: arguments.position.moves.clone(),
        language: arguments.games.text.lang,
        kept: kept(format, arguments, &session)?,
    };

    let path = arguments.output.path();
    session.protect("--engine", &settings.program);
    session.open_rejects(&arguments.skips, path)?;
    let mut out = session.output(path, Writes::Other(&format_name(&format)))?;
    let pool = EnginePool::start(settings, threads())?;
    let mut printer: Box<dyn Printer + '_> = match format {
        Format::Text => Box::new(TextPrinter::new(&mut out, console.paint(path), pool.engine_name())),
        Format::Json => Box::new(JsonPrinter { out: &mut out, shard: session.plan().shard_index() }),
        Format::Epd => Box::new(EpdPrinter(&mut out)),
        Format::Csv => Box::new(TablePrinter::new(&mut out, RowFormat::Csv)),
        Format::Parquet => Box::new(TablePrinter::new(&mut out, RowFormat::Parquet)),
        Format::Arrow => Box::new(TablePrinter::new(&mut out, records::arrow_format(&arguments.output))),
    };
    let (tally, has_trouble) = Stage::run(pool, &mut session, job, &mut *printer)?;
    printer.finish(&tally)?;
    drop(printer);
    if path.is_some() || !matches!(format, Format::Text | Format::Json) {
        console.tell(&tally.sentence());
    }
    session.finish([out], Exit::errors_if(has_trouble && !arguments.skips.skip_invalid))
}

/// What each answer keeps of its record.
fn kept(format: Format, arguments: &Arguments, session: &Session<'_>) -> Result<Kept, Failure> {
    let rows = |format| records::row_writer(format, Scope::Position, &arguments.fields, "tags", session);
    Ok(match (format, arguments.fields.is_empty()) {
        (Format::Text | Format::Json, true) => Kept::Name,
        (Format::Text, false) => return Err(Failure::new("--fields is for json, epd, csv, parquet and arrow")),
        (Format::Epd, true) => Kept::Opcodes(None),
        (Format::Epd, false) => Kept::Opcodes(Some(rows(RowFormat::Epd)?)),
        (_, true) => Kept::OwnColumnsOr(rows(RowFormat::Jsonl)?),
        (_, false) => Kept::Fields(rows(RowFormat::Jsonl)?),
    })
}
