//! Which of `fix`'s remarks are listed and which are only counted, and how both are worded.

use std::cmp::Reverse;

use crate::cli::console::Console;
use crate::finding::{Code, Severity, counted, grouped, listed};
use crate::sorting::SharedSort;
use crate::tasks::repair::{Remark, RemarkKind};

/// Which repairs are listed one by one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    /// Only guesses are listed, and the games that could not be repaired.
    Guesses,
    /// The repairs that change a move or a result are listed too, and the others are counted.
    Changes,
    Everything,
}

/// Counts the remarks of a run.
pub(super) struct RemarkCounts {
    listing: Listing,
    pub changed_games: u64,
    routine: Vec<(Code, u64)>,
    guesses: u64,
    traces: u64,
    pub errors: u64,
    pub unedited: u64,
}

/// Whether a repair only tidies how a game is written, and leaves its start, its moves and its result as they were
/// read.
fn is_routine(code: Code) -> bool {
    code.severity() != Severity::Error && code != Code::ResultMismatch
}

pub(super) fn worded(Remark { kind, text, .. }: &Remark, game: u64) -> String {
    match kind {
        RemarkKind::Fixed(code) => format!("fixed[{}]: {text}", code.name()),
        RemarkKind::Guessed(code) => format!("guessed[{}]: game {game}: {text}", code.name()),
        RemarkKind::TraceKept => format!("game {game} may have a wrong or missing move: {text}"),
        RemarkKind::Unrepaired => format!("game {game} is not repaired: {text}"),
        RemarkKind::TagsNotEdited => format!("game {game} keeps its tags: {text}"),
    }
}

impl RemarkCounts {
    pub fn new(listing: Listing) -> Self {
        Self { listing, changed_games: 0, routine: Vec::new(), guesses: 0, traces: 0, errors: 0, unedited: 0 }
    }

    /// Counts a remark, and returns whether it is to be listed.
    pub fn add(&mut self, kind: RemarkKind, console: &Console) -> bool {
        let (count, problem) = match kind {
            RemarkKind::Fixed(code) if is_routine(code) => {
                match self.routine.iter_mut().find(|(own, _)| *own == code) {
                    Some((_, count)) => *count += 1,
                    None => self.routine.push((code, 1)),
                }
                return self.listing == Listing::Everything;
            }
            RemarkKind::Fixed(_) => return self.listing != Listing::Guesses,
            RemarkKind::Guessed(_) => {
                self.guesses += 1;
                return true;
            }
            RemarkKind::TraceKept => (&mut self.traces, "that may have a wrong or missing move; --all lists them"),
            RemarkKind::Unrepaired => (&mut self.errors, "that could not be repaired; --all lists them"),
            RemarkKind::TagsNotEdited => (&mut self.unedited, "whose tags could not be edited; --all lists them"),
        };
        *count += 1;
        self.listing == Listing::Everything || console.should_name_game(problem)
    }

    /// The routine repairs by kind, the commonest first, if there were any that were only counted.
    pub fn routine_summary(&self) -> Option<String> {
        let mut kinds = self.routine.clone();
        kinds.shared_sort_by_key(|&(_, count)| Reverse(count));
        let total = counted(kinds.iter().map(|(_, count)| count).sum(), "routine repair");
        let counts = listed(kinds.iter().map(|(code, count)| format!("{} {}", grouped(*count), code.name())), "and");
        (self.listing == Listing::Changes && !kinds.is_empty())
            .then(|| format!("Made {total}, which --all lists: {counts}."))
    }

    /// `verb` says what was done to the changed games.
    pub fn summary(&self, verb: &str, has_guessed: bool) -> String {
        let mut text = format!("{verb} {}", counted(self.changed_games, "game"));
        if self.guesses > 0 {
            text += &format!(", with {}", counted(self.guesses, "guess"));
        }
        for (count, what) in
            [(self.errors, "errors"), (self.traces, "false marks or numbers"), (self.unedited, "old tags")]
        {
            if count > 0 {
                text += &format!("; {what} remain in {}", counted(count, "game"));
            }
        }
        let may_guess = !has_guessed && self.errors + self.traces > 0;
        text + if may_guess { ". --guess also makes the likely repairs." } else { "." }
    }
}
