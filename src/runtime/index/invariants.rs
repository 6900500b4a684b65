//! What must hold for any index, even one whose checksums pass although its content is wrong.

use std::io::Write;
use std::sync::LazyLock;

use tempfile::NamedTempFile;

use super::contents::{HEADER_BYTES, header};
use super::pages::{Damaged, PageWriter, Pages};
use super::{GameRecords, Index, IndexWriter, Likeness, SegmentReader, SegmentSearch};
use crate::chess::rules::{Position, positions_along};
use crate::finding::{Location, Severity};
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::Locator;
use crate::query::{GameFacts, Narrowing, Players};
use crate::runtime::io::{FilePart, TextSurvey};

const GAMES: &str = "[White \"A\"]\n[WhiteElo \"2000\"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n\n\
                     [FEN \"4k3/1P6/8/8/8/8/8/R3K3 w Q - 0 1\"]\n\n1. b8=Q+ Ke7 2. O-O-O *\n\n\
                     [Black \"A\"]\n\n1. e4 Ke7 *\n\n";
const REPEATS: usize = 5;

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// A file of games, and the content of its index without the checksums. The index has two segments.
static SAMPLE: LazyLock<(NamedTempFile, Vec<u8>)> = LazyLock::new(|| {
    let text = GAMES.repeat(REPEATS).into_bytes();
    let pgn = file_of(&text);
    let mut records = GameRecords::default();
    let mut parser = Parser::new(Options::new(Severity::Error));
    let mut locator = Locator::new(&text);
    let players = Players::default();
    let mut at = 0;
    while at < text.len() {
        let facts = GameFacts::new(parser.read(&text, at, Depth::Replay), &players);
        at = facts.game.span.end;
        records.add(&facts, locator.locate(at));
    }
    let mut writer = IndexWriter::new(NamedTempFile::new().unwrap(), 0).unwrap();
    writer.max_segment_games = 12;
    writer.add(records, Location::START).unwrap();
    let survey = TextSurvey::of(FilePart::open(pgn.path()).unwrap().0, "").unwrap().unwrap();
    let index = writer.finish(survey.finish()).unwrap();
    let pages = Pages { file: FilePart::open(index.path()).unwrap().0, stamp: 0 };
    let content = pages.reader().bytes(0, pages.len()).unwrap().to_vec();
    (pgn, content)
});

/// The sample's index after some edits, with checksums that fit. An edit is a byte, and two more that say where it
/// goes.
fn edited_index(edits: &[u8]) -> Option<Index> {
    let (pgn, content) = &*SAMPLE;
    let mut body = content[HEADER_BYTES..].to_vec();
    for &[byte, low, high] in edits.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % body.len();
        body[at] = byte;
    }
    let (games, state) = FilePart::open(pgn.path()).unwrap();
    let mut pages = PageWriter::new(Vec::new(), state.stamp());
    pages.append(header(state.stamp()).as_flattened()).unwrap();
    pages.append(&body).unwrap();
    let file = file_of(&pages.finish().unwrap());
    Index::of_files(FilePart::open(file.path()).unwrap().0, games, &state).ok()
}

/// Reads every table of a segment. Returns how many of its games start from the usual position.
fn read_segment(index: &Index, segment: usize) -> Result<usize, Damaged> {
    let narrowing = Narrowing { is_exact: true, compares_text: true, ..Narrowing::default() };
    let mut search = SegmentSearch::new(SegmentReader::new(index, segment), &narrowing)?;
    search.settle(None)?;
    let reader = &mut search.reader;
    let games = reader.all_games();
    reader.faulty_games()?;
    reader.names()?.for_each(drop);
    for run in reader.runs_by_chunk(&games)?.concat() {
        assert_eq!(index.text.read(run.range()).unwrap().len() as u64, run.len);
    }
    for &game in &games {
        let (start, moves) = reader.main_line(game)?;
        for (position, _) in Vec::from_iter(positions_along(start, moves).take(10)) {
            let visits = reader.visits(&position, Likeness::Identity)?;
            assert!(visits.is_sorted_by(|one, other| one.game < other.game));
            assert!(visits.iter().all(|visit| games.contains(&visit.game)));
        }
    }
    Ok(reader.visits(&Position::new(), Likeness::Placement)?.len())
}

/// Edits a sound index, and checks that the reader either refuses it or stays within the file's games.
pub fn check_index(edits: &[u8]) {
    let Some(index) = edited_index(edits) else { return };
    (0..index.segments()).for_each(|segment| _ = read_segment(&index, segment));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn each_segment_of_a_sound_index_lists_its_own_games() {
        let index = edited_index(&[]).unwrap();
        let found = Vec::from_iter((0..index.segments()).map(|segment| read_segment(&index, segment)));
        assert_eq!(found, [Ok(8), Ok(2)]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_edit_makes_the_reader_panic(edits in prop::collection::vec(any::<u8>(), 3..30)) {
            check_index(&edits);
        }
    }
}
