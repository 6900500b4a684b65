//! Fixing the games of one chunk.

use super::diff::{Hunk, hunks};
use crate::export::{Excerpts, Stamp};
use crate::finding::Location;
use crate::game::Depth;
use crate::io::{Copies, Job, Needs, Seen};
use crate::repair::{FixSettings, Fixed, Fixer, Remark, RemarkKind};

pub(super) struct Fix {
    pub settings: FixSettings,
    pub as_diff: bool,
}

#[derive(Default)]
pub(super) struct Batch {
    pub fixer: Fixer,
    pub games: Excerpts,
    pub hunks: Vec<Hunk>,
    /// Each with its place and its game's number.
    pub remarks: Vec<(Location, u64, Remark)>,
    pub changed: u64,
}

impl Fix {
    fn take(&self, batch: &mut Batch, seen: &Seen<'_>, Fixed { rewritten, mut remarks }: Fixed) {
        let game = &seen.subject.game;
        remarks.sort_by_key(|remark| remark.offset);
        batch.remarks.extend(remarks.into_iter().map(|remark| (seen.locate(remark.offset), seen.number, remark)));
        batch.changed += u64::from(rewritten.is_some() && game.is_game());
        match rewritten {
            None if self.as_diff => {}
            None => seen.copy_to(&mut batch.games),
            Some((text, _)) if self.as_diff => {
                batch.hunks.extend(hunks(seen.bytes(), &text, seen.locate(game.span.start).line))
            }
            Some((text, finish)) => batch.games.push(&text, Stamp { finish, is_rewritten: true, ..seen.stamp() }),
        }
    }
}

impl Job for Fix {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        let derived = self.settings.tag_edits.derive.iter().map(|(_, field)| field.clone());
        Needs { copies: Copies::Everything, ..Needs::new(Depth::Replay).with_fields(derived) }
    }

    fn game(&self, batch: &mut Batch, seen: &Seen<'_>) {
        let fixed = if seen.is_truncated {
            Fixed::too_large(&seen.subject.game)
        } else {
            batch.fixer.fix(&self.settings, &seen.subject)
        };
        self.take(batch, seen, fixed);
    }

    fn passed_over(&self, batch: &mut Batch, seen: &Seen<'_>) {
        let fixed = if seen.is_truncated {
            Fixed::default()
        } else {
            batch.fixer.translate(self.settings.language, &seen.subject.game)
        };
        self.take(batch, seen, fixed);
    }

    fn trailing_text(&self, batch: &mut Batch, seen: &Seen<'_>) {
        let mut fixed = batch.fixer.fix(&self.settings, &seen.subject);
        // It is no game, so none is left with an error.
        fixed.remarks.retain(|remark| remark.kind != RemarkKind::Unrepaired);
        self.take(batch, seen, fixed);
    }
}
