//! What the runner, its files and `merge` need of a result, whatever its kind.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Difference, ReportError, Run, Timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Experiment,
    Tournament,
}

impl Kind {
    /// What its [`Run`] counts: the units of work, which are never split.
    pub fn units(self) -> &'static str {
        match self {
            Self::Experiment => "games",
            Self::Tournament => "matches",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Experiment => "a result of simulate or compare",
            Self::Tournament => "a tournament",
        }
    }
}

pub(crate) trait Document: Clone + Serialize + DeserializeOwned {
    /// The integers from which every figure is made.
    type Tally;

    const KIND: Kind;

    fn run(&self) -> &Run;

    fn run_mut(&mut self) -> &mut Run;

    fn timing(&self) -> Timing;

    fn set_timing(&mut self, timing: Timing);

    fn seed(&self) -> u64;

    fn is_complete(&self) -> bool;

    fn games_played(&self) -> u64;

    /// All that must agree between the parts of one run, by name.
    fn settings(&self) -> Vec<(&'static str, String)>;

    fn tally(&self) -> Self::Tally;

    /// Adds its own tally to `total`.
    fn merge_tally(&self, total: &mut Self::Tally);

    /// Works out every figure afresh from `tally`, which must hold the games in `run.played`.
    fn summarise(&mut self, tally: &Self::Tally);

    /// Checks that the counts of a stored result agree, before anything is built on them.
    fn check(&self) -> Result<(), ReportError>;

    /// The first setting in which `other` is a different run.
    fn difference(&self, other: &Self) -> Option<Difference> {
        for ((setting, ours), (_, theirs)) in self.settings().into_iter().zip(other.settings()) {
            if ours != theirs {
                return Some(Difference { setting, ours, theirs });
            }
        }
        None
    }

    /// Whether this holds every game of `other`.
    fn includes(&self, other: &Self) -> bool {
        let is_held = |&[first, end]: &[u64; 2]| {
            self.run().played.iter().any(|held| held[0] <= first && end <= held[1])
        };
        self.difference(other).is_none() && other.run().played.iter().all(is_held)
    }
}
