//! How a command ends, and what it tells the user on the way.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};

pub(super) const INTERRUPTED: u8 = 130;

pub(super) type Outcome<T = ()> = Result<T, Exit>;

#[derive(Debug)]
pub(super) enum Exit {
    /// The reader closed the pipe: a quiet success.
    ClosedPipe,
    /// The run failed.
    Failed(String),
    /// Bad arguments, or a bad input file.
    Usage(String),
    Arguments(clap::Error),
    Interrupted,
}

impl Exit {
    pub fn failed(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }
}

/// For writes to standard output only. An error on a file gets its own message where it arises.
impl From<io::Error> for Exit {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => {
                Self::failed(format!("cannot write to standard output: {error}; send it elsewhere"))
            }
        }
    }
}

/// Prints the error, if there is one, and returns the exit code.
pub(super) fn conclude(outcome: Outcome) -> u8 {
    let error = |message, code| {
        tell("error", AnsiColor::Red, message);
        code
    };
    match outcome.and_then(|()| Ok(io::stdout().flush()?)) {
        Ok(()) | Err(Exit::ClosedPipe) => 0,
        Err(Exit::Failed(message)) => error(message, 1),
        Err(Exit::Usage(message)) => error(message, 2),
        Err(Exit::Arguments(explanation)) => {
            let _ = explanation.print();
            2
        }
        Err(Exit::Interrupted) => INTERRUPTED,
    }
}

pub(super) fn warn(message: impl Display) {
    tell("warning", AnsiColor::Yellow, message);
}

pub(super) fn note(message: impl Display) {
    tell("note", AnsiColor::Cyan, message);
}

/// A failure to write to standard error is ignored, because there is nowhere to report it.
fn tell(label: &str, colour: AnsiColor, message: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}
