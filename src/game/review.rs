//! Reviews finished games: what kinds of miss they had, and which shots went against the odds.

use serde::Serialize;

use crate::board::{Board, Cell, Observation};
use crate::inference::{OddsCounter, OddsError};

const WORST_MOVES: usize = 5;

/// Counts over all the games reviewed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Review {
    pub games: u64,
    pub shots: u64,
    /// The misses while no ship was wounded: hit, but still afloat.
    pub hunting_misses: u64,
    pub targeting_misses: u64,
    /// The misses at cells where no layout had a ship.
    pub wasted_shots: u64,
    /// The weakest moves, worst first, with at most one from each game.
    pub worst: Vec<WeakMove>,
}

/// A shot that was less likely to hit than another.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct WeakMove {
    pub game: u64,
    /// The shot's number, from 1.
    #[serde(rename = "move")]
    pub number: usize,
    #[serde(serialize_with = "as_text")]
    pub cell: Cell,
    pub chance: f64,
    #[serde(serialize_with = "as_text")]
    pub best_cell: Cell,
    pub best_chance: f64,
}

fn as_text<S: serde::Serializer>(cell: &Cell, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(cell)
}

impl WeakMove {
    fn loss(&self) -> f64 {
        self.best_chance - self.chance
    }
}

impl Review {
    /// Counts the game's shots and misses.
    pub fn count(&mut self, game: &Board) {
        self.games += 1;
        let mut struck = Vec::new();
        let mut wounds = 0;
        for shot in game.observation().shots() {
            self.shots += 1;
            match game.ship_at(shot.cell()) {
                None if wounds == 0 => self.hunting_misses += 1,
                None => self.targeting_misses += 1,
                Some(ship) => {
                    struck.push(ship);
                    wounds += 1;
                    if struck.iter().filter(|&&other| other == ship).count() == ship.length() {
                        wounds -= ship.length();
                    }
                }
            }
        }
    }

    /// Judges each of the game's shots by the exact odds.
    pub fn judge(
        &mut self,
        number: u64,
        game: &Observation,
        counter: &mut OddsCounter,
    ) -> Result<(), OddsError> {
        let mut seen = game.prefix(0);
        let mut worst: Option<WeakMove> = None;
        for (index, &shot) in game.shots().iter().enumerate() {
            let odds = counter.odds(&seen)?;
            let cell = shot.cell();
            let best_cell = odds.likeliest().unwrap_or(cell);
            self.wasted_shots += u64::from(odds.count(cell) == 0);
            let chance = odds.probability(cell);
            let best_chance = odds.probability(best_cell);
            if best_chance - chance > worst.as_ref().map_or(0.0, WeakMove::loss) {
                worst = Some(WeakMove {
                    game: number,
                    number: index + 1,
                    cell,
                    chance,
                    best_cell,
                    best_chance,
                });
            }
            seen.push(shot);
        }
        self.worst.extend(worst);
        self.worst.sort_by(|a, b| b.loss().total_cmp(&a.loss()));
        self.worst.truncate(WORST_MOVES);
        Ok(())
    }
}
