//! The fewest shots that are sure to find the 2-ship, and which cells belong among them.
//!
//! Its placements are the edges of a bipartite graph, so a smallest cover is as large as a largest
//! matching (Kőnig), and the matching sorts the cells three ways (Dulmage and Mendelsohn).

use super::estimate::{CELLS, Cells};
use super::neighbourhood::{DARK, RINGS};
use crate::inference::Bits;

const UNMATCHED: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub struct Cover {
    pub size: usize,
    /// The cells in every smallest cover.
    pub always: Cells,
    /// The cells in none: a shot there leaves as many to fire as before.
    pub never: Cells,
}

impl Cover {
    pub const NONE: Self = Self { size: 0, always: Bits::EMPTY, never: Bits::EMPTY };

    #[inline(always)]
    pub fn of(unshot: Cells) -> Self {
        let mut mates = [UNMATCHED; CELLS];
        let (mut size, mut single) = (0, unshot);
        for cell in (unshot & DARK).iter() {
            if let Some(end) = augment(cell, single, &mut { unshot }, &mut mates) {
                (size, single) = (size + 1, single.without(cell).without(end));
            }
        }
        // What some largest matching leaves out is what alternating paths reach from single cells.
        let (mut never, mut always, mut frontier) = (single, Bits::EMPTY, single);
        while let Some(cell) = frontier.first() {
            let reached = RINGS[cell][0] & unshot & !always;
            let mates = Bits::of(reached.iter().map(|neighbour| mates[neighbour].into()));
            (always, never, frontier) =
                (always | reached, never | mates, frontier.without(cell) | mates);
        }
        Self { size, always, never }
    }
}

/// Matches a dark cell by an alternating path, and returns the single cell at its end.
fn augment(
    cell: usize,
    single: Cells,
    untried: &mut Cells,
    mates: &mut [u8; CELLS],
) -> Option<usize> {
    let neighbours = RINGS[cell][0] & *untried;
    *untried = *untried & !neighbours;
    let direct = (neighbours & single).first().map(|mate| (mate, mate));
    let (mate, end) = direct.or_else(|| {
        neighbours
            .iter()
            .find_map(|mate| Some((mate, augment(mates[mate].into(), single, untried, mates)?)))
    })?;
    (mates[cell], mates[mate]) = (mate as u8, cell as u8);
    Some(end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    fn smallest_cover(cells: Cells) -> usize {
        let edge = cells.iter().find_map(|cell| Some((cell, (RINGS[cell][0] & cells).first()?)));
        edge.map_or(0, |(a, b)| {
            1 + smallest_cover(cells.without(a)).min(smallest_cover(cells.without(b)))
        })
    }

    #[test]
    fn the_matching_agrees_with_trying_every_cover() {
        let mut rng = Rng::new(1);
        for _ in 0..100 {
            let cells = Bits::of((0..45).filter(|cell| cell % 10 < 5 && rng.below(4) > 0));
            let cover = Cover::of(cells);
            assert_eq!(cover.size, smallest_cover(cells));
            for cell in cells.iter() {
                assert_eq!(
                    cover.never.contains(cell),
                    smallest_cover(cells.without(cell)) == cover.size
                );
            }
        }
    }
}
