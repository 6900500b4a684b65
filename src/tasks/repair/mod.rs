//! Mending games, editing their tags, and finding duplicates.

mod address;
mod clusters;
mod draft;
mod duplicates;
mod fixer;
mod guesses;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod merged_tags;
mod names;
mod neighbours;
mod repairer;
mod sameness;
mod tag_edits;
mod translation;

pub(crate) use clusters::{Clusters, DedupeDecision};
pub(crate) use duplicates::{GameDigest, suspect_groups};
pub(crate) use fixer::{FixSettings, Fixed, Fixer};
pub(crate) use merged_tags::{NewTags, TagMerger};
pub(crate) use repairer::{Remark, RemarkKind, Repairs, reading_for_repair};
pub(crate) use tag_edits::{EditOption, TagEdits};
