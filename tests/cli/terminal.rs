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

const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const UNTOUCHED: &str = "[White \"Second\"]\r\n\r\n1.d4   d5 {Left  as it was.} *\r\n\r\nThe end.";

#[test]
fn a_scoresheet_is_entered_corrected_and_saved() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, &["view"]);
    terminal.wait_for("White").press("m1. e4 e6 2. Nf3 Nc6 3. Bb6 a6\r").wait_for("illegal").press("\x7f5\r");
    terminal.press(&LEFT.repeat(4)).press("Re5\rtSide A\rSide B\r1-0\r\r\r2024-3-20\r\r\r\r\r").press("snew.pgn\r");
    assert_eq!(terminal.wait_for("game").press("q").status(), Some(0));
    let saved = folder.read("new.pgn");
    assert!(saved.contains("[Date \"2024.03.20\"]") && saved.contains("[Black \"Side B\"]"), "{saved}");
    assert!(saved.ends_with("\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 1-0\n\n"), "{saved}");
    assert_eq!(folder.list(""), ["new.pgn"]);
}

/// An engine that always answers 2. Kf2, and that ends when it is asked about any position after 2. g4.
#[cfg(unix)]
fn folder_with_lost_game() -> Folder {
    use std::os::unix::fs::PermissionsExt;
    let engine = "#!/bin/sh\nwhile read -r line; do case $line in uci) echo uciok;; isready) echo readyok;; *g2g4*) exit;; \
                  go*) echo 'info depth 9 score cp -90 pv e1f2 d7d5'; echo 'bestmove e1f2';; quit) exit;; esac; done\n";
    let folder = Folder::new();
    folder.write(
        "a.pgn",
        format!("\u{feff}% Notes\r\n[White \"First\"]\r\n\r\n1. f3 e5 2. g4 Qh4# 0-1\r\n\r\n{UNTOUCHED}"),
    );
    folder.write("engine", engine);
    std::fs::set_permissions(folder.path("engine"), std::fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

#[test]
fn an_engines_line_and_a_comment_are_saved_in_place() {
    let folder = folder_with_lost_game();
    let mut terminal = Terminal::start(&folder, &["view", "a.pgn", "--engine", "./engine", "-o", "a.pgn"]);
    terminal.wait_for("First").press(&RIGHT.repeat(2)).wait_for("-0.9").press("lcBetter.\rs").wait_for("game");
    assert_eq!(terminal.press("a!\rsq").status(), Some(0));
    let saved = folder.read("a.pgn");
    assert!(saved.starts_with("\u{feff}% Notes\r\n[Event"), "{saved:?}");
    assert!(
        saved.ends_with(&format!("2. g4 (2. Kf2 $1 {{Better.}} 2... d5) 2... Qh4# 0-1\r\n\r\n{UNTOUCHED}")),
        "{saved:?}"
    );
}

#[test]
fn an_engine_that_dies_leaves_the_board_usable() {
    let folder = folder_with_lost_game();
    let mut terminal = Terminal::start(&folder, &["view", "a.pgn", "--engine", "./engine", "-o", "b.pgn"]);
    terminal.wait_for("First").press(&RIGHT.repeat(3)).wait_for("ended").press("cOops\rsq").status();
    assert!(folder.read("b.pgn").contains("g4 {Oops}"));
}

#[test]
fn a_game_of_the_reference_is_opened_and_left() {
    let folder = Folder::new();
    folder
        .write("master.pgn", "[White \"Model\"]\n\n1. e4 c5 {Remarkable} 1-0\n\n1. d4 *")
        .run(&["index", "master.pgn"]);
    let mut terminal = Terminal::start(&folder, &["view", "--reference", "master.pgn", "-o", "new.pgn"]);
    terminal.wait_for("Model").press("2").wait_for("reference").press("1").press("\x1b").wait_for("play");
    terminal.press("me4\r").wait_for("c5").press("1").wait_for("Remarkable").press("sq").status();
    assert!(folder.read("new.pgn").ends_with("\n1. e4 *\n\n"));
}

#[test]
fn saving_keeps_the_games_that_were_not_selected() {
    let folder = folder_with_lost_game();
    let mut terminal = Terminal::start(&folder, &["view", "a.pgn", "--player", "First", "-o", "a.pgn"]);
    terminal.wait_for("First").press("cNote\rsq").status();
    assert!(folder.read("a.pgn").contains("{Note}") && folder.read("a.pgn").ends_with(UNTOUCHED));
}

#[test]
fn an_edit_that_is_undone_after_a_save_gives_the_old_bytes_back() {
    let folder = folder_with_lost_game();
    let before = folder.read("a.pgn");
    Terminal::start(&folder, &["view", "a.pgn", "-o", "a.pgn"]).wait_for("First").press("cNote\rsusq").status();
    assert_eq!(folder.read("a.pgn"), before);
}

#[test]
fn a_file_that_has_changed_or_holds_other_games_is_not_replaced() {
    let folder = folder_with_lost_game();
    let mut terminal = Terminal::start(&folder, &["view", "a.pgn"]);
    terminal.wait_for("First").press("cNote\r").wait_for("Note");
    folder.write("a.pgn", "1. a3 *").write("b.pgn", "1. b3 *");
    terminal.press("s\r").wait_for("changed").press("S\x15b.pgn\r").wait_for("other").press("qd").status();
    assert_eq!([folder.read("a.pgn"), folder.read("b.pgn")], ["1. a3 *", "1. b3 *"]);
    assert_eq!(folder.list(""), ["a.pgn", "b.pgn", "engine"]);
}

#[test]
fn edits_outlive_an_interrupt_in_a_file_that_is_named() {
    let folder = folder_with_lost_game();
    let mut terminal = Terminal::start(&folder, &["view", "a.pgn"]);
    terminal.wait_for("First").press("cNote\x03").wait_for("a.pgn.recovery").child.wait().unwrap();
    assert!(folder.read("a.pgn.recovery").contains("{Note}"));
    Terminal::start(&folder, &["view", "a.pgn"]).wait_for("a.pgn.recovery").press("Us\rq").status();
    assert!(folder.read("a.pgn").contains("{Note}"));
    assert_eq!(folder.list(""), ["a.pgn", "engine"]);
}

#[test]
fn a_file_is_not_given_a_second_encoding() {
    let folder = Folder::new();
    let games = b"1. e4 *\n\n[White \"R\xe9ti\"]\n\n1. d4 *\n";
    folder.write("a.pgn", games);
    Terminal::start(&folder, &["view", "a.pgn", "-o", "a.pgn"]).wait_for("e4").press("cCafé\rsqd").status();
    assert_eq!(std::fs::read(folder.path("a.pgn")).unwrap(), games);
}
