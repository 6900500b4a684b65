//! Standard output and standard error, with their colours and the progress bar that shares them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::finding::{Severity, counted, printable};
use crate::runtime::io::Output;

/// The progress bar appears only after this long, so that a short job shows none.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

/// No more games than this are named for one reason, so that a rare reason is not buried under a common one.
const MAX_NAMED_GAMES: u64 = 5;

/// Styles text for a stream. The flag says whether that stream takes colour.
#[derive(Debug, Clone, Copy)]
pub(super) struct Paint(pub bool);

impl Paint {
    pub fn with(self, style: Style, text: impl Display) -> String {
        if self.0 { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn bold(self, text: impl Display) -> String {
        self.with(Style::new().bold(), text)
    }

    pub fn severity(self, severity: Severity, text: impl Display) -> String {
        let color = match severity {
            Severity::Error => AnsiColor::BrightRed,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::BrightGreen,
        };
        self.with(color.on_default().bold(), text)
    }
}

pub(super) struct Console {
    pub is_quiet: bool,
    progress: ProgressBar,
    /// Lines for standard error that are held back while the viewer fills the terminal. With `None`, lines are printed
    /// at once.
    held: Option<Mutex<Vec<String>>>,
    /// How many games have been met for each reason to name a game.
    named_games: Mutex<BTreeMap<String, u64>>,
}

impl Console {
    pub fn new(color: clap::ColorChoice, is_quiet: bool) -> Self {
        match color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        }
        .write_global();
        Self { is_quiet, progress: ProgressBar::hidden(), held: None, named_games: Mutex::default() }
    }

    #[cfg(feature = "viewer")]
    pub fn holding_messages() -> Self {
        Self {
            is_quiet: false,
            progress: ProgressBar::hidden(),
            held: Some(Mutex::default()),
            named_games: Mutex::default(),
        }
    }

    #[cfg(feature = "viewer")]
    pub fn held_messages(&self) -> Vec<String> {
        self.held.as_ref().and_then(|held| Some(held.lock().ok()?.clone())).unwrap_or_default()
    }

    /// The styling for data that goes to `path`, or to standard output if there is no path.
    pub fn paint(&self, path: Option<&Path>) -> Paint {
        Paint(if path.is_some() {
            ColorChoice::global() == ColorChoice::Always
        } else {
            AutoStream::choice(&io::stdout()) != ColorChoice::Never
        })
    }

    pub fn stderr_paint(&self) -> Paint {
        Paint(AutoStream::choice(&io::stderr()) != ColorChoice::Never)
    }

    /// Opens the file at `path`, or standard output if there is no path.
    pub fn output(&self, path: Option<&Path>) -> io::Result<Output> {
        match path {
            Some(path) => Output::file(path),
            None if io::stdout().is_terminal() => Ok(Output::stream(TerminalOutput(self.progress.clone()))),
            None => Ok(Output::stream(BufWriter::with_capacity(1 << 16, io::stdout()))),
        }
    }

    /// Writes all of a command's data at once.
    pub fn deliver(&self, path: Option<&Path>, data: impl AsRef<[u8]>) -> io::Result<()> {
        let mut output = self.output(path)?;
        output.write_all(data.as_ref())?;
        output.commit()
    }

    /// Prints a line on standard error. A failure is ignored, since there is nowhere left to report it.
    pub fn print_to_stderr(&self, line: &str) {
        match &self.held {
            Some(held) => _ = held.lock().map(|mut held| held.push(line.to_owned())),
            None => self.progress.suspend(|| _ = anstream::stderr().write_all(format!("{line}\n").as_bytes())),
        }
    }

    pub fn error(&self, message: &str) {
        self.complain(Severity::Error, message);
    }

    pub fn warning(&self, message: &str) {
        self.complain(Severity::Warning, message);
    }

    fn complain(&self, severity: Severity, message: &str) {
        self.print_to_stderr(&format!("{}: {}", self.stderr_paint().severity(severity, severity), printable(message)));
    }

    /// Prints a count or a summary on standard error, unless `--quiet` was given.
    pub fn tell(&self, message: &str) {
        if !self.is_quiet {
            self.print_to_stderr(&printable(message));
        }
    }

    /// Counts a game that has a problem, and returns whether it is one of the first few with that problem, which are
    /// named. `problem` must read well after "12 more games".
    pub fn should_name_game(&self, problem: &str) -> bool {
        let mut named_games = self.named_games.lock().unwrap_or_else(PoisonError::into_inner);
        let count = named_games.entry(problem.to_owned()).or_default();
        *count += 1;
        *count <= MAX_NAMED_GAMES
    }

    /// Says how many games were not named, for each problem.
    pub fn count_unnamed_games(&self) {
        let named_games = std::mem::take(&mut *self.named_games.lock().unwrap_or_else(PoisonError::into_inner));
        for (problem, count) in named_games.into_iter().filter(|(_, count)| *count > MAX_NAMED_GAMES) {
            self.warning(&format!("and {} {problem}", counted(count - MAX_NAMED_GAMES, "more game")));
        }
    }

    pub fn start_progress(&self, total_bytes: Option<u64>) {
        let template = match total_bytes {
            Some(_) => "{wide_bar} {percent:>3}%  {msg}  {decimal_bytes_per_sec}  {eta} left",
            None => "{spinner} {msg}  {decimal_bytes}  {decimal_bytes_per_sec}",
        };
        self.restart_progress(template, total_bytes.unwrap_or(0));
    }

    /// Starts a progress bar for work that is measured in steps rather than in bytes of input.
    pub fn start_counting(&self, steps: Option<u64>) {
        let template = match steps {
            Some(_) => "{wide_bar} {percent:>3}%  {msg}  {eta} left",
            None => "{spinner} {msg}  {elapsed}",
        };
        self.restart_progress(template, steps.unwrap_or(0));
    }

    fn restart_progress(&self, template: &str, length: u64) {
        self.progress.reset();
        self.progress
            .set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        self.progress.set_length(length);
    }

    /// Whether anybody would see a progress bar.
    pub fn shows_progress(&self) -> bool {
        !self.is_quiet && io::stderr().is_terminal()
    }

    /// Moves the bar to `position`, with a count of the things that are done beside it.
    pub fn show_progress(&self, position: u64, count: u64, noun: &str) {
        if self.is_quiet || self.held.is_some() || self.progress.elapsed() < PROGRESS_DELAY {
            return;
        }
        if self.progress.is_hidden() {
            // This target draws nothing unless standard error is a terminal.
            self.progress.set_draw_target(ProgressDrawTarget::stderr_with_hz(10));
        }
        self.progress.set_message(counted(count, noun));
        self.progress.set_position(position);
    }

    pub fn hide_progress(&self) {
        self.progress.finish_and_clear();
        self.progress.set_draw_target(ProgressDrawTarget::hidden());
    }
}

/// Standard output when it is a terminal. The progress bar is cleared for each write, so that the two do not mix.
struct TerminalOutput(ProgressBar);

impl Write for TerminalOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A Windows console refuses bytes that are not UTF-8, and no terminal shows them.
        let text = String::from_utf8_lossy(bytes);
        self.0.suspend(|| AutoStream::always(io::stdout()).write_all(text.as_bytes())).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
