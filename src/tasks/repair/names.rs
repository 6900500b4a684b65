//! Players' names, which sources spell in different orders, with or without accents, and abbreviate.

use crate::query::folded;

/// A player's name, in lower case and without accents or punctuation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Name {
    /// The words in the order written. There are none if the player is unknown.
    words: Vec<String>,
    /// How many of the first words are the family name, if a comma or trailing initials show it.
    family_words: Option<usize>,
    fide_id: Option<u64>,
}

/// Sources that cannot write `ü`, `ø`, `ä` or `å` either drop the accent or spell it out with a second letter. At the
/// end of a word the second letter is taken to be the name's own, as in Xue.
fn without_spelt_accents(word: &str) -> String {
    let spellings = [("ue", "u"), ("oe", "o"), ("ae", "a"), ("aa", "a")];
    let mut word = folded(word);
    let last = word.pop();
    let bare = |word: String, (spelt, bare)| if word.contains(spelt) { word.replace(spelt, bare) } else { word };
    let mut word = spellings.into_iter().fold(word, bare);
    word.extend(last);
    word
}

/// Splits a name into normalised words. A full stop separates initials, but not the parts of a version number.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '-' | '\u{2010}'..='\u{2015}'));
    let parts = words.flat_map(|word| word.split(|c| c == '.' && !word.contains(char::is_numeric)));
    parts.filter(|word| !word.is_empty() && *word != "?").map(without_spelt_accents).collect()
}

impl Name {
    /// Reads a name such as `Carlsen, Magnus`, `Carlsen,M`, `Carlsen M.`, `Carlsen Magnus` or `Magnus Carlsen`.
    pub fn read(bytes: &[u8]) -> Self {
        // Bytes that are not UTF-8 are escaped rather than replaced, so that different bytes still differ.
        let text: String =
            bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect();
        let all = words(&text);
        let is_initial = |word: &&String| word.chars().count() == 1 && word.chars().all(char::is_alphabetic);
        let family_words = match text.split_once(',') {
            Some((family, _)) => words(family).len(),
            None => match all.iter().rev().take_while(is_initial).count() {
                0 => 0,
                initials => all.len() - initials,
            },
        };
        Self { words: all, family_words: (family_words > 0).then_some(family_words), fide_id: None }
    }

    /// `id` is the value of the player's FideId tag, in which 0 means that there is none.
    pub fn with_fide_id(self, id: &[u8]) -> Self {
        let fide_id = str::from_utf8(id).ok().and_then(|id| id.trim().parse().ok()).filter(|&id| id > 0);
        Self { fide_id, ..self }
    }

    /// Whether the text names someone. This is what [`Self::is_known`] would say, but it is quicker for most names.
    pub fn is_known_in(bytes: &[u8]) -> bool {
        bytes.iter().any(u8::is_ascii_alphanumeric) || Self::read(bytes).is_known()
    }

    pub fn is_known(&self) -> bool {
        !self.words.is_empty()
    }

    /// The keys under which the name is indexed. Any two names that agree share at least one key.
    pub fn lookup_keys(&self) -> impl Iterator<Item = String> {
        let family_end = self.family_words.and_then(|count| self.words.get(count - 1));
        let outer_words = self.words.first().into_iter().chain(self.words.last()).chain(family_end).cloned();
        let joined = self.is_known().then(|| self.words.concat());
        outer_words.chain(joined).chain(self.fide_id.map(|id| id.to_string()))
    }

    /// Whether two names have the same letters, so that `Weiyi` matches `Wei-Yi`. Names with digits must have the same
    /// words, so `Engine 1-1` does not match `Engine 11`.
    fn has_same_letters(&self, other: &Self) -> bool {
        let letters = self.words.concat();
        self.words == other.words || letters == other.words.concat() && !letters.contains(char::is_numeric)
    }

    /// The ways to split the name into a family name of `family_words` words and the given names.
    fn readings(&self, family_words: usize) -> impl Iterator<Item = (&[String], &[String])> {
        let is_open = self.family_words.is_none();
        let family_first =
            self.words.split_at_checked(family_words).filter(|_| is_open || self.family_words == Some(family_words));
        let given_first =
            self.words.len().checked_sub(family_words).filter(|_| is_open).map(|given| self.words.split_at(given));
        family_first.into_iter().chain(given_first.map(|(given, family)| (family, given)))
    }

    /// Whether two names may be two transliterations of one, such as Korchnoi and Kortschnoj.
    pub fn resembles(&self, other: &Self) -> bool {
        let is_near = |own: &String, other: &String| own.len() > 2 && strsim::jaro_winkler(own, other) >= 0.8;
        self.words.iter().any(|own| other.words.iter().any(|other| is_near(own, other)))
    }

    /// Whether two names may be the same player's. If both have FIDE ids, the ids decide. Otherwise the family names
    /// must be equal, and where both have a given name, one must be the start of the other.
    pub fn agrees_with(&self, other: &Self) -> bool {
        // A word with a digit is a version or a seat number, so it cannot be abbreviated.
        let abbreviates =
            |short: &str, long: &str| short == long || long.starts_with(short) && !long.contains(char::is_numeric);
        let fits = |(own_family, own_given): (&[String], &[String]),
                    (other_family, other_given): (&[String], &[String])| {
            own_family == other_family
                && own_given
                    .iter()
                    .zip(other_given)
                    .all(|(own, other)| abbreviates(own, other) || abbreviates(other, own))
        };
        match self.family_words.max(other.family_words) {
            _ if self.fide_id.is_some() && other.fide_id.is_some() => self.fide_id == other.fide_id,
            _ if self.has_same_letters(other) => true,
            Some(family_words) => {
                self.readings(family_words).any(|own| other.readings(family_words).any(|other| fits(own, other)))
            }
            // If nothing shows the order, either the family name is the last word, or one name is the other reversed.
            None => {
                self.words.iter().eq(other.words.iter().rev())
                    || self
                        .readings(1)
                        .last()
                        .zip(other.readings(1).last())
                        .is_some_and(|(own, other)| fits(own, other))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_agree_and_others_do_not() {
        for (a, b, agree) in [
            (&b"Fischer, Robert James"[..], &b"FISCHER,R"[..], true),
            (b"Robert J. Fischer", b"Fischer R.", true),
            (b"Van Wely, Loek", b"Loek van Wely", true),
            (b"Van Wely, L", b"Van Wely Loek", true),
            ("Réti, Richard".as_bytes(), b"Reti Richard", true),
            ("Bent Sørensen".as_bytes(), b"Sorensen Bent", true),
            ("Hübner, Robert".as_bytes(), b"Huebner,R", true),
            ("Åge Sørensen".as_bytes(), b"Soerensen, Aage", true),
            (b"Bonch-Osmolovsky, Mikhail", b"Bonch Osmolovsky,M", true),
            (b"Side, Wei-Yi", b"Side Weiyi", true),
            (b"Lasker, Edward", b"Lasker, Emanuel", false),
            (b"Edward Lasker", b"Edward Lask", false),
            (b"Engine 15", b"Engine 16", false),
            (b"Engine 15", b"Engine", false),
            (b"Engine 1", b"Engine 1.1", false),
            (b"Lasker", b"?", false),
            (b"Xu, Li", b"Xue, Li", false),
            (b"M\xfcller", b"M\xf6ller", false),
        ] {
            for (a, b) in [(Name::read(a), Name::read(b)), (Name::read(b), Name::read(a))] {
                assert_eq!(a.agrees_with(&b), agree, "{a:?} {b:?}");
                assert!(!agree || a.lookup_keys().any(|key| b.lookup_keys().any(|other| key == other)));
            }
        }
    }
}
