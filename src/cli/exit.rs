//! Exit statuses, and the failures that end a command early.

use std::io;
use std::process::ExitCode;

use super::Console;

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

#[derive(Debug)]
pub(super) enum Failure {
    /// The job cannot be done, for this reason.
    Message(String),
    /// A diagnostic that is ready to print.
    Rendered(String, Exit),
    /// Whoever read our output has all that they want.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    /// For a fault in an option that is not the command's input.
    pub fn into_usage_error(self) -> Self {
        match self {
            Self::Rendered(text, _) => Self::Rendered(text, Exit::JobNotDone),
            other => other,
        }
    }

    pub fn report(self, console: &Console) -> Exit {
        match self {
            Self::Message(message) => {
                console.error(&message);
                Exit::JobNotDone
            }
            Self::Rendered(text, exit) => {
                console.print_aside(text.trim_end());
                exit
            }
            Self::ClosedPipe => Exit::Success,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::Message(error.to_string()) }
    }
}
