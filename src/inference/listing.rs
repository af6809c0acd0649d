//! Lists the layouts that fit a position, when they are few.

use super::{Bits, Evidence, Explanation, OutOfWork, Placements, Work, with_board_size};
use crate::board::{Observation, Ship};

/// The steps allowed for each layout that may be listed. Many lead to dead ends on a crowded board.
const STEPS_PER_LAYOUT: u64 = 2_000;

/// Lists every layout that fits, in a fixed order. Fails if there are more than `most`, or if
/// finding them takes too many steps.
pub(crate) fn list_layouts(seen: &Observation, most: usize) -> Result<Vec<Vec<Ship>>, OutOfWork> {
    with_board_size!(seen.rules(), WORDS => list_with::<WORDS>(seen, most))
}

fn list_with<const WORDS: usize>(
    seen: &Observation,
    most: usize,
) -> Result<Vec<Vec<Ship>>, OutOfWork> {
    let placements = &Placements::<WORDS>::new(seen.rules());
    let evidence = Evidence::new(placements, seen);
    let mut lister = Lister { placements, most, ships: Vec::new(), layouts: Vec::new() };
    let mut work = Work(STEPS_PER_LAYOUT * most as u64);
    evidence.explain(placements, &mut work, &mut |explanation: &Explanation<WORDS>, work| {
        lister.ships.clear();
        for &index in &explanation.struck {
            lister.ships.push(evidence.struck[index as usize].ship);
        }
        let kinds: Vec<_> = explanation.unhit_kinds().collect();
        lister.place(&kinds, explanation.free, None, work)
    })?;
    Ok(lister.layouts)
}

/// Returns false if the ships that an explanation leaves unhit cannot all be placed. Returns true
/// if they can, or if `steps` are too few to tell.
pub(super) fn may_complete<const WORDS: usize>(
    placements: &Placements<WORDS>,
    explanation: &Explanation<WORDS>,
    steps: u64,
) -> bool {
    let mut lister = Lister { placements, most: 0, ships: Vec::new(), layouts: Vec::new() };
    let kinds: Vec<_> = explanation.unhit_kinds().collect();
    lister.place(&kinds, explanation.free, None, &mut Work(steps)).is_err()
}

/// A depth-first search that adds ships to a partial layout, and collects the whole layouts.
struct Lister<'a, const WORDS: usize> {
    placements: &'a Placements<WORDS>,
    most: usize,
    ships: Vec<Ship>,
    layouts: Vec<Vec<Ship>>,
}

impl<const WORDS: usize> Lister<'_, WORDS> {
    /// Lists every way to add ships of these kinds to `ships`, using only the `free` cells.
    fn place(
        &mut self,
        kinds: &[usize],
        free: Bits<WORDS>,
        previous: Option<Ship>,
        work: &mut Work,
    ) -> Result<(), OutOfWork> {
        work.spend(1)?;
        let Some((&kind, rest)) = kinds.split_first() else {
            self.layouts.push(self.ships.clone());
            return if self.layouts.len() > self.most { Err(OutOfWork) } else { Ok(()) };
        };
        let placements = self.placements;
        for placement in placements.at(kind, placements.next_within(kind, free, previous)) {
            self.ships.push(placement.ship);
            self.place(rest, free - placement.zone, Some(placement.ship), work)?;
            self.ships.pop();
        }
        Ok(())
    }
}
