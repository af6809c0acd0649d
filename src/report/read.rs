//! Reads stored results, and checks that their counts agree before anything is built on them.

use serde::Deserialize;
use thiserror::Error;

use super::adjusted::Sums;
use super::{
    Comparison, Document, Kind, MAX_GAMES, Report, RulesRecord, Run, SCHEMA, Stop, StrategyResult,
};
use crate::board::{BadRules, Rules, RulesError};
use crate::stats::{Distribution, pairs};
use crate::text::quoted;

/// Why a text is not a result.
#[derive(Debug, Error)]
pub(crate) enum ReportError {
    #[error("it is empty; rerun it")]
    Empty,
    #[error("it is cut short ({0}); copy it again, or rerun it")]
    CutShort(serde_json::Error),
    #[error("it is not a result of simulate, compare or tournament in JSON ({0})")]
    Foreign(serde_json::Error),
    #[error("its schema is {0}, and this release reads {SCHEMA}; upgrade")]
    Schema(u64),
    #[error("its kind is {}, which this release does not know; upgrade", quoted(.0))]
    UnknownKind(String),
    #[error("it holds {}, not {}; name another file", found.describe(), wanted.describe())]
    OtherKind { found: Kind, wanted: Kind },
    #[error(transparent)]
    UnknownRule(BadRules),
    #[error("it is damaged: {0}; rerun it")]
    Damaged(#[from] Damage),
}

#[derive(Debug, Error)]
pub(crate) enum Damage {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error("its games or its shard are out of range")]
    Range,
    #[error("the games played are not those asked for")]
    Played,
    #[error("results or comparisons are missing")]
    Missing,
    #[error("the counts of {} disagree", quoted(.0))]
    Counts(String),
    #[error("the counts of {} and {} disagree", quoted(.0), quoted(.1))]
    PairCounts(String, String),
}

impl From<serde_json::Error> for ReportError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::CutShort(error) } else { Self::Foreign(error) }
    }
}

#[derive(Deserialize)]
struct Heading {
    schema: u64,
    kind: Option<String>,
}

impl Heading {
    fn kind(self) -> Result<Kind, ReportError> {
        if self.schema != u64::from(SCHEMA) {
            return Err(ReportError::Schema(self.schema));
        }
        match self.kind {
            None => Ok(Kind::Experiment),
            Some(kind) if kind == "tournament" => Ok(Kind::Tournament),
            Some(kind) => Err(ReportError::UnknownKind(kind)),
        }
    }
}

/// The kind of the first document, if that can be told.
pub(crate) fn kind_of(text: &str) -> Option<Kind> {
    serde_json::Deserializer::from_str(text).into_iter::<Heading>().next()?.ok()?.kind().ok()
}

/// Reads one document, or several that follow each other.
pub(crate) fn read_all<D: Document>(text: &str) -> Result<Vec<D>, ReportError> {
    for heading in serde_json::Deserializer::from_str(text).into_iter::<Heading>() {
        let found = heading?.kind()?;
        if found != D::KIND {
            return Err(ReportError::OtherKind { found, wanted: D::KIND });
        }
    }
    let documents = serde_json::Deserializer::from_str(text).into_iter();
    let reports: Vec<D> = documents.collect::<Result<_, _>>()?;
    for report in &reports {
        report.check()?;
    }
    if reports.is_empty() { Err(ReportError::Empty) } else { Ok(reports) }
}

impl RulesRecord {
    pub(super) fn checked(&self) -> Result<Rules, ReportError> {
        if let Some(key) = self.unknown.keys().next() {
            return Err(ReportError::UnknownRule(BadRules::UnknownKey(key.clone())));
        }
        Ok(self.rules().map_err(Damage::Rules)?)
    }
}

impl Report {
    fn has_sound(&self, sums: Option<&Sums>) -> bool {
        match sums {
            Some(sums) => sums.moments().is_some_and(|it| it.is_sound(self.run.units_played())),
            None => !self.is_adjusted(),
        }
    }

    pub(super) fn check_counts(&self, rules: &Rules) -> Result<(), Damage> {
        let cells = rules.area();
        check_run(&self.run)?;
        if self.results.is_empty() || self.comparisons.len() != pairs(self.results.len()).count() {
            return Err(Damage::Missing);
        }
        for result in &self.results {
            if !is_sound(result, &self.run, cells)
                || !self.has_sound(result.adjusted.as_ref().map(|it| &it.sums))
            {
                return Err(Damage::Counts(result.name().into()));
            }
        }
        for (pair, (a, b)) in self.comparisons.iter().zip(pairs(self.results.len())) {
            if !is_sound_pair(pair, [&self.results[a], &self.results[b]], cells)
                || !self.has_sound(pair.adjusted.as_ref().map(|it| &it.sums))
            {
                return Err(Damage::PairCounts(pair.a.clone(), pair.b.clone()));
            }
        }
        Ok(())
    }
}

pub(super) fn check_run(run: &Run) -> Result<(), Damage> {
    if run.games.is_some_and(|games| games > MAX_GAMES)
        || run.shard.is_some_and(|[part, parts]| part == 0 || part > parts)
    {
        return Err(Damage::Range);
    }
    let share = run.share();
    let ends = run.played.as_flattened();
    let is_ordered = ends.is_sorted_by(|earlier, later| earlier < later)
        && ends.iter().all(|end| (share.start..=share.end).contains(end));
    if !is_ordered || (run.stopped == Stop::Games && run.units_played() != share.end - share.start)
    {
        return Err(Damage::Played);
    }
    Ok(())
}

fn adds_up_to(counts: &[u64], games: u64) -> bool {
    counts.iter().map(|&count| u128::from(count)).sum::<u128>() == games.into()
}

fn is_sound(result: &StrategyResult, run: &Run, cells: usize) -> bool {
    let games = run.units_played();
    let was_played =
        |game| run.shuffled || run.played.iter().any(|&[first, end]| (first..end).contains(&game));
    let is_sound_list =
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
            .all(|details| details.counts.lists().into_iter().all(is_sound_list))
}

fn is_sound_pair(pair: &Comparison, [a, b]: [&StrategyResult; 2], cells: usize) -> bool {
    let end = i128::from(pair.min_difference) + pair.difference_histogram.len() as i128;
    pair.names() == (a.name(), b.name())
        && pair.min_difference >= -(cells as i64)
        && end <= cells as i128 + 1
        && adds_up_to(&pair.difference_histogram, a.games)
        && Distribution::of_differences(&pair.differences(cells)).sum(1)
            == i128::from(a.total_shots) - i128::from(b.total_shots)
}
