//! Every placement of every ship of a fleet, as bits.

use super::{Bits, Frame};
use crate::board::{Direction, Rules, Ship};

/// A ship at one place, with its cells as bits.
#[derive(Clone, Copy)]
pub(crate) struct Placement<const WORDS: usize> {
    pub ship: Ship,
    /// Its length's index in [`Placements::kinds`].
    pub kind: usize,
    pub cells: Bits<WORDS>,
    /// The cells that it denies to other ships.
    pub zone: Bits<WORDS>,
}

/// Where ships of one length begin: those that run across, and those that run down.
pub(crate) type Starts<const WORDS: usize> = [Bits<WORDS>; 2];

/// The ships of one length.
pub(crate) struct Kind<const WORDS: usize> {
    pub length: usize,
    pub ships: usize,
    starts: Starts<WORDS>,
    by_start: [Vec<Option<Placement<WORDS>>>; 2],
    /// By index, the starts of the placements that lie over it.
    over: Vec<Starts<WORDS>>,
}

pub(crate) struct Placements<const WORDS: usize> {
    pub frame: Frame,
    pub board: Bits<WORDS>,
    /// Longest first.
    pub kinds: Vec<Kind<WORDS>>,
}

impl<const WORDS: usize> Placements<WORDS> {
    pub fn new(rules: &Rules) -> Self {
        let frame = Frame::new(rules);
        let mut kinds = Vec::new();
        for (kind, (length, ships)) in rules.kinds().enumerate() {
            let mut starts = [Bits::EMPTY; 2];
            let mut by_start = [vec![None; frame.area], vec![None; frame.area]];
            let mut over = vec![[Bits::EMPTY; 2]; frame.area];
            for ship in rules.placements(length) {
                let way = ship.direction() as usize;
                let start = frame.index(ship.start());
                let cells = frame.set(ship.cells());
                let around = ship.surroundings().filter(|&cell| rules.contains(cell));
                let zone = if rules.touch() { cells } else { frame.set(around) };
                starts[way] = starts[way].with(start);
                by_start[way][start] = Some(Placement { ship, kind, cells, zone });
                for index in cells.iter() {
                    over[index][way] = over[index][way].with(start);
                }
            }
            kinds.push(Kind { length, ships, starts, by_start, over });
        }
        Self { frame, board: frame.set(rules.cells()), kinds }
    }

    /// The starts of the ships of this kind that lie wholly within `free`.
    #[inline(always)]
    pub fn within(&self, kind: usize, free: Bits<WORDS>) -> Starts<WORDS> {
        let Kind { length, mut starts, .. } = self.kinds[kind];
        for direction in Direction::BOTH {
            let mut further = free;
            for _ in 0..length {
                starts[direction as usize] = starts[direction as usize] & further;
                further = further.lowered(self.frame.step(direction));
            }
        }
        starts
    }

    /// The starts of the ships of this kind that lie over an index.
    #[inline(always)]
    pub fn over(&self, kind: usize, index: usize) -> Starts<WORDS> {
        self.kinds[kind].over[index]
    }

    /// The cells under the ships of this kind at these starts.
    #[inline(always)]
    pub fn under(&self, kind: usize, starts: Starts<WORDS>) -> Bits<WORDS> {
        let [mut across, mut down] = starts;
        for _ in 1..self.kinds[kind].length {
            across = across | across.raised(1);
            down = down | down.raised(self.frame.stride);
        }
        across | down
    }

    /// The cells that share a side with one of these.
    pub fn beside(&self, cells: Bits<WORDS>) -> Bits<WORDS> {
        let stride = self.frame.stride;
        let mut sides = cells.raised(stride) | cells.lowered(stride);
        for index in cells.iter() {
            if index % stride > 0 {
                sides = sides.with(index - 1);
            }
            if index % stride + 1 < stride {
                sides = sides.with(index + 1);
            }
        }
        sides & self.board
    }

    /// The placement of a legal ship.
    pub fn of(&self, ship: Ship) -> &Placement<WORDS> {
        let kind = self.kinds.iter().find(|kind| kind.length == ship.length());
        let starts = &kind.expect("the ship is of the fleet").by_start[ship.direction() as usize];
        starts[self.frame.index(ship.start())].as_ref().expect("the ship is on the board")
    }

    /// The placements at these starts: across before down, and then in reading order.
    #[inline(always)]
    pub fn at(
        &self,
        kind: usize,
        starts: Starts<WORDS>,
    ) -> impl Iterator<Item = &Placement<WORDS>> {
        let [across, down] = &self.kinds[kind].by_start;
        let across = starts[0].iter().filter_map(|start| across[start].as_ref());
        across.chain(starts[1].iter().filter_map(|start| down[start].as_ref()))
    }

    /// Like [`within`](Self::within), but only after `previous` if that has the same length.
    /// Placing equal ships in order counts each layout once.
    #[inline]
    pub fn next_within(
        &self,
        kind: usize,
        free: Bits<WORDS>,
        previous: Option<Ship>,
    ) -> Starts<WORDS> {
        let starts = self.within(kind, free);
        let Some(ship) = previous.filter(|ship| ship.length() == self.kinds[kind].length) else {
            return starts;
        };
        let later = !Bits::up_to(self.frame.index(ship.start()));
        match ship.direction() {
            Direction::Across => [starts[0] & later, starts[1]],
            Direction::Down => [Bits::EMPTY, starts[1] & later],
        }
    }
}

/// How many placements begin at these starts.
#[inline(always)]
pub(crate) fn number_of<const WORDS: usize>(starts: Starts<WORDS>) -> usize {
    starts[0].len() + starts[1].len()
}

#[inline(always)]
pub(crate) fn both<const WORDS: usize>(one: Starts<WORDS>, other: Starts<WORDS>) -> Starts<WORDS> {
    [one[0] & other[0], one[1] & other[1]]
}

#[inline(always)]
pub(crate) fn except<const WORDS: usize>(all: Starts<WORDS>, some: Starts<WORDS>) -> Starts<WORDS> {
    [all[0] & !some[0], all[1] & !some[1]]
}
