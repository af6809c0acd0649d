//! The document of a tournament.

mod schedule;
mod standings;
mod timing;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::schedule::{Schedule, ScheduleError};
pub(crate) use self::standings::{EntrantRecord, PairResult, Standing};
use self::timing::{EntrantTiming, TournamentTiming};
use super::document::{Damage, Document, ReportError, check_rules, check_run};
use super::header::{
    Kind, LogMark, RulesRecord, Run, SCHEMA, Stop, Timing, VERSION, placer_revision,
};
use super::json;
use crate::board::Rules;
use crate::stats::{PairTally, SideTally, can_rate, pairs};
use crate::strategy::MoveTime;
use crate::text::joined;

/// The result of a [`Tournament`](crate::Tournament), as the command line writes it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(
    title = "battleship-lab tournament",
    description = "What tournament and contest write, and merge of a tournament's shards."
)]
pub struct TournamentReport {
    /// The version of this format.
    schema: u32,
    #[schemars(extend("const" = "tournament"))]
    kind: String,
    /// The version of the program that wrote it.
    version: String,
    pub(crate) rules: RulesRecord,
    pub(crate) seed: u64,
    /// Whether every match asked of this run, or of this shard, was played.
    pub(crate) complete: bool,
    /// The games asked of each pair.
    pub(crate) games: u64,
    /// The games of a match. A pair's last may have fewer.
    #[serde(rename = "match")]
    pub(crate) match_length: u64,
    #[serde(with = "MatchRun")]
    pub(crate) run: Run,
    /// In the order given.
    pub(crate) entrants: Vec<EntrantRecord>,
    /// Best first.
    pub(crate) standings: Vec<Standing>,
    /// One for each pair of entrants.
    pub(crate) pairs: Vec<PairResult>,
    /// Only a contest has this key. It lists what was in its folder and did not play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rejected: Option<Vec<Rejected>>,
    pub(crate) timing: TournamentTiming,
}

/// Something in a contest's folder that is no entry, or could not be built. It has no score.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Rejected {
    pub name: String,
    /// One line, which the compiler's output may follow.
    pub reason: String,
}

/// The sums from which a tournament's figures are made.
pub(crate) struct TournamentTally {
    pub pairs: Vec<PairTally>,
    /// For each entrant.
    pub times: Vec<MoveTime>,
}

impl TournamentTally {
    pub fn new(entrants: usize) -> Self {
        Self {
            pairs: pairs(entrants).map(|_| PairTally::default()).collect(),
            times: vec![MoveTime::default(); entrants],
        }
    }
}

/// What was asked for and what was played, counted in matches.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Run")]
struct MatchRun {
    /// The matches asked for, over all pairs and shards.
    #[serde(rename = "matches")]
    games: Option<u64>,
    /// The matches played, as sorted ranges from a first match up to but not including an end.
    played: Vec<[u64; 2]>,
    stopped: Stop,
    /// This part and the number of parts, for one shard of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<[u64; 2]>,
    /// How much of the log belongs to these matches, while the run is unfinished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    log: Option<LogMark>,
    #[serde(skip)]
    precision: Option<f64>,
    #[serde(skip)]
    decide: Option<f64>,
    #[serde(skip)]
    boards: Option<String>,
    #[serde(skip)]
    shuffled: bool,
}

impl TournamentReport {
    /// Each entrant's name and Elo rating, best first.
    pub fn ranking(&self) -> impl Iterator<Item = (&str, f64)> {
        self.standings.iter().map(|standing| (standing.name.as_str(), standing.elo))
    }

    /// Whether every match asked for was played.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The whole document.
    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    pub(crate) fn is_contest(&self) -> bool {
        self.rejected.is_some()
    }

    /// Returns true once every pair has played. Until then each rating is 0, with no bounds.
    pub(crate) fn has_ratings(&self) -> bool {
        can_rate(self.pairs.iter().map(|pair| &pair.counts))
    }

    /// The document before any match is played.
    pub(crate) fn blank(
        rules: &Rules,
        seed: u64,
        entrants: Vec<EntrantRecord>,
        schedule: Schedule,
        shard: Option<[u64; 2]>,
    ) -> Self {
        let tally = TournamentTally::new(entrants.len());
        let mut report = Self {
            schema: SCHEMA,
            kind: "tournament".into(),
            version: VERSION.into(),
            rules: rules.into(),
            seed,
            complete: false,
            games: schedule.games,
            match_length: schedule.match_length,
            run: Run::new(Some(schedule.matches()), shard),
            entrants,
            standings: Vec::new(),
            pairs: Vec::new(),
            rejected: None,
            timing: TournamentTiming::default(),
        };
        report.summarise(&tally);
        report
    }
}

impl Document for TournamentReport {
    type Tally = TournamentTally;

    const KIND: Kind = Kind::Tournament;

    fn run(&self) -> &Run {
        &self.run
    }

    fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    fn timing(&self) -> Timing {
        self.timing.run
    }

    fn set_timing(&mut self, timing: Timing) {
        self.timing.run = timing;
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn is_complete(&self) -> bool {
        self.complete
    }

    fn games_played(&self) -> u64 {
        self.pairs.iter().map(|pair| pair.games).sum()
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        let each = |part: fn(&EntrantRecord) -> String| {
            format!("[{}]", joined(self.entrants.iter().map(part), ", "))
        };
        vec![
            ("rules", format!("({})", self.rules.describe())),
            ("seed", self.seed.to_string()),
            ("strategies", each(|entrant| format!("{:?}", entrant.identity.strategy))),
            ("placers", each(|entrant| format!("{:?}", entrant.placer))),
            ("names", each(|entrant| format!("{:?}", entrant.identity.name))),
            ("revisions", each(|entrant| entrant.identity.revision.to_string())),
            ("placer revisions", each(|entrant| placer_revision(entrant.placer_revision))),
            ("games", self.games.to_string()),
            ("match", self.match_length.to_string()),
        ]
    }

    fn tally(&self) -> Self::Tally {
        let mut tally = TournamentTally::new(self.entrants.len());
        self.merge_tally(&mut tally);
        tally
    }

    fn merge_tally(&self, total: &mut Self::Tally) {
        for (total, pair) in total.pairs.iter_mut().zip(&self.pairs) {
            total.merge(&pair.counts);
        }
        for (total, entrant) in total.times.iter_mut().zip(&self.timing.entrants) {
            total.merge(entrant.sums());
        }
    }

    fn summarise(&mut self, tally: &Self::Tally) {
        self.version = VERSION.into();
        self.complete = self.run.stopped != Stop::Unfinished;
        let cells = (self.rules.width * self.rules.height) as u64;
        let entrants = &self.entrants;
        self.standings = standings::standings(entrants, &tally.pairs, cells);
        self.pairs = pairs(entrants.len())
            .zip(&tally.pairs)
            .map(|((a, b), &counts)| PairResult::new([&entrants[a], &entrants[b]], counts, cells))
            .collect();
        self.timing.entrants.clear();
        for (entrant, &time) in entrants.iter().zip(&tally.times) {
            self.timing.entrants.push(EntrantTiming::new(&entrant.identity.name, time));
        }
    }

    fn check(&self) -> Result<(), ReportError> {
        Ok(check_counts(self, check_rules(&self.rules)?.area() as u64)?)
    }
}

/// Checks that the counts of a stored tournament agree with each other and with its schedule.
fn check_counts(report: &TournamentReport, cells: u64) -> Result<(), Damage> {
    let entrants = report.entrants.len();
    let schedule =
        Schedule::new(entrants, report.games, report.match_length).map_err(|_| Damage::Range)?;
    if report.run.games != Some(schedule.matches())
        || !matches!(report.run.stopped, Stop::Games | Stop::Unfinished)
    {
        return Err(Damage::Range);
    }
    check_run(&report.run)?;
    let name = |entrant: usize| &report.entrants[entrant].identity.name;
    let names: HashSet<_> = (0..entrants).map(name).collect();
    if names.len() != entrants || report.pairs.len() != pairs(entrants).count() {
        return Err(Damage::Missing);
    }
    for (index, (pair, (a, b))) in report.pairs.iter().zip(pairs(entrants)).enumerate() {
        let mut scheduled_matches = 0;
        let mut scheduled_games = 0;
        for &[first, end] in &report.run.played {
            let (matches, games) = schedule.count_for_pair(index, first..end);
            scheduled_matches += matches;
            scheduled_games += games;
        }
        let counts = &pair.counts;
        let agrees = (&pair.a, &pair.b) == (name(a), name(b))
            && (counts.matches, counts.games) == (scheduled_matches, scheduled_games)
            && [pair.games, pair.a_wins, pair.b_wins]
                == [counts.games, counts.sides[0].wins, counts.sides[1].wins];
        if !agrees || !is_valid_tally(counts, schedule.match_length, cells) {
            return Err(Damage::PairCounts(pair.a.clone(), pair.b.clone()));
        }
    }
    Ok(())
}

/// Returns true if real games could have given a pair's counts.
pub(crate) fn is_valid_tally(counts: &PairTally, match_length: u64, cells: u64) -> bool {
    let max_product = counts.games * match_length;
    let is_valid_side = |side: &SideTally| {
        let Some(finished) = counts.games.checked_sub(side.failures.total()) else { return false };
        side.wins <= finished
            && (finished..=finished * cells).contains(&side.shots)
            && side.given_up <= side.failures.total()
            && [
                side.wins,
                side.wins_squared,
                side.wins_times_games,
                counts.games_squared,
                max_product,
            ]
            .is_sorted()
    };
    let [a, b] = &counts.sides;
    counts.sides.iter().all(is_valid_side)
        && a.wins + b.wins <= counts.games
        && counts.wins_product <= max_product
}
