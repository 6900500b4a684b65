//! The `sort` command, which orders games by their fields.

use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::reports::parse_field;
use crate::cli::session::Session;
use crate::formats::import::LeastRow;
use crate::pgn::replay::Depth;
use crate::query::{Field, Value};
use crate::runtime::io::{KeyedGames, Sorter};
use crate::runtime::pipeline::{Copies, InputGame, Job, Needs, Places};

/// Put games in order of their fields
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["sort games.pgn --by Date,Round -o games.pgn", "sort games.pgn --by -elo"]))]
pub(crate) struct Arguments {
    /// The fields to sort by; a - before one reverses it. Ties keep their order
    #[arg(long, required = true, value_name = "FIELDS", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = parse_key)]
    by: Vec<SortKey>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, Clone)]
struct SortKey {
    field: Field,
    descending: bool,
}

/// Parses a field that has one value for each game, which rules out `player`.
pub(super) fn parse_single_field(name: &str) -> Result<Field, String> {
    let field = parse_field(name)?;
    if field.is_player() { Err("a game has two players; use White, Black or opponent".to_owned()) } else { Ok(field) }
}

fn parse_key(text: &str) -> Result<SortKey, String> {
    let reversed = text.trim().strip_prefix('-');
    Ok(SortKey { field: parse_single_field(reversed.unwrap_or(text))?, descending: reversed.is_some() })
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let mut session = Session::open("sort", &arguments.games, console)?;
    let mut writer = session.game_output(&arguments.output, Writes::Copies)?;
    let is_partial = session.plan().selection.is_partial();
    if session.is_in_place() && is_partial {
        return Err(Failure::drops_games(""));
    }
    let limit = session.take_limit();
    let mut sorter = Sorter::new();
    session.run(MakeSortKeys { by: arguments.by.clone(), keeps_trailing_text: !is_partial }, |mut delivery| {
        delivery.batch.entries().try_for_each(|(key, entry)| sorter.add(key, entry, delivery.overflow.take()))
    })?;
    sorter.drain(limit.unwrap_or(u64::MAX), |game| writer.write_one(game.text, game.provenance, game.overflow))?;
    session.finish([writer.output], Exit::Success)
}

struct MakeSortKeys {
    by: Vec<SortKey>,
    keeps_trailing_text: bool,
}

impl Job for MakeSortKeys {
    type Batch = KeyedGames;

    fn needs(&self) -> Needs {
        Needs {
            copies: Copies::Selected,
            places: Places::Offsets,
            least_row: LeastRow::Result,
            ..Needs::new(Depth::Skim).with_fields(self.by.iter().map(|key| key.field.clone()))
        }
    }

    fn game(&self, batch: &mut KeyedGames, input: &InputGame<'_>) {
        batch.push(input.bytes(), input.provenance(), |out| {
            for key in &self.by {
                for field in key.field.ordered_by().iter().map(|&computed| Field::Computed(computed)) {
                    field.write_sort_key(out, &input.facts.value(&field), key.descending);
                }
                let value = input.facts.value(&key.field);
                if let Value::Text(text) = &value {
                    input.facts.to_be_compared(text);
                }
                key.field.write_sort_key(out, &value, key.descending);
            }
        });
    }

    fn trailing_text(&self, batch: &mut KeyedGames, input: &InputGame<'_>) {
        if self.keeps_trailing_text {
            // This key sorts after that of every game.
            batch.push(input.bytes(), input.provenance(), |out| out.push(u8::MAX));
        }
    }
}
