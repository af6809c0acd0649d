//! Builds the graph of states that a [`Census`](super::Census) counts over.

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
        let (frame, evidence) = (placements.frame, Evidence::new(&placements, seen));
        let (choices, claims) = number_subfleets(&placements)?;

        let unhit = (0..placements.kinds.len())
            .flat_map(|kind| placements.at(kind, placements.within(kind, evidence.unshot)))
            .filter(|placement| !placement.zone.meets(evidence.hits));
        let mut possible: Vec<_> = unhit.chain(&evidence.struck).copied().collect();
        possible.retain(|placement| allowed(placement.ship));
        possible.sort_by_key(|placement| (placement.kind, placement.ship.direction()));
        let mut beginning_at = vec![Vec::new(); frame.area];
        possible.iter().for_each(|b| beginning_at[frame.index(b.ship.start())].push(*b));

        let fitting = |room| Bits::of((0..claims.len()).filter(|&each| claims[each] <= room));
        let whole_fleet = claims.len() - 1;
        let (nodes, edges, order) = Default::default();
        let mut sweep = Self {
            graph: Graph { nodes, edges, order, choices, whole_fleet, states: 0 },
            hits: evidence.hits,
            beginning_at,
            fitting_in: (0..=frame.area).map(fitting).collect(),
            touch: seen.rules().touch(),
            waiting: vec![FxHashMap::default(); frame.area + 1],
        };
        let usable =
            possible.iter().fold(evidence.hits, |cells, placement| cells | placement.cells);
        sweep.reach(usable, Bits::of([whole_fleet]));
        for index in 0..=frame.area {
            for (free, node) in std::mem::take(&mut sweep.waiting[index]) {
                sweep.expand(index, free, node)?;
            }
        }
        Ok(sweep.graph)
    }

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
        match graph.nodes.len() <= MAX_NODES / WORDS && graph.states <= MAX_STATES {
            true => Ok(()),
            false => Err(Refusal::TooMuchWork),
        }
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
        while let Some(index) = free.first().filter(|&index| !can_begin(index, free)) {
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

/// The choices, and the cells that each subfleet claims.
fn number_subfleets<const WORDS: usize>(
    placements: &Placements<WORDS>,
) -> Result<(Vec<Choice>, Vec<usize>), Refusal> {
    let total: usize = placements.kinds.iter().map(|kind| kind.ships + 1).product();
    if total > MAX_SUBFLEETS {
        return Err(Refusal::TooMuchWork);
    }
    let (mut choices, mut claims, mut digit) = (Vec::new(), vec![0; total], 1);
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
