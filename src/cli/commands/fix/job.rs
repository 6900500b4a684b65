//! Mending and editing each game.

use super::diff::{Hunk, hunks};
use crate::export::{Excerpts, Finish, Stamp};
use crate::finding::{Code, Location};
use crate::game::{Depth, Fault};
use crate::io::{Copies, Job, Needs, Seen};
use crate::notation::Language;
use crate::repair::{Mender, TagEdits};

pub(super) struct Fix {
    pub edits: TagEdits,
    pub language: &'static Language,
    pub as_diff: bool,
}

pub(super) enum Remark {
    Mended(Code, String),
    Unmended(String),
}

#[derive(Default)]
pub(super) struct Batch {
    pub games: Excerpts,
    pub hunks: Vec<Hunk>,
    /// Each with its place and its game's number.
    pub remarks: Vec<(Location, u64, Remark)>,
    pub changed: u64,
}

impl Fix {
    /// The game's new text, if it has one.
    fn rewrite(&self, batch: &mut Batch, seen: &Seen<'_>) -> Option<Vec<u8>> {
        let game = &seen.subject.game;
        let mut remark = |at: usize, remark| batch.remarks.push((seen.locate(at), seen.number, remark));
        let mended = |fault: &Fault| Remark::Mended(fault.code, fault.message.clone());
        let (mut text, mut obstacle, mut language) = (None, None, self.language);
        match Mender::new(self.language).mend(game) {
            Ok(None) => {}
            Ok(Some(repair)) => {
                game.faults
                    .iter()
                    .filter(|fault| !fault.edits.is_empty())
                    .for_each(|fault| remark(fault.span.start, mended(fault)));
                repair.later_faults.iter().for_each(|fault| remark(game.start(), mended(fault)));
                (text, language) = (Some(repair.text), &Language::ENGLISH);
            }
            Err(reason) => obstacle = Some(reason),
        }
        if !self.edits.is_empty() && game.is_game() && !seen.is_truncated {
            let mut reader = Mender::new(language);
            if let Some(edited) = self.edits.apply(&reader.read(text.as_deref().unwrap_or(seen.bytes()))) {
                // An edit may cure an error, or cause one.
                let reread = reader.read(&edited);
                let again = Mender::new(language).mend(&reread);
                if again.is_ok() {
                    reread
                        .faults
                        .iter()
                        .filter(|fault| !fault.edits.is_empty())
                        .for_each(|fault| remark(game.start(), mended(fault)));
                }
                (text, obstacle) = match again {
                    Ok(repair) => (Some(repair.map_or(edited, |repair| repair.text)), None),
                    Err(reason) => (Some(edited), Some(reason)),
                };
            }
        }
        if let Some(reason) = obstacle.filter(|_| game.is_game()) {
            remark(
                game.faults.iter().find(|fault| fault.is_error()).map_or(game.start(), |fault| fault.span.start),
                Remark::Unmended(reason.0),
            );
        }
        text.filter(|text| text != seen.bytes())
    }
}

impl Job for Fix {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        Needs { copies: Copies::Everything, ..Needs::new(Depth::Replay) }
    }

    fn game(&self, batch: &mut Batch, seen: &Seen<'_>) {
        let Some(text) = self.rewrite(batch, seen) else { return self.passed_over(batch, seen) };
        batch.changed += u64::from(seen.subject.game.is_game());
        if self.as_diff {
            batch.hunks.extend(hunks(seen.bytes(), &text, seen.locate(seen.subject.game.span.start).line));
        } else {
            let stamp = seen.stamp();
            let finish = if stamp.finish == Finish::Closed {
                Finish::Closed
            } else {
                Finish::of(&Mender::new(self.language).read(&text))
            };
            batch.games.push(&text, Stamp { finish, ..stamp });
        }
    }

    fn passed_over(&self, batch: &mut Batch, seen: &Seen<'_>) {
        if !self.as_diff {
            seen.copy_to(&mut batch.games);
        }
    }

    fn trailing_text(&self, batch: &mut Batch, seen: &Seen<'_>) {
        self.game(batch, seen);
    }
}
