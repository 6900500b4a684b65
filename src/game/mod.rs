//! The library's games: owned trees that can be read, walked, edited and written.

pub(crate) mod arbiter;
mod borrowed;
mod commands;
mod comment_words;
mod editing;
mod kept_scores;
mod merging;
mod node;
mod openings;
mod owned;
mod parallel;
mod reader;
#[cfg(feature = "cli")]
mod repertoire;
mod resumed;
mod source;
mod tags;
mod text;
#[cfg(feature = "cli")]
mod transpositions;
mod tree;
mod tree_text;
mod wrap;
mod writer;

pub use borrowed::BorrowedGame;
pub use node::Node;
pub use openings::Opening;
pub(crate) use openings::opening_of;
pub use owned::{Game, Place};
pub use parallel::ParallelMap;
pub use reader::Reader;
#[cfg(feature = "cli")]
pub(crate) use repertoire::Repertoire;
pub use tags::Tags;
#[cfg(feature = "cli")]
pub(crate) use transpositions::with_transpositions_joined;
pub use tree::NodeId;
pub(crate) use writer::{MovetextWriter, TagSection, essential_tag};
