//! What the shots say about each placement, and the ways to explain the hits.
//!
//! A layout fits a position exactly when its ships cover every hit and each ship, taken alone,
//! would have given the answers at its own cells. So the order of shots is dealt with here, once.

use super::placements::{Placement, Placements};
use super::{Bits, OutOfWork, Work};
use crate::board::{Answer, Observation};

pub(crate) struct Evidence<const WORDS: usize> {
    pub hits: Bits<WORDS>,
    pub unshot: Bits<WORDS>,
    /// The placements that cover a hit and agree with the answers.
    pub struck: Vec<Placement<WORDS>>,
    /// Each hit's index with the `struck` placements over it, the least ambiguous hit first.
    covering_hit: Vec<(usize, Vec<u32>)>,
}

/// Ships that together cover every hit. The rest of the fleet is unhit.
pub(crate) struct Explanation<const WORDS: usize> {
    /// Indices into [`Evidence::struck`].
    pub struck: Vec<u32>,
    /// How many ships of each kind are unhit.
    pub unhit: Vec<u8>,
    /// The cells that no struck ship denies and no shot has missed.
    pub free: Bits<WORDS>,
}

impl<const WORDS: usize> Explanation<WORDS> {
    /// The kind of each unhit ship, longest first.
    #[inline]
    pub fn unhit_kinds(&self) -> impl Iterator<Item = usize> {
        let counted = self.unhit.iter().enumerate();
        counted.flat_map(|(kind, &ships)| std::iter::repeat_n(kind, ships.into()))
    }
}

impl<const WORDS: usize> Evidence<WORDS> {
    pub fn new(placements: &Placements<WORDS>, seen: &Observation) -> Self {
        let frame = placements.frame;
        let hit_shots: Vec<_> = seen.shots().iter().filter(|shot| shot.is_hit()).collect();
        let hits: Bits<WORDS> = frame.set(hit_shots.iter().map(|shot| shot.cell()));
        let sinkings = hit_shots.iter().filter(|shot| shot.is_sunk());
        let sinkings: Bits<WORDS> = frame.set(sinkings.map(|shot| shot.cell()));
        let unshot = placements.board & !frame.set(seen.shots().iter().map(|shot| shot.cell()));

        let agrees = |placement: &&Placement<WORDS>| {
            if (placement.zone & !placement.cells).meets(hits) {
                return false;
            }
            if placement.cells.meets(unshot) {
                return !placement.cells.meets(sinkings);
            }
            let sinking = seen.rules().announce().sinking(placement.ship);
            let latest_first = hit_shots.iter().rev();
            let mut own =
                latest_first.filter(|shot| placement.cells.contains(frame.index(shot.cell())));
            own.next().is_some_and(|last| last.answer() == sinking)
                && own.all(|earlier| earlier.answer() == Answer::Hit)
        };
        let mut struck = Vec::new();
        for kind in 0..placements.kinds.len() {
            let (possible, unhit) =
                (placements.within(kind, unshot | hits), placements.within(kind, unshot));
            let over_a_hit = [possible[0] & !unhit[0], possible[1] & !unhit[1]];
            struck.extend(placements.at(kind, over_a_hit).filter(agrees));
        }

        let over = |hit| {
            let covering =
                (0..).zip(&struck).filter(|(_, b): &(_, &Placement<WORDS>)| b.cells.contains(hit));
            (hit, covering.map(|(index, _)| index).collect::<Vec<u32>>())
        };
        let mut covering_hit: Vec<_> = hits.iter().map(over).collect();
        covering_hit.sort_by_key(|(_, placements)| placements.len());
        Self { hits, unshot, struck, covering_hit }
    }

    /// Visits every explanation once, in a fixed order.
    pub fn explain(
        &self,
        placements: &Placements<WORDS>,
        work: &mut Work,
        visit: &mut impl FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
    ) -> Result<(), OutOfWork> {
        let unhit = placements.kinds.iter().map(|kind| kind.ships as u8).collect();
        let mut partial = Explanation { struck: Vec::new(), unhit, free: self.unshot | self.hits };
        let ship_cells = placements.kinds.iter().map(|kind| kind.length * kind.ships).sum();
        self.extend(&mut partial, ship_cells, work, visit)
    }

    fn extend(
        &self,
        partial: &mut Explanation<WORDS>,
        cells_left: usize,
        work: &mut Work,
        visit: &mut impl FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
    ) -> Result<(), OutOfWork> {
        let free = partial.free;
        let Some((_, covering)) = self.covering_hit.iter().find(|(hit, _)| free.contains(*hit))
        else {
            return visit(partial, work);
        };
        if (free & self.hits).len() > cells_left {
            return Ok(());
        }
        work.spend((WORDS * (4 + covering.len())) as u64)?;
        for &index in covering {
            let placement = &self.struck[index as usize];
            if partial.unhit[placement.kind] == 0 || placement.cells.meets(!free) {
                continue;
            }
            partial.unhit[placement.kind] -= 1;
            partial.struck.push(index);
            partial.free = free & !placement.zone;
            self.extend(partial, cells_left - placement.ship.length(), work, visit)?;
            partial.struck.pop();
            partial.unhit[placement.kind] += 1;
        }
        Ok(())
    }
}
