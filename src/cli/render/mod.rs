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

use std::io::{self, Write};

use serde::Serialize;

pub(super) use self::summary::given_up;
use super::args::{Printing, ReportFormat};
use super::exit::Outcome;
use crate::report::{Report, json};

pub(super) fn print_report(report: &Report, printing: Printing) -> Outcome {
    print_plain(&match printing.format {
        ReportFormat::Json => report.to_json(),
        ReportFormat::Text => summary::text(report, printing.pairs),
        ReportFormat::Markdown => summary::markdown(report),
        ReportFormat::Csv => csv::results(report),
    })
}

pub(super) fn print_json(value: &impl Serialize) -> Outcome {
    print_plain(&json::to_text(value))
}

pub(super) fn print_plain(text: &str) -> Outcome {
    Ok(io::stdout().lock().write_all(text.as_bytes())?)
}
