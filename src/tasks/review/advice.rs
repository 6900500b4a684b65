//! Advice on what a player should work on. A point is made only if enough cases support it.

use super::PlayerReview;
use super::player_review::{Share, WINNING};
use super::tally::MoveTally;
use crate::query::Phase;

/// Fewer cases than this may be chance.
const MIN_CASES: u64 = 3;
const MAX_POINTS: usize = 5;

/// A topic, and the evidence for it.
type AdvicePoint = (String, String);

impl Share {
    /// Whether the share has enough cases to be trusted, and is at least `percent` per cent.
    fn reaches(self, percent: u64) -> bool {
        self.part >= MIN_CASES && 100 * self.part >= percent * self.whole
    }
}

/// Whether blunders are at least 1.5 times as frequent in `one` as in `other`, with enough cases to tell.
fn stands_out(one: MoveTally, other: MoveTally) -> bool {
    one.blunders() >= 2 * MIN_CASES && other.moves >= 30 && one.blunder_rate() >= 1.5 * other.blunder_rate()
}

impl PlayerReview {
    /// The points of advice. Weaknesses that cost whole games come first.
    pub fn advice(&self) -> Vec<AdvicePoint> {
        let points = [
            self.on_flags(),
            self.on_conversion(),
            self.on_haste(),
            self.on_threats(),
            self.on_chances(),
            self.on_phase(),
            self.on_openings(),
        ];
        points.into_iter().flatten().take(MAX_POINTS).collect()
    }

    fn on_flags(&self) -> Option<AdvicePoint> {
        let flags = Share { part: self.lost_on_time, whole: self.results[0] };
        let [hurried, calm] = self.tallies.by_time_trouble();
        let sound = self.needless_flags.part;
        let lost = (flags.reaches(20) && (sound >= MIN_CASES || self.needless_flags.whole == 0)).then(|| {
            let needless =
                if sound > 0 { format!(", {sound} of them in positions that were not lost") } else { String::new() };
            format!(" {} of your {} losses were on time{needless}.", flags.part, flags.whole)
        });
        let blundered = stands_out(hurried, calm).then(|| {
            let hurried = hurried.blunder_rate();
            let calm = calm.blunder_rate();
            format!(" With under 30 s left you blunder {hurried:.1} times in 100 moves, against {calm:.1} with more.")
        });
        let said = String::from_iter(lost.into_iter().chain(blundered));
        (!said.is_empty()).then(|| ("The clock".to_owned(), said.trim().to_owned()))
    }

    fn on_conversion(&self) -> Option<AdvicePoint> {
        let Share { part, whole } = Some(self.unconverted).filter(|share| share.reaches(20))?;
        Some((
            "Winning won games".to_owned(),
            format!(
                "You stood {} pawns better or more in {whole} games, and failed to win {part} of them.",
                WINNING / 100
            ),
        ))
    }

    fn on_haste(&self) -> Option<AdvicePoint> {
        let Share { part, whole } = Some(self.hasty).filter(|share| share.reaches(33))?;
        Some((
            "Taking your time".to_owned(),
            format!("Of {whole} blunders with over a minute left, {part} were played within 3 seconds."),
        ))
    }

    fn on_threats(&self) -> Option<AdvicePoint> {
        let Share { part, whole } = Some(self.forcing_answers).filter(|share| share.reaches(50))?;
        Some((
            "Looking for checks and captures before you move".to_owned(),
            format!("One of them refutes {part} of your {whole} blunders."),
        ))
    }

    fn on_chances(&self) -> Option<AdvicePoint> {
        let Share { part, whole } = Some(self.unpunished).filter(|share| share.reaches(25))?;
        Some((
            "Taking your chances".to_owned(),
            format!("Your opponents blundered {whole} times, and {part} times you erred straight back."),
        ))
    }

    fn on_phase(&self) -> Option<AdvicePoint> {
        let by_phase = self.tallies.by_phase;
        let worst = (0..by_phase.len())
            .max_by(|&one, &other| by_phase[one].blunder_rate().total_cmp(&by_phase[other].blunder_rate()))?;
        let own = by_phase[worst];
        let others = MoveTally::sum(&[&by_phase[..worst], &by_phase[worst + 1..]].concat());
        let name = Phase::NAMES[worst];
        let rate = own.blunder_rate();
        let other_rate = others.blunder_rate();
        stands_out(own, others).then(|| {
            (
                format!("The {name}"),
                format!("There you blunder {rate:.1} times in 100 moves, against {other_rate:.1} elsewhere."),
            )
        })
    }

    fn on_openings(&self) -> Option<AdvicePoint> {
        let [losses, draws, wins] = self.results.map(|count| count as f64);
        let usual = 100.0 * (wins + draws / 2.0) / (wins + draws + losses);
        let listed = self.commonest_openings().into_iter();
        let scored = listed.filter_map(|(name, record)| Some((name, record.games, record.score.mean()?)));
        let poor = scored.filter(|&(_, games, score)| games >= 2 * MIN_CASES && score <= usual - 15.0);
        let ((side, family), games, score) =
            poor.max_by_key(|&(_, games, score)| ((usual - score) * games as f64) as u64)?;
        Some((
            format!("The {family} with {side}"),
            format!("You score {score:.0}% in its {games} games, against {usual:.0}% in all."),
        ))
    }
}
