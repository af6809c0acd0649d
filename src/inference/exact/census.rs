//! Counts and numbers layouts by sweeping the board in reading order. Suits crowded fleets.
//!
//! At the first undecided cell, a layout either begins a ship or leaves water. What remains to
//! decide depends only on the cells still free and on the ships still to place, so layouts that
//! agree on those share a state.

use crate::board::{Grid, Observation, Rules, Ship};
use crate::cpu;
use crate::inference::with_board_size;

use super::graph::Graph;
use super::sweep::Sweep;
use super::{Counts, Refusal};

/// Every layout that fits a position, each with a number.
///
/// The numbering is a promise to users. Of two layouts, the lower is the one that first begins a
/// ship where the other does not; at one cell, longer goes before shorter and across before down.
pub(crate) struct LayoutIndex {
    graph: Graph,
    /// For each state, the ways to complete a layout from it.
    completions: Vec<u128>,
}

impl LayoutIndex {
    /// Counts the layouts whose ships are all `allowed`.
    pub fn new(seen: &Observation, allowed: &dyn Fn(Ship) -> bool) -> Result<Self, Refusal> {
        let graph = with_board_size!(seen.rules(), WORDS => Sweep::<WORDS>::graph(seen, allowed))?;
        let completions = cpu::fastest(
            #[inline(always)]
            || count_completions(&graph),
        );
        // Sums saturate, and any sum that a layout passes through is part of the total.
        let census = Self { graph, completions };
        if census.layouts() == u128::MAX {
            return Err(Refusal::Overflow);
        }
        Ok(census)
    }

    pub fn layouts(&self) -> u128 {
        let start = self.graph.root().and_then(|root| root.slot(self.graph.whole_fleet));
        start.map_or(0, |slot| self.completions[slot])
    }

    /// Writes the layout with this number, which must be below [`layouts`](Self::layouts).
    pub fn layout(&self, number: u128, ships: &mut [Ship]) {
        cpu::fastest(
            #[inline(always)]
            || self.descend(number, ships),
        );
    }

    #[inline(always)]
    fn descend(&self, mut number: u128, ships: &mut [Ship]) {
        let graph = &self.graph;
        let mut node = graph.root().expect("a layout exists");
        let mut fleet = graph.whole_fleet;
        let mut placed = 0;
        while placed < ships.len() {
            let (last, others) = graph.edges(node).split_last().expect("a layout goes on");
            // Each look-up is a cache miss, and the last edge needs none.
            let mut edge = last;
            for other in others {
                let Some(slot) = graph.follow(other, fleet) else { continue };
                if number < self.completions[slot] {
                    edge = other;
                    break;
                }
                number -= self.completions[slot];
            }
            if let Some(ship) = edge.ship {
                ships[placed] = ship;
                placed += 1;
            }
            (node, fleet) = graph.take(edge, fleet);
        }
    }

    pub(super) fn counts(&self, rules: &Rules) -> Counts {
        let mut cover = Grid::filled(0);
        cpu::fastest(
            #[inline(always)]
            || self.add_cover(&mut cover),
        );
        Counts { layouts: self.layouts(), by_cell: rules.cells().map(|cell| cover[cell]).collect() }
    }

    /// A ship is in as many layouts as there are ways to reach it, times ways to go on from it.
    #[inline(always)]
    fn add_cover(&self, by_cell: &mut Grid<u128>) {
        let graph = &self.graph;
        let mut beginnings = vec![0u128; self.completions.len()];
        let Some(root) = graph.root() else { return };
        for (_, slot) in root.states() {
            beginnings[slot] = 1;
        }
        for node in graph.in_order() {
            for edge in graph.edges(node) {
                let mut layouts = 0;
                for (fleet, from) in node.states() {
                    // Skipping dead ends keeps every sum within the total.
                    if let Some(to) = graph.follow(edge, fleet)
                        && self.completions[to] > 0
                    {
                        beginnings[to] += beginnings[from];
                        layouts += beginnings[from] * self.completions[to];
                    }
                }
                if let Some(ship) = edge.ship {
                    for cell in ship.cells() {
                        by_cell[cell] += layouts;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn count_completions(graph: &Graph) -> Vec<u128> {
    let mut completions = vec![0u128; graph.states];
    for node in graph.in_order().rev() {
        let edges = graph.edges(node);
        for (fleet, slot) in node.states() {
            let mut ways = u128::from(node.is_end);
            for edge in edges {
                if let Some(to) = graph.follow(edge, fleet) {
                    ways = ways.saturating_add(completions[to]);
                }
            }
            completions[slot] = ways;
        }
    }
    completions
}
