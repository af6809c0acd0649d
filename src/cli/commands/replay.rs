//! `replay`

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::board::{Layout, Observation, Rules};
use crate::cli::args::{BotArgs, DEFAULT_ADVISER, FleetArgs, RulesArgs, numbers};
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Outcome, warn};
use crate::cli::interrupt;
use crate::cli::render::replay::{
    DuelRecord, SideRecord, SoloRecord, duel_ending, duel_frames, failure_in_words, print_page,
};
use crate::cli::render::{board, percent, print_json, print_plain};
use crate::cli::spinner::Spinner;
use crate::files::{LogReader, PlayedGame, UNFINISHED, Wanted};
use crate::fleet::Fleets;
use crate::game::{Dealer, Entrant, Game, Player, Shooter, Side, winner};
use crate::inference::Odds;
use crate::report::OddsRecord;
use crate::run::{Seed, explain};
use crate::strategy::{Catalog, StrategyError};
use crate::text::{counted, printable};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Show one game shot by shot, from its seed and number or from a log
#[derive(Args)]
#[command(after_help = "Examples:
  battleship replay --strategy density --game 7 --heat
  battleship simulate --strategy hunt --games 10 --log games.csv
  battleship replay --log games.csv --game 3 --delay 10ms")]
pub struct Replay {
    /// The strategy to play again; with --log, the name of the one to show
    #[arg(long, short, required_unless_present = "log")]
    strategy: Option<String>,

    /// The game's number, from 0 [default: 0, or the first in the log]
    #[arg(long, short, value_name = "I", value_parser = numbers::game, allow_negative_numbers = true)]
    game: Option<u64>,

    /// Take the game from this log, or from a table with a game, a layout and its moves. A
    /// tournament's game is shown on two boards, or with --heat or --move as the side of --strategy
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "placer", "boards", "exhaustive"])]
    log: Option<PathBuf>,

    /// Play against this fleet, such as 'A1-A5 C1-C4 E1-E3 G1-G3 I1-I2'
    #[arg(long, value_name = "SHIPS", conflicts_with_all = ["log", "placer", "boards", "exhaustive"])]
    #[arg(conflicts_with_all = ["turn", "count_from"])]
    layout: Option<String>,

    /// Check that a bot survives the last answer, by asking for a shot in a new game
    #[arg(long, conflicts_with = "log")]
    check_end: bool,

    /// Show the exact odds before each shot
    #[arg(long)]
    heat: bool,

    /// Show only this shot, from 1, with the odds before it
    #[arg(long = "move", value_name = "N", conflicts_with_all = ["delay", "format"])]
    only: Option<NonZeroUsize>,

    /// Animate, with this pause between shots, such as 0.3 or 200ms
    #[arg(long, value_name = "TIME", value_parser = numbers::duration)]
    delay: Option<Duration>,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    fleets: FleetArgs,

    #[command(flatten)]
    bots: BotArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

impl Replay {
    pub fn run(mut self, catalog: &Catalog) -> Outcome {
        if self.heat && self.format == Format::Html {
            return Err(Exit::usage(
                "a page shows no odds; leave out --heat, or use another --format",
            ));
        }
        self.fleets.seed = Seed::Fixed(self.fleets.seed.draw());
        let Some(path) = &self.log else {
            let game = self.play(catalog)?;
            interrupt::check()?;
            let shown = self.show_solo(&game, None);
            let Some(why) = &game.failure else { return shown };
            let name = printable(&game.strategy);
            return Err(Exit::failed(format!("{name} failed in game {}: {why}", game.number)));
        };
        let wanted = Wanted {
            strategy: self.strategy.clone(),
            game: self.game,
            rules: self.rules.rules()?,
            has_rules: self.rules.are_given(),
        };
        let mut log = LogReader::open(path, wanted)?;
        let game = log.first()?;
        if !log.states_rules && self.game.is_some() {
            // This only looks for another row of that number. Its faults do not spoil this game.
            let _ = log.next();
        }
        for warning in log.warnings() {
            warn(explain(&warning));
        }
        if game.is_first.is_none() || self.shows_odds() {
            let is_compared = !log.states_rules && self.format == Format::Text;
            return self
                .show_solo(&game, is_compared.then(|| reference_shots(&game, catalog)).flatten());
        }
        let opponent = log.opponent_of(&game)?;
        let is_first = game.is_first == Some(true);
        self.show_duel(&if is_first { [game, opponent] } else { [opponent, game] })
    }

    fn play(&self, catalog: &Catalog) -> Outcome<PlayedGame> {
        let rules = self.rules.rules()?;
        let number = self.game.unwrap_or(0);
        let strategy = self.strategy.as_deref().unwrap_or_default();
        let config = self.bots.resolver(catalog, &rules).strategy(strategy)?;
        let (dealer, layout) = self.deal(number, &rules)?;
        let mut player = Player::new(&Entrant::new(config, dealer.clone()), 1);
        let _spinner = Spinner::start("Playing the game");
        player.play_solo(layout.ships(), dealer.seed(), number);
        if self.check_end {
            player.check_end();
        }
        let error = player.error();
        Ok(PlayedGame {
            number,
            strategy: player.entrant().name().into(),
            board: player.game().board().clone(),
            failure: error.map(explain),
            reason: error.map(StrategyError::first_line),
            is_first: None,
        })
    }

    /// The dealer that the flags describe, and the fleet of this game.
    fn deal(&self, number: u64, rules: &Rules) -> Outcome<(Dealer, Layout)> {
        let Some(layout) = &self.layout else {
            let dealer = self.fleets.dealer_of(number, rules)?;
            let layout = dealer.layout(number);
            return Ok((dealer, layout));
        };
        let layout = self.rules.layout("--layout", layout)?;
        let refusal = |why| Exit::usage(format!("--layout breaks the rules: {}", explain(&why)));
        rules.check_layout(layout.ships()).map_err(refusal)?;
        let fleets = Fleets::stored(rules, layout.ships().to_vec());
        Ok((Dealer::of(fleets, self.fleets.seed.draw()), layout))
    }

    fn shows_odds(&self) -> bool {
        self.heat || self.only.is_some()
    }

    fn odds(&self, seen: &Observation) -> Outcome<Odds> {
        let _spinner = Spinner::start("Counting layouts");
        Odds::of(seen).map_err(|error| Exit::usage(format!("{error}; leave out --heat and --move")))
    }

    /// Prints the frames one below another, or as an animation with the title above each.
    fn show_frames(
        &self,
        title: &str,
        frames: impl Iterator<Item = Outcome<String>>,
        ending: &str,
    ) -> Outcome {
        let console = Console::plain();
        let title = format!("{title}\n{}", board::LEGEND);
        console.say(&title)?;
        for frame in frames {
            let frame = frame?;
            if self.delay.is_some() && io::stdout().is_terminal() {
                print_plain(CLEAR_SCREEN)?;
                console.say(&title)?;
            }
            console.say(format!("\n{frame}"))?;
            std::thread::sleep(self.delay.unwrap_or_default());
        }
        console.say(format!("\n{ending}"))
    }

    /// `reference` is the shots that the strongest strategy needs on the same fleet.
    fn show_solo(&self, game: &PlayedGame, reference: Option<usize>) -> Outcome {
        let seen = game.board.observation();
        let shots = seen.shots().len();
        let seed = self.log.is_none().then(|| self.fleets.seed.draw());
        if self.format == Format::Json {
            return print_json(&SoloRecord {
                rules: seen.rules().into(),
                seed,
                game: game.number,
                side: SideRecord::of(game),
                heat: if self.heat { Some(self.odds_before_each_shot(seen)?) } else { None },
            });
        }
        let of_seed = seed.map_or(String::new(), |seed| format!(" of seed {seed}"));
        if self.format == Format::Html {
            let title = format!("Game {}{of_seed}, played by {}", game.number, game.strategy);
            return print_page(
                title,
                std::slice::from_ref(game),
                game.failure.is_none().then_some(Side::A),
            );
        }
        let indices = match self.only.map(NonZeroUsize::get) {
            None => 0..shots,
            Some(only) if only <= shots => only - 1..only,
            Some(_) => {
                let shots = counted(shots, "shot");
                return Err(Exit::usage(format!(
                    "this game has {shots}; give a --move within them"
                )));
            }
        };
        let title = format!(
            "Game {}{of_seed}, played by {}\nRules: {}\nFleet: {}",
            game.number,
            printable(&game.strategy),
            seen.rules(),
            seen.rules().notation().write(Layout::new(game.board.ships())),
        );
        let mut ending = match game.failure.as_deref() {
            None => format!("The fleet is sunk, in {shots} shots."),
            Some(UNFINISHED) => {
                format!("The record ends after {}, with ships afloat.", counted(shots, "shot"))
            }
            // A game that was just played ends with an error message, which says what went wrong.
            kind => format!("It {}", failure_in_words(game, kind.filter(|_| self.log.is_some()))),
        };
        ending.extend(
            reference.map(|shots| format!(" {DEFAULT_ADVISER} needs {shots} on this fleet.")),
        );
        self.show_frames(&title, indices.map(|index| self.solo_frame(game, index)), &ending)
    }

    fn odds_before_each_shot(&self, seen: &Observation) -> Outcome<Vec<OddsRecord>> {
        let _spinner = Spinner::start("Counting layouts");
        let mut records = Vec::new();
        for shots in 0..seen.shots().len() {
            records.push(OddsRecord::new(Some(&self.odds(&seen.prefix(shots))?), seen.rules()));
        }
        Ok(records)
    }

    /// The board after the shot at this index, and the odds before it if they were asked for.
    fn solo_frame(&self, game: &PlayedGame, index: usize) -> Outcome<String> {
        let seen = game.board.observation();
        let shot = seen.shots()[index];
        let cell = shot.cell();
        let news = format!("Shot {}: {cell}, {}", index + 1, board::answer_in_words(shot.answer()));
        let news = seen.rules().notation().write(news);
        let after = board::board(&seen.prefix(index + 1), game.board.ships());
        if !self.shows_odds() {
            return Ok(format!("{news}\n{after}"));
        }
        let before = seen.prefix(index);
        let odds = self.odds(&before)?;
        let heat_map = board::heat_map(&before, &odds, Some(cell));
        Ok(format!(
            "{news} ({}% to hit, over {})\n{}",
            percent(odds.probability(cell), 1),
            counted(odds.layouts(), "layout"),
            board::pair(seen.rules(), 4, [("Board", after), ("Percent before the shot", heat_map)])
        ))
    }

    /// `sides` holds the first mover's game, then its opponent's. Each was played to its end.
    fn show_duel(&self, sides: &[PlayedGame; 2]) -> Outcome {
        let rules = sides[0].board.observation().rules();
        let number = sides[0].number;
        let shots = |game: &PlayedGame| game.failure.is_none().then(|| game.board.shots_used());
        let winner = winner(Side::A, sides.each_ref().map(shots));
        if self.format == Format::Json {
            return print_json(&DuelRecord {
                rules: rules.into(),
                game: number,
                winner: winner.map(|side| sides[side as usize].strategy.as_str()),
                sides: sides.each_ref().map(SideRecord::of),
            });
        }
        let [first, second] = sides.each_ref().map(|game| printable(&game.strategy));
        let title = format!("Game {number}: {first} against {second}");
        if self.format == Format::Html {
            return print_page(title, sides, winner);
        }
        self.show_frames(
            &format!("{title}\nRules: {rules}"),
            duel_frames(sides).into_iter().map(Ok),
            &duel_ending(sides, winner),
        )
    }
}

/// The shots that the strongest strategy needs on this game's fleet, as in `review`.
fn reference_shots(game: &PlayedGame, catalog: &Catalog) -> Option<usize> {
    let _spinner = Spinner::start("Playing the same fleet");
    let rules = game.board.observation().rules();
    let mut shooter = Shooter::new(catalog, DEFAULT_ADVISER, rules).ok()?;
    Game::against(rules, game.board.ships(), 0, game.number).play(&mut shooter).ok()
}
