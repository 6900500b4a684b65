//! The keys, clicks and other events that a screen responds to.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Position as Point;

/// Ctrl-U, which has no code of its own, deletes what has been typed before the cursor.
pub(crate) const CLEAR_LINE: KeyCode = KeyCode::Null;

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
