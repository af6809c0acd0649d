//! Counts layouts by a search, which suits fleets of few ships.
//!
//! For each explanation of the hits, it places unhit ships one by one until three are left, and
//! counts those three in [`closed_form`]. Where ships may touch, the unhit *singles*, or one-cell
//! ships, are counted last, by a binomial coefficient.
//!
//! The 64-bit sums here cannot overflow: work is limited, and one step adds less than 2^26.

use super::closed_form::{self, ClosedForm, SCALE};
use super::{CountError, LayoutCounts};
use crate::board::{Grid, Observation, Rules, Ship, Symmetry};
use crate::inference::{Bits, Evidence, Explanation, Placements, Starts, Work, with_board_size};

/// The search for one set of rules. The trait hides the size of its bit sets.
pub(super) trait Searcher: Send {
    fn count(&mut self, seen: &Observation, work: &mut Work) -> Result<LayoutCounts, CountError>;
}

pub(super) fn for_rules(rules: &Rules) -> Box<dyn Searcher> {
    with_board_size!(rules, WORDS, N => Box::new(SizedSearcher::<WORDS, N>::new(rules)))
}

struct SizedSearcher<const WORDS: usize, const N: usize> {
    placements: Placements<WORDS>,
    closed_form: ClosedForm<N>,
    /// The counts so far, by the number of singles that the explanation leaves unhit.
    by_singles: Vec<ScaledCounts<N>>,
}

/// [`SCALE`] times the ways to place every ship but the unhit singles.
#[derive(Clone)]
struct ScaledCounts<const N: usize> {
    layouts: u64,
    /// The ways that use each of [`Evidence::struck`].
    struck: Vec<u64>,
    /// The ways that have an unhit ship at each placement, by kind, direction and start.
    unhit: Vec<[[u64; N]; 2]>,
}

impl<const WORDS: usize, const N: usize> SizedSearcher<WORDS, N> {
    fn new(rules: &Rules) -> Self {
        let placements = Placements::new(rules);
        let closed_form = ClosedForm::new(&placements);
        let blank =
            ScaledCounts { layouts: 0, struck: Vec::new(), unhit: closed_form.totals.clone() };
        Self { closed_form, placements, by_singles: vec![blank; count_singles(rules) + 1] }
    }

    /// The symmetries that the search may use, or just the identity. On an empty board, the first
    /// ship need only try one placement from each set of mirror images.
    fn symmetries(&self, seen: &Observation) -> Vec<Symmetry> {
        let rules = seen.rules();
        let is_symmetric = seen.shots().is_empty()
            && self.placements.kinds[0].ships == 1
            && rules.fleet().len() - count_singles(rules) > closed_form::MAX_SHIPS;
        let mut symmetries = Symmetry::all(rules);
        symmetries.truncate(if is_symmetric { 8 } else { 1 });
        symmetries
    }
}

impl<const WORDS: usize, const N: usize> Searcher for SizedSearcher<WORDS, N> {
    fn count(&mut self, seen: &Observation, work: &mut Work) -> Result<LayoutCounts, CountError> {
        let symmetries = self.symmetries(seen);
        let Self { placements, closed_form, by_singles } = self;
        let evidence = Evidence::new(placements, seen);
        for scaled in by_singles.iter_mut() {
            scaled.layouts = 0;
            scaled.struck = vec![0; evidence.struck.len()];
            scaled.unhit.fill([[0; N]; 2]);
        }
        let has_singles = by_singles.len() > 1;
        let mut counter = UnhitCounter { placements, closed_form, symmetries };
        let mut unhit = Vec::new();
        let mut visit = |explanation: &Explanation<WORDS>, work: &mut Work| {
            let shortest = explanation.unhit[explanation.unhit.len() - 1];
            let singles = if has_singles { usize::from(shortest) } else { 0 };
            unhit.clear();
            unhit.extend(explanation.unhit_kinds().map(|kind| kind as u8));
            unhit.truncate(unhit.len() - singles);
            work.spend(counter.steps(&unhit, explanation.free))?;
            let scaled = &mut by_singles[singles];
            std::mem::swap(&mut counter.closed_form.totals, &mut scaled.unhit);
            let ways = counter.place(&unhit, explanation.free, None, None);
            std::mem::swap(&mut counter.closed_form.totals, &mut scaled.unhit);
            for &index in &explanation.struck {
                scaled.struck[index as usize] += ways;
            }
            scaled.layouts += ways;
            Ok(())
        };
        evidence.explain(placements, work, &mut visit).map_err(|_| CountError::TooMuchWork)?;

        let mut total = counter.counts(&by_singles[0], &evidence, seen.rules());
        for (singles, scaled) in by_singles.iter().enumerate().skip(1) {
            if scaled.layouts > 0 {
                let others = counter.counts(scaled, &evidence, seen.rules());
                add_singles(&mut total, &others, singles, seen)?;
            }
        }
        Ok(total)
    }
}

#[inline]
fn add_cover(cover: &mut Grid<u64>, ship: Ship, ways: u64) {
    for cell in ship.cells() {
        cover[cell] += ways;
    }
}

/// Counts the ways to place the ships that an explanation leaves unhit.
struct UnhitCounter<'a, const WORDS: usize, const N: usize> {
    placements: &'a Placements<WORDS>,
    closed_form: &'a mut ClosedForm<N>,
    symmetries: Vec<Symmetry>,
}

impl<const WORDS: usize, const N: usize> UnhitCounter<'_, WORDS, N> {
    /// Turns counts by placement into counts by cell. It averages over the symmetries, and divides
    /// by [`SCALE`].
    fn counts(
        &self,
        scaled: &ScaledCounts<N>,
        evidence: &Evidence<WORDS>,
        rules: &Rules,
    ) -> LayoutCounts {
        let Self { placements, symmetries, .. } = self;
        let mut cover = Grid::filled(0u64);
        for (placement, &ways) in evidence.struck.iter().zip(&scaled.struck) {
            add_cover(&mut cover, placement.ship, ways);
        }
        for (kind, totals) in scaled.unhit.iter().enumerate() {
            for placement in placements.at(kind, placements.within(kind, evidence.unshot)) {
                let (axis, start) = placements.frame.locate(placement.ship);
                add_cover(&mut cover, placement.ship, totals[axis][start]);
            }
        }
        let by_cell = rules.cells().map(|cell| {
            let images: u64 = symmetries.iter().map(|symmetry| cover[symmetry.cell(cell)]).sum();
            u128::from(images / (SCALE * symmetries.len() as u64))
        });
        LayoutCounts { layouts: (scaled.layouts / SCALE).into(), by_cell: by_cell.collect() }
    }

    /// Estimates the most steps that [`place`](Self::place) can take, so that too large a search is
    /// refused before it starts.
    fn steps(&self, kinds: &[u8], free: Bits<WORDS>) -> u64 {
        let (tried, last) = kinds.split_at(kinds.len().saturating_sub(closed_form::MAX_SHIPS));
        let mut steps = self.closed_form.steps(last);
        for same in tried.chunk_by(|a, b| a == b) {
            let placements = self.placements.within(same[0].into(), free).len() as u64;
            for nth in 1..=same.len() as u64 {
                // Even if a ship has no room, placing the ships before it takes steps.
                let choices = (placements + 1).saturating_sub(nth).max(nth);
                let Some(product) = steps.checked_mul(choices) else { return u64::MAX };
                steps = product / nth;
            }
        }
        steps / self.symmetries.len() as u64
    }

    /// Returns [`SCALE`] times the ways to place ships of these kinds in `free`.
    ///
    /// `previous` is the ship placed last. `repeats` is the number of mirror images that the ships
    /// placed so far represent. Both are `None` at the start.
    fn place(
        &mut self,
        kinds: &[u8],
        free: Bits<WORDS>,
        previous: Option<Ship>,
        repeats: Option<u64>,
    ) -> u64 {
        let placements = self.placements;
        let available =
            |kind: u8| (usize::from(kind), placements.next_within(kind.into(), free, previous));
        if kinds.len() <= closed_form::MAX_SHIPS {
            let mut ships = [(0, Starts::EMPTY); closed_form::MAX_SHIPS];
            for (ship, &kind) in ships.iter_mut().zip(kinds) {
                *ship = available(kind);
                if ship.1.is_empty() {
                    return 0;
                }
            }
            return self.closed_form.count(&ships[..kinds.len()], repeats.unwrap_or(1));
        }
        let (kind, starts) = available(kinds[0]);
        let mut layouts = 0;
        for placement in placements.at(kind, starts) {
            let images = || Some(Symmetry::orbit(&self.symmetries, placement.ship)?.len() as u64);
            let Some(repeats) = repeats.or_else(images) else { continue };
            let ways =
                self.place(&kinds[1..], free - placement.zone, Some(placement.ship), Some(repeats));
            let (axis, start) = placements.frame.locate(placement.ship);
            self.closed_form.totals[kind][axis][start] += ways;
            layouts += ways;
        }
        layouts
    }
}

/// The number of one-cell ships that [`add_singles`] can count: none if ships may not touch.
pub(super) fn count_singles(rules: &Rules) -> usize {
    if rules.touch() { rules.fleet().iter().filter(|&&length| length == 1).count() } else { 0 }
}

/// Adds to `total` every way to complete a layout of the `others` with this many unhit singles.
///
/// Wherever the other ships lie, they leave the same number of unshot cells over, and the singles
/// can take any of those.
fn add_singles(
    total: &mut LayoutCounts,
    others: &LayoutCounts,
    singles: usize,
    seen: &Observation,
) -> Result<(), CountError> {
    let rules = seen.rules();
    let unshot = rules.area() - seen.shots().len();
    let unhit = rules.ship_cells() - seen.hits().count();
    let left_over = unshot + singles - unhit;
    let ways = choose(left_over, singles).ok_or(CountError::Overflow)?;
    total.add(others, ways)?;
    let ways_with_a_cell = match (left_over, singles) {
        (0, _) | (_, 0) => 0,
        _ => choose(left_over - 1, singles - 1).ok_or(CountError::Overflow)?,
    };
    for (index, cell) in rules.cells().enumerate() {
        if seen.is_unshot(cell) {
            total.by_cell[index] += ways_with_a_cell * (others.layouts - others.by_cell[index]);
        }
    }
    Ok(())
}

/// The binomial coefficient, or `None` if it overflows. It uses Pascal's triangle, since a product
/// could overflow even where the result does not.
fn choose(from: usize, chosen: usize) -> Option<u128> {
    let mut row = vec![0u128; chosen + 1];
    row[0] = 1;
    for _ in 0..from {
        for index in (1..=chosen).rev() {
            row[index] = row[index].saturating_add(row[index - 1]);
        }
    }
    row.pop().filter(|&ways| ways < u128::MAX)
}
