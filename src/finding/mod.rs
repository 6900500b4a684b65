//! What can be wrong with a file: codes, severities, places and suggested edits.

#[cfg(feature = "cli")]
mod applying;
mod code;
mod edit;
mod located;
#[cfg(feature = "cli")]
mod nearest;
mod wording;

#[cfg(feature = "cli")]
pub(crate) use applying::{apply_edits, compatible_edits};
pub(crate) use code::Code;
pub use code::Severity;
pub(crate) use edit::{Certainty, Edit, Span};
pub use located::Finding;
pub(crate) use located::Location;
#[cfg(feature = "cli")]
pub(crate) use nearest::nearest;
#[cfg(feature = "cli")]
pub(crate) use wording::{counted, grouped};
pub(crate) use wording::{excerpt, listed};
#[cfg(feature = "cli")]
pub(crate) use wording::{is_unprintable, printable, shown};
