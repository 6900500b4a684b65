use clap::ValueEnum;
use foldhash::HashSet;

use crate::cli::arguments::{GameArgs, OutputArgs, SkipArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::records;
use crate::cli::session::Session;
use crate::export::{RowFormat, RowWriter};
use crate::finding::counted;
use crate::io::RecordWriter;
use crate::notation::{write_epd, write_fen};
use crate::pipeline::{InputGame, Job, Needs};
use crate::query::{Field, Lines, Ranges, Reach, Scope};
use crate::rules::Position;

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

    /// The columns of jsonl, csv and parquet: a position's fields, and its game's
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    fields: Vec<String>,

    /// Only the positions after so many plies: 8 or 10-40
    #[arg(long, value_name = "NUMBERS")]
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
}

const COLUMNS: &str = "game ply turn fen check eval mate san uci capture clock result";

enum Form {
    Bare(fn(&mut Vec<u8>, &Position)),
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
            return Err(Failure::new("--fields is for jsonl, csv and parquet"));
        }
        Target::Fen => Form::Bare(write_fen),
        Target::Epd => Form::Bare(write_epd),
        Target::Jsonl => rows(RowFormat::Jsonl)?,
        Target::Csv => rows(RowFormat::Csv)?,
        Target::Parquet => rows(records::parquet_format()?)?,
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
    let (mut written, mut has_rows) = (HashSet::default(), false);
    let totals = session.run(job, |delivery| {
        has_rows |= !delivery.batch.records.is_empty();
        sink.write(&if arguments.unique { delivery.batch.without(&mut written) } else { delivery.batch.records })
    })?;
    sink.finish()?;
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
    records: Vec<u8>,
    /// With `--unique`: each record's position, and where the record ends.
    keys: Vec<(u64, usize)>,
}

impl Batch {
    /// The records whose positions are new to `written`, which then has them.
    fn without(self, written: &mut HashSet<u64>) -> Vec<u8> {
        let (mut fresh, mut start) = (Vec::new(), 0);
        for (key, end) in self.keys {
            if written.insert(key) {
                fresh.extend_from_slice(&self.records[start..end]);
            }
            start = end;
        }
        fresh
    }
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
        let columns = self.rows().map_or(&[][..], |rows| &rows.columns);
        let facts = &input.facts;

        let game_values: Vec<_> = columns.iter().map(|column| facts.value(column)).collect();
        let scope = columns.iter().map(Field::scope).fold(Scope::Position, Scope::max);
        let reach = columns.iter().map(Field::reach).fold(Reach::FromBranch, Reach::max);
        facts.each_wanted_line(self.lines, scope, reach, |line, wanted| {
            let mut values = game_values.clone();
            let is_in_range =
                |&index: &usize| self.plies.as_ref().is_none_or(|plies| plies.contains(line.place(index).ply as u64));
            for index in (0..line.len()).filter(|&index| wanted.contains(index)).filter(is_in_range) {
                match &self.form {
                    Form::Bare(write) => {
                        write(&mut batch.records, &line.position(index));
                        batch.records.push(b'\n');
                    }
                    Form::Rows(rows) => {
                        for (column, value) in
                            columns.iter().zip(&mut values).filter(|(column, _)| column.scope() != Scope::Game)
                        {
                            *value = line.value(column, index);
                        }
                        rows.write(&mut batch.records, &values, facts);
                    }
                }
                if self.is_unique {
                    batch.keys.push((line.position(index).repetition_key(), batch.records.len()));
                }
            }
        });
    }
}
