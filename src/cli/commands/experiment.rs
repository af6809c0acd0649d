//! `simulate` and `compare`

use clap::Args;

use crate::cli::args::{
    self, BotArgs, FleetArgs, ListArgs, Printing, ReportFormat, RulesArgs, numbers,
};
use crate::cli::exit::{Outcome, note};
use crate::cli::render::Printable;
use crate::cli::run::{RunnerArgs, play_and_print};
use crate::cli::spinner::Spinner;
use crate::game::{Dealer, GameError};
use crate::run::{Experiment, ExperimentJob};
use crate::strategy::Catalog;
use crate::text::{counted, grouped};

/// Play seeded games with one strategy, and report the shots to win
#[derive(Args)]
#[command(after_help = "Examples:
  battleship simulate --strategy hunt --games 100000
  battleship simulate --strategy density --announce length --format text
  battleship simulate --strategy optimal --size 3 --fleet 3,2 --exhaustive")]
pub struct Simulate {
    /// [LABEL=]NAME[:key=value,...], exec:COMMAND or hackerrank:COMMAND
    #[arg(long, short)]
    strategy: String,

    /// What to print
    #[arg(long, short, default_value = "json")]
    format: ReportFormat,

    #[command(flatten)]
    args: ExperimentArgs,
}

/// Play several strategies on the same fleets, and say which is better
#[derive(Args)]
#[command(after_help = "Examples:
  battleship compare hunt parity density
  battleship compare density exact --luck --decide 0.1
  battleship compare 'hunt:lattice={step}' -L step 1,2,3 --format markdown")]
pub struct Compare {
    /// Each is [LABEL=]NAME[:key=value,...], exec:COMMAND or hackerrank:COMMAND
    #[arg(required = true, value_name = "STRATEGY")]
    strategies: Vec<String>,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: ReportFormat,

    /// Print every pair as text, even beyond four strategies
    #[arg(long)]
    pairs: bool,

    #[command(flatten)]
    args: ExperimentArgs,
}

#[derive(Args)]
struct ExperimentArgs {
    /// Games to play, such as 5000, 1e6, 100k or 1M [default: 10000]
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::games)]
    #[arg(conflicts_with = "exhaustive", allow_negative_numbers = true)]
    games: Option<u64>,

    /// Play until every 95% interval is within X shots either way; --games caps it
    #[arg(long, value_name = "X", value_parser = numbers::precision)]
    #[arg(conflicts_with_all = ["exhaustive", "shard"], allow_negative_numbers = true)]
    precision: Option<f64>,

    /// Play until each pair has a winner, or differs by less than X shots; --games caps it
    #[arg(long, value_name = "X", value_parser = numbers::precision)]
    #[arg(conflicts_with_all = ["exhaustive", "shard", "precision"], allow_negative_numbers = true)]
    decide: Option<f64>,

    /// Also estimate each mean with the luck taken out, which needs far fewer games
    #[arg(long)]
    luck: bool,

    #[command(flatten)]
    lists: ListArgs,

    /// Add figures by cell and by shot number
    #[arg(long)]
    details: bool,

    #[command(flatten)]
    runner: RunnerArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    fleets: FleetArgs,

    #[command(flatten)]
    bots: BotArgs,

    /// Score a failed game as every cell of the board, restart the bot, and go on
    #[arg(long)]
    keep_going: bool,
}

impl Simulate {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let experiment = self.args.experiment(catalog)?.strategy(&self.strategy);
        self.args.run(&experiment, Printing::new(self.format, false))
    }
}

impl Compare {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let mut experiment = self.args.experiment(catalog)?.comparison();
        for strategy in &self.strategies {
            experiment = experiment.strategy(strategy);
        }
        self.args.run(&experiment, Printing::new(self.format, self.pairs))
    }
}

impl ExperimentArgs {
    /// The experiment that these flags describe, with no strategy yet.
    fn experiment(&self, catalog: &Catalog) -> Outcome<Experiment> {
        let rules = self.rules.rules()?;
        let settings = self.runner.settings(rules, catalog, self.fleets.seed, &self.bots);
        let mut experiment = Experiment::with_settings(settings)
            .fleets(self.fleets.source())
            .details(self.details)
            .luck(self.luck)
            .keep_going(self.keep_going);
        for (name, values) in self.lists.lists() {
            experiment = experiment.parameter_list(name, &values);
        }
        if let Some(games) = self.games {
            experiment = experiment.games(games);
        }
        if let Some(shots) = self.precision {
            experiment = experiment.precision(shots);
        }
        if let Some(shots) = self.decide {
            experiment = experiment.decide(shots);
        }
        Ok(experiment)
    }

    fn run(&self, experiment: &Experiment, printing: Printing) -> Outcome {
        let runner = experiment.start(Spinner::start)?;
        self.note_unplayed_boards(runner.job());
        let dealer = runner.job().dealer.clone();
        play_and_print(
            runner,
            |report| report.print(Printing { notation: self.rules.notation(), ..printing }),
            |error| Some(self.how_to_replay(error, &dealer)),
        )
    }

    fn note_unplayed_boards(&self, job: &ExperimentJob) {
        if let Some((asked, all)) = self.games.zip(job.dealer.fleets().games())
            && asked < all
            && !job.order.is_shuffled()
        {
            note(format!(
                "--games takes the first {} of {}, which may not be typical of the file",
                grouped(asked),
                counted(all, "board")
            ));
        }
    }

    fn how_to_replay(&self, error: &GameError, dealer: &Dealer) -> String {
        let flags = self.fleets.flags(dealer, error.game).into_iter().chain(self.bots.flags());
        let replay = args::command_line(&["replay", "--strategy", &error.strategy], flags);
        format!("To replay the failed game:\n  {replay}")
    }
}
