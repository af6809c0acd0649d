//! Which placements agree with the shots, and the ways to explain the hits.
//!
//! A layout fits a position exactly when its ships cover every hit, and each ship taken alone would
//! have given the answers at its own cells. So only this file deals with the order of shots.
//!
//! A position read from a grid may have answers that its rules would not give. So under any rules,
//! `sunk:F6-F8` fits just that ship, and a plain `hit` fits a ship of any length.

use super::{Bits, OutOfWork, Placement, Placements, Work};
use crate::board::{Announce, Answer, Observation};

/// A position's shots as sets of cells, with the placements that could have been hit.
pub(crate) struct Evidence<const WORDS: usize> {
    pub hits: Bits<WORDS>,
    pub unshot: Bits<WORDS>,
    /// The *struck* placements: those that cover a hit and agree with the answers.
    pub struck: Vec<Placement<WORDS>>,
    /// An entry for each hit. Those with the fewest placements come first, to keep searches small.
    covers: Vec<HitCover>,
}

/// A hit, and the placements that could explain it.
struct HitCover {
    hit: usize,
    /// Indices into [`Evidence::struck`].
    covering: Vec<u32>,
}

/// Ships that together cover every hit. The rest of the fleet is unhit, and not yet placed.
pub(crate) struct Explanation<const WORDS: usize> {
    /// Indices into [`Evidence::struck`].
    pub struck: Vec<u32>,
    /// How many ships of each kind are unhit.
    pub unhit: Vec<u8>,
    /// The cells left for the other ships: not missed, and outside the zone of every struck ship.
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
        Self::among(placements, seen, |_| true)
    }

    /// Like [`new`](Self::new), but only placements that are `allowed` may explain a hit.
    #[inline(always)]
    pub fn among(
        placements: &Placements<WORDS>,
        seen: &Observation,
        allowed: impl Fn(&Placement<WORDS>) -> bool,
    ) -> Self {
        let answers = AnsweredShots::new(placements, seen);
        let AnsweredShots { hits, unshot, .. } = answers;

        let mut struck = Vec::with_capacity(32);
        for kind in 0..placements.kinds.len() {
            let possible = placements.within(kind, unshot | hits);
            let unhit = placements.within(kind, unshot);
            for placement in placements.at(kind, possible - unhit) {
                if answers.agree_with(placement) && allowed(placement) {
                    struck.push(*placement);
                }
            }
        }

        let mut covers = Vec::with_capacity(hits.len());
        for hit in hits.iter() {
            let mut covering = Vec::with_capacity(struck.len().min(32));
            for (index, placement) in struck.iter().enumerate() {
                if placement.cells.contains(hit) {
                    covering.push(index as u32);
                }
            }
            covers.push(HitCover { hit, covering });
        }
        covers.sort_by_key(|cover| cover.covering.len());
        Self { hits, unshot, struck, covers }
    }

    /// Visits every explanation once, in a fixed order.
    pub fn explain(
        &self,
        placements: &Placements<WORDS>,
        work: &mut Work,
        visit: &mut impl FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
    ) -> Result<(), OutOfWork> {
        self.explain_some(placements, work, &|_| true, visit)
    }

    /// Like [`explain`](Self::explain), but abandons any partial explanation that is not
    /// `worth_extending`.
    pub fn explain_some(
        &self,
        placements: &Placements<WORDS>,
        work: &mut Work,
        worth_extending: &impl Fn(&Explanation<WORDS>) -> bool,
        visit: &mut impl FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
    ) -> Result<(), OutOfWork> {
        let unhit = placements.kinds.iter().map(|kind| kind.ships as u8).collect();
        let mut partial = Explanation { struck: Vec::new(), unhit, free: self.unshot | self.hits };
        let ship_cells = placements.kinds.iter().map(|kind| kind.length * kind.ships).sum();
        self.extend(&mut partial, ship_cells, work, worth_extending, visit)
    }

    /// Tries each placement over the first hit that `partial` leaves unexplained. The ships that
    /// are not yet placed have `cells_left` cells in all.
    fn extend(
        &self,
        partial: &mut Explanation<WORDS>,
        cells_left: usize,
        work: &mut Work,
        worth_extending: &impl Fn(&Explanation<WORDS>) -> bool,
        visit: &mut impl FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
    ) -> Result<(), OutOfWork> {
        let free = partial.free;
        let Some(HitCover { covering, .. }) =
            self.covers.iter().find(|cover| free.contains(cover.hit))
        else {
            return visit(partial, work);
        };
        if (free & self.hits).len() > cells_left || !worth_extending(partial) {
            return Ok(());
        }
        work.spend((WORDS * (4 + covering.len())) as u64)?;
        for &index in covering {
            let placement = &self.struck[index as usize];
            if partial.unhit[placement.kind] == 0 || !placement.cells.is_subset(free) {
                continue;
            }
            partial.unhit[placement.kind] -= 1;
            partial.struck.push(index);
            partial.free = free - placement.zone;
            let cells_left = cells_left - placement.ship.length();
            self.extend(partial, cells_left, work, worth_extending, visit)?;
            partial.struck.pop();
            partial.unhit[placement.kind] += 1;
        }
        Ok(())
    }
}

/// A position's shots, arranged for testing placements against them.
struct AnsweredShots<const WORDS: usize> {
    announce: Announce,
    hits: Bits<WORDS>,
    unshot: Bits<WORDS>,
    /// Each hit's index and answer, in the order of firing.
    in_order: Vec<(usize, Answer)>,
    /// The hits that did not announce a sinking, grouped by their answer.
    by_answer: Vec<(Answer, Bits<WORDS>)>,
}

impl<const WORDS: usize> AnsweredShots<WORDS> {
    fn new(placements: &Placements<WORDS>, seen: &Observation) -> Self {
        let mut hits = Bits::EMPTY;
        let mut unshot = placements.board;
        let mut in_order = Vec::with_capacity(seen.shots().len());
        let mut by_answer: Vec<(Answer, Bits<WORDS>)> = Vec::new();
        for shot in seen.shots() {
            let index = placements.frame.index(shot.cell());
            unshot = unshot.without(index);
            if !shot.is_hit() {
                continue;
            }
            hits = hits.with(index);
            in_order.push((index, shot.answer()));
            if shot.is_sunk() {
                continue;
            }
            match by_answer.iter_mut().find(|(answer, _)| *answer == shot.answer()) {
                Some((_, cells)) => *cells = cells.with(index),
                None => by_answer.push((shot.answer(), Bits::of([index]))),
            }
        }
        Self { announce: seen.rules().announce(), hits, unshot, in_order, by_answer }
    }

    /// Returns true if a ship at this placement would have given the answers at its cells. The
    /// placement must lie on no miss.
    #[inline]
    fn agree_with(&self, placement: &Placement<WORDS>) -> bool {
        let Placement { ship, cells, zone, .. } = *placement;
        if (zone - cells).overlaps(self.hits) {
            return false;
        }
        let mut unsunk_hits = cells & self.hits;
        if !cells.overlaps(self.unshot) {
            let last_hit = self.in_order.iter().rfind(|(index, _)| cells.contains(*index));
            let &(index, answer) = last_hit.expect("all of its cells are hits");
            if answer != self.announce.answer(ship, true) && answer != Answer::SunkShip(ship) {
                return false;
            }
            unsunk_hits = unsunk_hits.without(index);
        }
        let given = self.hits_answered(self.announce.answer(ship, false));
        unsunk_hits.is_subset(given | self.hits_answered(Answer::Hit))
    }

    /// The hits that got this answer, which must not be a sinking.
    #[inline]
    fn hits_answered(&self, answer: Answer) -> Bits<WORDS> {
        let found = self.by_answer.iter().find(|(given, _)| *given == answer);
        found.map_or(Bits::EMPTY, |&(_, cells)| cells)
    }
}
