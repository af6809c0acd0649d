//! A careful person: hunts on a lattice, follows lines, and heeds sinkings and the no-touch rule.

use crate::board::MAX_SIDE;
use crate::inference::{Bits, Chart, Reader};
use crate::{Cell, Direction, Entry, Observation, Rng, Rules, Strategy, StrategyError};

pub fn entry() -> Entry {
    let about = "Hunts on a lattice sized to the smallest ship afloat, and follows lines";
    Entry::new("parity", about, |setup| Ok(Parity(Reader::new(setup.rules()))))
}

struct Parity(Reader);

impl Strategy for Parity {
    fn start(&mut self) {
        self.0.restart();
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.0.choose(seen, |chart, _| match chart.open_hits() {
            [] => hunt(chart, seen.rules(), rng),
            _ => target(chart, rng),
        })
    }
}

/// Extends the longest line of hits along which some ship afloat fits.
fn target(chart: &Chart, rng: &mut Rng) -> Option<Cell> {
    let shortest = chart.afloat().shortest()?;
    let ends = |&hit| Direction::BOTH.into_iter().flat_map(move |way| chart.leads(hit, way));
    let mut leads: Vec<_> = chart.open_hits().iter().flat_map(ends).collect();
    leads.retain(|lead| {
        chart.is_water(lead.cell) && chart.room(lead.cell, lead.direction) >= shortest
    });
    let longest = leads.iter().map(|lead| lead.hits).max()?;
    leads.retain(|lead| lead.hits == longest);
    rng.choose(&leads).map(|lead| lead.cell)
}

/// Every ship crosses each set of diagonals spaced by its length. Takes the set with least left.
fn hunt(chart: &Chart, rules: &Rules, rng: &mut Rng) -> Option<Cell> {
    let shortest = chart.afloat().shortest()?;
    let roomy = chart.water_with_room(shortest);
    let every_nth = (0..MAX_SIDE).step_by(shortest).fold(0u32, |bits, column| bits | 1 << column);
    let lattice = |offset| {
        let shifts = (0..shortest).cycle().skip(offset);
        roomy[..rules.height()].iter().zip(shifts).map(|(row, shift)| row & every_nth << shift)
    };
    let sizes = (0..shortest).map(|offset| (lattice(offset).map(u32::count_ones).sum(), offset));
    let (size, offset): (u32, _) = sizes.filter(|&(size, _)| size > 0).min()?;
    let mut cells = lattice(offset).enumerate().flat_map(|(row, columns)| {
        Bits([columns.into()]).iter().map(move |column| Cell::at(row, column))
    });
    cells.nth(rng.below(size as usize))
}
