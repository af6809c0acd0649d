//! Lets games that begin alike share a deterministic strategy's decisions.

use rustc_hash::FxHashMap;

use super::{Answered, Debrief, Setup, Strategy, StrategyError};
use crate::board::{Cell, Observation, SLOTS, Shot};
use crate::rng::Rng;

/// The nodes that all the trees of a run share between them. That keeps them under 200 MB.
const NODES_IN_A_RUN: usize = 1 << 23;

/// A shot, with the node that holds what follows it. Keeping the cell here lets the shot be fired
/// before that node has been loaded from memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Link(u32);

impl Link {
    const ABSENT: Self = Self(u32::MAX);

    fn new(node: usize, cell: Cell) -> Self {
        Self((node * SLOTS + cell.slot()) as u32)
    }

    #[inline]
    fn node(self) -> usize {
        self.0 as usize / SLOTS
    }

    #[inline]
    fn cell(self) -> Cell {
        Cell::from_slot(self.0 as usize)
    }
}

/// A tree of the shots that `S` chose, by the answers that it had been given.
///
/// `S` must choose by the observation alone, and catch up on shots that it was not asked about.
/// The tree then changes no result.
pub(crate) struct SharedOpenings<S> {
    strategy: S,
    root: Link,
    /// For each node, the next shot after a miss and after a plain hit.
    nodes: Vec<[Link; 2]>,
    /// The next shot after any other answer, such as a sinking.
    after_other: FxHashMap<(Link, Shot), Link>,
    capacity: usize,
    /// Each game adds only a few nodes, so that the capacity goes to the most common openings.
    growth_per_game: usize,
    growth_left: usize,
    /// The last shot taken from the tree.
    cursor: Link,
    /// The number of shots that the next position must have, or `None` if the game left the tree.
    depth: Option<usize>,
}

impl<S> SharedOpenings<S> {
    /// For a strategy so quick that the tree only pays while it fits in the processor's cache.
    pub fn small(strategy: S, setup: &Setup) -> Self {
        Self::new(strategy, setup, 1 << 13, 1)
    }

    /// For a strategy whose every decision is worth keeping. Takes up to 50 MB.
    pub fn large(strategy: S, setup: &Setup) -> Self {
        Self::new(strategy, setup, 1 << 21, 8)
    }

    /// Keeps no decisions if `is_off`. A strategy that is learning must not share them.
    pub fn unless(self, is_off: bool) -> Self {
        Self { capacity: if is_off { 0 } else { self.capacity }, ..self }
    }

    fn new(strategy: S, setup: &Setup, capacity: usize, growth_per_game: usize) -> Self {
        let capacity = capacity.min(NODES_IN_A_RUN / setup.instances);
        Self {
            strategy,
            root: Link::ABSENT,
            nodes: Vec::new(),
            after_other: FxHashMap::default(),
            capacity,
            growth_per_game,
            growth_left: 0,
            cursor: Link::ABSENT,
            depth: None,
        }
    }

    /// What the tree holds for this position, or `None` if the game has left the tree.
    #[inline(always)]
    fn look_up(&self, seen: &Observation) -> Option<Link> {
        if self.depth != Some(seen.shots().len()) {
            return None;
        }
        match seen.shots().last() {
            None => Some(self.root),
            Some(last) if last.cell() != self.cursor.cell() => None,
            Some(last) if !last.is_plain() => {
                let link = self.after_other.get(&(self.cursor, *last));
                Some(link.copied().unwrap_or(Link::ABSENT))
            }
            Some(last) => Some(self.nodes[self.cursor.node()][usize::from(last.is_hit())]),
        }
    }

    #[inline]
    fn enter(&mut self, link: Link, seen: &Observation) {
        self.cursor = link;
        self.depth = Some(seen.shots().len() + 1);
    }

    #[inline(never)]
    fn grow(&mut self, cell: Cell, seen: &Observation) {
        let link = Link::new(self.nodes.len(), cell);
        self.nodes.push([Link::ABSENT; 2]);
        self.growth_left -= 1;
        match seen.shots().last() {
            None => self.root = link,
            Some(&last) if !last.is_plain() => {
                self.after_other.insert((self.cursor, last), link);
            }
            Some(last) => self.nodes[self.cursor.node()][usize::from(last.is_hit())] = link,
        }
        self.enter(link, seen);
    }
}

impl<S: Strategy> Strategy for SharedOpenings<S> {
    #[inline(always)]
    fn start(&mut self) {
        self.depth = Some(0);
        self.growth_left = self.growth_per_game.min(self.capacity - self.nodes.len());
        self.strategy.start();
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let known = self.look_up(seen);
        if let Some(link) = known.filter(|&link| link != Link::ABSENT) {
            self.enter(link, seen);
            return Ok(link.cell());
        }
        self.depth = None;
        let cell = self.strategy.shoot(seen, rng)?;
        if known.is_some() && self.growth_left > 0 {
            self.grow(cell, seen);
        }
        Ok(cell)
    }

    #[inline(always)]
    fn hear(&mut self, answered: Answered, seen: &Observation) {
        self.strategy.hear(answered, seen);
    }

    #[inline(always)]
    fn finish(&mut self, seen: &Observation) {
        self.strategy.finish(seen);
    }

    fn learn(&mut self, game: &Debrief) {
        self.strategy.learn(game);
    }
}
