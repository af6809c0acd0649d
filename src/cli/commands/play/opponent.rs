//! The computer's side of a two-player game or match.

use super::Sitting;
use crate::board::{Observation, Symmetry};
use crate::cli::advice::advised;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::working::Working;
use crate::game::{Entrant, Game, OWN, Seat, Shooter, split_entrant};
use crate::strategy::{Debrief, StrategyError};
use crate::text::{printable, quoted};

pub(super) struct Opponent {
    /// Fit to print.
    pub name: String,
    seat: Seat,
    /// Whether it sees each game turned or mirrored. One that remembers must not.
    is_turned: bool,
    /// This game's shooter, if it is turned.
    turned: Option<Shooter>,
}

impl Opponent {
    pub fn new(sitting: &Sitting<'_>, text: &str, games: u64) -> Outcome<Self> {
        let _working = Working::on("Preparing your opponent");
        let entrant = match split_entrant(text)? {
            (None, _) => Entrant::dealt(sitting.lineup.one(text)?, sitting.dealer.clone()),
            (Some(placer), strategy) if sitting.dealer.fleets().games().is_some() => {
                return Err(Exit::usage(format!(
                    "the placer {} cannot hide fleets that --boards or --exhaustive gives; leave \
                     that flag out, or play --versus {}",
                    quoted(placer),
                    quoted(strategy)
                )));
            }
            (Some(placer), _) => sitting.lineup.entrants(&[text.into()], placer)?.remove(0),
        };
        let contestant = &entrant.contestant;
        // Asked before the player places a fleet. Bots are not started for it.
        let empty = Observation::new(contestant.rules());
        if contestant.entry.deterministic
            && let Err(error) = Shooter::of(contestant, 1)?.advise(&empty, sitting.dealer.seed())
            && error.is_refusal()
        {
            return Err(contestant.cannot_play(error).into());
        }
        let is_turned = if contestant.is_bot {
            games == 1 && entrant.placer != OWN
        } else {
            !contestant.entry.learns
        };
        let name = printable(&entrant.name);
        Ok(Self { name, seat: Seat::new(&entrant, 1), is_turned, turned: None })
    }

    /// Begins a game, and gives the one in which the player fires.
    pub fn hide(&mut self, seed: u64, number: u64, view: Symmetry) -> Outcome<Game> {
        let _working = Working::on("Your opponent is hiding its fleet");
        let contestant = &self.seat.entrant().contestant;
        let mut game = Game::new(contestant.rules());
        if self.is_turned {
            self.turned = Some(Shooter::of(contestant, 1)?.turned(view));
        }
        let ships =
            self.seat.fleet_for(seed, number).map_err(|error| failed(&self.name, &error))?;
        game.reset(ships, seed, number);
        Ok(game)
    }

    pub fn fire(&mut self, game: &mut Game) -> Outcome {
        let _working = Working::on("Your opponent is thinking");
        game.step(self.shooter()?).map(drop).map_err(|error| failed(&self.name, &error))
    }

    /// Its game has ended before it sank the fleet.
    pub fn break_off(&mut self, game: &Game) -> Outcome {
        self.shooter()?.break_off(game.observation());
        Ok(())
    }

    pub fn learn(&mut self, game: &Debrief) {
        self.seat.learn(game);
    }

    fn shooter(&mut self) -> Result<&mut Shooter, StrategyError> {
        match &mut self.turned {
            Some(shooter) => Ok(shooter),
            None => self.seat.shooter(),
        }
    }
}

fn failed(name: &str, error: &StrategyError) -> Exit {
    Exit::failed(format!("{name} failed: {}", advised(error)))
}
