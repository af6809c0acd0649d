//! `layouts`

use std::io::{self, BufWriter, Write};

use clap::Args;

use crate::cli::args::{FleetArgs, Format, RulesArgs, numbers};
use crate::cli::exit::{Outcome, note};
use crate::files::LayoutList;
use crate::run::{Experiment, Seed, games_from};

/// Print the fleets that games would use, one a line
#[derive(Args)]
#[command(after_help = "Examples:
  battleship layouts --games 5 --placer edges
  battleship layouts --size 3 --fleet 2 --exhaustive")]
pub struct Layouts {
    /// How many games' fleets [default: 10000]
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::games)]
    #[arg(conflicts_with = "exhaustive", allow_negative_numbers = true)]
    games: Option<u64>,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    fleets: FleetArgs,
}

impl Layouts {
    pub fn run(self) -> Outcome {
        let rules = self.rules.rules()?;
        let fleets = self.fleets.fleets(&rules)?;
        let seed = self.fleets.seed.draw();
        let games = games_from(&fleets, self.games)?.unwrap_or(Experiment::DEFAULT_GAMES);
        if self.fleets.seed == Seed::Random {
            note(format!("the seed is {seed}"));
        }
        let mut out = BufWriter::new(io::stdout().lock());
        if self.format == Format::Text {
            for game in 0..games {
                writeln!(out, "{}", fleets.layout(seed, game))?;
            }
        } else {
            LayoutList::new(&fleets, seed, 0..games).write(&mut out)?;
        }
        Ok(out.flush()?)
    }
}
