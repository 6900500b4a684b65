//! The options that set up an engine.

use std::path::PathBuf;

use crate::runtime::engine::{Limit, Purpose, Settings};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// A UCI engine, such as stockfish: its name or its path
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<PathBuf>,

    /// Pass the engine an argument, such as --uci; repeat it for more
    #[arg(long = "engine-arg", value_name = "ARG", requires = "engine", allow_hyphen_values = true)]
    arguments: Vec<String>,

    /// Search so many nodes in each position [default: 100000; view searches on to depth 40]
    #[arg(long, value_name = "N", requires = "engine")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Search each position to this depth, in place of --nodes
    #[arg(long, value_name = "N", requires = "engine", conflicts_with = "nodes")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=250))]
    depth: Option<u32>,

    /// Search each position for so many milliseconds; the output then varies from run to run
    #[arg(long, value_name = "MS", requires = "engine", conflicts_with_all = ["nodes", "depth"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    movetime: Option<u64>,

    /// Set an option of the engine; repeat it for more
    #[arg(long = "option", value_name = "NAME=VALUE", requires = "engine", value_parser = parse_option)]
    options: Vec<(String, String)>,
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|_| !text.contains(char::is_control)).ok_or("give NAME=VALUE, such as Hash=64")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl EngineArgs {
    pub fn settings(&self, purpose: Purpose) -> Option<Settings> {
        self.settings_with(purpose, Limit::Nodes(100_000))
    }

    /// `usual` is the limit if the user has given none.
    pub fn settings_with(&self, purpose: Purpose, usual: Limit) -> Option<Settings> {
        let other_limit = self.depth.map(Limit::Depth).or(self.movetime.map(Limit::Milliseconds));
        Some(Settings {
            program: self.engine.clone()?,
            arguments: self.arguments.clone(),
            options: self.options.clone(),
            limit: other_limit.or(self.nodes.map(Limit::Nodes)).unwrap_or(usual),
            purpose,
        })
    }
}
