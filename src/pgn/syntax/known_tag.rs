//! The tag names that most files use, and a perfect hash table for looking them up.

macro_rules! known_tags {
    ($($variant:ident $(= $name:literal)?),* $(,)?) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum KnownTag { $($variant),* }

        impl KnownTag {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => [$($name,)? stringify!($variant)][0]),* }
            }
        }
    };
}

known_tags! {
    Event, Site, Date, Round, White, Black, Result,
    Fen = "FEN", SetUp, Variant, WhiteElo, BlackElo, Eco = "ECO", Opening, Variation, TimeControl, Termination,
    UtcDate = "UTCDate", UtcTime = "UTCTime", Time, StartTime, EndTime, EndDate, EventDate, EventType, EventRounds,
    EventCountry, WhiteRatingDiff, BlackRatingDiff, WhiteTitle, BlackTitle, WhiteFideId, BlackFideId, WhiteTeam,
    BlackTeam, WhiteType, BlackType, PlyCount, Annotator, Source, SourceDate, Board, Link, GameId,
    GameUrl = "GameURL", GameDuration, GameStartTime, GameEndTime, CurrentPosition, Timezone, EcoUrl = "ECOUrl",
}

/// Packs a name of up to 16 bytes into a little-endian number.
const fn packed(name: &[u8]) -> u128 {
    let mut word = 0;
    let mut index = 0;
    while index < name.len() {
        word |= (name[index] as u128) << (8 * index);
        index += 1;
    }
    word
}

const fn slot(name: u128, multiplier: u64) -> usize {
    (((name as u64) ^ ((name >> 64) as u64).rotate_left(7)).wrapping_mul(multiplier) >> 56) as usize
}

/// A perfect hash that is found at compile time: the first multiplier that gives each name its own slot, and the
/// resulting table.
const HASH: (u64, [KnownTag; 256]) = {
    let mut multiplier = 0x9e37_79b9_7f4a_7c15_u64;
    loop {
        let mut table = [KnownTag::Event; 256];
        let mut taken = [false; 256];
        let mut index = 0;
        while index < KnownTag::ALL.len() && !taken[slot(NAMES[index], multiplier)] {
            taken[slot(NAMES[index], multiplier)] = true;
            table[slot(NAMES[index], multiplier)] = KnownTag::ALL[index];
            index += 1;
        }
        if index == KnownTag::ALL.len() {
            break (multiplier, table);
        }
        multiplier = multiplier.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(2);
    }
};

static SLOTS: [KnownTag; 256] = HASH.1;

static NAMES: [u128; KnownTag::COUNT] = {
    let mut names = [0; KnownTag::COUNT];
    let mut index = 0;
    while index < KnownTag::COUNT {
        names[index] = packed(KnownTag::ALL[index].name().as_bytes());
        index += 1;
    }
    names
};

impl KnownTag {
    pub const COUNT: usize = Self::ALL.len();

    /// The seven tags that the standard requires, in its order.
    pub const ROSTER: [Self; 7] =
        [Self::Event, Self::Site, Self::Date, Self::Round, Self::White, Self::Black, Self::Result];

    /// Looks up a tag by its exact name, packed into a little-endian number.
    #[inline(always)]
    pub(super) fn from_packed(name: u128) -> Option<Self> {
        let tag = SLOTS[slot(name, HASH.0)];
        (NAMES[tag as usize] == name).then_some(tag)
    }

    /// Looks up a tag by its name, ignoring letter case.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Self::ALL.iter().copied().find(|tag| tag.name().as_bytes().eq_ignore_ascii_case(name))
    }

    /// The tag that a table's column stands for. For example, `white elo`, `white_rating` and `players.white.rating`
    /// all stand for WhiteElo.
    pub fn from_column_name(name: &str) -> Option<Self> {
        let name = plain_column_name(name);
        let name = name.strip_prefix("players").unwrap_or(&name);
        let synonym = match name {
            "whitename" | "whiteusername" | "whiteplayer" | "playerwhite" => Some(Self::White),
            "blackname" | "blackusername" | "blackplayer" | "playerblack" => Some(Self::Black),
            "rd" | "rnd" | "runde" | "ronda" | "ronde" => Some(Self::Round),
            "whiterating" => Some(Self::WhiteElo),
            "blackrating" => Some(Self::BlackElo),
            _ => None,
        };
        synonym.or_else(|| Self::from_name(name.as_bytes()))
    }

    #[inline(always)]
    pub(super) const fn bit(self) -> u64 {
        const { assert!(Self::COUNT <= 64) };
        1 << self as u32
    }
}

/// A column's name in lower case, without white space, `_`, `-` or `.`.
pub(crate) fn plain_column_name(name: &str) -> String {
    name.chars().filter(|c| !c.is_whitespace() && !"_-.".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}
