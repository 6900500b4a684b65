//! Finding the novelties of many games in one pass over a reference.
//!
//! Workers look up each position of the reference among those that are sought. Once a position of a reviewed game is
//! known, its earlier positions no longer matter, so fewer and fewer games of the reference need a closer look.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use super::novelty::{Novelty, Originality};
use super::precedence::{DatedGame, Day, Days};
use crate::chess::notation::san;
use crate::chess::rules::{Color, History, Move, Position, fingerprint, positions_along};
use crate::finding::Severity;
use crate::pgn::replay::{Depth, Layout, Options, Parser};
use crate::presentation::game_display::Heading;
use crate::processor::with_fastest_instructions;
use crate::query::GameFacts;
use crate::sorting::SharedSort;
use crate::tasks::repair::{WideKey, position_key};

/// Unrelated games meet by chance in endings with so few pieces, kings and pawns included. Such a position counts only
/// if the game's position before it counts too.
const MAX_ENDING_PIECES: u32 = 12;

const MAX_CONTINUATION_PLIES: usize = 8;

/// The number of one of the distinct positions that are sought.
pub(crate) type PositionId = u32;

/// A game whose novelty is sought.
pub(crate) struct SoughtGame {
    pub game: DatedGame,
    /// The position at each ply, from the start to the last.
    pub positions: Vec<PositionId>,
    /// The first ply at which the game has come down to an ending. It is beyond the last if it never does.
    pub ending_ply: usize,
    /// A ply whose position is certainly known, or else 0. The earlier plies no longer matter.
    floor: AtomicUsize,
}

impl SoughtGame {
    pub fn position_at(&self, ply: usize) -> Position {
        History::of(self.game.start, self.game.moves[..ply].iter().copied()).1
    }

    /// The plies whose positions still matter. There are none once the last position is known.
    pub fn open_plies(&self) -> std::ops::Range<usize> {
        let floor = self.floor.load(Relaxed);
        if floor == self.game.moves.len() { 0..0 } else { floor..self.positions.len() }
    }

    /// Notes that a game which counts has reached the position at this ply.
    pub fn note_known(&self, ply: usize) {
        if ply < self.ending_ply {
            self.floor.fetch_max(ply, Relaxed);
        }
    }
}

/// What the workers share. The parts that change only spare them work, so it does not matter when they see a change.
pub(crate) struct SoughtPositions {
    pub games: Vec<SoughtGame>,
    ids: foldhash::HashMap<WideKey, PositionId>,
    fingerprints: FingerprintFilter,
    /// For each position: a game of the reference matters only if it may have been played before this day.
    deadlines: Vec<AtomicU32>,
}

/// One bit for each group of fingerprints. Replaying a game gives its fingerprints anyway, so this rules out most
/// positions at no cost.
struct FingerprintFilter(Vec<u64>);

impl FingerprintFilter {
    /// Only about one bit in 64 gets set, so that few other positions pass.
    fn for_positions(count: usize) -> Self {
        Self(vec![0; count.max(1)])
    }

    #[inline(always)]
    fn bit_of(&self, fingerprint: u32) -> (usize, u64) {
        (((u64::from(fingerprint) * self.0.len() as u64) >> 32) as usize, 1 << ((fingerprint >> 1) % 64))
    }

    fn insert(&mut self, fingerprint: u32) {
        let (word, bit) = self.bit_of(fingerprint);
        self.0[word] |= bit;
    }

    #[inline(always)]
    fn may_have(&self, fingerprint: u32) -> bool {
        let (word, bit) = self.bit_of(fingerprint);
        self.0[word] & bit != 0
    }
}

/// A game of the reference that reaches some of the sought positions.
pub(crate) struct Precedent {
    game: DatedGame,
    /// The game's text, and how it is laid out. It is read again only if the game is cited.
    text: (Vec<u8>, Layout),
    mean_rating: Option<i64>,
    /// Those positions, each with the ply at which the game first reaches it, the deepest first.
    hits: Vec<(PositionId, usize)>,
}

impl SoughtPositions {
    pub fn len(&self) -> usize {
        self.deadlines.len()
    }

    pub fn precedent(&self, facts: &GameFacts<'_>, layout: Layout) -> Option<Precedent> {
        let history = facts.game.history;
        let fingerprints = history.fingerprints().chain([fingerprint(facts.game.last()?)]);
        let suspects = fingerprints.enumerate().filter(|&(_, own)| self.fingerprints.may_have(own));
        let first_day = Days::of(facts.date().unwrap_or_default()).first;
        let mut hits = Vec::new();
        with_fastest_instructions(
            #[inline(always)]
            || {
                let mut positions = history.positions().enumerate();
                for (ply, _) in suspects {
                    let position = positions.find(|(own, _)| *own == ply);
                    let id = position.and_then(|(_, (position, _))| self.ids.get(&position_key(&position)));
                    let id = id.filter(|&&id| first_day < self.deadlines[id as usize].load(Relaxed));
                    hits.extend(id.map(|&id| (id, ply)));
                }
            },
        );
        if hits.is_empty() {
            return None;
        }
        hits.sort_unstable();
        hits.dedup_by_key(|(id, _)| *id);
        hits.sort_unstable_by_key(|&(_, ply)| Reverse(ply));
        let ratings = Color::ALL.map(|color| facts.rating(color));
        // Twice the mean stays a whole number. One known rating stands for both.
        let mean_rating = ratings[0].or(ratings[1]).zip(ratings[1].or(ratings[0])).map(|(one, other)| one + other);
        let text = (facts.game.span.of(facts.game.text).to_vec(), layout);
        Some(Precedent { game: DatedGame::of(facts), text, mean_rating, hits })
    }
}

impl Precedent {
    /// Names the game. A part with letters that cannot be read is left out, since it may be written into other games.
    fn citation(&self) -> String {
        let mut parser = Parser::new(Options { layout: self.text.1, ..Options::new(Severity::Error) });
        let Heading { players, occasion, result, .. } = Heading::of_view(&parser.read(&self.text.0, 0, Depth::Skim));
        let is_legible = |text: &str| !text.contains(char::REPLACEMENT_CHARACTER);
        let is_named = |color: Color| players[color as usize] != color.to_string();
        let names = players.each_ref().map(|name| if is_legible(name) { name } else { "?" });
        let pairing = if Color::ALL.into_iter().any(is_named) { &names.join(" - ") } else { "a game without names" };
        let parts = [pairing, &occasion, &result.replace('½', "1/2")];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty() && is_legible(part))).join(", ")
    }
}

/// The games of the reference that reach one position of a reviewed game.
struct Visitors {
    games: u64,
    moves: Vec<(Move, u64)>,
    /// The best-rated game, and the ply at which it reaches the position.
    best: (Arc<Precedent>, usize),
}

impl Visitors {
    fn add(&mut self, precedent: &Arc<Precedent>, ply: usize) {
        self.games += 1;
        if let Some(&next) = precedent.game.moves.get(ply) {
            match self.moves.iter_mut().find(|(known, _)| *known == next) {
                Some((_, games)) => *games += 1,
                None => self.moves.push((next, 1)),
            }
        }
        // A game that goes on is of more use than one that ends here, whatever its ratings.
        let rank = |own: &Precedent, ply| (ply < own.game.moves.len(), own.mean_rating, own.game.days.first);
        if rank(precedent, ply) > rank(&self.best.0, self.best.1) {
            self.best = (precedent.clone(), ply);
        }
    }
}

/// A ply of a reviewed game.
#[derive(Clone, Copy)]
struct Occurrence {
    position: PositionId,
    game: u32,
    ply: u32,
}

/// Gathers what the workers find, in the order of the reference.
pub(crate) struct NoveltySearch {
    pub sought: Arc<SoughtPositions>,
    /// Every ply of every game, by position and then with the latest game first.
    occurrences: Vec<Occurrence>,
    /// For each position, the part of `occurrences` that may still matter.
    open: Vec<std::ops::Range<u32>>,
    /// For each game, the visitors at each of its plies that are known and still matter.
    visitors: Vec<BTreeMap<usize, Visitors>>,
    /// Whether the precedent that is being added may precede each game that it has met so far. A copy meets its game at
    /// every ply.
    precedes: foldhash::HashMap<u32, bool>,
}

impl NoveltySearch {
    pub fn new(games: Vec<DatedGame>) -> Self {
        let mut ids = foldhash::HashMap::default();
        let mut occurrences = Vec::new();
        let mut fingerprints = FingerprintFilter::for_positions(games.iter().map(|game| game.moves.len()).sum());
        let mut number_positions = |(index, game): (usize, DatedGame)| {
            let is_ending = |position: &Position| position.board.occupied().len() <= MAX_ENDING_PIECES;
            let mut positions = Vec::with_capacity(game.moves.len() + 1);
            let mut ending_ply = 0;
            for (ply, (position, _)) in positions_along(game.start, game.moves.iter().copied()).enumerate() {
                let new_id = ids.len() as PositionId;
                let id = *ids.entry(position_key(&position)).or_insert(new_id);
                positions.push(id);
                fingerprints.insert(fingerprint(&position));
                occurrences.push(Occurrence { position: id, game: index as u32, ply: ply as u32 });
                // A study that is set up as an ending has no earlier positions to go by.
                ending_ply += usize::from(!is_ending(&position) || is_ending(&game.start));
            }
            SoughtGame { game, positions, ending_ply, floor: AtomicUsize::new(0) }
        };
        let games = Vec::from_iter(games.into_iter().enumerate().map(&mut number_positions));
        let last_day = |occurrence: &Occurrence| games[occurrence.game as usize].game.days.last;
        occurrences.sort_unstable_by_key(|own| (own.position, Reverse((last_day(own), own.ply))));
        let mut open = Vec::with_capacity(ids.len());
        let mut deadlines = Vec::with_capacity(ids.len());
        for own in occurrences.chunk_by(|one, other| one.position == other.position) {
            let start = open.last().map_or(0, |before: &std::ops::Range<u32>| before.end);
            open.push(start..start + own.len() as u32);
            deadlines.push(AtomicU32::new(last_day(&own[0]).saturating_add(1)));
        }
        let visitors = games.iter().map(|_| BTreeMap::new()).collect();
        Self {
            sought: Arc::new(SoughtPositions { games, ids, fingerprints, deadlines }),
            occurrences,
            open,
            visitors,
            precedes: foldhash::HashMap::default(),
        }
    }

    pub fn add(&mut self, precedent: Precedent) {
        let precedent = Arc::new(precedent);
        self.precedes.clear();
        for &(position, ply) in &precedent.hits {
            self.add_visit(&precedent, position, ply);
        }
    }

    fn add_visit(&mut self, precedent: &Arc<Precedent>, position: PositionId, own_ply: usize) {
        let games = &self.sought.games;
        let open = &mut self.open[position as usize];
        let occurrences = &mut self.occurrences[open.start as usize..open.end as usize];
        let last_day = |occurrence: &Occurrence| games[occurrence.game as usize].game.days.last;
        let in_time = occurrences.partition_point(|own| last_day(own) >= precedent.game.days.first);
        // Those that still matter move up to the ones that are not looked at, so that the list keeps its order.
        let mut first_kept = in_time;
        for at in (0..in_time).rev() {
            let sought = &games[occurrences[at].game as usize];
            let ply = occurrences[at].ply as usize;
            if !sought.open_plies().contains(&ply) {
                continue;
            }
            if *self.precedes.entry(occurrences[at].game).or_insert_with(|| precedent.game.may_precede(&sought.game)) {
                sought.note_known(ply);
                let visitors = &mut self.visitors[occurrences[at].game as usize];
                let best = (precedent.clone(), own_ply);
                visitors.entry(ply).or_insert(Visitors { games: 0, moves: Vec::new(), best }).add(precedent, own_ply);
                while let Some(earlier) = visitors.first_entry().filter(|own| *own.key() < sought.floor.load(Relaxed)) {
                    earlier.remove();
                }
            }
            first_kept -= 1;
            occurrences[first_kept] = occurrences[at];
        }
        let deadline: Day = occurrences.get(first_kept).map_or(0, |latest| last_day(latest).saturating_add(1));
        self.sought.deadlines[position as usize].store(deadline, Relaxed);
        open.start += first_kept as u32;
    }

    /// The outcome for each game, in the order in which they were given.
    pub fn finish(self) -> Vec<Originality> {
        self.sought.games.iter().zip(self.visitors).map(|(sought, visitors)| originality(sought, visitors)).collect()
    }
}

fn originality(sought: &SoughtGame, mut visitors: BTreeMap<usize, Visitors>) -> Originality {
    if sought.open_plies().is_empty() {
        return Originality::Known;
    }
    let floor = sought.floor.load(Relaxed);
    let known = (floor..).map_while(|ply| Some((ply, visitors.remove(&ply)?)));
    let Some((ply, Visitors { games, mut moves, best })) = known.last() else { return Originality::Unrelated };
    let Some(&played) = sought.game.moves.get(ply).filter(|played| !played.is_null()) else {
        return Originality::Known;
    };
    let position = sought.position_at(ply);
    moves.shared_sort_by_key(|&(known, games)| (Reverse(games), san(&position, known)));
    let (precedent, own_ply) = best;
    let sequel = precedent.game.moves[own_ply..].iter().copied().take(MAX_CONTINUATION_PLIES);
    Originality::Novelty(Box::new(Novelty {
        ply: ply + 1,
        position,
        played,
        games,
        known: moves,
        precedent: precedent.citation(),
        continuation: sequel.take_while(|played| !played.is_null()).collect(),
    }))
}
