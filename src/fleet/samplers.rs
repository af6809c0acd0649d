//! Ways to try for a random layout. Each draws from the generator in a way that must never change.

use crate::board::{Announce, Board, Rules, Ship};
use crate::inference::{Bits, Frame, LayoutIndex, with_board_size};
use crate::rng::{Purpose, Rng};

pub(super) trait Sampler: Send + Sync {
    /// Tries once to fill `ships` with a layout.
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool;

    /// Tries until it succeeds, which [`succeeds`] must have shown that it can.
    fn draw(&self, seed: u64, game: u64, ships: &mut [Ship]) {
        let mut rng = Rng::stream(seed, game, Purpose::Fleet);
        while !self.attempt(&mut rng, ships) {}
    }
}

/// Whether a sampler succeeds `needed` times within `attempts`, on a stream that no seed changes.
pub(super) fn succeeds(
    sampler: &dyn Sampler,
    rules: &Rules,
    needed: usize,
    attempts: usize,
) -> bool {
    let mut rng = Rng::stream(0, 0, Purpose::SamplerTrial);
    let mut ships = vec![Ship::single(rules.last_cell()); rules.fleet().len()];
    let mut successes = 0;
    for _ in 0..attempts {
        if sampler.attempt(&mut rng, &mut ships) {
            successes += 1;
            if successes == needed {
                return true;
            }
        }
    }
    false
}

/// Each ship's placements, with what it claims there.
struct Claims<const WORDS: usize> {
    by_ship: Vec<Vec<(Bits<WORDS>, Ship)>>,
}

impl<const WORDS: usize> Claims<WORDS> {
    fn new(rules: &Rules, allowed: &dyn Fn(Ship) -> bool) -> Self {
        let frame = Frame::new(rules);
        let mut by_ship = Vec::new();
        for &length in rules.fleet() {
            let ships = rules.placements(length).filter(|&ship| allowed(ship));
            by_ship.push(ships.map(|ship| (frame.footprint(ship), ship)).collect());
        }
        Self { by_ship }
    }
}

/// Places every ship at random and gives up at the first clash, so all layouts are equally likely.
struct Rejection<const WORDS: usize>(Claims<WORDS>);

pub(super) fn rejection(rules: &Rules, allowed: &dyn Fn(Ship) -> bool) -> Box<dyn Sampler> {
    with_board_size!(rules, WORDS => Box::new(Rejection(Claims::<WORDS>::new(rules, allowed))))
}

impl<const WORDS: usize> Sampler for Rejection<WORDS> {
    #[inline(always)]
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        let mut taken = Bits::EMPTY;
        for (slot, placements) in ships.iter_mut().zip(&self.0.by_ship) {
            let Some(&(claim, ship)) = rng.choose(placements) else { return false };
            if claim.overlaps(taken) {
                return false;
            }
            taken = taken | claim;
            *slot = ship;
        }
        true
    }
}

/// Rejection in which a layout's chance is in proportion to the product of its ships' weights.
struct Weighted<const WORDS: usize> {
    claims: Claims<WORDS>,
    /// For each ship, the running total of its placements' weights.
    totals: Vec<Vec<f64>>,
}

pub(super) fn weighted(rules: &Rules, weight: &dyn Fn(Ship) -> f64) -> Box<dyn Sampler> {
    let mut totals = Vec::new();
    for &length in rules.fleet() {
        let mut total = 0.0;
        let add = |ship| {
            total += weight(ship);
            total
        };
        totals.push(rules.placements(length).map(add).collect());
    }
    with_board_size!(rules, WORDS => {
        Box::new(Weighted { claims: Claims::<WORDS>::new(rules, &|_| true), totals })
    })
}

impl<const WORDS: usize> Sampler for Weighted<WORDS> {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        let mut taken = Bits::EMPTY;
        for (index, slot) in ships.iter_mut().enumerate() {
            let (claim, ship) = self.claims.by_ship[index][rng.by_totals(&self.totals[index])];
            if claim.overlaps(taken) {
                return false;
            }
            taken = taken | claim;
            *slot = ship;
        }
        true
    }
}

/// Retries each ship until it fits, and gives up only when one has no placement left.
struct Sequential<const WORDS: usize>(Claims<WORDS>);

/// After this many tries it lists the placements that fit, which gives the same odds and must end.
const BLIND_TRIES: usize = 16;

pub(super) fn sequential(rules: &Rules) -> Box<dyn Sampler> {
    with_board_size!(rules, WORDS => Box::new(Sequential(Claims::<WORDS>::new(rules, &|_| true))))
}

impl<const WORDS: usize> Sampler for Sequential<WORDS> {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        let mut taken = Bits::EMPTY;
        for (slot, placements) in ships.iter_mut().zip(&self.0.by_ship) {
            let Some((claim, ship)) = choose_clear(placements, taken, rng) else { return false };
            taken = taken | claim;
            *slot = ship;
        }
        true
    }
}

/// One of the placements that claim nothing `taken`, each equally likely.
#[inline]
fn choose_clear<const WORDS: usize>(
    placements: &[(Bits<WORDS>, Ship)],
    taken: Bits<WORDS>,
    rng: &mut Rng,
) -> Option<(Bits<WORDS>, Ship)> {
    for _ in 0..BLIND_TRIES {
        if let Some(&(claim, ship)) = rng.choose(placements)
            && !claim.overlaps(taken)
        {
            return Some((claim, ship));
        }
    }
    let clear: Vec<_> = placements.iter().filter(|(claim, _)| !claim.overlaps(taken)).collect();
    rng.choose(&clear).map(|&&chosen| chosen)
}

/// Draws a layout's number. The census must hold a layout.
impl Sampler for LayoutIndex {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        self.layout(rng.below_wide(self.layouts()), ships);
        true
    }
}

/// Keeps the layouts in which every ship lies against another.
pub(super) struct Clustered(pub Box<dyn Sampler>);

impl Sampler for Clustered {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        self.0.attempt(rng, ships)
            && ships.iter().all(|ship| ships.iter().any(|&other| ship.lies_against(other)))
    }
}

/// Tries at rejection before a census takes over.
const ATTEMPTS: usize = 100_000;

/// A whole fleet that includes `placed`, each such equally likely. `None` if none was found.
pub(crate) fn complete_fleet(rules: &Rules, placed: &[Ship], rng: &mut Rng) -> Option<Vec<Ship>> {
    let lengths = rules.unplaced(placed);
    let placements: Vec<Vec<Ship>> =
        lengths.iter().map(|&length| rules.placements(length).collect()).collect();
    for _ in 0..ATTEMPTS {
        if let Some(ships) = by_rejection(rules, placed, &placements, rng) {
            return Some(ships);
        }
    }
    by_census(rules, placed, rng)
}

/// Draws one of each missing ship's `placements`, and gives up at the first clash.
fn by_rejection(
    rules: &Rules,
    placed: &[Ship],
    placements: &[Vec<Ship>],
    rng: &mut Rng,
) -> Option<Vec<Ship>> {
    let mut ships = placed.to_vec();
    for choices in placements {
        let ship = *rng.choose(choices)?;
        rules.admit(ship, &ships).ok()?;
        ships.push(ship);
    }
    Some(ships)
}

/// The layouts that include a ship are those that fit its having been sunk in plain sight.
fn by_census(rules: &Rules, placed: &[Ship], rng: &mut Rng) -> Option<Vec<Ship>> {
    let mut board = Board::new(&rules.clone().with_announce(Announce::Cells));
    board.reset(placed);
    for cell in placed.iter().flat_map(|ship| ship.cells()) {
        board.shoot(cell).ok()?;
    }
    let census = LayoutIndex::new(board.observation(), &|_| true).ok()?;
    if census.layouts() == 0 {
        return None;
    }
    let mut ships = vec![Ship::single(rules.last_cell()); rules.fleet().len()];
    census.layout(rng.below_wide(census.layouts()), &mut ships);
    Some(ships)
}
