//! Cells as indices, and layouts as grids of ship numbers.

use std::collections::BTreeSet;

use battleship_lab::{Cell, Direction, Layout, Rules, Ship};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::{describe, extract, value_error};

pub fn area(rules: &Rules) -> usize {
    rules.width() * rules.height()
}

pub fn index(rules: &Rules, cell: Cell) -> usize {
    cell.row() * rules.width() + cell.column()
}

/// The cell of an index. `name` is what the error calls the index.
#[inline]
pub fn cell(rules: &Rules, index: i64, name: &str) -> PyResult<Cell> {
    let within = usize::try_from(index).ok().filter(|&index| index < area(rules));
    within.and_then(|index| Cell::new(index / rules.width(), index % rules.width())).ok_or_else(
        || value_error(format!("{name} must be a cell from 0 to {}, not {index}", area(rules) - 1)),
    )
}

/// A cell that is given by its name, or else the index that is given.
pub enum GivenCell {
    Named(Cell),
    Index(i64),
}

pub fn read_cell(rules: &Rules, value: &Bound<'_, PyAny>, name: &str) -> PyResult<GivenCell> {
    if let Ok(text) = value.cast::<PyString>() {
        let refuse = |error| value_error(format!("{name} must be a cell: {error}"));
        return rules.notation().cell(&text.to_cow()?).map(GivenCell::Named).map_err(refuse);
    }
    extract(value, name, "a cell's index, or a name such as 'E5'").map(GivenCell::Index)
}

/// Writes k on the cells of the kth ship. `grid` must be all zeros.
pub fn draw(grid: &mut [u8], rules: &Rules, layout: &Layout) {
    for (number, ship) in (1..).zip(layout.ships()) {
        for cell in ship.cells() {
            grid[index(rules, cell)] = number;
        }
    }
}

pub fn grid<'py>(
    py: Python<'py>,
    rules: &Rules,
    layout: &Layout,
) -> PyResult<Bound<'py, PyArray2<u8>>> {
    let mut grid = vec![0; area(rules)];
    draw(&mut grid, rules, layout);
    PyArray1::from_vec(py, grid).reshape([rules.height(), rules.width()])
}

/// A layout that is given as text or as a grid. It may still break the rules.
pub fn read_layout(rules: &Rules, value: &Bound<'_, PyAny>) -> PyResult<Layout> {
    if let Ok(text) = value.extract::<String>() {
        return rules.notation().layout(&text).map_err(value_error);
    }
    let listed = value.call_method0("tolist").unwrap_or_else(|_| value.clone());
    let has_shape = |rows: &Vec<Vec<u32>>| {
        rows.len() == rules.height() && rows.iter().all(|row| row.len() == rules.width())
    };
    match listed.extract().ok().filter(has_shape) {
        Some(rows) => ships_of(rules, &rows.concat()),
        None => Err(value_error(format!(
            "a layout must be text such as 'A1-A3 C1-C2', or whole numbers from 0 up of shape ({}, \
             {}), not {}",
            rules.height(),
            rules.width(),
            describe(value)
        ))),
    }
}

fn ships_of(rules: &Rules, grid: &[u32]) -> PyResult<Layout> {
    let numbers = BTreeSet::from_iter(grid.iter().copied().filter(|&number| number > 0));
    if numbers.is_empty() {
        return Err(value_error("a layout is all zeros; give each ship's cells a number"));
    }
    let mut ships = Vec::new();
    for number in numbers {
        let cells =
            Vec::from_iter(rules.cells().filter(|&cell| grid[index(rules, cell)] == number));
        let lines =
            [Direction::Across, Direction::Down].map(|way| Ship::new(cells[0], cells.len(), way));
        let ship = lines.into_iter().flatten().find(|ship| ship.cells().eq(cells.iter().copied()));
        ships.push(ship.ok_or_else(|| {
            value_error(format!(
                "a layout's cells with {number} are no straight ship; give each ship a number of \
                 its own, and water 0"
            ))
        })?);
    }
    Ok(Layout::from_iter(ships))
}
