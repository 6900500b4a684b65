//! Exit statuses, and the failures that end a command early.

use std::io;
use std::process::ExitCode;

use super::console::Console;
use crate::chess::notation::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Success,
    InputHasErrors,
    JobNotDone,
}

impl Exit {
    pub fn errors_if(has_errors: bool) -> Self {
        if has_errors { Self::InputHasErrors } else { Self::Success }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub(super) type CommandResult = Result<Exit, Failure>;

#[derive(Debug)]
pub(super) enum Failure {
    /// The job cannot be done, for this reason.
    Message(String),
    /// A diagnostic that is ready to print.
    Rendered(String, Exit),
    /// The reader of our output closed the pipe, as `head` does. This counts as success.
    ClosedPipe,
    /// The named command was given no input and would wait for someone to type it, so its help is shown instead.
    NoInput(&'static str),
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    /// The error for overwriting an input with a selection of its games. `remedy` is an extra suggestion for the
    /// message, and may be empty.
    pub fn drops_games(remedy: &str) -> Self {
        Self::new(format!(
            "the input will not be replaced by a selection, which would drop its other games; \
             {remedy}write to another file"
        ))
    }

    /// Gives a diagnostic the exit status of a usage error. This suits a fault in an option that is not the command's
    /// input.
    pub fn into_usage_error(self) -> Self {
        match self {
            Self::Rendered(text, _) => Self::Rendered(text, Exit::JobNotDone),
            other => other,
        }
    }

    /// Prints the failure and returns its exit status. `usage` returns the help of the named command.
    /// The message for a screen that has taken over the terminal. `held` is the console that the work has written to,
    /// whose last message may name the cause.
    #[cfg(feature = "viewer")]
    pub fn in_one_line(self, held: &Console) -> String {
        self.report(held, |_| String::new());
        let messages =
            Vec::from_iter(held.held_messages().iter().map(|own| anstream::adapter::strip_str(own).to_string()));
        let errors = messages.iter().filter_map(|message| message.strip_prefix("error: "));
        Vec::from_iter(errors.take(2)).join("; ")
    }

    pub fn report(self, console: &Console, usage: fn(&str) -> String) -> Exit {
        match self {
            Self::NoInput(command) => Self::Rendered(usage(command), Exit::JobNotDone).report(console, usage),
            Self::Message(message) => {
                console.error(&message);
                Exit::JobNotDone
            }
            Self::Rendered(text, exit) => {
                console.print_to_stderr(text.trim_end());
                exit
            }
            Self::ClosedPipe => Exit::Success,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::Message(error.to_string()) }
    }
}
