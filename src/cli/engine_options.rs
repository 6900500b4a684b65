//! The options that set up an engine.

use std::path::PathBuf;

use crate::engine::Settings;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// A UCI engine, such as stockfish: its name or its path
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<PathBuf>,

    /// How many nodes it searches in each position
    #[arg(long, value_name = "N", default_value_t = 100_000, requires = "engine")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,

    /// Set one of its options; repeat it for more
    #[arg(long = "option", value_name = "NAME=VALUE", requires = "engine", value_parser = parse_option)]
    options: Vec<(String, String)>,
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|_| !text.contains(char::is_control)).ok_or("give NAME=VALUE, such as Hash=64")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl EngineArgs {
    pub fn settings(&self) -> Option<Settings> {
        Some(Settings { program: self.engine.clone()?, options: self.options.clone(), nodes: self.nodes })
    }
}
