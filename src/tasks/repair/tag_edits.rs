//! Setting, removing and deriving tags, and renaming players.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::opcode_edits::edit_opcodes;
use crate::chess::rules::Color;
use crate::finding::{Edit, Span};
use crate::pgn::checks::PositionLine;
use crate::pgn::replay::{Depth, GameView};
use crate::pgn::syntax::{Closing, GameResult, KnownTag, Tag, is_space, line_ending, write_tag};
use crate::query::{Computed, Field, GameFacts, Value};

#[derive(Debug, Clone, Default)]
pub(crate) struct TagEdits {
    pub set: Vec<(String, String)>,
    pub remove: Vec<String>,
    /// Maps a player's old name to the new one.
    pub rename: HashMap<Vec<u8>, String>,
    pub derive: Vec<(String, Field)>,
}

/// An option that may find nothing to edit, identified by the tag or player that it names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EditOption {
    Remove(String),
    Rename(Vec<u8>),
    Derive(String),
}

impl TagEdits {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.options().next().is_none()
    }

    pub fn options(&self) -> impl Iterator<Item = EditOption> {
        let removals = self.remove.iter().cloned().map(EditOption::Remove);
        let derivations = self.derive.iter().map(|(tag, _)| EditOption::Derive(tag.clone()));
        removals.chain(derivations).chain(self.rename.keys().cloned().map(EditOption::Rename))
    }

    /// The edits of the tags that decide the rules and the start, and so what each move means.
    pub(super) fn of_the_start(&self) -> Self {
        let decides =
            |name: &str| matches!(KnownTag::from_name(name.as_bytes()), Some(KnownTag::Variant | KnownTag::Fen));
        Self {
            set: self.set.iter().filter(|(name, _)| decides(name)).cloned().collect(),
            remove: self.remove.iter().filter(|name| decides(name)).cloned().collect(),
            derive: self.derive.iter().filter(|(name, _)| decides(name)).cloned().collect(),
            ..Self::default()
        }
    }

    /// Whether a value that is not ASCII would be written into a game whose own text is not UTF-8. The two
    /// encodings could never be told apart again.
    pub(super) fn would_mix_encodings(&self, facts: &GameFacts<'_>) -> bool {
        let game = &facts.game;
        if str::from_utf8(game.span.of(game.text)).is_ok() {
            return false;
        }
        let names = Vec::from_iter(Color::ALL.into_iter().filter_map(|color| facts.name(color)));
        if !self.rename.is_empty() {
            names.iter().for_each(|name| _ = facts.to_be_compared(name));
        }
        let is_new_text = |value: &[u8]| !value.is_ascii() && str::from_utf8(value).is_ok();
        let mut given =
            names.iter().filter_map(|name| self.rename.get(&**name)).chain(self.set.iter().map(|set| &set.1));
        given.any(|value| !value.is_ascii())
            || self.derive.iter().any(|(_, field)| is_new_text(&facts.value(field).to_bytes()))
    }

    /// The edits that need no field's value: setting tags, removing tags and renaming players.
    pub(super) fn literal(&self, game: &GameView<'_>, matched: &mut BTreeSet<EditOption>) -> Vec<Edit> {
        edit_tags(game, &self.literal_values(game, matched), &self.remove)
    }

    /// All the edits for a line of EPD.
    pub(super) fn of_line(
        &self,
        line: &PositionLine,
        facts: &GameFacts<'_>,
        matched: &mut BTreeSet<EditOption>,
    ) -> Vec<Edit> {
        let values = [self.literal_values(&facts.game, matched), self.derived_values(facts, matched)].concat();
        edit_opcodes(line, facts.game.text, &values, &self.remove)
    }

    fn literal_values(&self, game: &GameView<'_>, matched: &mut BTreeSet<EditOption>) -> Vec<(&str, Vec<u8>)> {
        let mut values = Vec::new();
        for side in [KnownTag::White, KnownTag::Black] {
            if let Some((old, new)) = game.tag(side).and_then(|name| self.rename.get_key_value(name.trim_ascii())) {
                matched.insert(EditOption::Rename(old.clone()));
                values.push((side.name(), new.clone().into_bytes()));
            }
        }
        values.extend(self.set.iter().map(|(name, value)| (name.as_str(), value.clone().into_bytes())));
        let present = self.remove.iter().filter(|name| game.header.find(game.text, name.as_bytes()).is_some());
        matched.extend(present.cloned().map(EditOption::Remove));
        values
    }

    /// The edits that derive tags from fields. A tag stays as it is if its field has no value, or depends on moves that
    /// cannot be replayed.
    pub(super) fn derived(&self, facts: &GameFacts<'_>, matched: &mut BTreeSet<EditOption>) -> Vec<Edit> {
        edit_tags(&facts.game, &self.derived_values(facts, matched), &[])
    }

    fn derived_values(&self, facts: &GameFacts<'_>, matched: &mut BTreeSet<EditOption>) -> Vec<(&str, Vec<u8>)> {
        let is_reliable = |field: &Field| {
            field.depth() == Depth::Skim || facts.game.is_legal() || *field == Field::Computed(Computed::Status)
        };
        let mut values = Vec::new();
        for (name, field) in self.derive.iter().filter(|(_, field)| is_reliable(field)) {
            let value = facts.value(field);
            let text = value.to_bytes();
            let game = &facts.game;
            if value == Value::Missing || name.eq_ignore_ascii_case("Result") && GameResult::from_tag(&text).is_none() {
                continue;
            }
            matched.insert(EditOption::Derive(name.clone()));
            // An unchanged value is skipped, so that an unchanged Result tag does not overwrite the result after the
            // moves.
            if game.header.find(game.text, name.as_bytes()).is_none_or(|tag| tag.unescaped(game.text) != text) {
                values.push((name.as_str(), text.into_owned()));
            }
        }
        values
    }
}

/// Makes the edits that set `values` and remove the tags in `removed`. If a name has several values, the last wins. A
/// tag that gets a value is not removed.
pub(super) fn edit_tags(game: &GameView<'_>, values: &[(&str, Vec<u8>)], removed: &[String]) -> Vec<Edit> {
    let text = game.text;
    let tags = &game.header.tags;
    let last_of = |name: &[u8]| values.iter().rposition(|(own, _)| own.as_bytes().eq_ignore_ascii_case(name));
    let is_removed = |tag: &Tag| {
        let name = tag.name.of(text);
        last_of(name).is_none() && removed.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(name))
    };
    let edit_of = |tag: &Tag| match last_of(tag.name.of(text)).map(|index| &values[index].1) {
        Some(value) => {
            (**value != *tag.unescaped(text)).then(|| Edit::replace(tag.span, tag_text(tag.name.of(text), value)))
        }
        None => is_removed(tag).then(|| Edit::delete(with_line_end(text, tag.span))),
    };
    let mut edits: Vec<Edit> = tags.iter().filter_map(edit_of).collect();

    let mut added = Vec::new();
    for (index, (name, value)) in values.iter().enumerate() {
        if last_of(name.as_bytes()) == Some(index) && game.header.find(text, name.as_bytes()).is_none() {
            let proper = KnownTag::from_name(name.as_bytes()).map_or(*name, |known| known.name());
            added.push(tag_text(proper.as_bytes(), value));
        }
    }
    if !added.is_empty() {
        let newline = line_ending(&text[game.start()..game.span.end]);
        edits.push(match tags.iter().rfind(|tag| !is_removed(tag)) {
            Some(last) => Edit::insert(last.span.end, [newline, &added.join(newline)].concat()),
            None => Edit::insert(game.start(), [&added.join(newline), newline, newline].concat()),
        });
    }

    // The result after the moves changes with the Result tag, so that the two agree.
    let result = last_of(b"Result").and_then(|index| GameResult::from_tag(&values[index].1));
    if let (Some(outcome), Closing::Marker(marked, span)) = (result, game.closing) {
        edits.extend((outcome.marker() != marked.marker()).then(|| Edit::replace(span, outcome.marker())));
    }
    edits
}

fn tag_text(name: &[u8], value: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    write_tag(&mut text, name, value);
    text
}

/// The span of a tag, with the spaces and one line end after it.
fn with_line_end(text: &[u8], tag: Span) -> Span {
    let spaces = text[tag.end..].iter().take_while(|&&byte| is_space(byte) && byte != b'\n').count();
    Span::new(tag.start, tag.end + spaces + usize::from(text.get(tag.end + spaces) == Some(&b'\n')))
}
