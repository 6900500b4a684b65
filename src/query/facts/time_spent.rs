//! A game's time control and speed, and the time that each move took.

use std::borrow::Cow;

use super::game_facts::GameFacts;
use super::place::PlaceInGame;
use crate::chess::rules::{Color, Ending};
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{KnownTag, SPEEDS, TimeControl, TimingTags, USUAL_MOVES, clock};

/// The rounding error, in seconds, that is allowed in sums of clock times with fractions.
const ROUNDING: f64 = 0.0005;

impl TimingTags for GameView<'_> {
    fn known_tag(&self, known: KnownTag) -> Option<Cow<'_, [u8]>> {
        super::trimmed(self.tag(known)?)
    }

    fn has_tag_starting(&self, prefix: &str) -> bool {
        self.header.tags.iter().any(|tag| tag.name.of(self.text).starts_with(prefix.as_bytes()))
    }
}

impl GameFacts<'_> {
    pub fn time_control(&self) -> Option<TimeControl> {
        self.game.read_time_control(|| self.clock_after_tags())
    }

    /// The game's speed, as an index into [`SPEEDS`].
    pub fn speed(&self) -> Option<usize> {
        self.game.speed_under(self.time_control().as_ref())
    }

    pub fn is_by_correspondence(&self) -> bool {
        self.speed().is_some_and(|speed| SPEEDS[speed] == "correspondence")
    }

    /// The clock in a comment on the first move. This searches the raw text, since a condition on the speed is tested
    /// before the moves are read.
    fn clock_after_tags(&self) -> Option<f64> {
        const MAX_BYTES_BEFORE: usize = 24;
        const MAX_COMMENT_BYTES: usize = 512;
        let movetext = &self.game.text[self.game.header.tags.last()?.span.end..];
        let opening = movetext.iter().take(MAX_BYTES_BEFORE).position(|byte| b"{[".contains(byte))?;
        let comment = movetext[opening..].strip_prefix(b"{")?;
        let len = comment.iter().take(MAX_COMMENT_BYTES).position(|&byte| byte == b'}')?;
        clock(&comment[..len])
    }

    /// The seconds spent on the move played from a place. A comment may state them; otherwise they are worked out from
    /// the mover's clock before and after the move.
    pub fn spent(&self, place: PlaceInGame) -> Option<f64> {
        let annotations = self.annotations();
        let own = annotations.measures(place.line, place.ply + 1);
        let Some(control) = annotations.time_control.as_ref() else { return own.spent };
        let move_number = self.move_number_at(place.ply);
        let Some(allowance) = control.allowance(move_number) else { return own.spent };
        let (first_move, base) = allowance.period_start;
        let clock_before = self.clock_before(place);
        if let Some(stated) = own.spent {
            // Some clocks show a new period's time only after its first move.
            let unshown = if move_number == first_move { base } else { 0.0 };
            let available = clock_before.map_or(allowance.total, |clock| clock + allowance.increment + unshown);
            return (stated <= available + ROUNDING).then_some(stated);
        }
        if self.is_by_correspondence() {
            return None;
        }
        let available = clock_before? + self.increment_at(place, control, allowance.increment)?;
        let seconds = available - own.clock?;
        let (next_first_move, added) = control.allowance(move_number + 1)?.period_start;
        let is_possible = |seconds: f64| (-ROUNDING..=available + ROUNDING).contains(&seconds);
        if !is_possible(seconds) {
            // The clock has risen, so the time of a later period was added to it.
            return (next_first_move > 1 && is_possible(seconds + added)).then(|| (seconds + added).abs());
        }
        // At the last move of a period, the clock may already include the next period's time, which could hide a long
        // think. The time spent is then unknown, unless the next clock shows that the time was added a move later.
        let next_clock = annotations.measures(place.line, place.ply + 3).clock;
        let is_added_later = next_clock.zip(own.clock).is_some_and(|(next, own)| next > own + added / 2.0);
        let is_doubtful = next_first_move == move_number + 1 && is_possible(seconds + added) && !is_added_later;
        (!is_doubtful).then_some(seconds.abs())
    }

    fn mover_at(&self, ply: usize) -> Color {
        let first = self.game.history.start().turn();
        if ply.is_multiple_of(2) { first } else { !first }
    }

    fn move_number_at(&self, ply: usize) -> u32 {
        let start = self.game.history.start();
        start.move_number() + ((ply + start.turn() as usize) / 2) as u32
    }

    /// The seconds that the side to move has at a place. Before that side's first move of the game this is the base
    /// time, and later it is unknown unless their previous move has a clock.
    pub fn seconds_before(&self, place: PlaceInGame) -> Option<f64> {
        if place.ply >= 2 || self.move_number_at(place.ply) > 1 {
            return self.clock_before(place);
        }
        let control = self.time_control()?;
        // Going berserk costs part of the base time. Lichess runs no clock for the first move, so that shows the rest.
        if self.game.is_on_lichess() && self.has_gone_berserk(place.ply, &control) == Some(true) {
            return self.annotations().measures(0, place.ply + 1).clock;
        }
        Some(control.first.base)
    }

    /// The clock of the mover's previous move.
    fn clock_before(&self, PlaceInGame { ply, line }: PlaceInGame) -> Option<f64> {
        let annotations = self.annotations();
        let last = annotations.origin(PlaceInGame { ply: ply.checked_sub(1).filter(|&last| last > 0)?, line });
        annotations.measures(last.line, last.ply).clock
    }

    /// The increment that the mover really received for the move from a place, where the time control gives
    /// `increment`. Returns `None` if that cannot be told.
    fn increment_at(&self, place: PlaceInGame, control: &TimeControl, increment: f64) -> Option<f64> {
        let is_last = place.line == 0 && place.ply + 1 == self.game.history.len();
        if increment == 0.0 || is_last && self.is_ended_by_lichess() {
            return Some(0.0);
        }
        self.has_gone_berserk(place.ply, control).map(|is_berserk| if is_berserk { 0.0 } else { increment })
    }

    /// Whether Lichess ended the game automatically at its last move. Lichess adds no increment for such a move.
    fn is_ended_by_lichess(&self) -> bool {
        let is_automatic = |ending| !matches!(ending, Ending::ThreefoldRepetition | Ending::DeadPosition);
        self.game.ending().is_some_and(is_automatic) && self.game.is_on_lichess()
    }

    /// Whether the side that moves after `ply` plies has gone berserk in a Lichess arena, if that can be told. A player
    /// who goes berserk gives up the increment, and also half of the base time unless the increment makes up the
    /// greater part of the time.
    fn has_gone_berserk(&self, ply: usize, control: &TimeControl) -> Option<bool> {
        let game = &self.game;
        let name = self.mover_at(ply).pick("WhiteBerserk", "BlackBerserk");
        if let Some(tag) = game.header.find(game.text, name.as_bytes()) {
            return Some(tag.value.of(game.text).eq_ignore_ascii_case(b"true"));
        }
        let base = control.first.base;
        let own_moves = self.annotations().main_measures().iter().skip(1 + ply % 2).step_by(2);
        let clocks = own_moves.map(|measures| measures.clock);
        let first_clock = clocks.clone().next().flatten();
        if base > 0.0 && first_clock.is_some_and(|clock| clock.floor() == (base / 2.0).floor()) {
            return Some(true);
        }
        let may_be_hidden = base < USUAL_MOVES * control.first.increment
            && game.mentions(KnownTag::Site, &["lichess"])
            && game.mentions(KnownTag::Event, &["tournament", "arena"]);
        let has_gained = || !clocks.flatten().is_sorted_by(|earlier, later| earlier >= later);
        (!may_be_hidden || has_gained()).then_some(false)
    }
}
