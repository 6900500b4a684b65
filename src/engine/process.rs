//! An engine's process, which never outlives its owner.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use crate::io::is_interrupted;

/// Debian puts engines here, which is not on every user's path.
const GAMES_FOLDER: &str = "/usr/games";
const LONGEST_LINE: u64 = 1 << 16;
/// How often a wait looks up to see whether it is still wanted.
const GLANCE: Duration = Duration::from_millis(50);

/// Why no line came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Silence {
    Ended,
    TimedOut,
    Interrupted,
}

pub(super) struct Process {
    child: Child,
    lines: Receiver<String>,
    /// Set from another thread to end any wait.
    is_dismissed: Arc<AtomicBool>,
}

fn spawn(program: &Path) -> io::Result<Child> {
    let mut command = Command::new(program);
    // In a group of its own it is spared Ctrl-C, and whatever it starts can be stopped with it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

impl Process {
    pub fn start(program: &Path, is_dismissed: Arc<AtomicBool>) -> io::Result<Self> {
        let mut child = spawn(program).or_else(|error| {
            let is_bare_name = program.components().count() == 1;
            is_bare_name.then(|| spawn(&Path::new(GAMES_FOLDER).join(program)).ok()).flatten().ok_or(error)
        })?;
        let (sender, lines) = sync_channel(256);
        let output = child.stdout.take().map(BufReader::new);
        let process = Self { child, lines, is_dismissed };
        std::thread::Builder::new().spawn(move || {
            let (mut output, mut line) = (output?, Vec::new());
            while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? > 0 {
                sender.send(String::from_utf8_lossy(&line).into_owned()).ok()?;
                line.clear();
            }
            Some(())
        })?;
        Ok(process)
    }

    /// If the engine has gone, the wait for its answer will say so.
    pub fn send(&mut self, lines: &str) {
        if let Some(input) = &mut self.child.stdin {
            let _ = input.write_all(format!("{lines}\n").as_bytes());
        }
    }

    pub fn line(&mut self, deadline: Instant) -> Result<String, Silence> {
        loop {
            if is_interrupted() || self.is_dismissed.load(Ordering::Relaxed) {
                return Err(Silence::Interrupted);
            }
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Silence::TimedOut)?;
            match self.lines.recv_timeout(left.min(GLANCE)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        self.child.stdin = None;
        // Its output ends when it does.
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
