//! What `simulate` and `compare` share: their flags, and the run from start to result.

mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

pub(super) use self::watch::warn_of_backup;
use super::args::{self, BotArgs, FleetArgs, Printing, RulesArgs, Seed, numbers};
use super::exit::{Exit, Outcome};
use crate::bot;
use crate::experiment::{Experiment, GameError, Goal, Plan, Running, Store, thread_count};
use crate::files::log::LogFormat;
use crate::files::{is_same_file, name_of};
use crate::game::{Dealer, ParameterList};
use crate::report::Report;
use crate::stats::luck::even_placer;
use crate::strategy::{Catalog, Contestant};
use crate::text::quoted;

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

    /// Threads, up to 1024; 0 is one for each core. The result is the same for any number
    #[arg(long, short = 'j', value_name = "N", default_value = "0", allow_negative_numbers = true)]
    threads: usize,

    /// Add figures by cell and by shot number
    #[arg(long)]
    details: bool,

    /// Write a row for each game to a .csv or .jsonl file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Also keep the JSON result in this file, saved every few seconds
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Go on with the run in --output, or begin it if there is none
    #[arg(long, requires = "output")]
    resume: bool,

    /// Play only part K of N, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = numbers::shard)]
    shard: Option<[u64; 2]>,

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
        let threads = thread_count(self.threads)?;
        self.check_files_differ(&[])?;
        if let Some(path) = &self.output {
            check_output_name(path)?;
        }
        let mut store = Store::open(self.output.as_deref(), self.resume)?;
        let plan = Arc::new(self.plan(strategies, store.earlier(), catalog)?);
        self.check_files_differ(&plan.contestants)?;
        if plan.contestants.len() < least {
            return Err(Exit::usage("compare needs two or more strategies; use simulate for one"));
        }
        if self.decide.is_some() && plan.contestants.len() < 2 {
            return Err(Exit::usage(
                "--decide needs two or more strategies; use --precision for one",
            ));
        }
        let blank = plan.blank_report(self.goal(&plan)?);
        let base = store.begin(&plan, blank, self.log.as_deref())?;
        let running = Running::start(Arc::clone(&plan), base, threads)?;
        watch::see_through(running, store, self, &plan, printing)
    }

    fn plan(
        &self,
        strategies: &[String],
        earlier: Option<&Report>,
        catalog: &Catalog,
    ) -> Outcome<Plan> {
        let rules = self.rules.rules()?;
        let list = |[name, values]: &[String; 2]| ParameterList {
            name: name.clone(),
            values: values.split(',').map(|value| value.trim().to_owned()).collect(),
        };
        let lists: Vec<_> = self.parameter_list.as_chunks().0.iter().map(list).collect();
        let contestants = self.bots.lineup(catalog, &rules).all(strategies, &lists)?;
        let seed = match (self.fleets.seed, earlier) {
            (Seed::Random, Some(earlier)) => earlier.seed,
            (Seed::Random, None) if self.shard.is_some() => {
                return Err(Exit::usage("shards must share a seed; give --seed a number"));
            }
            (seed, _) => seed.draw(),
        };
        let log = self.log.as_deref().map(LogFormat::of).transpose().map_err(Exit::usage)?;
        let dealer = Dealer::of(self.fleets.fleets(&rules)?, seed);
        let luck = self.luck.then(|| even_placer(dealer.fleets())).transpose();
        let luck = luck.map_err(|error| Exit::usage(format!("{error}; leave out --luck")))?;
        Ok(Plan {
            luck,
            dealer,
            contestants,
            details: self.details,
            keep_going: self.keep_going,
            log,
        })
    }

    fn goal(&self, plan: &Plan) -> Outcome<Goal> {
        let default = self.precision.or(self.decide).is_none().then_some(Experiment::DEFAULT_GAMES);
        let games = args::games_from(plan.dealer.fleets(), self.games)?.or(default);
        Ok(Goal { games, precision: self.precision, decide: self.decide, shard: self.shard })
    }

    fn check_files_differ(&self, contestants: &[Contestant]) -> Outcome {
        let named: Vec<&PathBuf> =
            [&self.fleets.boards, &self.output, &self.log].into_iter().flatten().collect();
        for (index, path) in named.iter().enumerate() {
            if named[..index].iter().any(|earlier| is_same_file(earlier, path)) {
                return Err(Exit::usage("--boards, --output and --log must name different files"));
            }
        }
        for (flag, path) in [("--output", &self.output), ("--log", &self.log)] {
            let Some(path) = path else { continue };
            for contestant in contestants {
                if bot::files_named(&contestant.strategy)
                    .iter()
                    .any(|file| is_same_file(file, path))
                {
                    return Err(Exit::usage(format!(
                        "{flag} {} is part of the command of {}; name another file",
                        name_of(path),
                        quoted(&contestant.name)
                    )));
                }
            }
        }
        Ok(())
    }

    fn how_to_replay(&self, error: &GameError, plan: &Plan) -> String {
        let strategy = &plan.contestants[error.contestant].strategy;
        let flags =
            self.fleets.flags(&plan.dealer, error.game).into_iter().chain(self.bots.flags());
        let replay = args::command_line(&["replay", "--strategy", strategy], flags);
        format!("To replay the failed game:\n  {replay}")
    }
}

pub(super) fn check_output_name(path: &Path) -> Outcome {
    if path.extension().is_some_and(|ending| ending == "csv" || ending == "md") {
        return Err(Exit::usage(format!(
            "cannot write --output {}: it always holds JSON; for other formats use --format and \
             redirect with >",
            name_of(path)
        )));
    }
    Ok(())
}
