//! Merging the tags of a game's dropped copies into the copy that is kept.

use foldhash::HashMap;

use super::sameness::is_known_value;
use super::tag_edits::edit_tags;
use crate::finding::apply_edits;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{Date, DateReading, GameResult, KnownTag, read_date};

/// The tags that describe one copy's moves. The kept copy's values for these are not replaced.
const OF_THE_MOVES: [KnownTag; 9] = [
    KnownTag::Result,
    KnownTag::PlyCount,
    KnownTag::Termination,
    KnownTag::CurrentPosition,
    KnownTag::EndTime,
    KnownTag::Annotator,
    KnownTag::Fen,
    KnownTag::SetUp,
    KnownTag::Variant,
];

/// The tags that say how and when a game ended, and so belong with its result.
const OF_THE_END: [KnownTag; 2] = [KnownTag::Termination, KnownTag::EndTime];

/// What must change in the tags of a game that is kept.
#[derive(Debug, Default)]
pub(crate) struct NewTags {
    values: Vec<(String, Vec<u8>)>,
    /// The tags to remove, unless `values` gives them a new value.
    stale: Vec<String>,
    /// Whether a copy has a value that gives way to another.
    pub overrules_a_copy: bool,
}

impl NewTags {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether these hold a value that `other` lacks, where both are for the same game.
    pub fn has_more_than(&self, other: &Self) -> bool {
        self.values.iter().any(|value| !other.values.contains(value))
    }

    /// The game's text with these tags, and every other byte as it was.
    pub fn applied_to(&self, game: &GameView<'_>) -> Vec<u8> {
        let values = Vec::from_iter(self.values.iter().map(|(name, value)| (name.as_str(), value.clone())));
        apply_edits(game.text, game.span, &edit_tags(game, &values, &self.stale))
    }
}

/// Merges the tags of all the copies of one game, including the kept copy. They must be added in the order of the
/// input.
pub(crate) struct TagMerger {
    /// The values that the kept copy has, by the tag's name in lower case.
    own: HashMap<String, Vec<u8>>,
    plies: usize,
    last_fen: Option<String>,
    has_result: bool,
    /// Whether any copy has a result.
    is_finished: bool,
    /// The merged names and values, in the order in which the tags first appeared.
    merged: Vec<(String, Vec<u8>)>,
    places: HashMap<String, usize>,
    overrules_a_copy: bool,
}

/// The tags whose values are not placeholders for unknown, each with its name and value.
fn known_tags<'a>(game: &GameView<'a>) -> impl Iterator<Item = (Option<KnownTag>, String, Vec<u8>)> + 'a {
    let text = game.text;
    game.header.effective().filter_map(move |tag| {
        let name = tag.name_in(text);
        let value = tag.unescaped(text);
        is_known_value(name, &value)
            .then(|| (tag.known, String::from_utf8_lossy(name).into_owned(), value.into_owned()))
    })
}

impl TagMerger {
    /// `is_finished` says whether any of the copies has a result.
    pub fn new(kept: &GameView<'_>, is_finished: bool) -> Self {
        let gains_result = is_finished && kept.outcome() == GameResult::Unknown;
        let is_stale = |known: Option<KnownTag>| gains_result && known.is_some_and(|known| OF_THE_END.contains(&known));
        let own = known_tags(kept).filter(|(known, ..)| !is_stale(*known));
        Self {
            own: own.map(|(_, name, value)| (name.to_ascii_lowercase(), value)).collect(),
            is_finished,
            plies: kept.history.len(),
            last_fen: kept.last().map(|last| last.fen()),
            has_result: kept.outcome() != GameResult::Unknown,
            merged: Vec::new(),
            places: HashMap::default(),
            overrules_a_copy: false,
        }
    }

    pub fn add(&mut self, copy: &GameView<'_>) {
        let is_finished = copy.outcome() != GameResult::Unknown;
        let is_cut_off = copy.history.len() < self.plies;
        for (known, name, value) in known_tags(copy) {
            let key = name.to_ascii_lowercase();
            let value = match known {
                Some(known) if OF_THE_MOVES.contains(&known) && self.own.contains_key(&key) => continue,
                Some(KnownTag::PlyCount) if is_cut_off => self.plies.to_string().into_bytes(),
                Some(KnownTag::CurrentPosition) if is_cut_off => self.last_fen.clone().unwrap_or_default().into_bytes(),
                // A copy that was saved during the game says nothing true of how it ended.
                Some(known) if OF_THE_END.contains(&known) && !is_finished && (is_cut_off || self.is_finished) => {
                    continue;
                }
                _ => value,
            };
            self.offer(key, name, value);
        }
        // A copy without a Result tag may still have a result after its moves.
        if is_finished && !self.has_result {
            self.offer("result".to_owned(), "Result".to_owned(), copy.outcome().name().into());
        }
    }

    /// Offers a value for a tag. The first value wins, except that a date takes its missing parts from later dates.
    fn offer(&mut self, key: String, name: String, value: Vec<u8>) {
        let is_date = key.ends_with("date");
        let place = *self.places.entry(key).or_insert(self.merged.len());
        let Some((_, first)) = self.merged.get_mut(place) else { return self.merged.push((name, value)) };
        match is_date.then(|| joined_dates(first, &value)).flatten() {
            Some((own, joined)) if own != joined => *first = joined.to_string().into_bytes(),
            Some(_) => {}
            None => self.overrules_a_copy |= *first != value,
        }
    }

    pub fn finish(mut self) -> NewTags {
        self.merged.retain(|(name, value)| self.own.get(&name.to_ascii_lowercase()) != Some(value));
        let stale = OF_THE_END.iter().filter(|_| self.is_finished && !self.has_result);
        let stale = stale.map(|known| known.name().to_owned()).collect();
        NewTags { values: self.merged, stale, overrules_a_copy: self.overrules_a_copy }
    }
}

/// Returns the first date, and that date with its unknown parts filled from the second, unless the two disagree.
fn joined_dates(first: &[u8], second: &[u8]) -> Option<(Date, Date)> {
    let read = |text| match read_date(text) {
        DateReading::Standard(date) | DateReading::Loose(date) => Some(date),
        _ => None,
    };
    let first = read(first)?;
    let second = read(second)?;
    let with_parts_of = |own: Date, other: Date| Date {
        year: own.year.or(other.year),
        month: own.month.or(other.month),
        day: own.day.or(other.day),
    };
    let joined = with_parts_of(first, second);
    (joined == with_parts_of(second, first)).then_some((first, joined))
}
