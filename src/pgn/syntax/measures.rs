//! A game's clocks and evaluations. Some programs give scores from White's point of view and others from the mover's,
//! and it can take the whole game to tell which.

use super::clocks::{clock, time_spent};
use super::plain_comment::PlainComment;
use super::scores::{DepthForm, Profile, ScoreForm, ScoreValue, WrittenScore, profile, score};
use crate::chess::rules::Color;

/// When two engines both see an advantage of this many centipawns, they nearly always agree on who is ahead.
const LARGE_SCORE: i32 = 100;

/// Beyond this many centipawns a game is won, and the size of a score says no more.
const DECISIVE_SCORE: i32 = 1000;

/// The fewest pairs of consecutive large scores that can show a point of view. Fewer might be explained by blunders.
const LEAST_EVIDENCE: usize = 3;

/// An engine's evaluation of a position, from White's point of view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evaluation {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in this many moves: by White if the number is positive, and by Black if it is negative. 0 means that the
    /// move has given mate.
    Mate(i32),
}

impl Evaluation {
    /// The `%eval` command, as Lichess writes it. Returns `None` for a mate that has already been given.
    pub(crate) fn command(self) -> Option<String> {
        match self {
            Self::Centipawns(score) => Some(format!("[%eval {:.2}]", f64::from(score) / 100.0)),
            Self::Mate(0) => None,
            Self::Mate(moves) => Some(format!("[%eval #{moves}]")),
        }
    }
}

/// The numbers that the comments on one move give.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Measures {
    /// The seconds left on the mover's clock.
    pub clock: Option<f64>,
    pub evaluation: Option<Evaluation>,
    pub depth: Option<u32>,
    /// The seconds that the move took, where that is stated.
    pub spent: Option<f64>,
}

impl Measures {
    /// Fills in a missing clock or evaluation from `other`.
    pub fn or(self, other: Self) -> Self {
        Self { clock: self.clock.or(other.clock), evaluation: self.evaluation.or(other.evaluation), ..self }
    }

    pub fn centipawns(self) -> Option<i32> {
        if let Some(Evaluation::Centipawns(score)) = self.evaluation { Some(score) } else { None }
    }

    pub fn mate(self) -> Option<i32> {
        if let Some(Evaluation::Mate(moves)) = self.evaluation { Some(moves) } else { None }
    }
}

/// The side whose advantage a positive score shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum PointOfView {
    White,
    Mover,
}

/// The point of view of one game's scores, for each form of score on which programs differ.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PointsOfView {
    /// These two are `None` if the game speaks against the form's usual point of view, and does not settle the other.
    command: Option<PointOfView>,
    with_depth: Option<PointOfView>,
    /// The point of view of scores that stand alone. `None` if they are too few to be an engine's, and may be an
    /// annotator's.
    alone: Option<PointOfView>,
    /// Whether the game may be from c-chess-cli, which counts the distance to mate in moves. Without a time, its mate
    /// scores look the same as those that count plies.
    has_fractions: bool,
}

/// Whether the score that a move's comments give depends on their game's [`PointsOfView`].
pub(crate) fn needs_point_of_view(comments: impl Iterator<Item = impl AsRef<str>>) -> bool {
    let scores = comments.filter_map(|comment| score(comment.as_ref().as_bytes()));
    let ruling = scores.min_by_key(|score| !score.is_command);
    ruling.is_some_and(|score| score.value.is_some() && score.form != ScoreForm::FromWhitesSide)
}

/// The clocks, times and scores in a game's comments, as they are written. Each list is indexed by place, which is
/// either the start of the game or a move. The main line's places come first, so their indices are their plies.
pub(crate) struct WrittenMeasures {
    clocks: Vec<Option<f64>>,
    spent: Vec<Option<f64>>,
    /// Each score comes with the side that has just moved.
    scores: Vec<Option<(WrittenScore, Color)>>,
    main_places: usize,
    profile: Option<Profile>,
}

impl WrittenMeasures {
    /// Each comment comes with its place, and the side that has just moved there.
    pub fn read<'a>(
        places: usize,
        main_places: usize,
        comments: impl Iterator<Item = (usize, Color, &'a [u8])>,
    ) -> Self {
        let mut written = Self {
            clocks: vec![None; places],
            spent: vec![None; places],
            scores: vec![None; places],
            main_places,
            profile: None,
        };
        for (place, mover, comment) in comments {
            if let Some(plain) = PlainComment::read(comment) {
                written.clocks[place] = written.clocks[place].or(plain.clock);
                written.add_score(place, mover, || plain.score);
                continue;
            }
            written.clocks[place] = written.clocks[place].or_else(|| clock(comment));
            written.spent[place] = written.spent[place].or_else(|| time_spent(comment));
            written.add_score(place, mover, || score(comment));
            if place == 0 && written.profile.is_none() {
                written.profile = profile(comment);
            }
        }
        written
    }

    /// Records a score. If a move has several, the first `%eval` wins, or else the first score of any form.
    #[inline]
    fn add_score(&mut self, place: usize, mover: Color, read: impl FnOnce() -> Option<WrittenScore>) {
        match &mut self.scores[place] {
            held @ None => *held = read().map(|score| (score, mover)),
            Some((held, _)) if held.is_command => self.spent[place] = self.spent[place].or_else(|| read()?.seconds),
            Some((held, _)) => {
                if let Some(command) = read().filter(|score| score.is_command) {
                    *held = WrittenScore { seconds: held.seconds, ..command };
                }
            }
        }
    }

    /// Discards the `%evp` scores from the game's first comment. Call this when the moves are not the main line that
    /// those scores describe.
    pub fn forget_profile(&mut self) {
        self.profile = None;
    }

    pub fn views(&self) -> PointsOfView {
        let scores = || self.scores.iter().flatten().map(|(score, _)| score);
        if scores().all(|score| score.form == ScoreForm::FromWhitesSide) {
            return PointsOfView {
                command: Some(PointOfView::White),
                with_depth: Some(PointOfView::Mover),
                alone: None,
                has_fractions: false,
            };
        }
        let is_from_chessgui = scores().any(|score| score.form == ScoreForm::Command { follows_line: true });
        // The programs that score from the mover's point of view put a sign before every score but zero.
        let has = |form, mover: Option<Color>| {
            self.scores.iter().flatten().any(|&(score, own)| {
                let is_not_zero = score.value.is_some_and(|value| value.number() != 0);
                score.form == ScoreForm::WithDepth(form) && is_not_zero && mover.is_none_or(|mover| mover == own)
            })
        };
        // Black is better throughout. In the mover's view, both engines would always think that they are worse.
        let is_never_positive = || {
            !has(DepthForm::Signed, None)
                && Color::ALL.into_iter().all(|mover| has(DepthForm::BareButForMinus, Some(mover)))
        };
        let is_signless = has(DepthForm::Bare, None) || is_never_positive();
        let usual_of_commands = if is_from_chessgui { PointOfView::Mover } else { PointOfView::White };
        let usual_with_depth = if is_signless { PointOfView::White } else { PointOfView::Mover };
        PointsOfView {
            command: self.view_against(usual_of_commands, |form| matches!(form, ScoreForm::Command { .. })),
            with_depth: self.view_against(usual_with_depth, |form| matches!(form, ScoreForm::WithDepth(_))),
            alone: self.view_of_lone_scores(),
            has_fractions: scores().any(|score| score.form == ScoreForm::Fraction),
        }
    }

    /// The point of view of a form of score that has a `usual` one. Two weak engines may both think that they are ahead
    /// for many moves, so the signs alone do not prove the other view. It must also make the scores far steadier,
    /// or make the two engines' scores rise and fall together.
    fn view_against(&self, usual: PointOfView, is_of_kind: impl Fn(ScoreForm) -> bool + Copy) -> Option<PointOfView> {
        let Some(shown) = self.shown_view(is_of_kind).filter(|&shown| shown != usual) else { return Some(usual) };
        let is_steadier = 3 * self.unsteadiness(shown, is_of_kind) <= self.unsteadiness(usual, is_of_kind);
        let pairs = Vec::from_iter(self.pairs(is_of_kind).map(|pair| shown.seen_by_white(pair).map(f64::from)));
        (is_steadier || correlation(&pairs) >= 0.25).then_some(shown)
    }

    /// The sum of the changes from each score to the next, in centipawns, if they are read from this point of view.
    fn unsteadiness(&self, view: PointOfView, is_of_kind: impl Fn(ScoreForm) -> bool) -> i64 {
        let pairs = self.pairs(is_of_kind).map(|pair| view.seen_by_white(pair));
        pairs.map(|[white, black]| i64::from(white.abs_diff(black))).sum()
    }

    /// The point of view of scores that stand alone. OpenBench writes them from the mover's, but scripts and people
    /// write the same form from White's. If the large scores do not settle it, the right point of view is the one in
    /// which the scores change far less from move to move.
    fn view_of_lone_scores(&self) -> Option<PointOfView> {
        const LEAST_SMALL_PAIRS: usize = 6;
        let is_alone = |form| form == ScoreForm::Alone;
        if let Some(view) = self.shown_view(is_alone) {
            return Some(view);
        }
        let change_for_white = self.unsteadiness(PointOfView::White, is_alone);
        let change_for_mover = self.unsteadiness(PointOfView::Mover, is_alone);
        match self.pairs(is_alone).count() {
            0 => None,
            _ if 2 * change_for_mover <= change_for_white => Some(PointOfView::Mover),
            count => {
                (count >= LEAST_SMALL_PAIRS && 4 * change_for_white <= change_for_mover).then_some(PointOfView::White)
            }
        }
    }

    /// The pairs of consecutive scores in the main line whose forms both satisfy `is_of_kind`. In each, the score of
    /// White's move comes first.
    fn pairs(&self, is_of_kind: impl Fn(ScoreForm) -> bool) -> impl Iterator<Item = [ScoreValue; 2]> {
        self.scores[..self.main_places].windows(2).filter_map(move |pair| {
            let value = |index: usize| pair[index].filter(|(score, _)| is_of_kind(score.form))?.0.value;
            let white = pair[0]?.1 as usize;
            Some([value(white)?, value(1 - white)?])
        })
    }

    /// The point of view that the large scores show: White's if they nearly all keep their sign from move to move, and
    /// the mover's if they nearly all change it.
    fn shown_view(&self, is_of_kind: impl Fn(ScoreForm) -> bool) -> Option<PointOfView> {
        let is_large =
            |value: &ScoreValue| !matches!(value, ScoreValue::Centipawns(score) if score.abs() < LARGE_SCORE);
        let mut all = 0;
        let mut alike = 0;
        for [first, second] in self.pairs(is_of_kind).filter(|pair| pair.iter().all(is_large)) {
            all += 1;
            alike += usize::from((first.number() > 0) == (second.number() > 0));
        }
        let is_nearly_all = |count: usize| all >= LEAST_EVIDENCE && 5 * count >= 4 * all;
        is_nearly_all(alike).then_some(PointOfView::White).or(is_nearly_all(all - alike).then_some(PointOfView::Mover))
    }

    /// The measures at each place, with evaluations converted to White's point of view.
    pub fn measures(&self, views: PointsOfView) -> Vec<Measures> {
        let profiled = |place: usize| {
            let profile = self.profile.as_ref().filter(|_| place < self.main_places)?;
            Some(Evaluation::Centipawns((*profile.values.get(place.checked_sub(profile.first_ply)?)?)?.number()))
        };
        let measures = |place: usize| Measures {
            clock: self.clocks[place],
            depth: self.scores[place].and_then(|(score, _)| score.depth),
            spent: self.spent[place].or_else(|| self.scores[place]?.0.seconds),
            // A move that has a reply has not given mate, whatever the engine says.
            evaluation: self.scores[place]
                .map_or_else(|| profiled(place), |(score, mover)| views.read(score, mover))
                .filter(|&score| score != Evaluation::Mate(0) || place + 1 >= self.main_places),
        };
        (0..self.scores.len()).map(measures).collect()
    }
}

impl PointOfView {
    /// The scores of a move by White and one by Black, as centipawns for White up to [`DECISIVE_SCORE`].
    fn seen_by_white(self, pair: [ScoreValue; 2]) -> [i32; 2] {
        let [white, black] = pair.map(|value| match value {
            ScoreValue::Centipawns(score) => score.clamp(-DECISIVE_SCORE, DECISIVE_SCORE),
            mate => mate.number().signum() * DECISIVE_SCORE,
        });
        [white, if self == Self::White { black } else { -black }]
    }
}

/// Pearson's correlation of the first numbers with the second. It is not a number if either never changes.
fn correlation(pairs: &[[f64; 2]]) -> f64 {
    let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / pairs.len() as f64);
    let covariance = |one: usize, other: usize| -> f64 {
        pairs.iter().map(|pair| (pair[one] - means[one]) * (pair[other] - means[other])).sum()
    };
    covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt()
}

impl PointsOfView {
    fn read(self, score: WrittenScore, mover: Color) -> Option<Evaluation> {
        let view = match score.form {
            ScoreForm::FromWhitesSide => Some(PointOfView::White),
            ScoreForm::Command { .. } => self.command,
            ScoreForm::WithDepth(_) => self.with_depth,
            ScoreForm::Alone => self.alone,
            ScoreForm::Fraction => return None,
        };
        // After White's move the two points of view agree.
        let view = view.or((mover == Color::White).then_some(PointOfView::White))?;
        let for_white = score.value?.number() * if view == PointOfView::Mover { mover.pick(1, -1) } else { 1 };
        let is_movers_mate = (for_white > 0) == (mover == Color::White);
        Some(match score.value? {
            ScoreValue::Centipawns(_) => Evaluation::Centipawns(for_white),
            ScoreValue::Mate(_) => Evaluation::Mate(for_white),
            ScoreValue::MateInMoves(_) => {
                Evaluation::Mate(for_white - if is_movers_mate { for_white.signum() } else { 0 })
            }
            ScoreValue::MateInPlies(_) if self.has_fractions && score.seconds.is_none() => return None,
            ScoreValue::MateInPlies(_) => Evaluation::Mate(for_white / 2),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads one comment for each move from `comments`, where `|` separates them. Shows each evaluation as centipawns,
    /// as `#` and the moves to mate, or as `_` if there is none.
    fn evaluations(first_comment: &str, comments: &str) -> String {
        let comments = Vec::from_iter([first_comment].into_iter().chain(comments.split('|')));
        let placed = comments.iter().enumerate().map(|(ply, text)| (ply, Color::ALL[(ply + 1) % 2], text.as_bytes()));
        let written = WrittenMeasures::read(comments.len(), comments.len(), placed);
        let shown = written.measures(written.views()).into_iter().skip(1).map(|measures| match measures.evaluation {
            Some(Evaluation::Centipawns(score)) => score.to_string(),
            Some(Evaluation::Mate(moves)) => format!("#{moves}"),
            None => "_".to_owned(),
        });
        Vec::from_iter(shown).join(" ")
    }

    #[test]
    fn each_programs_scores_become_whites_view() {
        for (comments, expected) in [
            ("[%clk 0:01:00] [%eval -1.25,20]|[%eval #-4]|[%eval -M1]|[%eval -#5]|[%eval +1]", "-125 #-4 #-1 #-5 100"),
            ("[%eval 31,22]|[%eval -12,\n20]|[%eval 32764,0]|[%eval 0,1]|[%eval 0,25]", "31 -12 _ _ 0"),
            ("(c4) [%eval 20,23]|(e5) [%eval -30,23]|[%eval 25,9]|(h6) [%eval -#9,17]", "20 30 25 #9"),
            ("+0.98/18 0.17s|+0.98/18|+M5/30 0.1s|-M4/30 0.1s, Black resigns|+1000.05/9 1s", "98 -98 #2 #2 _"),
            ("(c2c4) +0.10/6 1|-0,20/12 3|(a4) +M3/9 2|(h5) -M2/9 0|+M500/9 1|-M0/28 0", "10 20 #2 #2 _ _"),
            ("+0.57 17/28 583 363004|-0.50 9/12 20 1000|+M3 9/9 1 1", "57 50 #1"),
            ("+0.57|-0.50|0.00|+0.10, Draw by adjudication", "57 50 0 -10"),
            ("0.31/35 202|0.\n28/ 27 343 (h3)|#25/36 52|#24/30 1", "31 28 #24 #24"),
            ("d=30, wv=-0.31, R50=47|wv=M4,|wv=#20,|wv=-M21,", "-31 #2 #19 #-10"),
        ] {
            assert_eq!(evaluations("", comments), expected, "{comments}");
        }
    }

    #[test]
    fn the_game_decides_only_where_programs_differ() {
        for (comments, expected) in [
            ("+2.10/9 1s|+2.15/9 1s|+2.40/9 1s|+2.55/9 1s", "210 215 240 255"),
            ("+2.10/9 1s|+2.15/9 1s|+0.10/9 1s|+0.10/9 1s", "210 -215 10 -10"),
            ("[%eval 210,9]|[%eval -215,9]|[%eval 240,9]|[%eval -255,9]", "210 215 240 255"),
            ("[%eval 2.1]|[%eval -2.15]|[%eval 2.4]|[%eval -2.55]|[%eval #-1]", "210 -215 240 -255 #-1"),
            ("wv=2.10|wv=-2.15|wv=2.40|wv=-2.55", "210 -215 240 -255"),
            ("0.00/20 5|-1.10/20 5|-0.30/20 5|-1.10/20 5", "0 -110 -30 -110"),
            ("-0.10/20 5s|-0.20/20 5s", "-10 20"),
            ("+M1/9 1|-0.30/9 1|+M1/9 1", "_ 30 #0"),
            ("+0.57|||+0.80", "57 _ _ _"),
            ("0.31/18|0.25/18|+299.95/20 1s|[%eval +0,45]", "31 25 _ _"),
        ] {
            assert_eq!(evaluations("", comments), expected, "{comments}");
        }
    }

    #[test]
    fn engines_that_both_think_they_are_ahead_settle_no_view() {
        let comments = "+0.20/9 4|+1.50/9 4|+1.40/9 4|+1.10/9 4|+1.30/9 4|+1.80/9 4|+0.10/9 4|+2.60/9 4|-0.30/9 4";
        assert_eq!(evaluations("", comments), "20 _ 140 _ 130 _ 10 _ -30");
    }

    #[test]
    fn scores_of_different_scales_that_rise_together_are_whites_view() {
        let comments = "+3.00/9 4s|+1.00/9 4s|+5.00/9 4s|+1.20/9 4s|+7.00/9 4s|+1.50/9 4s|+9.00/9 4s|+2.00/9 4s";
        assert_eq!(evaluations("", comments), "300 100 500 120 700 150 900 200");
    }

    #[test]
    fn c_chess_cli_writes_centipawns_and_counts_mates_in_moves() {
        assert_eq!(evaluations("", "30/12 105ms|-25/11 98ms|M2/30 12ms|-M1/30 9ms"), "30 25 #1 #1");
        assert_eq!(evaluations("", "30/12|-25/11|M2/30|-M1/30"), "_ _ _ _");
    }

    #[test]
    fn lone_scores_take_the_view_in_which_they_are_steady() {
        assert_eq!(evaluations("", "+0.30|+0.35|+0.30|+0.28|+0.31|+0.40|+0.35"), "30 35 30 28 31 40 35");
        assert_eq!(evaluations("", "+0.30|-0.35|+0.30|-0.28"), "30 35 30 28");
        assert_eq!(evaluations("", "+0.30|+0.35|+0.30|+0.28"), "30 _ 30 _");
        assert_eq!(evaluations("", "+0.30|-0.05|+0.30|-0.05"), "30 _ 30 _");
    }

    #[test]
    fn prose_and_damage_are_no_scores() {
        let prose = "4.5/5 before this round|3.50/5 so far|1/2-1/2|2.50|+0.57 is too much|\
                     nwv=3|[%eval 1e5]|[%eval #]|(sic) 1/2";
        assert_eq!(evaluations("", prose), "_ _ _ _ _ _ _ _ _");
    }

    #[test]
    fn a_profile_serves_the_moves_that_have_no_score() {
        assert_eq!(evaluations("[%evp 0,3,19,31,\n-14,32767]", "|[%eval 5,20]||"), "31 5 _ _");
        assert_eq!(evaluations("[%evp 2,3,-7,8]", "||"), "_ -7 8");
        assert_eq!(evaluations("[%evp 0,3,19,31]", "||"), "_ _ _");
    }
}
