//! Games as self-contained web pages. The templates, styles and script are in `web/`.

mod game_page;
mod runs;
mod templates;
mod worksheet;

pub(crate) use game_page::{Article, GamePage};
pub(crate) use worksheet::{Exercise, worksheet};
