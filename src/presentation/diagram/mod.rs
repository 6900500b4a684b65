//! Drawing a board: as text, SVG or PNG.

mod contents;
mod coordinates;
#[cfg(feature = "png")]
mod png;
mod svg;
#[cfg(feature = "cli")]
mod text;

pub(crate) use contents::Diagram;
#[cfg(feature = "png")]
pub(crate) use png::draw_png;
pub(crate) use svg::{draw_in_page, draw_markings, draw_svg, page_definitions};
#[cfg(feature = "viewer")]
pub(crate) use text::solid_figurine;
#[cfg(feature = "cli")]
pub(crate) use text::{Glyphs, draw_text};
