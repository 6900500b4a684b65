//! Talking to one engine. Every move that the engine gives is checked against the rules before it is used.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Limit;
use super::process::{Process, WaitError};
use super::protocol::{Message, OfferedOption, OptionKind, read};
use super::search_report::{SearchReport, legal_move};
use crate::chess::rules::{Move, Position};
use crate::finding::{excerpt, listed, nearest};
use crate::runtime::io::defer_interruption;
use crate::tasks::analysis::BestLines;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an engine may take to get ready, and how far a search may overrun the time that its limit allows.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(20);
/// How many earlier plies are sent with a position. This is enough for any repetition that a search could see.
const MAX_PLIES_SENT: usize = 600;

/// A quiet middlegame, in which no engine can stop early because it has a book move or has found a mate.
const TRIAL_POSITION: &str = "r2q1rk1/1b1nbppp/p2ppn2/1p6/3NP1P1/1BN1BP2/PPPQ3P/1K1R3R b - - 0 14";
const MAX_TRIAL_NODES: u64 = 20_000;

/// The options that the user cannot set. UCI leaves them to the program that runs the engine, since only that program
/// knows what it is asking for.
const OWN_OPTIONS: [&str; 2] = ["UCI_Chess960", "UCI_AnalyseMode"];

const TRY_DEPTH: &str = "give it a depth in place of nodes, such as --depth 12";

#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// Names and values.
    pub options: Vec<(String, String)>,
    pub limit: Limit,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Analysis,
    Play,
}

/// What came of one search.
pub(crate) struct SearchResult {
    pub chosen: Move,
    /// What the engine has found, which is at least one line.
    pub found: BestLines,
}

pub(crate) struct Engine {
    process: Process,
    settings: Settings,
    /// The name that the engine gives itself.
    pub name: String,
    offered: Vec<OfferedOption>,
    is_chess960: bool,
}

impl Engine {
    /// Starts the engine and sets its options. Setting `is_cancelled` ends any wait for the engine.
    pub fn start(settings: Settings, is_cancelled: Arc<AtomicBool>) -> io::Result<Self> {
        defer_interruption()?;
        let name = settings.program.display().to_string();
        let process = Process::start(&settings.program, &settings.arguments, is_cancelled).map_err(|error| {
            io::Error::other(match error.kind() {
                io::ErrorKind::NotFound => format!("the engine {name} is not there; install it, or give its path"),
                _ => format!("cannot start the engine {name}: {error}"),
            })
        })?;
        let mut engine = Self { process, settings, name, offered: Vec::new(), is_chess960: false };
        engine.handshake()?;
        engine.set_options()?;
        engine.require_search_by_nodes()?;
        Ok(engine)
    }

    fn handshake(&mut self) -> io::Result<()> {
        self.process.send("uci");
        let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
        loop {
            let line = self.process.line(deadline).map_err(|cause| {
                self.no_answer(
                    cause,
                    "uciok",
                    "; if it needs an argument to speak UCI, pass one, such as --engine-arg=--uci",
                )
            })?;
            match read(&line) {
                Some(Message::Name(name)) if !name.is_empty() => self.name = excerpt(name.as_bytes()),
                Some(Message::Offer(option)) if self.offered.len() < 1000 => self.offered.push(option),
                Some(Message::UciOk) => return Ok(()),
                _ => {}
            }
        }
    }

    fn set_options(&mut self) -> io::Result<()> {
        let is_analysis = self.settings.purpose == Purpose::Analysis;
        // More threads, or an opening book, would make the engine's answers differ from run to run.
        let usual = [
            ("Threads", "1"),
            ("OwnBook", "false"),
            ("UCI_Chess960", "false"),
            ("UCI_AnalyseMode", if is_analysis { "true" } else { "false" }),
        ];
        for (name, value) in usual {
            if self.option(name).is_some_and(|option| option.accepted(value).is_ok()) {
                self.set(name, value)?;
            }
        }
        for (name, value) in self.settings.options.clone() {
            if !OWN_OPTIONS.iter().any(|own| own.eq_ignore_ascii_case(&name)) {
                self.set(&name, &value)?;
            }
        }
        self.wait_until_ready()
    }

    /// Fails if the engine answers a trial `go nodes` at once. Some engines then search only one ply, and their scores
    /// would be mistaken for real analysis.
    fn require_search_by_nodes(&mut self) -> io::Result<()> {
        let is_weakened = self.settings.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("UCI_LimitStrength"));
        let (Limit::Nodes(nodes), false) = (self.settings.limit, is_weakened) else { return Ok(()) };
        let nodes = nodes.min(MAX_TRIAL_NODES);
        let position = Position::from_fen(TRIAL_POSITION).map_err(io::Error::other)?;
        self.new_game(&position)?;
        let (_, report) = self.listen_to_search(&[position], &[], Limit::Nodes(nodes))?;
        let is_hasty = match report.nodes {
            Some(done) => done < nodes / 20,
            None => report.depth == 1 && nodes >= 1000,
        };
        if is_hasty {
            return Err(self.fault(format_args!("answers at once when it is asked for {nodes} nodes; {TRY_DEPTH}")));
        }
        Ok(())
    }

    fn fault(&self, what: impl std::fmt::Display) -> io::Error {
        io::Error::other(format!("the engine {} {what}", self.settings.program.display()))
    }

    fn no_answer(&self, cause: WaitError, awaited: &str, advice: &str) -> io::Error {
        match cause {
            WaitError::Ended => {
                let lines = self.process.last_error_lines();
                let last_words =
                    if lines.is_empty() { String::new() } else { format!(", and wrote: {}", lines.join(" | ")) };
                self.fault(format_args!("ended before it said {awaited}{last_words}"))
            }
            WaitError::TimedOut => self.fault(format_args!("did not say {awaited} in time, and was stopped{advice}")),
            WaitError::Interrupted => self.fault("was stopped by an interrupt"),
        }
    }

    fn option(&self, name: &str) -> Option<&OfferedOption> {
        self.offered.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// Sets an option, after checking its name and value, because an engine would silently ignore a wrong one.
    fn set(&mut self, name: &str, value: &str) -> io::Result<()> {
        let Some(option) = self.option(name) else {
            let names = || self.offered.iter().map(|option| &option.name[..]);
            return Err(self.fault(match nearest(name, names()) {
                Some(near) => format!("has no option {name}; did you mean {near}?"),
                None if self.offered.is_empty() => format!("has no option {name}, nor any other"),
                None => format!("has no option {name}; it has {}", listed(names(), "and")),
            }));
        };
        let name = &option.name;
        let value = option
            .accepted(value)
            .map_err(|taken| self.fault(format_args!("takes {taken} for {name}, not `{value}`")))?;
        let command = match option.kind {
            OptionKind::Button => format!("setoption name {name}"),
            _ if value.is_empty() => format!("setoption name {name} value <empty>"),
            _ => format!("setoption name {name} value {value}"),
        };
        self.process.send(&command);
        Ok(())
    }

    fn wait_until_ready(&mut self) -> io::Result<()> {
        self.process.send("isready");
        let deadline = Instant::now() + RESPONSE_TIMEOUT;
        loop {
            let line = self.process.line(deadline).map_err(|cause| self.no_answer(cause, "readyok", ""))?;
            match read(&line) {
                Some(Message::ReadyOk) => return Ok(()),
                Some(Message::RegistrationError) => self.process.send("register later"),
                Some(Message::CopyProtectionError) => return Err(self.fault("says that its copy protection failed")),
                _ => {}
            }
        }
    }

    /// Returns whether the engine can give that many lines. A number that the user has set with an option stands.
    pub fn ask_for_lines(&mut self, lines: u8) -> io::Result<bool> {
        const NAME: &str = "MultiPV";
        let lines = lines.to_string();
        if self.settings.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(NAME)) {
            return Ok(true);
        }
        let is_offered = self.option(NAME).is_some_and(|option| option.accepted(&lines).is_ok());
        if is_offered { self.set(NAME, &lines).map(|()| true) } else { Ok(false) }
    }

    /// Searches as [`Self::search`] does, but for someone who is watching. `watch` is called every few hundredths of a
    /// second, with the lines so far if they have changed, and returns whether the search is still wanted.
    #[cfg(feature = "viewer")]
    pub fn think(
        &mut self,
        positions: &[Position],
        moves: &[Move],
        mut watch: impl FnMut(Option<BestLines>) -> bool,
    ) -> io::Result<()> {
        const GLANCE: Duration = Duration::from_millis(25);
        const STOP_TIMEOUT: Duration = Duration::from_secs(5);
        let position = &positions[moves.len()];
        self.process.send(&format!("{}\n{}", position_command(positions, moves), self.settings.limit.command()));
        let mut report = SearchReport::new(*position);
        loop {
            let deadline = Instant::now() + GLANCE;
            let mut has_news = false;
            loop {
                let line = match self.process.line(deadline) {
                    Ok(line) => line,
                    Err(WaitError::TimedOut) => break,
                    Err(cause) => return Err(self.no_answer(cause, "bestmove", "")),
                };
                match read(&line) {
                    Some(Message::BestMove(word)) => {
                        watch(legal_move(position, word).map(|chosen| report.into_lines(chosen)));
                        return Ok(());
                    }
                    Some(Message::Info(info)) => report.add(&info),
                    _ => continue,
                }
                has_news = true;
            }
            if !watch(has_news.then(|| report.lines_so_far()).flatten()) {
                break;
            }
        }
        self.process.send("stop");
        let deadline = Instant::now() + STOP_TIMEOUT;
        loop {
            let line = self.process.line(deadline).map_err(|cause| self.no_answer(cause, "bestmove", ""))?;
            if matches!(read(&line), Some(Message::BestMove(_))) {
                return Ok(());
            }
        }
    }

    pub fn can_play(&self, start: &Position) -> bool {
        !start.is_chess960() || self.option("UCI_Chess960").is_some()
    }

    /// Starts a new game only if the position needs other rules than the last, so that the engine keeps what it knows.
    #[cfg(feature = "viewer")]
    pub fn prepare_for(&mut self, position: &Position) -> io::Result<()> {
        if position.is_chess960() == self.is_chess960 { Ok(()) } else { self.new_game(position) }
    }

    /// Makes the engine forget earlier games.
    pub fn new_game(&mut self, start: &Position) -> io::Result<()> {
        if !self.can_play(start) {
            return Err(self.fault("does not play Chess960"));
        }
        if std::mem::replace(&mut self.is_chess960, start.is_chess960()) != start.is_chess960() {
            self.set("UCI_Chess960", &start.is_chess960().to_string())?;
        }
        self.process.send("ucinewgame");
        // Not every engine clears its hash table for a new game, and its answers would then depend on earlier games.
        if self.option("Clear Hash").is_some_and(|option| option.kind == OptionKind::Button) {
            self.set("Clear Hash", "")?;
        }
        self.wait_until_ready()
    }

    /// Searches the position after `moves`, which must have a legal move. `positions` holds the position before each of
    /// `moves`, and then the one to search.
    pub fn search(&mut self, positions: &[Position], moves: &[Move]) -> io::Result<SearchResult> {
        let position = &positions[moves.len()];
        let (word, report) = self.listen_to_search(positions, moves, self.settings.limit)?;
        let chosen = legal_move(position, &word).ok_or_else(|| {
            self.fault(format_args!(
                "gave `{}`, which is no legal move in {}",
                excerpt(word.as_bytes()),
                position.fen()
            ))
        })?;
        Ok(SearchResult { chosen, found: report.into_lines(chosen) })
    }

    /// Runs a search. Returns the word after `bestmove`, and what the engine reported before that.
    fn listen_to_search(
        &mut self,
        positions: &[Position],
        moves: &[Move],
        limit: Limit,
    ) -> io::Result<(String, SearchReport)> {
        self.process.send(&format!("{}\n{}", position_command(positions, moves), limit.command()));
        let advice = if matches!(limit, Limit::Nodes(_)) { format!("; {TRY_DEPTH}") } else { String::new() };
        let allowed = RESPONSE_TIMEOUT + limit.time_allowed();
        let mut deadline = Instant::now() + allowed;
        let mut report = SearchReport::new(positions[moves.len()]);
        loop {
            let line = self.process.line(deadline).map_err(|cause| self.no_answer(cause, "bestmove", &advice))?;
            let progress_before = (report.nodes, report.depth);
            match read(&line) {
                Some(Message::BestMove(word)) => return Ok((word.to_owned(), report)),
                Some(Message::Info(info)) => report.add(&info),
                _ => {}
            }
            let nodes = report.nodes.unwrap_or(0);
            if limit.is_ignored_at(nodes) {
                return Err(self.fault(format_args!("searches on and on when it is asked for {limit}{advice}")));
            }
            let has_progressed = match limit {
                Limit::Nodes(_) => report.nodes > progress_before.0,
                _ => (report.nodes, report.depth) > progress_before,
            };
            if has_progressed && limit.is_ahead_of(nodes, report.depth) {
                deadline = Instant::now() + allowed;
            }
        }
    }

    pub(super) fn lacks_score(&self, position: &Position) -> io::Error {
        self.fault(format_args!("gave no score for {}", position.fen()))
    }
}

/// The `position` command, with the moves that lead to the position. They start after the last null move, since engines
/// do not accept one.
fn position_command(positions: &[Position], moves: &[Move]) -> String {
    let after_pass = moves.iter().rposition(|played| played.is_null()).map_or(0, |pass| pass + 1);
    let first = after_pass.max(moves.len().saturating_sub(MAX_PLIES_SENT));
    let start = &positions[first];
    let is_usual = start.is_usual_start() && !start.is_chess960();
    let mut command = if is_usual { "position startpos".to_owned() } else { format!("position fen {}", start.fen()) };
    command += if first < moves.len() { " moves" } else { "" };
    moves[first..].iter().for_each(|&played| command.extend([" ", &start.uci(played)]));
    command
}
