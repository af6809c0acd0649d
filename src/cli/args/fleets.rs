//! The flags that choose the hidden fleets.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::numbers;
use crate::board::Rules;
use crate::cli::exit::{Exit, Outcome, warn};
use crate::cli::spinner::Spinner;
use crate::fleet::{EVASIVE, Fleets, Placer};
use crate::game::{Dealer, OWN};
use crate::run::{FleetSource, Seed, flags_for};
use crate::text::counted;

#[derive(Args)]
#[command(next_help_heading = "Fleets")]
pub struct FleetArgs {
    /// Any 64-bit number, or 'random'
    #[arg(long, default_value = "0", value_parser = numbers::seed, allow_negative_numbers = true)]
    pub seed: Seed,

    /// How fleets are drawn
    #[arg(long, value_name = "NAME", default_value = "uniform", ignore_case = true)]
    #[arg(value_parser = solo_placer())]
    placer: Placer,

    /// Take the fleets from a file of layouts, ships, grids or JSON; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "placer")]
    pub boards: Option<PathBuf>,

    /// The number of the first row and column, where --boards numbers them
    #[arg(long, value_name = "0|1", requires = "boards")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=1))]
    count_from: Option<u8>,

    /// Follow each of the --boards with its turns and mirror images: 8 in all, or 4 unless square
    #[arg(long, requires = "boards")]
    turn: bool,

    /// Take the fleets from the list of every layout, in its fixed order
    #[arg(long, conflicts_with_all = ["placer", "boards"])]
    exhaustive: bool,
}

/// Parses `--placer`. It recognises `evasive` and `own` only to say that they need a match.
fn solo_placer() -> impl TypedValueParser<Value = Placer> {
    let listed = Placer::ALL.map(|placer| PossibleValue::new(placer.name()));
    let unlisted = [EVASIVE, OWN].map(|name| PossibleValue::new(name).hide(true));
    PossibleValuesParser::new(listed.into_iter().chain(unlisted)).try_map(|name| {
        let placer = Placer::ALL.into_iter().find(|placer| placer.name().eq_ignore_ascii_case(&name));
        placer.ok_or_else(|| {
            format!("it hides only in a match; give tournament or play --versus the entrant {name}/STRATEGY")
        })
    })
}

impl FleetArgs {
    pub fn source(&self) -> FleetSource {
        if let Some(path) = &self.boards {
            let count_from = self.count_from.map(usize::from);
            FleetSource::File { path: path.clone(), count_from, turn: self.turn }
        } else if self.exhaustive {
            FleetSource::Exhaustive
        } else {
            FleetSource::Placer(self.placer)
        }
    }

    pub fn fleets(&self, rules: &Rules) -> Outcome<Fleets> {
        let mut warnings = Vec::new();
        let fleets = self.source().load(rules, Spinner::start, |warning| warnings.push(warning))?;
        warnings.into_iter().for_each(warn);
        Ok(fleets)
    }

    /// The dealer of these fleets. It is an error if they do not include this game.
    pub fn dealer_of(&self, game: u64, rules: &Rules) -> Outcome<Dealer> {
        let fleets = self.fleets(rules)?;
        match fleets.games().filter(|&games| game >= games) {
            Some(games) => Err(Exit::usage(format!(
                "there is no game {game} among {}; give a --game from 0 to {}",
                counted(games, "fleet"),
                games - 1
            ))),
            None => Ok(Dealer::of(fleets, self.seed.draw())),
        }
    }

    /// The flags that give this game again, ready for a shell.
    pub fn flags(&self, dealer: &Dealer, game: u64) -> Vec<String> {
        let mut flags = flags_for(dealer.rules());
        if self.placer != Placer::Uniform {
            flags.push(format!("--placer {}", self.placer));
        }
        if let Some(path) = &self.boards {
            flags.push(format!("--boards {}", shell_words::quote(&path.to_string_lossy())));
        }
        if let Some(base) = self.count_from {
            flags.push(format!("--count-from {base}"));
        }
        if self.turn {
            flags.push("--turn".into());
        }
        if self.exhaustive {
            flags.push("--exhaustive".into());
        }
        flags.push(format!("--seed {} --game {game}", dealer.seed()));
        flags
    }
}
