//! Mending games, editing their tags, and telling when two are one.

mod duplicates;
#[cfg(any(test, fuzzing))]
pub(crate) mod invariants;
mod mend;
mod names;
mod sameness;
mod tag_edits;

pub(crate) use duplicates::{Clusters, Lead, suspect_groups};
pub(crate) use mend::Mender;
pub(crate) use tag_edits::TagEdits;
