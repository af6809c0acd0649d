//! Takes the luck out of a game's score, by control variates. `docs/luck.md` explains the method.
//!
//! Given the shots so far and where the other ships lie, a ship is equally likely to be at any
//! placement that fits. Its *surprise* at a shot is 1 if the shot hits it and 0 if not, minus the
//! chance of a hit. The surprise has a mean of exactly 0, and so has the surprise times any feature
//! that does not depend on where that ship is. A game's *terms* are the sums of those products.
//!
//! A weighted sum of the terms is the game's luck. Subtracting it keeps the mean score and shrinks
//! the variance. [`LeastSquares`] fits the weights on separate games.

mod features;
mod least_squares;

use thiserror::Error;

use self::features::{GameState, ShipOdds, TERMS};
pub(crate) use self::least_squares::LeastSquares;
use crate::board::{Board, Rules};
use crate::cpu;
use crate::fleet::{Fleets, Placer};
use crate::inference::{Bits, Placements, Spacing, Starts, with_board_size};

/// The parts in one shot. Adjusted scores are fractions, so they are tallied in whole parts.
pub(crate) const PARTS: f64 = 1e6;

/// What each of a game's terms is worth, in shots.
#[derive(Clone, Debug)]
pub(crate) struct Weights(pub Vec<f64>);

impl Weights {
    pub const LENGTH: usize = TERMS;

    /// The extra shots that bad luck cost in a game with these terms. Good luck is negative.
    pub fn luck(&self, terms: &[f32]) -> f64 {
        // Four parallel sums are faster than one, and the order of additions is still fixed.
        let mut sums = [0.0; 4];
        for (weights, terms) in self.0.as_chunks::<4>().0.iter().zip(terms.as_chunks::<4>().0) {
            for lane in 0..4 {
                sums[lane] += weights[lane] * f64::from(terms[lane]);
            }
        }
        sums.iter().sum()
    }

    /// The game's score without its luck, in [`PARTS`].
    pub fn adjusted(&self, shots: usize, terms: &[f32]) -> i64 {
        ((shots as f64 - self.luck(terms)) * PARTS).round() as i64
    }
}

/// Why the luck in these fleets cannot be measured.
#[derive(Clone, Debug, Error)]
pub(crate) enum LuckError {
    #[error("the luck cannot be taken out of a file's fleets, whose odds are unknown")]
    Boards,
    #[error(
        "the luck cannot be taken out with the placer {0}, since a ship's odds given the others \
         are not simple counts; it can with uniform, edges and spread"
    )]
    Placer(Placer),
}

/// The placers under which luck can be measured. Given the other ships, each is equally likely to
/// put a ship at any placement that it allows.
pub(crate) const PLACERS: [Placer; 3] = [Placer::Uniform, Placer::Edges, Placer::Spread];

/// Returns the placer of these fleets, if it is one of [`PLACERS`].
pub(crate) fn supported_placer(fleets: &Fleets) -> Result<Placer, LuckError> {
    let placer = fleets.placer().ok_or(LuckError::Boards)?;
    if PLACERS.contains(&placer) { Ok(placer) } else { Err(LuckError::Placer(placer)) }
}

/// Replays finished games, and adds up their surprises.
pub(crate) trait SurpriseCounter {
    /// The game's terms. Each has a mean of 0 for any shooter.
    fn terms(&mut self, game: &Board) -> &[f32];
}

/// Makes a counter for these rules. `placer` must be one that [`supported_placer`] accepts.
pub(crate) fn surprise_counter(rules: &Rules, placer: Placer) -> Box<dyn SurpriseCounter> {
    with_board_size!(&placing_rules(rules, placer), WORDS => {
        Box::new(SizedSurpriseCounter::<WORDS>::new(rules, placer))
    })
}

/// The rules that the placer keeps to. `spread` keeps ships apart even where they may touch.
fn placing_rules(rules: &Rules, placer: Placer) -> Rules {
    rules.clone().with_touch(rules.touch() && placer.prior(rules).spacing != Spacing::Apart)
}

/// One ship of the game that is being replayed.
struct HiddenShip<const WORDS: usize> {
    kind: usize,
    cells: Bits<WORDS>,
    /// The cells that a shooter rules out for the other ships, once it has found this one.
    zone: Bits<WORDS>,
    /// Where this ship could be, given the shots so far and the other ships.
    possible: Starts<WORDS>,
    hits: usize,
}

struct SizedSurpriseCounter<const WORDS: usize> {
    touch: bool,
    placements: Placements<WORDS>,
    /// By kind, the placements that the placer allows.
    allowed: Vec<Starts<WORDS>>,
    /// By kind, its lattices: sets of diagonals that each cross every ship of that length.
    lattices: Vec<Vec<Bits<WORDS>>>,
    ships: Vec<HiddenShip<WORDS>>,
    /// By kind, the placements that neither a shot nor a found ship rules out.
    available: Vec<Starts<WORDS>>,
    state: GameState,
    terms: Vec<f32>,
}

impl<const WORDS: usize> SizedSurpriseCounter<WORDS> {
    fn new(rules: &Rules, placer: Placer) -> Self {
        let placements = Placements::<WORDS>::new(&placing_rules(rules, placer));
        let frame = placements.frame;
        let mut allowed = Vec::new();
        let mut lattices = Vec::new();
        let prior = placer.prior(rules);
        let is_allowed = |ship| (prior.weight)(ship) > 0.0;
        for (kind, (length, _)) in rules.kinds().enumerate() {
            allowed.push(placements.matching(kind, |placement| is_allowed(placement.ship)));
            lattices.push(
                (0..length).map(|offset| frame.lattice(rules, length, offset, false)).collect(),
            );
        }
        Self {
            touch: rules.touch(),
            available: allowed.clone(),
            state: GameState::new(rules),
            placements,
            allowed,
            lattices,
            ships: Vec::new(),
            terms: vec![0.0; TERMS],
        }
    }

    #[inline(always)]
    fn begin(&mut self, game: &Board) {
        let placements = &self.placements;
        self.terms.fill(0.0);
        self.ships.clear();
        for &ship in game.ships() {
            let mut free = placements.board;
            for &other in game.ships().iter().filter(|&&other| other != ship) {
                free = free - placements.of(other).zone;
            }
            let own = placements.of(ship);
            self.ships.push(HiddenShip {
                kind: own.kind,
                cells: own.cells,
                zone: if self.touch { own.cells } else { own.zone },
                possible: placements.within(own.kind, free) & self.allowed[own.kind],
                hits: 0,
            });
        }
        for (kind, available) in self.available.iter_mut().enumerate() {
            *available = placements.all(kind);
        }
        self.state.begin();
    }

    /// Records in `state` what will be left to search if the shot at `index` misses.
    #[inline(always)]
    fn measure_room(&mut self, index: usize) {
        let mut is_shortest = true;
        for kind in (0..self.available.len()).rev() {
            if !self.state.has_unhit(kind) {
                continue;
            }
            self.available[kind] = self.available[kind] - self.placements.over(kind, index);
            let cells = self.placements.under(kind, self.available[kind]);
            self.state.set_room(kind, self.available[kind].len(), cells.len());
            if std::mem::take(&mut is_shortest) {
                let sizes = self.lattices[kind].iter().map(|&lattice| (lattice & cells).len());
                self.state.set_lattice(sizes.min().unwrap_or(0));
            }
        }
    }

    /// Adds each ship's surprise at this shot to the terms.
    #[inline(always)]
    fn add_shot(&mut self, index: usize) {
        self.measure_room(index);
        let mut struck = None;
        for (number, ship) in self.ships.iter_mut().enumerate() {
            let over = self.placements.over(ship.kind, index);
            let hitting = ship.possible & over;
            if hitting.is_empty() {
                continue;
            }
            let placements = ship.possible.len() as f32;
            let chance = hitting.len() as f32 / placements;
            let is_hit = ship.cells.contains(index);
            let odds = ShipOdds { kind: ship.kind, hits: ship.hits, chance, placements };
            self.state.add(&odds, f32::from(is_hit) - chance, &mut self.terms);
            ship.possible = if is_hit { hitting } else { ship.possible - over };
            if is_hit {
                struck = Some(number);
            }
        }
        // Record the shot's result last, since no ship's features may depend on it.
        self.state.count_shot();
        let Some(number) = struck else { return };
        let ship = &mut self.ships[number];
        self.state.count_hit(ship.kind, ship.hits);
        if ship.hits == 0 {
            for (kind, available) in self.available.iter_mut().enumerate() {
                *available = *available & self.placements.within(kind, !ship.zone);
            }
        }
        ship.hits += 1;
    }
}

impl<const WORDS: usize> SurpriseCounter for SizedSurpriseCounter<WORDS> {
    fn terms(&mut self, game: &Board) -> &[f32] {
        cpu::fastest(
            #[inline(always)]
            || {
                self.begin(game);
                for shot in game.observation().shots() {
                    self.add_shot(self.placements.frame.index(shot.cell()));
                }
            },
        );
        &self.terms
    }
}
