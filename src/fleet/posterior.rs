//! Draws whole layouts that fit a position, each with the same chance.
//!
//! An *attempt* picks an explanation of the hits, places each unhit ship anywhere in the cells that
//! it leaves, and fails if two of those clash. An explanation is picked in proportion to the
//! attempts that can follow it, so every layout is equally likely. Where nearly all attempts fail,
//! layouts are drawn by their numbers in an index instead.

use std::sync::Arc;

use super::samplers::{Sampler, succeeds};
use crate::board::{Observation, Ship};
use crate::inference::{
    Bits, Counter, Evidence, Explanation, Interpretation, LayoutIndex, OddsError, OutOfWork,
    Placements, Position, PositionError, Work, with_board_size,
};
use crate::rng::{Purpose, Rng};

/// The most explanations to keep, over all of a position's interpretations. Each takes about 100
/// bytes on the usual boards.
const MAX_EXPLANATIONS: usize = 4_000_000;

/// The sampler for a position. As for a placer, rejection is the first choice if it is quick, then
/// an index, then slow rejection.
pub(super) fn sampler(position: &Position) -> Result<Box<dyn Sampler>, PositionError> {
    let rules = position.seen().rules();
    let most = MAX_EXPLANATIONS / position.interpretations().len();
    let mut by_rejection = Mixture::of(position, |seen| rejection(seen, most));
    if let Some(quick) = by_rejection.take_if(|mixture| succeeds(mixture, rules, 20, 10_000)) {
        return Ok(Box::new(quick));
    }
    // Only a count can say which shot made a position impossible.
    if let Err(error) = position.count()
        && !matches!(error, PositionError::Odds(OddsError::TooMuchWork | OddsError::Overflow))
    {
        return Err(error);
    }
    let slow = || by_rejection.filter(|mixture| succeeds(mixture, rules, 10, 2_000_000));
    let mixture = Mixture::of(position, index).or_else(slow).ok_or(OddsError::TooMuchWork)?;
    Ok(Box::new(mixture))
}

/// A sampler, with a weight in proportion to the equally likely attempts that it can make.
type Weighted = (Box<dyn Sampler>, u128);

fn index(seen: &Observation) -> Option<Weighted> {
    let index = LayoutIndex::new(seen, &|_| true).ok()?;
    let layouts = index.layouts();
    Some((Box::new(index), layouts))
}

fn rejection(seen: &Observation, most: usize) -> Option<Weighted> {
    with_board_size!(seen.rules(), WORDS => {
        let sampler = Rejection::<WORDS>::new(seen, most).ok()?;
        let attempts = sampler.choice.total();
        Some((Box::new(sampler), attempts))
    })
}

/// A random index, with chances in exact proportion to whole numbers.
#[derive(Default)]
struct Choice {
    running_totals: Vec<u128>,
}

impl Choice {
    /// Returns `None` if the total overflows.
    fn push(&mut self, weight: u128) -> Option<()> {
        self.running_totals.push(self.total().checked_add(weight)?);
        Some(())
    }

    fn total(&self) -> u128 {
        self.running_totals.last().copied().unwrap_or(0)
    }

    /// The total must be positive.
    fn draw(&self, rng: &mut Rng) -> usize {
        if self.running_totals.len() == 1 {
            return 0;
        }
        let point = rng.below_wide(self.total());
        self.running_totals.partition_point(|&total| total <= point)
    }
}

/// A sampler for each interpretation of a position.
struct Mixture {
    parts: Vec<Part>,
    choice: Choice,
}

struct Part {
    sampler: Box<dyn Sampler>,
    /// The sampler's layouts all have the first of these.
    splits: Arc<[Vec<Ship>]>,
}

impl Mixture {
    /// Returns `None` if a sampler cannot be made, or if there is nothing to draw.
    fn of(position: &Position, make: impl Fn(&Observation) -> Option<Weighted>) -> Option<Self> {
        let mut mixture = Self { parts: Vec::new(), choice: Choice::default() };
        for Interpretation { seen, splits } in position.interpretations() {
            let (sampler, weight) = make(seen)?;
            mixture.choice.push(weight.checked_mul(splits.len() as u128)?)?;
            mixture.parts.push(Part { sampler, splits: Arc::clone(splits) });
        }
        (mixture.choice.total() > 0).then_some(mixture)
    }
}

impl Sampler for Mixture {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        let Part { sampler, splits } = &self.parts[self.choice.draw(rng)];
        if !sampler.attempt(rng, ships) {
            return false;
        }
        if splits.len() > 1 {
            let sunk = ships.iter_mut().filter(|ship| splits[0].contains(ship));
            for (ship, &other) in sunk.zip(&splits[rng.below(splits.len())]) {
                *ship = other;
            }
        }
        true
    }

    fn draw(&self, seed: u64, number: u64, ships: &mut [Ship]) {
        let mut rng = Rng::stream(seed, number, Purpose::Posterior);
        while !self.attempt(&mut rng, ships) {}
    }
}

struct Rejection<const WORDS: usize> {
    placements: Placements<WORDS>,
    /// For each explanation, the cells that it leaves free.
    free: Vec<Bits<WORDS>>,
    /// For each explanation in turn, the role of each ship of the fleet.
    roles: Vec<Role>,
    choice: Choice,
}

#[derive(Clone, Copy)]
enum Role {
    Struck(Ship),
    Unhit { kind: u8 },
}

impl<const WORDS: usize> Rejection<WORDS> {
    /// Fails if there are more than `most` explanations, or more attempts than can be numbered.
    fn new(seen: &Observation, most: usize) -> Result<Self, OutOfWork> {
        let placements = Placements::new(seen.rules());
        let evidence = Evidence::new(&placements, seen);
        let mut free = Vec::new();
        let mut roles = Vec::new();
        let mut choice = Choice::default();
        let mut keep = |explanation: &Explanation<WORDS>, _: &mut Work| {
            let attempts = count_attempts(&placements, explanation).ok_or(OutOfWork)?;
            if attempts > 0 {
                choice.push(attempts).ok_or(OutOfWork)?;
                free.push(explanation.free);
                for &index in &explanation.struck {
                    roles.push(Role::Struck(evidence.struck[index as usize].ship));
                }
                roles
                    .extend(explanation.unhit_kinds().map(|kind| Role::Unhit { kind: kind as u8 }));
            }
            if free.len() > most { Err(OutOfWork) } else { Ok(()) }
        };
        evidence.explain(&placements, &mut Work(Counter::PER_SHOT), &mut keep)?;
        Ok(Self { placements, free, roles, choice })
    }
}

/// The attempts that can follow an explanation. Ships of one kind count as different, so that each
/// layout is counted equally often, however many of them are struck.
fn count_attempts<const WORDS: usize>(
    placements: &Placements<WORDS>,
    explanation: &Explanation<WORDS>,
) -> Option<u128> {
    let mut attempts: u128 = 1;
    for (kind, &unhit) in explanation.unhit.iter().enumerate() {
        let places = placements.within(kind, explanation.free).len() as u128;
        attempts = attempts.checked_mul(places.checked_pow(unhit.into())?)?;
        for ships_left in usize::from(unhit) + 1..=placements.kinds[kind].ships {
            attempts = attempts.checked_mul(ships_left as u128)?;
        }
    }
    Some(attempts)
}

impl<const WORDS: usize> Sampler for Rejection<WORDS> {
    fn attempt(&self, rng: &mut Rng, ships: &mut [Ship]) -> bool {
        let explanation = self.choice.draw(rng);
        let free = self.free[explanation];
        let roles = &self.roles[explanation * ships.len()..];
        let mut taken = Bits::EMPTY;
        for (ship, &role) in ships.iter_mut().zip(roles) {
            *ship = match role {
                Role::Struck(ship) => ship,
                Role::Unhit { kind } => {
                    let starts = self.placements.within(kind.into(), free);
                    let drawn = self.placements.nth(kind.into(), starts, rng.below(starts.len()));
                    if drawn.cells.overlaps(taken) {
                        return false;
                    }
                    taken = taken | drawn.zone;
                    drawn.ship
                }
            };
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::board::{Announce, Board, Layout, Rules};
    use crate::fleet::Fleets;

    /// The layouts that give the same answers, found by playing the shots on every one.
    fn fitting(every: &Fleets, seen: &Observation) -> Vec<Layout> {
        let mut board = Board::new(seen.rules());
        let mut layouts = Vec::from_iter((0..every.games().unwrap()).map(|n| every.layout(0, n)));
        layouts.retain(|layout| {
            board.reset(layout.ships());
            seen.shots().iter().all(|shot| board.shoot(shot.cell()) == Ok(shot.answer()))
        });
        layouts
    }

    /// Pearson's statistic, and its degrees of freedom. It panics on a layout that does not fit.
    fn chi_square(sampler: &dyn Sampler, layouts: &[Layout], seed: u64) -> (f64, f64) {
        const EACH: usize = 20;
        let mut counts: HashMap<_, _> = layouts.iter().map(|layout| (layout, 0.0)).collect();
        let mut ships = layouts[0].ships().to_vec();
        for number in 0..EACH * layouts.len() {
            sampler.draw(seed, number as u64, &mut ships);
            *counts.get_mut(&Layout::new(&ships[..])).expect("it fits") += 1.0;
        }
        let squares: f64 = counts.values().map(|count| (count - EACH as f64).powi(2)).sum();
        (squares / EACH as f64, layouts.len() as f64 - 1.0)
    }

    fn is_likely(statistic: f64, freedom: f64) -> bool {
        (statistic - freedom).abs() <= 4.0 * (2.0 * freedom).sqrt()
    }

    #[test]
    fn both_methods_draw_each_layout_that_fits_equally_often() {
        let boards = [
            Rules::new(4, 4, &[3, 2, 2]).unwrap(),
            Rules::new(4, 3, &[2, 2, 2, 1]).unwrap(),
            Rules::new(5, 5, &[3, 2, 1, 1]).unwrap().with_touch(false),
        ];
        let mut rng = Rng::new(1);
        for level in Announce::ALL {
            for rules in boards.clone().map(|rules| rules.with_announce(level)) {
                let every = Fleets::exhaustive(&rules).unwrap();
                let mut sums = [(0.0, 0.0); 2];
                for shots in 2..10 {
                    let mut board = Board::new(&rules);
                    let game = rng.below(every.games().unwrap() as usize) as u64;
                    board.reset(every.layout(0, game).ships());
                    while board.shots_used() < shots {
                        let _ = board.shoot(rules.cells().nth(rng.below(rules.area())).unwrap());
                    }
                    let layouts = fitting(&every, board.observation());
                    let position = Position::of(board.observation().clone());
                    let methods = [
                        Mixture::of(&position, |seen| rejection(seen, MAX_EXPLANATIONS)),
                        Mixture::of(&position, index),
                    ];
                    for (method, sum) in methods.into_iter().zip(&mut sums) {
                        let (statistic, freedom) =
                            chi_square(&method.unwrap(), &layouts, rng.next_u64());
                        *sum = (sum.0 + statistic, sum.1 + freedom);
                    }
                }
                for (statistic, freedom) in sums {
                    assert!(freedom > 100.0 && is_likely(statistic, freedom), "{rules}: {sums:?}");
                }
            }
        }
    }

    #[test]
    fn a_grid_gives_every_split_of_its_sunk_cells() {
        let rules = Rules::new(4, 4, &[4, 2, 2, 2, 2]).unwrap();
        let grid = "##..\n##..\n##..\n##..";
        let position =
            crate::files::read_position(grid, &rules, &Default::default()).unwrap().position;
        assert!(position.interpretations().len() > 1);
        let every = Fleets::exhaustive(&rules).unwrap();
        let mut layouts = fitting(&every, &Observation::new(&rules));
        layouts.retain(|layout| {
            let left = layout.ships().iter().filter(|ship| ship.start().column() < 2);
            left.clone().all(|ship| ship.end().column() < 2)
                && left.map(|ship| ship.length()).sum::<usize>() == 8
        });
        let (statistic, freedom) = chi_square(&*sampler(&position).unwrap(), &layouts, 0);
        assert!(freedom > 50.0 && is_likely(statistic, freedom), "{statistic} for {freedom}");
    }
}
