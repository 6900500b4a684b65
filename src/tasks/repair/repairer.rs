//! Applying the edits that findings carry, pass after pass, until none is left.

use super::draft::Draft;
use super::guesses::{self, Guess};
use crate::chess::notation::Language;
use crate::chess::rules::Move;
use crate::finding::{Certainty, Code, Edit, Severity, excerpt};
use crate::pgn::checks::Fault;
use crate::pgn::replay::{Depth, GameView, Options, Parser};
use crate::query::ADVICE;

/// The limit on the bytes parsed while mending one game, which allows three passes over the largest game. Each pass
/// reads only as far as the next ambiguous move, so a game may need many passes.
const MAX_BYTES_REREAD: usize = 192 << 20;
const MAX_PASSES: usize = 1000;
/// The limit on passes that guess is low, because each of them searches the game anew.
const MAX_GUESSING_PASSES: usize = 8;

/// Whether repairs that cannot be proved are made too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repairs {
    Proved,
    ProvedAndGuessed,
}

/// A message to the user about a game.
#[derive(Debug, Clone)]
pub(crate) struct Remark {
    /// The offset in the original text.
    pub offset: usize,
    pub kind: RemarkKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RemarkKind {
    Fixed(Code),
    Guessed(Code),
    /// The game still has a fault that may be the trace of a wrong or missing move.
    TraceKept,
    /// The game is left as it was.
    Unrepaired,
    /// The options that edit tags are not applied to the game.
    TagsNotEdited,
}

/// A game after mending.
#[derive(Debug, Clone)]
pub(super) struct Mended {
    pub draft: Draft,
    pub repairs: Vec<Remark>,
    /// What is still wrong.
    pub leftover: Option<Remark>,
}

pub(super) struct Repairer {
    parser: Parser,
    /// A buffer for a draft, together with stand-ins for the text around it.
    in_context: Vec<u8>,
}

/// The parser's options with which games must be read before they are mended.
pub(crate) fn reading_for_repair(language: &'static Language) -> Options {
    Options { language, advice: ADVICE, is_for_repair: true, ..Options::with_variants(Severity::Note) }
}

impl Default for Repairer {
    fn default() -> Self {
        // Drafts are in English, which is all that other programs read.
        Self { parser: Parser::new(reading_for_repair(&Language::ENGLISH)), in_context: Vec::new() }
    }
}

impl Repairer {
    /// Parses a draft of `original`. If the draft has no changes, this returns `original` itself.
    pub fn read<'a>(&'a mut self, original: &GameView<'a>, draft: &Draft, depth: Depth) -> GameView<'a> {
        let Some(text) = &draft.text else { return *original };
        // A game needs a blank line after it only if another follows, so a tag stands in for the next game.
        let is_followed = original.is_game() && original.span.end < original.text.len();
        let start = original.span.start.min(1);
        self.in_context.clear();
        self.in_context.resize(start, b'\n');
        self.in_context.extend(text.iter().chain(if is_followed { &b"[Event \"?\"]"[..] } else { b"" }));
        self.parser.options.usual.rules = original.usual_rules;
        self.parser.read(&self.in_context, start, depth)
    }

    /// Mends a draft of `original`. If an error would remain, the draft stays as it is.
    pub fn mend(&mut self, original: &GameView<'_>, draft: &Draft, repairs: Repairs) -> Mended {
        let proved = self.attempt(original, draft.clone(), Repairs::Proved).unwrap_or_else(|obstacle| Mended {
            draft: draft.clone(),
            repairs: Vec::new(),
            leftover: Some(obstacle),
        });
        if repairs == Repairs::Proved || proved.leftover.is_none() {
            return proved;
        }
        // Guessing starts from what is proved, as it would in a second run.
        match self.attempt(original, proved.draft.clone(), repairs) {
            Ok(guessed) => Mended { repairs: [proved.repairs, guessed.repairs].concat(), ..guessed },
            Err(_) => proved,
        }
    }

    fn attempt(&mut self, original: &GameView<'_>, mut draft: Draft, repairs: Repairs) -> Result<Mended, Remark> {
        let mut remarks = Vec::new();
        let mut guessing_passes = 0;
        // `moves` are those that no later pass may change. `settled` is the first error mended by trusting them.
        let mut moves: Vec<Move> = Vec::new();
        let mut settled: Option<Remark> = None;
        for _ in 0..MAX_PASSES.min(MAX_BYTES_REREAD / original.span.len().max(1)) {
            let game = self.read(original, &draft, Depth::Replay);
            let is_same_game = draft.text.as_ref().is_none_or(|text| game.span.len() == text.len())
                && game.is_game() == original.is_game()
                && game.history.moves().take(moves.len()).eq(moves.iter().copied());
            if !is_same_game || guessing_passes > MAX_GUESSING_PASSES {
                break;
            }
            let remark = |offset, kind, text| Remark { offset: draft.original_offset(offset), kind, text };
            let about = |fault: &Fault, kind| remark(fault.span.start, kind, fault.explanation());
            let guesses = if repairs == Repairs::Proved { Vec::new() } else { guesses::next_guesses(&game) };
            let mut edits: Vec<Edit> = Vec::new();
            if guesses.is_empty() {
                let trace = game.faults.iter().find(|fault| fault.summary().is_trace());
                let needed =
                    certainty_needed(&game, settled.as_ref(), trace, |fault| about(fault, RemarkKind::Unrepaired))?;
                for fault in game.faults.iter().filter(|fault| fault.certainty() >= Some(needed)) {
                    settled = settled.or(fault.is_error().then(|| about(fault, RemarkKind::Unrepaired)));
                    remarks.push(remark(fault.span.start, RemarkKind::Fixed(fault.code), repair_text(fault)));
                    edits.extend_from_slice(&fault.edits);
                }
                if edits.is_empty() {
                    let leftover = trace.map(|trace| about(trace, RemarkKind::TraceKept));
                    return match leftover {
                        // Guesses are kept only if they explain every trace of a wrong move.
                        Some(leftover) if guessing_passes > 0 => Err(leftover),
                        _ => Ok(Mended { draft, repairs: remarks, leftover }),
                    };
                }
                moves = game.history.moves().collect();
            } else {
                for Guess { code, offset, description, edits: own } in guesses {
                    remarks.push(remark(offset, RemarkKind::Guessed(code), description));
                    edits.extend(own);
                }
                moves = Vec::new();
                guessing_passes += 1;
            }
            draft.apply(game.text, game.span, &edits);
        }
        let text = "its repairs do not settle into the same game".to_owned();
        Err(Remark { offset: original.start(), kind: RemarkKind::Unrepaired, text })
    }
}

/// Says what was wrong and, if there was a choice of repairs, what is written instead.
fn repair_text(fault: &Fault) -> String {
    match (fault.code, fault.edits.first()) {
        (Code::AmbiguousMove | Code::WrongResult, Some(edit)) => {
            format!("{}; it is now {}", fault.message, excerpt(&edit.replacement))
        }
        _ => fault.message.clone(),
    }
}

/// Returns how certain an edit must be to be made, or else the reason why the game must be left alone. `settled` is an
/// error that an earlier pass mended, before the rest of the game could be read.
fn certainty_needed(
    game: &GameView<'_>,
    settled: Option<&Remark>,
    trace: Option<&Fault>,
    as_obstacle: impl Fn(&Fault) -> Remark,
) -> Result<Certainty, Remark> {
    let errors = || game.faults.iter().filter(|fault| fault.is_error());
    if let Some(hopeless) = errors().find(|error| error.certainty().is_none_or(Certainty::is_guess)) {
        return Err(as_obstacle(hopeless));
    }
    match (trace, settled.cloned().or_else(|| errors().next().map(as_obstacle))) {
        (None, _) => Ok(Certainty::IfMovesAreRight),
        (Some(_), None) => Ok(Certainty::Proved),
        (Some(trace), Some(doubted)) => {
            Err(Remark { text: format!("{}; but a move may be wrong, as {}", doubted.text, trace.message), ..doubted })
        }
    }
}
