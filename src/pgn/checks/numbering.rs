//! Checking move numbers, and gathering wrong ones into runs.

use super::number_run::NumberRun;
use super::written_line::read_entries;
use super::{Checker, MoveNumber, RunEnd};
use crate::chess::notation::move_label;
use crate::chess::rules::Position;
use crate::finding::{Certainty, Code, Edit, Span, excerpt};

/// Once this many numbers are wrong by the same amount, a change in that amount starts a new fault.
const SETTLED_RUN: usize = 3;

impl Checker<'_, '_> {
    fn own_run(&self) -> Option<&NumberRun> {
        self.runs.last().filter(|run| run.depth == self.depth())
    }

    /// How many moves the written numbers are steadily ahead by, in this line or in the line from which it branches.
    fn lead_so_far(&self) -> i64 {
        self.runs.last().and_then(NumberRun::steady_lead).unwrap_or(0)
    }

    /// Whether any number since the line's last right one has been wrong.
    pub fn is_misnumbered(&self) -> bool {
        self.own_run().is_some()
    }

    /// The move number as `12.` or `12...`, following the text's own numbering even if that is wrong.
    pub(super) fn label_as_written(&self, position: &Position) -> String {
        format!("{}{}", i64::from(position.move_number()) + self.lead_so_far(), position.turn().pick(".", "..."))
    }

    /// Checks the number of the move at `move_span`, which has not been played yet.
    pub fn check_number(&mut self, number: MoveNumber, move_span: Span) {
        let position = *self.line.position();
        if number.fits(&position) {
            return self.end_run(RunEnd::RightNumber);
        }
        let lead = number.lead(&position);
        let fits_side = number.fits_side(position.turn());
        let edit = Edit::replace(number.span, move_label(&position));
        // A variation continues the numbering of the line from which it branches, even if that numbering is wrong.
        let outer = self.runs.iter().rposition(|run| run.depth < self.depth());
        if let Some(outer) = outer.filter(|&outer| fits_side && self.runs[outer].steady_lead() == Some(lead)) {
            self.runs[outer].edits.push(edit);
            return self.end_run(RunEnd::RightNumber);
        }
        let earlier_lead = self.lead_so_far();
        if self.own_run().is_some_and(|run| run.len >= SETTLED_RUN && run.steady_lead().is_some_and(|own| own != lead))
        {
            self.end_run(RunEnd::NoRightNumber);
        }
        if self.own_run().is_none() {
            let plies = self.history.len() - self.line.first_ply;
            let run = NumberRun {
                depth: self.depth(),
                first: number,
                first_move: move_span,
                ply: self.history.len() + 1,
                position,
                earlier_lead,
                leads: (lead, lead),
                has_wrong_side: false,
                len: 0,
                last_move_number: 0,
                opens_set_up_game: self.in_main_line() && self.set_up.is_some() && self.is_first_number(number),
                misplacement: (plies == 0 && !self.in_main_line()).then(|| self.misplacement()).flatten(),
                edits: Vec::new(),
            };
            self.runs.push(run);
        }
        if let Some(run) = self.runs.last_mut() {
            run.leads = (run.leads.0.min(lead), run.leads.1.max(lead));
            run.has_wrong_side |= !fits_side;
            run.len += 1;
            run.last_move_number = position.move_number();
            run.edits.push(edit);
        }
    }

    /// Whether this is the first move number in the game. That may be the second ply's, since an opening move by Black
    /// may have no number.
    fn is_first_number(&mut self, number: MoveNumber) -> bool {
        self.history.len() < 2
            && read_entries(&self.lexer_at_line_start(), 2, &mut self.budget).is_ok_and(|entries| {
                entries.iter().find_map(|entry| entry.number).is_some_and(|first| first.span == number.span)
            })
    }

    /// Reports the current line's run of wrong numbers, if it has one.
    #[inline]
    pub fn end_run(&mut self, run_end: RunEnd) {
        let depth = self.depth();
        if let Some(run) = self.runs.pop_if(|run| run.depth == depth) {
            self.report_run(run, run_end);
        }
    }

    #[cold]
    fn report_run(&mut self, run: NumberRun, run_end: RunEnd) {
        let text = self.text();
        let message = run.describe(text, run_end);
        let help = (run.shows_gap() && run_end != RunEnd::RightNumber && follows_nested_brace(text, run.first.span))
            .then(|| "the comment before it holds a second {, so a lost } may have swallowed the moves".to_owned());
        let is_lone_slip = run_end == RunEnd::RightNumber && run.last_move_number == run.position.move_number();
        let edits = match self.set_up {
            _ if is_lone_slip => run.edits,
            Some(fen) if run_end != RunEnd::RightNumber && run.is_numbered_from_elsewhere() => {
                let first = i64::from(self.history.start().move_number()) + run.leads.0;
                Vec::from_iter((first > 0).then(|| counter_edit(text, fen, first)))
            }
            _ if run.misplacement.is_some() || help.is_some() => Vec::new(),
            _ => run.edits.into_iter().map(|edit| edit.with_certainty(Certainty::LastResort)).collect(),
        };
        self.faults.report_with(
            Code::WrongMoveNumber,
            run.first.span,
            || message,
            |fault| fault.at_move(run.ply, &run.position).help(help).edits(edits),
        );
    }

    /// Says where a move is missing, if the move numbers so far show that one is.
    pub(super) fn earlier_gap(&self) -> Option<String> {
        let run = self.runs.iter().rfind(|run| run.shows_gap())?;
        Some(format!("a move is missing before {}", run.quoted(self.text())))
    }

    /// Finishes checking the numbers of a line that stops at a bad move. Returns a message if the numbers, including
    /// the next one after the bad move, show that a move is missing.
    #[cold]
    pub(super) fn gap_at_bad_move(&mut self) -> Option<String> {
        let position = *self.line.position();
        let later = read_entries(self.lexer, 4, &mut self.budget).unwrap_or_default();
        let next = later.iter().zip(1 + position.turn() as u32..).find_map(|(entry, plies)| {
            let number = entry.number?;
            Some((number, i64::from(number.value) - i64::from(position.move_number() + plies / 2)))
        });
        let own = self.number.map(|number| (number, number.lead(&position)));
        if [own, next].into_iter().flatten().any(|(_, lead)| lead == 0) {
            self.end_run(RunEnd::RightNumber);
        }
        let earlier = self.earlier_gap();
        let is_set_up = self.set_up.is_some() && self.history.len() == 0;
        let usual_lead = own.filter(|_| is_set_up).map_or(self.lead_so_far(), |(_, lead)| lead);
        let is_ahead = |&(_, lead): &(MoveNumber, i64)| lead > usual_lead;
        let shown = |number: MoveNumber| excerpt(number.span.of(self.text()));
        let here = match (own.filter(is_ahead), next) {
            (_, Some(next)) if !is_ahead(&next) => None,
            (Some((own, _)), _) => {
                let due = i64::from(position.move_number()) + usual_lead;
                Some(format!(
                    "it is numbered `{}`, so {}'s move {due} is missing before it",
                    shown(own),
                    position.turn()
                ))
            }
            (None, next) => {
                next.map(|(next, _)| format!("`{}` comes too soon after it, so a move is missing", shown(next)))
            }
        };
        earlier.or(here)
    }
}

/// Whether a comment with a `{` inside it stands before `span`, with no more than one move between.
fn follows_nested_brace(text: &[u8], span: Span) -> bool {
    let near = &text[span.start.saturating_sub(4096)..span.start];
    let braces = near.iter().rev().filter(|byte| b"{}".contains(byte));
    near.iter().rev().take(12).any(|&byte| byte == b'}') && braces.take(3).eq(b"}{{")
}

/// An edit that sets the move number in a FEN, and adds the FEN's last fields if they are missing.
fn counter_edit(text: &[u8], fen: Span, number: i64) -> Edit {
    let value = fen.of(text).trim_ascii_end();
    let fields: Vec<&[u8]> =
        value.split(|&byte| byte.is_ascii_whitespace() || byte == b'_').filter(|field| !field.is_empty()).collect();
    let end = fen.start + value.len();
    let edit = match fields.get(5) {
        Some(old) => Edit::replace(Span::new(end - old.len(), end), number.to_string()),
        None => Edit::insert(end, format!("{} {number}", ["", " w", " -", " -", " 0"][fields.len().min(5)..].concat())),
    };
    edit.with_certainty(Certainty::IfMovesAreRight)
}
