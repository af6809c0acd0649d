//! Counts placements over cells, on boards of any size.

use super::afloat::Afloat;
use super::chart::Chart;
use super::lines::reach;
use super::tables::Tables;
use crate::board::{Cell, Direction, Rules, SLOTS};

pub(crate) struct Density {
    rules: Rules,
    tables: Option<Tables>,
}

impl Density {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), tables: Tables::new(rules) }
    }

    /// The unshot cell under the most placements: of those through open hits, if there are any.
    /// `None` if no placement fits.
    #[inline(always)]
    pub fn densest(&mut self, chart: &Chart) -> Option<Cell> {
        let Some(tables) = &mut self.tables else {
            return densest_without_tables(chart, &self.rules);
        };
        let table = tables.of(chart.afloat());
        match chart.open_hits() {
            [] => table.densest(chart),
            _ => best_lead(chart, |line, place| table.count(line, place)),
        }
    }
}

/// The placements of the ships afloat that lie within a line's free cells and over `place`.
pub(super) fn count(afloat: &Afloat, line: u32, place: usize) -> usize {
    if line >> place & 1 == 0 {
        return 0;
    }
    let (before, after) = reach(line, place);
    let fits =
        |length: usize| (before.min(length - 1) + after.min(length - 1) + 2).saturating_sub(length);
    afloat.lengths().map(fits).sum()
}

#[inline(never)]
fn densest_without_tables(chart: &Chart, rules: &Rules) -> Option<Cell> {
    let count = |line, place| count(chart.afloat(), line, place);
    if !chart.open_hits().is_empty() {
        return best_lead(chart, count);
    }
    let score = |cell| {
        let lines = Direction::BOTH.map(|direction| chart.free.through(cell, direction));
        lines.iter().map(|&(line, place)| count(line, place)).sum::<usize>()
    };
    let scored = rules.cells().filter(|&cell| chart.is_water(cell)).map(|cell| (score(cell), cell));
    // Ties go to one colour of the checkerboard, which leaves fewer gaps for the smallest ship.
    let colour = |cell: Cell| (cell.row() + cell.column()) % 2;
    let best = scored.min_by_key(|&(score, cell)| (std::cmp::Reverse(score), colour(cell)));
    best.filter(|&(score, _)| score > 0).map(|(_, cell)| cell)
}

/// A lead's score, from its high bits down: whether it extends a line, its placements, its cell.
const EXTENDS_LINE: usize = 1 << 24;

/// Extends a line of hits, the latest first, or else a lone hit, where most placements span it.
#[inline(always)]
fn best_lead(chart: &Chart, count: impl Fn(u32, usize) -> usize) -> Option<Cell> {
    let mut best = 0;
    for &hit in chart.open_hits().iter().rev() {
        for direction in Direction::BOTH {
            let line = chart.free.through(hit, direction).0;
            // Dead leads are scored too and then zeroed, which is quicker than branching on them.
            for lead in chart.leads(hit, direction) {
                let place = chart.free.through(lead.cell, direction).1;
                // Those that blocking the far hit would remove are the ones that span the hits.
                let spanning = count(line, place) - count(line & !(1 << lead.far_end), place);
                let score = EXTENDS_LINE * usize::from(lead.hits > 1) + SLOTS * spanning;
                let is_live = chart.is_water(lead.cell) & (spanning > 0);
                best = best.max((score + lead.cell.slot()) * usize::from(is_live));
            }
        }
        if best >= EXTENDS_LINE {
            break;
        }
    }
    (best > 0).then(|| Cell::from_slot(best))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    fn random_chart(rules: &Rules, rng: &mut Rng, hits: usize) -> Chart {
        let mut chart = Chart::new(rules);
        let misses = rng.below(90);
        for cell in rules.cells() {
            match rng.below(100) {
                roll if roll < hits => chart.hit(cell),
                roll if roll < misses => chart.miss(cell),
                _ => {}
            }
        }
        chart
    }

    #[test]
    fn line_counts_match_listing_the_placements() {
        let rules = Rules::new(9, 1, &[5, 3, 3, 2, 1]).unwrap();
        for line in 0..1 << 9 {
            for place in 0..9 {
                let ships = rules.fleet().iter().flat_map(|&length| rules.placements(length));
                let over = ships.filter(|ship| {
                    ship.cells().all(|cell| line >> cell.column() & 1 == 1)
                        && ship.cells().any(|cell| cell.column() == place)
                });
                assert_eq!(count(&Afloat::whole_fleet(&rules), line, place), over.count());
            }
        }
    }

    #[test]
    fn tables_choose_as_plain_counting_does() {
        let mut rng = Rng::new(1);
        for rules in [Rules::default(), Rules::new(7, 10, &[4, 2, 2, 1]).unwrap()] {
            let mut fast = Density::new(&rules);
            let mut plain = Density { tables: None, ..Density::new(&rules) };
            assert!(fast.tables.is_some());
            for round in 0..4000 {
                let chart = random_chart(&rules, &mut rng, round % 2 * 5);
                assert_eq!(fast.densest(&chart), plain.densest(&chart));
            }
        }
    }
}
