//! Which placements agree with the shots, and the ways to explain the hits.
//!
//! A layout fits a position exactly when its ships cover every hit, and each ship taken alone would
//! have given the answers at its own cells. So only this file deals with the order of shots.
//!
//! A position read from a grid may have answers that its rules would not give. So under any rules,
//! `sunk:F6-F8` fits just that ship, and a plain `hit` fits a ship of any length.

use super::{Bits, Frame, OutOfWork, Placement, Placements, Starts, Work};
use crate::board::{Announce, Answer, MAX_SIDE, Observation};

/// A position's shots as sets of cells, with the placements that could have been hit.
#[derive(Default)]
pub(crate) struct Evidence<const WORDS: usize> {
    pub hits: Bits<WORDS>,
    pub unshot: Bits<WORDS>,
    /// The *struck* placements: those that cover a hit and agree with the answers.
    pub struck: Vec<Placement<WORDS>>,
    /// Each hit's index and answer, in the order of firing.
    answers: Vec<(usize, Answer)>,
    /// An entry for each hit. Those with the fewest placements come first, to keep searches small.
    covers: Vec<HitCover>,
    /// For each 64 of `struck`, and each hit's index, a bit for each of those that covers it.
    covering: Vec<u64>,
    /// The number of indices in the frame.
    area: usize,
}

/// A hit's index, and the number of placements that could explain it.
struct HitCover {
    hit: usize,
    placements: usize,
}

/// Ships that together cover every hit. The rest of the fleet is unhit, and not yet placed.
#[derive(Default)]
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

/// Receives the explanations of a position, and may cut the search short.
pub(crate) trait Visitor<const WORDS: usize> {
    fn visit(&mut self, explanation: &Explanation<WORDS>, work: &mut Work)
    -> Result<(), OutOfWork>;

    /// Weighs a partial explanation of this `weight` after one more ship of this kind is struck, out
    /// of the `unhit` ones. `None` skips every explanation that begins that way.
    #[inline(always)]
    fn weigh(&self, weight: f64, _kind: usize, _unhit: u8, _is_complete: bool) -> Option<f64> {
        Some(weight)
    }
}

impl<const WORDS: usize, F> Visitor<WORDS> for F
where
    F: FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
{
    #[inline(always)]
    fn visit(
        &mut self,
        explanation: &Explanation<WORDS>,
        work: &mut Work,
    ) -> Result<(), OutOfWork> {
        self(explanation, work)
    }
}

/// How far a search for explanations has come.
#[derive(Clone, Copy)]
struct Progress {
    /// The entries of [`Evidence::covers`] that are known to be explained.
    explained: usize,
    /// The cells of the ships that are not yet placed.
    cells_left: usize,
    /// The weight from [`Visitor::weigh`], which starts at 1.
    weight: f64,
}

impl<const WORDS: usize> Evidence<WORDS> {
    pub fn new(placements: &Placements<WORDS>, seen: &Observation) -> Self {
        let mut evidence = Self::default();
        evidence.read(placements, seen, |kind| placements.all(kind));
        evidence
    }

    /// Becomes the evidence of another position. Only the placements that are `allowed` for a kind
    /// may explain a hit.
    #[inline(always)]
    pub fn read(
        &mut self,
        placements: &Placements<WORDS>,
        seen: &Observation,
        allowed: impl Fn(usize) -> Starts<WORDS>,
    ) {
        // The hits that were answered `hit`, and by length those answered like `hit:3`.
        let mut plain_hits = Bits::EMPTY;
        let mut hits_by_length = [Bits::EMPTY; MAX_SIDE + 1];
        self.read_shots(placements, seen);
        for &(index, answer) in &self.answers {
            match answer {
                Answer::Hit => plain_hits = plain_hits.with(index),
                Answer::HitLength(length) => {
                    if let Some(hits) = hits_by_length.get_mut(usize::from(length)) {
                        *hits = hits.with(index);
                    }
                }
                _ => {}
            }
        }

        let announce = seen.rules().announce();
        self.struck.clear();
        for (kind, ships) in placements.kinds.iter().enumerate() {
            let mut unsunk_hits = plain_hits;
            if announce == Announce::HitLength {
                unsunk_hits = unsunk_hits | hits_by_length[ships.length];
            }
            let finished = placements.within(kind, self.hits);
            let possible = placements.within(kind, self.unshot | unsunk_hits);
            let struck = (possible | finished) - placements.within(kind, self.unshot);
            for placement in placements.at(kind, struck & allowed(kind)) {
                let is_afloat = placement.cells.overlaps(self.unshot);
                if !(placement.zone - placement.cells).overlaps(self.hits)
                    && (is_afloat || self.could_have_sunk(placement, unsunk_hits, announce))
                {
                    self.struck.push(*placement);
                }
            }
        }
        self.list_covers(placements.frame);
    }

    /// Sets `hits`, `unshot` and `answers`.
    #[inline(always)]
    fn read_shots(&mut self, placements: &Placements<WORDS>, seen: &Observation) {
        let mut hits = Bits::EMPTY;
        let mut unshot = placements.board;
        self.answers.clear();
        for shot in seen.shots() {
            let index = placements.frame.index(shot.cell());
            unshot = unshot.without(index);
            if shot.is_hit() {
                hits = hits.with(index);
                self.answers.push((index, shot.answer()));
            }
        }
        self.hits = hits;
        self.unshot = unshot;
    }

    /// Returns true if a ship whose cells are all hits would have given their answers. All but the
    /// last must be among `unsunk_hits`.
    #[inline(always)]
    fn could_have_sunk(
        &self,
        placement: &Placement<WORDS>,
        unsunk_hits: Bits<WORDS>,
        announce: Announce,
    ) -> bool {
        let Placement { ship, cells, .. } = *placement;
        if cells.is_subset(unsunk_hits) {
            return announce == Announce::None;
        }
        let last_hit = self.answers.iter().rfind(|(index, _)| cells.contains(*index));
        let &(index, answer) = last_hit.expect("all of its cells are hits");
        (answer == announce.answer(ship, true) || answer == Answer::SunkShip(ship))
            && cells.without(index).is_subset(unsunk_hits)
    }

    /// Sets `covers` and `covering`.
    #[inline(always)]
    fn list_covers(&mut self, frame: Frame) {
        self.area = frame.area;
        self.covering.resize(self.struck.len().div_ceil(64) * frame.area, 0);
        self.covers.clear();
        self.covers.extend(self.hits.iter().map(|hit| HitCover { hit, placements: 0 }));
        for (struck, covering) in self.struck.chunks(64).zip(self.covering.chunks_mut(frame.area)) {
            for cover in &self.covers {
                covering[cover.hit] = 0;
            }
            // Marking the unshot cells too, though they are never read, saves a test for each cell.
            for (bit, placement) in struck.iter().enumerate() {
                let (axis, start) = frame.locate(placement.ship);
                for along in 0..placement.ship.length() {
                    covering[start + along * [1, frame.stride][axis]] |= 1 << bit;
                }
            }
            for cover in &mut self.covers {
                cover.placements += covering[cover.hit].count_ones() as usize;
            }
        }
        self.covers.sort_by_key(|cover| cover.placements);
    }

    /// The indices in `struck` of the placements that cover a hit.
    #[inline(always)]
    fn covering(&self, hit: usize) -> impl Iterator<Item = usize> {
        let mut next_word = 0;
        let mut bits = 0u64;
        std::iter::from_fn(move || {
            while bits == 0 {
                bits = *self.covering.get(next_word * self.area + hit)?;
                next_word += 1;
            }
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(64 * (next_word - 1) + bit)
        })
    }

    /// Visits every explanation once, in a fixed order.
    pub fn explain(
        &self,
        placements: &Placements<WORDS>,
        work: &mut Work,
        visit: &mut impl FnMut(&Explanation<WORDS>, &mut Work) -> Result<(), OutOfWork>,
    ) -> Result<(), OutOfWork> {
        self.explain_some(placements, &mut Explanation::default(), work, visit)
    }

    /// Like [`explain`](Self::explain), for a visitor that may skip some. `partial` is scratch space.
    pub fn explain_some(
        &self,
        placements: &Placements<WORDS>,
        partial: &mut Explanation<WORDS>,
        work: &mut Work,
        visitor: &mut impl Visitor<WORDS>,
    ) -> Result<(), OutOfWork> {
        partial.struck.clear();
        partial.unhit.clear();
        partial.unhit.extend(placements.kinds.iter().map(|kind| kind.ships as u8));
        partial.free = self.unshot | self.hits;
        if self.hits.is_empty() {
            return visitor.visit(partial, work);
        }
        let cells_left = placements.kinds.iter().map(|kind| kind.length * kind.ships).sum();
        self.extend(partial, Progress { explained: 0, cells_left, weight: 1.0 }, work, visitor)
    }

    /// Tries each placement over the first hit that `partial` leaves unexplained.
    fn extend(
        &self,
        partial: &mut Explanation<WORDS>,
        progress: Progress,
        work: &mut Work,
        visitor: &mut impl Visitor<WORDS>,
    ) -> Result<(), OutOfWork> {
        let free = partial.free;
        if (free & self.hits).len() > progress.cells_left {
            return Ok(());
        }
        let mut first = progress.explained;
        while !free.contains(self.covers[first].hit) {
            first += 1;
        }
        let cover = &self.covers[first];
        work.spend((WORDS * (4 + cover.placements)) as u64)?;
        for index in self.covering(cover.hit) {
            let placement = &self.struck[index];
            let unhit = partial.unhit[placement.kind];
            if unhit == 0 || !placement.cells.is_subset(free) {
                continue;
            }
            let rest = free - placement.zone;
            let is_complete = !rest.overlaps(self.hits);
            let Some(weight) = visitor.weigh(progress.weight, placement.kind, unhit, is_complete)
            else {
                continue;
            };
            partial.unhit[placement.kind] -= 1;
            partial.struck.push(index as u32);
            partial.free = rest;
            if is_complete {
                visitor.visit(partial, work)?;
            } else {
                let cells_left = progress.cells_left - placement.ship.length();
                let progress = Progress { explained: first + 1, cells_left, weight };
                self.extend(partial, progress, work, visitor)?;
            }
            partial.struck.pop();
            partial.unhit[placement.kind] += 1;
        }
        Ok(())
    }
}
