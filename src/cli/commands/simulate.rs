//! `simulate`

use clap::Args;

use crate::cli::args::{Printing, ReportFormat};
use crate::cli::exit::Outcome;
use crate::cli::run::RunArgs;
use crate::strategy::Catalog;

/// Play seeded games with one strategy, and report the shots to win
#[derive(Args)]
#[command(after_help = "Examples:
  battleship simulate --strategy hunt --games 100000
  battleship simulate --strategy density --announce length --format text
  battleship simulate --strategy optimal --size 3 --fleet 3,2 --exhaustive")]
pub struct Simulate {
    /// [LABEL=]NAME[:key=value,...], exec:COMMAND or hackerrank:COMMAND
    #[arg(long, short)]
    strategy: String,

    /// What to print
    #[arg(long, short, default_value = "json")]
    format: ReportFormat,

    #[command(flatten)]
    run: RunArgs,
}

impl Simulate {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        self.run.run(&[self.strategy], 1, Printing { format: self.format, pairs: false }, catalog)
    }
}
