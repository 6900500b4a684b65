//! Finding a slip, which is a typing error of one character in a move, that explains what is wrong with a line of play.

use super::written_line::{LineMove, OutOfSteps, StepBudget, TrialLine, says_capture};
use crate::chess::notation::{Action, Language, Mark, Written, legal_move, san, write_lan, write_san};
use crate::chess::rules::{Move, MoveKind, Position, Role, Square};
use crate::finding::{Certainty, Edit, Span};

/// The search stops once it has found this many slips, since it clearly cannot choose among them.
const MAX_SLIPS: usize = 5;

/// A move that may have been meant where another is written.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slip {
    /// The span of the move as it is written.
    pub span: Span,
    pub position: Position,
    pub meant: Move,
}

/// Which slips of one character would explain a line.
#[derive(Debug, Clone)]
pub(super) enum Suspects {
    None,
    One(Slip),
    Several(Vec<Slip>),
    /// The line is too long to search.
    Unknown,
}

impl Suspects {
    /// The repair that corrects the slip, if exactly one was found. If there is none, `last_resort` is used instead.
    pub fn edit(&self, last_resort: Option<Edit>) -> Option<Edit> {
        match self {
            Self::One(slip) => {
                Some(Edit::replace(slip.span, san(&slip.position, slip.meant)).with_certainty(Certainty::Likely))
            }
            Self::None => last_resort.map(|edit| edit.with_certainty(Certainty::LastResort)),
            Self::Several(_) | Self::Unknown => None,
        }
    }
}

/// Finds each move that is one character away from a written move, and with which the whole line replays without a
/// false mark. Later moves come first. If some of these slips also leave no check or capture unmarked, only those are
/// returned.
pub(super) fn find(
    start: Position,
    entries: &[LineMove],
    (text, language): (&[u8], &Language),
    budget: &mut StepBudget,
) -> Result<Vec<Slip>, OutOfSteps> {
    // A change after the first fault cannot cure that fault, so only the moves up to it are candidates.
    let mut trials = vec![TrialLine::new(start)];
    while let Some(next) = entries.get(trials.len() - 1).and_then(|entry| trials[trials.len() - 1].play_entry(entry)) {
        trials.push(next);
    }
    // A missing mark counts against a slip only if the writer marks captures, or checks, elsewhere in the line.
    let all_written = || entries.iter().filter_map(|entry| entry.written);
    let marks_captures = all_written().any(says_capture);
    let marks_checks = all_written().any(|written| written.mark != Mark::None);

    let mut exact = Vec::new();
    let mut loose = Vec::new();
    for (ply, (trial, entry)) in trials.iter().zip(entries).enumerate().rev() {
        let position = trial.position;
        let word = entry.span.of(text);
        let moves = position.legal_moves();
        budget.spend(moves.len())?;
        let as_read = entry.written.and_then(|written| legal_move(&position, written.action));
        for meant in moves.into_iter().filter(|&meant| Some(meant) != as_read) {
            let changed = match entry.written {
                Some(written) if is_one_change_away(&position, written.action, meant) => trial.play(meant, written),
                None if is_spelt_one_away(&position, word, meant, language) => {
                    trial.play(meant, marks_of(word, meant.to))
                }
                _ => None,
            };
            let Some(changed) = changed else { continue };
            let Some(TrialLine { unmarked, .. }) = changed.play_all(&entries[ply + 1..], budget)? else { continue };
            let lacks_mark = marks_captures && unmarked.captures || marks_checks && unmarked.checks;
            if lacks_mark { &mut loose } else { &mut exact }.push(Slip { span: entry.span, position, meant });
        }
        if exact.len() >= MAX_SLIPS {
            break;
        }
    }
    Ok(if exact.is_empty() { loose } else { exact })
}

/// Whether changing, adding or dropping one letter or digit makes `action` name `meant`.
fn is_one_change_away(position: &Position, action: Action, meant: Move) -> bool {
    if let Action::Drop { role, to } = action {
        let changes = [role != Some(meant.role), to.file() != meant.to.file(), to.rank() != meant.to.rank()];
        return meant.kind == MoveKind::Drop && changes.into_iter().filter(|&differs| differs).count() == 1;
    }
    let Action::PieceMove { role, file, rank, captures, to, promotion } = action else { return false };
    if meant.kind == MoveKind::Drop {
        // The `@` may have been left out.
        return !captures && (role.unwrap_or(Role::Pawn), to, file, rank) == (meant.role, meant.to, None, None);
    }
    let names_it = |(role, file, rank)| {
        let changed = Action::PieceMove { role, file, rank, captures, to: meant.to(), promotion: meant.promotion() };
        legal_move(position, changed) == Some(meant)
    };
    let changes = [to.file() != meant.to().file(), to.rank() != meant.to().rank(), promotion != meant.promotion()];
    match changes.into_iter().filter(|&differs| differs).count() {
        1 => role.is_none_or(|role| role == meant.role) && names_it((role, file, rank)),
        0 => {
            let letter = Some(meant.role).filter(|&role| role != Role::Pawn);
            let own_file = Some(meant.from.file());
            let own_rank = Some(meant.from.rank());
            // `Bxc4` for `bxc4`, and the other way round.
            let swapped = match (role, file, letter) {
                (Some(_), None, None) => (None, own_file, rank),
                (None, Some(_), Some(_)) => (letter, None, rank),
                _ => (letter, file, rank),
            };
            [swapped, (role, own_file, rank), (role, None, rank), (role, file, own_rank), (role, file, None)]
                .into_iter()
                .any(names_it)
        }
        _ => false,
    }
}

/// Whether an unreadable word is one edit away from `meant` in short or long algebraic notation, ignoring marks.
fn is_spelt_one_away(position: &Position, word: &[u8], meant: Move, language: &Language) -> bool {
    const MAX_MOVE_BYTES: usize = 16;
    let bare = |text: &[u8]| -> Vec<char> {
        String::from_utf8_lossy(text).chars().filter(|c| !"x+#=!?-".contains(*c)).collect()
    };
    word.len() <= MAX_MOVE_BYTES
        && [write_san, write_lan].into_iter().any(|write| {
            let mut spelt = Vec::new();
            write(&mut spelt, position, meant, language);
            strsim::generic_levenshtein(&bare(word), &bare(&spelt)) == 1
        })
}

/// The capture, check and mate marks in an unreadable word.
fn marks_of(word: &[u8], to: Square) -> Written {
    let captures = word.contains(&b'x');
    let mark = [(b'#', Mark::Mate), (b'+', Mark::Check)].into_iter().find(|(sign, _)| word.contains(sign));
    Written {
        action: Action::PieceMove { role: None, file: None, rank: None, captures, to, promotion: None },
        mark: mark.map_or(Mark::None, |(_, mark)| mark),
    }
}
