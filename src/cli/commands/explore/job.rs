//! Building an opening tree from games, or from what an index knows of them.

use std::io;

use crate::chess::rules::Color;
use crate::pgn::replay::Depth;

use crate::query::{GameSummary, Lines, Selection};
use crate::runtime::index::{Damaged, GameId, Likeness, Settled, Visit, union};
use crate::runtime::pipeline::{IndexUse, IndexedSegment, InputGame, Job, Needs, StoredGame};
use crate::tasks::report::{Examples, Explorer, NamedGame, OpeningTrees, Rank, Shortlist};

pub(in crate::cli) struct Explore {
    explorer: Explorer,
    has_player: bool,
    /// Whether the games that an index has at the root are all that the tree is made from. They are not if variations
    /// count, or if `--limit` must count the selected games that go elsewhere.
    starts_from_root: bool,
}

#[derive(Default)]
pub(in crate::cli) struct Explored {
    pub trees: OpeningTrees,
    /// For each colour's tree, the best of the games that were counted without being read.
    unread: [Shortlist<StoredGame>; 2],
    /// Whether a game has variations that a book leaves out.
    pub has_variations: bool,
    /// How many games were left out because their rules are not the tree's.
    pub other_variants: u64,
}

impl Explored {
    pub fn merge(&mut self, other: Self, number_base: u64, examples: Examples) {
        self.trees.merge(other.trees, number_base, examples);
        self.has_variations |= other.has_variations;
        self.other_variants += other.other_variants;
        for (side, unread) in Color::ALL.into_iter().zip(other.unread) {
            self.unread[side as usize].merge(unread, 0, self.trees.of_side(Some(side)).room(examples));
        }
    }

    pub fn into_trees(mut self, examples: Examples) -> io::Result<OpeningTrees> {
        for (side, unread) in Color::ALL.into_iter().zip(self.unread) {
            let tree = self.trees.of_side(Some(side));
            let room = tree.room(examples);
            for (rank, game) in unread.0.into_iter().take(room) {
                let file = game.file();
                let named = game.read(Depth::Skim, |view| NamedGame::of(file, view));
                let named = named.map_err(|error| io::Error::other(format!("cannot read {file}: {error}")))?;
                tree.named.offer(rank, room, || named);
            }
        }
        Ok(self.trees)
    }
}

impl Explore {
    pub fn new(explorer: Explorer, selection: &Selection) -> Self {
        let starts_from_root = explorer.lines == Lines::Main && selection.limit.is_none();
        Self { explorer, has_player: !selection.players.is_empty(), starts_from_root }
    }

    /// Adds the games that the index has settled to the tree for one of the player's colours, or to the only tree.
    fn add_settled(
        &self,
        explored: &mut Explored,
        segment: &mut IndexedSegment<'_>,
        (settled, visits): (&Settled, &[Visit]),
        side: Option<Color>,
    ) -> Result<(), Damaged> {
        let Explored { trees, unread, .. } = explored;
        let belongs = |summary: GameSummary| side.is_none() || self.explorer.side_in(summary) == side;
        if settled.summaries.iter().any(|&summary| belongs(summary) && summary.soundness().has_positions()) {
            trees.of_side(side).note_selected_game();
        }
        let games = || settled.among(visits).filter(|&(_, summary)| belongs(summary));
        if self.explorer.needs_main_lines() {
            for (visit, summary) in games() {
                self.explorer.add_main_line(trees, segment.search.reader.main_line(visit.game)?, summary, side);
            }
        } else {
            self.explorer.add_next_moves(trees, side, games().map(|(visit, summary)| (summary, visit.next)));
        }
        let examples = self.explorer.examples;
        let room = trees.of_side(side).room(examples);
        let mut best = Shortlist::default();
        let mut least_rating_sum = 0;
        // The later game wins a tie, so going backwards admits the fewest. Only those are looked for among the visits.
        for (&game, &summary) in settled.games.iter().zip(&settled.summaries).rev().take_while(|_| room > 0) {
            let ratings = [summary.rating_or_zero(Color::White), summary.rating_or_zero(Color::Black)];
            if ratings[0] + ratings[1] < least_rating_sum {
                continue;
            }
            let merit = examples.merit(ratings, summary.date());
            let rank = Rank { merit, source: 0, number: game.into() };
            if best.admits(rank, room) && belongs(summary) && visits.binary_search_by_key(&game, |own| own.game).is_ok()
            {
                best.offer(rank, room, || game);
                least_rating_sum = best.0.get(room - 1).map_or(0, |(last, _)| examples.rating_sum_needed(last.merit));
            }
        }
        for (Rank { merit, .. }, game) in best.0 {
            let game = segment.stored_game(game)?;
            let rank = Rank { merit, source: game.source(), number: game.number() };
            unread[side.unwrap_or(Color::White) as usize].offer(rank, room, || game);
        }
        Ok(())
    }
}

impl Job for Explore {
    type Batch = Explored;

    fn needs(&self) -> Needs {
        let index_use = if self.starts_from_root { IndexUse::Always } else { IndexUse::ForSelection };
        Needs { index_use, ..Needs::new(self.explorer.lines.depth()) }
    }

    fn game(&self, explored: &mut Explored, input: &InputGame<'_>) {
        if input.facts.game.last().is_some_and(|last| last.rules() != self.explorer.root.rules()) {
            return explored.other_variants += 1;
        }
        self.explorer.add(&mut explored.trees, &input.facts, input.source());
        if self.explorer.is_book && self.explorer.lines == Lines::Main && !explored.has_variations {
            explored.has_variations = input.facts.game.has_variations();
        }
    }

    fn consult_index(&self, explored: &mut Explored, segment: &mut IndexedSegment<'_>) -> Result<Vec<GameId>, Damaged> {
        if !self.starts_from_root {
            return segment.search.candidates(None);
        }
        let reader = &mut segment.search.reader;
        if self.explorer.root.is_variant() {
            return reader.unlisted_games();
        }
        let likeness = if self.explorer.ignores_rights { Likeness::Placement } else { Likeness::Identity };
        let visits = reader.visits(&self.explorer.root, likeness)?;
        // Games that go elsewhere count too: a faulty one sets the status, and a player's shows which colours they had.
        let at_root = || visits.iter().map(|visit| visit.game).collect();
        let among = if self.has_player { None } else { Some(union(at_root(), &reader.faulty_games()?)) };
        let settled = segment.search.settle(among)?;
        let sides: &[_] = if self.has_player { &Color::ALL.map(Some) } else { &[None] };
        sides.iter().try_for_each(|&side| self.add_settled(explored, segment, (&settled, &visits), side))?;
        Ok(settled.to_read)
    }
}
