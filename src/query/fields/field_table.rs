//! The one table of computed fields, behind `--where`, `--by` and `--fields`.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::choices;
use crate::pgn::replay::Depth;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FieldType {
    Text,
    Integer,
    /// An unsigned integer that may use all 64 bits.
    Unsigned,
    Decimal,
    Bool,
    /// Text that compares as a date.
    Date,
    /// Text that compares by its numbered parts.
    Round,
}

impl FieldType {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Integer | Self::Unsigned | Self::Decimal)
    }
}

/// What a field has a value for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    Game,
    Position,
    /// The move played from a position.
    Move,
}

/// The type of a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shape {
    One(FieldType),
    Many(FieldType),
    /// Nested data, which flat formats hold as JSON.
    Json,
}

impl Shape {
    /// The type of a value, or of each item in a list.
    pub fn kind(self) -> FieldType {
        match self {
            Self::One(kind) | Self::Many(kind) => kind,
            Self::Json => FieldType::Text,
        }
    }
}

/// Where a name means the computed field. In a condition or a key, the name means a tag unless this is `Anywhere`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Usable {
    Anywhere,
    /// The field can be a column in rows of games or of positions.
    InRows,
    /// The field can be a column only in rows of its own scope.
    InOwnRows,
}

/// The tags that a field is computed from, beyond those that every replay reads. A table's other columns are not read.
#[derive(Debug, Clone, Copy)]
pub(super) enum TagsRead {
    NoTags,
    Only(&'static [&'static str]),
    AnyTag,
}

const RATINGS: TagsRead = TagsRead::Only(&["WhiteElo", "BlackElo"]);
const NAMES: TagsRead = TagsRead::Only(&["White", "Black"]);
const DATES: TagsRead = TagsRead::Only(&["Date", "UTCDate"]);
const ROUND: TagsRead = TagsRead::Only(&["Round"]);

/// What sets a field apart from most others.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Property {
    /// The field has few values, so a condition that names another is refused.
    OneOf(fn() -> Vec<&'static str>),
    /// The field has a value only from the side of `--player`.
    NeedsPlayer,
    /// The field is empty unless the game has evaluations.
    NeedsEvaluations,
    /// The field gives the game's result, and is withheld if the board disproves that.
    GivesResult,
    /// The field is a hash of the game's text.
    Random,
    /// The field has a value even in a variant that cannot be replayed.
    WithoutBoard,
    /// In a variation, the field needs every move from the start of the game.
    FromStart,
    /// The field needs warnings to be looked for, and not only errors.
    ReadsWarnings,
    /// The field holds players' names, which may be in another encoding.
    HoldsNames,
    /// The field holds a list of moves, which are separated by spaces in CSV.
    HoldsMoves,
    /// Where the field cannot be computed, a tag of its name gives it, as when a table has years and no dates.
    /// A field of a position is given so only in a record of one position.
    MayBeStated,
    /// The field is a score from White's side.
    Score,
    /// The field's values seldom repeat, so Parquet keeps no dictionary of them.
    SeldomRepeats,
}

/// Everything about a computed field but its value.
pub(super) struct Definition {
    name: &'static str,
    pub scope: Scope,
    pub shape: Shape,
    /// How deep a game must be read for the field.
    pub cost: Depth,
    pub usable: Usable,
    pub tags: TagsRead,
    pub properties: &'static [Property],
}

macro_rules! fields {
    ($($variant:ident $name:literal $scope:ident $shape:expr, $cost:ident $usable:ident $tags:ident $properties:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Computed { $($variant),* }

        impl Computed {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(super) const fn definition(self) -> &'static Definition {
                use {FieldType::*, Property::*, Shape::*, TagsRead::*};
                const DEFINITIONS: &[Definition] = &[
                    $(Definition {
                        name: $name,
                        scope: Scope::$scope,
                        shape: $shape,
                        cost: Depth::$cost,
                        usable: Usable::$usable,
                        tags: $tags,
                        properties: &$properties,
                    }),*
                ];
                &DEFINITIONS[self as usize]
            }
        }
    };
}

// The columns are those of `Definition`.
fields! {
    Plies         "plies"          Game     One(Integer),   Replay      Anywhere  NoTags  [];
    Result        "result"         Game     One(Text),      Skim        Anywhere  NoTags  [GivesResult, OneOf(choices::results)];
    WhitePoints   "white_points"   Game     One(Decimal),   Skim        Anywhere  NoTags  [GivesResult, MayBeStated];
    Ending        "ending"         Game     One(Text),      Replay      Anywhere  NoTags  [OneOf(choices::endings)];
    Status        "status"         Game     One(Text),      Replay      Anywhere  NoTags  [WithoutBoard, OneOf(choices::statuses)];
    Elo           "elo"            Game     One(Decimal),   Skim        Anywhere  RATINGS [MayBeStated];
    Year          "year"           Game     One(Integer),   Skim        Anywhere  DATES   [MayBeStated];
    Month         "month"          Game     One(Date),      Skim        Anywhere  DATES   [];
    RoundNumber   "round_number"   Game     One(Integer),   Skim        Anywhere  ROUND   [MayBeStated];
    BoardNumber   "board_number"   Game     One(Integer),   Skim        Anywhere  ROUND   [MayBeStated];
    Finding       "finding"        Game     Many(Text),     Replay      Anywhere  AnyTag  [ReadsWarnings, OneOf(choices::codes)];
    Player        "player"         Game     Many(Text),     Skim        Anywhere  NAMES   [HoldsNames];
    Eco           "eco"            Game     One(Text),      Replay      Anywhere  NoTags  [];
    Opening       "opening"        Game     One(Text),      Replay      Anywhere  NoTags  [];
    Family        "family"         Game     One(Text),      Replay      Anywhere  NoTags  [];
    Speed         "speed"          Game     One(Text),      Skim        Anywhere  AnyTag  [MayBeStated, OneOf(choices::speeds)];
    Base          "base"           Game     One(Decimal),   Skim        Anywhere  AnyTag  [MayBeStated];
    Increment     "increment"      Game     One(Decimal),   Skim        Anywhere  AnyTag  [MayBeStated];
    Termination   "termination"    Game     One(Text),      Replay      Anywhere  AnyTag  [WithoutBoard, OneOf(choices::terminations)];
    Variant       "variant"        Game     One(Text),      Skim        Anywhere  NoTags  [];
    HasEval       "has_eval"       Game     One(Bool),      Annotations Anywhere  AnyTag  [WithoutBoard];
    HasClock      "has_clock"      Game     One(Bool),      Annotations Anywhere  AnyTag  [WithoutBoard];
    WhiteAccuracy "white_accuracy" Game     One(Decimal),   Annotations Anywhere  AnyTag  [NeedsEvaluations];
    BlackAccuracy "black_accuracy" Game     One(Decimal),   Annotations Anywhere  AnyTag  [NeedsEvaluations];
    Accuracy      "accuracy"       Game     One(Decimal),   Annotations Anywhere  AnyTag  [NeedsPlayer, NeedsEvaluations];
    Color         "color"          Game     One(Text),      Skim        Anywhere  NAMES   [NeedsPlayer, OneOf(choices::colors)];
    Opponent      "opponent"       Game     One(Text),      Skim        Anywhere  NAMES   [NeedsPlayer, HoldsNames];
    Outcome       "outcome"        Game     One(Text),      Skim        Anywhere  NAMES   [NeedsPlayer, GivesResult, OneOf(choices::outcomes)];
    MatchPly      "match_ply"      Game     One(Integer),   Replay      Anywhere  NoTags  [];
    Random        "random"         Game     One(Decimal),   Skim        Anywhere  AnyTag  [Random, SeldomRepeats];

    GameNumber    "game"           Game     One(Integer),   Skim        Anywhere  NoTags  [];
    File          "file"           Game     One(Text),      Skim        Anywhere  NoTags  [];
    Offset        "offset"         Game     One(Integer),   Skim        InRows    AnyTag  [];
    Shard         "shard"          Game     One(Integer),   Skim        InRows    NoTags  [];
    Tags          "tags"           Game     Json,           Skim        InRows    AnyTag  [];
    Start         "start"          Game     One(Text),      Replay      InRows    NoTags  [];
    SanList       "san"            Game     Many(Text),     Replay      InOwnRows NoTags  [HoldsMoves];
    UciList       "uci"            Game     Many(Text),     Replay      InOwnRows NoTags  [HoldsMoves];
    Movetext      "movetext"       Game     One(Text),      Annotations InOwnRows AnyTag  [HoldsMoves];
    LastFen       "fen"            Game     One(Text),      Replay      InOwnRows NoTags  [SeldomRepeats];
    Clocks        "clocks"         Game     Many(Decimal),  Annotations InOwnRows AnyTag  [];
    Evals         "evals"          Game     Many(Integer),  Annotations InOwnRows AnyTag  [];
    Mates         "mates"          Game     Many(Integer),  Annotations InOwnRows AnyTag  [];
    Comments      "comments"       Game     Json,           Annotations InOwnRows AnyTag  [];
    Nags          "nags"           Game     Json,           Annotations InOwnRows AnyTag  [];
    Variations    "variations"     Game     Json,           Annotations InOwnRows AnyTag  [];

    Ply           "ply"            Position One(Integer),   Replay      Anywhere  NoTags  [];
    MoveNumber    "move_number"    Position One(Integer),   Replay      Anywhere  NoTags  [];
    Turn          "turn"           Position One(Text),      Replay      Anywhere  NoTags  [OneOf(choices::colors)];
    Sideline      "sideline"       Position One(Integer),   Replay      Anywhere  NoTags  [];
    Fen           "fen"            Position One(Text),      Replay      InOwnRows NoTags  [SeldomRepeats];
    Key           "key"            Position One(Text),      Replay      Anywhere  NoTags  [SeldomRepeats];
    Check         "check"          Position One(Bool),      Replay      Anywhere  NoTags  [];
    Checkmate     "checkmate"      Position One(Bool),      Replay      Anywhere  NoTags  [];
    Stalemate     "stalemate"      Position One(Bool),      Replay      Anywhere  NoTags  [];
    Repeats       "repeats"        Position One(Integer),   Replay      Anywhere  NoTags  [FromStart];
    PieceCount    "piece_count"    Position One(Integer),   Replay      Anywhere  NoTags  [];
    Balance       "balance"        Position One(Integer),   Replay      Anywhere  NoTags  [];
    Pocket        "pocket"         Position Many(Text),     Replay      Anywhere  NoTags  [OneOf(choices::roles)];
    ChecksGiven   "checks_given"   Position One(Integer),   Replay      Anywhere  NoTags  [];
    Mover         "mover"          Position One(Text),      Replay      Anywhere  NAMES   [HoldsNames];
    MoverElo      "mover_elo"      Position One(Integer),   Replay      Anywhere  RATINGS [MayBeStated];
    OpponentElo   "opponent_elo"   Position One(Integer),   Replay      Anywhere  RATINGS [MayBeStated];
    GamePhase     "game_phase"     Position One(Text),      Replay      Anywhere  NoTags  [OneOf(choices::phases)];
    MovesBefore   "moves_before"   Position Many(Text),     Replay      Anywhere  NoTags  [FromStart, HoldsMoves];
    ClockBefore   "clock_before"   Position One(Decimal),   Annotations Anywhere  AnyTag  [MayBeStated];
    LegalMoves    "legal_moves"    Position Many(Text),     Replay      Anywhere  NoTags  [HoldsMoves];
    Bitboards     "bitboards"      Position Many(Unsigned), Replay      Anywhere  NoTags  [];
    PlyRandom     "ply_random"     Position One(Decimal),   Replay      Anywhere  AnyTag  [Random, SeldomRepeats];
    Eval          "eval"           Position One(Integer),   Annotations Anywhere  AnyTag  [MayBeStated, Score];
    Mate          "mate"           Position One(Integer),   Annotations Anywhere  AnyTag  [MayBeStated, Score];

    San           "san"            Move     One(Text),      Replay      Anywhere  NoTags  [];
    Uci           "uci"            Move     One(Text),      Replay      Anywhere  NoTags  [];
    Piece         "piece"          Move     One(Text),      Replay      Anywhere  NoTags  [OneOf(choices::roles)];
    Capture       "capture"        Move     One(Bool),      Replay      Anywhere  NoTags  [];
    Captured      "captured"       Move     One(Text),      Replay      Anywhere  NoTags  [OneOf(choices::roles)];
    Promotion     "promotion"      Move     One(Text),      Replay      Anywhere  NoTags  [OneOf(choices::promotions)];
    Castles       "castles"        Move     One(Text),      Replay      Anywhere  NoTags  [OneOf(choices::wings)];
    EnPassant     "en_passant"     Move     One(Bool),      Replay      Anywhere  NoTags  [];
    Clock         "clock"          Move     One(Decimal),   Annotations Anywhere  AnyTag  [MayBeStated];
    Spent         "spent"          Move     One(Decimal),   Annotations Anywhere  AnyTag  [MayBeStated];
    EvalAfter     "eval_after"     Move     One(Integer),   Annotations Anywhere  AnyTag  [MayBeStated, Score];
    MateAfter     "mate_after"     Move     One(Integer),   Annotations Anywhere  AnyTag  [MayBeStated, Score];
    Verdict       "verdict"        Move     One(Text),      Annotations Anywhere  AnyTag  [MayBeStated, NeedsEvaluations, OneOf(choices::verdicts)];
    Loss          "loss"           Move     One(Integer),   Annotations Anywhere  AnyTag  [MayBeStated, NeedsEvaluations];
    SearchDepth   "search_depth"   Move     One(Integer),   Annotations Anywhere  AnyTag  [MayBeStated];
    Judged        "judged"         Move     One(Bool),      Annotations Anywhere  AnyTag  [];
    Annotation    "annotation"     Move     One(Text),      Annotations Anywhere  AnyTag  [];
    Nag           "nag"            Move     Many(Integer),  Annotations Anywhere  AnyTag  [];
}

impl Computed {
    pub const fn name(self) -> &'static str {
        self.definition().name
    }

    pub(super) fn all_named(name: &str) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |computed| computed.name() == name)
    }

    /// Every value that the field can have, where they are few.
    pub fn choices(self) -> Option<Vec<&'static str>> {
        if self.definition().shape == Shape::One(FieldType::Bool) {
            return Some(vec!["true", "false"]);
        }
        self.definition().properties.iter().find_map(|property| match property {
            Property::OneOf(choices) => Some(choices()),
            _ => None,
        })
    }

    #[inline]
    pub fn has(self, property: Property) -> bool {
        self.definition().properties.iter().any(|own| discriminant(own) == discriminant(&property))
    }
}
