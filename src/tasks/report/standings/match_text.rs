//! A match and its test, in words and as a plot.

use super::match_elo::{Match, Unit};
use super::sprt::{Decision, EloModel, Hypotheses, SprtResult};
use crate::finding::{counted, grouped};
use crate::tasks::report::{Passage, Plot};

pub(super) fn match_passage(found: &Match, name: &str) -> Passage {
    let with_error = |elo: f64, error: Option<f64>| {
        format!("{elo:+.1}{}", error.map_or(String::new(), |error| format!(" ± {error:.1} (95%)")))
    };
    let elo = found.elo.map_or("unbounded, as one side has every point".to_owned(), |elo| with_error(elo, found.error));
    let mut lines = vec![format!("Elo difference for {name}: {elo}")];
    lines
        .extend(found.normalized_elo.map(|elo| format!("Normalized Elo: {}", with_error(elo, found.normalized_error))));
    lines.extend(found.los.map(|los| format!("Likelihood of superiority: {:.1}%", 100.0 * los)));
    lines.push(format!("Pairs scoring 0, ½, 1, 1½ and 2: {:?}; unpaired games: {}", found.pentanomial, found.unpaired));
    Passage { title: "Match".to_owned(), lines }
}

pub(super) fn sprt_passage(result: &SprtResult, found: &Match, name: &str) -> Passage {
    let SprtResult { llr, lower, upper, test, .. } = result;
    let Hypotheses { elo0, elo1 } = test.hypotheses;
    let scale = if test.model == EloModel::Normalized { "normalized Elo" } else { "logistic Elo" };
    let samples = counted(found.samples.len() as u64, if found.unit == Unit::Pair { "pair" } else { "game" });
    let percent = |chance: f64| (chance * 1e6).round() / 1e4;
    let (title, meaning) = match result.decision {
        Some(Decision::H1) => (
            "passed",
            [
                format!("H1 is accepted: {name} gains more than {elo0} {scale}."),
                format!("A change that gains only {elo0} passes about {}% of such tests.", percent(test.alpha)),
            ],
        ),
        Some(Decision::H0) => (
            "failed",
            [
                format!("H0 is accepted: {name} gains less than {elo1} {scale}."),
                format!("A change that gains {elo1} fails about {}% of such tests.", percent(test.beta)),
            ],
        ),
        None => (
            "undecided",
            [
                format!("The games do not yet tell whether {name} gains {elo0} or {elo1} {scale}."),
                "Play on until the LLR reaches a bound.".to_owned(),
            ],
        ),
    };
    let mut lines = vec![format!("LLR {llr:.2} after {samples}, with the bounds {lower:.2} and {upper:.2}.")];
    lines.extend(meaning);
    let first_decision = result.course.iter().find_map(|&(games, llr)| Some((games, test.decision(llr)?)));
    if let Some((games, earlier)) = first_decision.filter(|&(_, earlier)| Some(earlier) != result.decision) {
        lines.push(format!("A test that had stopped at game {} would have accepted {earlier:?}.", grouped(games)));
    }
    Passage { title: format!("SPRT [{elo0}, {elo1}] for {name}: {title}"), lines }
}

pub(super) fn sprt_plot(result: SprtResult) -> Plot {
    Plot {
        title: "The LLR, game by game".to_owned(),
        unit: "game",
        levels: vec![
            (result.upper, format!("H1: {:.2}", result.upper)),
            (result.lower, format!("H0: {:.2}", result.lower)),
        ],
        points: result.course,
    }
}
