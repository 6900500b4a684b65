//! Searching the reference for games that reach the positions of the games under review.

use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use crate::chess::rules::{PackedMove, positions_along};
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::reference::Reference;
use crate::pgn::replay::Depth;
use crate::query::Soundness;
use crate::runtime::index::{Damaged, GameId, Key, Likeness, SegmentReader};
use crate::runtime::pipeline::{IndexUse, IndexedSegment, InputGame, Job, Needs, VariantUse};
use crate::tasks::review::{
    DatedGame, Day, Days, NoveltySearch, Originality, PositionId, Precedent, SoughtGame, SoughtPositions,
};

/// If no more games of a segment than this may reach a position, it is quicker to read them than to rule them out.
const MAX_RARE_GAMES: usize = 5;

/// Reads the reference once, and returns the outcome for each game and the number of the reference's invalid games.
pub(super) fn find_novelties(
    games: Vec<DatedGame>,
    reference: &Reference,
    console: &Console,
) -> Result<(Vec<Originality>, u64), Failure> {
    let mut search = NoveltySearch::new(games);
    let job = FindPrecedents { sought: search.sought.clone(), keys: OnceLock::new() };
    let totals = reference.run(job, console, |delivery| {
        delivery.batch.into_iter().for_each(|precedent| search.add(precedent));
        Ok(())
    })?;
    if totals.games == 0 {
        return Err(Failure::new(format!("{} has no game, so nothing is compared", reference.option)));
    }
    Ok((search.finish(), totals.invalid))
}

struct FindPrecedents {
    sought: Arc<SoughtPositions>,
    /// The key of each sought position, in the order in which an index stores them.
    keys: OnceLock<Vec<(Key, PositionId)>>,
}

impl FindPrecedents {
    fn sorted_keys(&self) -> Vec<(Key, PositionId)> {
        let mut keys = Vec::with_capacity(self.sought.len());
        for SoughtGame { game, positions, .. } in &self.sought.games {
            for ((position, _), &id) in positions_along(game.start, game.moves.iter().copied()).zip(positions) {
                // The positions are numbered in the order in which they first occur.
                keys.extend((id as usize == keys.len()).then(|| (Key::of_placement(&position), id)));
            }
        }
        keys.sort_unstable();
        keys
    }

    /// Looks up each position that still matters. Returns the games of those that are rare, and says for each position
    /// whether it is common.
    fn look_up(&self, reader: &mut SegmentReader<'_>) -> Result<(Vec<GameId>, Vec<bool>), Damaged> {
        let mut matters = vec![false; self.sought.len()];
        for sought in &self.sought.games {
            sought.positions[sought.open_plies()].iter().for_each(|&id| matters[id as usize] = true);
        }
        let mut games = Vec::new();
        let mut is_common = vec![false; self.sought.len()];
        for &(key, id) in self.keys.get_or_init(|| self.sorted_keys()).iter().filter(|(_, id)| matters[*id as usize]) {
            match reader.games_under(key)? {
                own if own.len() <= MAX_RARE_GAMES => games.extend(own),
                _ => is_common[id as usize] = true,
            }
        }
        Ok((games, is_common))
    }
}

impl Job for FindPrecedents {
    type Batch = Vec<Precedent>;

    fn needs(&self) -> Needs {
        Needs { variant_use: VariantUse::None, index_use: IndexUse::Always, ..Needs::new(Depth::Replay) }
    }

    fn game(&self, precedents: &mut Self::Batch, input: &InputGame<'_>) {
        precedents.extend(self.sought.precedent(&input.facts, input.framing().layout()));
    }

    /// Goes back through each game from its end, until it comes to a common position that is certainly known.
    fn consult_index(&self, _: &mut Self::Batch, segment: &mut IndexedSegment<'_>) -> Result<Vec<GameId>, Damaged> {
        let reader = &mut segment.search.reader;
        let (mut games, is_common) = self.look_up(reader)?;
        let mut seen = foldhash::HashMap::<PositionId, Visitors>::default();
        for sought in &self.sought.games {
            for ply in sought.open_plies().rev().filter(|&ply| is_common[sought.positions[ply] as usize]) {
                let visitors = match seen.entry(sought.positions[ply]) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(Visitors::of(reader, sought, ply)?),
                };
                let last_day = sought.game.days.last;
                visitors.wanted_until = visitors.wanted_until.max(last_day);
                if ply < sought.ending_ply.min(sought.game.moves.len()) && visitors.fork_day < last_day {
                    sought.note_known(ply);
                    break;
                }
            }
        }
        games.extend(seen.values().flat_map(Visitors::wanted));
        games.extend(reader.unlisted_games()?);
        // The user is told how many games are invalid, so those are read too.
        let faulty = reader.faulty_games()?;
        let is_invalid = reader.summaries(&faulty)?.into_iter().map(|own| own.soundness() != Soundness::Unsupported);
        games.extend(faulty.into_iter().zip(is_invalid).filter_map(|(game, is_invalid)| is_invalid.then_some(game)));
        games.sort_unstable();
        games.dedup();
        Ok(games)
    }
}

/// The games of a segment that reach a position.
struct Visitors {
    /// Each game with the first day on which it may have been played, and its next move, the earliest first.
    games: Vec<(Day, GameId, PackedMove)>,
    /// The day by which two of the games had gone on with different moves. For a game that may have been played after
    /// that, neither of the two is later, and at most one is a copy. So the position is known without reading them.
    fork_day: Day,
    /// The last day on which a game that needs these may have been played.
    wanted_until: Day,
}

impl Visitors {
    fn of(reader: &mut SegmentReader<'_>, sought: &SoughtGame, ply: usize) -> Result<Self, Damaged> {
        let visits = reader.visits(&sought.position_at(ply), Likeness::Identity)?;
        let summaries = reader.summaries(&Vec::from_iter(visits.iter().map(|visit| visit.game)))?;
        let mut games = Vec::from_iter(visits.iter().zip(summaries).map(|(visit, summary)| match summary {
            _ if summary.is_complete() => (Days::of(summary.date()).first, visit.game, visit.next),
            // Its date is in doubt, so it is always read and proves nothing.
            _ => (0, visit.game, PackedMove::NONE),
        }));
        games.sort_unstable_by_key(|&(day, ..)| day);
        let mut going_on = games.iter().filter(|(.., next)| *next != PackedMove::NONE);
        let fork = going_on.next().and_then(|(.., first)| going_on.find(|(.., next)| next != first));
        Ok(Self { fork_day: fork.map_or(Day::MAX, |&(day, ..)| day), games, wanted_until: 0 })
    }

    fn wanted(&self) -> impl Iterator<Item = GameId> {
        self.games.iter().take_while(|(day, ..)| *day <= self.wanted_until).map(|&(_, game, _)| game)
    }
}
