//! Talking to one engine. Nothing that it says is believed until the rules have checked it.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::process::{Process, Silence};
use super::protocol::{Info, Message, OfferedOption, Score, read};
use crate::finding::{excerpt, listed};
use crate::io::defer_interruption;
use crate::query::{Advantage, nearest};
use crate::review::Insight;
use crate::rules::{Move, Position};

const GREETING: Duration = Duration::from_secs(10);
/// For getting ready, and for a search beyond the time that its nodes may take.
const PATIENCE: Duration = Duration::from_secs(20);
/// An engine that is slower must say how many nodes it has done, or it is taken to hang.
const LEAST_NODES_A_SECOND: u64 = 20_000;
/// Readers take a larger score for a mate.
const LARGEST_SCORE: i32 = 20_000;
/// Enough for any repetition that a search could see.
const MOST_PLIES_SENT: usize = 600;

#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub program: PathBuf,
    /// Names and values.
    pub options: Vec<(String, String)>,
    /// For each position.
    pub nodes: u64,
}

pub(crate) struct Engine {
    process: Process,
    settings: Settings,
    /// What it calls itself.
    pub name: String,
    offered: Vec<OfferedOption>,
    is_chess960: bool,
}

impl Engine {
    /// Setting `is_dismissed` ends any wait for it.
    pub fn start(settings: Settings, is_dismissed: Arc<AtomicBool>) -> io::Result<Self> {
        defer_interruption()?;
        let name = settings.program.display().to_string();
        let process = Process::start(&settings.program, is_dismissed).map_err(|error| {
            io::Error::other(match error.kind() {
                io::ErrorKind::NotFound => format!("the engine {name} is not there; install it, or give its path"),
                _ => format!("cannot start the engine {name}: {error}"),
            })
        })?;
        let mut engine = Self { process, settings, name, offered: Vec::new(), is_chess960: false };
        engine.greet()?;
        Ok(engine)
    }

    fn greet(&mut self) -> io::Result<()> {
        self.process.send("uci");
        let deadline = Instant::now() + GREETING;
        loop {
            match read(&self.line(deadline, "uciok")?) {
                Some(Message::Name(name)) if !name.is_empty() => self.name = excerpt(name.as_bytes()),
                Some(Message::Offer(option)) if self.offered.len() < 1000 => self.offered.push(option),
                Some(Message::UciOk) => break,
                _ => {}
            }
        }
        // More threads, or a book, would make its answers differ from run to run.
        for (name, value) in [("Threads", "1"), ("OwnBook", "false")] {
            if self.option(name).is_some() {
                self.set(name, value)?;
            }
        }
        self.settings.options.clone().iter().try_for_each(|(name, value)| self.set(name, value))?;
        self.wait_until_ready()
    }

    fn fault(&self, what: impl std::fmt::Display) -> io::Error {
        io::Error::other(format!("the engine {} {what}", self.settings.program.display()))
    }

    fn line(&mut self, deadline: Instant, awaited: &str) -> io::Result<String> {
        self.process.line(deadline).map_err(|silence| match silence {
            Silence::Ended => self.fault(format_args!("ended before it said {awaited}")),
            Silence::TimedOut => self.fault(format_args!("did not say {awaited} in time, and was stopped")),
            Silence::Interrupted => self.fault("was stopped by an interrupt"),
        })
    }

    fn option(&self, name: &str) -> Option<&OfferedOption> {
        self.offered.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// An engine would pass over a wrong name or number without a word.
    fn set(&mut self, name: &str, value: &str) -> io::Result<()> {
        let Some(OfferedOption { name, range }) = self.option(name) else {
            let names = || self.offered.iter().map(|option| &option.name[..]);
            return Err(self.fault(match nearest(name, names()) {
                Some(near) => format!("has no option {name}; did you mean {near}?"),
                None if self.offered.is_empty() => format!("has no option {name}, nor any other"),
                None => format!("has no option {name}; it has {}", listed(names(), "and")),
            }));
        };
        if let Some(range) = range.as_ref().filter(|range| !value.parse().is_ok_and(|number| range.contains(&number))) {
            return Err(self.fault(format_args!(
                "takes {name} from {} to {}, not {value}",
                range.start(),
                range.end()
            )));
        }
        let command = format!("setoption name {name}{}{value}", if value.is_empty() { "" } else { " value " });
        self.process.send(&command);
        Ok(())
    }

    fn wait_until_ready(&mut self) -> io::Result<()> {
        self.process.send("isready");
        let deadline = Instant::now() + PATIENCE;
        loop {
            match read(&self.line(deadline, "readyok")?) {
                Some(Message::ReadyOk) => return Ok(()),
                Some(Message::RegistrationError) => self.process.send("register later"),
                Some(Message::CopyProtectionError) => return Err(self.fault("says that its copy protection failed")),
                _ => {}
            }
        }
    }

    pub fn can_play(&self, start: &Position) -> bool {
        !start.is_chess960() || self.option("UCI_Chess960").is_some()
    }

    /// Makes it forget earlier games.
    pub fn new_game(&mut self, start: &Position) -> io::Result<()> {
        if !self.can_play(start) {
            return Err(self.fault("does not play Chess960"));
        }
        if std::mem::replace(&mut self.is_chess960, start.is_chess960()) != start.is_chess960() {
            self.set("UCI_Chess960", &start.is_chess960().to_string())?;
        }
        self.process.send("ucinewgame");
        self.wait_until_ready()
    }

    /// `positions` are those of a game so far, of which the last has a legal move; `moves` lie between them.
    pub fn search(&mut self, positions: &[Position], moves: &[Move]) -> io::Result<Insight> {
        let (position, nodes) = (&positions[moves.len()], self.settings.nodes);
        self.process.send(&format!("{}\ngo nodes {nodes}", position_command(positions, moves)));
        let allowed = PATIENCE + Duration::from_secs((nodes / LEAST_NODES_A_SECOND).min(1 << 20));
        let (mut deadline, mut nodes_done, mut best): (_, _, Option<String>) = (Instant::now() + allowed, 0, None);
        let mut has_exact_score = false;
        let chosen = loop {
            let line = self.line(deadline, "bestmove")?;
            let info = match read(&line) {
                Some(Message::BestMove(word)) => break self.legal(position, word)?,
                Some(Message::Info(info)) => info,
                _ => continue,
            };
            if let Some(done) = info.nodes.filter(|&done| done > nodes_done && done < nodes) {
                (deadline, nodes_done) = (Instant::now() + allowed, done);
            }
            if info.score.is_some() && !(info.is_bound && has_exact_score) {
                has_exact_score = !info.is_bound;
                best = Some(line);
            }
        };
        let info = if let Some(Message::Info(info)) = best.as_deref().and_then(read) { info } else { Info::default() };
        let (mut line, mut reached) = (Vec::new(), *position);
        for word in info.line {
            line.push(self.legal(&reached, word)?);
            reached = reached.after(line[line.len() - 1]);
        }
        let line = if line.first() == Some(&chosen) { line } else { vec![chosen] };
        Ok(Insight { advantage: info.score.map(|score| advantage(score, position)), line })
    }

    fn legal(&self, position: &Position, word: &str) -> io::Result<Move> {
        let played = position.parse_uci(word).ok().filter(|played| !played.is_null());
        played.ok_or_else(|| {
            self.fault(format_args!(
                "gave `{}`, which is no legal move in {}",
                excerpt(word.as_bytes()),
                position.fen()
            ))
        })
    }

    pub(super) fn lacks_score(&self, position: &Position) -> io::Error {
        self.fault(format_args!("gave no score for {}", position.fen()))
    }
}

/// With the moves that lead to the position, as far back as the last pass, which no engine takes.
fn position_command(positions: &[Position], moves: &[Move]) -> String {
    let after_pass = moves.iter().rposition(|played| played.is_null()).map_or(0, |pass| pass + 1);
    let first = after_pass.max(moves.len().saturating_sub(MOST_PLIES_SENT));
    let start = &positions[first];
    let is_usual = start.is_usual_start() && !start.is_chess960();
    let mut command = if is_usual { "position startpos".to_owned() } else { format!("position fen {}", start.fen()) };
    command += if first < moves.len() { " moves" } else { "" };
    moves[first..].iter().for_each(|&played| command.extend([" ", &start.uci(played)]));
    command
}

fn advantage(score: Score, position: &Position) -> Advantage {
    let turn = position.turn();
    match score {
        Score::Centipawns(score) => {
            Advantage::Centipawns(turn.pick(1, -1) * score.clamp(-LARGEST_SCORE, LARGEST_SCORE))
        }
        Score::Mate(moves) => Advantage::Mate(if moves > 0 { turn } else { !turn }, moves.unsigned_abs().clamp(1, 999)),
    }
}
