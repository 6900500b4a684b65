//! The keys, clicks and other events that a screen responds to.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Position as Point;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    Key(KeyCode),
    Press(Point),
    Release(Point),
    /// A turn of the mouse wheel. Down is positive.
    Wheel(isize, Point),
    /// Ctrl-C, or a signal.
    Interrupt,
    Resize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Quit,
}
