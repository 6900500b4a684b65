//! Players' names, which sources spell in different orders and abbreviate.

/// In lower case, with no punctuation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Name {
    /// Given names first. Empty if the player is unknown.
    words: Vec<String>,
    /// How many of the last words are known to be the family name.
    family_words: usize,
}

/// A full stop parts initials, but not the parts of a version number.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',');
    let parts = words.flat_map(|word| word.split(|c| c == '.' && !word.contains(char::is_numeric)));
    parts.filter(|word| !word.is_empty() && *word != "?").map(str::to_lowercase).collect()
}

impl Name {
    /// `Carlsen, Magnus`, `Carlsen,M`, `Carlsen M.` or `Magnus Carlsen`.
    pub fn read(bytes: &[u8]) -> Self {
        // Bytes that are not UTF-8 must stay apart, so each is spelt out.
        let text: String =
            bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect();
        let (family, given) = match text.split_once(',') {
            Some((family, given)) => (words(family), words(given)),
            None => {
                let mut first = words(&text);
                let is_initial = |word: &&String| word.chars().count() == 1 && word.chars().all(char::is_alphabetic);
                match first.iter().rev().take_while(is_initial).count() {
                    initials @ 1.. if initials < first.len() => {
                        let given = first.split_off(first.len() - initials);
                        (first, given)
                    }
                    _ => (first.split_off(first.len().saturating_sub(1)), first),
                }
            }
        };
        Self { family_words: family.len(), words: [given, family].concat() }
    }

    /// What all spellings of one name share, if there is a name.
    pub fn last_word(&self) -> Option<&str> {
        self.words.last().map(String::as_str)
    }

    /// The family names are the same, and each given name that both have starts alike.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let family_words = self.family_words.max(other.family_words).max(1);
        let split = |name: &Self| name.words.len().saturating_sub(family_words);
        let ((own_given, own_family), (other_given, other_family)) =
            (self.words.split_at(split(self)), other.words.split_at(split(other)));
        // A number is a version or a seat, not an abbreviation.
        let abbreviates =
            |short: &str, long: &str| short == long || long.starts_with(short) && !long.contains(char::is_numeric);
        own_family == other_family
            && own_given.iter().zip(other_given).all(|(own, other)| abbreviates(own, other) || abbreviates(other, own))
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
            (b"Lasker, Edward", b"Lasker, Emanuel", false),
            (b"Engine 15", b"Engine 16", false),
            (b"Engine 1", b"Engine 1.1", false),
            (b"Lasker", b"?", false),
            (b"M\xfcller", b"M\xf6ller", false),
        ] {
            assert_eq!(Name::read(a).agrees_with(&Name::read(b)), agree, "{}", a.escape_ascii());
        }
    }
}
