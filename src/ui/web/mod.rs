//! Games as self-contained web pages. The templates, styles and script are in `web/`.

mod game_page;
mod report_page;
mod review_page;
mod runs;
mod templates;
mod worksheet;

pub(crate) use game_page::{Article, GamePage, require_room_on_page};
pub(crate) use report_page::MAX_CELLS;
pub(crate) use review_page::{review_of_game, review_of_player};
pub(crate) use worksheet::{Exercise, worksheet};
