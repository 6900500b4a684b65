//! The regular expression after `~`, which ignores accents.

use regex::bytes::{Regex, RegexBuilder};

use crate::query::facts::without_accents;

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    /// The pattern as it was typed. It is tried on the text as it stands, so that a class such as `[^ -~]` still finds
    /// accented letters.
    typed: Regex,
    /// The pattern without accents, if it had any.
    bare: Option<Regex>,
}

/// Drops the accents of a pattern's own letters. Those in a class stay, since `[à-ÿ]` must not become `[a-y]`.
fn without_accents_outside_classes(pattern: &str) -> String {
    let mut bare = String::new();
    let mut open_classes = 0_usize;
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '[' => open_classes += 1,
            ']' => open_classes = open_classes.saturating_sub(1),
            _ => {}
        }
        if letter == '\\' {
            bare.push(letter);
            bare.extend(letters.next());
        } else if open_classes > 0 {
            bare.push(letter);
        } else {
            bare += &without_accents(letter.encode_utf8(&mut [0; 4]));
        }
    }
    bare
}

impl Pattern {
    pub fn new(text: &str, ignores_case: bool) -> Result<Self, regex::Error> {
        let compile = |text: &str| RegexBuilder::new(text).case_insensitive(ignores_case).build();
        let typed = compile(text)?;
        let bare = without_accents_outside_classes(text);
        Ok(Self { typed, bare: (bare != text).then(|| compile(&bare)).transpose()? })
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        if self.typed.is_match(text) {
            return true;
        }
        match (&self.bare, text.is_ascii()) {
            (None, true) => false,
            (Some(bare), true) => bare.is_match(text),
            (bare, false) => {
                let text = String::from_utf8_lossy(text);
                bare.as_ref().unwrap_or(&self.typed).is_match(without_accents(&text).as_bytes())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    fn matches(pattern: &str, text: &str) -> bool {
        Pattern::new(pattern, true).unwrap().is_match(text.as_bytes())
    }

    #[test]
    fn accents_are_ignored_on_either_side() {
        assert!(matches("^hubner$", "Hübner"));
        assert!(matches("^HÜBNER$", "Hubner"));
        assert!(matches("^Hu\u{308}bner$", "Hübner"));
    }

    #[test]
    fn a_class_of_accented_letters_finds_only_those() {
        for class in ["[à-ÿ]", "[^ -~]"] {
            assert!(matches(class, "Réti"));
            assert!(!matches(class, "Reti"));
        }
    }
}
