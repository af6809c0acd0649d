//! The games of a check, each played twice to see whether the bot repeats itself.

use crate::board::{Layout, Notation, Shot};
use crate::game::{Dealer, Entrant, Match, Player, Side};
use crate::strategy::StrategyError;

/// What a bot did in one game.
pub(super) struct BotGame {
    /// The fleet that it hid, in a match.
    fleet: Option<Layout>,
    pub shots: Vec<Shot>,
}

/// The same games from two fresh starts of the bot.
pub(super) type Runs = Result<[Vec<BotGame>; 2], StrategyError>;

/// The second process plays the games in reverse order, which reveals any state kept between games.
pub(super) fn forward_and_backward(bot: &Entrant, dealer: &Dealer, games: u64) -> Runs {
    let forward = play_solo(bot, dealer, 0..games)?;
    let mut backward = play_solo(bot, dealer, (0..games).rev())?;
    backward.reverse();
    Ok([forward, backward])
}

fn play_solo(
    bot: &Entrant,
    dealer: &Dealer,
    numbers: impl Iterator<Item = u64>,
) -> Result<Vec<BotGame>, StrategyError> {
    let mut player = Player::new(bot, 1);
    let mut games = Vec::new();
    for number in numbers {
        player.play_dealt(dealer, number).map_err(|failed| in_game(failed.error, number))?;
        games.push(BotGame { fleet: None, shots: player.game().observation().shots().to_vec() });
    }
    Ok(games)
}

/// A bot may learn within a match, so both matches are played in the same order.
pub(super) fn two_matches(entrants: &[Entrant], seed: u64, games: u64) -> Runs {
    Ok([play_match(entrants, seed, games)?, play_match(entrants, seed, games)?])
}

/// Plays one match, and returns the games of the bot, which is the first entrant.
fn play_match(entrants: &[Entrant], seed: u64, games: u64) -> Result<Vec<BotGame>, StrategyError> {
    let mut bot = Player::new(&entrants[0], 2);
    let mut opponent = Player::new(&entrants[1], 2);
    let mut the_match = Match::new([&mut bot, &mut opponent], seed);
    let mut played = Vec::new();
    for number in 0..games {
        the_match.play(number)?;
        let bot = the_match.player(Side::A);
        if let Some(error) = bot.error() {
            return Err(in_game(error.clone(), number));
        }
        played.push(BotGame {
            fleet: Some(Layout::new(bot.fleet())),
            shots: the_match.board(Side::A).observation().shots().to_vec(),
        });
    }
    Ok(played)
}

fn in_game(error: StrategyError, number: u64) -> StrategyError {
    error.context(format!("failed in game {number}"))
}

pub(super) fn first_change(
    [first, second]: &[Vec<BotGame>; 2],
    notation: Notation,
) -> Option<String> {
    for (game, (once, again)) in first.iter().zip(second).enumerate() {
        let shot = once.shots.iter().zip(&again.shots).position(|(one, other)| one != other);
        let change = if let (Some(once), Some(again)) = (&once.fleet, &again.fleet)
            && once != again
        {
            format!("Its fleet in game {game} was {once} once,\nand {again} the next time.")
        } else if let Some(shot) = shot {
            let [once, again] = [once, again].map(|game| game.shots[shot].cell());
            format!("Shot {} of game {game} was {once} once and {again} the next time.", shot + 1)
        } else {
            continue;
        };
        let span = if once.fleet.is_some() { "match" } else { "game" };
        let change = notation.write(change);
        return Some(format!(
            "the same seed gave different play, so its results cannot be reproduced.\n\
             {change} Take all randomness from\n\
             the seed on the 'game' line, and keep nothing from one {span} to the next."
        ));
    }
    None
}
