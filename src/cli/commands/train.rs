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

    /// Fit one side of guarded instead
    #[arg(long, value_name = "SIDE", conflicts_with = "family")]
    guarded: Option<Side>,

    /// Games of self-play
    #[arg(long, value_name = "N", value_parser = numbers::games)]
    games: u64,

    /// Where to write the weights, as they improve
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Strategy,
    Placer,
}

impl Train {
    pub fn run(self) -> Outcome {
        let report = |Progress { games, mean_shots, error, weights }| {
            note(format!(
                "{}: {mean_shots:.2} shots in training, error {error:.3}",
                counted(games, "game")
            ));
            std::fs::write(&self.output, weights).map_err(|error| {
                Exit::failed(format!("cannot write {}: {error}", name_of(&self.output)))
            })
        };
        match self.guarded {
            None => train(self.family, self.games, report),
            Some(Side::Strategy) => shooter::train(self.games, report),
            Some(Side::Placer) => placer::train(self.games, report),
        }
    }
}
