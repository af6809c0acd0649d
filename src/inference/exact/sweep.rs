//! Builds the graph of states that a [`LayoutIndex`](super::LayoutIndex) counts over.

use rustc_hash::FxHashMap;

use super::Refusal;
use super::graph::{Choice, Edge, Graph, Node, Subfleets};
use crate::board::{Observation, Ship};
use crate::inference::{Bits, Evidence, Placement, Placements};

// These three limits decide which sampler a set of rules gets, and so the fleets for a seed.
// Raising one changes the fleets of rules that now fall back on slow rejection.
const MAX_SUBFLEETS: usize = 256;
const MAX_NODES: usize = 1_500_000;
const MAX_STATES: usize = 20_000_000;

pub(super) struct Sweep<const WORDS: usize> {
    graph: Graph,
    hits: Bits<WORDS>,
    /// The placements that begin at each index, in the order that numbers the layouts.
    beginning_at: Vec<Vec<Placement<WORDS>>>,
    /// The subfleets whose claims take at most this many cells.
    fitting_in: Vec<Subfleets>,
    touch: bool,
    /// Nodes not yet expanded, by their first free index; the end node is in the last map.
    waiting: Vec<FxHashMap<Bits<WORDS>, u32>>,
}

impl<const WORDS: usize> Sweep<WORDS> {
    pub fn graph(seen: &Observation, allowed: &dyn Fn(Ship) -> bool) -> Result<Graph, Refusal> {
        let placements = Placements::<WORDS>::new(seen.rules());
        let frame = placements.frame;
        let evidence = Evidence::new(&placements, seen);
        let (choices, claims) = number_subfleets(&placements)?;

        let mut beginning_at = vec![Vec::new(); frame.area];
        let mut usable = evidence.hits;
        for placement in possible_placements(&placements, &evidence) {
            if allowed(placement.ship) {
                beginning_at[frame.index(placement.ship.start())].push(placement);
                usable = usable | placement.cells;
            }
        }

        let fitting = |room| Bits::of((0..claims.len()).filter(|&each| claims[each] <= room));
        let whole_fleet = claims.len() - 1;
        let mut sweep = Self {
            graph: Graph { choices, whole_fleet, ..Graph::default() },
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
    fn expand(&mut self, index: usize, free: Bits<WORDS>, node: u32) -> Result<(), Refusal> {
        let subfleets = self.graph.nodes[node as usize].subfleets;
        let first_edge = self.graph.edges.len() as u32;
        if !free.is_empty() {
            for option in 0..self.beginning_at[index].len() {
                let Placement { ship, kind, cells, zone } = self.beginning_at[index][option];
                if !cells.meets(!free) {
                    self.connect(Some(ship), kind, free & !zone, subfleets);
                }
            }
            if !self.hits.contains(index) {
                self.connect(None, self.graph.choices.len() - 1, free.without(index), subfleets);
            }
        }
        let graph = &mut self.graph;
        graph.nodes[node as usize].edges = first_edge..graph.edges.len() as u32;
        graph.nodes[node as usize].first_slot = graph.states as u32;
        graph.states += subfleets.len();
        graph.order.push(node);
        if graph.nodes.len() > MAX_NODES / WORDS || graph.states > MAX_STATES {
            return Err(Refusal::TooMuchWork);
        }
        Ok(())
    }

    fn connect(&mut self, ship: Option<Ship>, choice: usize, free: Bits<WORDS>, from: Subfleets) {
        let Choice { open_to, digit } = self.graph.choices[choice];
        if let Some(to) = self.reach(free, (from & open_to).lowered_far(digit)) {
            self.graph.edges.push(Edge { ship, choice: choice as u8, to });
        }
    }

    /// The node for these free cells, which gains those of `subfleets` that still have room.
    fn reach(&mut self, mut free: Bits<WORDS>, subfleets: Subfleets) -> Option<u32> {
        if subfleets.is_empty() {
            return None;
        }
        let can_begin = |index: usize, free: Bits<WORDS>| {
            self.beginning_at[index].iter().any(|placement| !placement.cells.meets(!free))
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
            if !unhit.zone.meets(evidence.hits) {
                possible.push(*unhit);
            }
        }
    }
    possible.sort_by_key(|placement| (placement.kind, placement.ship.direction()));
    possible
}

/// The choices, and the cells that each subfleet claims.
fn number_subfleets<const WORDS: usize>(
    placements: &Placements<WORDS>,
) -> Result<(Vec<Choice>, Vec<usize>), Refusal> {
    let total: usize = placements.kinds.iter().map(|kind| kind.ships + 1).product();
    if total > MAX_SUBFLEETS {
        return Err(Refusal::TooMuchWork);
    }
    let mut choices = Vec::new();
    let mut claims = vec![0; total];
    let mut digit = 1;
    for kind in &placements.kinds {
        let ships_in = move |subfleet: usize| subfleet / digit % (kind.ships + 1);
        for (subfleet, claim) in claims.iter_mut().enumerate() {
            *claim += ships_in(subfleet) * placements.frame.claim_area(kind.length);
        }
        let open_to = Bits::of((0..total).filter(|&subfleet| ships_in(subfleet) > 0));
        choices.push(Choice { open_to, digit });
        digit *= kind.ships + 1;
    }
    choices.push(Choice { open_to: !Bits::EMPTY, digit: 0 });
    Ok((choices, claims))
}
