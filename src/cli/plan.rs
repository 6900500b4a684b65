//! Resolving the options about reading, once, into a plan.

use super::arguments::{GameArgs, SkipArgs};
use super::console::Console;
use super::exit::Failure;
use crate::chess::rules::Position;
use crate::runtime::io::{Framing, SourceOptions};
use crate::runtime::pipeline::{OnSkip, Plan};

/// How a command reads its input: the shared options, and the settings that the command adds to them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading<'a> {
    pub games: &'a GameArgs,
    pub framing: Framing,
    pub start: Option<Position>,
    pub skips: Option<&'a SkipArgs>,
}

impl<'a> From<&'a GameArgs> for Reading<'a> {
    fn from(games: &'a GameArgs) -> Self {
        Self { games, framing: games.input.framing(), start: None, skips: None }
    }
}

impl Reading<'_> {
    pub fn resolve(self, console: &Console) -> Result<Plan, Failure> {
        let GameArgs { selection, text, input, .. } = self.games;
        let on_skip = |skips: &SkipArgs| OnSkip { is_forgiven: skips.skip_invalid, is_copied: skips.rejects.is_some() };
        Ok(Plan {
            source: SourceOptions {
                framing: self.framing,
                encoding: text.encoding,
                language: text.lang,
                shard: selection.shard,
            },
            start: self.start,
            rules: input.rules.usual,
            moves_column: input.moves_column.clone(),
            named_columns: input.named_columns.clone(),
            selection: selection.resolve(text.lang, input.rules.usual, console)?,
            on_skip: self.skips.map(on_skip).unwrap_or_default(),
            ignores_indexes: input.no_index,
        })
    }
}
