//! How games went for one player.

use crate::chess::rules::Color;
use crate::pgn::syntax::GameResult;

/// A game's result for one player. As a number it is the usual half points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Outcome {
    pub const ALL: [Self; 3] = [Self::Loss, Self::Draw, Self::Win];

    pub fn of(result: GameResult, color: Color) -> Option<Self> {
        result.half_points(color).map(|half_points| Self::ALL[usize::from(half_points)])
    }
}

/// Whether a game was played over the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Play {
    Played,
    /// A forfeit or a bye.
    Unplayed,
    /// A win or a loss without moves. It is settled as one of the others once all the games have been read: it is a
    /// forfeit, unless no game of the event has moves.
    Moveless,
}

/// What a crosstable shows for one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Finished(Outcome, Play),
    Unfinished,
}

impl Mark {
    pub fn was_played(self) -> bool {
        matches!(self, Self::Finished(_, Play::Played))
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Finished(outcome, Play::Played) => ["0", "½", "1"][outcome as usize],
            Self::Finished(outcome, _) => ["-", "½", "+"][outcome as usize],
            Self::Unfinished => "*",
        }
    }

    pub fn settle(&mut self, moveless: Play) {
        if let Self::Finished(_, play @ Play::Moveless) = self {
            *play = moveless;
        }
    }
}

/// A crosstable lists up to this many games between two players one by one.
const MAX_LISTED: usize = 4;

/// The results of some of a player's games.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Record {
    /// The finished games, by [`Play`] and then by [`Outcome`].
    counts: [[u32; 3]; 3],
    /// The first games, in the order of the input.
    first: [Option<Mark>; MAX_LISTED],
}

impl Record {
    pub fn add(&mut self, mark: Mark) {
        if let Mark::Finished(outcome, play) = mark {
            self.counts[play as usize][outcome as usize] += 1;
        }
        if let Some(free) = self.first.iter_mut().find(|listed| listed.is_none()) {
            *free = Some(mark);
        }
    }

    /// Counts the games without moves as `moveless`.
    pub fn settle(&mut self, moveless: Play) {
        let unsettled = std::mem::take(&mut self.counts[Play::Moveless as usize]);
        for (count, more) in self.counts[moveless as usize].iter_mut().zip(unsettled) {
            *count += more;
        }
        self.first.iter_mut().flatten().for_each(|mark| mark.settle(moveless));
    }

    /// The losses, draws and wins among the games of one kind.
    pub fn outcomes(&self, play: Play) -> [u64; 3] {
        self.counts[play as usize].map(u64::from)
    }

    pub fn count(&self, outcome: Outcome) -> u64 {
        self.counts.iter().map(|counts| u64::from(counts[outcome as usize])).sum()
    }

    /// The number of finished games, played or not.
    pub fn games(&self) -> u64 {
        self.counts.as_flattened().iter().copied().map(u64::from).sum()
    }

    /// Each game's mark, unless there are too many games to list.
    pub fn listed(&self) -> Option<impl Iterator<Item = Mark>> {
        let marks = self.first.into_iter().flatten();
        let finished = marks.clone().filter(|&mark| mark != Mark::Unfinished).count();
        (finished as u64 == self.games()).then_some(marks)
    }
}
