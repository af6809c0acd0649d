//! `train`, which only a build with the `train` feature has.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::args::numbers;
use crate::cli::exit::{Exit, Outcome, note};
use crate::files::name_of;
use crate::strategies::guarded::train::{placer, shooter};
use crate::strategies::lookahead::family::Family;
use crate::strategies::lookahead::train::{Progress, train};
use crate::text::counted;

/// Fit the weights of lookahead or guarded
#[derive(Args)]
#[command(after_help = "Examples:
  battleship train --games 1k --output weights.bin
  battleship train --guarded placer --games 10k --output weights.bin")]
pub struct Train {
    /// The rules that the network of lookahead is for
    #[arg(long, default_value = "touching")]
    family: Family,

    /// Fit one table of guarded instead
    #[arg(long, value_name = "TABLE", conflicts_with = "family")]
    guarded: Option<Table>,

    /// Games of self-play
    #[arg(long, value_name = "N", value_parser = numbers::games)]
    games: u64,

    /// Where to write the weights, as they improve
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// The strategy's table for ships that may touch
    Touching,
    /// The strategy's table for ships that may not
    Apart,
    /// The placer's table
    Placer,
}

impl Train {
    pub fn run(self) -> Outcome {
        let report = |Progress { games, mean_shots, error, weights }| {
            let error = Option::map_or(error, String::new(), |error| format!(", error {error:.3}"));
            note(format!("{}: {mean_shots:.2} shots in training{error}", counted(games, "game")));
            std::fs::write(&self.output, weights).map_err(|error| {
                Exit::failed(format!("cannot write {}: {error}", name_of(&self.output)))
            })
        };
        match self.guarded {
            None => train(self.family, self.games, report),
            Some(Table::Touching) => shooter::train(true, self.games, report),
            Some(Table::Apart) => shooter::train(false, self.games, report),
            Some(Table::Placer) => placer::train(self.games, report),
        }
    }
}
