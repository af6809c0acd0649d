//! `merge`

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{Printing, ReportFormat};
use crate::cli::exit::{Outcome, warn};
use crate::cli::render::Printable;
use crate::files::name_of;
use crate::report::{self, Kind, Report, TournamentReport};
use crate::run::{OutputFile, check_output_name, parse_reports, read_results};

/// Join the results of shards, or turn one result into another format
#[derive(Args)]
#[command(after_help = "Examples:
  battleship simulate --strategy hunt --shard 1/2 --output part-1.json
  battleship simulate --strategy hunt --shard 2/2 --output part-2.json
  battleship merge part-1.json part-2.json --format text")]
pub struct Merge {
    /// JSON results, in any order; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Accept missing games, and mark the result incomplete
    #[arg(long)]
    partial: bool,

    /// What to print
    #[arg(long, short, default_value = "json")]
    format: ReportFormat,

    /// Print every pair as text, even beyond four strategies; a tournament's in CSV too
    #[arg(long)]
    pairs: bool,

    /// Also keep the JSON result in this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Merge {
    pub fn run(self) -> Outcome {
        let first = read_results(&self.files[0])?;
        match report::kind_of(&first) {
            Some(Kind::Tournament) => self.merge::<TournamentReport>(&first),
            _ => self.merge::<Report>(&first),
        }
    }

    /// The first file's text is given, since standard input can be read only once.
    fn merge<D: Printable>(&self, first: &str) -> Outcome {
        let mut parts: Vec<(String, D)> = Vec::new();
        for (index, path) in self.files.iter().enumerate() {
            let text = if index == 0 { first } else { &read_results(path)? };
            parts.extend(
                parse_reports(text, path)?.into_iter().map(|report| (name_of(path), report)),
            );
        }
        let merged = report::merge(&parts, self.partial)?;
        if !merged.is_complete() {
            warn("some games are missing, so the result is marked incomplete");
        }
        if let Some(path) = &self.output {
            check_output_name(path)?;
            for warning in OutputFile::open(path)?.save_whole(&merged)? {
                warn(warning);
            }
        }
        merged.print(Printing::new(self.format, self.pairs))
    }
}
