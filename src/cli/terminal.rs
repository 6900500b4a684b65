//! Taking over the terminal, and always giving it back.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton,
    MouseEventKind,
};
use ratatui::crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::crossterm::{cursor, execute, style};
use ratatui::layout::Position as Point;

use super::console::Console;
use crate::io::{defer_interruption, is_interrupted};
use crate::screen::{Input, Look};

pub(super) struct Terminal {
    inner: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    look: Look,
}

impl Terminal {
    /// How long to wait for input when there is nothing else to do.
    pub const IDLE: Duration = Duration::from_millis(200);

    /// Whether standard output can show a screen.
    pub fn is_there() -> bool {
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
    }

    pub fn take_over(console: &Console) -> io::Result<Self> {
        defer_interruption()?;
        // A panic aborts the process, and drops nothing.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        // The console has weighed NO_COLOR against --color.
        style::force_color_output(true);
        let look = if console.paint(None).0 { Look::Colored } else { Look::Plain };
        let inner = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
        let terminal = Self { inner, look };
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer, Look) -> io::Result<()>) -> io::Result<()> {
        self.inner.try_draw(|frame| draw(frame.buffer_mut(), self.look)).map(drop)
    }

    /// `None` if nothing that matters has happened within that time.
    pub fn input(&mut self, patience: Duration) -> io::Result<Option<Input>> {
        if is_interrupted() {
            return Ok(Some(Input::Interrupt));
        }
        Ok(if event::poll(patience)? { input_of(&event::read()?) } else { None })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// If this fails, the terminal is gone.
fn give_back() {
    let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
}

fn input_of(event: &Event) -> Option<Input> {
    match *event {
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => match key.code {
            KeyCode::Char('c' | 'd') => Some(Input::Interrupt),
            KeyCode::Char('h') => Some(Input::Key(KeyCode::Backspace)),
            KeyCode::Char('j') => Some(Input::Key(KeyCode::Enter)),
            _ => None,
        },
        Event::Key(key) => Some(Input::Key(key.code)),
        Event::Mouse(mouse) => {
            let point = Point::new(mouse.column, mouse.row);
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Some(Input::Press(point)),
                MouseEventKind::Up(MouseButton::Left) => Some(Input::Release(point)),
                MouseEventKind::ScrollDown => Some(Input::Wheel(1, point)),
                MouseEventKind::ScrollUp => Some(Input::Wheel(-1, point)),
                _ => None,
            }
        }
        Event::Resize(..) => Some(Input::Resize),
        _ => None,
    }
}
