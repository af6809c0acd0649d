//! Reads the file of `--position`.

use std::path::Path;

use clap::Args;

use crate::board::Rules;
use crate::cli::exit::{Exit, Outcome, note};
use crate::cli::spinner::Spinner;
use crate::files::{Reading, ShotMarks, name_of, read_position, read_text};
use crate::inference::Position;
use crate::run::explain;

const MAX_MEGABYTES: u64 = 1;

#[derive(Args)]
pub struct PositionArgs {
    /// The marks that --position has for unshot, miss, hit or sunk, such as miss=-,hit=X
    #[arg(long, value_name = "MEANING=MARK,...", requires = "position", help_heading = "Notation")]
    marks: Vec<String>,
}

impl PositionArgs {
    pub fn read(&self, path: &Path, rules: &Rules) -> Outcome<Position> {
        let mut marks = ShotMarks::default();
        if !self.marks.is_empty() {
            marks = self
                .marks
                .join(",")
                .parse()
                .map_err(|why| Exit::usage(format!("--marks: {why}")))?;
        }
        let name = name_of(path);
        let text = read_text(path, MAX_MEGABYTES)?;
        let spinner = Spinner::start("Reading the position");
        let reading = read_position(&text, rules, &marks);
        drop(spinner);
        let Reading { position, notes } =
            reading.map_err(|error| Exit::usage(format!("{name}, {}", explain(&error))))?;
        for each in notes {
            note(explain(&each.after(&name)));
        }
        if text.trim().is_empty() {
            note(format!("{name} holds no shot, so the position is empty"));
        }
        Ok(position)
    }
}
