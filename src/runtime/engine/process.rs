//! An engine's process, which never outlives its owner.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::runtime::io::is_interrupted;

/// Debian puts engines here, which is not on every user's path.
const GAMES_FOLDER: &str = "/usr/games";
const MAX_LINE_BYTES: u64 = 1 << 16;
/// How many of the last lines on standard error are kept, to be shown if the engine dies.
const ERROR_LINES_KEPT: usize = 5;
/// How often a wait checks whether it has been interrupted or cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Why no line came from the engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WaitError {
    Ended,
    TimedOut,
    Interrupted,
}

pub(super) struct Process {
    child: Child,
    lines: Receiver<String>,
    error_lines: Arc<Mutex<VecDeque<String>>>,
    error_reader: Option<JoinHandle<()>>,
    /// Set from another thread to end any wait.
    is_cancelled: Arc<AtomicBool>,
}

fn spawn(program: &Path, arguments: &[String]) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(arguments);
    // In a process group of its own, the engine does not get Ctrl-C, and its children can be killed with it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

/// The lines of a stream. A line that is longer than [`MAX_LINE_BYTES`] is split.
fn lines_of(stream: Option<impl Read>) -> impl Iterator<Item = String> {
    let mut stream = stream.map(BufReader::new);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let len = stream.as_mut()?.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
        (len > 0).then(|| String::from_utf8_lossy(&line).into_owned())
    })
}

impl Process {
    pub fn start(program: &Path, arguments: &[String], is_cancelled: Arc<AtomicBool>) -> io::Result<Self> {
        let mut child = spawn(program, arguments).or_else(|error| {
            let is_bare_name = program.components().count() == 1;
            is_bare_name.then(|| spawn(&Path::new(GAMES_FOLDER).join(program), arguments).ok()).flatten().ok_or(error)
        })?;
        let (sender, lines) = sync_channel(256);
        let mut output = lines_of(child.stdout.take());
        let errors = lines_of(child.stderr.take());
        let mut process = Self { child, lines, error_lines: Arc::default(), error_reader: None, is_cancelled };
        std::thread::Builder::new().spawn(move || output.try_for_each(|line| sender.send(line)))?;
        let error_lines = process.error_lines.clone();
        process.error_reader = Some(std::thread::Builder::new().spawn(move || {
            for line in errors.filter(|line| !line.trim().is_empty()) {
                let Ok(mut kept) = error_lines.lock() else { return };
                if kept.len() == ERROR_LINES_KEPT {
                    kept.pop_front();
                }
                kept.push_back(line.trim().chars().take(200).collect());
            }
        })?);
        Ok(process)
    }

    /// The last lines that an engine which has ended wrote to standard error.
    pub fn last_error_lines(&self) -> Vec<String> {
        // A program that the engine has started may keep the pipe open, so the wait is short.
        let deadline = Instant::now() + 4 * POLL_INTERVAL;
        while self.error_reader.as_ref().is_some_and(|reader| !reader.is_finished()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.error_lines.lock().map(|lines| lines.iter().cloned().collect()).unwrap_or_default()
    }

    /// Errors are ignored, because if the engine has ended, the wait for its answer will report that.
    pub fn send(&mut self, lines: &str) {
        if let Some(input) = &mut self.child.stdin {
            let _ = input.write_all(format!("{lines}\n").as_bytes());
        }
    }

    pub fn line(&mut self, deadline: Instant) -> Result<String, WaitError> {
        loop {
            if is_interrupted() || self.is_cancelled.load(Ordering::Relaxed) {
                return Err(WaitError::Interrupted);
            }
            let left = deadline.checked_duration_since(Instant::now()).ok_or(WaitError::TimedOut)?;
            match self.lines.recv_timeout(left.min(POLL_INTERVAL)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => return Err(WaitError::Ended),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        self.child.stdin = None;
        // The engine's output closes when it exits, so this waits briefly for it to quit.
        let deadline = Instant::now() + Duration::from_millis(300);
        while deadline.checked_duration_since(Instant::now()).is_some_and(|left| self.lines.recv_timeout(left).is_ok())
        {
        }
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
