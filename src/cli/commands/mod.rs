//! The commands: their flags, and what each one does with them.

mod advise;
mod check_bot;
mod completions;
mod contest;
mod experiment;
mod exploit;
mod init;
mod layouts;
mod merge;
mod play;
mod replay;
mod review;
mod schema;
mod solve;
mod strategies;
mod tournament;
#[cfg(feature = "train")]
mod train;

use clap::Parser;
pub(super) use strategies::strategy_summary;

use super::exit::Outcome;
use crate::strategy::Catalog;

/// Battleship solver experiments: play, get exact odds, and measure strategies
#[derive(Parser)]
#[command(name = "battleship", version, max_term_width = 100, args_override_self = true)]
#[command(after_help = "Examples:
  battleship play
  battleship simulate --strategy hunt --games 100000
  battleship compare parity density")]
pub(super) enum Cli {
    Play(play::Play),
    Simulate(experiment::Simulate),
    Compare(experiment::Compare),
    Tournament(tournament::TournamentCommand),
    Contest(contest::ContestCommand),
    Exploit(exploit::ExploitCommand),
    Solve(solve::SolveCommand),
    Merge(merge::Merge),
    Replay(replay::Replay),
    Review(review::ReviewCommand),
    Advise(advise::Advise),
    Layouts(layouts::Layouts),
    Strategies(strategies::Strategies),
    Init(init::Init),
    CheckBot(check_bot::CheckBot),
    Schema(schema::Schema),
    Completions(completions::Completions),
    #[cfg(feature = "train")]
    Train(train::Train),
}

impl Cli {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        match self {
            Self::Play(command) => command.run(catalog),
            Self::Simulate(command) => command.run(catalog),
            Self::Compare(command) => command.run(catalog),
            Self::Tournament(command) => command.run(catalog),
            Self::Contest(command) => command.run(catalog),
            Self::Exploit(command) => command.run(catalog),
            Self::Solve(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Replay(command) => command.run(catalog),
            Self::Review(command) => command.run(catalog),
            Self::Advise(command) => command.run(catalog),
            Self::Layouts(command) => command.run(),
            Self::Strategies(command) => command.run(catalog),
            Self::Init(command) => command.run(),
            Self::CheckBot(command) => command.run(catalog),
            Self::Schema(command) => command.run(),
            Self::Completions(command) => command.run(catalog),
            #[cfg(feature = "train")]
            Self::Train(command) => command.run(),
        }
    }
}
