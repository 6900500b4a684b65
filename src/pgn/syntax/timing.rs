//! What a game's tags say of its clocks, and which written times they rule out.

use std::borrow::Cow;

use super::time_control::{CORRESPONDENCE, Period};
use super::{KnownTag, Measures, TimeControl};
use crate::chess::rules::Position;

/// A first clock that is off by more than this factor is in the wrong unit. A wrong unit makes it off by 60 times or
/// more, and no real first clock comes near that.
const WRONG_UNIT_FACTOR: f64 = 30.0;
/// How many plies are searched for a game's first clocks, since book moves may have none.
const FIRST_PLIES: usize = 10;

/// Questions about timing that a game's tags answer. Both borrowed and owned games implement this.
pub(crate) trait TimingTags {
    /// The tag's value, without spaces around it.
    fn known_tag(&self, known: KnownTag) -> Option<Cow<'_, [u8]>>;

    fn has_tag_starting(&self, prefix: &str) -> bool;

    /// Parses the TimeControl tag. `first_clock` is called only if the base time could be either seconds or minutes.
    fn read_time_control(&self, first_clock: impl FnOnce() -> Option<f64>) -> Option<TimeControl> {
        let is_in_minutes = |period: Period| {
            let least_for_minutes = WRONG_UNIT_FACTOR * period.base + period.increment;
            !self.is_on_lichess()
                && (self.is_over_the_board() || first_clock().is_some_and(|clock| clock > least_for_minutes))
        };
        TimeControl::read(&self.known_tag(KnownTag::TimeControl)?, is_in_minutes)
    }

    /// The game's class of speed, as an index into [`SPEEDS`](super::SPEEDS).
    fn speed_under(&self, control: Option<&TimeControl>) -> Option<usize> {
        // Lichess writes `-` for correspondence games. Elsewhere it means that there was no clock.
        let is_by_post = || {
            self.known_tag(KnownTag::TimeControl).is_some_and(|tag| *tag == *b"-")
                && (self.is_on_lichess() || self.mentions(KnownTag::Event, &["correspondence"]))
        };
        control.map(TimeControl::speed).or_else(|| is_by_post().then_some(CORRESPONDENCE))
    }

    /// Whether the game seems to have been played over the board: it has a FIDE ID or was broadcast, and its Site is
    /// not an online server.
    fn is_over_the_board(&self) -> bool {
        const SERVERS: [&str; 9] =
            ["chess.com", "chess24", "fics", "freechess", "chessclub.com", "playchess", "tcec", "internet", "online"];
        let has_id = |known| self.known_tag(known).is_some_and(|id| matches!(*id, [b'1'..=b'9', ..]));
        (has_id(KnownTag::WhiteFideId) || has_id(KnownTag::BlackFideId) || self.has_tag_starting("Broadcast"))
            && !self.mentions(KnownTag::Site, &SERVERS)
            && !self.known_tag(KnownTag::Site).is_some_and(|site| site.ends_with(b" INT"))
    }

    /// Whether the game was played on Lichess, rather than only shown there in a broadcast or a study.
    fn is_on_lichess(&self) -> bool {
        self.mentions(KnownTag::Site, &["lichess"]) && !self.mentions(KnownTag::Site, &["/broadcast/", "/study/"])
    }

    fn mentions(&self, known: KnownTag, words: &[&str]) -> bool {
        let tag = self.known_tag(known).unwrap_or_default();
        words.iter().any(|word| tag.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes())))
    }

    /// Removes the clocks and move times that the time control rules out, and returns the time control. The first
    /// `main_places` entries of `measures` must be those of the main line, from its start.
    fn discard_impossible_times(
        &self,
        measures: &mut [Measures],
        main_places: usize,
        start: &Position,
    ) -> Option<TimeControl> {
        let main_line = &measures[..main_places];
        let first_clocks = || main_line.iter().take(1 + FIRST_PLIES).filter_map(|measures| measures.clock).take(2);
        let control = self.read_time_control(|| first_clocks().next());
        let is_by_post = self.speed_under(control.as_ref()) == Some(CORRESPONDENCE);
        // Only chess.com writes a daily time control in these forms, and the clocks in such games are not the time
        // left.
        let is_daily = is_by_post
            && (self
                .known_tag(KnownTag::TimeControl)
                .is_some_and(|tag| tag.starts_with(b"1/") || tag.starts_with(b"1 in"))
                || self.mentions(KnownTag::Site, &["chess.com"]));
        let running = control.as_ref().filter(|control| !is_by_post && control.allowance(1).is_some());
        let has_false_clocks = is_daily
            || running.is_some_and(|control| {
                first_clocks().next().is_some()
                    && first_clocks().all(|clock| rules_out_first_clock(control, clock, start))
            });
        let has_false_times = is_by_post || running.is_some_and(|control| rules_out_times(control, main_line, start));
        if has_false_clocks || has_false_times {
            for measures in measures {
                measures.clock = measures.clock.filter(|_| !has_false_clocks);
                measures.spent = measures.spent.filter(|_| !has_false_times);
            }
        }
        control
    }
}

fn rules_out_first_clock(control: &TimeControl, clock: f64, start: &Position) -> bool {
    let Some(allowance) = control.allowance(start.move_number()) else { return false };
    // A game from a set-up position may begin with little time left.
    let is_new_game = start.move_number() == 1 && start.board.occupied().len() == 32;
    clock > WRONG_UNIT_FACTOR * allowance.total || is_new_game && clock * WRONG_UNIT_FACTOR < control.first.base
}

/// Whether the stated move times add up to far more than both players had, as happens when milliseconds are read as
/// seconds.
fn rules_out_times(control: &TimeControl, main_line: &[Measures], start: &Position) -> bool {
    let stated: f64 = main_line.iter().filter_map(|measures| measures.spent).sum();
    let last_move = start.move_number().saturating_add(main_line.len() as u32 / 2);
    stated > 0.0 && control.allowance(last_move).is_some_and(|allowance| stated > 3.0 * allowance.total)
}
