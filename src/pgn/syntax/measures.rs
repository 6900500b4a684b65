//! A game's clocks and evaluations. Whose view a score takes may be told only by the whole game.

use super::clocks::{clock, time_spent};
use super::plain_comment::PlainComment;
use super::scores::{Form, Profile, Score, Size, profile, score};
use crate::chess::rules::Color;

/// Two engines that both see this many centipawns nearly always agree on who is ahead.
const LARGE_SCORE: i32 = 100;

/// Fewer pairs of large scores than this might be blunders.
const LEAST_EVIDENCE: usize = 3;

/// An engine's verdict on a position, from White's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evaluation {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in so many moves: by White if it is positive, and by Black if negative. At 0 the move has mated.
    Mate(i32),
}

impl Evaluation {
    /// As Lichess writes it. A mate that has been given needs none.
    pub(crate) fn command(self) -> Option<String> {
        match self {
            Self::Centipawns(score) => Some(format!("[%eval {:.2}]", f64::from(score) / 100.0)),
            Self::Mate(0) => None,
            Self::Mate(moves) => Some(format!("[%eval #{moves}]")),
        }
    }
}

/// What the comments on one move say in numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Measures {
    /// The mover's seconds left.
    pub clock: Option<f64>,
    pub evaluation: Option<Evaluation>,
    pub depth: Option<u32>,
    /// The seconds that the move took, where that is stated.
    pub spent: Option<f64>,
}

impl Measures {
    /// With what it lacks taken from `other`.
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

/// Whose advantage a positive score is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum View {
    White,
    Mover,
}

/// The view that one game takes in each form on which programs differ.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Views {
    command: View,
    with_depth: View,
    /// `None` if such scores are too few to be an engine's, and may be an annotator's.
    alone: Option<View>,
    /// The game may be from c-chess-cli, whose mates count moves. Without a time they look like those that count plies.
    has_fractions: bool,
}

/// The figures in a game's comments, as they are written. A place is the start or a move; the main
/// line's come first, so each is its ply.
pub(crate) struct WrittenMeasures {
    clocks: Vec<Option<f64>>,
    spent: Vec<Option<f64>>,
    /// With the side that has just moved.
    scores: Vec<Option<(Score, Color)>>,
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

    /// Of a move's scores, the first `%eval` is read, or else the first of any form.
    #[inline]
    fn add_score(&mut self, place: usize, mover: Color, read: impl FnOnce() -> Option<Score>) {
        match &mut self.scores[place] {
            held @ None => *held = read().map(|score| (score, mover)),
            Some((held, _)) if held.is_command => self.spent[place] = self.spent[place].or_else(|| read()?.seconds),
            Some((held, _)) => {
                if let Some(command) = read().filter(|score| score.is_command) {
                    *held = Score { seconds: held.seconds, ..command };
                }
            }
        }
    }

    /// For moves other than those that the game's first comment speaks of.
    pub fn forget_profile(&mut self) {
        self.profile = None;
    }

    pub fn views(&self) -> Views {
        let scores = || self.scores.iter().flatten().map(|(score, _)| score);
        if scores().all(|score| score.form == Form::FromWhitesSide) {
            return Views { command: View::White, with_depth: View::Mover, alone: None, has_fractions: false };
        }
        let is_from_chessgui = scores().any(|score| score.form == Form::Command { follows_line: true });
        // The programs that take the mover's view put a sign before anything but zero.
        let is_signless = scores().any(|score| {
            score.form == Form::WithDepth { is_bare: true } && score.size.is_some_and(|size| size.number() != 0)
        });
        Views {
            command: self.shown_view(|form| matches!(form, Form::Command { .. })).unwrap_or(if is_from_chessgui {
                View::Mover
            } else {
                View::White
            }),
            with_depth: self.shown_view(|form| matches!(form, Form::WithDepth { .. })).unwrap_or(if is_signless {
                View::White
            } else {
                View::Mover
            }),
            alone: self.view_of_lone_scores(),
            has_fractions: scores().any(|score| score.form == Form::Fraction),
        }
    }

    /// OpenBench takes the mover's view, but scripts and people write the same form from White's. Where
    /// large scores do not tell, the right view is the one in which the scores change little from move to move.
    fn view_of_lone_scores(&self) -> Option<View> {
        const LEAST_SMALL_PAIRS: usize = 6;
        let is_alone = |form| form == Form::Alone;
        if let Some(view) = self.shown_view(is_alone) {
            return Some(view);
        }
        let pairs = || self.pairs(is_alone).map(|pair| pair.map(|size| i64::from(size.number())));
        let change_for_white: i64 = pairs().map(|[first, second]| (first - second).abs()).sum();
        let change_for_mover: i64 = pairs().map(|[first, second]| (first + second).abs()).sum();
        match pairs().count() {
            0 => None,
            _ if change_for_mover <= change_for_white => Some(View::Mover),
            count => (count >= LEAST_SMALL_PAIRS && 4 * change_for_white <= change_for_mover).then_some(View::White),
        }
    }

    /// The main line's scores that follow each other, in a kind of form.
    fn pairs(&self, is_of_kind: impl Fn(Form) -> bool) -> impl Iterator<Item = [Size; 2]> {
        self.scores[..self.main_places].windows(2).filter_map(move |pair| {
            let size = |index: usize| pair[index].filter(|(score, _)| is_of_kind(score.form))?.0.size;
            Some([size(0)?, size(1)?])
        })
    }

    /// White's view if large scores nearly all keep their sign from move to move, and the mover's if
    /// they nearly all change it.
    fn shown_view(&self, is_of_kind: impl Fn(Form) -> bool) -> Option<View> {
        let is_large = |size: &Size| !matches!(size, Size::Centipawns(score) if score.abs() < LARGE_SCORE);
        let (mut all, mut alike) = (0, 0);
        for [first, second] in self.pairs(is_of_kind).filter(|pair| pair.iter().all(is_large)) {
            (all, alike) = (all + 1, alike + usize::from((first.number() > 0) == (second.number() > 0)));
        }
        let is_nearly_all = |count: usize| all >= LEAST_EVIDENCE && 5 * count >= 4 * all;
        is_nearly_all(alike).then_some(View::White).or(is_nearly_all(all - alike).then_some(View::Mover))
    }

    /// By place.
    pub fn measures(&self, views: Views) -> Vec<Measures> {
        let profiled = |place: usize| {
            let profile = self.profile.as_ref().filter(|_| place < self.main_places)?;
            Some(Evaluation::Centipawns((*profile.sizes.get(place.checked_sub(profile.first_ply)?)?)?.number()))
        };
        let measures = |place: usize| Measures {
            clock: self.clocks[place],
            depth: self.scores[place].and_then(|(score, _)| score.depth),
            spent: self.spent[place].or_else(|| self.scores[place]?.0.seconds),
            evaluation: self.scores[place].map_or_else(|| profiled(place), |(score, mover)| views.read(score, mover)),
        };
        (0..self.scores.len()).map(measures).collect()
    }
}

impl Views {
    fn read(self, score: Score, mover: Color) -> Option<Evaluation> {
        let view = match score.form {
            Form::FromWhitesSide => View::White,
            Form::Command { .. } => self.command,
            Form::WithDepth { .. } => self.with_depth,
            // After White's move the two views are one.
            Form::Alone => self.alone.or((mover == Color::White).then_some(View::White))?,
            Form::Fraction => return None,
        };
        let for_white = score.size?.number() * if view == View::Mover { mover.pick(1, -1) } else { 1 };
        let is_movers_mate = (for_white > 0) == (mover == Color::White);
        Some(match score.size? {
            Size::Centipawns(_) => Evaluation::Centipawns(for_white),
            Size::Mate(_) => Evaluation::Mate(for_white),
            Size::MateInMoves(_) => Evaluation::Mate(for_white - if is_movers_mate { for_white.signum() } else { 0 }),
            Size::MateInPlies(_) if self.has_fractions && score.seconds.is_none() => return None,
            Size::MateInPlies(_) => Evaluation::Mate(for_white / 2),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of comments that `|` parts, one for each move: centipawns, `#` and moves to mate, or `_`.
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
            ("+0.57|||+0.80", "57 _ _ _"),
            ("0.31/18|0.25/18|+299.95/20 1s|[%eval +0,45]", "31 25 _ _"),
        ] {
            assert_eq!(evaluations("", comments), expected, "{comments}");
        }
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
