//! The `chesstool` command.

fn main() -> std::process::ExitCode {
    chesstool::run_command_line()
}
