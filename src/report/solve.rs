//! The document that `solve` writes.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use super::header::{RulesRecord, SCHEMA, VERSION};
use super::json;
use crate::board::{Rules, RulesError};
use crate::inference::Bounds;

/// What `solve` proved about a game.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(title = "battleship-lab solve", description = "What solve writes.")]
pub struct SolveReport {
    /// The version of this format.
    schema: u32,
    #[schemars(extend("const" = "solve"))]
    kind: &'static str,
    /// The version of the program that wrote it.
    version: &'static str,
    pub(crate) rules: RulesRecord,
    pub(crate) objective: Objective,
    /// The number of layouts. Null if they are too many to count.
    pub(crate) layouts: Option<u128>,
    /// No strategy needs fewer shots.
    pub(crate) lower: f64,
    /// Some strategy needs no more shots. Null if no strategy's figure is proven.
    pub(crate) upper: Option<f64>,
    /// Whether the two bounds are within 0.000001.
    pub(crate) solved: bool,
    pub(crate) stopped: SolveEnding,
    /// False if the work was interrupted. The bounds hold even so.
    pub(crate) complete: bool,
    /// Cells at which a strategy that needs `upper` shots may begin. Under minimax it must mix them.
    pub(crate) first_shots: Vec<String>,
    /// Under minimax, a mixture that costs every strategy at least `lower`. It is empty if making
    /// every layout equally likely does so, and they are too many to list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hider: Option<Vec<HiddenFleet>>,
    /// The most states that may be searched.
    pub(crate) effort: u64,
    /// The states that were searched.
    pub(crate) states: u64,
    pub(crate) timing: SolveTiming,
}

/// What is to be made least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Objective {
    /// The mean shots when every layout is equally likely.
    Mean,
    /// The most shots in any game.
    Worst,
    /// The mean shots on the worst fleet, for a shooter who may use chance.
    Minimax,
}

impl Objective {
    pub(crate) const ALL: [Self; 3] = [Self::Mean, Self::Worst, Self::Minimax];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Worst => "worst",
            Self::Minimax => "minimax",
        }
    }
}

impl FromStr for Objective {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        RulesError::choose(name, "objective", Self::ALL.map(|each| (each.name(), each)))
    }
}

/// Why the work ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SolveEnding {
    /// The bounds met.
    Solved,
    /// The game has too many layouts or cells to search.
    Size,
    /// The effort was spent.
    Effort,
    /// One search reached its limit on states.
    Memory,
    /// The linear program could not be solved closely enough.
    Precision,
    /// It was interrupted.
    Unfinished,
}

/// One layout of the hider's mixture.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct HiddenFleet {
    pub layout: String,
    pub probability: f64,
}

/// The only part that differs between runs with the same arguments.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub(crate) struct SolveTiming {
    /// Wall-clock time.
    pub seconds: f64,
}

impl SolveReport {
    /// No strategy needs fewer shots than the first, and some strategy needs no more than the second.
    pub fn bounds(&self) -> (f64, Option<f64>) {
        (self.lower, self.upper)
    }

    /// The document that `solve --format json` prints.
    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    /// A report of these bounds, with no work on record yet.
    pub(crate) fn new(
        rules: &Rules,
        objective: Objective,
        bounds: &Bounds,
        stopped: SolveEnding,
    ) -> Self {
        let mut hider = Vec::new();
        for (layout, probability) in &bounds.hider {
            hider.push(HiddenFleet { layout: layout.to_string(), probability: *probability });
        }
        hider.sort_by(|one, other| other.probability.total_cmp(&one.probability));
        Self {
            schema: SCHEMA,
            kind: "solve",
            version: VERSION,
            rules: rules.into(),
            objective,
            layouts: None,
            lower: bounds.lower,
            upper: bounds.upper,
            solved: bounds.is_solved(),
            stopped,
            complete: stopped != SolveEnding::Unfinished,
            first_shots: bounds.first_shots.iter().map(ToString::to_string).collect(),
            hider: (objective == Objective::Minimax).then_some(hider),
            effort: 0,
            states: 0,
            timing: SolveTiming::default(),
        }
    }
}
