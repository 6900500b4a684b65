//! The `positions` command, which writes a record for each position of each game.

use std::hash::BuildHasher;

use clap::ValueEnum;
use foldhash::HashSet;
use foldhash::quality::FixedState;

use crate::chess::notation::PositionForm;
use crate::chess::rules::Position;
use crate::cli::arguments::{GameArgs, OutputArgs, SkipArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::records;
use crate::cli::session::Session;
use crate::finding::counted;
use crate::formats::export::{Records, RowFormat, RowWriter, write_position_lines};
use crate::query::{Field, Lines, Ranges, Reach, Scope};
use crate::runtime::io::RecordWriter;
use crate::runtime::pipeline::{Delivery, InputGame, Job, Needs};

/// Write a record for each position of each game
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "positions games.pgn",
    "positions games.pgn --plies 8 --unique -o book.epd",
    "positions dump.pgn.zst --where has_eval --fields fen,uci,eval,result -o train.parquet",
]))]
pub(crate) struct Arguments {
    /// The format to write [default: fen, or jsonl with --fields]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,

    /// The columns of jsonl, csv, parquet and arrow: a position's fields, and its game's
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    fields: Vec<String>,

    /// Only the positions after so many plies: 8 or 10-40
    #[arg(long, alias = "ply", value_name = "NUMBERS")]
    plies: Option<Ranges>,

    /// Keep only the first record of each position
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    skips: SkipArgs,

    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    Fen,
    Epd,
    #[value(alias = "json")]
    Jsonl,
    Csv,
    Parquet,
    Arrow,
}

const COLUMNS: &str = "game ply turn fen check eval mate san uci capture clock result";

enum Form {
    Fen,
    Epd,
    Rows(RowWriter),
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let has_named_fields = !arguments.fields.is_empty();
    let mut session = Session::open(
        "positions",
        Reading { skips: Some(&arguments.skips), ..Reading::from(&arguments.games) },
        console,
    )?;
    let rows =
        |format| records::row_writer(format, Scope::Position, &arguments.fields, COLUMNS, &session).map(Form::Rows);
    let target =
        arguments.output.format(arguments.to).unwrap_or(if has_named_fields { Target::Jsonl } else { Target::Fen });
    let form = match target {
        Target::Fen | Target::Epd if has_named_fields => {
            return Err(Failure::new("--fields is for jsonl, csv, parquet and arrow"));
        }
        Target::Fen => Form::Fen,
        Target::Epd => Form::Epd,
        Target::Jsonl => rows(RowFormat::Jsonl)?,
        Target::Csv => rows(RowFormat::Csv)?,
        Target::Parquet => rows(RowFormat::Parquet)?,
        Target::Arrow => rows(records::arrow_format(&arguments.output))?,
    };
    let job = Positions {
        form,
        has_named_fields,
        plies: arguments.plies.clone(),
        is_unique: arguments.unique,
        lines: arguments.games.selection.lines(),
    };
    session.open_rejects(&arguments.skips, arguments.output.path())?;
    let mut out = session.output(arguments.output.path(), Writes::Other(&format_name(&target)))?;
    let mut sink = RecordWriter::new(&mut out, job.rows())?;
    let mut written = HashSet::default();
    let mut has_rows = false;
    let totals = session.run(job, |Delivery { batch: Batch { mut records, keys }, .. }| {
        has_rows |= !records.is_empty();
        if arguments.unique {
            records.keep(&Vec::from_iter(keys.into_iter().map(|key| written.insert(key))));
        }
        sink.write(records)
    })?;
    sink.finish()?;
    records::mention_empty_input(&totals, &session);
    if !has_rows && totals.selected > totals.skipped {
        let games = counted(totals.selected - totals.skipped, "game");
        console.tell(&format!("Of {games}, no one position meets all that --where, --theme and --plies ask."));
    }
    session.finish([out], Exit::Success)
}

struct Positions {
    form: Form,
    has_named_fields: bool,
    plies: Option<Ranges>,
    is_unique: bool,
    lines: Lines,
}

#[derive(Default)]
struct Batch {
    records: Records,
    /// The key of each record's position. This is filled only with `--unique`.
    keys: Vec<[u64; 2]>,
}

impl Positions {
    fn rows(&self) -> Option<&RowWriter> {
        if let Form::Rows(rows) = &self.form { Some(rows) } else { None }
    }
}

impl Job for Positions {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        records::needs(self.rows(), self.has_named_fields, self.lines.depth())
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let fields = self.rows().map_or(&[][..], |rows| &rows.fields);
        let scope = fields.iter().map(Field::scope).fold(Scope::Position, Scope::max);
        let reach = fields.iter().map(Field::reach).fold(Reach::FromBranch, Reach::max);
        input.selection.searches.each_wanted_line(&input.facts, self.lines, scope, reach, |line, wanted| {
            let is_in_range =
                |&index: &usize| self.plies.as_ref().is_none_or(|plies| plies.contains(line.place(index).ply as u64));
            let mut moments = Vec::with_capacity(line.len());
            if self.plies.is_none() && wanted.is_full() {
                moments.extend(0..line.len());
            } else {
                moments.extend((0..line.len()).filter(|&index| wanted.contains(index)).filter(is_in_range));
            }
            match &self.form {
                Form::Rows(rows) => rows.add_positions(&mut batch.records, line, &moments),
                Form::Fen => write_position_lines(&mut batch.records.text, line, &moments, PositionForm::Fen),
                Form::Epd => write_position_lines(&mut batch.records.text, line, &moments, PositionForm::Epd),
            }
            if self.is_unique {
                batch.keys.extend(moments.iter().map(|&index| wide_key(&line.position(index))));
            }
        });
    }
}

/// A 128-bit key for `--unique`. Among a few billion positions, two would share a 64-bit key, and one of them would be
/// dropped silently.
fn wide_key(position: &Position) -> [u64; 2] {
    [position.repetition_key(), FixedState::default().hash_one(position.identity())]
}
