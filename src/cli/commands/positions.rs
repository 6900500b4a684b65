//! The `positions` command, which writes a record for each position of each game.

use std::str::FromStr;

use clap::ValueEnum;
use foldhash::HashSet;

use crate::chess::notation::{Language, PositionForm};
use crate::cli::arguments::{GameArgs, OutputArgs, SkipArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::records::{self, LeftOut};
use crate::cli::session::Session;
use crate::finding::counted;
use crate::formats::export::{Records, RowFormat, RowWriter, Template, write_position_lines};
use crate::query::{Field, Line, Lines, PlyChoice, Ranges, Reach, Scope};
use crate::runtime::io::RecordWriter;
use crate::runtime::pipeline::{Delivery, InputGame, Job, Needs};
use crate::tasks::repair::{WideKey, position_key};

/// Write a record for each position of each game
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "positions games.pgn",
    "positions games.pgn --plies 8 --unique -o book.epd",
    "positions dump.pgn.zst --where has_eval --fields fen,uci,eval,result -o train.parquet",
    "positions games.pgn --template '{fen} | {eval} | {white_points}' -o tuning.txt",
]))]
pub(crate) struct Arguments {
    /// The format to write [default: by the extension of -o, or jsonl with --fields, or fen]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,

    /// The columns of a table, or the opcodes of epd: a position's fields, and its game's. NAME=FIELD renames one
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    fields: Vec<String>,

    /// Write a line for each position, with its fields in braces: '{fen} | {white_points}'
    #[arg(long, value_name = "TEMPLATE", conflicts_with_all = ["to", "fields"], allow_hyphen_values = true)]
    template: Option<Template>,
    /// Only the positions after so many plies (8 or 10-40), after a move (12w), or at the match (match, match-1)
    #[arg(long, alias = "ply", value_name = "NUMBERS")]
    plies: Option<WantedPlies>,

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

#[derive(Debug, Clone)]
enum WantedPlies {
    Ranges(Ranges),
    One(PlyChoice),
}

impl FromStr for WantedPlies {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self::Ranges).or_else(|error| text.parse().map(Self::One).map_err(|_| error))
    }
}

const COLUMNS: &str = "game ply turn fen check eval mate san uci capture clock result";

enum Form {
    Fen,
    Epd,
    Rows(RowWriter),
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let has_named_fields = !arguments.fields.is_empty() || arguments.template.is_some();
    if let Some(WantedPlies::One(ply)) = arguments.plies {
        arguments.games.selection.require_search_for(Some(ply))?;
    }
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
        _ if let Some(template) = &arguments.template => {
            Form::Rows(RowWriter::of_template(template, Scope::Position).map_err(Failure::new)?)
        }
        Target::Fen if has_named_fields => {
            return Err(Failure::new("--fields is for epd, jsonl, csv, parquet and arrow"));
        }
        Target::Epd if has_named_fields => rows(RowFormat::Epd)?,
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
    let format = records::format_written(&target, arguments.template.as_ref(), &arguments.output);
    let mut out = session.output(arguments.output.path(), Writes::Other(&format))?;
    let mut left_out = LeftOut::new(job.rows());
    let mut sink = RecordWriter::new(&mut out, job.rows())?;
    let mut written = HashSet::default();
    let mut has_rows = false;
    let totals = session.run(job, |Delivery { batch: Batch { mut records, keys }, .. }| {
        has_rows |= !records.is_empty() || !records.left_out.is_empty();
        left_out.add(&records);
        if arguments.unique {
            records.keep(&Vec::from_iter(keys.into_iter().map(|key| written.insert(key))));
        }
        sink.write(records)
    })?;
    sink.finish()?;
    left_out.tell("position", console);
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
    plies: Option<WantedPlies>,
    is_unique: bool,
    lines: Lines,
}

#[derive(Default)]
struct Batch {
    records: Records,
    /// The key of each record's position. This is filled only with `--unique`.
    keys: Vec<WideKey>,
}

impl Positions {
    fn rows(&self) -> Option<&RowWriter> {
        if let Form::Rows(rows) = &self.form { Some(rows) } else { None }
    }

    /// `moments` are indices into the line.
    #[inline]
    fn write(&self, batch: &mut Batch, line: &Line<'_>, moments: &[usize]) {
        let left_out_before = batch.records.left_out.len();
        match &self.form {
            Form::Rows(rows) => rows.add_positions(&mut batch.records, line, moments, &Language::ENGLISH),
            Form::Fen => write_position_lines(&mut batch.records.text, line, moments, PositionForm::Fen),
            Form::Epd => write_position_lines(&mut batch.records.text, line, moments, PositionForm::Epd),
        }
        if self.is_unique {
            let left_out = &batch.records.left_out[left_out_before..];
            let written = (0..moments.len()).filter(|row| left_out.binary_search_by_key(row, |left| left.0).is_err());
            batch.keys.extend(written.map(|row| position_key(&line.position(moments[row]))));
        }
    }
}

impl Job for Positions {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        records::needs(self.rows(), self.has_named_fields, self.lines.depth())
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let facts = &input.facts;
        let ranges = match &self.plies {
            None => None,
            Some(WantedPlies::Ranges(ranges)) => Some(ranges),
            Some(WantedPlies::One(ply)) => {
                let write = |place| facts.at_place(place, |line, index| self.write(batch, line, &[index]));
                return ply.in_game(facts).into_iter().for_each(write);
            }
        };
        let fields = || self.rows().into_iter().flat_map(RowWriter::fields);
        let scope = fields().map(Field::scope).fold(Scope::Position, Scope::max);
        let reach = fields().map(Field::reach).fold(Reach::FromBranch, Reach::max);
        input.selection.searches.each_wanted_line(facts, self.lines, scope, reach, |line, wanted| {
            let is_in_range = |&index: &usize| ranges.is_none_or(|plies| plies.contains(line.place(index).ply as u64));
            let mut moments = Vec::with_capacity(line.len());
            if ranges.is_none() && wanted.is_full() {
                moments.extend(0..line.len());
            } else {
                moments.extend((0..line.len()).filter(|&index| wanted.contains(index)).filter(is_in_range));
            }
            self.write(batch, line, &moments);
        });
    }
}
