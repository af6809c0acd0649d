//! Exact odds in the form of an [`Estimate`], for boards so small or so packed that one [`Diagram`]
//! can hold every layout. Those are the boards on which belief propagation is a poor guide.

use std::sync::{Arc, Mutex, PoisonError};

use super::estimator::Estimator;
use super::odds::{Estimate, search_cost};
use super::weights::Weights;
use crate::board::{Observation, Rules, Ship, Shot};
use crate::inference::exact::{Diagram, DiagramTables, FORBIDDEN};
use crate::inference::{Evidence, LayoutIndex, Placements, with_board_size};

/// Narrowing a larger diagram would take over 10 ms a game.
const MAX_NODES: usize = 2_000_000;
const DIAGRAMS_KEPT: usize = 2;

/// The diagrams of the latest empty boards. One takes up to a second to build, and a strategy is
/// built for each thread and each match.
static DIAGRAMS: Mutex<Vec<(Rules, Option<Arc<Diagram>>)>> = Mutex::new(Vec::new());

/// Returns `None` if the layouts do not fit in a diagram.
pub(super) fn packed_estimator(rules: &Rules) -> Option<Box<dyn Estimator>> {
    with_board_size!(rules, WORDS => Some(Box::new(PackedEstimator::<WORDS>::new(rules)?)))
}

struct PackedEstimator<const WORDS: usize> {
    placements: Placements<WORDS>,
    /// By [`number`], each placement's weight.
    weights: Vec<f64>,
    every_layout: Arc<Diagram>,
    /// The layouts that fit `shots`, unless there are no shots.
    fitting: Diagram,
    shots: Vec<Shot>,
    // The fields below are kept only to avoid allocations.
    evidence: Evidence<WORDS>,
    spare: Diagram,
    tables: DiagramTables,
    /// By number, the hits that each placement covers, and the weight of the layouts that have it.
    covered: Vec<i16>,
    totals: Vec<f64>,
}

/// A different number for each placement.
fn number<const WORDS: usize>(placements: &Placements<WORDS>, kind: usize, ship: Ship) -> usize {
    let (axis, start) = placements.frame.locate(ship);
    (2 * kind + axis) * placements.frame.area + start
}

fn every_layout<const WORDS: usize>(
    rules: &Rules,
    placements: &Placements<WORDS>,
) -> Option<Arc<Diagram>> {
    let mut diagrams = DIAGRAMS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, diagram)) = diagrams.iter().find(|(known, _)| known == rules) {
        return diagram.clone();
    }
    let number = |ship| number(placements, placements.of(ship).kind, ship);
    let index = LayoutIndex::new(&Observation::new(rules), &|_| true).ok();
    let diagram = index.and_then(|index| index.diagram(number, MAX_NODES)).map(Arc::new);
    diagrams.insert(0, (rules.clone(), diagram.clone()));
    diagrams.truncate(DIAGRAMS_KEPT);
    diagram
}

impl<const WORDS: usize> PackedEstimator<WORDS> {
    fn new(rules: &Rules) -> Option<Self> {
        let placements = Placements::new(rules);
        let numbers = 2 * placements.kinds.len() * placements.frame.area;
        Some(Self {
            every_layout: every_layout(rules, &placements)?,
            placements,
            weights: vec![1.0; numbers],
            fitting: Diagram::default(),
            shots: Vec::new(),
            evidence: Evidence::default(),
            spare: Diagram::default(),
            tables: DiagramTables::default(),
            covered: vec![0; numbers],
            totals: vec![0.0; numbers],
        })
    }

    /// Sets `fitting` to the layouts that fit `seen`. It starts from the last position if it can.
    fn narrow(&mut self, seen: &Observation) {
        let Self { placements, evidence, covered, .. } = self;
        evidence.read(placements, seen, |kind| placements.all(kind));
        covered.fill(FORBIDDEN);
        for kind in 0..placements.kinds.len() {
            for unhit in placements.at(kind, placements.within(kind, evidence.unshot)) {
                covered[number(placements, kind, unhit.ship)] = 0;
            }
        }
        for struck in &evidence.struck {
            let hits = (struck.cells & evidence.hits).len();
            covered[number(placements, struck.kind, struck.ship)] = hits as i16;
        }
        let goes_on = !self.shots.is_empty() && seen.shots().starts_with(&self.shots);
        let earlier = if goes_on { &self.fitting } else { &self.every_layout };
        earlier.narrow(evidence.hits.len(), covered, &mut self.tables, &mut self.spare);
        std::mem::swap(&mut self.fitting, &mut self.spare);
        self.shots.clear();
        self.shots.extend(seen.shots());
    }

    /// Turns `totals` into odds. The diagram does not say which ships go together, so the figures
    /// that depend on that treat the ships as independent.
    fn write_odds(&self, rules: &Rules, estimate: &mut Estimate) {
        let placements = &self.placements;
        let layouts = estimate.layouts;
        let chance = |kind, ship| (self.totals[number(placements, kind, ship)] / layouts) as f32;
        let mut unhit_ships = 0.0;
        for (kind, odds) in estimate.kinds.iter_mut().enumerate() {
            for unhit in placements.at(kind, placements.within(kind, self.evidence.unshot)) {
                let ship = unhit.ship;
                odds.starts[ship.direction() as usize][rules.index(ship.start())] =
                    chance(kind, ship);
                odds.unhit += chance(kind, ship);
            }
            unhit_ships += odds.unhit;
            estimate.search_cost += odds.unhit * search_cost(odds.length);
        }
        estimate.all_found = (1.0 - unhit_ships).max(0.0);
        for struck in &self.evidence.struck {
            let chance = chance(struck.kind, struck.ship);
            if chance > 0.0 && struck.cells.overlaps(self.evidence.unshot) {
                let is_unshot =
                    |&cell: &_| self.evidence.unshot.contains(placements.frame.index(cell));
                let cells = struck.ship.cells().filter(is_unshot).map(|cell| rules.index(cell));
                estimate.add_wounded(struck.kind, cells, chance, chance * estimate.search_cost);
            }
        }
    }
}

impl<const WORDS: usize> Estimator for PackedEstimator<WORDS> {
    fn set_weights(&mut self, weights: &Weights) {
        let frame = self.placements.frame;
        let width = frame.stride - frame.margin;
        for (old, new) in self.weights.chunks_mut(frame.area).zip(weights.starts.as_flattened()) {
            for (old, new) in old.chunks_mut(frame.stride).zip(new.chunks_exact(width)) {
                for (old, &new) in old.iter_mut().zip(new) {
                    *old = new.into();
                }
            }
        }
    }

    fn estimate(&mut self, seen: &Observation, estimate: &mut Estimate) -> bool {
        estimate.clear();
        self.narrow(seen);
        estimate.layouts = self.fitting.weigh(&self.weights, &mut self.tables, &mut self.totals);
        if estimate.layouts > 0.0 {
            self.write_odds(seen.rules(), estimate);
        }
        estimate.layouts > 0.0
    }

    fn is_exact(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inference::list_layouts;
    use crate::strategy::twins::random_board;
    use crate::{Announce, Rng};

    fn weight(ship: Ship) -> f32 {
        [1.0, 0.3, 2.7][(ship.start().row() + ship.end().column()) % 3]
    }

    fn weighted(rules: &Rules) -> Box<dyn Estimator> {
        let mut estimator = packed_estimator(rules).unwrap();
        estimator.set_weights(&Weights::new(rules, weight));
        estimator
    }

    /// The total weight of the layouts that fit, and the part with a ship on each unshot cell.
    fn plain_weights(seen: &Observation) -> (f64, Vec<f64>) {
        let mut total = 0.0;
        let mut by_cell = vec![0.0; seen.rules().area()];
        for ships in list_layouts(seen, 100_000).unwrap() {
            let product: f64 = ships.iter().map(|&ship| f64::from(weight(ship))).product();
            total += product;
            for cell in ships.iter().flat_map(|ship| ship.cells()) {
                by_cell[seen.rules().index(cell)] += product * f64::from(seen.is_unshot(cell));
            }
        }
        (total, by_cell)
    }

    #[test]
    fn it_matches_listing_the_layouts_whatever_came_before() {
        let mut rng = Rng::new(1);
        for announce in Announce::ALL {
            for (width, fleet, touch) in [(4, &[3, 2, 2][..], true), (6, &[3, 2, 1, 1], false)] {
                let rules = Rules::new(width, 4, fleet).unwrap();
                let rules = rules.with_touch(touch).with_announce(announce);
                let mut following = weighted(&rules);
                let mut estimates = [Estimate::new(&rules), Estimate::new(&rules)];
                for _ in 0..3 {
                    let mut board = random_board(&rules, &mut rng);
                    while !board.all_sunk() {
                        let seen = board.observation();
                        assert!(following.estimate(seen, &mut estimates[0]));
                        assert!(weighted(&rules).estimate(seen, &mut estimates[1]));
                        let [one, fresh] = &estimates;
                        assert_eq!(one.layouts, fresh.layouts);
                        assert_eq!(one.chances(&rules), fresh.chances(&rules));

                        let (total, by_cell) = plain_weights(seen);
                        assert!((one.layouts / total - 1.0).abs() < 1e-9, "{seen:?}");
                        for (chance, part) in one.chances(&rules).into_iter().zip(by_cell) {
                            assert!((f64::from(chance) - part / total).abs() < 1e-5, "{seen:?}");
                        }
                        let unshot: Vec<_> = seen.unshot().collect();
                        board.shoot(*rng.choose(&unshot).unwrap()).unwrap();
                    }
                }
            }
        }
    }
}
