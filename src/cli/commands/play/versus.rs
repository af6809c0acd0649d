//! The two-player game, and a match of them, between the player and a strategy.

use super::opponent::Opponent;
use super::turn::INVITATION;
use super::{First, Sitting, placing};
use crate::board::{Layout, Symmetry};
use crate::cli::advice::advised;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::board::{self, LEGEND};
use crate::game::{Duel, Game, Side};
use crate::rng::{Purpose, Rng};
use crate::strategy::Debrief;
use crate::text::counted;

const PLAYER: Side = Side::A;
const COMPUTER: Side = Side::B;

/// What the player asked for.
pub(super) struct Terms<'a> {
    pub entrant: &'a str,
    pub games: u64,
    pub first: First,
    pub shoots_again: bool,
    pub fleet: Option<Layout>,
}

pub(super) fn play(mut sitting: Sitting<'_>, mut opponent: Opponent, terms: &Terms<'_>) -> Outcome {
    let rules = sitting.lineup.rules;
    if let Some(fleet) = &terms.fleet {
        rules
            .check_layout(fleet.ships())
            .map_err(|why| Exit::usage(format!("--my-fleet: {}", advised(&why))))?;
    }
    let first = match terms.first {
        First::Me => PLAYER,
        First::Computer => COMPUTER,
        First::Random => toss(&sitting, sitting.number).1,
    };
    sitting.console.say(format!("You against {}.\nRules: {rules}.", opponent.name))?;
    if terms.shoots_again {
        sitting.console.say("A hit earns another shot.")?;
    }
    if terms.games > 1 {
        return play_match(&mut sitting, &mut opponent, terms, first);
    }
    let Some(duel) = play_game(&mut sitting, &mut opponent, terms, 0, first)? else {
        return Ok(());
    };
    offer_rematch(&sitting, terms, first, Some(&duel.game(COMPUTER).layout()))?;
    sitting.console.say(last_words(&duel, &opponent.name))
}

fn play_match(
    sitting: &mut Sitting<'_>,
    opponent: &mut Opponent,
    terms: &Terms<'_>,
    first: Side,
) -> Outcome {
    let mut wins = [0; 2];
    for index in 0..terms.games {
        let [yours, theirs] = wins;
        let games = terms.games;
        let score = format!("You {yours}, {} {theirs}", opponent.name);
        sitting.console.say(format!("\nGame {} of {games}. {score}.", index + 1))?;
        let starter = if index % 2 == 0 { first } else { first.other() };
        let Some(duel) = play_game(sitting, opponent, terms, index, starter)? else { break };
        sitting.console.say(last_words(&duel, &opponent.name))?;
        let Some(winner) = duel.winner() else { break };
        wins[winner as usize] += 1;
    }
    offer_rematch(sitting, terms, first, terms.fleet.as_ref())?;
    let [yours, theirs] = wins;
    let verdict = if yours + theirs < terms.games {
        "You left the match at"
    } else if yours > theirs {
        "You win the match,"
    } else if yours < theirs {
        "You lose the match,"
    } else {
        "The match is drawn,"
    };
    sitting.console.say(format!("{verdict} {yours} to {theirs}."))
}

/// How the opponent sees the board in this game, and who starts if chance is to say.
fn toss(sitting: &Sitting<'_>, number: u64) -> (Symmetry, Side) {
    let mut rng = Rng::stream(sitting.dealer.seed(), number, Purpose::Versus);
    let symmetries = Symmetry::all(sitting.lineup.rules);
    let view = symmetries[rng.below(symmetries.len())];
    (view, [PLAYER, COMPUTER][rng.below(2)])
}

/// Game `index` of the sitting, as it ended. `None` if the player quit while placing ships.
fn play_game(
    sitting: &mut Sitting<'_>,
    opponent: &mut Opponent,
    terms: &Terms<'_>,
    index: u64,
    first: Side,
) -> Outcome<Option<Duel>> {
    let rules = sitting.lineup.rules;
    let seed = sitting.dealer.seed();
    let number = sitting.number + index;
    let attack = opponent.hide(seed, number, toss(sitting, number).0)?;
    let mut rng = Rng::stream(seed, number, Purpose::OwnFleet);
    // The last game's boards stay on a small screen until the player types, so a later game opens
    // with nothing but its prompt.
    let is_later = index > 0;
    let ships = match &terms.fleet {
        Some(fleet) => Some(fleet.ships().to_vec()),
        None => {
            if !is_later {
                placing::explain(&sitting.console, rules)?;
            }
            placing::place_fleet(&mut sitting.console, rules, &mut rng)?
        }
    };
    let Some(ships) = ships else {
        sitting.console.say("You quit before the first shot.")?;
        return Ok(None);
    };
    let mut defence = Game::new(rules);
    defence.reset(&ships, seed, number);
    let mut duel = Duel::new([attack, defence], first).with_shoot_again(terms.shoots_again);
    if !is_later {
        sitting.console.say(format!("\n{INVITATION}\n{LEGEND}"))?;
    }

    exchange_fire(sitting, &mut duel, opponent, is_later && terms.fleet.is_some())?;
    let attack = duel.game(PLAYER);
    sitting.console.say(format!("The enemy's fleet was {}.", attack.layout()))?;
    if let Some(winner) = duel.winner() {
        opponent.learn(&Debrief {
            own_fleet: attack.layout(),
            their_fleet: duel.game(COMPUTER).layout(),
            their_shots: attack.observation().shots().iter().map(|shot| shot.cell()).collect(),
            is_win: winner == COMPUTER,
        });
    }
    Ok(Some(duel))
}

/// Plays until one side wins, or the player quits. A quiet start asks for the first shot without
/// drawing the boards.
fn exchange_fire(
    sitting: &mut Sitting<'_>,
    duel: &mut Duel,
    opponent: &mut Opponent,
    starts_quietly: bool,
) -> Outcome {
    let mut news = Vec::new();
    while duel.winner().is_none() {
        let side = duel.turn();
        if side == COMPUTER {
            opponent.fire(duel.game_in_turn())?;
        } else {
            if !starts_quietly || duel.game(PLAYER).shots() > 0 {
                show_boards(sitting, duel, false)?;
            }
            tell(sitting, &mut news)?;
            if !sitting.person.take_turn(&mut sitting.console, duel.game_in_turn())? {
                break;
            }
        }
        let who = if side == COMPUTER { &opponent.name } else { "You" };
        news.push(format!("{who} fired at {}", board::news(duel.game(side).observation())));
    }
    if duel.winner() != Some(COMPUTER) {
        opponent.break_off(duel.game(COMPUTER))?;
    }
    // A long run of hits would push the final boards off the screen, so it goes above them.
    tell(sitting, &mut news)?;
    show_boards(sitting, duel, true)
}

fn offer_rematch(
    sitting: &Sitting<'_>,
    terms: &Terms<'_>,
    first: Side,
    fleet: Option<&Layout>,
) -> Outcome {
    let first = if first == PLAYER { "me" } else { "computer" };
    let games = terms.games.to_string();
    let fleet = fleet.map(Layout::to_string);
    let mut words = vec!["--versus", terms.entrant, "--first", first];
    // The command may name another preset, whose default differs.
    words.push(if terms.shoots_again { "--shoot-again" } else { "--alternate" });
    if terms.games > 1 {
        words.extend(["--match", &games]);
    }
    if let Some(fleet) = &fleet {
        words.extend(["--my-fleet", fleet]);
    }
    sitting.offer_rematch(if terms.games > 1 { "match" } else { "game" }, &words)
}

fn last_words(duel: &Duel, opponent: &str) -> String {
    let shots = duel.game(duel.winner().unwrap_or(PLAYER)).shots();
    match duel.winner() {
        Some(PLAYER) => format!("You win: you sank the fleet in {shots} shots."),
        Some(COMPUTER) => format!("You lose: {opponent} sank your fleet in {shots} shots."),
        None => format!("You quit after {}.", counted(shots, "shot")),
    }
}

fn show_boards(sitting: &Sitting<'_>, duel: &Duel, reveal: bool) -> Outcome {
    let attack = duel.game(PLAYER).board();
    let defence = duel.game(COMPUTER).board();
    let theirs = board::board(attack.observation(), if reveal { attack.ships() } else { &[] });
    let ours = board::board(defence.observation(), defence.ships());
    let boards =
        board::pair(sitting.lineup.rules, 3, [("Enemy waters", theirs), ("Your fleet", ours)]);
    let legend = if reveal { String::new() } else { board::further_legend(attack.observation()) };
    sitting.console.say(format!("\n{boards}{legend}\n"))
}

fn tell(sitting: &Sitting<'_>, news: &mut Vec<String>) -> Outcome {
    for line in news.drain(..) {
        sitting.console.say(line)?;
    }
    Ok(())
}
