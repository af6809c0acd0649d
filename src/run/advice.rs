//! Advice on one position: its exact odds, and a strategy's shot.

use super::{ExperimentError, RunError};
use crate::board::{Cell, Observation};
use crate::files::{BadInput, Reading, ShotMarks, read_position};
use crate::game::Shooter;
use crate::inference::{Odds, Position, PositionOdds};
use crate::report::{AdviceRecord, OddsRecord, json};
use crate::text::{joined, printable};

/// The strategy that gives hints and advice, and that `review` compares with.
pub(crate) const DEFAULT_ADVISER: &str = "lookahead";

/// What `advise` says of a position.
///
/// ```
/// use battleship_lab::{Advice, Catalog, Rules, Shooter};
///
/// let mut exact = Shooter::new(&Catalog::default(), "exact", &Rules::new(4, 1, &[2])?)?;
/// assert!(Advice::read("A1=hit", &mut exact, 0, true)?.to_json().contains(r#""shot": "A2""#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Advice {
    /// The position as the adviser was shown it.
    pub(crate) seen: Observation,
    pub(crate) odds: Option<Odds>,
    /// In how many ways a grid's sunk cells split into ships.
    pub(crate) splits: u128,
    pub(crate) adviser: String,
    pub(crate) shot: Option<Cell>,
    notes: Vec<BadInput>,
}

impl Advice {
    /// Asks `adviser` about a position, which is written as for [`Odds::read`]. Without `has_odds`,
    /// the layouts are not counted.
    ///
    /// # Errors
    /// The position is unreadable, impossible or too hard to count, or the adviser fails.
    pub fn read(
        position: &str,
        adviser: &mut Shooter,
        seed: u64,
        has_odds: bool,
    ) -> Result<Self, ExperimentError> {
        let reading = read_position(position, adviser.rules(), &ShotMarks::default());
        let Reading { position, notes } =
            reading.map_err(|error| ExperimentError::new(RunError::PositionText(error)))?;
        let advice = Self::of(&position, adviser, seed, has_odds).map_err(ExperimentError::new)?;
        Ok(Self { notes, ..advice })
    }

    /// What to tell the position's author, such as that its labels name cells in another notation.
    pub fn notes(&self) -> impl Iterator<Item = ExperimentError> {
        self.notes.iter().map(|note| ExperimentError::new(note.clone().after("the position")))
    }

    pub(crate) fn of(
        position: &Position,
        adviser: &mut Shooter,
        seed: u64,
        has_odds: bool,
    ) -> Result<Self, RunError> {
        let (odds, seen, splits) = if has_odds {
            let PositionOdds { odds, likeliest, splits } = position.count()?;
            (Some(odds), likeliest, splits)
        } else {
            (None, position.seen(), 1)
        };
        let shot = adviser.advise(seen, seed).map_err(|error| {
            RunError::NoAdvice(error.context(format!("{} gave no shot", printable(&adviser.name))))
        })?;
        Ok(Self {
            seen: seen.clone(),
            odds,
            splits,
            adviser: adviser.name.clone(),
            shot,
            notes: Vec::new(),
        })
    }

    /// The document that `advise --format json` prints.
    pub fn to_json(&self) -> String {
        let notation = self.seen.rules().notation();
        json::to_text(&AdviceRecord {
            rules: self.seen.rules().into(),
            position: notation.write(joined(self.seen.shots(), " ")),
            odds: OddsRecord::new(self.odds.as_ref(), self.seen.rules()),
            strategy: &self.adviser,
            shot: self.shot.map(|cell| notation.write(cell)),
        })
    }
}
