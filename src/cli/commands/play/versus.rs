//! The two-player game, and a match of such games, between the person and the computer.

use clap::ValueEnum;

use super::placing;
use super::turn::{Context, INSTRUCTIONS};
use crate::board::{Layout, Observation, Ship, Symmetry};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::board::{self, LEGEND};
use crate::cli::spinner::Spinner;
use crate::game::{Duel, Entrant, Game, Player, Shooter, Side, split_entrant};
use crate::rng::{Purpose, Rng};
use crate::run::explain;
use crate::strategy::StrategyError;
use crate::text::{counted, printable, quoted};

const PERSON: Side = Side::A;
const COMPUTER: Side = Side::B;

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum First {
    Me,
    Computer,
    Random,
}

/// What the person asked for.
pub(super) struct Options<'a> {
    pub entrant: &'a str,
    pub games: u64,
    pub first: First,
    pub shoots_again: bool,
    pub fleet: Option<Layout>,
}

struct Versus<'a> {
    context: Context<'a>,
    options: Options<'a>,
    computer: Player,
    /// The computer's name, safe to print.
    name: String,
    /// Who moves first in the first game.
    first: Side,
}

pub(super) fn play(context: Context<'_>, options: Options<'_>) -> Outcome {
    let entrant = opponent(&context, options.entrant)?;
    let rules = context.resolver.rules;
    if let Some(fleet) = &options.fleet {
        rules
            .check_layout(fleet.ships())
            .map_err(|why| Exit::usage(format!("--my-fleet: {}", explain(&why))))?;
    }
    let first = match options.first {
        First::Me => PERSON,
        First::Computer => COMPUTER,
        First::Random => random_side(&context),
    };
    let name = printable(entrant.name());
    context.console.say(format!("You against {name}.\nRules: {rules}."))?;
    if options.shoots_again {
        context.console.say("A hit earns another shot.")?;
    }
    let computer = Player::against_person(&entrant, options.games);
    let mut versus = Versus { context, options, computer, name, first };
    if versus.options.games > 1 { versus.play_match() } else { versus.play_single_game() }
}

/// Reads the text of `--versus`.
fn opponent(context: &Context<'_>, text: &str) -> Outcome<Entrant> {
    let _spinner = Spinner::start("Preparing your opponent");
    let Context { resolver, dealer, .. } = context;
    let entrant = match split_entrant(text)? {
        (None, _) => Entrant::new(resolver.strategy(text)?.in_match(), dealer.clone()),
        (Some(placer), strategy) if dealer.fleets().games().is_some() => {
            return Err(Exit::usage(format!(
                "the placer {} cannot hide fleets that --boards or --exhaustive gives; leave that \
                 flag out, or play --versus {}",
                quoted(placer),
                quoted(strategy)
            )));
        }
        (Some(placer), _) => resolver.entrants(&[text.into()], placer)?.remove(0),
    };
    // A strategy that refuses the rules should say so before the person has placed a fleet.
    let empty = Observation::new(resolver.rules);
    if entrant.config.entry.deterministic
        && let Err(error) = Shooter::of(&entrant.config, 1)?.advise(&empty, dealer.seed())
        && error.is_refusal()
    {
        return Err(error.refusal_of_rules(entrant.name()).into());
    }
    Ok(entrant)
}

fn random_side(context: &Context<'_>) -> Side {
    let mut rng = Rng::stream(context.dealer.seed(), context.number, Purpose::Versus);
    // The stream's first number decides how the computer sees the board, so skip it.
    rng.below(Symmetry::all(context.resolver.rules).len());
    Side::BOTH[rng.below(2)]
}

impl Versus<'_> {
    fn play_single_game(&mut self) -> Outcome {
        let Some(duel) = self.play_game(0, self.first)? else { return Ok(()) };
        self.offer_rematch(Some(&duel.game(COMPUTER).layout()))?;
        self.say(self.result(&duel))
    }

    fn play_match(&mut self) -> Outcome {
        let games = self.options.games;
        let mut wins = [0; 2];
        for index in 0..games {
            let [yours, theirs] = wins;
            let score = format!("You {yours}, {} {theirs}", self.name);
            self.say(format!("\nGame {} of {games}. {score}.", index + 1))?;
            let first = if index % 2 == 0 { self.first } else { self.first.other() };
            let Some(duel) = self.play_game(index, first)? else { break };
            self.say(self.result(&duel))?;
            let Some(winner) = duel.winner() else { break };
            wins[winner as usize] += 1;
        }
        self.offer_rematch(self.options.fleet.as_ref())?;
        let [yours, theirs] = wins;
        let verdict = if yours + theirs < games {
            "You left the match at"
        } else if yours > theirs {
            "You win the match,"
        } else if yours < theirs {
            "You lose the match,"
        } else {
            "The match is drawn,"
        };
        self.say(format!("{verdict} {yours} to {theirs}."))
    }

    /// Plays game `index` of the match. Returns `None` if the person quit while placing ships.
    fn play_game(&mut self, index: u64, first: Side) -> Outcome<Option<Duel>> {
        let rules = self.context.resolver.rules;
        let seed = self.context.dealer.seed();
        let number = self.context.number + index;
        let spinner = Spinner::start("Your opponent is hiding its fleet");
        self.computer.place(seed, number);
        drop(spinner);
        if let Some(error) = self.computer.error() {
            return Err(self.failed(error));
        }
        // A later game opens with only its prompt, so that the last game's boards stay on a small
        // screen until the person types.
        let is_later = index > 0;
        let Some(ships) = self.ask_for_fleet(number, is_later)? else {
            self.say("You quit before the first shot.")?;
            return Ok(None);
        };
        self.computer.aim(&ships, seed, number);
        let targets = [self.computer.fleet(), &ships];
        let games = targets.map(|target| Game::against(rules, target, seed, number));
        let mut duel = Duel::new(games, first).with_shoot_again(self.options.shoots_again);
        if !is_later {
            self.say(format!("\n{INSTRUCTIONS}\n{LEGEND}"))?;
        }

        self.take_turns(&mut duel, is_later && self.options.fleet.is_some())?;
        let game = duel.game(PERSON);
        self.say(format!("The enemy's fleet was {}.", rules.notation().write(game.layout())))?;
        if let Some(winner) = duel.winner() {
            let shots = game.observation().shots().iter().map(|shot| shot.cell()).collect();
            self.computer.learn(&ships, shots, winner == COMPUTER);
        }
        Ok(Some(duel))
    }

    /// The person's ships, or `None` if they quit.
    fn ask_for_fleet(&mut self, number: u64, is_later: bool) -> Outcome<Option<Vec<Ship>>> {
        if let Some(fleet) = &self.options.fleet {
            return Ok(Some(fleet.ships().to_vec()));
        }
        let Context { console, resolver, dealer, .. } = &mut self.context;
        if !is_later {
            placing::explain(console, resolver.rules)?;
        }
        let mut rng = Rng::stream(dealer.seed(), number, Purpose::OwnFleet);
        placing::place_fleet(console, resolver.rules, &mut rng)
    }

    /// Plays until one side wins, or the person quits. A quiet start asks for the first shot without
    /// drawing the boards.
    fn take_turns(&mut self, duel: &mut Duel, starts_quietly: bool) -> Outcome {
        let mut news = Vec::new();
        while duel.winner().is_none() {
            let side = duel.turn();
            if side == COMPUTER {
                let _spinner = Spinner::start("Your opponent is thinking");
                let cell = self.computer.step().map_err(|error| self.failed(&error))?;
                duel.game_in_turn().shoot(cell).expect("it was legal on the computer's board");
            } else {
                if !starts_quietly || duel.game(PERSON).shots() > 0 {
                    self.show_boards(duel, false)?;
                }
                self.tell(&mut news)?;
                let Context { person, console, .. } = &mut self.context;
                if !person.take_turn(console, duel.game_in_turn())? {
                    break;
                }
            }
            let who = if side == COMPUTER { &self.name } else { "You" };
            news.push(format!("{who} fired at {}", board::news(duel.game(side).observation())));
        }
        if duel.winner() != Some(COMPUTER) {
            self.computer.end_early()?;
        }
        // A long run of hits would push the final boards off the screen, so it goes above them.
        self.tell(&mut news)?;
        self.show_boards(duel, true)
    }

    fn offer_rematch(&self, fleet: Option<&Layout>) -> Outcome {
        let options = &self.options;
        let first = if self.first == PERSON { "me" } else { "computer" };
        let games = options.games.to_string();
        let fleet = fleet.map(|fleet| self.context.resolver.rules.notation().write(fleet));
        let mut words = vec!["--versus", options.entrant, "--first", first];
        // This flag is always printed, because its default depends on the preset.
        words.push(if options.shoots_again { "--shoot-again" } else { "--alternate" });
        if options.games > 1 {
            words.extend(["--match", &games]);
        }
        if let Some(fleet) = &fleet {
            words.extend(["--my-fleet", fleet]);
        }
        self.context.offer_rematch(if options.games > 1 { "match" } else { "game" }, &words)
    }

    fn result(&self, duel: &Duel) -> String {
        let shots = duel.game(duel.winner().unwrap_or(PERSON)).shots();
        match duel.winner() {
            Some(PERSON) => format!("You win: you sank the fleet in {shots} shots."),
            Some(COMPUTER) => format!("You lose: {} sank your fleet in {shots} shots.", self.name),
            None => format!("You quit after {}.", counted(shots, "shot")),
        }
    }

    fn show_boards(&self, duel: &Duel, reveal: bool) -> Outcome {
        let enemy = duel.game(PERSON).board();
        let own = duel.game(COMPUTER).board();
        let left = board::board(enemy.observation(), if reveal { enemy.ships() } else { &[] });
        let right = board::board(own.observation(), own.ships());
        let rules = self.context.resolver.rules;
        let boards = board::pair(rules, 3, [("Enemy waters", left), ("Your fleet", right)]);
        let legend =
            if reveal { String::new() } else { board::further_legend(enemy.observation()) };
        self.say(format!("\n{boards}{legend}\n"))
    }

    fn tell(&self, news: &mut Vec<String>) -> Outcome {
        for line in news.drain(..) {
            self.say(line)?;
        }
        Ok(())
    }

    fn say(&self, text: impl std::fmt::Display) -> Outcome {
        self.context.console.say(text)
    }

    fn failed(&self, error: &StrategyError) -> Exit {
        Exit::failed(format!("{} failed: {}", self.name, explain(error)))
    }
}
