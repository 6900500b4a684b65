//! Drawing a board: as text, SVG or PNG.

mod contents;
#[cfg(feature = "png")]
mod png;
mod svg;
mod text;

pub(crate) use contents::Diagram;
#[cfg(feature = "png")]
pub(crate) use png::draw_png;
pub(crate) use svg::draw_svg;
pub(crate) use text::{Glyphs, draw_text};
