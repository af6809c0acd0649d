//! Takes the luck of the shooter's own draws out of a game's length, whatever the fleet was.
//!
//! At each shot, the chance that the draw would hit a given ship is known. Whether it did, less that
//! chance, averages 0 on every fleet. So any multiple of it may be added to the game's length. The
//! multiples that leave the least variance are fitted as training goes, and cut it to about a third.

use crate::fleet::surroundings::{LENGTH_CLASSES, length_class};
use crate::strategies::guarded::hedger::Hedger;
use crate::{Board, Cell, Rng, Ship, Strategy};

/// Finding a ship is worth more if it is short, if few others are unhit, and if the search is long.
const UNHIT_CLASSES: usize = 3;
const SEARCH_CLASSES: usize = 8;
const SHOTS_PER_SEARCH_CLASS: f32 = 4.0;
/// The class of a hit on a ship that was hit before.
const WOUNDED: usize = LENGTH_CLASSES * UNHIT_CLASSES * SEARCH_CLASSES;
const CLASSES: usize = WOUNDED + 1;
/// A class's worth is shrunk toward 0, as if it had this much more luck that was worth nothing.
const SHRINKAGE: f64 = 100.0;

pub struct Outcome {
    shots: f32,
    /// For each class of hit, the hits made less those expected.
    luck: [f32; CLASSES],
}

impl Outcome {
    /// Plays a game against this fleet.
    pub fn of(hedger: &mut Hedger, board: &mut Board, fleet: &[Ship], rng: &mut Rng) -> Self {
        board.reset(fleet);
        hedger.start();
        let mut unhit = fleet.to_vec();
        let mut luck = [0.0; CLASSES];
        while !board.all_sunk() {
            let shot = hedger.shoot(board.observation(), rng).expect("a layout fits");
            let hit_chance: f32 = hedger.choices.iter().map(|it| it.chance * it.hit_chance).sum();
            let search =
                ((1.0 / hit_chance / SHOTS_PER_SEARCH_CLASS) as usize).min(SEARCH_CLASSES - 1);
            let class = |cell: Cell| {
                let ship = board.ship_at(cell)?;
                if !unhit.contains(&ship) {
                    return Some(WOUNDED);
                }
                let others = (unhit.len() - 1).min(UNHIT_CLASSES - 1);
                Some((length_class(ship) * UNHIT_CLASSES + others) * SEARCH_CLASSES + search)
            };
            for choice in &hedger.choices {
                if let Some(class) = class(choice.cell) {
                    luck[class] += f32::from(choice.cell == shot) - choice.chance;
                }
            }
            unhit.retain(|ship| !ship.contains(shot));
            board.shoot(shot).expect("its shots are legal");
        }
        Self { shots: board.shots_used() as f32, luck }
    }
}

/// What a lucky hit of each class is worth. Luck at different shots is uncorrelated, so each class
/// has a regression of its own.
pub struct Worths {
    games: f64,
    mean_shots: f64,
    /// By class, the sums of luck times excess shots, and of luck squared.
    products: [f64; CLASSES],
    squares: [f64; CLASSES],
}

impl Worths {
    pub fn new() -> Self {
        Self {
            games: 0.0,
            mean_shots: 0.0,
            products: [0.0; CLASSES],
            squares: [SHRINKAGE; CLASSES],
        }
    }

    /// The game's shots without its luck. The game then improves the worths for later ones.
    pub fn settle(&mut self, outcome: &Outcome) -> f32 {
        self.games += 1.0;
        self.mean_shots += (f64::from(outcome.shots) - self.mean_shots) / self.games;
        let excess = f64::from(outcome.shots) - self.mean_shots;
        let mut shots = f64::from(outcome.shots);
        for (class, luck) in outcome.luck.into_iter().map(f64::from).enumerate() {
            shots -= luck * self.products[class] / self.squares[class];
            self.products[class] += luck * excess;
            self.squares[class] += luck * luck;
        }
        shots as f32
    }
}
