//! `contest`

mod publish;

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{self, BotArgs, MatchArgs, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome, note, warn};
use crate::cli::interrupt::{self, Deferral};
use crate::cli::render::page::{Incident, TournamentPage};
use crate::cli::render::{Printable, print_plain};
use crate::cli::run::{ThreadArgs, play, stop_threads};
use crate::cli::spinner::Spinner;
use crate::files::name_of;
use crate::game::{Entrant, OWN};
use crate::report::{Document, Rejected, Timing};
use crate::run::{
    Contest, Draw, End, Field, Origin, RunError, RunFiles, RunSettings, Seed, explain, flags_for,
    flags_for_bots,
};
use crate::strategy::Catalog;
use crate::text::{counted, printable};

/// Play a folder of entries against each other in a sandbox, and write a page of the results
#[derive(Args)]
#[command(after_help = "Examples:
  battleship init entries/ann --language python
  battleship init entries/bob --language c
  battleship contest entries --with density --games 100")]
pub struct ContestCommand {
    /// Each file, folder or zip in it is an entry
    #[arg(value_name = "FOLDER")]
    entries: PathBuf,

    /// Gets index.html, result.json, a report for each entry, and what the next run needs
    #[arg(long, short, value_name = "FOLDER", default_value = "contest-results")]
    output: PathBuf,

    /// Add a house entrant, such as density or evasive/adaptive. May be repeated
    #[arg(long = "with", value_name = "ENTRANT")]
    house: Vec<String>,

    /// With own, the entries hide their ships. Any other placer makes it a contest of shooting
    #[arg(long, value_name = "NAME", default_value = OWN)]
    placer: String,

    /// Any 64-bit number, or 'random' [default: drawn at the first run, and then kept]
    #[arg(long, value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: Option<Seed>,

    #[command(flatten)]
    matches: MatchArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Play only part K of N of the pairs. The last part to finish writes the results
    #[arg(long, value_name = "K/N", value_parser = numbers::shard)]
    shard: Option<[u64; 2]>,

    /// Play every pair again, and write a row for each game to a .csv or .jsonl file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Changes nothing, since a contest always goes on from where it stopped
    #[arg(long)]
    resume: bool,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    bots: BotArgs,
}

impl ContestCommand {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let contest = self.contest(catalog)?;
        publish::check_folder(&self.output)?;
        let field = contest.gather(Spinner::start)?;
        // A signal kills the builds and the bots, which is no failure of theirs.
        interrupt::check()?;
        warn_of_entries(&field);
        let draw = contest.draw(&field)?;
        let (pairs_played, timing) = self.play(&draw)?;

        let (mut report, records) = draw.results();
        let rejections = field.rejections.iter();
        let listed = rejections
            .clone()
            .map(|each| Rejected { name: each.name.clone(), reason: explain(&each.error) });
        report.rejected = Some(listed.collect());
        report.timing.run = timing;
        report.timing.pairs_played = Some(pairs_played);
        let page = TournamentPage {
            title: "Battleship contest".into(),
            report: &report,
            rules: &contest.run.rules,
            records: &records,
            submissions: field
                .origins
                .iter()
                .map(|origin| Some(&origin.entry.as_ref()?.1))
                .collect(),
            rejected: rejections.map(|each| (each.name.as_str(), &each.error)).collect(),
            repeat: &|incident| self.how_to_repeat(incident, &contest, &field, &draw),
        };
        report.warn_of_failures();
        let published =
            if report.complete { publish::write(&self.output, &page, &field) } else { Ok(()) };
        let printed = match self.matches.printing() {
            Some(printing) => report.print(printing),
            None => print_plain(&page.public()),
        };
        published?;
        let played = format!("played {} of {}", pairs_played, counted(report.pairs.len(), "pair"));
        if report.complete {
            let page = name_of(&self.output.join("index.html"));
            let reports = name_of(&self.output.join("reports"));
            note(format!("{played}. Open {page}; each student's own report is in {reports}"));
        } else {
            let left = report.pairs.iter().filter(|pair| pair.games == 0).count();
            note(format!(
                "{played}, with {left} left; the run that plays the last writes the page"
            ));
        }
        printed
    }

    fn contest(&self, catalog: &Catalog) -> Outcome<Contest> {
        let run = RunSettings {
            catalog: catalog.clone(),
            seed: self.seed.unwrap_or(Seed::Random),
            threads: self.threads.threads,
            bots: self.bots.for_contest(),
            files: RunFiles { shard: self.shard, log: self.log.clone(), ..RunFiles::default() },
            ..RunSettings::new(&self.rules.rules()?)
        };
        Ok(Contest {
            run,
            entries: self.entries.clone(),
            output: self.output.clone(),
            house: self.house.clone(),
            placer: self.placer.clone(),
            games: self.matches.games,
            match_length: self.matches.match_length,
        })
    }

    /// Returns the number of pairs that had to play, and how long they took.
    fn play(&self, draw: &Draw<'_>) -> Outcome<(usize, Timing)> {
        let Some(mut runner) = draw.start()? else { return Ok((0, Timing::default())) };
        let _deferral = Deferral::begin();
        // A class's failures would fill the screen, and each is in its author's report.
        let end = play(&mut runner, drop)?;
        stop_threads(&runner, &end);
        match end {
            End::Finished => Ok((runner.job().pairings.len(), runner.report().timing())),
            End::Fatal(error) => Err(RunError::Fatal(error).into()),
            End::Cancelled => {
                let output = name_of(&self.output);
                note(format!(
                    "interrupted; the finished matches are in {output}, so run it again to go on"
                ));
                Err(Exit::Interrupted)
            }
        }
    }

    /// A pair's games are those of a tournament of two, and one match is one shard of that.
    fn how_to_repeat(
        &self,
        incident: &Incident<'_>,
        contest: &Contest,
        field: &Field,
        draw: &Draw<'_>,
    ) -> String {
        let rules = flags_for(&contest.run.rules);
        let bots = flags_for_bots(&contest.run.bots);
        let example = incident.example;
        if example.is_given_up
            && let Some((path, _)) = &field.origins[incident.entrant].entry
        {
            let mut flags = [rules, bots].concat();
            flags.extend(contest.run.bots.sandbox.is_none().then(|| "--no-sandbox".into()));
            let placer = field.entrants[incident.entrant].placer_name();
            return args::command_line(
                &["check-bot", &path.to_string_lossy(), "--placer", placer],
                flags,
            );
        }
        let pair = draw.pair(incident.pair);
        let [a, b] =
            pair.entrants.map(|index| as_argument(&field.entrants[index], &field.origins[index]));
        let seed = pair.seed;
        let shard = format!("{}/{}", example.round + 1, draw.schedule().rounds());
        let games = format!("{} --seed {seed} --shard {shard}", self.matches.flags());
        args::command_line(&["tournament", &a, &b], [vec![games], rules, bots].concat())
    }
}

/// The entrant as `tournament` takes it.
fn as_argument(entrant: &Entrant, origin: &Origin) -> String {
    let placer = entrant.placer_name();
    match &origin.entry {
        Some((path, _)) => format!("{placer}/entry:{}", path.display()),
        None => format!("{placer}/{}", entrant.config.strategy),
    }
}

fn warn_of_entries(field: &Field) {
    if let Some(warning) = field.lock_warning() {
        warn(warning);
    }
    for [wanted, given] in &field.renamings {
        warn(format!(
            "the name {} is shared, so one entry is called {}",
            printable(wanted),
            printable(given)
        ));
    }
    for (entrant, origin) in field.entrants.iter().zip(&field.origins) {
        for warning in origin.entry.iter().flat_map(|(_, submission)| &submission.warnings) {
            warn(format!("{}: {warning}", printable(entrant.name())));
        }
    }
    for rejection in &field.rejections {
        let reason = explain(&rejection.error);
        let message = format!(
            "{} does not play: {}",
            printable(&rejection.name),
            reason.lines().next().unwrap_or_default()
        );
        if rejection.has_author { warn(message) } else { note(message) }
    }
}
