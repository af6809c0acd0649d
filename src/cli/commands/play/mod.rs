//! `play`

mod placing;
mod solo;
mod turn;
mod versus;

use std::path::Path;

use clap::Args;

use self::turn::{Context, Person};
use self::versus::{First, Options};
use crate::cli::args::{BotArgs, FleetArgs, RulesArgs, numbers};
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Outcome};
use crate::strategy::Catalog;

/// Sink a hidden fleet, alone or in a race against a strategy
#[derive(Args)]
#[command(mut_arg("seed", |seed| seed.default_value("random")))]
#[command(after_help = "Examples:
  battleship play
  battleship play --rules russian --seed 42
  battleship play --versus density --first me
  battleship play --versus evasive/adaptive --match 5")]
pub struct Play {
    /// Play the two-player game against this strategy or bot; PLACER/STRATEGY also says how it hides
    #[arg(long, value_name = "ENTRANT")]
    versus: Option<String>,

    /// Play this many games against an opponent that remembers them [default: 1]
    #[arg(long = "match", value_name = "M", requires = "versus", value_parser = numbers::games)]
    match_games: Option<u64>,

    /// Who fires first in the two-player game; in a match it then alternates [default: me]
    #[arg(long, value_name = "WHO", requires = "versus")]
    first: Option<First>,

    /// A hit earns another shot, as it does by default under russian and gamepigeon-*
    #[arg(long, requires = "versus", overrides_with = "alternate")]
    shoot_again: bool,

    /// Turns alternate, hit or miss, as they do by default under the other presets
    #[arg(long, requires = "versus", overrides_with = "shoot_again")]
    alternate: bool,

    /// Your ships, such as 'A1-A5 C3-F3 H2-H4 B9-D9 J6-J7', to skip placing them
    #[arg(long, value_name = "LAYOUT", requires = "versus")]
    my_fleet: Option<String>,

    /// Hide the fleet of this game of `simulate`, from 0
    #[arg(long, short, value_name = "I", default_value = "0", value_parser = numbers::game)]
    #[arg(allow_negative_numbers = true)]
    game: u64,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    fleets: FleetArgs,

    #[command(flatten)]
    bots: BotArgs,
}

impl Play {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        if self.fleets.boards.as_deref() == Some(Path::new("-")) {
            return Err(Exit::usage(
                "play needs standard input for your shots; put the boards in a file",
            ));
        }
        let rules = self.rules.rules()?;
        let dealer = self.fleets.dealer_of(self.game, &rules)?;
        let games = self.match_games.unwrap_or(1);
        let left = dealer.fleets().games().unwrap_or(u64::MAX) - self.game;
        if games > left.max(1) {
            return Err(Exit::usage(format!(
                "--match {games} needs more fleets than the {left} from game {} on; give a shorter match",
                self.game
            )));
        }
        let resolver = self.bots.resolver(catalog, &rules);
        let context = Context {
            console: Console::new(),
            person: Person::new(&resolver, dealer.seed())?,
            resolver,
            flags: self
                .fleets
                .flags(&dealer, self.game)
                .into_iter()
                .chain(self.bots.flags())
                .collect(),
            dealer,
            number: self.game,
        };
        let Some(entrant) = &self.versus else { return solo::play(context) };
        let first = self.first.unwrap_or(First::Me);
        let shoots_again = self.shoot_again || (self.rules.shoots_again() && !self.alternate);
        let fleet = self.my_fleet.map(|text| self.rules.layout("--my-fleet", &text)).transpose()?;
        let options = Options { entrant, games, first, shoots_again, fleet };
        versus::play(context, options)
    }
}
