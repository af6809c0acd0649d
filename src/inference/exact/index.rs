//! Counts and numbers layouts by sweeping the board in reading order, which suits crowded boards.
//!
//! At the first undecided cell, a layout either starts a ship or leaves water. What can follow
//! depends only on the cells that are still free, and on the *subfleet* of ships still to place. So
//! partial layouts that agree on both are merged into one *state*. The states form a graph, and
//! each path through it is one layout.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, DiagramBuilder, END, NOWHERE};
use super::{CountError, LayoutCounts};
use crate::board::{Grid, Observation, Rules, Ship};
use crate::cpu;
use crate::inference::{Bits, Evidence, Placement, Placements, with_board_size};

/// Every layout that fits a position, each with a number.
///
/// The numbering must never change, since it decides the fleet for a seed. Compare two layouts at
/// the first cell where they differ. One that starts a ship there comes before one that does not, a
/// longer ship before a shorter, and across before down.
pub(crate) struct LayoutIndex {
    graph: Graph,
    /// For each state, the ways to complete a layout from it.
    completions: Vec<u128>,
}

impl LayoutIndex {
    /// Indexes the layouts that fit `seen` and whose ships are all `allowed`.
    pub fn new(seen: &Observation, allowed: &dyn Fn(Ship) -> bool) -> Result<Self, CountError> {
        let graph = with_board_size!(seen.rules(), WORDS => Sweep::<WORDS>::graph(seen, allowed))?;
        let completions = cpu::fastest(
            #[inline(always)]
            || count_completions(&graph),
        );
        // The sums saturate, so an overflow in any state that a layout uses shows in the total.
        let index = Self { graph, completions };
        if index.layouts() == u128::MAX {
            return Err(CountError::Overflow);
        }
        Ok(index)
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

    /// Follows the path with this number, subtracting the completions of each edge that it passes.
    #[inline(always)]
    fn descend(&self, mut number: u128, ships: &mut [Ship]) {
        let graph = &self.graph;
        let mut node = graph.root().expect("a layout exists");
        let mut fleet = graph.whole_fleet;
        let mut placed = 0;
        while placed < ships.len() {
            let (last, others) = graph.edges(node).split_last().expect("a layout goes on");
            // Each look-up misses the cache, so take the last edge without one if no other fits.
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

    /// The same layouts as a diagram, in which each ship has its `number`. Returns `None` if that
    /// takes more than `most_nodes`.
    pub fn diagram(&self, number: impl Fn(Ship) -> usize, most_nodes: usize) -> Option<Diagram> {
        let graph = &self.graph;
        let mut builder = DiagramBuilder::new();
        let mut by_slot = vec![NOWHERE; graph.states];
        for node in graph.in_order().rev() {
            for (fleet, slot) in node.states().filter(|&(_, slot)| self.completions[slot] > 0) {
                let mut rest = if node.is_end { END } else { NOWHERE };
                // The edge for water, if there is one, is the last.
                for edge in graph.edges(node).iter().rev() {
                    let next = graph.follow(edge, fleet).map_or(NOWHERE, |to| by_slot[to]);
                    rest = edge.ship.map_or(next, |ship| builder.node(number(ship), next, rest));
                }
                by_slot[slot] = rest;
            }
            if builder.len() > most_nodes {
                return None;
            }
        }
        let start = graph.root().and_then(|root| root.slot(graph.whole_fleet));
        Some(builder.finish(start.map_or(NOWHERE, |slot| by_slot[slot])))
    }

    pub(super) fn counts(&self, rules: &Rules) -> LayoutCounts {
        let mut cover = Grid::filled(0);
        cpu::fastest(
            #[inline(always)]
            || self.add_cover(&mut cover),
        );
        LayoutCounts {
            layouts: self.layouts(),
            by_cell: rules.cells().map(|cell| cover[cell]).collect(),
        }
    }

    /// Adds up the layouts over each cell. The layouts that use an edge are the ways to arrive at
    /// it, times the ways to complete a layout after it.
    #[inline(always)]
    fn add_cover(&self, by_cell: &mut Grid<u128>) {
        let graph = &self.graph;
        let mut arrivals = vec![0u128; self.completions.len()];
        let Some(root) = graph.root() else { return };
        for (_, slot) in root.states() {
            arrivals[slot] = 1;
        }
        for node in graph.in_order() {
            for edge in graph.edges(node) {
                let mut layouts = 0;
                for (fleet, from) in node.states() {
                    // Skipping dead ends keeps every sum within the total.
                    if let Some(to) = graph.follow(edge, fleet)
                        && self.completions[to] > 0
                    {
                        arrivals[to] += arrivals[from];
                        layouts += arrivals[from] * self.completions[to];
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

/// For each state, counts the ways to complete a layout, working back from the end.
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

/// A set of subfleets. A subfleet's number has one digit for each kind of ship, in mixed radix. The
/// digit says how many ships of that kind are still to be placed.
type Subfleets = Bits<2>;

/// The states that share one pattern of free cells: one for each of `subfleets`.
struct Node {
    subfleets: Subfleets,
    /// The position, or *slot*, of the first state in a table of all states.
    first_slot: u32,
    edges: Range<u32>,
    /// True if no cell is left to decide.
    is_end: bool,
}

impl Node {
    /// Each state as its subfleet and its slot.
    #[inline(always)]
    fn states(&self) -> impl Iterator<Item = (usize, usize)> {
        self.subfleets.iter().zip(self.first_slot as usize..)
    }

    #[inline(always)]
    fn slot(&self, subfleet: usize) -> Option<usize> {
        if !self.subfleets.contains(subfleet) {
            return None;
        }
        Some(self.first_slot as usize + self.subfleets.rank(subfleet))
    }
}

struct Edge {
    /// The ship that starts at the node's first free cell, or `None` for water.
    ship: Option<Ship>,
    /// An index into [`Graph::actions`].
    action: u8,
    to: u32,
}

/// What starting one kind of ship, or leaving water, does to a subfleet.
struct Action {
    /// The subfleets that can take this action.
    allowed_for: Subfleets,
    /// What the action subtracts from a subfleet's number.
    place_value: usize,
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes, sorted so that every edge points forward.
    order: Vec<u32>,
    /// One action for each kind of ship, and then one for water.
    actions: Vec<Action>,
    /// The number of the subfleet that has every ship.
    whole_fleet: usize,
    states: usize,
}

impl Graph {
    fn root(&self) -> Option<&Node> {
        self.nodes.first()
    }

    #[inline(always)]
    fn in_order(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.order.iter().map(|&index| &self.nodes[index as usize])
    }

    #[inline(always)]
    fn edges(&self, node: &Node) -> &[Edge] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    /// The slot of the state that an edge leads to, if this subfleet can take it.
    #[inline(always)]
    fn follow(&self, edge: &Edge, subfleet: usize) -> Option<usize> {
        if !self.actions[usize::from(edge.action)].allowed_for.contains(subfleet) {
            return None;
        }
        let (node, rest) = self.take(edge, subfleet);
        node.slot(rest)
    }

    /// The node and subfleet that an edge leads to. The subfleet must be able to take it.
    #[inline(always)]
    fn take(&self, edge: &Edge, subfleet: usize) -> (&Node, usize) {
        (
            &self.nodes[edge.to as usize],
            subfleet - self.actions[usize::from(edge.action)].place_value,
        )
    }
}

// Never change these three limits. They decide which sampler a set of rules gets, and so the fleet
// for each seed.
const MAX_SUBFLEETS: usize = 256;
const MAX_NODES: usize = 1_500_000;
const MAX_STATES: usize = 20_000_000;

/// Builds the [`Graph`].
struct Sweep<const WORDS: usize> {
    graph: Graph,
    hits: Bits<WORDS>,
    /// The placements that begin at each index, in the order that numbers the layouts.
    beginning_at: Vec<Vec<Placement<WORDS>>>,
    /// For each number of cells, the subfleets whose footprints take no more than that.
    fitting_in: Vec<Subfleets>,
    touch: bool,
    /// The nodes not yet expanded, by their first free index. The end node is in the last map.
    waiting: Vec<FxHashMap<Bits<WORDS>, u32>>,
}

impl<const WORDS: usize> Sweep<WORDS> {
    fn graph(seen: &Observation, allowed: &dyn Fn(Ship) -> bool) -> Result<Graph, CountError> {
        let placements = Placements::<WORDS>::new(seen.rules());
        let frame = placements.frame;
        let evidence = Evidence::new(&placements, seen);
        let (actions, areas) = number_subfleets(&placements)?;

        let mut beginning_at = vec![Vec::new(); frame.area];
        let mut usable = evidence.hits;
        for placement in possible_placements(&placements, &evidence) {
            if allowed(placement.ship) {
                beginning_at[frame.index(placement.ship.start())].push(placement);
                usable = usable | placement.cells;
            }
        }

        let fitting = |room| Bits::of((0..areas.len()).filter(|&each| areas[each] <= room));
        let whole_fleet = areas.len() - 1;
        let mut sweep = Self {
            graph: Graph { actions, whole_fleet, ..Graph::default() },
            hits: evidence.hits,
            beginning_at,
            fitting_in: (0..=frame.area).map(fitting).collect(),
            touch: seen.rules().touch(),
            waiting: vec![FxHashMap::default(); frame.area + 1],
        };
        sweep.reach(usable, Bits::of([whole_fleet]));
        for index in 0..=frame.area {
            for (free, node) in std::mem::take(&mut sweep.waiting[index]) {
                sweep.expand(index, free, node)?;
            }
        }
        Ok(sweep.graph)
    }

    /// Gives a node an edge for each thing that can happen at `index`, its first free cell.
    fn expand(&mut self, index: usize, free: Bits<WORDS>, node: u32) -> Result<(), CountError> {
        let subfleets = self.graph.nodes[node as usize].subfleets;
        let first_edge = self.graph.edges.len() as u32;
        if !free.is_empty() {
            for option in 0..self.beginning_at[index].len() {
                let Placement { ship, kind, cells, zone } = self.beginning_at[index][option];
                if cells.is_subset(free) {
                    self.connect(Some(ship), kind, free - zone, subfleets);
                }
            }
            if !self.hits.contains(index) {
                self.connect(None, self.graph.actions.len() - 1, free.without(index), subfleets);
            }
        }
        let graph = &mut self.graph;
        graph.nodes[node as usize].edges = first_edge..graph.edges.len() as u32;
        graph.nodes[node as usize].first_slot = graph.states as u32;
        graph.states += subfleets.len();
        graph.order.push(node);
        if graph.nodes.len() > MAX_NODES / WORDS || graph.states > MAX_STATES {
            return Err(CountError::TooMuchWork);
        }
        Ok(())
    }

    /// Adds an edge from the node being expanded, if any subfleet `from` it can take the action.
    fn connect(&mut self, ship: Option<Ship>, action: usize, free: Bits<WORDS>, from: Subfleets) {
        let Action { allowed_for, place_value } = self.graph.actions[action];
        if let Some(to) = self.reach(free, (from & allowed_for).lowered_far(place_value)) {
            self.graph.edges.push(Edge { ship, action: action as u8, to });
        }
    }

    /// Finds or makes the node for these free cells, and adds to it those of `subfleets` that have
    /// room. Returns `None` if none has, or if a hit can no longer be covered.
    fn reach(&mut self, mut free: Bits<WORDS>, subfleets: Subfleets) -> Option<u32> {
        if subfleets.is_empty() {
            return None;
        }
        let can_begin = |index: usize, free: Bits<WORDS>| {
            self.beginning_at[index].iter().any(|placement| placement.cells.is_subset(free))
        };
        // Leading cells where no ship can begin are water, and need no nodes.
        while let Some(index) = free.first()
            && !can_begin(index, free)
        {
            if self.hits.contains(index) {
                return None;
            }
            free = free.without(index);
        }
        let end = self.beginning_at.len();
        let index = free.first().unwrap_or(end);
        let room = if self.touch { free.len() } else { end - index };
        let subfleets = subfleets & self.fitting_in[room];
        if subfleets.is_empty() {
            return None;
        }
        let nodes = &mut self.graph.nodes;
        let node = *self.waiting[index].entry(free).or_insert_with(|| {
            nodes.push(Node { subfleets, first_slot: 0, edges: 0..0, is_end: index == end });
            nodes.len() as u32 - 1
        });
        nodes[node as usize].subfleets = nodes[node as usize].subfleets | subfleets;
        Some(node)
    }
}

/// The placements that agree with the shots: longer before shorter, and across before down.
fn possible_placements<const WORDS: usize>(
    placements: &Placements<WORDS>,
    evidence: &Evidence<WORDS>,
) -> Vec<Placement<WORDS>> {
    let mut possible = evidence.struck.clone();
    for kind in 0..placements.kinds.len() {
        for unhit in placements.at(kind, placements.within(kind, evidence.unshot)) {
            if !unhit.zone.overlaps(evidence.hits) {
                possible.push(*unhit);
            }
        }
    }
    possible.sort_by_key(|placement| (placement.kind, placement.ship.direction()));
    possible
}

/// Returns the actions, and the total area of the footprints of each subfleet.
fn number_subfleets<const WORDS: usize>(
    placements: &Placements<WORDS>,
) -> Result<(Vec<Action>, Vec<usize>), CountError> {
    let total: usize = placements.kinds.iter().map(|kind| kind.ships + 1).product();
    if total > MAX_SUBFLEETS {
        return Err(CountError::TooMuchWork);
    }
    let mut actions = Vec::new();
    let mut areas = vec![0; total];
    let mut place_value = 1;
    for kind in &placements.kinds {
        let ships_in = move |subfleet: usize| subfleet / place_value % (kind.ships + 1);
        for (subfleet, area) in areas.iter_mut().enumerate() {
            *area += ships_in(subfleet) * placements.frame.footprint_area(kind.length);
        }
        let allowed_for = Bits::of((0..total).filter(|&subfleet| ships_in(subfleet) > 0));
        actions.push(Action { allowed_for, place_value });
        place_value *= kind.ships + 1;
    }
    actions.push(Action { allowed_for: !Bits::EMPTY, place_value: 0 });
    Ok((actions, areas))
}
