use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::examples;
use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::session::Session;
use crate::cli::{Console, Exit, Failure, Outcome};
use crate::export::Stamp;
use crate::game::{Depth, Options, Parser};
use crate::io::{Copies, InOrder, Job, Needs, Seen, Store};
use crate::repair::{Clusters, Lead, suspect_groups};
use crate::report::{counted, grouped};

/// Drop repeated games, keeping the longest and most annotated copy
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["dedupe twic/ mine.pgn -o all.pgn", "dedupe games.pgn -o games.pgn --duplicates dropped.pgn"]))]
pub(crate) struct Arguments {
    /// Keep the dropped copies here
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

/// Games that one task compares.
const GAMES_PER_TASK: usize = 512;
/// Of a larger game, the rest is streamed.
const BYTES_AT_ONCE: u64 = 1 << 20;

pub(super) fn run(arguments: &Arguments, console: &Console) -> Outcome {
    if arguments.games.selection.shard.is_some() {
        return Err(Failure::new("dedupe takes no --shard, since two copies of a game may lie in different shards"));
    }
    let mut session = Session::open("dedupe", &arguments.games, console)?;
    let mut dropped = session.side_output("--duplicates", arguments.duplicates.as_deref(), arguments.output.path())?;
    let mut kept = session.game_output(&arguments.output)?;

    let (mut store, mut stamps, mut leads) = (Store::default(), Vec::new(), Vec::new());
    let totals = session.run(Survey, |delivery| {
        let Batch { text, stamps: mut new_stamps, leads: new_leads } = delivery.batch;
        let Some(last) = new_stamps.last_mut() else { return Ok(()) };
        store.add(last.source, delivery.plain_file, &text[..])?;
        if let Some(rest) = delivery.overflow {
            last.end += rest.metadata()?.len();
            store.add(last.source, delivery.plain_file, rest)?;
        }
        leads.extend(new_leads.into_iter().map(|mut lead| {
            lead.index += stamps.len();
            lead
        }));
        stamps.append(&mut new_stamps);
        Ok(())
    })?;
    let (store, stamps) = (Arc::new(store), Arc::new(stamps));
    let is_redundant = compare(&mut leads, &stamps, &store, session.plan.options)?;

    let mut text = Vec::new();
    for (&stamp, &is_redundant) in stamps.iter().zip(&is_redundant) {
        if let Some(writer) = if is_redundant { dropped.as_mut() } else { Some(&mut kept) } {
            let rest = store.load(stamp, BYTES_AT_ONCE, &mut text)?;
            let loaded = Stamp { end: stamp.start + text.len() as u64, ..stamp };
            writer.write_one(&text, loaded, (loaded != stamp).then_some(rest))?;
        }
    }
    let count = is_redundant.iter().filter(|&&is_redundant| is_redundant).count() as u64;
    console.tell(&format!("Dropped {} and kept {}.", counted(count, "duplicate"), grouped(totals.games - count)));
    // The dropped games are safe on disk before the input can be replaced.
    session.finish(dropped.into_iter().chain([kept]).map(|writer| writer.output), Exit::Success)
}

/// For each game, whether it may be dropped.
fn compare(
    leads: &mut [Lead],
    stamps: &Arc<Vec<Stamp>>,
    store: &Arc<Store>,
    options: Options,
) -> io::Result<Vec<bool>> {
    let (mut is_redundant, mut comparing) = (vec![false; stamps.len()], InOrder::new(2));
    let mut note = |found: io::Result<Vec<usize>>| {
        found.map(|found| found.into_iter().for_each(|index| is_redundant[index] = true))
    };
    let mut groups = suspect_groups(leads).peekable();
    while groups.peek().is_some() {
        let (mut task, mut games) = (Vec::new(), 0);
        while let Some(group) = groups.next_if(|_| games < GAMES_PER_TASK) {
            games += group.len();
            task.push(group.iter().map(|lead| lead.index).collect::<Vec<_>>());
        }
        comparing.exchange(redundant_in(task, stamps, store.clone(), options)).map(&mut note).transpose()?;
    }
    std::iter::from_fn(|| comparing.pop()).try_for_each(note)?;
    Ok(is_redundant)
}

fn redundant_in(
    groups: Vec<Vec<usize>>,
    stamps: &Arc<Vec<Stamp>>,
    store: Arc<Store>,
    options: Options,
) -> impl FnOnce() -> io::Result<Vec<usize>> + use<> {
    let stamps = stamps.clone();
    move || {
        let (mut parser, mut text, mut found) = (Parser::new(options), Vec::new(), Vec::new());
        for group in groups {
            let mut clusters = Clusters::default();
            for index in group {
                store.load(stamps[index], u64::MAX, &mut text)?;
                found.extend(clusters.is_redundant(&parser.read(&text, 0, Depth::Tree)).then_some(index));
            }
        }
        Ok(found)
    }
}

struct Survey;

#[derive(Default)]
struct Batch {
    /// Empty if the source can be read again.
    text: Vec<u8>,
    stamps: Vec<Stamp>,
    leads: Vec<Lead>,
}

impl Job for Survey {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Everything, ..Needs::new(Depth::Tree) }
    }

    fn game(&self, batch: &mut Batch, seen: &Seen<'_>) {
        let game = &seen.subject.game;
        batch.leads.extend(Lead::of(game, batch.stamps.len()).filter(|_| !seen.is_truncated));
        self.passed_over(batch, seen);
    }

    fn passed_over(&self, batch: &mut Batch, seen: &Seen<'_>) {
        batch.stamps.push(seen.stamp());
        if !seen.can_be_reread() {
            batch.text.extend_from_slice(seen.bytes());
        }
    }

    fn trailing_text(&self, batch: &mut Batch, seen: &Seen<'_>) {
        self.passed_over(batch, seen);
    }
}
