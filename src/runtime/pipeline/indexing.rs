//! Building the index of a file.

use std::io::{self, BufWriter, Read};
use std::path::Path;
use std::sync::atomic::AtomicU64;

use atomic_write_file::AtomicWriteFile;

use super::feeder::run_job_on;
use super::{InputGame, Job, Listener, Needs, Plan, Totals};
use crate::pgn::replay::Depth;
use crate::runtime::index::{GameRecords, IndexWriter, index_path, is_index};
use crate::runtime::io::{FilePart, FileState, Framing, NotSeekable, Source, TextSurvey, share_access};

const BUFFER_BYTES: usize = 1 << 18;

/// Why a file has been given no index.
#[derive(Debug)]
pub(crate) enum IndexingFailure {
    Unreadable(io::Error),
    NotSeekable(NotSeekable),
    /// The index's name is that of a file which is no index.
    NameIsTaken,
    Unwritable(io::Error),
    /// The listener has been told why the file could not be read.
    Reported,
    NoGames,
    Changed,
}

/// What the index of a file covers.
pub(crate) struct Indexed {
    pub totals: Totals,
    /// This is fewer than the file's games if one of them is too large to read.
    pub games: u64,
    pub bytes: u64,
}

/// Writes the index of a file, whole or not at all. `plan` must read it whole, and with no options.
pub(crate) fn build_index(pgn: &Path, plan: Plan, listener: &mut dyn Listener) -> Result<Indexed, IndexingFailure> {
    use IndexingFailure::{Changed, NameIsTaken, NoGames, NotSeekable, Reported, Unreadable, Unwritable};
    let name = pgn.display().to_string();
    let (whole, state) = FilePart::open(pgn).map_err(Unreadable)?;
    std::thread::sleep(state.time_to_settle());
    let survey = TextSurvey::of(whole, &name).map_err(Unreadable)?.map_err(NotSeekable)?;
    let path = index_path(pgn);
    if !may_replace(&path).map_err(Unwritable)? {
        return Err(NameIsTaken);
    }
    let file = AtomicWriteFile::open(&path).map_err(Unwritable)?;
    share_access(pgn, file.as_file()).map_err(Unwritable)?;
    let mut writer =
        IndexWriter::new(BufWriter::with_capacity(BUFFER_BYTES, file), state.stamp()).map_err(Unwritable)?;
    let totals = write_games(&survey, name, plan, listener, &mut writer).map_err(Unwritable)?;
    let is_changed = || FileState::of(pgn).ok().as_ref() != Some(&state);
    let games = writer.games();
    match totals {
        _ if is_changed() => return Err(Changed),
        Totals { unreadable_files: 0, not_pgn_files: 0, .. } if games == 0 => return Err(NoGames),
        Totals { unreadable_files: 0, not_pgn_files: 0, .. } => {}
        _ => return Err(Reported),
    }
    let written = writer.finish(survey.finish()).map_err(Unwritable)?;
    let file = written.into_inner().map_err(|failure| Unwritable(failure.into_error()))?;
    let bytes = file.metadata().map_err(Unwritable)?.len();
    file.commit().map_err(Unwritable)?;
    Ok(Indexed { totals, games, bytes })
}

/// Whether the name is free, or is that of an index. An empty file is what a crash may leave of one.
fn may_replace(path: &Path) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(!path.exists());
    }
    let mut start = Vec::new();
    std::fs::File::open(path)?.take(64).read_to_end(&mut start)?;
    Ok(start.is_empty() || is_index(&start))
}

pub(crate) fn write_games(
    survey: &TextSurvey,
    name: String,
    plan: Plan,
    listener: &mut dyn Listener,
    writer: &mut IndexWriter<impl io::Write>,
) -> io::Result<Totals> {
    let meter = AtomicU64::new(0);
    let source = Source { name, content: survey.content(&meter), framing: Framing::Pgn, is_shard: false };
    run_job_on(source, &meter, plan, Record, listener, &mut |delivery| writer.add(delivery.batch, delivery.origin))
}

struct Record;

impl Job for Record {
    type Batch = GameRecords;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Replay)
    }

    fn game(&self, records: &mut GameRecords, input: &InputGame<'_>) {
        if input.is_truncated {
            records.cut_short();
        } else {
            records.add(&input.facts, input.locate(input.facts.game.span.end));
        }
    }

    fn trailing_text(&self, records: &mut GameRecords, _: &InputGame<'_>) {
        records.cut_short();
    }
}
