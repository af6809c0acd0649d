//! The document of an experiment, which `simulate` and `compare` write.

mod comparison;
mod result;

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::comparison::AdjustedComparison;
pub use self::comparison::Comparison;
pub(crate) use self::comparison::Verdict;
pub use self::result::StrategyResult;
use self::result::{AdjustedResult, Sums};
use super::document::{Damage, Document, ReportError, check_rules, check_run};
use super::header::{
    Identity, Kind, RulesRecord, Run, SCHEMA, Stop, Timing, VERSION, placer_revision,
};
use super::json;
use crate::board::Rules;
use crate::stats::{Adjusted, Decision, Distribution, Tally, pairs};
use crate::text::{joined, quoted};

/// The result of an experiment, as `simulate`, `compare` and `merge` write it.
///
/// ```
/// use battleship_lab::{Experiment, Rules};
///
/// let report = Experiment::new(&Rules::default()).strategy("hunt").games(100).run()?;
/// assert_eq!(report.results()[0].histogram().iter().sum::<u64>(), 100);
/// assert!(report.to_json().contains("\"total_shots\""));
/// # Ok::<(), battleship_lab::ExperimentError>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(
    title = "battleship-lab result",
    description = "What simulate, compare and merge write."
)]
pub struct Report {
    /// The version of this format.
    pub(crate) schema: u32,
    /// The version of the program that wrote it.
    pub(crate) version: String,
    pub(crate) rules: RulesRecord,
    /// A placer's name, `boards` for a file of fleets, or `exhaustive` for every layout.
    pub(crate) placer: String,
    /// Rises whenever the fleets of a placer that learns or is trained change. Other placers have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) placer_revision: Option<u32>,
    pub(crate) seed: u64,
    /// Whether every game asked of this run, or of this shard, was played.
    pub(crate) complete: bool,
    pub(crate) run: Run,
    /// One for each strategy, in the order given.
    pub(crate) results: Vec<StrategyResult>,
    /// One for each pair of strategies.
    pub(crate) comparisons: Vec<Comparison>,
    pub(crate) timing: Timing,
}

impl Report {
    /// One result for each strategy, in the order given.
    pub fn results(&self) -> &[StrategyResult] {
        &self.results
    }

    /// One comparison for each pair of strategies.
    pub fn comparisons(&self) -> &[Comparison] {
        &self.comparisons
    }

    /// Whether every game asked for was played.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The result document.
    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    /// The document before any game is played. `tally` is the empty tally of these strategies.
    pub(crate) fn blank(
        rules: &Rules,
        placer: &str,
        placer_revision: Option<u32>,
        seed: u64,
        run: Run,
        strategies: Vec<Identity>,
        tally: &Tally,
    ) -> Self {
        let mut report = Self {
            schema: SCHEMA,
            version: VERSION.into(),
            rules: rules.into(),
            placer: placer.into(),
            placer_revision,
            seed,
            complete: false,
            run,
            results: Vec::new(),
            comparisons: Vec::new(),
            timing: Timing::default(),
        };
        report.summarise_as(strategies, tally);
        report
    }

    /// Like [`Document::summarise`], but is given the strategies, which a new report does not yet have.
    fn summarise_as(&mut self, identities: Vec<Identity>, tally: &Tally) {
        self.version = VERSION.into();
        self.complete = self.run.stopped != Stop::Unfinished;
        let has_every_layout =
            self.placer == "exhaustive" && self.run.games == Some(self.run.units_played());
        let width = self.rules.width;
        let summary =
            |(identity, scores)| StrategyResult::new(identity, scores, width, has_every_layout);
        let results: Vec<_> = identities.into_iter().zip(&tally.scores).map(summary).collect();
        let pair_count = tally.differences.len();
        let stored: Vec<_> = self.comparisons.iter().map(|pair| pair.decision).collect();
        self.comparisons = pairs(results.len())
            .zip(&tally.differences)
            .map(|((a, b), differences)| {
                Comparison::new(&results[a], &results[b], differences, pair_count)
            })
            .collect();
        self.results = results;
        if let Some(adjusted) = &tally.adjusted {
            self.adjust(adjusted);
        }
        for index in 0..pair_count {
            // An earlier release used a weaker test. A run that it stopped keeps its decisions.
            let stored = stored.get(index).filter(|_| self.run.stopped == Stop::Decided);
            self.comparisons[index].decision =
                self.decision(tally, index).or(stored.copied().flatten());
        }
    }

    /// What the games prove about this pair, in a run with a margin to decide.
    fn decision(&self, tally: &Tally, pair: usize) -> Option<Decision> {
        let is_unbiased = self.run.is_random_sample() || self.run.stopped == Stop::Games;
        let margin = self.run.decide.filter(|_| is_unbiased)?;
        tally.decision(pair, margin, self.rules.water_cells())
    }

    /// Returns true if the report claims more than its games prove, as one from an earlier release may.
    pub(crate) fn stopped_too_soon(&self) -> bool {
        if self.run.stopped == Stop::Precision && !self.run.is_random_sample() {
            return true;
        }
        let tally = self.tally();
        let mut pairs = self.comparisons.iter().enumerate();
        pairs.any(|(index, pair)| pair.decision.is_some() && self.decision(&tally, index).is_none())
    }

    /// Adds the figures with the luck taken out.
    fn adjust(&mut self, adjusted: &Adjusted) {
        let games = self.run.units_played();
        for (result, &moments) in self.results.iter_mut().zip(&adjusted.scores) {
            result.adjusted = Some(AdjustedResult::new(moments, games, result.exact));
        }
        let pair_count = self.comparisons.len();
        for (index, (a, b)) in pairs(self.results.len()).enumerate() {
            let pair = &mut self.comparisons[index];
            let exact = (self.results[a].exact && self.results[b].exact).then_some(pair.verdict);
            pair.adjusted = Some(AdjustedComparison::new(
                adjusted.differences[index],
                games,
                pair_count,
                exact,
            ));
        }
    }

    /// Returns true if the report has figures with the luck taken out.
    pub(crate) fn is_adjusted(&self) -> bool {
        self.results.iter().any(|result| result.adjusted.is_some())
    }
}

impl Document for Report {
    type Tally = Tally;

    const KIND: Kind = Kind::Experiment;

    fn run(&self) -> &Run {
        &self.run
    }

    fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    fn timing(&self) -> Timing {
        self.timing
    }

    fn set_timing(&mut self, timing: Timing) {
        self.timing = timing;
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn is_complete(&self) -> bool {
        self.complete
    }

    fn games_played(&self) -> u64 {
        self.run.units_played()
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        fn optional(value: Option<impl Display>) -> String {
            value.map_or("none".into(), |value| value.to_string())
        }
        let each = |part: fn(&StrategyResult) -> String| {
            format!("[{}]", joined(self.results.iter().map(part), ", "))
        };
        vec![
            ("rules", format!("({})", self.rules.describe())),
            ("placer", quoted(&self.placer)),
            ("placer revision", placer_revision(self.placer_revision)),
            ("boards", optional(self.run.boards.as_deref().map(|hash| format!("{hash:?}")))),
            ("seed", self.seed.to_string()),
            ("strategies", each(|result| format!("{:?}", result.identity.strategy))),
            ("names", each(|result| format!("{:?}", result.name()))),
            ("parameters", each(|result| format!("{:?}", result.identity.parameters))),
            ("revisions", each(|result| result.identity.revision.to_string())),
            ("details", each(|result| result.details.is_some().to_string())),
            ("games", optional(self.run.games)),
            ("precision", optional(self.run.precision)),
            ("decide", optional(self.run.decide)),
            ("shuffled", self.run.shuffled.to_string()),
            ("luck", self.is_adjusted().to_string()),
        ]
    }

    fn tally(&self) -> Tally {
        let cells = self.rules.width * self.rules.height;
        let scores = self.results.iter().map(|result| result.adjusted.as_ref()?.sums.moments());
        let differences = self.comparisons.iter().map(|pair| pair.adjusted.as_ref()?.moments());
        let adjusted = scores.collect::<Option<_>>().zip(differences.collect::<Option<_>>());
        Tally {
            adjusted: adjusted.map(|(scores, differences)| Adjusted { scores, differences }),
            scores: self.results.iter().map(StrategyResult::scores).collect(),
            differences: self.comparisons.iter().map(|pair| pair.differences(cells)).collect(),
        }
    }

    fn merge_tally(&self, total: &mut Tally) {
        total.merge(&self.tally());
    }

    fn summarise(&mut self, tally: &Tally) {
        let identities = self.results.iter().map(|result| result.identity.clone()).collect();
        self.summarise_as(identities, tally);
    }

    fn check(&self) -> Result<(), ReportError> {
        Ok(self.check_counts(&check_rules(&self.rules)?)?)
    }
}

impl Report {
    /// Returns true if the adjusted sums are possible, or are missing from a report that has none.
    fn has_valid_sums(&self, sums: Option<&Sums>) -> bool {
        match sums {
            Some(sums) => sums.moments().is_some_and(|it| it.is_sound(self.run.units_played())),
            None => !self.is_adjusted(),
        }
    }

    fn check_counts(&self, rules: &Rules) -> Result<(), Damage> {
        let cells = rules.area();
        check_run(&self.run)?;
        if self.results.is_empty() || self.comparisons.len() != pairs(self.results.len()).count() {
            return Err(Damage::Missing);
        }
        for result in &self.results {
            if !is_valid_result(result, &self.run, cells)
                || !self.has_valid_sums(result.adjusted.as_ref().map(|it| &it.sums))
            {
                return Err(Damage::Counts(result.name().into()));
            }
        }
        for (pair, (a, b)) in self.comparisons.iter().zip(pairs(self.results.len())) {
            if !is_valid_pair(pair, [&self.results[a], &self.results[b]], cells)
                || !self.has_valid_sums(pair.adjusted.as_ref().map(|it| &it.sums))
            {
                return Err(Damage::PairCounts(pair.a.clone(), pair.b.clone()));
            }
        }
        Ok(())
    }
}

fn adds_up_to(counts: &[u64], games: u64) -> bool {
    counts.iter().map(|&count| u128::from(count)).sum::<u128>() == games.into()
}

fn is_valid_result(result: &StrategyResult, run: &Run, cells: usize) -> bool {
    let games = run.units_played();
    let was_played =
        |game| run.shuffled || run.played.iter().any(|&[first, end]| (first..end).contains(&game));
    let is_valid_list =
        |list: &[u64]| list.len() == cells && list.iter().all(|&n| n <= games * cells as u64);
    result.games == games
        && result.histogram.len() == cells + 1
        && adds_up_to(&result.histogram, games)
        && Distribution::of_shots(&result.histogram).sum(1) == result.total_shots.into()
        && [result.best_game, result.worst_game]
            .iter()
            .all(|game| game.map_or(games == 0, was_played))
        && result.failures.total() <= games
        && result.given_up <= result.failures.total()
        && result
            .details
            .iter()
            .all(|details| details.counts.lists().into_iter().all(is_valid_list))
}

fn is_valid_pair(pair: &Comparison, [a, b]: [&StrategyResult; 2], cells: usize) -> bool {
    let end = i128::from(pair.min_difference) + pair.difference_histogram.len() as i128;
    pair.names() == (a.name(), b.name())
        && pair.min_difference >= -(cells as i64)
        && end <= cells as i128 + 1
        && adds_up_to(&pair.difference_histogram, a.games)
        && Distribution::of_differences(&pair.differences(cells)).sum(1)
            == i128::from(a.total_shots) - i128::from(b.total_shots)
}
