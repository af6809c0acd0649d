//! The graph of states that a [`LayoutIndex`](super::LayoutIndex) counts over.
//!
//! A state is a pattern of free cells and a subfleet: the ships that are still to be placed.

use std::ops::Range;

use crate::board::Ship;
use crate::inference::Bits;

/// A set of subfleets. Each is numbered in mixed radix, with a digit for each length of ship.
pub(super) type Subfleets = Bits<2>;

/// One pattern of free cells, with the subfleets that may remain to be placed in it.
pub(super) struct Node {
    pub subfleets: Subfleets,
    pub first_slot: u32,
    pub edges: Range<u32>,
    pub is_end: bool,
}

impl Node {
    /// Each subfleet with its slot in a table of all states.
    #[inline(always)]
    pub fn states(&self) -> impl Iterator<Item = (usize, usize)> {
        self.subfleets.iter().zip(self.first_slot as usize..)
    }

    #[inline(always)]
    pub fn slot(&self, subfleet: usize) -> Option<usize> {
        if !self.subfleets.contains(subfleet) {
            return None;
        }
        Some(self.first_slot as usize + self.subfleets.rank(subfleet))
    }
}

pub(super) struct Edge {
    /// `None` leaves the cell as water.
    pub ship: Option<Ship>,
    pub choice: u8,
    pub to: u32,
}

/// What one choice, a kind of ship or water, does to a subfleet.
pub(super) struct Choice {
    pub open_to: Subfleets,
    /// What it takes off a subfleet's number.
    pub digit: usize,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Node numbers, with every edge pointing forward.
    pub order: Vec<u32>,
    /// One for each kind of ship, then water.
    pub choices: Vec<Choice>,
    pub whole_fleet: usize,
    pub states: usize,
}

impl Graph {
    pub fn root(&self) -> Option<&Node> {
        self.nodes.first()
    }

    #[inline(always)]
    pub fn in_order(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.order.iter().map(|&index| &self.nodes[index as usize])
    }

    #[inline(always)]
    pub fn edges(&self, node: &Node) -> &[Edge] {
        &self.edges[node.edges.start as usize..node.edges.end as usize]
    }

    /// The slot of the state that an edge leads to, if this subfleet can take it.
    #[inline(always)]
    pub fn follow(&self, edge: &Edge, subfleet: usize) -> Option<usize> {
        if !self.choices[usize::from(edge.choice)].open_to.contains(subfleet) {
            return None;
        }
        let (node, rest) = self.take(edge, subfleet);
        node.slot(rest)
    }

    /// The node and subfleet that an edge leads to. The subfleet must be able to take it.
    #[inline(always)]
    pub fn take(&self, edge: &Edge, subfleet: usize) -> (&Node, usize) {
        (&self.nodes[edge.to as usize], subfleet - self.choices[usize::from(edge.choice)].digit)
    }
}
