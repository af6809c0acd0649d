//! Boards and results as text.

pub(super) mod board;
mod csv;
mod details;
mod figures;
mod histogram;
mod pairs;
mod ranking;
mod summary;
pub(super) mod table;
mod tournament;

use std::io::{self, Write};

use serde::Serialize;

pub(super) use self::figures::percent;
use super::args::{Printing, ReportFormat};
use super::exit::{Outcome, warn};
use crate::report::{Document, Report, json};

/// A kind of result that can be shown.
pub(super) trait Shown: Document {
    fn print(&self, printing: Printing) -> Outcome;

    fn warn_of_failures(&self);
}

impl Shown for Report {
    fn print(&self, printing: Printing) -> Outcome {
        let has_notes = matches!(printing.format, ReportFormat::Text | ReportFormat::Markdown);
        if !has_notes && self.stopped_too_soon() {
            warn(summary::UNPROVEN);
        }
        print_plain(&match printing.format {
            ReportFormat::Json => self.to_json(),
            ReportFormat::Text => summary::text(self, printing.pairs),
            ReportFormat::Markdown => summary::markdown(self),
            ReportFormat::Csv => csv::results(self),
        })
    }

    fn warn_of_failures(&self) {
        summary::warn_of_failures(self);
    }
}

pub(super) fn print_json(value: &impl Serialize) -> Outcome {
    print_plain(&json::to_text(value))
}

pub(super) fn print_plain(text: &str) -> Outcome {
    Ok(io::stdout().lock().write_all(text.as_bytes())?)
}
