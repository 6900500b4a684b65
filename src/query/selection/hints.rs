//! Observations that are collected while reading games, in order to explain an empty or odd result.

use crate::chess::rules::Color;
use crate::pgn::checks::Advice;
use crate::query::facts::{GameFacts, NearNames, Players};
use crate::query::fields::Field;

/// Advice on a game in another language, worded for the command line's `--lang`.
pub(crate) const ADVICE: Advice =
    Advice::Given(|language| format!("with --lang {} for {}", language.code, language.name));

#[derive(Debug, Clone, Default)]
pub(crate) struct Hints {
    /// The tags that were asked for, and that no game has had.
    pub absent_tags: Vec<Field>,
    pub has_found_player: bool,
    /// The names that resemble `--player`. They are collected only until that player is found.
    pub near_names: NearNames,
    /// The names in games that were not selected which may be other spellings of `--player`, if the job seeks them.
    pub other_spellings: NearNames,
    /// Whether an index has let the job ignore games that are of no use to it. Some of those may be selected.
    pub has_ignored_games: bool,
    /// How many games a search for a position has left out because they are of another variant.
    pub other_variants: u64,
}

impl Hints {
    /// The hints before any game has been seen, when every tag in `fields` still counts as absent.
    pub fn new<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Self {
        let absent_tags =
            fields.into_iter().map(Field::source).filter(|field| matches!(field, Field::Tag { .. })).cloned().collect();
        Self { absent_tags, ..Self::default() }
    }

    #[inline]
    pub fn observe(&mut self, facts: &GameFacts<'_>, players: &Players) {
        if !self.absent_tags.is_empty() {
            self.absent_tags.retain(|field| !facts.has(field));
        }
        if !players.is_empty() && !self.has_found_player {
            self.has_found_player = facts.side().is_some();
            for name in Color::ALL.into_iter().filter_map(|color| facts.name(color)) {
                self.near_names.consider(players, &name);
            }
        }
    }

    pub fn seek_other_spellings(&mut self, facts: &GameFacts<'_>) {
        for name in Color::ALL.into_iter().filter_map(|color| facts.name(color)) {
            self.other_spellings.consider_spelling(facts.players, &name);
        }
    }

    /// Takes note of a name from a game that was not read.
    pub fn consider_name(&mut self, players: &Players, name: &[u8]) {
        if self.has_found_player {
            self.other_spellings.consider_spelling(players, name);
        } else {
            self.near_names.consider(players, name);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.absent_tags.retain(|field| other.absent_tags.contains(field));
        self.has_found_player |= other.has_found_player;
        self.near_names.merge(other.near_names);
        self.other_spellings.merge(other.other_spellings);
        self.has_ignored_games |= other.has_ignored_games;
        self.other_variants += other.other_variants;
    }
}
