//! Writing the games once each has its destination, or listing those that stay although they have the same moves.

use std::io;
use std::sync::Arc;

use foldhash::HashMap;

use super::comparison::{Decisions, Destination, Merged};
use super::stored::StoredGames;
use super::survey::NumberAndLine;
use crate::pgn::replay::Depth;
use crate::runtime::io::GameWriter;
use crate::sorting::SharedSort;
use crate::tasks::repair::{GameDigest, GamePlace, Membership, SHORTEST_SIMILAR, SimilarGames};

/// Where the surveyed games are.
#[derive(Default)]
pub(super) struct GamePlaces {
    /// The name of each source.
    pub files: HashMap<u32, String>,
    pub games: Vec<NumberAndLine>,
}

/// The games of a catalogue, with what becomes of each.
pub(crate) struct Decided {
    games: Arc<StoredGames>,
    decisions: Decisions,
    /// The indices of the games that stay although they have the same main line, in the order of the input.
    similar: Vec<Vec<usize>>,
    places: GamePlaces,
    /// How many games of the input are dropped.
    pub dropped: u64,
}

impl Decided {
    pub(super) fn new(
        games: Arc<StoredGames>,
        decisions: Decisions,
        mut digests: Vec<GameDigest>,
        places: GamePlaces,
    ) -> Self {
        let is_dropped = |digest: &GameDigest| decisions.destinations[digest.index as usize] == Destination::Dropped;
        let is_input_game = |digest: &&GameDigest| digest.is_game && digest.membership == Membership::Input;
        let dropped = digests.iter().filter(is_input_game).filter(|digest| is_dropped(digest)).count() as u64;
        digests.retain(|digest| digest.plies as usize >= SHORTEST_SIMILAR && !is_dropped(digest));
        digests.sort_unstable_by_key(|digest| (digest.line, digest.index));
        let mut similar: Vec<Vec<usize>> = digests
            .chunk_by(|a, b| a.line == b.line)
            .filter(|group| group.len() > 1 && group[0].membership == Membership::Input)
            .map(|group| group.iter().map(|digest| digest.index as usize).collect())
            .collect();
        similar.shared_sort();
        Self { games, decisions, similar, places, dropped }
    }

    /// How many games are kept with tags from their copies.
    pub fn changed(&self) -> u64 {
        self.decisions.merged.values().filter(|merged| !merged.tags.is_empty()).count() as u64
    }

    /// How many games are kept with a tag for which one of their copies has another value.
    pub fn disputed(&self) -> u64 {
        self.decisions.merged.values().filter(|merged| merged.tags.overrules_a_copy).count() as u64
    }

    /// How many games of the reference lack a tag that a dropped copy has.
    pub fn poorer_in_reference(&self) -> u64 {
        self.decisions.poorer_in_reference
    }

    /// Whether text that is not UTF-8 may have kept two copies apart.
    pub fn has_compared_other_encoding(&self) -> bool {
        self.decisions.compared_other_encoding
    }

    /// How many groups of games stay although they have the same main line.
    pub fn similar_groups(&self) -> u64 {
        self.similar.len() as u64
    }

    /// Writes each game of the input to `kept` or to `dropped`.
    pub fn write(&self, kept: &mut GameWriter, mut dropped: Option<&mut GameWriter>) -> io::Result<()> {
        let mut loader = self.games.loader();
        for (index, &destination) in self.decisions.destinations[..self.games.input_len].iter().enumerate() {
            match self.decisions.merged.get(&index) {
                Some(Merged { kept: survivor, tags }) if tags.is_empty() => loader.copy(*survivor, kept)?,
                Some(Merged { kept: survivor, tags }) => {
                    let text = tags.applied_to(&loader.read(*survivor, Depth::Skim)?);
                    kept.write_one(&text, self.games.provenances[*survivor], None::<io::Empty>)?;
                }
                None => {}
            }
            match (destination, dropped.as_deref_mut()) {
                (Destination::Kept, _) => loader.copy(index, kept)?,
                (Destination::Dropped, Some(dropped)) => loader.copy(index, dropped)?,
                (Destination::Dropped | Destination::Merged, _) => {}
            }
        }
        Ok(())
    }

    /// Calls `take` with each group of similar games. The catalogue must have been made with places.
    pub fn each_similar_group(&self, mut take: impl FnMut(&SimilarGames) -> io::Result<()>) -> io::Result<()> {
        let mut loader = self.games.loader();
        for indices in &self.similar {
            let mut group = SimilarGames::default();
            for &index in indices {
                let file = self.places.files[&self.games.provenances[index].source].clone();
                let NumberAndLine { number, line } = self.places.games[index];
                group.add(&loader.read(index, Depth::Replay)?, GamePlace { file, game: number, line });
            }
            take(&group)?;
        }
        Ok(())
    }
}
