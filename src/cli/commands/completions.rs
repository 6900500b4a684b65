//! The `completions` command, which prints a shell's completion script.

use clap_complete::Shell;

use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::cli::help::examples;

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

pub(super) fn run(arguments: &Arguments, console: &Console, mut whole: clap::Command) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut whole, "chesstool", &mut script);
    console.deliver(None, script)?;
    Ok(Exit::Success)
}
