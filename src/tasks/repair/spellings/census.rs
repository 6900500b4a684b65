//! Collecting the players' names of a database, with what its games tell about each.

use foldhash::HashMap;

use crate::chess::rules::Color;
use crate::finding::is_unprintable;
use crate::pgn::syntax::{KnownTag, integer, means_unknown};
use crate::query::GameFacts;
use crate::tasks::repair::duplicates::{SHORTEST_SIMILAR, main_line_hash};
use crate::tasks::repair::occasion::Occasion;

/// The index of a spelling in its [`Census`].
pub(super) type NameId = u32;

/// The lowest and the highest of some numbers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub lowest: u16,
    pub highest: u16,
}

impl Extent {
    fn of(value: u16) -> Self {
        Self { lowest: value, highest: value }
    }

    fn join(own: Option<Self>, other: Option<Self>) -> Option<Self> {
        let join = |a: Self, b: Self| Self { lowest: a.lowest.min(b.lowest), highest: a.highest.max(b.highest) };
        own.into_iter().chain(other).reduce(join)
    }

    /// How far this reaches below or above the other.
    pub fn excess(self, other: Self) -> u16 {
        other.lowest.saturating_sub(self.lowest).max(self.highest.saturating_sub(other.highest))
    }

    /// How far apart the two are, which is 0 if they overlap.
    pub fn gap(self, other: Self) -> u16 {
        self.lowest.saturating_sub(other.highest).max(other.lowest.saturating_sub(self.highest))
    }
}

/// The FIDE ids that have been given with a name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum FideIds {
    #[default]
    Unknown,
    One(i64),
    Several,
}

impl FideIds {
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, ids) | (ids, Self::Unknown) => ids,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

/// What the games tell about one spelling.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Usage {
    pub games: u64,
    pub fide_ids: FideIds,
    /// Whether a game has this spelling and no FIDE id.
    pub is_ever_without_id: bool,
    pub years: Option<Extent>,
    pub ratings: Option<Extent>,
}

impl Usage {
    pub fn add(&mut self, other: Self) {
        self.games += other.games;
        self.fide_ids = self.fide_ids.join(other.fide_ids);
        self.is_ever_without_id |= other.is_ever_without_id;
        self.years = Extent::join(self.years, other.years);
        self.ratings = Extent::join(self.ratings, other.ratings);
    }
}

/// A game between two named players.
#[derive(Debug, Clone, Copy)]
pub(super) struct Encounter {
    pub players: [NameId; 2],
    /// A hash of the main line, or 0 if that is too short to identify the game.
    pub line: u64,
    pub year: Option<u16>,
    pub occasion: Occasion,
}

/// Every spelling of a player's name in some games.
#[derive(Debug, Default)]
pub(crate) struct Census {
    pub(super) ids: HashMap<Box<str>, NameId>,
    pub(super) usages: Vec<Usage>,
    pub(super) encounters: Vec<Encounter>,
}

impl Census {
    pub fn add_game(&mut self, facts: &GameFacts<'_>) {
        let game = &facts.game;
        let year = facts.date().and_then(|date| date.year);
        let [Some(white), Some(black)] = Color::ALL.map(|side| self.add_player(facts, side, year)) else { return };
        let is_identifying = game.is_legal() && game.history.len() >= SHORTEST_SIMILAR;
        let line = if is_identifying { main_line_hash(game) } else { 0 };
        self.encounters.push(Encounter { players: [white, black], line, year, occasion: Occasion::of(game) });
    }

    /// Returns `None` if the name is unknown, or could not be written in a file of new names.
    fn add_player(&mut self, facts: &GameFacts<'_>, side: Color, year: Option<u16>) -> Option<NameId> {
        let name = facts.name(side).filter(|name| !means_unknown(name))?;
        let name = str::from_utf8(facts.to_be_compared(&name)).ok().filter(|name| !name.contains(is_unprintable))?;
        let id_tag = facts.tag(side.pick(KnownTag::WhiteFideId, KnownTag::BlackFideId));
        let fide_id = id_tag.and_then(|id| integer(&id)).filter(|&id| id > 0);
        let usage = Usage {
            games: 1,
            fide_ids: fide_id.map_or(FideIds::Unknown, FideIds::One),
            is_ever_without_id: fide_id.is_none(),
            years: year.map(Extent::of),
            ratings: facts.rating(side).map(|rating| Extent::of(rating as u16)),
        };
        Some(self.add_usage(name, usage))
    }

    fn add_usage(&mut self, name: &str, usage: Usage) -> NameId {
        let id = self.ids.get(name).copied().unwrap_or_else(|| {
            let id = self.usages.len() as NameId;
            self.ids.insert(name.into(), id);
            self.usages.push(Usage::default());
            id
        });
        self.usages[id as usize].add(usage);
        id
    }

    pub fn merge(&mut self, other: Self) {
        let mut new_ids = vec![0; other.usages.len()];
        for (name, &id) in &other.ids {
            new_ids[id as usize] = self.add_usage(name, other.usages[id as usize]);
        }
        let renumbered =
            |encounter: Encounter| Encounter { players: encounter.players.map(|id| new_ids[id as usize]), ..encounter };
        self.encounters.extend(other.encounters.into_iter().map(renumbered));
    }

    /// Returns the spellings in sorted order, and renumbers everything to match, so that nothing depends on how the
    /// input was cut into chunks.
    pub(super) fn take_sorted_names(&mut self) -> Vec<Box<str>> {
        let mut names = Vec::from_iter(std::mem::take(&mut self.ids));
        names.sort_unstable();
        let mut new_ids = vec![0; names.len()];
        for (new, (_, old)) in names.iter().enumerate() {
            new_ids[*old as usize] = new as NameId;
        }
        self.usages = names.iter().map(|(_, old)| self.usages[*old as usize]).collect();
        for encounter in &mut self.encounters {
            encounter.players = encounter.players.map(|id| new_ids[id as usize]);
        }
        names.into_iter().map(|(name, _)| name).collect()
    }
}
