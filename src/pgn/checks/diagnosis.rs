//! Diagnosing a bad move or a false mark by examining the whole line of play in which it stands.

use super::Checker;
use super::slips::{self, Slip, Suspects};
use super::written_line::{LineMove, read_entries, replays};
use crate::chess::notation::{legal_move, move_label, san};
use crate::chess::rules::{Color, Position};
use crate::finding::{Span, excerpt, listed};

/// How many plies back to look for the position to which a misplaced variation belongs.
const FURTHEST_MISPLACEMENT: usize = 4;

impl Checker<'_, '_> {
    /// The position after `ply` plies on the path from the start of the game to the current position.
    fn position_at(&mut self, ply: usize) -> Option<Position> {
        self.budget.spend(ply).ok()?;
        self.history.positions().nth(ply).map(|(position, _)| position)
    }

    /// The position in which the current line starts, and all its moves, including those not yet replayed.
    fn whole_line(&mut self) -> Option<(Position, Vec<LineMove>)> {
        let entries = read_entries(&self.lexer_at_line_start(), usize::MAX, &mut self.budget).ok()?;
        Some((self.position_at(self.line.first_ply)?, entries))
    }

    /// The slips that would explain the current line. The result is cached, so each line is searched only once.
    pub(super) fn suspects(&mut self) -> Suspects {
        if let Some((_, known)) = self.searched.last().filter(|(start, _)| *start == self.line.text_start) {
            return known.clone();
        }
        let spelling = (self.text(), self.lexer.language);
        // If a move is missing, changing another move cannot be the right repair.
        let found = if self.earlier_gap().is_some() {
            Some(Vec::new())
        } else {
            self.whole_line().and_then(|(start, entries)| slips::find(start, &entries, spelling, &mut self.budget).ok())
        };
        let suspects = match found {
            None => Suspects::Unknown,
            Some(slips) if slips.len() > 1 => Suspects::Several(slips),
            Some(slips) => slips.first().map_or(Suspects::None, |&slip| Suspects::One(slip)),
        };
        self.searched.push((self.line.text_start, suspects.clone()));
        suspects
    }

    /// Advice on a fault at `span`, from the slips that would explain it.
    pub(super) fn name_suspects(&self, suspects: &Suspects, span: Span) -> Option<String> {
        let slips = match suspects {
            Suspects::One(slip) => std::slice::from_ref(slip),
            Suspects::Several(slips) => &slips[..slips.len().min(4)],
            Suspects::None | Suspects::Unknown => return None,
        };
        let is_here = slips.iter().all(|slip| slip.span == span);
        let name = |slip: &Slip| {
            let meant = san(&slip.position, slip.meant);
            if is_here {
                meant
            } else {
                format!("{} for {}", self.labelled(&slip.position, &meant), excerpt(slip.span.of(self.text())))
            }
        };
        Some(format!("did you mean {}? The whole line then replays.", listed(slips.iter().map(name), "or")))
    }

    /// Looks for a reason, other than a typing error, why the current move was refused: the wrong side to move, a move
    /// given twice, or a misplaced variation.
    pub(super) fn structural_cause(&mut self, has_gap: bool) -> Option<String> {
        let (start, entries) = self.whole_line()?;
        self.wrong_side_to_move(start, &entries)
            // Players do repeat moves. If the reply between the two is lost, only the move numbers tell that apart from
            // a move given twice.
            .or_else(|| if has_gap { None } else { self.move_given_twice(start, &entries) })
            .or_else(|| self.misplacement())
    }

    fn wrong_side_to_move(&mut self, start: Position, entries: &[LineMove]) -> Option<String> {
        let other = start.with_other_side_to_move().filter(|_| self.in_main_line() && self.set_up.is_some())?;
        replays(other, entries, &mut self.budget).then(|| {
            format!("the FEN tag gives {} the move, but the game replays with {} to move", start.turn(), other.turn())
        })
    }

    /// Looks for one ply, or a pair of plies, that is given twice: either exactly, or under the same move number.
    fn move_given_twice(&mut self, start: Position, entries: &[LineMove]) -> Option<String> {
        let bad = self.history.len() - self.line.first_ply;
        let label = |entry: &LineMove| entry.number.map(|number| (number.value, number.dots > 1));
        for (second, len) in (bad.saturating_sub(3)..=bad).rev().flat_map(|second| [(second, 1), (second, 2)]) {
            let Some(both) = second.checked_sub(len).and_then(|first| entries.get(first..second + len)) else {
                continue;
            };
            let is_verbatim = (0..len).all(|index| both[index].written == both[len + index].written);
            let has_same_number = label(&both[0]).is_some() && label(&both[0]) == label(&both[len]);
            if !is_verbatim && !has_same_number {
                continue;
            }
            let position = self.position_at(self.line.first_ply + second - len)?;
            // Some write Black's number with one dot, so the number alone shows nothing.
            let is_alternative =
                both[len].written.is_some_and(|written| legal_move(&position, written.action).is_some());
            let without = entries[..second].iter().chain(&entries[second + len..]);
            if has_same_number && is_alternative || is_verbatim && replays(start, without, &mut self.budget) {
                let [first, second] = [0, len].map(|index| excerpt(both[index].span.of(self.text())));
                let what = if len == 1 { format!("{}'s move", position.turn()) } else { "move".to_owned() };
                let how = if is_verbatim { String::new() } else { format!(", as {first} and as {second}") };
                return Some(format!("{what} {} is given twice{how}", position.move_number()));
            }
        }
        None
    }

    /// Says where the current variation belongs, if its number and its moves fit a position near the one where it
    /// stands.
    pub(super) fn misplacement(&mut self) -> Option<String> {
        let replaced = self.replaced_move()?;
        let (start, entries) = self.whole_line()?;
        let own = self.line.first_ply;
        let number = entries.first()?.number;
        let fits = |position: Position, checker: &mut Self| {
            number.is_none_or(|number| number.fits(&position) && (number.dots > 1 || position.turn() == Color::White))
                && replays(position, &entries, &mut checker.budget)
        };
        for ply in (own.saturating_sub(FURTHEST_MISPLACEMENT)..own).rev() {
            let position = self.position_at(ply)?;
            if fits(position, self) {
                let rival = san(&position, self.history.moves().nth(ply)?);
                let label = move_label(&position) + position.turn().pick(" ", "");
                return Some(format!("this variation is placed late; it belongs straight after {label}{rival}"));
            }
        }
        fits(start.after(replaced), self)
            .then(|| "this variation is placed early; it belongs after the next move, which it replaces".to_owned())
    }
}
