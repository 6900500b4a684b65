//! Taking over the terminal, and always giving it back.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
#[cfg(unix)]
use std::os::fd::{AsFd, OwnedFd};
use std::sync::mpsc::{Receiver, sync_channel};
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
#[cfg(unix)]
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::console::Console;
use crate::runtime::io::{defer_interruption, is_interrupted};
use crate::ui::terminal::{CLEAR_LINE, ColorMode, Input};

pub(super) struct Terminal {
    /// This is never dropped, since ratatui's `Drop` would write to a terminal that may have closed, and panic.
    inner: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    look: ColorMode,
    keyboard: Keyboard,
    events: Receiver<io::Result<Event>>,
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
        // A panic aborts the process without running `Drop`, so the hook must restore the terminal.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        // The console has already decided between NO_COLOR and --color, so crossterm must not check NO_COLOR again.
        style::force_color_output(true);
        let look = if console.paint(None).0 { ColorMode::Colored } else { ColorMode::Plain };
        let inner = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
        let (sender, events) = sync_channel(64);
        let terminal = Self { inner: ManuallyDrop::new(inner), look, keyboard: Keyboard::open()?, events };
        take()?;
        // crossterm never returns from reading a terminal that has closed, so it gets a thread that nobody waits for.
        std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer, ColorMode) -> io::Result<()>) -> io::Result<()> {
        self.inner.try_draw(|frame| draw(frame.buffer_mut(), self.look)).map(drop)
    }

    /// Waits up to `timeout` for input. Returns `None` if none came, or if the event is one that the screens ignore.
    pub fn input(&mut self, timeout: Duration) -> io::Result<Option<Input>> {
        let event = self.events.recv_timeout(timeout.min(Self::IDLE));
        if is_interrupted() || self.keyboard.has_closed() {
            return Ok(Some(Input::Interrupt));
        }
        let Ok(event) = event else { return Ok(None) };
        match event? {
            #[cfg(unix)]
            Event::Key(key) if key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char('z') => {
                self.suspend().map(|()| Some(Input::Resize))
            }
            event => Ok(input_of(&event)),
        }
    }

    /// Stops the whole job, as Ctrl-Z does outside raw mode, and returns when the shell continues it.
    #[cfg(unix)]
    fn suspend(&mut self) -> io::Result<()> {
        give_back();
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        // Another thread may take the signal, and this one must not take the terminal again before that.
        std::thread::sleep(Duration::from_millis(50));
        take()?;
        let area = self.inner.size()?.into();
        self.inner.resize(area)
    }
}

/// The terminal from which keys come, which is not standard input if that is a pipe.
#[cfg(unix)]
struct Keyboard(OwnedFd);

#[cfg(unix)]
impl Keyboard {
    fn open() -> io::Result<Self> {
        let stdin = io::stdin();
        Ok(Self(if stdin.is_terminal() {
            stdin.as_fd().try_clone_to_owned()?
        } else {
            std::fs::File::open("/dev/tty")?.into()
        }))
    }

    fn has_closed(&self) -> bool {
        let mut watched = [PollFd::new(&self.0, PollFlags::IN)];
        poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
    }
}

#[cfg(not(unix))]
struct Keyboard;

#[cfg(not(unix))]
impl Keyboard {
    fn open() -> io::Result<Self> {
        Ok(Self)
    }

    fn has_closed(&self) -> bool {
        false
    }
}

fn take() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// Restores the terminal. Errors are ignored, since they mean that the terminal is gone.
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
            KeyCode::Char('u') => Some(Input::Key(CLEAR_LINE)),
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
