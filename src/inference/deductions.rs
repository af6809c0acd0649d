//! Deduces which ships are sunk, and where no ship can lie, for showing a board to a person.
//!
//! It visits every way to explain the hits, and keeps the facts that all of them share.

use super::listing::may_complete;
use super::{Bits, Evidence, Explanation, Placements, Work, with_board_size};
use crate::board::picture::{self, Glyph};
use crate::board::{Grid, Observation};

/// The limit on the whole search. It takes a few hundredths of a second, as it runs for every board
/// that is drawn.
const STEPS: u64 = 5_000_000;
/// The limit on checking that one explanation leaves room for the unhit ships.
const STEPS_FOR_ROOM: u64 = 2_000;

/// Facts that hold in every layout that fits. On a crowded board the search may miss some.
pub(crate) struct Deductions {
    /// The board, with its sunk ships and the water around ships that may not touch.
    pub glyphs: Grid<Glyph>,
    /// The lengths of the ships that are afloat, longest first.
    pub afloat: Vec<usize>,
    /// The lengths of the ships that are sunk.
    pub sunk: Vec<usize>,
    /// The lengths of the ships that may be either.
    pub in_doubt: Vec<usize>,
}

/// What the explanations of the hits that were found so far have in common.
#[derive(Clone, PartialEq, Eq)]
struct CommonFacts<const WORDS: usize> {
    /// The cells that are part of a sunk ship in every explanation.
    always_sunk: Bits<WORDS>,
    /// The cells that are part of a sunk ship in at least one.
    ever_sunk: Bits<WORDS>,
    /// The unshot cells that can hold no ship in any of them.
    water: Bits<WORDS>,
    /// By kind, the fewest and the most ships that are sunk.
    sunk_ships: Vec<[usize; 2]>,
}

impl Deductions {
    /// Returns `None` if the answers are found to be impossible.
    pub fn of(seen: &Observation) -> Option<Self> {
        with_board_size!(seen.rules(), WORDS => Self::with::<WORDS>(seen))
    }

    fn with<const WORDS: usize>(seen: &Observation) -> Option<Self> {
        let rules = seen.rules();
        let placements = Placements::<WORDS>::new(rules);
        let evidence = Evidence::new(&placements, seen);
        let mut common: Option<CommonFacts<WORDS>> = None;
        let search = evidence.explain(&placements, &mut Work(STEPS), &mut |explanation, work| {
            work.spend(4 * rules.fleet().len() as u64)?;
            let mut wider = CommonFacts::of(&evidence, explanation);
            if let Some(common) = &common {
                wider.include(common);
            }
            // The check for room is slow, so skip it if this explanation would change nothing.
            if common.as_ref() != Some(&wider) {
                work.spend(STEPS_FOR_ROOM)?;
                if may_complete(&placements, explanation, STEPS_FOR_ROOM) {
                    common = Some(wider);
                }
            }
            Ok(())
        });
        let common =
            if search.is_ok() { common? } else { CommonFacts::without_search(&evidence, seen) };

        let mut glyphs = picture::glyphs(seen, &[]);
        let has_sinking = seen.shots().iter().any(|shot| shot.is_sunk());
        for cell in rules.cells() {
            let index = placements.frame.index(cell);
            if common.always_sunk.contains(index) {
                glyphs[cell] = Glyph::Sunk;
            } else if common.water.contains(index) {
                glyphs[cell] = Glyph::Water;
            } else if has_sinking && common.ever_sunk.contains(index) && glyphs[cell] == Glyph::Hit
            {
                glyphs[cell] = Glyph::MaybeSunk;
            }
        }
        let mut deductions = Self { glyphs, afloat: vec![], sunk: vec![], in_doubt: vec![] };
        for ((length, ships), [fewest, most]) in rules.kinds().zip(common.sunk_ships) {
            deductions.sunk.extend(vec![length; fewest]);
            deductions.in_doubt.extend(vec![length; most - fewest]);
            deductions.afloat.extend(vec![length; ships - most]);
        }
        Some(deductions)
    }
}

impl<const WORDS: usize> CommonFacts<WORDS> {
    fn of(evidence: &Evidence<WORDS>, explanation: &Explanation<WORDS>) -> Self {
        let mut sunk = Bits::EMPTY;
        let mut water = evidence.unshot - explanation.free;
        let mut sunk_ships = vec![[0; 2]; explanation.unhit.len()];
        for &index in &explanation.struck {
            let placement = &evidence.struck[index as usize];
            water = water - placement.cells;
            if !placement.cells.overlaps(evidence.unshot) {
                sunk = sunk | placement.cells;
                sunk_ships[placement.kind] = sunk_ships[placement.kind].map(|ships| ships + 1);
            }
        }
        Self { always_sunk: sunk, ever_sunk: sunk, water, sunk_ships }
    }

    /// The facts that the answers state outright, for when there are too many explanations to
    /// search.
    fn without_search(evidence: &Evidence<WORDS>, seen: &Observation) -> Self {
        let sinkings = || seen.shots().iter().filter(|shot| shot.is_sunk());
        let are_lengths_known = sinkings().next().is_some()
            && sinkings().all(|shot| shot.answer().sunk_length().is_some());
        let mut sunk_ships = Vec::new();
        for (length, ships) in seen.rules().kinds() {
            let announced = sinkings().filter(|shot| shot.answer().sunk_length() == Some(length));
            let fewest = if seen.is_won() { ships } else { announced.count().min(ships) };
            sunk_ships.push([fewest, if are_lengths_known { fewest } else { ships }]);
        }
        let always_sunk = if seen.is_won() { evidence.hits } else { Bits::EMPTY };
        Self { always_sunk, ever_sunk: evidence.hits, water: Bits::EMPTY, sunk_ships }
    }

    /// Keeps only the facts that also hold in `other`.
    fn include(&mut self, other: &Self) {
        self.always_sunk = self.always_sunk & other.always_sunk;
        self.ever_sunk = self.ever_sunk | other.ever_sunk;
        self.water = self.water & other.water;
        for ([fewest, most], others) in self.sunk_ships.iter_mut().zip(&other.sunk_ships) {
            *fewest = others[0].min(*fewest);
            *most = others[1].max(*most);
        }
    }
}
