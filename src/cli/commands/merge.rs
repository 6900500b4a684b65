//! The `merge` command, which joins games into trees of variations.

use std::collections::HashSet;
use std::io::Write;

use crate::cli::arguments::{GameArgs, OutputArgs, SkipArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::finding::counted;
use crate::formats::export::{DerivedGame, write_hidden_text};
use crate::game::{Game, Repertoire, with_transpositions_joined};
use crate::pgn::replay::Depth;
use crate::pgn::syntax::{GameResult, means_unknown};
use crate::runtime::pipeline::{InputGame, Job, Needs, Takes};

/// Join the games that share a start into one tree, with all their comments
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "merge chapters/ -o repertoire.pgn",
    "merge games.pgn --player NAME --where 'color = black' --max-plies 16 -o black.pgn",
]))]
pub(crate) struct Arguments {
    /// Keep only the first N plies of each line
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,

    /// Continue each position in one place only, and end the other lines to it with a comment
    #[arg(long)]
    transpositions: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    skips: SkipArgs,

    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let reading = Reading { skips: Some(&arguments.skips), ..Reading::from(&arguments.games) };
    let mut session = Session::open("merge", reading, console)?;
    session.open_rejects(&arguments.skips, arguments.output.path())?;
    let mut out = session.output(arguments.output.path(), Writes::NewGames)?;
    let mut repertoire = Repertoire::default();
    let mut hidden_text = Vec::new();
    // The players of the finished games, as far as it takes to see that they are more than two.
    let mut players = HashSet::new();
    let totals = session.gather(Gather { max_plies: arguments.max_plies }, |batch| {
        hidden_text.extend(batch.hidden_text);
        for game in batch.games.iter().filter(|game| game.game_result() != GameResult::Unknown) {
            let names = ["White", "Black"].into_iter().filter_map(|side| game.tag(side));
            players.extend(
                names
                    .filter(|name| !means_unknown(name.as_bytes()))
                    .map(String::from)
                    .take(3_usize.saturating_sub(players.len())),
            );
        }
        batch.games.into_iter().for_each(|game| repertoire.add(game));
    })?;
    let mut trees = repertoire.into_trees();
    if arguments.transpositions {
        trees = with_transpositions_joined(&trees);
    }
    out.write_all(&hidden_text)?;
    trees.iter().try_for_each(|tree| tree.write_pgn(&mut out))?;
    let exit = session.finish([out], Exit::Success)?;
    let games = totals.selected - totals.skipped;
    let trees = trees.len() as u64;
    let reason = if trees > 1 { ", one for each starting position" } else { "" };
    console.tell(&format!("Merged {} into {}{reason}.", counted(games, "game"), counted(trees, "tree")));
    if players.len() > 2 && arguments.games.selection.player.is_empty() {
        console.tell("These look like separate games. To join files and keep each game whole, use `chesstool dedupe`.");
    }
    Ok(exit)
}

struct Gather {
    max_plies: Option<usize>,
}

#[derive(Default)]
struct Gathered {
    games: Vec<Game>,
    hidden_text: Vec<u8>,
}

impl Job for Gather {
    type Batch = Gathered;

    fn needs(&self) -> Needs {
        Needs { takes: Takes::LegalGames, rewrites_moves: true, ..Needs::new(Depth::Annotations) }
    }

    fn game(&self, batch: &mut Gathered, input: &InputGame<'_>) {
        let game = &input.facts.game;
        self.trailing_text(batch, input);
        let shortened = self.max_plies.map(|plies| DerivedGame::first_plies(game, plies));
        let mut kept = Game::of(&shortened.as_ref().map_or(*game, |shortened| shortened.view(game)));
        if kept.moves().len() < game.history.len() {
            kept.forget_end();
        }
        batch.games.push(kept);
    }

    fn trailing_text(&self, batch: &mut Gathered, input: &InputGame<'_>) {
        write_hidden_text(&mut batch.hidden_text, &input.facts.game);
    }
}
