//! The columns of a row about a game or a position: the shared fields, and some of their own.

use std::cell::LazyCell;

use super::Notation;
use super::annotations::{Annotated, Reading, annotated_lines, if_any, readings, spelt};
use crate::game::{Depth, GameView, LineOfPlay};
use crate::notation::Language;
use crate::query::{Field, FieldType, Subject, Value};
use crate::rules::{Move, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowKind {
    Game,
    Position,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Column {
    Field(Field),
    Own(Own),
}

/// The type of a column, for formats that have types.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    One(FieldType),
    Many(FieldType),
    /// Nested data, which flat formats hold as JSON.
    Json,
}

macro_rules! own_columns {
    ($($variant:ident $name:literal $rows:pat, $shape:expr, $depth:ident;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Own { $($variant),* }

        impl Own {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn facts(self) -> (&'static str, Shape, Depth) {
                use {FieldType::*, Shape::*};
                match self { $(Self::$variant => ($name, $shape, Depth::$depth)),* }
            }

            fn is_in(self, kind: RowKind) -> bool {
                use RowKind::*;
                match self { $(Self::$variant => matches!(kind, $rows)),* }
            }
        }
    };
}

own_columns! {
    GameNumber "game" Game | Position, One(Integer), Replay;
    File "file" Game | Position, One(Text), Replay;
    Offset "offset" Game | Position, One(Integer), Replay;
    Shard "shard" Game | Position, One(Integer), Replay;
    Tags "tags" Game | Position, Json, Replay;
    Start "start" Game | Position, One(Text), Replay;
    SanList "san" Game, Many(Text), Replay;
    UciList "uci" Game, Many(Text), Replay;
    LastFen "fen" Game, One(Text), Replay;
    Clocks "clocks" Game, Many(Decimal), Tree;
    Evals "evals" Game, Many(Integer), Tree;
    Mates "mates" Game, Many(Integer), Tree;
    Comments "comments" Game, Json, Tree;
    Nags "nags" Game, Json, Tree;
    Variations "variations" Game, Json, Tree;
    Ply "ply" Position, One(Integer), Replay;
    Turn "turn" Position, One(Text), Replay;
    Fen "fen" Position, One(Text), Replay;
    Check "check" Position, One(Bool), Replay;
    Eval "eval" Position, One(Integer), Tree;
    Mate "mate" Position, One(Integer), Tree;
    San "san" Position, One(Text), Replay;
    Uci "uci" Position, One(Text), Replay;
    Capture "capture" Position, One(Bool), Replay;
    Clock "clock" Position, One(Decimal), Tree;
}

/// Where a game lies in the input.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Whereabouts<'a> {
    pub file: &'a str,
    pub number: u64,
    pub offset: u64,
    pub shard: Option<u64>,
}

impl Column {
    /// A name that only the other kind of row has is an error, not a tag.
    pub fn named(name: &str, kind: RowKind) -> Result<Self, String> {
        let mut namesakes = Own::ALL.iter().copied().filter(|own| own.facts().0 == name).peekable();
        match (namesakes.peek().is_some(), namesakes.find(|own| own.is_in(kind)), kind) {
            (_, Some(own), _) => Ok(Self::Own(own)),
            (true, None, RowKind::Game) => {
                Err(format!("{name} is a field of a position; `chesstool positions` has it"))
            }
            (true, None, RowKind::Position) => {
                Err(format!("{name} is a field of a whole game; `chesstool convert` has it"))
            }
            (false, ..) => Ok(Self::Field(Field::named(name))),
        }
    }

    pub fn own_names() -> impl Iterator<Item = &'static str> {
        Own::ALL.iter().map(|own| own.facts().0)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Field(field) => field.name(),
            Self::Own(own) => own.facts().0,
        }
    }

    #[cfg(feature = "parquet")]
    pub fn shape(&self) -> Shape {
        match self {
            Self::Field(Field::Computed(crate::query::Computed::Player)) => Shape::Many(FieldType::Text),
            Self::Field(field) => Shape::One(field.kind()),
            Self::Own(own) => own.facts().1,
        }
    }

    pub fn depth(&self) -> Depth {
        match self {
            Self::Field(field) => field.depth(),
            Self::Own(own) => own.facts().2,
        }
    }

    pub fn is_about_move(&self) -> bool {
        matches!(self, Self::Own(Own::San | Own::Uci | Own::Capture | Own::Clock))
    }

    /// The game's value for each column; those of a position are left missing.
    pub fn game_values<'a>(
        columns: &[Self],
        subject: &Subject<'a>,
        place: Whereabouts<'a>,
        language: &Language,
    ) -> Vec<Value<'a>> {
        let game = &subject.game;
        let readings = LazyCell::new(|| readings(game));
        let mut lines = LazyCell::new(|| annotated_lines(game, language));
        let series =
            |pick: fn(Reading) -> Value<'static>| if_any(readings[1..].iter().map(|&reading| pick(reading)).collect());
        let moves = |notation| {
            Value::List(
                game.history
                    .positions()
                    .filter_map(|(position, played)| Some(spelt(notation, &position, played?, language)))
                    .collect(),
            )
        };
        let fen =
            |position: Option<&Position>| position.map(|position| Value::bytes(position.fen().into_bytes())).into();
        let value = |column: &Self| match column {
            Self::Field(field) => subject.value(field),
            Self::Own(Own::GameNumber) => Value::Integer(place.number as i64),
            Self::Own(Own::File) => Value::text(place.file),
            Self::Own(Own::Offset) => Value::Integer(place.offset as i64),
            Self::Own(Own::Shard) => place.shard.map(|shard| Value::Integer(shard as i64)).into(),
            Self::Own(Own::Tags) => Value::Record(
                game.header
                    .effective()
                    .map(|tag| (tag.name.of(game.text).into(), Value::Text(tag.unescaped(game.text))))
                    .collect(),
            ),
            Self::Own(Own::Start) => fen(game.custom_start()),
            Self::Own(Own::LastFen) => fen(game.last()),
            Self::Own(Own::SanList) => moves(Notation::San),
            Self::Own(Own::UciList) => moves(Notation::Uci),
            Self::Own(Own::Clocks) => series(Reading::clock),
            Self::Own(Own::Evals) => series(Reading::centipawns),
            Self::Own(Own::Mates) => series(Reading::mate),
            Self::Own(Own::Comments) => if_any(std::mem::take(&mut lines[0].comments)),
            Self::Own(Own::Nags) => if_any(std::mem::take(&mut lines[0].nags)),
            Self::Own(Own::Variations) => if_any(lines.drain(1..).map(Annotated::into_value).collect()),
            Self::Own(_) => Value::Missing,
        };
        columns.iter().map(value).collect()
    }
}

/// A position, and the move played from it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PositionRow {
    pub position: Position,
    pub ply: usize,
    played: Option<Move>,
    /// A comment describes the move before it, so these are of the position and of the move.
    readings: [Reading; 2],
    /// Another row has the position, with another move.
    pub is_branch: bool,
}

impl PositionRow {
    /// Puts this position's values among its game's.
    pub fn fill(&self, columns: &[Column], values: &mut [Value<'_>]) {
        let (position, [reached, left]) = (&self.position, self.readings);
        let spelt = |notation| self.played.map(|played| spelt(notation, position, played, &Language::ENGLISH)).into();
        for (column, value) in columns.iter().zip(values) {
            *value = match column {
                Column::Own(Own::Ply) => Value::count(self.ply),
                Column::Own(Own::Turn) => Value::text(position.turn().key()),
                Column::Own(Own::Fen) => Value::bytes(position.fen().into_bytes()),
                Column::Own(Own::Check) => Value::Bool(position.is_check()),
                Column::Own(Own::Eval) => reached.centipawns(),
                Column::Own(Own::Mate) => reached.mate(),
                Column::Own(Own::San) => spelt(Notation::San),
                Column::Own(Own::Uci) => spelt(Notation::Uci),
                Column::Own(Own::Capture) => self.played.map(|played| Value::Bool(position.is_capture(played))).into(),
                Column::Own(Own::Clock) => left.clock(),
                _ => continue,
            };
        }
    }
}

/// The main line's positions from first to last, then those of each variation if they are wanted.
pub(crate) fn each_position(game: &GameView<'_>, with_variations: bool, mut take: impl FnMut(&PositionRow)) {
    let mut visit = |line: &GameView<'_>, branch: Option<usize>| {
        let readings = readings(line);
        for (ply, (position, played)) in line.history.positions().enumerate().skip(branch.unwrap_or(0)) {
            let readings = [readings[ply], readings.get(ply + 1).copied().unwrap_or_default()];
            take(&PositionRow { position, ply, played, readings, is_branch: branch == Some(ply) });
        }
    };
    if with_variations {
        LineOfPlay::each(game, |line| visit(&line.view(game), line.branch))
    } else {
        visit(game, None)
    }
}
