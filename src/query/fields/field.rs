//! A field as a user names it: a tag, a computed field, or a band of either.

use std::fmt;

use super::field_table::{Computed, FieldType, Property, Scope, Shape, TagsRead, Usable};
use super::value::{Value, natural_key, thousandths};
use crate::finding::{Severity, nearest};
use crate::pgn::replay::Depth;
use crate::pgn::syntax::{KnownTag, read_date};
use crate::query::facts::Reach;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Field {
    Tag {
        name: String,
        known: Option<KnownTag>,
        /// The tag that a table's column of this name is imported as. It is read if the game has no tag called `name`.
        synonym: Option<KnownTag>,
        kind: FieldType,
    },
    Computed(Computed),
    /// A number rounded down to a multiple of `width`, as in `elo/100`.
    Band {
        name: String,
        of: Box<Field>,
        width: f64,
    },
}

impl Field {
    /// The field for a column, where `rows` says whether the rows are games or positions. A name that only the other
    /// kind of row has is an error, and is not taken for a tag.
    pub fn column(name: &str, rows: Scope) -> Result<Self, String> {
        let fits = |computed: &Computed| match (computed.definition().scope, rows) {
            (Scope::Game, Scope::Game) => true,
            (Scope::Game, _) => computed.definition().usable != Usable::InOwnRows,
            _ => rows != Scope::Game,
        };
        match (Computed::all_named(name).find(fits), Computed::all_named(name).next(), rows) {
            (Some(computed), ..) => Ok(Self::Computed(computed)),
            (None, None, _) if name.contains('@') => {
                Err(format!("{name} is a set of squares, which --where can test; it is no column"))
            }
            (None, None, _) => Ok(Self::named(name)),
            (None, _, Scope::Game) => Err(format!("{name} is a field of a position; `chesstool positions` has it")),
            (None, ..) => Err(format!("{name} is a field of a whole game; `chesstool convert` has it")),
        }
    }

    /// The field that a name means in a condition or a key: a computed field by its exact name, or else a tag in any
    /// letter case.
    pub fn named(name: &str) -> Self {
        if let Some(computed) =
            Computed::all_named(name).find(|computed| computed.definition().usable == Usable::Anywhere)
        {
            return Self::Computed(computed);
        }
        Self::tag(name)
    }

    /// The tag of this name, in any letter case.
    pub fn tag(name: &str) -> Self {
        let lower = name.to_ascii_lowercase();
        let kind = match lower.as_str() {
            "round" => FieldType::Round,
            "plycount" | "eventrounds" => FieldType::Integer,
            _ if lower.ends_with("date") => FieldType::Date,
            _ if ["elo", "ratingdiff", "fideid"].iter().any(|end| lower.ends_with(end)) => FieldType::Integer,
            _ => FieldType::Text,
        };
        let known = KnownTag::from_name(name.as_bytes());
        Self::Tag { name: name.to_owned(), known, synonym: KnownTag::from_column_name(name), kind }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Tag { name, .. } | Self::Band { name, .. } => name,
            Self::Computed(computed) => computed.name(),
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Tag { kind, .. } => Shape::One(*kind),
            Self::Band { .. } => Shape::One(FieldType::Decimal),
            Self::Computed(computed) => computed.definition().shape,
        }
    }

    pub fn kind(&self) -> FieldType {
        self.shape().kind()
    }

    pub fn scope(&self) -> Scope {
        match self {
            Self::Tag { .. } | Self::Band { .. } => Scope::Game,
            Self::Computed(computed) => computed.definition().scope,
        }
    }

    /// The field for a key to group or sort by. Only a field of a whole game, or a band of one, can be a key.
    pub fn key(name: &str) -> Result<Self, String> {
        if let Some((of, width)) = name.rsplit_once('/') {
            let of = Box::new(Self::key(of.trim())?);
            return match width.trim().parse::<f64>().ok().filter(|width| (0.001..1e12).contains(width)) {
                None => Err("after / stands the width of a band, as in elo/100".to_owned()),
                Some(width) if of.may_be_a_number() && !of.is_a_name() => {
                    Ok(Self::Band { name: name.to_owned(), of, width })
                }
                Some(_) => Err(format!("{of} is not a number, so it has no bands")),
            };
        }
        match Self::named(name) {
            _ if name.is_empty() => Err("a field needs a name".to_owned()),
            _ if [" + ", " - ", " * "].iter().any(|sign| name.contains(sign)) => {
                Err("only --where does arithmetic; here a field would fit, or a band such as elo/100".to_owned())
            }
            field if field.scope() == Scope::Game => Ok(field),
            _ => Err(format!(
                "{name} is a field of a position, and whole games are grouped and sorted; --where can test it"
            )),
        }
    }

    pub fn is_numeric(&self) -> bool {
        self.kind().is_numeric()
    }

    /// Whether the field can be used as a number. Any text tag can, since it may hold one.
    pub fn may_be_a_number(&self) -> bool {
        matches!(self.shape(), Shape::One(_)) && self.is_numeric()
            || matches!(self, Self::Tag { kind: FieldType::Text, .. })
    }

    fn is_a_name(&self) -> bool {
        matches!(self, Self::Tag { known: Some(KnownTag::White | KnownTag::Black), .. })
    }

    /// The field that a band is made from. Any other field is its own source.
    pub fn source(&self) -> &Self {
        if let Self::Band { of, .. } = self { of.source() } else { self }
    }

    pub fn depth(&self) -> Depth {
        match self {
            Self::Tag { .. } => Depth::Skim,
            Self::Band { of, .. } => of.depth(),
            Self::Computed(computed) => computed.definition().cost,
        }
    }

    /// Whether this is a computed field with the property, or a band of one.
    #[inline]
    pub fn has(&self, property: Property) -> bool {
        matches!(self.source(), Self::Computed(computed) if computed.has(property))
    }

    /// Whether the field needs the moves that lead to a variation, or only the variation's own.
    pub fn reach(&self) -> Reach {
        if self.has(Property::FromStart) { Reach::FromStart } else { Reach::FromBranch }
    }

    /// Whether the field needs the game to be replayed, so that a game of an unsupported variant has no value for it.
    pub fn needs_board(&self) -> bool {
        self.depth() > Depth::Skim && !self.has(Property::WithoutBoard)
    }

    /// The least severity of the faults that must be looked for.
    pub fn least_severity(&self) -> Severity {
        if self.has(Property::ReadsWarnings) { Severity::Warning } else { Severity::Error }
    }

    /// The fields by which this field's values are ordered, before their text is compared.
    pub fn ordered_by(&self) -> &'static [Computed] {
        match self {
            Self::Tag { known: Some(KnownTag::TimeControl), .. } => &[Computed::Base, Computed::Increment],
            _ => &[],
        }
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
            // The bit patterns of positive floats sort in the same order as their values.
            (_, Some(number)) if self.has(Property::Random) => out.extend(number.to_bits().to_be_bytes()),
            (_, Some(number)) => out.extend((thousandths(number).cast_unsigned() ^ 1 << 127).to_be_bytes()),
            _ => {
                natural_key(out, &value.to_bytes());
                out.push(0);
            }
        }
        if descending {
            out[start..].iter_mut().for_each(|byte| *byte = !*byte);
        }
    }

    /// The tags that the field's value is made from, beyond those that every replay reads. `None` means that any tag
    /// may be needed.
    pub fn tags_read(&self) -> Option<Vec<&str>> {
        let computed = match self.source() {
            Self::Computed(computed) => computed,
            Self::Tag { name, synonym: Some(synonym), .. } => return Some(vec![name, synonym.name()]),
            tag => return Some(vec![tag.name()]),
        };
        let stated = computed.has(Property::MayBeStated).then(|| computed.name());
        match computed.definition().tags {
            TagsRead::NoTags => Some(Vec::from_iter(stated)),
            TagsRead::Only(tags) => Some(tags.iter().copied().chain(stated).collect()),
            TagsRead::AnyTag => None,
        }
    }

    /// Whether a column of this name, in a table of games, has the name of a computed field.
    pub fn is_computed_for_games(name: &str) -> bool {
        Computed::all_named(name).any(|computed| computed.definition().scope == Scope::Game)
    }

    /// The field for `--random-by`. It may be a field of a position, and `fen` stands for the position's key, so that
    /// the move counters do not matter.
    pub fn random_basis(name: &str) -> Result<Self, String> {
        let field = match Self::named(name) {
            _ if name == "fen" => Self::Computed(Computed::Key),
            field if field.scope() == Scope::Move => {
                return Err(format!("{name} is one move's; moves_before stands for all the moves of a game"));
            }
            field if field.scope() > Scope::Game => field,
            _ => Self::key(name)?,
        };
        if field.is_player() {
            return Err("a game has two players; use White, Black or opponent".to_owned());
        }
        if field.has(Property::Random) || *field.source() == Self::Computed(Computed::MatchPly) {
            return Err(format!("{name} may itself depend on the random number"));
        }
        Ok(field)
    }

    /// Whether this is the field `player`, which has two values in a game.
    pub fn is_player(&self) -> bool {
        matches!(self, Self::Computed(Computed::Player))
    }

    /// The well-known field that this name was most likely meant for.
    pub fn suggestion(name: &str) -> Option<&'static str> {
        const SYNONYMS: [(&str, Computed); 10] = [
            ("move", Computed::San),
            ("moves", Computed::Plies),
            ("length", Computed::Plies),
            ("halfmoves", Computed::Plies),
            ("rating", Computed::Elo),
            ("winner", Computed::Result),
            ("colour", Computed::Color),
            ("name", Computed::Player),
            ("errors", Computed::Finding),
            ("valid", Computed::Status),
        ];
        let known =
            Computed::ALL.iter().map(|computed| computed.name()).chain(KnownTag::ALL.iter().map(|tag| tag.name()));
        let synonym = SYNONYMS.iter().find(|(synonym, _)| synonym.eq_ignore_ascii_case(name));
        synonym.map(|(_, computed)| computed.name()).or_else(|| nearest(name, known))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
