//! The two-player game, between the player and a strategy.

use super::turn::INVITATION;
use super::{First, Sitting, placing};
use crate::board::{Layout, Observation, Symmetry};
use crate::cli::advice::advised;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::board::{self, LEGEND};
use crate::game::{Duel, Game, Shooter, Side};
use crate::rng::{Purpose, Rng};
use crate::text::{counted, printable};

const PLAYER: Side = Side::A;
const COMPUTER: Side = Side::B;

pub(super) fn play(
    mut sitting: Sitting<'_>,
    strategy: &str,
    first: First,
    fleet: Option<Layout>,
) -> Outcome {
    let rules = sitting.lineup.rules;
    let seed = sitting.dealer.seed();
    let number = sitting.number;
    let contestant = sitting.lineup.one(strategy)?;
    if let Some(fleet) = &fleet {
        rules
            .check_layout(fleet.ships())
            .map_err(|why| Exit::usage(format!("--my-fleet: {}", advised(&why))))?;
    }

    let mut toss = Rng::stream(seed, number, Purpose::Versus);
    let symmetries = Symmetry::all(rules);
    let mut opponent =
        Shooter::of(&contestant, 1)?.turned(symmetries[toss.below(symmetries.len())]);
    let first = match first {
        First::Me => PLAYER,
        First::Computer => COMPUTER,
        First::Random => [PLAYER, COMPUTER][toss.below(2)],
    };
    // Asked before the player places a fleet. Bots are not started for it.
    if contestant.entry.deterministic
        && let Err(error) = opponent.advise(&Observation::new(rules), seed)
        && error.is_refusal()
    {
        return Err(contestant.cannot_play(error).into());
    }

    sitting.console.say(format!("You against {}.\nRules: {rules}.", printable(&opponent.name)))?;
    let mut rng = Rng::stream(seed, number, Purpose::OwnFleet);
    let ships = match fleet {
        Some(fleet) => Some(fleet.ships().to_vec()),
        None => placing::place_fleet(&mut sitting.console, rules, &mut rng)?,
    };
    let Some(ships) = ships else { return sitting.console.say("You quit before the first shot.") };
    let mut defence = Game::new(rules);
    defence.reset(&ships, seed, number);
    let mut duel = Duel::new([sitting.dealer.deal(number), defence], first);
    sitting.console.say(format!("\n{INVITATION}\n{LEGEND}"))?;

    exchange_fire(&mut sitting, &mut duel, &mut opponent)?;
    sitting.console.say(format!("The enemy's fleet was {}.", duel.game(PLAYER).layout()))?;
    let fleet = duel.game(COMPUTER).layout().to_string();
    let first = if first == PLAYER { "me" } else { "computer" };
    sitting.offer_rematch(&["--versus", strategy, "--first", first, "--my-fleet", &fleet])?;
    sitting.console.say(last_words(&duel, &printable(&opponent.name)))
}

/// Plays until one side wins, or the player quits.
fn exchange_fire(sitting: &mut Sitting<'_>, duel: &mut Duel, opponent: &mut Shooter) -> Outcome {
    let name = printable(&opponent.name);
    let mut news = Vec::new();
    while duel.winner().is_none() {
        let side = duel.turn();
        if side == COMPUTER {
            let failed = |error| Exit::failed(format!("{name} failed: {}", advised(&error)));
            duel.game_in_turn().step(opponent).map_err(failed)?;
        } else {
            show(sitting, duel, false, &std::mem::take(&mut news))?;
            if !sitting.person.take_turn(&mut sitting.console, duel.game_in_turn())? {
                break;
            }
        }
        let who = if side == COMPUTER { &name } else { "You" };
        news.push(format!("{who} fired at {}", board::news(duel.game(side).observation())));
    }
    if duel.winner() != Some(COMPUTER) {
        opponent.break_off(duel.game(COMPUTER).observation());
    }
    show(sitting, duel, true, &news)
}

fn last_words(duel: &Duel, opponent: &str) -> String {
    let shots = duel.game(duel.winner().unwrap_or(PLAYER)).shots();
    match duel.winner() {
        Some(PLAYER) => format!("You win: you sank the fleet in {shots} shots."),
        Some(COMPUTER) => format!("You lose: {opponent} sank your fleet in {shots} shots."),
        None => format!("You quit after {}.", counted(shots, "shot")),
    }
}

fn show(sitting: &Sitting<'_>, duel: &Duel, reveal: bool, news: &[String]) -> Outcome {
    let attack = duel.game(PLAYER).board();
    let defence = duel.game(COMPUTER).board();
    let theirs = board::board(attack.observation(), if reveal { attack.ships() } else { &[] });
    let ours = board::board(defence.observation(), defence.ships());
    let boards =
        board::pair(sitting.lineup.rules, 3, [("Enemy waters", theirs), ("Your fleet", ours)]);
    sitting.console.say(format!("\n{boards}\n"))?;
    for line in news {
        sitting.console.say(line)?;
    }
    Ok(())
}
