//! The faults of moves that are illegal, ambiguous or unreadable, each with its most likely cause.

use super::slips::Suspects;
use super::written_line::{read_entries, replays};
use super::{Advice, Checker, advice};
use crate::chess::notation::{Refusal, legal_move, san};
use crate::chess::rules::Move;
use crate::finding::{Certainty, Code, Edit, Span, excerpt, listed};
use crate::pgn::syntax::{is_descriptive, is_like_result};

/// The help for a fault, and its repair.
type Remedy = (Option<String>, Option<Edit>);

impl Checker<'_, '_> {
    #[cold]
    pub fn report_refusal(&mut self, refusal: &Refusal, span: Span) {
        let position = *self.line.position();
        let ply = self.ply();
        let gap = self.gap_at_bad_move();
        let mut message = refusal.describe(&position, &self.quoted(span));
        let cause = self.advice.is_given().then(|| self.structural_cause(gap.is_some())).flatten();
        if let (Some(gap), None) = (&gap, &cause) {
            message = format!("{message}; {gap}");
        }
        let (help, edit) = match refusal {
            _ if !self.advice.is_given() || gap.is_some() || cause.is_some() => (cause, None),
            Refusal::Ambiguous(candidates) => self.remedy_for_ambiguous(candidates, span),
            Refusal::Illegal(_) | Refusal::UnknownDrop => self.remedy_for_slip(span),
        };
        let code = if matches!(refusal, Refusal::Ambiguous(_)) { Code::AmbiguousMove } else { Code::IllegalMove };
        self.faults.report_with(code, span, || message, |fault| fault.at_move(ply, &position).help(help).edits(edit));
    }

    #[cold]
    pub fn report_unreadable(&mut self, span: Span) {
        let position = *self.line.position();
        let ply = self.ply();
        let word = span.of(self.text());
        let has_gap = self.gap_at_bad_move().is_some();
        let mut help = None;
        let mut edit = None;
        if is_descriptive(word) {
            help = Some("only algebraic notation is read, in which 1. P-K4 is 1. e4".to_owned());
        } else if let Advice::Given(choosing) = self.advice {
            // A word of more than four bytes that has no digit is more likely a remark than a move.
            let is_like_move = word.len() <= 4 || word.iter().any(u8::is_ascii_digit);
            if is_like_move && !is_like_result(&excerpt(word)) && !has_gap {
                (help, edit) = self.remedy_for_slip(span);
            }
            help = advice::other_language(&position, span, self.lexer, &mut self.budget)
                .map(|languages| {
                    format!(
                        "if the piece letters are another language's, read it {}",
                        listed(languages.into_iter().map(choosing), "or")
                    )
                })
                .or(help)
                .or_else(|| Some("write moves like Nf3, exd5 or O-O, and put remarks in {braces}".to_owned()));
        }
        let side = position.turn();
        let due = self.label_as_written(&position);
        let what = if is_descriptive(word) { "is in descriptive notation" } else { "is not a move" };
        let describe = || format!("`{}` {what}; {side}'s move {} is due", excerpt(word), due.trim_end_matches('.'));
        self.faults.report_with(Code::UnreadableMove, span, describe, |fault| {
            fault.at_move(ply, &position).help(help).edits(edit)
        });
    }

    /// Reports a lone letter that could be either a piece letter cut off from its square, or one of Scid's signs.
    #[cold]
    pub fn report_split_move(&mut self, span: Span) {
        let position = *self.line.position();
        let ply = self.ply();
        let words = excerpt(span.of(self.text()));
        let describe =
            || format!("`{words}` may be a move with a space in it, or hold Scid's sign for a novelty or a diagram");
        let help = "join the letter to its square, or write the sign as $146 or $201".to_owned();
        self.faults.report_with(Code::UnreadableMove, span, describe, |fault| fault.at_move(ply, &position).help(help));
    }

    fn remedy_for_slip(&mut self, span: Span) -> Remedy {
        let position = *self.line.position();
        let suspects = self.suspects();
        let help = advice::beginners_move(&position, span.of(self.text()))
            .or_else(|| self.name_suspects(&suspects, span))
            .or_else(|| advice::for_illegal(&position, span, self.lexer, &mut self.budget));
        (help, suspects.edit(None))
    }

    fn remedy_for_ambiguous(&mut self, candidates: &[Move], span: Span) -> Remedy {
        let position = *self.line.position();
        let fitting = advice::fitting_readings(&position, candidates, self.lexer, &mut self.budget);
        let Some(&[only]) = fitting.as_deref() else {
            let suspects = self.suspects();
            let unsettled = "the moves that follow do not settle it".to_owned();
            return match (&suspects, fitting) {
                (Suspects::One(_), _) => (self.name_suspects(&suspects, span), suspects.edit(None)),
                (_, Some(fitting)) if !fitting.is_empty() => (Some(unsettled), None),
                _ => (self.name_suspects(&suspects, span), None),
            };
        };
        let spelt = san(&position, only);
        let help = format!("only {spelt} fits the moves that follow");
        let edit = Edit::replace(span, spelt);
        if self.rest_shows_no_trace(only) {
            return (Some(help), Some(edit.with_certainty(Certainty::IfMovesAreRight)));
        }
        let suspects = self.suspects();
        (self.name_suspects(&suspects, span).or(Some(help)), suspects.edit(Some(edit)))
    }

    /// Whether the moves after `played` show no false mark and no jump in their numbers, as far as the next bad move.
    fn rest_shows_no_trace(&mut self, played: Move) -> bool {
        let start = self.line.position().after(played);
        let Ok(mut rest) = read_entries(self.lexer, usize::MAX, &mut self.budget) else { return false };
        let mut position = start;
        let mut legal = 0;
        let mut last_number_fits = true;
        while let Some(entry) = rest.get(legal)
            && let Some(next) = entry.written.and_then(|written| legal_move(&position, written.action))
        {
            last_number_fits = entry.number.map_or(last_number_fits, |number| number.fits(&position));
            position = position.after(next);
            legal += 1;
        }
        rest.truncate(legal);
        (last_number_fits || self.is_misnumbered()) && replays(start, &rest, &mut self.budget)
    }
}
