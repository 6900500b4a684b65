//! Games that have the same moves and were still kept apart, with the tags in which they differ.

use std::fmt;

use foldhash::HashMap;
use serde::Serialize;

use super::sameness::is_known_value;
use crate::finding::{counted, listed, printable};
use crate::pgn::replay::GameView;
use crate::pgn::syntax::GameResult;

/// Where a game is.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct GamePlace {
    pub file: String,
    pub game: u64,
    pub line: u64,
}

/// The values that the games of a group give for one tag.
struct TagValues {
    name: String,
    /// Each value, with the number of its game within the group.
    values: Vec<(usize, Vec<u8>)>,
}

/// A group of games with the same start and the same main line.
#[derive(Default)]
pub(crate) struct SimilarGames {
    plies: usize,
    places: Vec<GamePlace>,
    /// The tags in the order in which they first appear.
    tags: Vec<TagValues>,
    /// The index in `tags` of each name, in lower case.
    indices: HashMap<Vec<u8>, usize>,
}

impl TagValues {
    fn differ(&self) -> bool {
        self.values.iter().any(|(_, value)| *value != self.values[0].1)
    }

    fn of_game(&self, game: usize) -> Option<String> {
        let found = self.values.binary_search_by_key(&game, |(own, _)| *own).ok()?;
        Some(printable(&String::from_utf8_lossy(&self.values[found].1)))
    }
}

impl SimilarGames {
    pub fn add(&mut self, game: &GameView<'_>, place: GamePlace) {
        self.plies = game.history.len();
        for tag in game.header.effective() {
            self.add_value(tag.name_in(game.text), tag.unescaped(game.text).trim_ascii());
        }
        // A game without a Result tag may still have a result after its moves.
        if game.outcome() != GameResult::Unknown {
            self.add_value(b"Result", game.outcome().name().as_bytes());
        }
        self.places.push(place);
    }

    fn add_value(&mut self, name: &[u8], value: &[u8]) {
        if !is_known_value(name, value) {
            return;
        }
        let index = *self.indices.entry(name.to_ascii_lowercase()).or_insert(self.tags.len());
        if index == self.tags.len() {
            self.tags.push(TagValues { name: printable(&String::from_utf8_lossy(name)), values: Vec::new() });
        }
        let values = &mut self.tags[index].values;
        let game = self.places.len();
        if values.last().is_none_or(|(last, _)| *last != game) {
            values.push((game, value.to_vec()));
        }
    }

    /// The tags for which two of the games give different values.
    fn differing_tags(&self) -> Vec<&TagValues> {
        self.tags.iter().filter(|tag| tag.differ()).collect()
    }

    pub fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Group<'a> {
            games: &'a [GamePlace],
            differ: Vec<&'a str>,
        }
        Group { games: &self.places, differ: self.differing_tags().iter().map(|tag| tag.name.as_str()).collect() }
    }

    /// The players and the date of the first game, as in `White - Black, 1972.07.11`.
    fn title(&self) -> String {
        let value = |name: &[u8]| self.tags[*self.indices.get(name)?].of_game(0);
        let [white, black] = [b"white", b"black"].map(|side| value(side).unwrap_or_else(|| "?".to_owned()));
        format!("{white} - {black}{}", value(b"date").map_or(String::new(), |date| format!(", {date}")))
    }
}

impl fmt::Display for SimilarGames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tags = self.differing_tags();
        let differences = match &tags[..] {
            [] => "their notes or their encoding".to_owned(),
            tags => listed(tags.iter().map(|tag| &tag.name), "and"),
        };
        let games = counted(self.places.len() as u64, "game");
        writeln!(f, "{}: {games} have the same {} plies, and differ in {differences}", self.title(), self.plies)?;
        for (number, GamePlace { file, game, line }) in self.places.iter().enumerate() {
            write!(f, "  {}:{line}: game {game}", printable(file))?;
            for (tag, value) in tags.iter().filter_map(|tag| Some((tag, tag.of_game(number)?))) {
                write!(f, " [{} \"{value}\"]", tag.name)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
