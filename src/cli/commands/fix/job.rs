//! Fixing the games of one chunk.

use super::diff::{Hunk, hunks};
use crate::finding::Location;
use crate::formats::export::{CopiedGames, Provenance};
use crate::pgn::replay::{Depth, Options};
use crate::runtime::pipeline::{Copies, InputGame, Job, Needs};
use crate::tasks::repair::{FixSettings, Fixed, Fixer, Remark, RemarkKind, reading_for_repair};

pub(super) struct Fix {
    pub settings: FixSettings,
    pub as_diff: bool,
}

#[derive(Default)]
pub(super) struct Batch {
    pub fixer: Fixer,
    pub games: CopiedGames,
    pub hunks: Vec<Hunk>,
    /// Each remark, with its location and its game's number.
    pub remarks: Vec<(Location, u64, Remark)>,
    pub changed: u64,
}

impl Fix {
    fn take(&self, batch: &mut Batch, input: &InputGame<'_>, Fixed { rewritten, mut remarks }: Fixed) {
        let game = &input.facts.game;
        remarks.sort_by_key(|remark| remark.offset);
        batch.remarks.extend(remarks.into_iter().map(|remark| (input.locate(remark.offset), input.number(), remark)));
        batch.changed += u64::from(rewritten.is_some() && game.is_game());
        match rewritten {
            None if self.as_diff => {}
            None => input.copy_to(&mut batch.games),
            Some((text, _)) if self.as_diff => {
                batch.hunks.extend(hunks(input.bytes(), &text, input.locate(game.span.start).line))
            }
            Some((text, finish)) => {
                batch.games.push(&text, Provenance { finish, is_rewritten: true, ..input.provenance() })
            }
        }
    }
}

impl Job for Fix {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        let derived = self.settings.tag_edits.derive.iter().map(|(_, field)| field.clone());
        let Options { least, advice, is_for_repair, .. } = reading_for_repair(self.settings.language);
        Needs {
            least,
            advice,
            is_for_repair,
            copies: Copies::Everything,
            ..Needs::new(Depth::Replay).with_fields(derived)
        }
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let fixed = if input.is_truncated {
            Fixed::unchanged(&input.facts.game)
        } else {
            batch.fixer.fix(&self.settings, &input.facts)
        };
        self.take(batch, input, fixed);
    }

    fn passed_over(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let fixed = if input.is_truncated {
            Fixed::default()
        } else {
            batch.fixer.translate(self.settings.language, &input.facts.game)
        };
        self.take(batch, input, fixed);
    }

    fn trailing_text(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let mut fixed = batch.fixer.fix(&self.settings, &input.facts);
        // Trailing text is not a game, so it must not be reported as a game that was left unrepaired.
        fixed.remarks.retain(|remark| remark.kind != RemarkKind::Unrepaired);
        self.take(batch, input, fixed);
    }
}
