//! The `judge` command, which rules on positions as an arbiter would.

use std::io::{self, Write};

use textwrap::WordSplitter::NoHyphenation;

use crate::chess::rules::History;
use crate::cli::arguments::{GameArgs, OutputArgs, PositionArgs, TextOrJson, or_fen};
use crate::cli::console::{Console, Paint};
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::format_name;
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::scene::{PickScenes, SceneUse, with_moves};
use crate::cli::session::Session;
use crate::finding::counted;
use crate::game::arbiter::Ruling;
use crate::query::PlyChoice;
use crate::runtime::io::{Framing, InOrder, Output};

/// Rule on a position: is the game over, can a draw be claimed, and who can still mate
#[derive(Debug, clap::Args)]
#[command(mut_arg("source", or_fen))]
#[command(after_help = examples(&[
    "judge \"7k/6Q1/8/8/8/8/8/K7 b\"",
    "judge round3.pgn --games 12 --ply 58w",
    "judge --format json positions.fen",
]))]
pub(crate) struct Arguments {
    /// In a game: after so many plies, after a move (12w, 12b), or at the match (match, match-1) [default: the end]
    #[arg(long, value_name = "N")]
    ply: Option<PlyChoice>,

    #[command(flatten)]
    position: PositionArgs,

    /// The most positions to search for each side's mate, at about 120 bytes each
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    nodes: u32,

    /// The format to write [default: by the extension of -o, or text]
    #[arg(long)]
    format: Option<TextOrJson>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

/// How many rulings may be queued for each thread. A hard position takes as long as thousands of easy ones, and the
/// other threads need work in the meantime.
const RULINGS_PER_THREAD: usize = 512;
const TEXT_WIDTH: usize = 80;

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    arguments.games.selection.require_search_for(arguments.ply)?;
    let format = arguments.output.format(arguments.format).unwrap_or(TextOrJson::Text);
    let games = &arguments.games;
    let mut session =
        Session::open_or_typed("judge", &arguments.games.words(), &arguments.position, Reading::from(games), console)?;
    if session.plan().source.framing == Framing::Positions && arguments.ply.is_some() {
        return Err(Failure::new("--ply is for games, and this input has positions; --moves plays on from one"));
    }
    let out = session.output(arguments.output.path(), Writes::Other(&format_name(&format)))?;
    let mut queue = RulingQueue::new(out, format, arguments.nodes, console.paint(arguments.output.path()));
    let onward = |history| with_moves(history, arguments.position.moves.as_deref(), arguments.games.text.lang, console);
    let mut exit = Exit::Success;
    session.run(PickScenes { ply: arguments.ply, purpose: SceneUse::Ruling }, |mut delivery| {
        for mut picked in std::mem::take(&mut delivery.batch) {
            exit = exit.max(picked.explain(&delivery, console));
            let is_position = picked.is_line && !arguments.games.input.lines;
            let game = (!is_position).then(|| (delivery.number_base + picked.number, picked.title(&delivery)));
            let history = picked.scene.and_then(|scene| scene.history.ok());
            queue.add(history.map(onward).transpose()?, game)?;
        }
        Ok::<_, Failure>(())
    })?;
    let (out, undecided) = queue.finish()?;
    if undecided > 0 {
        console
            .tell(&format!("The search ran out of nodes in {}; --nodes allows more.", counted(undecided, "position")));
    }
    session.finish([out], exit)
}

/// The positions that await a ruling. Each is a task of its own, since one may take as long as a whole chunk.
struct RulingQueue {
    out: Output,
    format: TextOrJson,
    nodes: u32,
    paint: Paint,
    /// The text of each ruling, and whether its search was undecided.
    pending: InOrder<(String, bool)>,
    has_written: bool,
    undecided: u64,
}

impl RulingQueue {
    fn new(out: Output, format: TextOrJson, nodes: u32, paint: Paint) -> Self {
        Self { out, format, nodes, paint, pending: InOrder::new(RULINGS_PER_THREAD), has_written: false, undecided: 0 }
    }

    /// Queues a position for a ruling. `game` is its game's number and title. An entry without a position still gets a
    /// blank record in JSON, so that the lines of output stay in step with the input.
    fn add(&mut self, history: Option<History>, game: Option<(u64, String)>) -> io::Result<()> {
        let Self { format, nodes, paint, .. } = *self;
        let done = self.pending.exchange(move || {
            let ruling = history.map(|history| Ruling::new(history, nodes));
            let written = match (format, &ruling) {
                (TextOrJson::Json, _) => {
                    let mut record = ruling.as_ref().map_or_else(Ruling::blank_json, Ruling::json);
                    game.inspect(|(number, _)| record["game"] = (*number).into());
                    format!("{record}\n")
                }
                (TextOrJson::Text, Some(ruling)) => {
                    let heading =
                        game.map(|(_, title)| title).into_iter().chain([ruling.fen()]).map(|line| paint.bold(line));
                    let layout =
                        textwrap::Options::new(TEXT_WIDTH).subsequent_indent("  ").word_splitter(NoHyphenation);
                    let body = ruling.paragraphs().into_iter().map(|paragraph| textwrap::fill(&paragraph, &layout));
                    heading.chain(body).map(|lines| lines + "\n").collect()
                }
                (TextOrJson::Text, None) => String::new(),
            };
            (written, ruling.is_some_and(|ruling| ruling.is_undecided()))
        });
        done.map_or(Ok(()), |done| self.write(done))
    }

    fn write(&mut self, (ruling, is_undecided): (String, bool)) -> io::Result<()> {
        let gap = if self.has_written && self.format == TextOrJson::Text && !ruling.is_empty() { "\n" } else { "" };
        self.has_written |= !ruling.is_empty();
        self.undecided += u64::from(is_undecided);
        write!(self.out, "{gap}{ruling}")
    }

    fn finish(mut self) -> io::Result<(Output, u64)> {
        while let Some(done) = self.pending.pop() {
            self.write(done)?;
        }
        self.out.flush()?;
        Ok((self.out, self.undecided))
    }
}
