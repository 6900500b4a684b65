//! Reviews as JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::tally::{MoveTally, TIME_BANDS};
use super::{GameReview, PlayerReview};
use crate::chess::notation::san;
use crate::chess::rules::Color;
use crate::query::{GameFacts, Phase, tenths};

/// A game's line of JSON, without the game's number.
#[derive(Serialize)]
pub(crate) struct GameRecord {
    white: SideRecord,
    black: SideRecord,
    moves: Vec<MoveRecord>,
    deviation: Option<Value>,
    novelty: Option<Value>,
}

#[derive(Serialize)]
struct SideRecord {
    name: Option<String>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
struct Figures {
    accuracy: Option<f64>,
    acpl: Option<u64>,
    inaccuracies: Option<u64>,
    mistakes: Option<u64>,
    blunders: Option<u64>,
}

#[derive(Serialize)]
struct MoveRecord {
    ply: usize,
    san: String,
    verdict: &'static str,
    best: Option<String>,
}

fn figures(tally: MoveTally, accuracy: Option<f64>) -> Figures {
    let [inaccuracies, mistakes, blunders] = tally.errors.map(|count| (tally.moves > 0).then_some(count));
    Figures { accuracy: accuracy.map(tenths), acpl: tally.acpl(), inaccuracies, mistakes, blunders }
}

pub(crate) fn game_record(facts: &GameFacts<'_>, review: &GameReview) -> GameRecord {
    let [white, black] = Color::ALL.map(|color| SideRecord {
        name: facts.name(color).map(|name| facts.text(&name).into_owned()),
        figures: figures(review.tallies[color as usize].whole(), review.accuracies[color as usize]),
    });
    let moves = review.faults.iter().map(|fault| MoveRecord {
        ply: fault.ply,
        san: san(&fault.position, fault.played),
        verdict: fault.verdict.name(),
        best: fault.best(),
    });
    let deviation = review.deviation.as_ref();
    let deviation =
        deviation.map(|left| json!({ "ply": left.ply, "san": san(&left.position, left.played), "book": left.book }));
    let novelty = review.novelty().map(|novelty| {
        let played = san(&novelty.position, novelty.played);
        json!({ "ply": novelty.ply, "san": played, "games": novelty.games, "known": novelty.known_moves() })
    });
    GameRecord { white, black, moves: moves.collect(), deviation, novelty }
}

pub(crate) fn player_record(review: &PlayerReview) -> Value {
    let part = |key: &str, name: &str, tally: MoveTally| {
        let mut part = json!({ key: name, "moves": tally.moves });
        if let (Some(part), Value::Object(figures)) = (part.as_object_mut(), json!(figures(tally, tally.accuracy()))) {
            part.extend(figures);
        }
        part
    };
    let tallies = &review.tallies;
    let mut record = json!(figures(review.tallies.whole(), review.accuracy.mean()));
    record["by_phase"] =
        Phase::NAMES.iter().zip(tallies.by_phase).map(|(name, tally)| part("phase", name, tally)).collect();
    record["by_time"] =
        TIME_BANDS.iter().zip(tallies.by_time).map(|((name, _), tally)| part("left", name, tally)).collect();
    record["lost_on_time"] = review.lost_on_time.into();
    record
}
