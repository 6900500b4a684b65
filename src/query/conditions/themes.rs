//! Named conditions, kept in a data file.

use super::condition::Condition;
use super::grammar::parse_condition;
use crate::chess::rules::Rules;
use crate::finding::nearest;

/// Paragraphs of three parts: a name with the theme's plies, a sentence, and a condition on the remaining lines.
const THEMES: &str = include_str!("../../../data/themes.txt");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Theme {
    pub name: &'static str,
    pub meaning: &'static str,
    /// The text of the condition, as it is laid out in the file.
    pub text: &'static str,
    /// How many plies before the position in which the condition holds the theme begins.
    lead: usize,
    /// How many plies after that position it ends, and how many if it ends in mate.
    length: (usize, usize),
}

impl Theme {
    pub fn all() -> impl Iterator<Item = Self> {
        THEMES.split("\n\n").filter(|paragraph| !paragraph.starts_with('#')).filter_map(|paragraph| {
            let mut parts = paragraph.trim_end().splitn(3, '\n');
            let (name, plies) = parts.next()?.split_once(' ')?;
            let mut plies = plies.split("..").map_while(|ply| ply.parse().ok().map(isize::unsigned_abs));
            let lead = plies.next()?;
            let usual = plies.next()?;
            let length = (usual, plies.next().unwrap_or(usual));
            Some(Self { name, meaning: parts.next()?, text: parts.next()?, lead, length })
        })
    }

    pub fn named(name: &str) -> Result<Self, String> {
        Self::all().find(|theme| theme.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let near = nearest(name, Self::all().map(|theme| theme.name));
            near.map_or("`chesstool explain` lists the themes".to_owned(), |near| format!("did you mean {near}?"))
        })
    }

    /// The plies that make up the theme, if its condition holds after `found` plies of a game that ends with mate after
    /// `mate` plies.
    pub fn plies(self, found: usize, mate: Option<usize>) -> std::ops::Range<usize> {
        let (usual, longest) = self.length;
        let mate = mate.filter(|&mate| mate <= found + longest);
        found.saturating_sub(self.lead)..mate.unwrap_or(found + usual)
    }

    /// The themes are those of chess, so they never hold in a variant.
    pub fn condition(self) -> Condition {
        Condition::All(vec![
            Condition::HasRules(Rules::Chess),
            parse_condition(self.text).expect("a test reads every theme"),
        ])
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
