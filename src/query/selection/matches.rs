//! Whether a game meets a search, and where in it.

use foldhash::HashSet;

use super::search::{Effect, Search, Searches};
use crate::query::conditions::{Answer, Condition, Plies, ReadSoFar};
use crate::query::facts::{GameFacts, Line, Lines, MatchFinder, PlaceInGame, Reach};
use crate::query::fields::Scope;

impl Search {
    #[inline]
    pub fn by_tags(&self, facts: &GameFacts<'_>) -> Answer {
        self.condition.test(facts, ReadSoFar::Tags)
    }

    /// Whether the game meets the search. The game must have been read to [`Self::depth`].
    pub fn holds(&self, facts: &GameFacts<'_>) -> bool {
        match self.condition.test(facts, ReadSoFar::Moves) {
            Answer::NeedsMoves => self.first_match(facts).is_some(),
            answer => answer == Answer::Yes,
        }
    }

    fn plies(&self, line: &Line<'_>) -> Plies {
        self.condition.holds_among(line, Plies::all(line.len()))
    }

    pub fn first_match(&self, facts: &GameFacts<'_>) -> Option<PlaceInGame> {
        let mut first = None;
        facts.each_line(if self.is_about_positions() { self.lines } else { Lines::Main }, self.reach, |line| {
            first = first.into_iter().chain(self.plies(line).first().map(|index| line.place(index))).min();
        });
        first
    }
}

impl MatchFinder for Searches {
    /// Finds the first match of each search, and returns the latest of those places.
    fn first_match(&self, facts: &GameFacts<'_>) -> Option<PlaceInGame> {
        let searches =
            self.0.iter().filter(|search| !matches!(search.condition, Condition::HasRules(_) | Condition::Starts(_)));
        let first = |search: &Search| {
            let Some((whole, number)) = facts.line_of() else { return search.first_match(facts) };
            // This game is one line of a larger game. The line is tested within that game, since it lacks the game's
            // result and length.
            let line = number.checked_sub(1).map_or(0, |nth| whole.annotations().closing_order[nth]);
            let ply = whole.with_line(line, Reach::FromStart, |line| search.plies(line).first())?;
            Some(PlaceInGame { ply, line: 0 })
        };
        searches.map(first).collect::<Option<Vec<_>>>()?.into_iter().max()
    }
}

impl Searches {
    /// Calls `take` with each line, and the positions in it at which every search for positions holds. The position at
    /// which a variation starts also belongs to the parent line. It is given again only for the sake of the variation's
    /// move: if `scope` is `Move`, or if it matches only with that move.
    pub fn each_wanted_line(
        &self,
        facts: &GameFacts<'_>,
        lines: Lines,
        scope: Scope,
        reach: Reach,
        mut take: impl FnMut(&Line<'_>, Plies),
    ) {
        let narrows = |search: &&Search| search.effect == Effect::SelectsPositions && search.is_about_positions();
        let searches = || self.0.iter().filter(narrows);
        let reach = searches().map(|search| search.reach).fold(reach, Reach::max);
        // If a search depends on moves, a position may match in any line that passes through it, so the positions that
        // were already given are remembered.
        let mut given = HashSet::default();
        let depends_on_moves = searches().any(|search| search.scope == Scope::Move);
        facts.each_line(lines, reach, |line| {
            let all = Plies::all(line.len());
            let wanted = searches().fold(all, |left, search| search.condition.holds_among(line, left));
            let own_line = line.place(line.len() - 1).line;
            let is_new = |index| {
                let place = line.place(index);
                let row = if scope == Scope::Move { place } else { facts.annotations().origin(place) };
                if depends_on_moves { given.insert(row) } else { row.line == own_line }
            };
            take(line, if lines == Lines::Main { wanted } else { wanted.keeping(is_new) });
        });
    }
}
