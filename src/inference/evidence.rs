//! What the shots say about each berth, and the ways to explain the hits.
//!
//! A layout fits a position exactly when its ships cover every hit and each ship, taken alone,
//! would have given the answers at its own cells. So the order of shots is dealt with here, once.

use super::berths::{Berth, Berths};
use super::{Bits, OutOfWork, Work};
use crate::board::{Answer, Observation};

pub(crate) struct Evidence<const WORDS: usize> {
    pub hits: Bits<WORDS>,
    pub unshot: Bits<WORDS>,
    /// The berths that cover a hit and agree with the answers.
    pub struck: Vec<Berth<WORDS>>,
    /// Each hit's place with the `struck` berths over it, the least ambiguous hit first.
    claimants: Vec<(usize, Vec<u32>)>,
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
    pub fn new(berths: &Berths<WORDS>, seen: &Observation) -> Self {
        let frame = berths.frame;
        let hit_shots: Vec<_> = seen.shots().iter().filter(|shot| shot.is_hit()).collect();
        let hits: Bits<WORDS> = frame.set(hit_shots.iter().map(|shot| shot.cell()));
        let sinkings = hit_shots.iter().filter(|shot| shot.is_sunk());
        let sinkings: Bits<WORDS> = frame.set(sinkings.map(|shot| shot.cell()));
        let unshot = berths.board & !frame.set(seen.shots().iter().map(|shot| shot.cell()));

        let agrees = |berth: &&Berth<WORDS>| {
            if (berth.zone & !berth.cells).meets(hits) {
                return false;
            }
            if berth.cells.meets(unshot) {
                return !berth.cells.meets(sinkings);
            }
            let sinking = seen.rules().announce().sinking(berth.ship);
            let latest_first = hit_shots.iter().rev();
            let mut own =
                latest_first.filter(|shot| berth.cells.contains(frame.place(shot.cell())));
            own.next().is_some_and(|last| last.answer() == sinking)
                && own.all(|earlier| earlier.answer() == Answer::Hit)
        };
        let mut struck = Vec::new();
        for kind in 0..berths.kinds.len() {
            let (possible, unhit) =
                (berths.within(kind, unshot | hits), berths.within(kind, unshot));
            let over_a_hit = [possible[0] & !unhit[0], possible[1] & !unhit[1]];
            struck.extend(berths.at(kind, over_a_hit).filter(agrees));
        }

        let over = |hit| {
            let covering =
                (0..).zip(&struck).filter(|(_, b): &(_, &Berth<WORDS>)| b.cells.contains(hit));
            (hit, covering.map(|(index, _)| index).collect::<Vec<u32>>())
        };
        let mut claimants: Vec<_> = hits.iter().map(over).collect();
        claimants.sort_by_key(|(_, berths)| berths.len());
        Self { hits, unshot, struck, claimants }
    }

    /// Visits every explanation once, in a fixed order.
    pub fn explain(
        &self,
        berths: &Berths<WORDS>,
        work: &mut Work,
        visit: &mut impl FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
    ) -> Result<(), OutOfWork> {
        let unhit = berths.kinds.iter().map(|kind| kind.ships as u8).collect();
        let mut partial = Explanation { struck: Vec::new(), unhit, free: self.unshot | self.hits };
        let ship_cells = berths.kinds.iter().map(|kind| kind.length * kind.ships).sum();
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
        let Some((_, claimants)) = self.claimants.iter().find(|(hit, _)| free.contains(*hit))
        else {
            return visit(partial, work);
        };
        if (free & self.hits).len() > cells_left {
            return Ok(());
        }
        work.spend((WORDS * (4 + claimants.len())) as u64)?;
        for &index in claimants {
            let berth = &self.struck[index as usize];
            if partial.unhit[berth.kind] == 0 || berth.cells.meets(!free) {
                continue;
            }
            partial.unhit[berth.kind] -= 1;
            partial.struck.push(index);
            partial.free = free & !berth.zone;
            self.extend(partial, cells_left - berth.ship.length(), work, visit)?;
            partial.struck.pop();
            partial.unhit[berth.kind] += 1;
        }
        Ok(())
    }
}
