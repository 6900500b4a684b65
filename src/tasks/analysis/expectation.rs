//! What a test suite expects of an engine in a position.

use crate::chess::notation::{Language, Operation, san};
use crate::chess::rules::{Color, Move, Position};
use crate::finding::{Span, excerpt, listed};
use crate::pgn::checks::moves_of;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{Tag, integer};
use crate::query::Advantage;
use crate::tasks::review::PositionAnalysis;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Expectation {
    /// The moves of `bm`, one of which must be chosen.
    best: Vec<Move>,
    /// The moves of `am`, none of which may be chosen.
    avoided: Vec<Move>,
    /// The most moves that the mate of `dm` may take. The number is negative if the side to move is mated.
    mate: Option<i64>,
}

impl Expectation {
    /// Reads `bm`, `am` and `dm` from the tags of a legal game, which describe its starting position. Returns `None`
    /// if there are none, and an error if one cannot be read.
    pub fn of(game: &GameView<'_>, language: &Language) -> Result<Option<Self>, String> {
        let text = game.text;
        let mut expected = Self::default();
        for (name, moves) in [("bm", &mut expected.best), ("am", &mut expected.avoided)] {
            for operation in operations_named(game, name) {
                let (read, faults) = moves_of(text, &operation, *game.history.start(), language);
                if let Some(fault) = faults.first() {
                    return Err(format!("its {name} cannot be played: {}", fault.message));
                }
                moves.extend(read);
                // Suites of mates write `bm #3` for `dm 3`.
                let mate_count = |operand: &Span| integer(operand.of(text).strip_prefix(b"#")?);
                let mate = operation.operands.iter().find_map(mate_count).filter(|_| name == "bm");
                expected.mate = expected.mate.or(mate);
            }
        }
        if let Some(count) = game.header.find(text, b"dm").map(|tag| tag.value.of(text).trim_ascii()) {
            let unreadable = || format!("its dm, `{}`, is no number of moves", excerpt(count));
            expected.mate = Some(integer(count).ok_or_else(unreadable)?);
        }
        Ok(Some(expected).filter(|expected| *expected != Self::default()))
    }

    pub(super) fn is_met_by(&self, found: &PositionAnalysis, turn: Color) -> bool {
        let chosen = found.line[0];
        let mates_in_time = |most: i64| match found.advantage {
            Some(Advantage::Mate(winner, moves)) => {
                (winner == turn) == (most > 0) && u64::from(moves) <= most.unsigned_abs()
            }
            _ => false,
        };
        (self.best.is_empty() || self.best.contains(&chosen))
            && !self.avoided.contains(&chosen)
            && self.mate.is_none_or(mates_in_time)
    }

    /// What is expected, as in `Qg6 or Qh4, mate in 3`.
    pub(super) fn words(&self, position: &Position) -> String {
        let any_of = |moves: &[Move]| listed(moves.iter().map(|&played| san(position, played)), "or");
        let parts = [
            (!self.best.is_empty()).then(|| any_of(&self.best)),
            (!self.avoided.is_empty()).then(|| format!("not {}", any_of(&self.avoided))),
            self.mate.map(|moves| format!("{} in {}", if moves > 0 { "mate" } else { "mated" }, moves.unsigned_abs())),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }
}

/// The operations of this name in a line of EPD, or else the tags of that name as if they were operations.
fn operations_named(game: &GameView<'_>, name: &str) -> Vec<Operation> {
    let text = game.text;
    let is_named = |own: &[u8]| own.eq_ignore_ascii_case(name.as_bytes());
    if let Some(line) = game.position_line {
        return line.operations.iter().filter(|operation| is_named(operation.opcode.of(text))).cloned().collect();
    }
    let as_operation = |tag: &Tag| {
        let words = tag.value.of(text).split(|byte| b" ,;".contains(byte));
        let words = words.filter(|word| !word.iter().all(|byte| b"+#!?".contains(byte)));
        Operation { span: tag.span, opcode: tag.name, operands: words.map(|word| Span::of_part(text, word)).collect() }
    };
    game.header.tags.iter().filter(|tag| is_named(tag.name_in(text))).map(as_operation).collect()
}
