//! Draws a board as text, with labels for its rows and columns.

use std::fmt;

use super::{Answer, Cell, Grid, Mark, Observation, Rules, Ship};

/// What one cell shows. Each glyph has its own character, so a board can be read without colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Glyph {
    Unknown,
    Miss,
    Hit,
    Sunk,
    Ship,
    /// A hit that may or may not be part of a sunk ship.
    MaybeSunk,
    /// A cell that was not shot, but must be water because ships may not touch.
    Water,
}

impl Glyph {
    pub fn symbol(self) -> char {
        match self {
            Self::Unknown => '.',
            Self::Miss => 'o',
            Self::Hit => 'X',
            Self::Sunk => '#',
            Self::Ship => 'S',
            Self::MaybeSunk => '%',
            Self::Water => '-',
        }
    }
}

/// The glyph of each cell: what the answers have shown, and the rest of the `revealed` ships.
pub(crate) fn glyphs(seen: &Observation, revealed: &[Ship]) -> Grid<Glyph> {
    let mut glyphs = Grid::filled(Glyph::Unknown);
    for cell in revealed.iter().flat_map(|ship| ship.cells()) {
        glyphs[cell] = Glyph::Ship;
    }
    for shot in seen.shots() {
        glyphs[shot.cell()] = match shot.answer() {
            Answer::Miss => Glyph::Miss,
            Answer::Hit | Answer::HitLength(_) => Glyph::Hit,
            Answer::Sunk | Answer::SunkLength(_) | Answer::SunkShip(_) => Glyph::Sunk,
        };
        if let Some(ship) = shot.answer().sunk_ship() {
            for cell in ship.cells() {
                if seen.mark(cell) == Some(Mark::Hit) {
                    glyphs[cell] = Glyph::Sunk;
                }
            }
        }
    }
    glyphs
}

/// A line of the columns' labels, and then a line for each row. `draw` returns the text of one cell,
/// which must be `width` characters wide.
pub(crate) fn lines(rules: &Rules, width: usize, draw: impl Fn(Cell) -> String) -> Vec<String> {
    let notation = rules.notation();
    let margin = margin(rules);
    let columns = 0..rules.width();
    let labels = columns.clone().map(|column| format!("{:>width$}", notation.column_label(column)));
    let mut lines = vec![" ".repeat(margin) + &String::from_iter(labels)];
    for row in 0..rules.height() {
        let cells: String = columns.clone().map(|column| draw(Cell::at(row, column))).collect();
        lines.push(format!("{:>margin$}{cells}", notation.row_label(row)));
    }
    lines
}

/// The width of the rows' labels.
pub(crate) fn margin(rules: &Rules) -> usize {
    rules.notation().row_label(rules.height() - 1).len()
}

pub(super) fn write_plain(
    f: &mut fmt::Formatter<'_>,
    seen: &Observation,
    revealed: &[Ship],
) -> fmt::Result {
    let glyphs = glyphs(seen, revealed);
    let lines = lines(seen.rules(), 3, |cell| format!("{:>3}", glyphs[cell].symbol()));
    f.write_str(&lines.join("\n"))
}

/// Draws the board as the shooter sees it.
impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_plain(f, self, &[])
    }
}
