//! Samplers, which draw random layouts, and the choice of a sampler for a set of rules.
//!
//! A seed must always give the same fleet. So no limit in this file may change, and no sampler may
//! change how it uses the random generator.

use crate::board::{Announce, Board, Observation, Rules, Ship};
use crate::inference::{Bits, Frame, LayoutIndex, with_board_size};
use crate::rng::{Purpose, Rng};

pub(super) trait Sampler: Send + Sync {
    /// Tries once to fill `ships` with a layout. Returns true if it succeeded.
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool;

    /// Fills `ships` with the layout of this game. It tries for as long as that takes, so the
    /// sampler must first have passed [`succeeds`].
    fn draw(&self, seed: u64, game: u64, ships: &mut [Ship]) {
        let mut rng = Rng::stream(seed, game, Purpose::Fleet);
        while !self.attempt(&mut rng, ships) {}
    }
}

/// Why no fleets can be drawn under some rules.
pub(super) enum NoSampler {
    CannotFit,
    /// The fleet fits, but almost every attempt fails.
    TooCrowded,
    /// It would take too long to find out whether the fleet fits.
    Undecided,
    NeverClusters,
    RarelyClusters,
}

type SamplerResult = Result<Box<dyn Sampler>, NoSampler>;

/// A sampler under which a layout's chance is in proportion to the product of its ships' weights.
pub(super) fn weighted(rules: &Rules, weight: &dyn Fn(Ship) -> f64) -> SamplerResult {
    let is_allowed = |ship| weight(ship) > 0.0;
    let mut all = rules.kinds().flat_map(|(length, _)| rules.placements(length));
    if all.all(|ship| [0.0, 1.0].contains(&weight(ship))) {
        return uniform(rules, &is_allowed);
    }
    let placements = placements_by_ship(rules, rules.fleet(), &|_| true);
    let mut totals = Vec::new();
    for ships in &placements {
        totals.push(running_totals(ships.iter().map(|&ship| weight(ship))));
    }
    let sampler =
        rejection(rules, &placements, move |rng, ship, _| rng.weighted_index(&totals[ship]));
    if succeeds(&*sampler, rules, 10, 2_000_000) {
        return Ok(sampler);
    }
    Err(why_not(rules, &is_allowed))
}

/// A sampler under which all layouts of allowed placements are equally likely.
///
/// Rejection is the first choice if it is quick, then an index of the layouts, then slow rejection.
fn uniform(rules: &Rules, is_allowed: &dyn Fn(Ship) -> bool) -> SamplerResult {
    let placements = placements_by_ship(rules, rules.fleet(), is_allowed);
    let sampler = rejection(rules, &placements, |rng, _, count| rng.below(count));
    if succeeds(&*sampler, rules, 20, 10_000) {
        return Ok(sampler);
    }
    if let Some(index) = layout_index(rules, is_allowed)? {
        return Ok(Box::new(index));
    }
    if succeeds(&*sampler, rules, 10, 2_000_000) {
        return Ok(sampler);
    }
    let is_unrestricted = rules.cells().all(|cell| is_allowed(Ship::single(cell)));
    if is_unrestricted && succeeds(&*one_by_one(rules), rules, 1, 1_000) {
        Err(NoSampler::TooCrowded)
    } else {
        Err(NoSampler::Undecided)
    }
}

/// The sampler of the placer `sequential`.
pub(super) fn sequential(rules: &Rules) -> SamplerResult {
    let sampler = one_by_one(rules);
    // An attempt takes time in proportion to the board and the fleet.
    let attempts = 50_000_000 / (rules.area() * rules.fleet().len()).max(1_000);
    if succeeds(&*sampler, rules, 3, attempts) {
        return Ok(sampler);
    }
    Err(why_not(rules, &|_| true))
}

/// The sampler of the placer `clustered`.
pub(super) fn clustered(rules: &Rules) -> SamplerResult {
    if !rules.touch() || rules.fleet().len() < 2 {
        return Err(NoSampler::NeverClusters);
    }
    let sampler = Clustered(uniform(rules, &|_| true)?);
    if succeeds(&sampler, rules, 5, 200_000) {
        return Ok(Box::new(sampler));
    }
    Err(NoSampler::RarelyClusters)
}

/// Adds the missing ships to those that a player has placed. All ways to do so are equally likely.
/// Returns `None` if none was found.
pub(crate) fn complete_fleet(rules: &Rules, placed: &[Ship], rng: &mut Rng) -> Option<Vec<Ship>> {
    let mut placements: Vec<Vec<Ship>> = placed.iter().map(|&ship| vec![ship]).collect();
    placements.extend(placements_by_ship(rules, &rules.unplaced(placed), &|_| true));
    let fixed = placed.len();
    let pick = move |rng: &mut Rng, ship, count| if ship < fixed { 0 } else { rng.below(count) };
    let sampler = rejection(rules, &placements, pick);
    let mut ships = blank_layout(rules);
    if (0..100_000).any(|_| sampler.attempt(rng, &mut ships)) {
        return Some(ships);
    }

    // Rejection is too slow here, so draw from an index. The layouts that include the placed ships
    // are those that fit a game in which those ships were sunk and their cells announced.
    let mut board = Board::new(&rules.clone().with_announce(Announce::Cells));
    board.reset(placed);
    for cell in placed.iter().flat_map(|ship| ship.cells()) {
        board.shoot(cell).ok()?;
    }
    let index = LayoutIndex::new(board.observation(), &|_| true).ok()?;
    (index.layouts() > 0 && index.attempt(rng, &mut ships)).then_some(ships)
}

/// Returns true if the sampler succeeds `needed` times within `attempts`. The trial uses its own
/// random numbers, so the choice of a sampler does not depend on the seed.
pub(super) fn succeeds(
    sampler: &dyn Sampler,
    rules: &Rules,
    needed: usize,
    attempts: usize,
) -> bool {
    let mut rng = Rng::stream(0, 0, Purpose::SamplerTrial);
    let mut ships = blank_layout(rules);
    (0..attempts).filter(|_| sampler.attempt(&mut rng, &mut ships)).take(needed).count() == needed
}

/// Finds out why a sampler failed its trial.
fn why_not(rules: &Rules, is_allowed: &dyn Fn(Ship) -> bool) -> NoSampler {
    match layout_index(rules, is_allowed) {
        Ok(Some(_)) => NoSampler::TooCrowded,
        Ok(None) => NoSampler::Undecided,
        Err(reason) => reason,
    }
}

/// Numbers the layouts of allowed placements. Returns `None` if that would take too much work.
fn layout_index(
    rules: &Rules,
    is_allowed: &dyn Fn(Ship) -> bool,
) -> Result<Option<LayoutIndex>, NoSampler> {
    let frame = Frame::new(rules);
    if rules.fleet().iter().map(|&length| frame.footprint_area(length)).sum::<usize>() > frame.area
    {
        return Err(NoSampler::CannotFit);
    }
    match LayoutIndex::new(&Observation::new(rules), is_allowed) {
        Ok(index) if index.layouts() == 0 => Err(NoSampler::CannotFit),
        index => Ok(index.ok()),
    }
}

/// A list of the fleet's size, for a sampler to fill.
fn blank_layout(rules: &Rules) -> Vec<Ship> {
    vec![Ship::single(rules.last_cell()); rules.fleet().len()]
}

/// The running totals of these weights, as [`Rng::weighted_index`] takes them.
pub(super) fn running_totals(weights: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut total = 0.0;
    let add = |weight| {
        total += weight;
        total
    };
    weights.map(add).collect()
}

/// The allowed placements for a ship of each of these lengths.
fn placements_by_ship(
    rules: &Rules,
    lengths: &[usize],
    is_allowed: &dyn Fn(Ship) -> bool,
) -> Vec<Vec<Ship>> {
    let allowed = |&length| rules.placements(length).filter(|&ship| is_allowed(ship)).collect();
    lengths.iter().map(allowed).collect()
}

/// The footprint of a placement, and the placement. Two ships clash if their footprints overlap.
type Footprint<const WORDS: usize> = (Bits<WORDS>, Ship);

fn footprints<const WORDS: usize>(
    rules: &Rules,
    placements: &[Vec<Ship>],
) -> Vec<Vec<Footprint<WORDS>>> {
    let frame = Frame::new(rules);
    let footprint = |&ship| (frame.footprint(ship), ship);
    placements.iter().map(|ships| ships.iter().map(footprint).collect()).collect()
}

/// Rejection sampling: places each ship independently, and gives up at the first clash.
struct Rejection<const WORDS: usize, Pick> {
    by_ship: Vec<Vec<Footprint<WORDS>>>,
    pick: Pick,
}

/// A rejection sampler over these placements of each ship. `pick` is given a ship's index and how
/// many placements it has, and draws the index of one.
fn rejection(
    rules: &Rules,
    placements: &[Vec<Ship>],
    pick: impl Fn(&mut Rng, usize, usize) -> usize + Send + Sync + 'static,
) -> Box<dyn Sampler> {
    with_board_size!(rules, WORDS => {
        Box::new(Rejection { by_ship: footprints::<WORDS>(rules, placements), pick })
    })
}

impl<const WORDS: usize, Pick> Sampler for Rejection<WORDS, Pick>
where
    Pick: Fn(&mut Rng, usize, usize) -> usize + Send + Sync,
{
    #[inline(always)]
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        let mut taken = Bits::EMPTY;
        for (index, (slot, placements)) in ships.iter_mut().zip(&self.by_ship).enumerate() {
            let picked = (self.pick)(rng, index, placements.len());
            let Some(&(footprint, ship)) = placements.get(picked) else { return false };
            if footprint.overlaps(taken) {
                return false;
            }
            taken = taken | footprint;
            *slot = ship;
        }
        true
    }
}

/// Puts each ship where it fits among the earlier ones, and gives up only if it fits nowhere.
struct OneByOne<const WORDS: usize> {
    by_ship: Vec<Vec<Footprint<WORDS>>>,
}

fn one_by_one(rules: &Rules) -> Box<dyn Sampler> {
    let placements = placements_by_ship(rules, rules.fleet(), &|_| true);
    with_board_size!(rules, WORDS => {
        Box::new(OneByOne { by_ship: footprints::<WORDS>(rules, &placements) })
    })
}

impl<const WORDS: usize> Sampler for OneByOne<WORDS> {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        let mut taken = Bits::EMPTY;
        for (slot, placements) in ships.iter_mut().zip(&self.by_ship) {
            let Some((footprint, ship)) = choose_clear(placements, taken, rng) else {
                return false;
            };
            taken = taken | footprint;
            *slot = ship;
        }
        true
    }
}

/// Draws one of the placements whose footprint has no `taken` cell, each with the same chance.
#[inline]
fn choose_clear<const WORDS: usize>(
    placements: &[Footprint<WORDS>],
    taken: Bits<WORDS>,
    rng: &mut Rng,
) -> Option<Footprint<WORDS>> {
    for _ in 0..16 {
        if let Some(&(footprint, ship)) = rng.choose(placements)
            && !footprint.overlaps(taken)
        {
            return Some((footprint, ship));
        }
    }
    // Few placements fit, or none. Listing them gives the same odds, and is sure to end.
    let clear: Vec<_> =
        placements.iter().filter(|(footprint, _)| !footprint.overlaps(taken)).collect();
    rng.choose(&clear).map(|&&chosen| chosen)
}

/// Draws a layout by its number, which never fails. The index must hold at least one layout.
impl Sampler for LayoutIndex {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        self.layout(rng.below_wide(self.layouts()), ships);
        true
    }
}

/// Keeps only those layouts of another sampler in which every ship lies against a second ship.
struct Clustered(Box<dyn Sampler>);

impl Sampler for Clustered {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        self.0.attempt(rng, ships)
            && ships.iter().all(|ship| ships.iter().any(|&other| ship.shares_side_with(other)))
    }
}
