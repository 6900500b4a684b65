//! What a person does to a screen.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Position as Point;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    Key(KeyCode),
    Press(Point),
    Release(Point),
    /// Down is positive.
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
