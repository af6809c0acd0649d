//! The boards read so far, and how marked cells are split into the ships of a fleet.

use super::listed::{LabelUse, Listed};
use crate::board::{Cell, Direction, Layout, MAX_SIDE, Notation, Refit, Remedy, Rules, Ship};
use crate::files::BadInput;
use crate::files::grid::{GridSink, Marks, TokenGrid};
use crate::files::tokens::{Token, frequencies};
use crate::files::unused::Unused;
use crate::inference::{OutOfWork, Work};
use crate::text::{joined, quoted};

/// The most placements that the search for a split may try.
const SEARCH_LIMIT: u64 = 1_000_000;

/// The boards of a file, as far as it has been read.
pub(super) struct Boards<'a> {
    pub rules: &'a Rules,
    pub marks: Marks,
    /// That of the rules, except inside a file that this program wrote.
    pub notation: Notation,
    /// The ships of each board in layout order, one board after another.
    pub ships: Vec<Ship>,
    pub listed: Listed,
    pub unused: Unused,
    pub labels: LabelUse,
    /// In a list of ships: the number of the first row and column, 0 or 1.
    pub first_number: usize,
    /// In a list of ships: the lowest row or column that was written as a number.
    pub least_number: Option<usize>,
}

impl<'a> Boards<'a> {
    pub fn new(rules: &'a Rules, marks: Marks, first_number: usize) -> Self {
        Self {
            rules,
            marks,
            notation: rules.notation(),
            ships: vec![],
            listed: Listed::default(),
            unused: Unused::default(),
            labels: LabelUse::default(),
            first_number,
            least_number: None,
        }
    }

    /// Returns true if ships may be listed one by one. Like unusual marks, such lists are tried
    /// only for a file that cannot be read without them.
    pub fn allows_lists(&self) -> bool {
        self.marks == Marks::AnyShips
    }

    pub fn add(&mut self, layout: &Layout) -> Result<(), BadInput> {
        self.rules.check_layout(layout.ships())?;
        self.ships.extend(layout.ships());
        Ok(())
    }

    /// Refuses a file that states another size of board. The ships alone cannot show this, since
    /// a fleet from a smaller board is legal on a larger one.
    pub fn check_stated_size(&self, stated: &Rules) -> Result<(), BadInput> {
        let size_of = |rules: &Rules| format!("{}x{}", rules.width(), rules.height());
        let size = size_of(stated);
        let wanted = size_of(self.rules);
        if size == wanted {
            return Ok(());
        }
        let remedy = Remedy::Stated(self.rules.changes_to(stated));
        Err(BadInput::new(format!("its rules say {size}, not {wanted}")).with_remedy(remedy))
    }

    /// Adds the fleet that covers exactly these cells, which are in reading order.
    ///
    /// All the cells of a ship must have the same mark, and only one fleet may fit.
    pub fn add_cells(&mut self, cells: &[(Cell, Token)]) -> Result<(), BadInput> {
        let rules = self.rules;
        let groups = straight_groups(cells);
        let has_group_per_ship = groups.as_ref().is_ok_and(|all| all.len() == rules.fleet().len());
        let mut splits = Vec::new();
        let fix = "give each ship its own mark";
        if !has_group_per_ship && cells.len() == rules.ship_cells() {
            let mut work = Work(SEARCH_LIMIT);
            if find_splits(cells, rules, &mut Vec::new(), &mut splits, &mut work).is_err() {
                let cause = format!("this board is too crowded to split into ships; {fix}");
                return Err(BadInput::new(cause));
            }
        }
        match (&splits[..], groups) {
            ([only], _) => self.add(only),
            ([one, other, ..], _) => Err(BadInput::new(
                self.notation
                    .write(format!("this board is ambiguous: it could be {one} or {other}; {fix}")),
            )),
            ([], Ok(ships)) if ships.is_empty() => {
                Err(BadInput::new("this grid has no ships; correct it"))
            }
            ([], Ok(ships)) => self.add(&Layout::new(ships)),
            ([], Err(bent)) => Err(BadInput::new(format!(
                "the marks around {} do not split into the fleet; give water one mark, and each ship its own",
                self.notation.write(bent)
            ))),
        }
    }

    /// The error for a grid that is not the size of the board, with the rules that would fit it.
    fn wrong_size(&self, grid: TokenGrid<'_>) -> BadInput {
        let rules = self.rules;
        let width = grid.width;
        let height = grid.height();
        let remedy = if width.max(height) <= MAX_SIDE
            && let Ok(ships) = straight_groups(&grid.ship_cells(self.marks, rules))
        {
            rules.refit(&ships, width, height)
        } else {
            Remedy::Refit(Refit { size: Some((width, height)), ..Refit::default() })
        };
        let board = format!("{}x{}", rules.width(), rules.height());
        BadInput::new(format!("this grid is {width}x{height}, but the board is {board}"))
            .with_remedy(remedy)
    }
}

impl GridSink for Boards<'_> {
    fn add_grid(&mut self, grid: TokenGrid<'_>) -> Result<(), BadInput> {
        let rules = self.rules;
        if (grid.width, grid.height()) != (rules.width(), rules.height()) {
            return Err(self.wrong_size(grid));
        }
        self.add_cells(&grid.ship_cells(self.marks, rules)).map_err(|cause| {
            let describe =
                |(token, count): (Token, usize)| format!("{count} of {}", quoted(&token.text()));
            let found = joined(frequencies(grid.tokens).into_iter().take(12).map(describe), ", ");
            let wanted = rules.ship_cells();
            cause.with_note(&format!("the fleet has {wanted} cells; the grid has {found}"))
        })
    }
}

/// Makes a ship of each connected group of cells with the same mark. If a group is not straight,
/// the error is one of its cells.
fn straight_groups(cells: &[(Cell, Token)]) -> Result<Vec<Ship>, Cell> {
    let mut ships: Vec<(Ship, Token)> = Vec::with_capacity(8);
    for &(cell, token) in cells {
        let [left, _, above, _] = cell.sides();
        let is_beside = |ship: Ship| {
            ship.end() == left || ship.end() == above || ship.shares_side_with(Ship::single(cell))
        };
        let mut beside = ships.iter_mut().filter(|(ship, mark)| *mark == token && is_beside(*ship));
        match (beside.next(), beside.next()) {
            (None, _) => ships.push((Ship::single(cell), token)),
            (Some((ship, _)), None) => {
                let is_in_line = |longer: &Ship| {
                    longer.length() == ship.length() + 1
                        && (ship.length() == 1 || longer.direction() == ship.direction())
                };
                *ship = Ship::between(ship.start(), cell).filter(is_in_line).ok_or(cell)?;
            }
            _ => return Err(cell),
        }
    }
    Ok(ships.iter().map(|&(ship, _)| ship).collect())
}

/// Finds up to two fleets that cover the cells and include `ships`, and adds them to `splits`.
///
/// The cells are in reading order, so the first uncovered cell must be the start of a ship.
fn find_splits(
    cells: &[(Cell, Token)],
    rules: &Rules,
    ships: &mut Vec<Ship>,
    splits: &mut Vec<Layout>,
    work: &mut Work,
) -> Result<(), OutOfWork> {
    let is_uncovered = |&(cell, _): &(Cell, Token)| !ships.iter().any(|ship| ship.contains(cell));
    let Some(index) = cells.iter().position(is_uncovered) else {
        splits.push(Layout::new(&ships[..]));
        return Ok(());
    };
    let (start, mark) = cells[index];
    for direction in Direction::BOTH {
        let has_mark =
            |&steps: &isize| cells.binary_search(&(start.step(direction, steps), mark)).is_ok();
        let run = (1..).take_while(has_mark).count() + 1;
        let shortest = if direction == Direction::Across { 1 } else { 2 };
        for ship in (shortest..=run).filter_map(|length| Ship::new(start, length, direction)) {
            work.spend(1)?;
            if splits.len() < 2 && rules.check_placement(ship, ships).is_ok() {
                ships.push(ship);
                find_splits(&cells[index + 1..], rules, ships, splits, work)?;
                ships.pop();
            }
        }
    }
    Ok(())
}
