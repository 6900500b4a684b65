//! `view` and `play` on a real terminal, which is a pseudo-terminal that the test holds.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::harness::{Folder, sample};

const ENTER_SCREEN: &str = "\x1b[?1049h";
const LEAVE_SCREEN: &str = "\x1b[?1049l";
/// Only a hang takes this long.
const MAX_WAIT: Duration = Duration::from_secs(60);

pub struct Terminal {
    /// The side of the terminal on which a person would type and read.
    user_side: File,
    child: Child,
    /// What the program has written since the last text that was waited for.
    unread: Vec<u8>,
}

impl Terminal {
    pub fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let user_side = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&user_side).unwrap();
        unlockpt(&user_side).unwrap();
        tcsetwinsize(&user_side, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let name = ptsname(&user_side, Vec::new()).unwrap().into_string().unwrap();
        let program_side = || File::options().read(true).write(true).open(&name).unwrap();
        let child = Command::new(env!("CARGO_BIN_EXE_chesstool"))
            .current_dir(folder.path(""))
            .args(arguments)
            .env("TERM", "xterm")
            .stdin(program_side())
            .stdout(program_side())
            .stderr(program_side())
            .spawn()
            .unwrap();
        let mut terminal = Self { user_side: user_side.into(), child, unread: Vec::new() };
        terminal.wait_for(ENTER_SCREEN);
        terminal
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.user_side.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Reads until the program has written this text. A screen is redrawn only where it changes, so the text should
    /// be one word.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        loop {
            if let Some(at) = self.unread.windows(text.len()).position(|part| part == text.as_bytes()) {
                self.unread.drain(..at + text.len());
                return self;
            }
            let mut watched = [PollFd::new(&self.user_side, PollFlags::IN)];
            let is_ready = poll(&mut watched, Some(&Timespec::try_from(MAX_WAIT).unwrap())) == Ok(1);
            let mut buffer = [0; 4096];
            let len = if is_ready { self.user_side.read(&mut buffer).unwrap_or(0) } else { 0 };
            assert!(len > 0, "{text:?} never came after {:?}", String::from_utf8_lossy(&self.unread));
            self.unread.extend_from_slice(&buffer[..len]);
        }
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.user_side).unwrap().local_modes.contains(LocalModes::ICANON)
    }

    /// Waits until the program has given the screen back, and gives its status.
    pub fn status(&mut self) -> Option<i32> {
        self.wait_for(LEAVE_SCREEN);
        self.child.wait().unwrap().code()
    }
}

#[test]
fn the_viewer_draws_a_game_and_follows_a_key() {
    let mut terminal = Terminal::start(&Folder::new(), &["view", &sample("games.pgn")]);
    terminal.wait_for("Kieseritzky").press("?").wait_for("flip");
    assert_eq!(terminal.press("qq").status(), Some(0));
}

#[test]
fn the_terminal_is_given_back_as_it_was() {
    for keys in ["q", "\x03"] {
        let mut terminal = Terminal::start(&Folder::new(), &["view", &sample("games.pgn")]);
        assert!(terminal.wait_for("Kieseritzky").is_raw());
        terminal.press(keys).status();
        assert!(!terminal.is_raw());
    }
}

#[test]
fn the_viewer_ends_when_its_terminal_closes() {
    let mut terminal = Terminal::start(&Folder::new(), &["view", &sample("games.pgn")]);
    terminal.wait_for("Kieseritzky");
    let Terminal { user_side, mut child, .. } = terminal;
    drop(user_side);
    let deadline = Instant::now() + MAX_WAIT;
    while child.try_wait().unwrap().is_none() {
        assert!(Instant::now() < deadline, "the viewer has outlived its terminal");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_game_that_is_typed_on_the_screen_is_saved() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, &["play", "-o", "game.pgn"]);
    terminal.press("f3\re5\rg4\rQh4\r").wait_for("mate").press("\x03").status();
    assert!(folder.read("game.pgn").contains("1. f3 e5 2. g4 Qh4# 0-1"));
}
