//! Prints boards and results.

pub(super) mod board;
mod experiment;
pub(super) mod exploit;
pub(super) mod page;
pub(super) mod replay;
pub(super) mod review;
pub(super) mod solve;
mod table;
mod tournament;
mod value;

use std::io::{self, Write};

use serde::Serialize;

pub(super) use self::value::percent;
use super::args::Printing;
use super::exit::Outcome;
use crate::report::{Document, json};

/// A document that the command line can print in each format.
pub(super) trait Printable: Document {
    fn print(&self, printing: Printing) -> Outcome;

    /// Warns on standard error of each strategy that failed a game.
    fn warn_of_failures(&self);
}

pub(super) fn print_json(value: &impl Serialize) -> Outcome {
    print_plain(&json::to_text(value))
}

pub(super) fn print_plain(text: &str) -> Outcome {
    Ok(io::stdout().lock().write_all(text.as_bytes())?)
}

/// For text with colours, which are left out where they cannot be shown.
pub(super) fn print_styled(text: &str) -> Outcome {
    Ok(anstream::stdout().lock().write_all(text.as_bytes())?)
}
