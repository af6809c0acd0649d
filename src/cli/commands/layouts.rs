//! `layouts`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;

use crate::board::Rules;
use crate::cli::args::{FleetArgs, Format, PositionArgs, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome, note};
use crate::cli::spinner::Spinner;
use crate::files::LayoutList;
use crate::fleet::Fleets;
use crate::run::{Experiment, Seed, games_from};

/// Print the fleets that games would use, one a line
#[derive(Args)]
#[command(after_help = "Examples:
  battleship layouts --games 5 --placer edges
  battleship layouts --size 3 --fleet 2 --exhaustive
  echo E5=hit E6=miss | battleship layouts --position - --games 5")]
pub struct Layouts {
    /// How many games' fleets [default: 10000]
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::games)]
    #[arg(conflicts_with = "exhaustive", allow_negative_numbers = true)]
    games: Option<u64>,

    /// Draw from the layouts that fit these shots or this grid, all equally likely; - is standard input
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["placer", "boards", "count_from", "turn", "exhaustive"])]
    position: Option<PathBuf>,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    file: PositionArgs,

    #[command(flatten)]
    fleets: FleetArgs,
}

impl Layouts {
    pub fn run(self) -> Outcome {
        let rules = self.rules.rules()?;
        let fleets = self.fleets(&rules)?;
        let seed = self.fleets.seed.draw();
        let games = games_from(&fleets, self.games)?.unwrap_or(Experiment::DEFAULT_GAMES);
        if self.fleets.seed == Seed::Random {
            note(format!("the seed is {seed}"));
        }
        let mut out = BufWriter::new(io::stdout().lock());
        if self.format == Format::Text {
            for game in 0..games {
                writeln!(out, "{}", rules.notation().write(fleets.layout(seed, game)))?;
            }
        } else {
            LayoutList::new(&fleets, seed, 0..games).write(&mut out)?;
        }
        Ok(out.flush()?)
    }

    fn fleets(&self, rules: &Rules) -> Outcome<Fleets> {
        let Some(path) = &self.position else { return self.fleets.fleets(rules) };
        let position = self.file.read(path, rules)?;
        let _spinner = Spinner::start("Preparing fleets");
        Fleets::fitting(&position).map_err(Exit::usage)
    }
}
