use clap::CommandFactory;
use clap_complete::Shell;

use super::examples;
use crate::cli::{Cli, Console, Exit, Outcome};

/// Print a script that completes commands and options in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "completions bash > ~/.local/share/bash-completion/completions/chesstool",
    "completions fish > ~/.config/fish/completions/chesstool.fish",
]))]
pub(crate) struct Arguments {
    /// The shell that will run the script
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "chesstool", &mut script);
    console.deliver(None, script)?;
    Ok(Exit::Success)
}
