//! The two-player game: turns alternate, and the first to sink the other's fleet wins.

use super::turn::INVITATION;
use super::{First, Table, placing};
use crate::board::{Board, Layout, Shot, Symmetry};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::board::{self, LEGEND};
use crate::rng::{Purpose, Rng};
use crate::strategy::{Strategy, StrategyError, Turned};
use crate::text::{counted, printable};

struct Opponent {
    name: String,
    strategy: Turned,
    rng: Rng,
    /// The player's fleet, and the opponent's shots at it.
    target: Board,
}

impl Opponent {
    fn refusal_to_open(&mut self) -> Option<StrategyError> {
        self.strategy.start();
        let opening = self.strategy.shoot(self.target.observation(), &mut self.rng.clone());
        opening.err().filter(|error| error.failure().is_none())
    }

    fn take_turn(&mut self) -> Outcome<Shot> {
        let cell = self.strategy.shoot(self.target.observation(), &mut self.rng);
        let shot = cell.and_then(|cell| Ok(self.target.fire(cell)?));
        shot.map_err(|error| Exit::failed(format!("{} failed: {error}", self.name)))
    }
}

pub(super) fn play(
    mut table: Table<'_>,
    strategy: &str,
    first: First,
    fleet: Option<Layout>,
) -> Outcome {
    let rules = table.lineup.rules;
    let seed = table.seed;
    let game = table.game;
    let stream = |purpose| Rng::stream(seed, game, purpose);
    let contestant = table.lineup.one(strategy).map_err(Exit::usage)?;
    let checked = fleet.iter().try_for_each(|fleet| rules.check_layout(fleet.ships()));
    checked.map_err(|why| Exit::usage(format!("--my-fleet: {why}")))?;

    let mut toss = stream(Purpose::Versus);
    let symmetries = Symmetry::all(rules);
    let view = symmetries[toss.below(symmetries.len())];
    let player_starts = match first {
        First::Me => true,
        First::Computer => false,
        First::Random => toss.below(2) == 0,
    };
    let mut opponent = Opponent {
        name: printable(&contestant.name),
        strategy: Turned::new(contestant.player().map_err(Exit::usage)?, view, rules),
        rng: stream(Purpose::Strategy),
        target: Board::new(rules),
    };
    // Asked before the player places a fleet. Bots are not started for it.
    if contestant.entry.deterministic
        && let Some(refusal) = opponent.refusal_to_open()
    {
        return Err(Exit::usage(contestant.cannot_play(&refusal)));
    }

    table.console.say(format!("You against {}.\nRules: {rules}.", opponent.name))?;
    let ships = match fleet {
        Some(fleet) => Some(fleet.ships().to_vec()),
        None => placing::place_fleet(&mut table.console, rules, &mut stream(Purpose::OwnFleet))?,
    };
    let Some(ships) = ships else { return table.console.say("You quit before the first shot.") };
    opponent.target.reset(&ships);
    opponent.strategy.start();
    table.console.say(format!("\n{INVITATION}\n{LEGEND}"))?;

    let last_words = exchange_fire(&mut table, &mut opponent, player_starts)?;
    table.console.say(format!("The enemy's fleet was {}.", Layout::new(table.target.ships())))?;
    let fleet = Layout::new(ships).to_string();
    let first = if player_starts { "me" } else { "computer" };
    table.offer_rematch(&["--versus", strategy, "--first", first, "--my-fleet", &fleet])?;
    table.console.say(last_words)
}

/// Plays to the end, and returns the sentence that tells it.
fn exchange_fire(
    table: &mut Table<'_>,
    opponent: &mut Opponent,
    player_starts: bool,
) -> Outcome<String> {
    let report =
        |who: &str, target: &Board| format!("{who} fired at {}", board::news(target.observation()));
    let mut is_players_turn = player_starts;
    let mut news = Vec::new();
    let last_words = loop {
        if !std::mem::replace(&mut is_players_turn, false) {
            opponent.take_turn()?;
            news.push(report(&opponent.name, &opponent.target));
            if opponent.target.all_sunk() {
                break format!(
                    "You lose: {} sank your fleet in {} shots.",
                    opponent.name,
                    opponent.target.shots_used()
                );
            }
        }
        show(table, opponent, false, &std::mem::take(&mut news))?;
        if !table.shooter.take_turn(&mut table.console, &mut table.target)? {
            break format!("You quit after {}.", counted(table.target.shots_used(), "shot"));
        }
        news.push(report("You", &table.target));
        if table.target.all_sunk() {
            break format!("You win: you sank the fleet in {} shots.", table.target.shots_used());
        }
    };
    opponent.strategy.finish(opponent.target.observation());
    show(table, opponent, true, &news)?;
    Ok(last_words)
}

fn show(table: &Table<'_>, opponent: &Opponent, reveal: bool, news: &[String]) -> Outcome {
    let theirs =
        board::board(table.target.observation(), if reveal { table.target.ships() } else { &[] });
    let ours = board::board(opponent.target.observation(), opponent.target.ships());
    let boards =
        board::pair(table.lineup.rules, 3, [("Enemy waters", theirs), ("Your fleet", ours)]);
    table.console.say(format!("\n{boards}\n"))?;
    news.iter().try_for_each(|line| table.console.say(line))
}
