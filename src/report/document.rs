//! What the runner and `merge` need of any document, and how a stored one is read and checked.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::header::{Kind, MAX_GAMES, RulesRecord, Run, SCHEMA, Stop, Timing};
use crate::board::{BadRules, Rules, RulesError};
use crate::text::quoted;

/// The result of a run of any kind. It keeps its integer counts, so that it can be merged or resumed.
pub(crate) trait Document: Clone + Serialize + DeserializeOwned {
    /// The integer counts from which every figure is computed.
    type Tally;

    const KIND: Kind;

    fn run(&self) -> &Run;

    fn run_mut(&mut self) -> &mut Run;

    fn timing(&self) -> Timing;

    fn set_timing(&mut self, timing: Timing);

    fn seed(&self) -> u64;

    fn is_complete(&self) -> bool;

    fn games_played(&self) -> u64;

    /// The name and value of each setting that must be the same in all parts of one run.
    fn settings(&self) -> Vec<(&'static str, String)>;

    fn tally(&self) -> Self::Tally;

    /// Adds this document's tally to `total`.
    fn merge_tally(&self, total: &mut Self::Tally);

    /// Computes every figure again from `tally`, which must hold exactly the games in `run.played`.
    fn summarise(&mut self, tally: &Self::Tally);

    /// Checks that the counts of a stored document agree with each other. Other methods rely on that.
    fn check(&self) -> Result<(), ReportError>;

    /// The first setting in which `other` differs from this document, if any.
    fn difference(&self, other: &Self) -> Option<Difference> {
        for ((setting, ours), (_, theirs)) in self.settings().into_iter().zip(other.settings()) {
            if ours != theirs {
                return Some(Difference { setting, ours, theirs });
            }
        }
        None
    }

    /// Returns true if this document has the same settings as `other`, and all of its games.
    fn includes(&self, other: &Self) -> bool {
        let is_held = |&[first, end]: &[u64; 2]| {
            self.run().played.iter().any(|held| held[0] <= first && end <= held[1])
        };
        self.difference(other).is_none() && other.run().played.iter().all(is_held)
    }
}

/// A setting in which two documents differ, with its value in each.
#[derive(Debug, Error)]
#[error("{setting}: {ours} and {theirs}")]
pub(crate) struct Difference {
    pub setting: &'static str,
    pub ours: String,
    pub theirs: String,
}

/// Why a text cannot be read as a document.
#[derive(Debug, Error)]
pub(crate) enum ReportError {
    #[error("it is empty; rerun it")]
    Empty,
    #[error("it is cut short ({0}); copy it again, or rerun it")]
    CutShort(serde_json::Error),
    #[error("it is not a result of simulate, compare or tournament in JSON ({0})")]
    NotADocument(serde_json::Error),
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

/// How a stored document contradicts itself.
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
        if error.is_eof() { Self::CutShort(error) } else { Self::NotADocument(error) }
    }
}

/// The keys that say how to read the rest of a document. Its name is part of some error messages.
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
            Some(kind) if kind == "exploit" => Ok(Kind::Exploit),
            Some(kind) if kind == "solve" => Ok(Kind::Solve),
            Some(kind) => Err(ReportError::UnknownKind(kind)),
        }
    }
}

/// The kind of the first document in the text, or `None` if it cannot be read.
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

/// The rules of a stored document, if they are valid and this release knows them all.
pub(super) fn check_rules(record: &RulesRecord) -> Result<Rules, ReportError> {
    if let Some(key) = record.unknown.keys().next() {
        return Err(ReportError::UnknownRule(BadRules::UnknownKey(key.clone())));
    }
    Ok(record.rules().map_err(Damage::Rules)?)
}

/// Checks that the ranges played are in order, and are among those that the run was asked to play.
pub(super) fn check_run(run: &Run) -> Result<(), Damage> {
    if run.games.is_some_and(|games| games > MAX_GAMES)
        || run.shard.is_some_and(|[part, parts]| part == 0 || part > parts)
    {
        return Err(Damage::Range);
    }
    let share = run.units_to_play();
    let ends = run.played.as_flattened();
    let is_ordered = ends.is_sorted_by(|earlier, later| earlier < later)
        && ends.iter().all(|end| (share.start..=share.end).contains(end));
    if !is_ordered || (run.stopped == Stop::Games && run.units_played() != share.end - share.start)
    {
        return Err(Damage::Played);
    }
    Ok(())
}
