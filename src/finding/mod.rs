//! What can be wrong with a file: codes, severities, places and suggested edits.

mod applying;
mod code;
mod edit;
mod located;
mod nearest;
mod wording;

pub(crate) use applying::{apply_edits, compatible_edits};
pub use code::{Code, Severity};
pub(crate) use edit::{Certainty, Edit, Span};
pub use located::Finding;
pub(crate) use located::Location;
pub(crate) use nearest::nearest;
pub(crate) use wording::{counted, excerpt, grouped, is_unprintable, listed, printable, shown};
