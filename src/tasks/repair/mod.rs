//! Mending games, editing their tags, and finding duplicates and the spellings of players' names.

mod address;
mod clusters;
mod distinct;
mod draft;
mod duplicates;
mod fixer;
mod guesses;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod merged_tags;
mod names;
mod neighbours;
mod occasion;
mod opcode_edits;
mod rename_file;
mod repairer;
mod sameness;
mod similar;
mod spellings;
mod tag_edits;
mod tag_parts;
mod translation;

pub(crate) use clusters::{Clusters, DedupeDecision};
pub(crate) use distinct::{SameIf, WideKey, position_key};
pub(crate) use duplicates::{GameDigest, Membership, SHORTEST_SIMILAR, SoughtLines, suspect_groups};
pub(crate) use fixer::{FixSettings, Fixed, Fixer};
pub(crate) use merged_tags::{NewTags, TagMerger};
pub(crate) use names::Name;
pub(crate) use rename_file::{read_renaming, renaming_line};
pub(crate) use repairer::{Remark, RemarkKind, Repairs, reading_for_repair};
pub(crate) use sameness::SHORTEST_CUT_OFF;
pub(crate) use similar::{GamePlace, SimilarGames};
pub(crate) use spellings::{Census, Proposals};
pub(crate) use tag_edits::{EditOption, TagEdits};
