//! The names given with `--player`, and the names in the input that come near them.

use std::collections::BTreeSet;

/// One person's names, in lower case.
#[derive(Debug, Clone, Default)]
pub(crate) struct Players(Vec<String>);

impl Players {
    pub fn new(names: &[String]) -> Self {
        Self(names.iter().map(|name| name.trim().to_lowercase()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, name: &[u8]) -> bool {
        if name.is_ascii() {
            return self.0.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(name));
        }
        self.0.contains(&String::from_utf8_lossy(name).to_lowercase())
    }

    /// A rank, lowest first, if `name` is a slip away from one of these or shares a long word with it.
    fn nearness(&self, name: &str) -> Option<usize> {
        let name = name.to_lowercase();
        let ranks = self.0.iter().filter_map(|own| {
            let words = || own.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2);
            let shared = words().filter(|word| name.contains(word)).count();
            let is_slip =
                || name.len().abs_diff(own.len()) <= 2 && name.len() < 100 && strsim::osa_distance(&name, own) <= 2;
            if shared > 0 { Some(1 + words().count() - shared) } else { is_slip().then_some(0) }
        });
        ranks.min()
    }
}

/// The few nearest names seen so far.
#[derive(Debug, Clone, Default)]
pub(crate) struct NearNames(BTreeSet<(usize, String)>);

impl NearNames {
    pub fn consider(&mut self, players: &Players, name: &[u8]) {
        let name = String::from_utf8_lossy(name);
        if let Some(rank) = players.nearness(&name) {
            self.merge(Self(BTreeSet::from([(rank, name.into_owned())])));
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
