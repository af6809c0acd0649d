//! `compare`

use clap::Args;

use crate::cli::args::{Printing, ReportFormat};
use crate::cli::exit::Outcome;
use crate::cli::run::RunArgs;
use crate::strategy::Catalog;

/// Play several strategies on the same fleets, and say which is better
#[derive(Args)]
#[command(after_help = "Examples:
  battleship compare hunt parity density
  battleship compare density exact --luck --decide 0.1
  battleship compare 'hunt:lattice={step}' -L step 1,2,3 --format markdown")]
pub struct Compare {
    /// Each is [LABEL=]NAME[:key=value,...], exec:COMMAND or hackerrank:COMMAND
    #[arg(required = true, value_name = "STRATEGY")]
    strategies: Vec<String>,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: ReportFormat,

    /// Print every pair as text, even beyond four strategies
    #[arg(long)]
    pairs: bool,

    #[command(flatten)]
    run: RunArgs,
}

impl Compare {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        self.run.run(
            &self.strategies,
            2,
            Printing { format: self.format, pairs: self.pairs },
            catalog,
        )
    }
}
