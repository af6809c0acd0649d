//! Placement counts by table look-up and 16-byte vectors, for boards up to 10x10.

use wide::{i16x8, u8x16};

use super::afloat::Afloat;
use super::chart::Chart;
use super::counts::count;
use crate::board::{Cell, Rules};

const SIDE: usize = 10;
const LINES: usize = 1 << SIDE;
/// Keeps the tables, 16 kB for each set of ships afloat, under 16 MB.
const MAX_SHIPS: usize = 10;

/// Each cell's rank among equals, the highest winning: `A1`'s colour first, then reading order.
/// The second table turns a rank back into its cell.
static RANKS: ([[u8; 16]; SIDE], [Cell; 256]) = {
    let (mut ranks, mut cells, mut index) = ([[0; 16]; SIDE], [Cell::at(0, 0); 256], 0);
    while index < SIDE * SIDE {
        let (row, column) = (index / SIDE, index % SIDE);
        let rank = 255 - (row + column) % 2 * SIDE * SIDE - index;
        (ranks[row][column], cells[rank]) = (rank as u8, Cell::at(row, column));
        index += 1;
    }
    (ranks, cells)
};

/// A line's bits, each widened to a byte.
static BYTE_MASKS: [[u8; 16]; LINES] = {
    let (mut masks, mut index) = ([[0; 16]; LINES], 0);
    while index < 16 * LINES {
        masks[index / 16][index % 16] = 0xff * ((index / 16) >> (index % 16) & 1) as u8;
        index += 1;
    }
    masks
};

/// A table for each set of ships afloat, built when first needed.
pub(super) struct Tables(Vec<Option<Box<Table>>>);

/// The counts along a line, by the line's free cells.
pub(super) struct Table([u8x16; LINES]);

impl Tables {
    pub fn new(rules: &Rules) -> Option<Self> {
        let ships = rules.fleet().len();
        // A cell then lies under at most 2 x 5 placements of each ship, which a signed byte holds.
        let fits = rules.width() <= SIDE && rules.height() <= SIDE && ships <= MAX_SHIPS;
        fits.then(|| Self((0..1 << ships).map(|_| None).collect()))
    }

    #[inline(always)]
    pub fn of(&mut self, afloat: &Afloat) -> &Table {
        self.0[afloat.key()].get_or_insert_with(|| Table::new(afloat))
    }
}

impl Table {
    #[cold]
    fn new(afloat: &Afloat) -> Box<Self> {
        let along = |line| std::array::from_fn(|place| count(afloat, line as u32, place) as u8);
        Box::new(Self(std::array::from_fn(|line| u8x16::from_array(along(line)))))
    }

    #[inline(always)]
    fn line(&self, line: u32) -> &u8x16 {
        &self.0[line as usize % LINES]
    }

    #[inline(always)]
    pub fn count(&self, line: u32, place: usize) -> usize {
        self.line(line).as_array()[place % 16].into()
    }

    /// The cell with the largest sum of its row's and its column's counts.
    #[inline(always)]
    pub fn densest(&self, chart: &Chart) -> Option<Cell> {
        let mut columns = [u8x16::ZERO; 16];
        for (counts, &line) in columns.iter_mut().zip(&chart.free.columns[..SIDE]) {
            *counts = *self.line(line);
        }
        let down = interleave(interleave(interleave(interleave(columns))));
        let mut sums = [u8x16::ZERO; SIDE];
        for (row, sum) in sums.iter_mut().enumerate() {
            *sum = down[row] + *self.line(chart.free.rows[row]);
        }
        if chart.has_doubts {
            for (sum, &water) in sums.iter_mut().zip(&chart.water) {
                *sum &= u8x16::from_array(BYTE_MASKS[water as usize % LINES]);
            }
        }
        // With its sum as the high byte and its rank as the low, the best cell is the largest.
        let mut best = [i16x8::ZERO; 2];
        for (sum, ranks) in sums.into_iter().zip(RANKS.0.map(u8x16::from_array)) {
            let (low, high) =
                if cfg!(target_endian = "little") { (ranks, sum) } else { (sum, ranks) };
            best[0] = best[0].max(bytemuck::cast(low.interleave_low(high)));
            best[1] = best[1].max(bytemuck::cast(low.interleave_high(high)));
        }
        let [rank, most] = best[0].max(best[1]).reduce_max().to_le_bytes();
        (most > 0).then(|| RANKS.1[usize::from(rank)])
    }
}

/// A perfect shuffle of the 256 bytes. Four of them transpose the square.
#[inline(always)]
fn interleave(lines: [u8x16; 16]) -> [u8x16; 16] {
    let mut shuffled = lines;
    for index in 0..8 {
        shuffled[2 * index] = lines[index].interleave_low(lines[index + 8]);
        shuffled[2 * index + 1] = lines[index].interleave_high(lines[index + 8]);
    }
    shuffled
}
