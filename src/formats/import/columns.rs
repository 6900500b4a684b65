//! What each column of a table means.

use std::io;
use std::str::FromStr;

use super::row::CellKind;
use crate::chess::notation::Language;
use crate::chess::rules::Rules;
use crate::finding::{excerpt, listed};
use crate::pgn::syntax::{KnownTag, MOVES_COLUMNS, POSITION_COLUMNS, is_tag_name, plain_column_name};
use crate::query::{Field, FieldType, Property};

/// The names of a column of starting positions, in order of precedence, in lower case and without punctuation.
const START_COLUMNS: [&str; 7] =
    ["start", "initialfen", "startfen", "startingfen", "initialsetup", "startposition", "startingposition"];

/// The names of a column that holds an object of tags.
const TAGS_COLUMNS: [&str; 2] = ["tags", "headers"];

/// The settings that say how a table's columns are to be read.
#[derive(Debug, Clone)]
pub(crate) struct Columns {
    pub moves: Option<String>,
    pub named: Vec<NamedColumn>,
    /// The only tags that are wanted, beside those that a replay reads.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "text is read whole"))]
    pub tags: Option<Vec<String>>,
    /// The fields that the user's command reads.
    pub fields: Vec<Field>,
    pub language: &'static Language,
    /// The rules of a row that names none.
    pub rules: Rules,
    /// The names and values that every row has, from the names of the table's folders.
    pub partitions: Vec<(String, Vec<u8>)>,
    /// Whether each row's cells are passed on as they are, beside the game that is made of them.
    pub keeps_cells: bool,
    pub least_row: LeastRow,
}

/// The least that a row must hold to be of use to a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeastRow {
    /// Moves or a position.
    Record,
    /// Two players and a result. Such a row is read as a game without moves.
    Result,
}

impl Default for Columns {
    fn default() -> Self {
        Self {
            moves: None,
            named: Vec::new(),
            tags: None,
            fields: Vec::new(),
            language: &Language::ENGLISH,
            rules: Rules::Chess,
            partitions: Vec::new(),
            keeps_cells: false,
            least_row: LeastRow::Record,
        }
    }
}

/// One `--column TAG=NAME`.
#[derive(Debug, Clone)]
pub(crate) struct NamedColumn {
    pub(super) tag: String,
    pub(super) column: String,
}

impl FromStr for NamedColumn {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (tag, column) = text.split_once('=').ok_or("give TAG=NAME, such as White=white_id")?;
        let tag = KnownTag::from_column_name(tag).map_or(tag.trim(), |known| known.name());
        if !is_tag_name(tag) {
            return Err("a tag's name has only letters, digits and _, and starts with a letter");
        }
        Ok(Self { tag: tag.to_owned(), column: column.trim().to_owned() })
    }
}

/// A column with its meaning, which is worked out once for all the rows that have the column.
#[derive(Debug, Clone)]
pub(super) struct MappedColumn {
    pub name: String,
    pub kind: CellKind,
    pub meaning: Meaning,
    /// The tag, named after the column, that takes its values if no other tag does.
    pub own_tag: Option<String>,
    /// Whether `convert` writes a column of this name, which it computes from the game.
    pub is_computed: bool,
    /// Whether the column can give the position of a row that has no list of moves.
    pub holds_positions: bool,
    /// Whether the command uses a field of this name that takes the column's values, if they are whole numbers.
    pub states_integers: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The column may hold the moves. The number is its rank among such columns, and the lowest wins.
    Moves(usize),
    /// The column would hold the moves, but `--moves-column` names another.
    UnwantedMoves,
    /// The column may hold the starting position. The number is its rank among such columns, and the lowest wins.
    Start(usize),
    /// `fen` or `epd`, which is the first position in some tables and the last in others.
    Position,
    /// An object of tags, as JSON text.
    Tags,
    /// One member of such an object.
    MemberOfTags,
    /// The column has the name of a known tag, in some spelling.
    Known(KnownTag),
    /// The column's name is another word for a known tag, as `white_rating` is for WhiteElo.
    Synonym(KnownTag),
    Winner,
    Other,
}

impl Columns {
    pub(super) fn column(&self, name: &str, kind: CellKind) -> MappedColumn {
        let member = TAGS_COLUMNS.iter().find_map(|object| name.strip_prefix(object)?.strip_prefix('.'));
        let meaning = match member {
            Some(_) if self.moves.as_deref() != Some(name) && !kind.is_in_list_of_objects() => Meaning::MemberOfTags,
            _ => self.meaning(name, kind),
        };
        MappedColumn {
            name: name.to_owned(),
            kind,
            meaning,
            own_tag: tag_name(member.unwrap_or(name)),
            is_computed: Field::is_computed_for_games(name),
            holds_positions: kind == CellKind::Plain && self.holds_positions(name.as_bytes()),
            states_integers: self.fields.iter().any(|field| {
                field.name() == name && field.has(Property::MayBeStated) && field.kind() == FieldType::Integer
            }),
        }
    }

    fn meaning(&self, name: &str, kind: CellKind) -> Meaning {
        let plain_name = plain_column_name(name);
        let moves_rank = MOVES_COLUMNS.iter().position(|&usual| usual == plain_name);
        match (&self.moves, moves_rank) {
            _ if kind == CellKind::InItem => return Meaning::Other,
            (Some(named), _) if named == name => return Meaning::Moves(0),
            (Some(_), Some(_)) => return Meaning::UnwantedMoves,
            // If a table has both `moves` and `Moves`, `moves` wins.
            (None, Some(rank)) => return Meaning::Moves(2 * rank + usize::from(name != plain_name)),
            _ => {}
        }
        if kind != CellKind::Plain {
            return Meaning::Other;
        }
        if let Some(rank) = START_COLUMNS.iter().position(|&start| start == plain_name) {
            return Meaning::Start(rank);
        }
        match KnownTag::from_column_name(name) {
            _ if name == KnownTag::Fen.name() => Meaning::Start(START_COLUMNS.len()),
            _ if TAGS_COLUMNS.contains(&name) => Meaning::Tags,
            _ if plain_name == "winner" => Meaning::Winner,
            _ if POSITION_COLUMNS.contains(&plain_name.as_str()) => Meaning::Position,
            Some(KnownTag::Fen) => Meaning::Position,
            Some(known) if known.name().eq_ignore_ascii_case(&plain_name) => Meaning::Known(known),
            Some(known) => Meaning::Synonym(known),
            None => Meaning::Other,
        }
    }

    /// Whether a column of this name would hold the moves.
    pub(super) fn holds_moves(&self, name: &[u8]) -> bool {
        matches!(self.meaning(&String::from_utf8_lossy(name), CellKind::Plain), Meaning::Moves(_))
    }

    /// Whether a column of this name would hold positions.
    pub(super) fn holds_positions(&self, name: &[u8]) -> bool {
        let name = String::from_utf8_lossy(name);
        POSITION_COLUMNS.contains(&plain_column_name(&name).as_str())
            || self.named.iter().any(|named| named.tag == KnownTag::Fen.name() && named.column == name)
    }

    /// Whether a column of this name makes a row a record: a game or a position.
    pub(super) fn makes_a_record(&self, name: &[u8]) -> bool {
        self.holds_moves(name) || self.moves.is_none() && self.holds_positions(name)
    }

    /// Whether the command takes rows without moves. It does not if the user has said where the moves are.
    pub(super) fn takes_results(&self) -> bool {
        self.least_row == LeastRow::Result && self.moves.is_none()
    }

    /// Whether a column gives this tag.
    pub(super) fn gives(&self, column: &MappedColumn, tag: KnownTag) -> bool {
        let is_named = self.named.iter().any(|named| named.tag == tag.name() && named.column == column.name);
        is_named
            || match column.meaning {
                Meaning::Known(known) | Meaning::Synonym(known) => known == tag,
                Meaning::Winner => tag == KnownTag::Result,
                Meaning::MemberOfTags => column.own_tag.as_deref() == Some(tag.name()),
                _ => false,
            }
    }

    /// Whether columns of these names make a table of results that the command takes.
    fn make_results(&self, names: &[&str]) -> bool {
        let is_given = |tag| names.iter().any(|name| self.gives(&self.column(name, CellKind::Plain), tag));
        self.takes_results() && [KnownTag::White, KnownTag::Black, KnownTag::Result].into_iter().all(is_given)
    }

    /// Whether the command uses a computed field with this column's name, so that the column itself is not read.
    pub(super) fn is_hidden_by_a_field(&self, column: &MappedColumn) -> bool {
        let may_differ = matches!(column.meaning, Meaning::Other | Meaning::Known(KnownTag::Opening));
        let hides = |field: &Field| {
            matches!(field, Field::Computed(_)) && field.name() == column.name && !field.has(Property::MayBeStated)
        };
        may_differ && column.kind == CellKind::Plain && self.fields.iter().any(hides)
    }

    /// Whether a job that reads only some tags needs this column.
    #[cfg(feature = "parquet")]
    pub(super) fn is_wanted(&self, column: &MappedColumn) -> bool {
        let Some(tags) = &self.tags else { return true };
        let replayed = ["Result", "SetUp", "Variant", "Termination", "plies", "ply"];
        let is_read =
            |tag: &str| tags.iter().map(String::as_str).chain(replayed).any(|own| own.eq_ignore_ascii_case(tag));
        let is_named = self.named.iter().any(|named| named.column == column.name);
        is_named
            || column.own_tag.as_deref().is_some_and(is_read)
            || match column.meaning {
                // A date may come with the time of day, and the winner may be given by name.
                Meaning::Known(known) | Meaning::Synonym(known) => {
                    is_read(known.name())
                        || super::tag_values::time_tag(known.name()).is_some_and(|time| is_read(&time))
                }
                Meaning::Other | Meaning::UnwantedMoves => false,
                _ => true,
            }
    }

    /// Fails unless a table with columns of these names has what the command needs, and each column that the user has
    /// named.
    pub(super) fn require_in(&self, names: &[&str]) -> io::Result<()> {
        const MAX_NAMES_LISTED: usize = 40;
        let all = || {
            let more = (names.len() > MAX_NAMES_LISTED).then(|| "more".to_owned());
            listed(names.iter().take(MAX_NAMES_LISTED).map(|name| excerpt(name.as_bytes())).chain(more), "and")
        };
        let has_moves = names.iter().any(|name| self.makes_a_record(name.as_bytes())) || self.make_results(names);
        let absent = self.named.iter().find(|named| !names.contains(&named.column.as_str()));
        let is_by_columns =
            names.iter().any(|name| name.strip_suffix(".0").is_some_and(|name| self.makes_a_record(name.as_bytes())));
        Err(io::Error::other(match (&self.moves, absent) {
_ if !has_moves && is_by_columns => {
    "it has an object for each column, not for each row; in pandas, save it with to_json(orient=\"records\")".to_owned()
}
            (Some(named), _) if !has_moves => format!("--moves-column names {named}, but its columns are {}", all()),
            (None, None) if !has_moves && self.takes_results() => format!(
                "no column is known to hold moves; name one with --moves-column. A table of results needs White, Black \
                 and Result, which --column White=NAME and so on can name. Its columns are {}", all()),
            (None, None) if !has_moves => {
                format!("no column is known to hold moves; name one with --moves-column, \
                     or a column of positions with --column FEN=NAME. Its columns are {}", all())
            }
            (_, Some(named)) => format!("--column names {}, but its columns are {}", named.column, all()),
            (_, None) => return Ok(()),
        }))
    }
}

/// Turns a column's name into a tag name. ASCII punctuation becomes `_`, and any other character that a tag name cannot
/// have becomes its code point, such as `u00E9`.
fn tag_name(column: &str) -> Option<String> {
    let column = column.trim().trim_start_matches(|c: char| !c.is_alphanumeric());
    let allowed = column.chars().map(|c| match c {
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        _ if c.is_ascii() => "_".to_owned(),
        _ => format!("u{:04X}", u32::from(c)),
    });
    let lead = column.chars().next()?.is_ascii_digit().then(|| "X".to_owned());
    let known = KnownTag::from_name(column.as_bytes()).map(|known| known.name().to_owned());
    Some(known.unwrap_or_else(|| lead.into_iter().chain(allowed).collect()))
}
