//! The names that `--where`, `--by` and `--fields` share.

use std::fmt;

use super::{SPEEDS, Value, natural_key, termination};
use crate::game::Depth;
use crate::pgn::{KnownTag, Outcome, read_date};
use crate::rules::Ending;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Field {
    Tag { name: String, known: Option<KnownTag>, kind: FieldType },
    Computed(Computed),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldType {
    Text,
    Integer,
    Decimal,
    Bool,
    /// Text that compares as a date.
    Date,
    /// Text that compares by its numbered parts.
    Round,
}

macro_rules! computed {
    ($($variant:ident $name:literal $kind:ident $depth:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Computed { $($variant),* }

        impl Computed {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            const fn facts(self) -> (&'static str, FieldType, Depth) {
                match self { $(Self::$variant => ($name, FieldType::$kind, Depth::$depth)),* }
            }
        }
    };
}

computed! {
    Plies "plies" Integer Replay,
    Result "result" Text Skim,
    Ending "ending" Text Replay,
    Status "status" Text Replay,
    Elo "elo" Decimal Skim,
    Year "year" Integer Skim,
    Player "player" Text Skim,
    Eco "eco" Text Replay,
    Opening "opening" Text Replay,
    Family "family" Text Replay,
    Speed "speed" Text Skim,
    Termination "termination" Text Replay,
    Variant "variant" Text Skim,
    HasEval "has_eval" Bool Tree,
    HasClock "has_clock" Bool Tree,
    Color "color" Text Skim,
    Opponent "opponent" Text Skim,
    Outcome "outcome" Text Skim,
}

impl Computed {
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// Every value that the field can have, where they are few.
    pub fn choices(self) -> Option<Vec<&'static str>> {
        let endings = Ending::ALL.map(Ending::name);
        Some(match self {
            Self::Result => Outcome::ALL.map(Outcome::name).into(),
            Self::Ending => endings.into(),
            Self::Status => vec!["valid", "invalid", "unsupported"],
            Self::Speed => SPEEDS.into(),
            Self::Termination => [&endings[..], &termination::OFF_THE_BOARD].concat(),
            Self::HasEval | Self::HasClock => vec!["true", "false"],
            Self::Color => vec!["white", "black"],
            Self::Outcome => vec!["win", "draw", "loss"],
            _ => return None,
        })
    }
}

impl Field {
    /// A computed field by its exact name, or else a tag in any letter case.
    pub fn named(name: &str) -> Self {
        if let Some(&computed) = Computed::ALL.iter().find(|computed| computed.name() == name) {
            return Self::Computed(computed);
        }
        let lower = name.to_ascii_lowercase();
        let kind = match lower.as_str() {
            "round" => FieldType::Round,
            "plycount" | "eventrounds" => FieldType::Integer,
            _ if lower.ends_with("date") => FieldType::Date,
            _ if ["elo", "ratingdiff", "fideid"].iter().any(|end| lower.ends_with(end)) => FieldType::Integer,
            _ => FieldType::Text,
        };
        Self::Tag { name: name.to_owned(), known: KnownTag::from_name(name.as_bytes()), kind }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Tag { name, .. } => name,
            Self::Computed(computed) => computed.name(),
        }
    }

    pub fn kind(&self) -> FieldType {
        match self {
            Self::Tag { kind, .. } => *kind,
            Self::Computed(computed) => computed.facts().1,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.kind(), FieldType::Integer | FieldType::Decimal)
    }

    pub fn depth(&self) -> Depth {
        match self {
            Self::Tag { .. } => Depth::Skim,
            Self::Computed(computed) => computed.facts().2,
        }
    }

    /// Whether the field has a value only from the side of `--player`.
    pub fn needs_player(&self) -> bool {
        matches!(self, Self::Computed(Computed::Color | Computed::Opponent | Computed::Outcome))
    }

    /// Appends bytes that sort as the field's values do, with missing values last either way.
    pub fn write_sort_key(&self, out: &mut Vec<u8>, value: &Value<'_>, descending: bool) {
        let date = (self.kind() == FieldType::Date)
            .then(|| read_date(&value.to_bytes()).date().filter(|date| date.year.is_some()));
        if *value == Value::Missing || date == Some(None) {
            return out.push(1);
        }
        out.push(0);
        let start = out.len();
        match (date.flatten(), value.as_number().filter(|_| self.is_numeric())) {
            (Some(date), _) => out.extend(date.parts().into_iter().flat_map(|part| part.unwrap_or(0).to_be_bytes())),
            // Halves are the finest that any field has.
            (_, Some(number)) => out.extend((((number * 2.0) as i64).cast_unsigned() ^ 1 << 63).to_be_bytes()),
            _ => {
                natural_key(out, &value.to_bytes());
                out.push(0);
            }
        }
        if descending {
            out[start..].iter_mut().for_each(|byte| *byte = !*byte);
        }
    }

    /// Whether it is `player`, of which a game has two.
    pub fn is_player(&self) -> bool {
        *self == Self::Computed(Computed::Player)
    }

    /// The well-known names that this one may be a misspelling of.
    pub fn known_names() -> impl Iterator<Item = &'static str> {
        Computed::ALL.iter().map(|computed| computed.name()).chain(KnownTag::ALL.iter().map(|known| known.name()))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The name that `typed` was most likely meant to be.
pub(crate) fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = typed.to_lowercase();
    let scored = names.into_iter().filter(|&name| name != typed).map(|name| {
        let other = name.to_lowercase();
        let is_part = lower.len() > 2 && other.contains(&lower);
        (strsim::damerau_levenshtein(&lower, &other).min(if is_part { 2 } else { usize::MAX }), name)
    });
    scored
        .filter(|&(distance, _)| distance <= 2.min(typed.len() / 2))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
