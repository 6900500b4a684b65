//! Finding duplicates in two steps: small leads say which games might be one, and the games
//! themselves are then compared.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::sameness::{Particulars, Record, SHORTEST_CUT_OFF};
use crate::game::{GameView, Node, Status};
use crate::pgn::commands;
use crate::rules::Move;

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// All that is held of a game until the input ends.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lead {
    /// The same for any two copies of one game.
    key: u64,
    /// Hashes of the address, date, round and start time; 0 where one is unknown.
    hints: [u32; 4],
    plies: u32,
    annotations: u32,
    /// The caller's number for the game.
    pub index: usize,
}

impl Lead {
    /// `None` for a game that is never dropped: an invalid or foreign one, or a mere heading, with
    /// no moves, position or players to tell it from another.
    pub fn of(game: &GameView<'_>, index: usize) -> Option<Self> {
        let known = Particulars::of(game);
        let is_heading =
            game.history.len() == 0 && game.history.start().is_usual_start() && !known.names_both_players();
        if is_heading || game.status() != Some(Status::Valid) {
            return None;
        }
        let compared_plies = if known.names_both_players() { SHORTEST_CUT_OFF } else { usize::MAX };
        let opening: Vec<Move> = game.history.moves().take(compared_plies).collect();
        let hint = |hashed: Option<u64>| hashed.map_or(0, |hashed| hashed as u32 | 1);
        Some(Self {
            key: hash((
                game.history.start().identity(),
                opening,
                known.players.each_ref().map(|name| name.last_word()),
            )),
            hints: [
                hint(known.url.as_ref().map(hash)),
                hint(known.date.is_complete(3).then(|| hash(&known.date))),
                hint(known.round.0.first().and_then(Option::as_ref).map(hash)),
                hint(known.times[0].is_complete(3).then(|| hash(&known.times[0]))),
            ],
            plies: game.history.len() as u32,
            annotations: (game.tree.nodes().len() - game.history.len()).max(annotations(game).len()) as u32,
            index,
        })
    }
}

/// The groups of leads within which there may be duplicates. In each, the longest game comes
/// first, then the most annotated, then the earliest.
pub(crate) fn suspect_groups(leads: &mut [Lead]) -> impl Iterator<Item = &[Lead]> {
    leads.sort_unstable_by_key(|lead| lead.key);
    // A match may hold one opening thousands of times. What all of them know parts them for certain.
    for group in leads.chunk_by_mut(|a, b| a.key == b.key).filter(|group| group.len() > 1) {
        let is_shared: [bool; 4] = std::array::from_fn(|hint| group.iter().all(|lead| lead.hints[hint] != 0));
        for lead in group.iter_mut() {
            lead.hints = std::array::from_fn(|hint| if is_shared[hint] { lead.hints[hint] } else { 0 });
        }
        group.sort_unstable_by_key(|lead| (lead.hints, Reverse((lead.plies, lead.annotations)), lead.index));
    }
    leads.chunk_by(|a, b| (a.key, a.hints) == (b.key, b.hints)).filter(|group| group.len() > 1)
}

/// Each move of a variation, and each command and remark in a comment, with where it stands.
fn annotations(game: &GameView<'_>) -> Vec<Vec<u8>> {
    let (mut found, mut depth) = (Vec::new(), 0);
    if game.tree.nodes().len() == game.history.len() {
        return found;
    }
    for visit in game.tree.walk(game.history.start()) {
        let mut add = |what: &[u8]| {
            let words = what.split(u8::is_ascii_whitespace).flatten().copied();
            let place = hash((visit.position.identity(), visit.ply)).to_le_bytes();
            found.extend(words.clone().next().map(|_| place.into_iter().chain(words).collect()));
        };
        match visit.node {
            Node::Open { .. } => depth += 1,
            Node::Close => depth -= 1,
            Node::Move(played) if depth > 0 => add(format!("({})", visit.position.uci(played)).as_bytes()),
            Node::Comment(span) => {
                let (comment, mut from) = (span.of(game.text), 0);
                for command in commands(comment) {
                    add(&comment[from..command.span.start]);
                    add(command.span.of(comment));
                    from = command.span.end;
                }
                add(&comment[from..]);
            }
            Node::Move(_) | Node::Nag(_) => {}
        }
    }
    found
}

/// The copies of one game.
struct Cluster {
    best: Record,
    /// What the other copies say. A newcomer must agree with all, or a copy without a date could
    /// make one game of two that were played on different days.
    others: Vec<Particulars>,
    /// Those of the copies that are kept.
    annotations: HashSet<Vec<u8>>,
}

/// The distinct games of one suspect group, as far as it has been seen.
#[derive(Default)]
pub(crate) struct Clusters(Vec<Cluster>);

impl Clusters {
    /// Takes the group's next game, and says whether nothing is lost by dropping it.
    pub fn is_redundant(&mut self, game: &GameView<'_>) -> bool {
        let (record, notes) = (Record::of(game), annotations(game));
        let fits = |cluster: &&mut Cluster| {
            record.is_copy_of(&cluster.best)
                && [&cluster.best.particulars]
                    .into_iter()
                    .chain(&cluster.others)
                    .all(|known| known.agrees_with(&record.particulars))
        };
        let Some(cluster) = self.0.iter_mut().find(fits) else {
            self.0.push(Cluster { best: record, others: Vec::new(), annotations: notes.into_iter().collect() });
            return false;
        };
        if !cluster.others.contains(&record.particulars) {
            cluster.others.push(record.particulars);
        }
        let known = cluster.annotations.len();
        cluster.annotations.extend(notes);
        cluster.annotations.len() == known
    }
}
