//! Games and reports as self-contained web pages. The templates, styles and scripts are in `web/`.

mod exercise;
mod game_page;
mod play_page;
mod report_page;
mod review_page;
mod table;
mod templates;
mod worksheet;

pub(crate) use exercise::{Exercise, Origin};
pub(crate) use game_page::{Article, GamePage, require_room_on_page};
pub(crate) use play_page::play_page;
pub(crate) use report_page::MAX_CELLS;
pub(crate) use review_page::{review_of_game, review_of_player};
pub(crate) use worksheet::worksheet;
