//! The names of the variants, and words for what their positions show.

use std::fmt;

use crate::chess::rules::{Color, Position, Role, Rules, VariantEnd, VariantState};
use crate::finding::{counted, listed};

/// For each of the [`Rules`]: the stable name, the value of Lichess's Variant tag, and any other usual spellings.
const NAMES: [(&str, &str, &[&str]); Rules::ALL.len()] = [
    ("chess", "Standard", &[]),
    ("crazyhouse", "Crazyhouse", &["zh"]),
    ("atomic", "Atomic", &["atom"]),
    ("antichess", "Antichess", &["giveaway", "anti"]),
    ("horde", "Horde", &[]),
    ("three-check", "Three-check", &["3check", "threechecks", "3checks"]),
    ("king-of-the-hill", "King of the Hill", &["koth"]),
    ("racing-kings", "Racing Kings", &["racing", "race"]),
];

impl Rules {
    /// The stable name, such as `three-check`.
    pub const fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// The name as Lichess writes it in a Variant tag.
    pub fn tag_value(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The variant whose name has these letters and digits, which must be in lower case.
    pub fn of_variant_spelt(letters: &[u8]) -> Option<Self> {
        let is_spelt = |name: &str| name.bytes().filter(|&byte| byte != b'-').eq(letters.iter().copied());
        let is_named =
            |rules: &Self| is_spelt(rules.name()) || NAMES[*rules as usize].2.iter().any(|name| is_spelt(name));
        Self::ALL[1..].iter().copied().find(is_named)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl VariantEnd {
    /// Why the game is over, such as "Black's king has exploded".
    pub fn reason(self, position: &Position) -> String {
        let Self::Won(winner) = self else { return "both kings have reached the eighth rank".to_owned() };
        match position.rules() {
            Rules::Atomic => format!("{}'s king has exploded", !winner),
            Rules::Antichess if position.board.color(winner).is_empty() => {
                format!("{winner} has given away every piece")
            }
            Rules::Antichess => format!("{winner} has no move left"),
            Rules::Horde => format!("{winner} has taken the whole horde"),
            Rules::ThreeCheck => format!("{winner} has given the third check"),
            Rules::KingOfTheHill => format!("{winner}'s king has reached the centre"),
            _ => format!("{winner}'s king has won the race to the eighth rank"),
        }
    }
}

impl VariantState {
    /// What a side holds in its pocket, such as "a queen and 2 pawns".
    pub fn pocket_in_words(&self, color: Color) -> String {
        let named = |(role, count): (Role, u8)| match count {
            1 => format!("a {role}"),
            _ => counted(count.into(), role.name()),
        };
        Some(listed(self.pocket(color).map(named), "and"))
            .filter(|words| !words.is_empty())
            .unwrap_or("nothing".to_owned())
    }
}
