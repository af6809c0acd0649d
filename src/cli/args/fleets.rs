//! The flags that choose the hidden fleets.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::rules::flags_for;
use crate::board::{Refit, Remedied, Remedy, Rules, Ship};
use crate::cli::advice::advised;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::working::Working;
use crate::files::{BadLine, name_of, read_boards, read_text};
use crate::fleet::{EVASIVE, Fleets, Placer};
use crate::game::{Dealer, OWN};
use crate::text::counted;

const MAX_BOARDS_MEGABYTES: u64 = 1024;
/// How often a refused file is read again in search of rules that fit it.
const MAX_REFITS: usize = 6;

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

    /// Take the fleets from a file of layouts, ships, grids or JSON; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "placer")]
    pub boards: Option<PathBuf>,

    /// The number of the first row and column, where --boards numbers them
    #[arg(long, value_name = "0|1", requires = "boards")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=1))]
    count_from: Option<u8>,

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
        let read = |rules: &Rules| read_boards(&text, rules, self.count_from.map(usize::from));
        let ships = read(rules).map_err(|mut problem| {
            if let Some(Remedy::Refit(refit)) = problem.remedy() {
                let tried = tried(refit, rules, read).unwrap_or_default();
                problem.cause = problem.cause.clone().with_remedy(Remedy::Refit(tried));
            }
            Exit::usage(format!("{}, {}", name_of(path), advised(&problem)))
        })?;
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
        if let Some(base) = self.count_from {
            flags.push(format!("--count-from {base}"));
        }
        if self.exhaustive {
            flags.push("--exhaustive".into());
        }
        flags.push(format!("--seed {} --game {game}", dealer.seed()));
        flags
    }
}

/// The change of rules under which the whole file reads, if this one leads to it. One board suggests
/// a change, and later ones may add to it.
fn tried(
    mut refit: Refit,
    rules: &Rules,
    read: impl Fn(&Rules) -> Result<Vec<Ship>, BadLine>,
) -> Option<Refit> {
    let changed = |refit: &Refit| {
        let (width, height) = refit.size.unwrap_or((rules.width(), rules.height()));
        let changed = Rules::new(width, height, refit.fleet.as_deref().unwrap_or(rules.fleet()));
        Some(changed.ok()?.with_touch(rules.touch() || refit.touch))
    };
    // Ships that share a mark and touch look like longer ones, so the same fleet is likelier.
    let resized = Refit { fleet: None, ..refit.clone() };
    if refit.size.is_some()
        && refit.fleet.is_some()
        && changed(&resized).is_some_and(|rules| read(&rules).is_ok())
    {
        return Some(resized);
    }
    // Mostly single cells are likelier to be numbers or ends that were taken for ships.
    let fleet = refit.fleet.clone().unwrap_or_default();
    if refit == Refit::default()
        || 2 * fleet.iter().filter(|&&length| length == 1).count() > fleet.len()
    {
        return None;
    }
    for _ in 0..MAX_REFITS {
        let Err(problem) = read(&changed(&refit)?) else { return Some(refit) };
        match problem.remedy()? {
            Remedy::CountFrom => return Some(refit),
            Remedy::Refit(more) if more.fleet.is_none() && more != Refit::default() => {
                refit.size = more.size.or(refit.size);
                refit.touch |= more.touch;
            }
            _ => return None,
        }
    }
    None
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
