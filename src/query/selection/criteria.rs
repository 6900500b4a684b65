//! Which games a command works on.

use super::ranges::Ranges;
use super::search::{Search, Searches};
use crate::chess::rules::Rules;
use crate::pgn::replay::{Depth, GameView};
use crate::query::conditions::Answer;
use crate::query::facts::{GameFacts, Players, RandomBasis};
use crate::query::fields::{Computed, Field, FieldType, Property};

/// The options that choose which games a command works on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Selection {
    pub searches: Searches,
    pub players: Players,
    /// The numbers of the games that are wanted, counted within each file.
    pub games: Option<Ranges>,
    pub limit: Option<u64>,
    /// The fraction of the games to take as a random sample.
    pub sample: Option<f64>,
    pub seed: u64,
    /// The field on which a game's random number depends, in place of its text.
    pub random_by: Option<Field>,
    /// The rules that the user asks about, where an answer must not mix variants.
    pub rules: Rules,
    /// Whether a search leaves out the games of other rules, although the user has not chosen a variant.
    pub implies_rules: bool,
}

impl Selection {
    /// The facts of a game, with this selection's players, searches and seed.
    #[inline]
    pub fn facts_of<'a>(&'a self, game: GameView<'a>) -> GameFacts<'a> {
        let mut facts = GameFacts::new(game, &self.players);
        facts.selection = Some(&self.searches);
        facts.seed = self.seed;
        facts.random_basis = self.random_by.as_ref().map(|field| field as &dyn RandomBasis);
        facts
    }

    pub fn fields(&self) -> Vec<&Field> {
        self.searches.0.iter().flat_map(Search::fields).chain(&self.random_by).collect()
    }

    /// The fields whose text is searched.
    pub fn searched_text(&self) -> Vec<Field> {
        let names = (!self.players.is_empty()).then_some(Field::Computed(Computed::Player));
        let reads_tags = |field: &&Field| matches!(field, Field::Tag { .. }) || field.has(Property::HoldsNames);
        self.fields()
            .into_iter()
            .filter(reads_tags)
            .filter(|field| field.kind() == FieldType::Text)
            .cloned()
            .chain(names)
            .collect()
    }

    /// Whether any game could be left out.
    pub fn is_partial(&self) -> bool {
        !self.searches.0.is_empty()
            || !self.players.is_empty()
            || self.games.is_some()
            || self.limit.is_some()
            || self.sample.is_some()
    }

    /// How deep to read a game if its tags do not decide whether it is selected.
    pub fn depth(&self) -> Depth {
        self.searches.0.iter().map(Search::depth).fold(self.random_depth(), Depth::max)
    }

    /// How deep to read a game to know its random number.
    pub fn random_depth(&self) -> Depth {
        self.random_by.as_ref().map_or(Depth::Skim, Field::depth)
    }

    /// Whether the game is selected, as far as its number and tags can tell. Sampling is a later step.
    #[inline]
    pub fn by_tags(&self, facts: &GameFacts<'_>) -> Answer {
        let is_ruled_out = self.games.as_ref().is_some_and(|games| !games.contains(facts.place_in_file.number))
            || !self.players.is_empty() && facts.side().is_none();
        if is_ruled_out {
            return Answer::No;
        }
        let and = |answer: Answer, search: &Search| {
            if answer == Answer::No { answer } else { answer.min(search.by_tags(facts)) }
        };
        self.searches.0.iter().fold(Answer::Yes, and)
    }

    /// Whether the game is in the random sample. The end of the game's text must be known, since the text is hashed.
    pub fn is_sampled(&self, facts: &GameFacts<'_>) -> bool {
        self.sample.is_none_or(|share| facts.random() < share)
    }

    /// Whether a game is selected, given the answer of [`Self::by_tags`]. If that answer is `NeedsMoves`, the game must
    /// have been read to [`Self::depth`].
    pub fn settle(&self, by_tags: Answer, facts: &GameFacts<'_>) -> bool {
        match by_tags {
            Answer::NeedsMoves => self.searches.0.iter().all(|search| search.holds(facts)),
            settled => settled == Answer::Yes,
        }
    }
}
