//! `--set`, `--remove` and `--rename`.

use crate::finding::{Edit, Span, apply_edits};
use crate::game::{GameView, line_ending};
use crate::pgn::{Closing, KnownTag, Outcome, Tag, is_space, write_tag};

#[derive(Debug, Clone, Default)]
pub(crate) struct TagEdits {
    pub set: Vec<(String, String)>,
    pub remove: Vec<String>,
    /// Players' names: old, then new.
    pub rename: Vec<(String, String)>,
}

fn tag_text(name: &[u8], value: &str) -> Vec<u8> {
    let mut text = Vec::new();
    write_tag(&mut text, name, value.as_bytes());
    text
}

impl TagEdits {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.remove.is_empty() && self.rename.is_empty()
    }

    /// The game's new text, if anything changes.
    pub fn apply(&self, game: &GameView<'_>) -> Option<Vec<u8>> {
        let (text, tags) = (game.text, &game.header.tags);
        let mut edits: Vec<Edit> = tags.iter().filter_map(|tag| self.edit_of(text, tag)).collect();

        let newline = line_ending(&text[game.start()..game.span.end]);
        let is_last =
            |index: usize, name: &str| self.set[index + 1..].iter().all(|(later, _)| !later.eq_ignore_ascii_case(name));
        let absent =
            self.set.iter().enumerate().filter(|(index, (name, _))| {
                is_last(*index, name) && game.header.find(text, name.as_bytes()).is_none()
            });
        let proper =
            |name: &str| KnownTag::from_name(name.as_bytes()).map_or(name.to_owned(), |known| known.name().to_owned());
        let lines: Vec<Vec<u8>> = absent.map(|(_, (name, value))| tag_text(proper(name).as_bytes(), value)).collect();
        if !lines.is_empty() {
            edits.push(match tags.iter().rfind(|tag| !self.removes(tag.name.of(text))) {
                Some(last) => Edit::insert(last.span.end, [newline, &lines.join(newline)].concat()),
                None => Edit::insert(game.start(), [&lines.join(newline), newline, newline].concat()),
            });
        }
        // The marker follows the tag, or the two would disagree.
        if let (Some(outcome), Closing::Marker(marked, span)) =
            (self.value_for(b"Result").and_then(|value| Outcome::from_tag(value.as_bytes())), game.closing)
        {
            edits.extend((outcome.marker() != marked.marker()).then(|| Edit::replace(span, outcome.marker())));
        }
        (!edits.is_empty()).then(|| apply_edits(text, game.span, &edits))
    }

    fn removes(&self, name: &[u8]) -> bool {
        self.remove.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(name))
    }

    fn value_for(&self, name: &[u8]) -> Option<&str> {
        self.set
            .iter()
            .rev()
            .find(|(own, _)| own.as_bytes().eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    fn edit_of(&self, text: &[u8], tag: &Tag) -> Option<Edit> {
        let (name, old) = (tag.name.of(text), tag.unescaped(text));
        let is_player = matches!(tag.known, Some(KnownTag::White | KnownTag::Black));
        let renamed = || {
            self.rename
                .iter()
                .find(|(from, _)| is_player && from.trim().as_bytes() == old.trim_ascii())
                .map(|(_, to)| to.as_str())
        };
        match self.value_for(name).or_else(renamed) {
            Some(value) => (value.as_bytes() != &*old).then(|| Edit::replace(tag.span, tag_text(name, value))),
            None => self.removes(name).then(|| Edit::delete(with_line_end(text, tag.span))),
        }
    }
}

/// A tag, with the spaces and the one line end after it.
fn with_line_end(text: &[u8], tag: Span) -> Span {
    let spaces = text[tag.end..].iter().take_while(|&&byte| is_space(byte) && byte != b'\n').count();
    Span::new(tag.start, tag.end + spaces + usize::from(text.get(tag.end + spaces) == Some(&b'\n')))
}
