//! The document that `solve` writes.

use schemars::JsonSchema;
use serde::Serialize;

use super::header::{RulesRecord, SCHEMA, VERSION};
use crate::board::Rules;
use crate::inference::Bounds;

/// What `solve` proved about a game.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(title = "battleship-lab solve", description = "What solve writes.")]
pub(crate) struct SolveReport {
    /// The version of this format.
    schema: u32,
    #[schemars(extend("const" = "solve"))]
    kind: &'static str,
    /// The version of the program that wrote it.
    version: &'static str,
    pub rules: RulesRecord,
    pub objective: Objective,
    /// The number of layouts. Null if they are too many to count.
    pub layouts: Option<u128>,
    /// No strategy needs fewer shots.
    pub lower: f64,
    /// Some strategy needs no more shots. Null if no strategy's figure is proven.
    pub upper: Option<f64>,
    /// Whether the two bounds are within 0.000001.
    pub solved: bool,
    pub stopped: SolveEnding,
    /// False if the work was interrupted. The bounds hold even so.
    pub complete: bool,
    /// Cells at which a strategy that needs `upper` shots may begin. Under minimax it must mix them.
    pub first_shots: Vec<String>,
    /// Under minimax, a mixture that costs every strategy at least `lower`. It is empty if making
    /// every layout equally likely does so, and they are too many to list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hider: Option<Vec<HiddenFleet>>,
    /// The most states that may be searched.
    pub effort: u64,
    /// The states that were searched.
    pub states: u64,
    pub timing: SolveTiming,
}

/// What is to be made least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Objective {
    /// The mean shots when every layout is equally likely.
    Mean,
    /// The most shots in any game.
    Worst,
    /// The mean shots on the worst fleet, for a shooter who may use chance.
    Minimax,
}

impl Objective {
    pub const ALL: [Self; 3] = [Self::Mean, Self::Worst, Self::Minimax];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Worst => "worst",
            Self::Minimax => "minimax",
        }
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
    /// A report of these bounds, with no work on record yet.
    pub fn new(rules: &Rules, objective: Objective, bounds: &Bounds, stopped: SolveEnding) -> Self {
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
