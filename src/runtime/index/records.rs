//! What an index takes from each game. Workers gather this for their chunks, and the writer puts it into segments.

use std::ops::Range;

use super::key::{Key, List};
use super::pages::Damaged;
use super::postings::{Entry, Posting};
use crate::chess::rules::{Color, Move, PackedMove, PackedRights, Position, Rules};
use crate::finding::Location;
use crate::processor::with_fastest_instructions;
use crate::query::{GameFacts, GameSummary, Soundness, folded};

/// No game under the 75-move rule is this long. A longer one is read for every question about a position.
const MAX_PLIES: usize = 20_000;

/// A file with more kinds of tag than this has none of them noted.
pub(super) const MAX_TAG_NAMES: usize = 1000;

/// In a stored main line, this is followed by the position from which the game starts.
const SET_UP: [u8; 2] = PackedMove::NONE.0.to_le_bytes();

/// The records of neighbouring games.
#[derive(Default)]
pub(crate) struct GameRecords {
    pub(super) games: Vec<GameRecord>,
    /// The entries of all the games. The writer gives each its game's number.
    pub(super) entries: Vec<Entry>,
    pub(super) main_lines: Vec<u8>,
    pub(super) names: foldhash::HashSet<Box<[u8]>>,
    pub(super) tag_names: foldhash::HashSet<Box<[u8]>>,
    /// Whether these games are followed by text that an index cannot describe. Any later games are left out.
    pub(super) is_cut_short: bool,
}

pub(super) struct GameRecord {
    pub summary: GameSummary,
    /// Where the game's text ends, counted from the start of its chunk.
    pub end: Location,
    pub entries: Range<usize>,
    pub main_line: Range<usize>,
}

impl GameRecords {
    /// Adds a game that has been replayed.
    pub fn add(&mut self, facts: &GameFacts<'_>, end: Location) {
        if self.is_cut_short {
            return;
        }
        let game = &facts.game;
        let summary = GameSummary::of(facts);
        let first_entry = self.entries.len();
        let main_line_start = self.main_lines.len();
        let is_unlisted = game.history.len() > MAX_PLIES || game.rules().is_some_and(|rules| rules != Rules::Chess);
        let lists = [
            (List::Faulty, summary.soundness() != Soundness::Valid),
            (List::NotUtf8, simdutf8::basic::from_utf8(game.span.of(game.text)).is_err()),
            (List::Unlisted, is_unlisted),
            (List::ChunkStarts, self.games.is_empty()),
        ];
        lists.into_iter().filter(|(_, belongs)| *belongs).for_each(|(list, _)| self.list_under(Key::of_list(list)));
        self.add_names(facts);
        if summary.soundness().has_positions() && !is_unlisted {
            self.add_main_line(facts);
        }
        let entries = first_entry..self.entries.len();
        self.games.push(GameRecord { summary, end, entries, main_line: main_line_start..self.main_lines.len() });
    }

    /// Notes that the games are followed by text without a game, or by a game that is too large to read.
    pub fn cut_short(&mut self) {
        self.is_cut_short = true;
    }

    fn list_under(&mut self, key: Key) {
        self.entries.push(Entry { key, posting: Posting::BARE });
    }

    fn add_names(&mut self, facts: &GameFacts<'_>) {
        fn note(names: &mut foldhash::HashSet<Box<[u8]>>, name: &[u8]) {
            if !names.contains(name) {
                names.insert(name.into());
            }
        }
        for color in Color::ALL {
            let Some(name) = facts.name(color) else { continue };
            self.list_under(Key::of_player(&folded(&String::from_utf8_lossy(&name)), color));
            note(&mut self.names, &name);
        }
        for tag in &facts.game.header.tags {
            if self.tag_names.len() <= MAX_TAG_NAMES {
                note(&mut self.tag_names, tag.name_in(facts.game.text));
            }
        }
    }

    fn add_main_line(&mut self, facts: &GameFacts<'_>) {
        let history = facts.game.history;
        if *history.start() != Position::new() {
            self.main_lines.extend(SET_UP);
            self.main_lines.extend(history.start().to_words().into_iter().flat_map(u64::to_le_bytes));
        }
        self.entries.reserve(history.len() + 1);
        self.main_lines.reserve(2 * history.len());

        with_fastest_instructions(
            #[inline(always)]
            || {
                let mut position = *history.start();
                for played in history.moves() {
                    let next = PackedMove::of(played);
                    self.entries.push(entry_for(&position, next));
                    self.main_lines.extend_from_slice(&next.0.to_le_bytes());
                    position = position.after_unexamined(played);
                }
                self.entries.push(entry_for(&position, PackedMove::NONE));
            },
        );
    }
}

#[inline(always)]
fn entry_for(position: &Position, next: PackedMove) -> Entry {
    Entry { key: Key::of_placement(position), posting: Posting::new(next, PackedRights::of(position)) }
}

/// Reads a stored main line: the position that it starts from, and its moves.
pub(super) fn read_main_line(bytes: &[u8]) -> Result<(Position, impl Iterator<Item = Move>), Damaged> {
    let (start, moves) = match bytes.strip_prefix(&SET_UP) {
        Some(rest) => {
            let words: &[_; Position::PACKED_WORDS] = rest.as_chunks().0.first_chunk().ok_or(Damaged)?;
            (Position::from_words(words.map(u64::from_le_bytes)), &rest[size_of_val(words)..])
        }
        None => (Position::new(), bytes),
    };
    Ok((start, moves.as_chunks().0.iter().map_while(|&bytes| PackedMove(u16::from_le_bytes(bytes)).unpacked())))
}
