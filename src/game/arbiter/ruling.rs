//! An arbiter's questions about a position: is the game over, can a draw be claimed, and who can still mate.

use foldhash::HashMap;
use serde_json::{Value, json};

use crate::chess::notation::san;
use crate::chess::rules::{Color, Ending, History, Mating, Move, Position};
use crate::sorting::SharedSort;

/// The answers to those questions for the last position of a game.
pub(crate) struct Ruling {
    /// Each position from the start, with the move played from it. The last is the one that is ruled on.
    pub(super) positions: Vec<(Position, Option<Move>)>,
    pub(super) position: Position,
    pub(super) ending: Option<Ending>,
    /// The plies after which this position stood on the board, including the last ply.
    pub(super) occurrences: Vec<usize>,
    pub(super) claims: Vec<Claim>,
    /// The ply and rule of the first automatic draw (fivefold repetition or 75 moves) after which play went on.
    pub(super) overlooked: Option<(usize, Ending)>,
    /// Whether each side can still mate, White first.
    pub(super) mating: [Mating; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Claim {
    pub rule: Ending,
    /// The move that the claimant must write down, or `None` if the claim holds in the present position.
    pub announced: Option<Move>,
}

impl Ruling {
    pub fn new(mut history: History, nodes: u32) -> Self {
        let positions = Vec::from_iter(history.positions());
        let position = history.last_position();
        let mating = Color::ALL.map(|color| position.search_for_mate(color, nodes));
        let is_dead = mating == [Mating::Impossible, Mating::Impossible];
        let mut counts = HashMap::default();
        let mut overlooked = None;
        for (ply, (earlier, played)) in positions.iter().enumerate() {
            let count = *counts.entry(earlier.identity()).and_modify(|count| *count += 1).or_insert(1);
            let is_automatic =
                |ending: &Ending| matches!(ending, Ending::FivefoldRepetition | Ending::SeventyFiveMoves);
            overlooked =
                overlooked.or(played.and(earlier.draw_after(count)).filter(is_automatic).map(|ending| (ply, ending)));
        }
        // The search for mates above goes deeper than `History::ending`, so it may find a dead position which that
        // misses.
        let ending = history.ending(&position).into_iter().chain(is_dead.then_some(Ending::DeadPosition)).min();
        let goes_on = overlooked.is_none() && ending.is_none_or(Ending::must_be_claimed);
        let count = |position: &Position| counts.get(&position.identity()).copied().unwrap_or(0);
        Self {
            occurrences: (0..positions.len()).filter(|&ply| positions[ply].0.repeats(&position)).collect(),
            claims: if goes_on { claims(&position, count) } else { Vec::new() },
            positions,
            position,
            ending,
            overlooked,
            mating,
        }
    }

    pub fn fen(&self) -> String {
        self.position.fen()
    }

    pub fn json(&self) -> Value {
        let claim = |claim: &Claim| {
            let announced = claim.announced.map(|played| san(&self.position, played));
            json!({ "rule": claim.rule.name(), "move": announced })
        };
        let drawn_earlier = self.overlooked.map(|(ply, ending)| json!({ "ply": ply, "ending": ending.name() }));
        let [white, black] = self.mating.each_ref().map(|mating| match mating {
            Mating::Possible(line) => {
                let line = Value::from_iter(line.iter().map(|&played| self.position.uci(played)));
                json!({ "can_mate": true, "line": line })
            }
            Mating::Impossible => json!({ "can_mate": false, "line": null }),
            Mating::Unknown => json!({ "can_mate": null, "line": null }),
        });
        json!({
            "fen": self.fen(),
            "ending": self.ending.map(Ending::name),
            "drawn_earlier": drawn_earlier,
            "occurrences": self.occurrences,
            "claims": self.claims.iter().map(claim).collect::<Value>(),
            "white": white,
            "black": black,
        })
    }

    /// The keys of [`Self::json`] with empty values, for input that is not a valid position.
    pub fn blank_json() -> Value {
        let unknown = json!({ "can_mate": null, "line": null });
        json!({
            "fen": null,
            "ending": null,
            "drawn_earlier": null,
            "occurrences": [],
            "claims": [],
            "white": unknown,
            "black": unknown,
        })
    }

    pub fn is_undecided(&self) -> bool {
        self.mating.contains(&Mating::Unknown)
    }
}

/// The draws that can be claimed under articles 9.2 and 9.3. `count` says how often a position has occurred.
fn claims(position: &Position, count: impl Fn(&Position) -> usize) -> Vec<Claim> {
    let holds = |rule, position: &Position, count: usize| match rule {
        Ending::ThreefoldRepetition => count >= 3,
        _ => position.halfmove_clock() >= 100 && position.has_legal_move(),
    };
    let mut claims = Vec::new();
    for rule in [Ending::ThreefoldRepetition, Ending::FiftyMoves] {
        if holds(rule, position, count(position)) {
            claims.push(Claim { rule, announced: None });
            continue;
        }
        let mut moves = position.legal_moves();
        moves.retain(|&played| holds(rule, &position.after(played), count(&position.after(played)) + 1));
        moves.shared_sort_by_key(|&played| san(position, played));
        claims.extend(moves.into_iter().map(|played| Claim { rule, announced: Some(played) }));
    }
    claims
}
