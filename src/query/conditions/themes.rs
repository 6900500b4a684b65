//! Named conditions, kept in a data file.

use super::condition::Condition;
use super::grammar::parse_condition;
use crate::finding::nearest;

/// Paragraphs of three parts: a name, a sentence, and a condition on the remaining lines.
const THEMES: &str = include_str!("../../../data/themes.txt");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Theme {
    pub name: &'static str,
    pub meaning: &'static str,
    /// The text of the condition, as it is laid out in the file.
    pub text: &'static str,
}

impl Theme {
    pub fn all() -> impl Iterator<Item = Self> {
        THEMES.split("\n\n").filter(|paragraph| !paragraph.starts_with('#')).filter_map(|paragraph| {
            let mut parts = paragraph.trim_end().splitn(3, '\n');
            Some(Self { name: parts.next()?, meaning: parts.next()?, text: parts.next()? })
        })
    }

    pub fn named(name: &str) -> Result<Self, String> {
        Self::all().find(|theme| theme.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let near = nearest(name, Self::all().map(|theme| theme.name));
            near.map_or("`chesstool explain` lists the themes".to_owned(), |near| format!("did you mean {near}?"))
        })
    }

    pub fn condition(self) -> Condition {
        parse_condition(self.text).expect("a test reads every theme")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_theme_is_a_sentence_and_a_condition_on_positions() {
        assert_eq!(Theme::all().count() + 1, THEMES.split("\n\n").count());
        for theme in Theme::all() {
            assert!(
                theme.meaning.ends_with('.') && theme.condition().scope() > crate::query::Scope::Game,
                "{}",
                theme.name
            );
        }
    }
}
