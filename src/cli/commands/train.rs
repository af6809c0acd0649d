//! `train`, which only a build with the `train` feature has.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::numbers;
use crate::cli::exit::{Exit, Outcome, note};
use crate::files::name_of;
use crate::strategies::lookahead::family::Family;
use crate::strategies::lookahead::train::{Progress, train};
use crate::text::counted;

/// Fit the weights of the strategy lookahead
#[derive(Args)]
#[command(after_help = "Examples:
  battleship train --games 1k --output weights.bin")]
pub struct Train {
    /// The rules that the network is for
    #[arg(long, default_value = "touching")]
    family: Family,

    /// Games of self-play
    #[arg(long, value_name = "N", value_parser = numbers::games)]
    games: u64,

    /// Where to write the weights, as they improve
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

impl Train {
    pub fn run(self) -> Outcome {
        train(self.family, self.games, |Progress { games, mean_shots, error, weights }| {
            note(format!(
                "{}: {mean_shots:.2} shots while exploring, error {error:.3}",
                counted(games, "game")
            ));
            std::fs::write(&self.output, weights).map_err(|error| {
                Exit::failed(format!("cannot write {}: {error}", name_of(&self.output)))
            })
        })
    }
}
