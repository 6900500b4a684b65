//! The `split` command, which shares games out among files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use crate::chess::rules::Color;
use crate::cli::arguments::GameArgs;
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::reports::parse_field;
use crate::cli::session::Session;
use crate::finding::counted;
use crate::formats::export::{Provenance, TextEnd};
use crate::pgn::replay::Depth;
use crate::query::{Field, Value};
use crate::runtime::io::{GameWriter, KeyedGames, Output, Sorter};
use crate::runtime::pipeline::{Copies, InputGame, Job, Needs};

/// Share games out among the files of a folder
#[derive(Debug, clap::Args)]
#[command(
    group = clap::ArgGroup::new("how").required(true).args(["by", "every"]),
    after_help = examples(&["split games.pgn --by Event -o events/", "split dump.pgn.zst --every 100000 -o parts/"]),
)]
pub(crate) struct Arguments {
    /// A file for each value of these fields; by player, a game goes to both
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', value_parser = parse_field)]
    by: Vec<Field>,

    /// A file for every N games
    #[arg(long, value_name = "N")]
    every: Option<NonZeroU64>,

    /// The folder to write into; no file in it is ever replaced
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    #[command(flatten)]
    games: GameArgs,
}

/// The longest label in a file's name. The limit keeps the name within the 255 bytes that file systems allow.
const MAX_LABEL_CHARS: usize = 56;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let mut session = Session::open("split", &arguments.games, console)?;
    let job = Partition { by: arguments.by.clone(), keeps_trailing_text: !session.plan().selection.is_partial() };
    let mut parts = Parts { folder: &arguments.output, current: None, count: 0 };
    match arguments.every {
        Some(every) => split_evenly(&mut session, job, every, &mut parts)?,
        None => split_by_value(&mut session, job, &mut parts)?,
    }
    console.tell(&format!("Wrote {} to {}.", counted(parts.count, "file"), arguments.output.display()));
    session.finish(parts.current.map(|writer| writer.output), Exit::Success)
}

/// The extension of a file that starts with this record.
fn extension(provenance: Provenance) -> &'static str {
    match provenance.finish {
        TextEnd::Line => "txt",
        TextEnd::Position => "epd",
        _ => "pgn",
    }
}

fn split_evenly(
    session: &mut Session<'_>,
    job: Partition,
    every: NonZeroU64,
    parts: &mut Parts<'_>,
) -> Result<(), Failure> {
    let mut games = 0;
    let written = session.run(job, |mut delivery| {
        for (key, entry) in delivery.batch.games.entries() {
            let (provenance, text) = KeyedGames::unpack(entry)?;
            if key != TRAILING_TEXT {
                if games % every == 0 {
                    // A number of more than six digits gets a leading x for each extra digit, so that the names still
                    // sort in order.
                    let number = format!("{:06}", parts.count + 1);
                    parts.begin(&format!("{}{number}.{}", "x".repeat(number.len() - 6), extension(provenance)))?;
                }
                games += 1;
            }

            parts.write(text, provenance, delivery.overflow.take())?;
        }
        io::Result::Ok(())
    });
    written.map(drop)
}

/// Sorting first means that one file is open at a time, however many values there are.
fn split_by_value(session: &mut Session<'_>, job: Partition, parts: &mut Parts<'_>) -> Result<(), Failure> {
    let mut sorter = Sorter::new();
    let mut labels = BTreeMap::new();
    let mut last_key = Vec::new();
    session.run(job, |delivery| {
        labels.extend(delivery.batch.labels);
        delivery.batch.games.entries().try_for_each(|(key, entry)| {
            if key != TRAILING_TEXT {
                key.clone_into(&mut last_key);
            }
            sorter.add(&last_key, entry, delivery.overflow.as_ref().map(File::try_clone).transpose()?)
        })
    })?;
    // The leading number keeps the names in the order of their values, and distinct where a file system ignores case.
    let width = labels.len().to_string().len();

    labels.values_mut().zip(1..).for_each(|(label, number)| *label = format!("{number:0width$}-{label}"));
    labels.values().try_for_each(|name| parts.require_free(name))?;
    Ok(sorter.drain(u64::MAX, |game| {
        labels.remove(game.key).map(|name| parts.begin(&name)).transpose()?;
        parts.write(game.text, game.provenance, game.overflow)
    })?)
}

/// The files that the games are split into. Only one is open at a time.
struct Parts<'a> {
    folder: &'a Path,
    current: Option<GameWriter>,
    count: u64,
}

impl Parts<'_> {
    fn require_free(&self, name: &str) -> io::Result<()> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_ok() {
            Err(io::Error::other(format!("{} already exists, and will not be replaced", path.display())))
        } else {
            Ok(())
        }
    }

    fn begin(&mut self, name: &str) -> io::Result<()> {
        self.current.take().map(|writer| writer.output.commit()).transpose()?;
        self.require_free(name)?;
        self.current = Some(GameWriter::new(Output::new_file(&self.folder.join(name))?));
        self.count += 1;
        Ok(())
    }

    fn write(&mut self, text: &[u8], provenance: Provenance, overflow: Option<File>) -> io::Result<()> {
        self.current.as_mut().map_or(Ok(()), |writer| writer.write_one(text, provenance, overflow))
    }
}

/// The key that marks text after the last game. Such text goes to the same file as that game.
const TRAILING_TEXT: &[u8] = &[u8::MAX];

struct Partition {
    by: Vec<Field>,
    keeps_trailing_text: bool,
}

#[derive(Default)]
struct Batch {
    games: KeyedGames,
    /// What each key's file is to be called.
    labels: BTreeMap<Vec<u8>, String>,
}

impl Job for Partition {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Selected, ..Needs::new(Depth::Skim).with_fields(self.by.clone()) }
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let names = Color::ALL.map(|color| input.facts.name(color));
        let has_two = self.by.iter().any(Field::is_player) && names[0] != names[1];
        Color::ALL.into_iter().take(1 + usize::from(has_two)).for_each(|side| self.file(batch, input, side));
    }

    fn trailing_text(&self, batch: &mut Batch, input: &InputGame<'_>) {
        if self.keeps_trailing_text {
            batch.games.push(input.bytes(), input.provenance(), |out| out.extend(TRAILING_TEXT));
        }
    }
}

impl Partition {
    /// Adds the game under the key that its `--by` values make. The field `player` takes the name of `side`.
    fn file(&self, batch: &mut Batch, input: &InputGame<'_>, side: Color) {
        let facts = &input.facts;
        let mut key = Vec::new();
        let values: Vec<Value<'_>> = self.by.iter().map(|field| facts.value_for_side(field, side)).collect();
        self.by.iter().zip(&values).for_each(|(field, value)| field.write_sort_key(&mut key, value, false));
        // Values that sort alike, such as names that differ only in letter case, still get files of their own.
        let values: Vec<_> = values.iter().map(Value::to_bytes).collect();
        values.iter().for_each(|value| key.extend(facts.to_be_compared(value).escape_ascii().chain([0])));
        batch.games.push(input.bytes(), input.provenance(), |out| out.extend_from_slice(&key));
        batch.labels.entry(key).or_insert_with(|| {
            let words: Vec<_> = values
                .iter()
                .map(|value| if value.is_empty() { "unknown".into() } else { facts.text(value) })
                .collect();
            let safe = |c: char| if c.is_alphanumeric() || "-+.,".contains(c) { c } else { '_' };
            let label = String::from_iter(words.join("-").chars().take(MAX_LABEL_CHARS).map(safe));
            format!("{label}.{}", extension(input.provenance()))
        });
    }
}
