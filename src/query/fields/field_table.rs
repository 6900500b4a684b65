//! The one table of computed fields, behind `--where`, `--by` and `--fields`.

use crate::chess::rules::{Ending, Role};
use crate::finding::{Code, Severity};
use crate::pgn::replay::Depth;
use crate::pgn::syntax::{GameResult, SPEEDS};
use crate::query::facts::{OFF_THE_BOARD, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldType {
    Text,
    Integer,
    /// All 64 bits.
    Unsigned,
    Decimal,
    Bool,
    /// Text that compares as a date.
    Date,
    /// Text that compares by its numbered parts.
    Round,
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

/// Where a field's name means the field. Elsewhere in a condition or a key, it means a tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Usable {
    Anywhere,
    /// As a column, of games or of positions.
    InRows,
    /// As a column of its own scope's rows.
    InOwnRows,
}

pub(super) struct Definition {
    name: &'static str,
    pub scope: Scope,
    pub shape: Shape,
    /// How deep a game must be read for it.
    pub cost: Depth,
    pub usable: Usable,
}

macro_rules! fields {
    ($($variant:ident $name:literal $scope:ident $shape:expr, $cost:ident $usable:ident;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Computed { $($variant),* }

        impl Computed {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(super) const fn definition(self) -> Definition {
                use {FieldType::*, Shape::*};
                match self {
                    $(Self::$variant => Definition {
                        name: $name, scope: Scope::$scope, shape: $shape, cost: Depth::$cost, usable: Usable::$usable,
                    }),*
                }
            }
        }
    };
}

fields! {
    Plies "plies" Game One(Integer), Replay Anywhere;
    Result "result" Game One(Text), Skim Anywhere;
    Ending "ending" Game One(Text), Replay Anywhere;
    Status "status" Game One(Text), Replay Anywhere;
    Elo "elo" Game One(Decimal), Skim Anywhere;
    Year "year" Game One(Integer), Skim Anywhere;
    Month "month" Game One(Date), Skim Anywhere;
    RoundNumber "round_number" Game One(Integer), Skim Anywhere;
    BoardNumber "board_number" Game One(Integer), Skim Anywhere;
    Finding "finding" Game Many(Text), Replay Anywhere;
    Player "player" Game Many(Text), Skim Anywhere;
    Eco "eco" Game One(Text), Replay Anywhere;
    Opening "opening" Game One(Text), Replay Anywhere;
    Family "family" Game One(Text), Replay Anywhere;
    Speed "speed" Game One(Text), Skim Anywhere;
    Base "base" Game One(Decimal), Skim Anywhere;
    Increment "increment" Game One(Decimal), Skim Anywhere;
    Termination "termination" Game One(Text), Replay Anywhere;
    Variant "variant" Game One(Text), Skim Anywhere;
    HasEval "has_eval" Game One(Bool), Annotations Anywhere;
    HasClock "has_clock" Game One(Bool), Annotations Anywhere;
    WhiteAccuracy "white_accuracy" Game One(Decimal), Annotations Anywhere;
    BlackAccuracy "black_accuracy" Game One(Decimal), Annotations Anywhere;
    Accuracy "accuracy" Game One(Decimal), Annotations Anywhere;
    Color "color" Game One(Text), Skim Anywhere;
    Opponent "opponent" Game One(Text), Skim Anywhere;
    Outcome "outcome" Game One(Text), Skim Anywhere;
    MatchPly "match_ply" Game One(Integer), Replay Anywhere;
    Random "random" Game One(Decimal), Skim Anywhere;

    GameNumber "game" Game One(Integer), Skim InRows;
    File "file" Game One(Text), Skim InRows;
    Offset "offset" Game One(Integer), Skim InRows;
    Shard "shard" Game One(Integer), Skim InRows;
    Tags "tags" Game Json, Skim InRows;
    Start "start" Game One(Text), Replay InRows;
    SanList "san" Game Many(Text), Replay InOwnRows;
    UciList "uci" Game Many(Text), Replay InOwnRows;
    Movetext "movetext" Game One(Text), Annotations InOwnRows;
    LastFen "fen" Game One(Text), Replay InOwnRows;
    Clocks "clocks" Game Many(Decimal), Annotations InOwnRows;
    Evals "evals" Game Many(Integer), Annotations InOwnRows;
    Mates "mates" Game Many(Integer), Annotations InOwnRows;
    Comments "comments" Game Json, Annotations InOwnRows;
    Nags "nags" Game Json, Annotations InOwnRows;
    Variations "variations" Game Json, Annotations InOwnRows;

    Ply "ply" Position One(Integer), Replay Anywhere;
    MoveNumber "move_number" Position One(Integer), Replay Anywhere;
    Turn "turn" Position One(Text), Replay Anywhere;
    Sideline "sideline" Position One(Integer), Replay Anywhere;
    Fen "fen" Position One(Text), Replay InOwnRows;
    Key "key" Position One(Text), Replay Anywhere;
    Check "check" Position One(Bool), Replay Anywhere;
    Checkmate "checkmate" Position One(Bool), Replay Anywhere;
    Stalemate "stalemate" Position One(Bool), Replay Anywhere;
    Repeats "repeats" Position One(Integer), Replay Anywhere;
    PieceCount "piece_count" Position One(Integer), Replay Anywhere;
    Balance "balance" Position One(Integer), Replay Anywhere;
    Mover "mover" Position One(Text), Replay Anywhere;
    MoverElo "mover_elo" Position One(Integer), Replay Anywhere;
    LegalMoves "legal_moves" Position Many(Text), Replay Anywhere;
    Bitboards "bitboards" Position Many(Unsigned), Replay Anywhere;
    PlyRandom "ply_random" Position One(Decimal), Replay Anywhere;
    Eval "eval" Position One(Integer), Annotations Anywhere;
    Mate "mate" Position One(Integer), Annotations Anywhere;

    San "san" Move One(Text), Replay Anywhere;
    Uci "uci" Move One(Text), Replay Anywhere;
    Piece "piece" Move One(Text), Replay Anywhere;
    Capture "capture" Move One(Bool), Replay Anywhere;
    Captured "captured" Move One(Text), Replay Anywhere;
    Promotion "promotion" Move One(Text), Replay Anywhere;
    Castles "castles" Move One(Text), Replay Anywhere;
    EnPassant "en_passant" Move One(Bool), Replay Anywhere;
    Clock "clock" Move One(Decimal), Annotations Anywhere;
    Spent "spent" Move One(Decimal), Annotations Anywhere;
    EvalAfter "eval_after" Move One(Integer), Annotations Anywhere;
    MateAfter "mate_after" Move One(Integer), Annotations Anywhere;
    Verdict "verdict" Move One(Text), Annotations Anywhere;
    Loss "loss" Move One(Integer), Annotations Anywhere;
    SearchDepth "search_depth" Move One(Integer), Annotations Anywhere;
    Annotation "annotation" Move One(Text), Annotations Anywhere;
    Nag "nag" Move Many(Integer), Annotations Anywhere;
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
        let endings = Ending::ALL.map(Ending::name);
        Some(match self {
            Self::Result => GameResult::ALL.map(GameResult::name).into(),
            Self::Ending => endings.into(),
            Self::Status => vec!["valid", "invalid", "unsupported"],
            Self::Finding => {
                Code::ALL.iter().filter(|code| code.severity() != Severity::Note).map(|code| code.name()).collect()
            }
            Self::Speed => SPEEDS.into(),
            Self::Termination => [&endings[..], &OFF_THE_BOARD].concat(),
            _ if self.definition().shape == Shape::One(FieldType::Bool) => vec!["true", "false"],
            Self::Piece => Role::ALL.map(Role::name).into(),
            Self::Captured => Role::ALL[..5].iter().map(|role| role.name()).collect(),
            Self::Promotion => Role::PROMOTIONS.map(Role::name).into(),
            Self::Verdict => Verdict::ALL.map(Verdict::name).into(),
            Self::Castles => vec!["short", "long"],
            Self::Color | Self::Turn => vec!["white", "black"],
            Self::Outcome => vec!["win", "draw", "loss"],
            _ => return None,
        })
    }
}
