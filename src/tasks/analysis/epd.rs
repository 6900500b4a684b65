//! An answer as a line of EPD.

use super::{Answer, Opcodes};
use crate::chess::notation::{PositionForm, san, write_position};
use crate::chess::rules::positions_along;
use crate::query::Advantage;

/// The standard's value of `ce` for having just mated. A mate that takes some plies is worth that many less.
const MATE: i64 = 32_767;
const ENGINE_OPCODES: [&str; 4] = ["ce", "acd", "acn", "pv"];

impl Answer<'_> {
    /// The position has four fields, as readers of EPD expect, so its counters become `hmvc` and `fmvn`.
    pub fn epd_line(&self) -> Vec<u8> {
        let kept = &self.question.opcodes;
        let mut added = Opcodes::default();
        let counters = [("hmvc", self.position.halfmove_clock(), 0), ("fmvn", self.position.move_number(), 1)];
        for (opcode, count, usual) in counters {
            if count != usual && kept.operations.iter().all(|(own, _)| own != opcode) {
                added.set(opcode, count.to_string().as_bytes());
            }
        }
        for (opcode, value) in ENGINE_OPCODES.into_iter().zip(self.engine_operands()) {
            value.into_iter().for_each(|value| added.set(opcode, value.as_bytes()));
        }
        let mut line = Vec::new();
        write_position(&mut line, &self.position, PositionForm::Epd);
        let still_true = kept.operations.iter().filter(|(opcode, _)| !ENGINE_OPCODES.contains(&opcode.as_str()));
        for (_, operation) in still_true.chain(&added.operations) {
            line.extend([b" ", &operation[..], b";"].concat());
        }
        if !kept.rest.is_empty() {
            line.push(b' ');
            line.extend(kept.rest.join(&b"; "[..]));
        }
        line.push(b'\n');
        line
    }

    /// The operands of [`ENGINE_OPCODES`].
    fn engine_operands(&self) -> [Option<String>; 4] {
        let Some(best) = self.found.lines.first() else { return Default::default() };
        let turn = self.position.turn();
        let score = best.advantage.map(|advantage| match advantage {
            Advantage::Centipawns(score) => i64::from(turn.pick(score, -score)),
            Advantage::Mate(winner, moves) if winner == turn => MATE - (2 * i64::from(moves) - 1),
            Advantage::Mate(_, moves) => 2 * i64::from(moves) - MATE,
        });
        let along = positions_along(self.position, best.line.iter().copied());
        let moves = Vec::from_iter(along.filter_map(|(before, played)| Some(san(&before, played?))));
        [
            score.map(|score| score.to_string()),
            self.found.depth.map(|depth| depth.to_string()),
            self.found.nodes.map(|nodes| nodes.to_string()),
            Some(moves.join(" ")),
        ]
    }
}
