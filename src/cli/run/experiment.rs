//! What `simulate` and `compare` share: their flags, and the run from start to result.

use clap::Args;

use super::RunnerArgs;
use crate::cli::args::{self, BotArgs, FleetArgs, Printing, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome, note};
use crate::game::{Dealer, Entrant, GameError, ParameterList};
use crate::report::Report;
use crate::run::{Experiment, ExperimentJob, Goal, Order};
use crate::stats::luck::even_placer;
use crate::strategy::Catalog;
use crate::text::{counted, grouped};

#[derive(Args)]
pub struct RunArgs {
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

    /// Repeat each strategy that contains {NAME}, once for each value
    #[arg(long, short = 'L', num_args = 2, value_names = ["NAME", "V1,V2"])]
    parameter_list: Vec<String>,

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

impl RunArgs {
    pub fn run(
        &self,
        strategies: &[String],
        least: usize,
        printing: Printing,
        catalog: &Catalog,
    ) -> Outcome {
        let store = self.runner.open(self.fleets.boards.as_deref())?;
        let plan = self.plan(strategies, store.earlier(), catalog)?;
        self.runner.check_commands(plan.entrants.iter().map(|entrant| &entrant.config))?;
        if plan.entrants.len() < least {
            return Err(Exit::usage("compare needs two or more strategies; use simulate for one"));
        }
        if self.decide.is_some() && plan.entrants.len() < 2 {
            return Err(Exit::usage(
                "--decide needs two or more strategies; use --precision for one",
            ));
        }
        let blank = plan.blank_report(self.goal(&plan)?);
        let how_to_replay =
            |error: &GameError, plan: &ExperimentJob| Some(self.how_to_replay(error, plan));
        self.runner.run(plan, blank, store, printing, how_to_replay)
    }

    fn plan(
        &self,
        strategies: &[String],
        earlier: Option<&Report>,
        catalog: &Catalog,
    ) -> Outcome<ExperimentJob> {
        let rules = self.rules.rules()?;
        let list = |[name, values]: &[String; 2]| ParameterList {
            name: name.clone(),
            values: values.split(',').map(|value| value.trim().to_owned()).collect(),
        };
        let lists: Vec<_> = self.parameter_list.as_chunks().0.iter().map(list).collect();
        let contestants = self.bots.resolver(catalog, &rules).strategies(strategies, &lists)?;
        let seed = self.runner.seed(self.fleets.seed, earlier)?;
        let has_bots = contestants.iter().any(|contestant| contestant.is_bot);
        let log = self.runner.log_settings(has_bots && self.keep_going, earlier)?;
        let dealer = Dealer::of(self.fleets.fleets(&rules)?, seed);
        let luck = self.luck.then(|| even_placer(dealer.fleets())).transpose();
        let luck = luck.map_err(|error| Exit::usage(format!("{error}; leave out --luck")))?;
        Ok(ExperimentJob {
            luck,
            order: self.order(&dealer, earlier),
            entrants: contestants
                .into_iter()
                .map(|config| Entrant::new(config, dealer.clone()))
                .collect(),
            dealer,
            details: self.details,
            keep_going: self.keep_going,
            log,
        })
    }

    fn order(&self, dealer: &Dealer, earlier: Option<&Report>) -> Order {
        let may_stop_early = self.precision.or(self.decide).is_some();
        // Release 2 did not shuffle. A run that it began goes on in order, to the end.
        let may_shuffle = earlier.is_none_or(|earlier| earlier.run.shuffled);
        match dealer.fleets().games() {
            Some(games) if may_stop_early && may_shuffle => Order::shuffled(games, dealer.seed()),
            _ => Order::default(),
        }
    }

    fn goal(&self, plan: &ExperimentJob) -> Outcome<Goal> {
        let default = self.precision.or(self.decide).is_none().then_some(Experiment::DEFAULT_GAMES);
        let games = args::games_from(plan.dealer.fleets(), self.games)?.or(default);
        if let Some((asked, all)) = self.games.zip(plan.dealer.fleets().games())
            && asked < all
            && !plan.order.is_shuffled()
        {
            note(format!(
                "--games takes the first {} of {}, which may not be typical of the file",
                grouped(asked),
                counted(all, "board")
            ));
        }
        Ok(Goal { games, precision: self.precision, decide: self.decide, shard: self.runner.shard })
    }

    fn how_to_replay(&self, error: &GameError, plan: &ExperimentJob) -> String {
        let strategy = &error.strategy;
        let flags =
            self.fleets.flags(&plan.dealer, error.game).into_iter().chain(self.bots.flags());
        let replay = args::command_line(&["replay", "--strategy", strategy], flags);
        format!("To replay the failed game:\n  {replay}")
    }
}
