//! Games prepared for display, independently of the output that draws them.

mod glyphs;
mod heading;
mod paragraphs;
mod position_game;
mod prose;
mod shown_game;

pub(crate) use glyphs::{clock_text, evaluation_text, nag_text};
pub(crate) use heading::{Heading, date_text};
pub(crate) use paragraphs::{Paragraph, Run};
pub(crate) use position_game::game_of_position;
#[cfg(feature = "viewer")]
pub(crate) use prose::has_words;
pub(crate) use prose::words_of;
pub(crate) use shown_game::{ShownGame, Step};
