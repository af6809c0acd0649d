//! Boards and results as text.

pub(super) mod board;
mod csv;
mod experiment;
mod figures;
pub(super) mod table;
mod tournament;

use std::io::{self, Write};

use serde::Serialize;

pub(super) use self::figures::percent;
use super::args::Printing;
use super::exit::Outcome;
use crate::report::{Document, json};

/// A kind of result that can be shown.
pub(super) trait Shown: Document {
    fn print(&self, printing: Printing) -> Outcome;

    fn warn_of_failures(&self);
}

pub(super) fn print_json(value: &impl Serialize) -> Outcome {
    print_plain(&json::to_text(value))
}

pub(super) fn print_plain(text: &str) -> Outcome {
    Ok(io::stdout().lock().write_all(text.as_bytes())?)
}
