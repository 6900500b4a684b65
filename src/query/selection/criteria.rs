//! Which games a command works on.

use super::ranges::Ranges;
use super::search::{Search, Searches};
use crate::pgn::replay::Depth;
use crate::pgn::replay::GameView;
use crate::query::conditions::Answer;
use crate::query::facts::{GameFacts, Players};
use crate::query::fields::Property;
use crate::query::fields::{Computed, Field, FieldType};

#[derive(Debug, Clone, Default)]
pub(crate) struct Selection {
    pub searches: Searches,
    pub players: Players,
    /// By number within each file.
    pub games: Option<Ranges>,
    pub limit: Option<u64>,
    /// The share of the games that is drawn.
    pub sample: Option<f64>,
    pub seed: u64,
}

impl Selection {
    /// The facts of a game, as this selection sees it.
    #[inline]
    pub fn facts_of<'a>(&'a self, game: GameView<'a>) -> GameFacts<'a> {
        let mut facts = GameFacts::new(game, &self.players);
        facts.selection = Some(&self.searches);
        facts.seed = self.seed;
        facts
    }

    pub fn fields(&self) -> Vec<&Field> {
        self.searches.0.iter().flat_map(Search::fields).collect()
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

    /// How deep to read a game that its tags do not settle.
    pub fn depth(&self) -> Depth {
        self.searches.0.iter().map(Search::depth).fold(Depth::Skim, Depth::max)
    }

    /// What the game's number and tags show. The sample is drawn later.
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

    /// For a game whose end is known.
    pub fn is_sampled(&self, facts: &GameFacts<'_>) -> bool {
        self.sample.is_none_or(|share| facts.random() < share)
    }

    /// Whether a game is selected, given what its tags showed. If they did not settle it, it must have
    /// been read to [`Self::depth`].
    pub fn settle(&self, by_tags: Answer, facts: &GameFacts<'_>) -> bool {
        match by_tags {
            Answer::NeedsMoves => self.searches.0.iter().all(|search| search.holds(facts)),
            settled => settled == Answer::Yes,
        }
    }
}
