//! A set of layouts as a zero-suppressed decision diagram (Minato, 1993).
//!
//! Each node asks whether a layout has one placement, and each path to the end is a layout. A shot
//! only removes paths, so a game can narrow one diagram and never search again.

use rustc_hash::FxHashMap;

/// The node that no layout reaches, and the node at which every layout ends.
pub(super) const NOWHERE: u32 = 0;
pub(super) const END: u32 = 1;
/// The hits that a placement covers, if no layout may have it. No sum of others makes up for it.
pub(crate) const FORBIDDEN: i16 = -1000;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Node {
    placement: u32,
    /// The next node for the layouts that have this placement, and for those that do not.
    with: u32,
    without: u32,
}

/// Placements are given by number. Every node comes after those that it leads to.
#[derive(Clone, Default)]
pub(crate) struct Diagram {
    nodes: Vec<Node>,
    root: u32,
}

/// Builds a [`Diagram`] from its end, and shares equal nodes.
pub(super) struct DiagramBuilder {
    nodes: Vec<Node>,
    known: FxHashMap<Node, u32>,
}

impl DiagramBuilder {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default(); 2], known: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&mut self, placement: usize, with: u32, without: u32) -> u32 {
        if with == NOWHERE {
            return without;
        }
        let node = Node { placement: placement as u32, with, without };
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        })
    }

    pub fn finish(self, root: u32) -> Diagram {
        Diagram { nodes: self.nodes, root }
    }
}

/// Tables with an entry for each node. They are kept only to avoid allocations.
#[derive(Default)]
pub(crate) struct DiagramTables {
    /// The most hits that a path from the node can cover.
    most_hits: Vec<i16>,
    is_reached: Vec<bool>,
    /// The nodes that are reached, last first.
    reached: Vec<u32>,
    renumbered: Vec<u32>,
    /// The weight of the paths from the node to the end, and from the root to the node.
    completions: Vec<f64>,
    arrivals: Vec<f64>,
}

impl Diagram {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Writes into `narrowed` the layouts that cover all the `hits`, given the hits that each
    /// placement covers.
    ///
    /// The nodes keep their order, so narrowing in several steps gives just what one step gives.
    pub fn narrow(
        &self,
        hits: usize,
        covered: &[i16],
        tables: &mut DiagramTables,
        narrowed: &mut Self,
    ) {
        let DiagramTables { most_hits, is_reached, reached, renumbered, .. } = tables;
        most_hits.resize(most_hits.len().max(self.len()), 0);
        most_hits[NOWHERE as usize] = FORBIDDEN;
        for (index, node) in self.nodes.iter().enumerate().skip(2) {
            let with = covered[node.placement as usize] + most_hits[node.with as usize];
            most_hits[index] = with.max(most_hits[node.without as usize]);
        }
        // No path covers more than all the hits, so a path that fits covers the most from each node.
        let fitting_branches = |index: usize| {
            let node = self.nodes[index];
            let with = covered[node.placement as usize] + most_hits[node.with as usize];
            let without = most_hits[node.without as usize];
            [
                if with >= without { node.with } else { NOWHERE },
                if without >= with { node.without } else { NOWHERE },
            ]
        };

        let root = self.root as usize;
        is_reached.clear();
        is_reached.resize(self.len(), false);
        is_reached[root] = most_hits[root] == hits as i16;
        reached.clear();
        for index in (2..=root).rev() {
            if is_reached[index] {
                reached.push(index as u32);
                for next in fitting_branches(index) {
                    is_reached[next as usize] = true;
                }
            }
        }

        renumbered.resize(renumbered.len().max(self.len()), 0);
        renumbered[END as usize] = END;
        narrowed.nodes.resize(reached.len() + 3, Node::default());
        let mut count = 2;
        for &index in reached.iter().rev() {
            let index = index as usize;
            let [with, without] = fitting_branches(index).map(|next| renumbered[next as usize]);
            narrowed.nodes[count] = Node { placement: self.nodes[index].placement, with, without };
            renumbered[index] = if with == NOWHERE { without } else { count as u32 };
            count += usize::from(with != NOWHERE);
        }
        narrowed.nodes.truncate(count);
        narrowed.root = if is_reached[root] { renumbered[root] } else { NOWHERE };
    }

    /// Returns the total weight of the layouts, where each weighs the product of its placements'
    /// `weights`. Writes the part of that total that has each placement into `by_placement`.
    pub fn weigh(
        &self,
        weights: &[f64],
        tables: &mut DiagramTables,
        by_placement: &mut [f64],
    ) -> f64 {
        let DiagramTables { completions, arrivals, .. } = tables;
        completions.resize(completions.len().max(self.len()), 0.0);
        completions[END as usize] = 1.0;
        for (index, node) in self.nodes.iter().enumerate().skip(2) {
            let with = weights[node.placement as usize] * completions[node.with as usize];
            completions[index] = with + completions[node.without as usize];
        }
        arrivals.clear();
        arrivals.resize(self.len(), 0.0);
        arrivals[self.root as usize] = 1.0;
        by_placement.fill(0.0);
        for (index, node) in self.nodes.iter().enumerate().skip(2).rev() {
            let arriving = arrivals[index];
            let with = arriving * weights[node.placement as usize];
            arrivals[node.with as usize] += with;
            arrivals[node.without as usize] += arriving;
            by_placement[node.placement as usize] += with * completions[node.with as usize];
        }
        completions[self.root as usize]
    }
}
