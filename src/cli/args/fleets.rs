//! The flags that choose the hidden fleets.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::rules::flags_for;
use crate::board::Rules;
use crate::cli::advice::advised;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::working::Working;
use crate::files::{name_of, read_boards, read_text};
use crate::fleet::{EVASIVE, Fleets, Placer};
use crate::game::{Dealer, OWN};
use crate::text::counted;

const MAX_BOARDS_MEGABYTES: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seed {
    Fixed(u64),
    Random,
}

impl Seed {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match text.parse() {
            Ok(seed) => Ok(Self::Fixed(seed)),
            Err(_) if text.eq_ignore_ascii_case("random") => Ok(Self::Random),
            Err(_) => Err("give a whole number from 0 to 18446744073709551615, or 'random'"),
        }
    }

    /// A random seed is below 2^53, so that JSON readers keep it whole.
    pub fn draw(self) -> u64 {
        match self {
            Self::Fixed(seed) => seed,
            Self::Random => rand::random::<u64>() >> 11,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Fleets")]
pub struct FleetArgs {
    /// Any 64-bit number, or 'random'
    #[arg(long, default_value = "0", value_parser = Seed::parse, allow_negative_numbers = true)]
    pub seed: Seed,

    /// How fleets are drawn
    #[arg(long, value_name = "NAME", default_value = "uniform", ignore_case = true)]
    #[arg(value_parser = solo_placer())]
    placer: Placer,

    /// Take the fleets from a file of layouts, grids or JSON; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "placer")]
    pub boards: Option<PathBuf>,

    /// Take the fleets from the list of every layout, in its fixed order
    #[arg(long, conflicts_with_all = ["placer", "boards"])]
    exhaustive: bool,
}

/// Admits the placers that need an opponent too, unlisted, so as to say where they belong.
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
    pub fn fleets(&self, rules: &Rules) -> Outcome<Fleets> {
        let Some(path) = &self.boards else {
            let _working = Working::on("Preparing fleets");
            return Ok(if self.exhaustive {
                Fleets::exhaustive(rules)
            } else {
                Fleets::drawn(rules, self.placer)
            }?);
        };
        let text = read_text(path, MAX_BOARDS_MEGABYTES)?;
        let _working = Working::on("Reading boards");
        let ships = read_boards(&text, rules)
            .map_err(|problem| Exit::usage(format!("{}, {}", name_of(path), advised(&problem))))?;
        Ok(Fleets::stored(rules, ships))
    }

    /// The dealer, whose games must include this one.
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
        if self.exhaustive {
            flags.push("--exhaustive".into());
        }
        flags.push(format!("--seed {} --game {game}", dealer.seed()));
        flags
    }
}

/// How many games to take: those asked for, which a finite supply must cover, or else all of it.
pub fn games_from(fleets: &Fleets, asked: Option<u64>) -> Outcome<Option<u64>> {
    match (asked, fleets.games()) {
        (Some(asked), Some(supply)) if asked > supply => Err(Exit::usage(format!(
            "--games {asked} is more than the file's {}; leave --games out to play each once",
            counted(supply, "board")
        ))),
        (asked, supply) => Ok(asked.or(supply)),
    }
}
