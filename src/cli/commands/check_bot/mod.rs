//! `check-bot`

mod games;

use std::path::Path;

use clap::Args;
use same_file::Handle;
use serde::Serialize;

use self::games::{BotGame, Runs, first_change, forward_and_backward, two_matches};
use crate::bot::{BotSettings, Submission, check_sandbox, name_from_file};
use crate::cli::args::{BotArgs, Format, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome, warn};
use crate::cli::interrupt;
use crate::cli::render::{print_json, print_plain};
use crate::cli::spinner::Spinner;
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, OWN, Resolver, placer_in_contest, split_entrant};
use crate::run::{Seed, explain};
use crate::strategy::{Catalog, StrategyError};
use crate::text::{counted, printable, quoted};

/// The opponent of a bot that is checked in a match.
const OPPONENT: &str = "uniform/parity";
const MAX_GAMES: u64 = 10_000;

/// Test a bot against the protocol, and say what is wrong
#[derive(Args)]
#[command(after_help = "Examples:
  battleship init mybot --language python
  battleship check-bot mybot
  battleship check-bot 'exec:python3 mybot/bot.py'
  battleship check-bot 'own/exec:python3 mybot/bot.py'")]
pub struct CheckBot {
    /// A contest's entry, as a file, a folder or a zip. Or exec:COMMAND or hackerrank:COMMAND, where
    /// own/ before it checks placing too
    #[arg(value_name = "BOT")]
    bot: String,

    /// Who hides its ships, as in contest [default: own, for an entry]
    #[arg(long, value_name = "NAME")]
    placer: Option<String>,

    /// Games to play, up to 10000. Each is played twice
    #[arg(long, short = 'n', value_name = "N", default_value = "5")]
    #[arg(value_parser = numbers::games_up_to(MAX_GAMES), allow_negative_numbers = true)]
    games: u64,

    /// Any 64-bit number, or 'random'
    #[arg(long, default_value = "0", value_parser = numbers::seed)]
    seed: Seed,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    bots: BotArgs,
}

#[derive(Serialize)]
struct CheckResult {
    name: String,
    ok: bool,
    games: u64,
    mean: Option<f64>,
    /// Whether the same seed gave the same play.
    repeatable: Option<bool>,
    warning: Option<String>,
    problem: Option<String>,
}

impl CheckBot {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        if self.games > MAX_GAMES {
            return Err(Exit::usage(format!(
                "check-bot plays at most {MAX_GAMES} games; use simulate for more"
            )));
        }
        let rules = self.rules.rules()?;
        let is_entry = self.is_entry(catalog);
        let bots = if is_entry { self.bots.for_contest() } else { self.bots.settings() };
        let resolver = Resolver::new(catalog, &rules, bots);
        let seed = self.seed.draw();
        let mut how_it_ran = String::new();
        let (name, runs) = if is_entry {
            self.check_entry(&resolver, seed, &mut how_it_ran)?
        } else {
            self.check_command(&resolver, seed).map_err(|exit| self.add_path_hint(exit, catalog))?
        };
        interrupt::check()?;
        let warning = runs.as_ref().ok().and_then(|runs| first_change(runs, rules.notation()));
        let shots = |games: &[BotGame]| games.iter().map(|game| game.shots.len()).sum::<usize>();
        let result = CheckResult {
            name: name.clone(),
            ok: runs.is_ok(),
            games: self.games,
            mean: runs.as_ref().ok().map(|[first, _]| shots(first) as f64 / self.games as f64),
            repeatable: runs.is_ok().then_some(warning.is_none()),
            warning,
            problem: runs.as_ref().err().map(explain),
        };
        match self.format {
            Format::Json => print_json(&result)?,
            Format::Text => print_plain(&(result.text(&resolver.bots, is_entry) + &how_it_ran))?,
        }
        let Some(problem) = result.problem else { return Ok(()) };
        // If both streams go to one place, the problem need not be printed twice.
        if self.format == Format::Text && is_output_mixed_with_errors() {
            return Err(Exit::failed("the check failed"));
        }
        Err(Exit::failed(format!("{} {problem}", printable(&name))))
    }

    /// A strategy's name means the strategy, even if a folder has that name too.
    fn is_entry(&self, catalog: &Catalog) -> bool {
        Path::new(&self.bot).exists() && catalog.find(&self.bot).is_err()
    }

    /// Adds the entry's commands to `how_it_ran`, once they are known.
    fn check_entry(
        &self,
        resolver: &Resolver<'_>,
        seed: u64,
        how_it_ran: &mut String,
    ) -> Outcome<(String, Runs)> {
        if resolver.bots.sandbox.is_some() {
            check_sandbox()?;
        }
        let mut entrants = resolver.entrants(&[OPPONENT.into()], self.placer())?;
        let path = Path::new(&self.bot);
        let file_name = name_from_file(&path.canonicalize().unwrap_or(path.into()));
        let unusable = |error: StrategyError| Err(error.context("cannot play"));
        let submission = match Submission::read(path) {
            Ok(submission) => submission,
            Err(error) => return Ok((file_name, unusable(error))),
        };
        let name = submission.name().map_or(file_name, String::from);
        for warning in &submission.warnings {
            warn(warning);
        }
        for (label, command) in
            [("Build", submission.build_command()), ("Run", Some(submission.run_command()))]
        {
            how_it_ran.extend(command.map(|command| format!("{label}: {}\n", printable(command))));
        }
        let _spinner = Spinner::start("Checking the entry");
        let placer = placer_in_contest(&submission, self.placer());
        let built = submission.build(&resolver.bots, None);
        match built.and_then(|built| resolver.submission(&self.bot, built, placer, &entrants)) {
            Ok(entrant) => entrants.insert(0, entrant),
            Err(error) => return Ok((name, unusable(error))),
        }
        let runs = two_matches(&entrants, seed, self.games);
        let excuse = runs.as_ref().err().and_then(|error| submission.excuse(error, &resolver.bots));
        Ok((name, excuse.map_or(runs, unusable)))
    }

    fn check_command(&self, resolver: &Resolver<'_>, seed: u64) -> Outcome<(String, Runs)> {
        if let Some(placer) = split_entrant(&self.bot)?.0.or(self.placer.as_deref()) {
            let entrants =
                resolver.entrants(&[self.bot.as_str().into(), OPPONENT.into()], placer)?;
            return Ok((entrants[0].name().into(), two_matches(&entrants, seed, self.games)));
        }
        let config = resolver.strategy(&self.bot)?;
        let dealer = Dealer::new(resolver.rules, Placer::Uniform, seed)?;
        let bot = Entrant::new(config, dealer.clone());
        Ok((bot.name().into(), forward_and_backward(&bot, &dealer, self.games)))
    }

    fn placer(&self) -> &str {
        self.placer.as_deref().unwrap_or(OWN)
    }

    /// A mistyped path would otherwise be refused only as a strategy or a placer.
    fn add_path_hint(&self, exit: Exit, catalog: &Catalog) -> Exit {
        let strategy = split_entrant(&self.bot).map_or("", |(_, strategy)| strategy);
        match exit {
            Exit::Usage(why) if !self.bot.contains(':') && catalog.find(strategy).is_err() => {
                Exit::usage(format!("there is no file or folder {}, and {why}", quoted(&self.bot)))
            }
            other => other,
        }
    }
}

fn is_output_mixed_with_errors() -> bool {
    matches!((Handle::stdout(), Handle::stderr()), (Ok(out), Ok(errors)) if out == errors)
}

impl CheckResult {
    fn text(&self, bots: &BotSettings, is_entry: bool) -> String {
        let name = printable(&self.name);
        let Some(mean) = self.mean else {
            let problem = self.problem.as_deref().unwrap_or_default();
            let verdict =
                if is_entry { "did not pass the check" } else { "did not finish its games" };
            return format!("FAILED: {name} {verdict}.\n{name} {problem}\n");
        };
        let repeats = match &self.warning {
            Some(warning) => format!("Warning: {warning}"),
            None => "OK: the same seed gave the same play.".into(),
        };
        let game_time = bots.timeouts.game.map(|time| format!("It had {time:?} for each game.\n"));
        let sandbox = bots.sandbox.as_ref().map(|sandbox| sandbox.describe() + "\n");
        format!(
            "OK: {name} finished {}, in {mean:.1} shots on average.\n{repeats}\n{}{}\
             It had {:?} to start and {:?} for each move. Check with the limits of your contest.\n",
            counted(self.games, "game"),
            sandbox.unwrap_or_default(),
            game_time.unwrap_or_default(),
            bots.timeouts.start,
            bots.timeouts.each_move,
        )
    }
}
