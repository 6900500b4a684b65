//! The names given with `--player`, and the names in the input that resemble them.

use std::collections::BTreeSet;

use super::folding::folded;

/// One person's names, in lower case and without accents.
#[derive(Debug, Clone, Default)]
pub(crate) struct Players {
    names: Vec<String>,
    /// The [`letters`] of each name, and of each of its [long words](long_words).
    name_letters: Vec<u64>,
    word_letters: Vec<u64>,
}

/// A bit for each ASCII character in a text, without regard to case.
fn letters(text: &[u8]) -> u64 {
    text.iter().filter(|byte| byte.is_ascii()).fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() & 63))
}

/// The words that have three bytes or more.
fn long_words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2)
}

impl Players {
    pub fn new(names: &[String]) -> Self {
        let names = Vec::from_iter(names.iter().map(|name| folded(name.trim())));
        let name_letters = names.iter().map(|name| letters(name.as_bytes())).collect();
        let words = names.iter().flat_map(|name| long_words(name));
        let word_letters = words.map(|word| letters(word.as_bytes())).collect();
        Self { names, name_letters, word_letters }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The names, in the form that [`folded`] gives.
    pub fn folded_names(&self) -> &[String] {
        &self.names
    }

    pub fn contains(&self, name: &[u8]) -> bool {
        if name.is_ascii() {
            return self.names.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(name));
        }
        self.names.contains(&folded(&String::from_utf8_lossy(name)))
    }

    /// A quick test that rules out most names which have no [`Self::nearness`]. A typing mistake adds at most one
    /// letter to a name and takes at most one away.
    fn may_be_near(&self, name: &[u8]) -> bool {
        let letters = letters(name);
        let is_within_two_typos = |own: &u64| (own & !letters).count_ones().max((letters & !own).count_ones()) <= 2;
        !name.is_ascii()
            || self.word_letters.iter().any(|word| word & !letters == 0)
            || self.name_letters.iter().any(is_within_two_typos)
    }

    /// How closely `name` resembles one of these names, where lower is closer. Returns `None` unless it is within two
    /// typing mistakes of one, or contains one of its words of three bytes or more.
    fn nearness(&self, name: &str) -> Option<usize> {
        let name = folded(name);
        let ranks = self.names.iter().filter_map(|own| {
            let words = || long_words(own);
            let shared = words().filter(|word| name.contains(word)).count();
            let is_typo =
                || name.len().abs_diff(own.len()) <= 2 && name.len() < 100 && strsim::osa_distance(&name, own) <= 2;
            if shared > 0 { Some(1 + words().count() - shared) } else { is_typo().then_some(0) }
        });
        ranks.min()
    }

    /// Whether `name` may be one of these names in another spelling: with a typing mistake, other punctuation, another
    /// order of words, or initials.
    fn may_be(&self, name: &str) -> bool {
        fn words(name: &str) -> Vec<&str> {
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
        }
        let name = folded(name);
        self.names.iter().any(|own| {
            let max_typos = (own.len() / 6).min(2);
            let is_typo = name.len().abs_diff(own.len()) <= max_typos
                && name.len() < 100
                && strsim::osa_distance(&name, own) <= max_typos;
            let own = words(own);
            let other = words(&name);
            let (fewer, more) = if own.len() <= other.len() { (own, other) } else { (other, own) };
            let has_partner = |word: &&str| more.iter().any(|other| other.starts_with(word) || word.starts_with(other));
            is_typo || fewer.iter().any(|word| word.len() > 2 && more.contains(word)) && fewer.iter().all(has_partner)
        })
    }
}

/// The few names seen so far that most resemble those given with `--player`.
#[derive(Debug, Clone, Default)]
pub(crate) struct NearNames(BTreeSet<(usize, String)>);

impl NearNames {
    pub fn consider(&mut self, players: &Players, name: &[u8]) {
        if !players.may_be_near(name) {
            return;
        }
        let name = String::from_utf8_lossy(name);
        if let Some(rank) = players.nearness(&name) {
            self.merge(Self(BTreeSet::from([(rank, name.into_owned())])));
        }
    }

    /// Like [`Self::consider`], but takes only a name that may well be another spelling of the same person's.
    pub fn consider_spelling(&mut self, players: &Players, name: &[u8]) {
        if !players.is_empty()
            && players.may_be_near(name)
            && !players.contains(name)
            && players.may_be(&String::from_utf8_lossy(name))
        {
            self.consider(players, name);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
        while self.0.len() > 4 {
            self.0.pop_last();
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, name)| name.as_str())
    }
}
