//! Splits a grid's marks into ships.

use super::row::Square;
use super::{BadInput, Boards};
use crate::board::{Cell, Direction, Layout, MAX_SIDE, Refit, Remedy, Rules, Ship};
use crate::inference::{OutOfWork, Work};

/// The most ships that the search for a split tries.
const SEARCH_LIMIT: u64 = 1_000_000;

/// Adds the board whose squares these are, in reading order.
pub(super) fn add(
    squares: &[Square],
    width: usize,
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let rules = boards.rules;
    let height = squares.len() / width.max(1);
    let has_size = (width, height) == (rules.width(), rules.height());
    let size = || {
        format!(
            "this grid is {width}x{height}, but the board is {}x{}",
            rules.width(),
            rules.height()
        )
    };
    if width > MAX_SIDE || height > MAX_SIDE {
        return Err(BadInput::new(format!("{}; correct it", size())));
    }
    let marks = marks(squares, width);
    if has_size {
        let by_mark = one_ship_a_mark(&marks).filter(|ships| ships.len() == rules.fleet().len());
        if let Some(ships) =
            by_mark.map_or_else(|| only_split(&marks, rules), |ships| Ok(Some(ships)))?
        {
            return boards.add(&Layout::new(ships));
        }
    }
    let ships = straight_groups(&marks);
    if !has_size {
        let resize = Remedy::Refit(Refit { size: Some((width, height)), ..Refit::default() });
        let remedy = ships.map_or(resize, |ships| rules.refit(&ships, width, height));
        return Err(BadInput::new(size()).with_remedy(remedy));
    }
    match ships {
        Ok(ships) if ships.is_empty() => Err(BadInput::new("this grid has no ships; correct it")),
        Ok(ships) => {
            boards.add(&Layout::new(ships)).map_err(|cause| cause.with_note("0 and W are water"))
        }
        Err(bent) => Err(BadInput::new(format!(
            "the marks around {bent} do not split into the ships of the fleet; \
             write water as . - ~ 0 or W, give each ship its own letter, or check the fleet"
        ))),
    }
}

/// The squares that show a ship, with their cells.
fn marks(squares: &[Square], width: usize) -> Vec<(Cell, Square)> {
    let mut marks = vec![(Cell::at(0, 0), Square::EMPTY); squares.len()];
    let mut found = 0;
    for (row, squares) in squares.chunks(width.max(1)).enumerate() {
        for (column, &square) in squares.iter().enumerate() {
            // Always written and sometimes kept, which needs no branch.
            marks[found] = (Cell::at(row, column), square);
            found += usize::from(square.is_mark());
        }
    }
    marks.truncate(found);
    marks
}

/// The ships, if the cells of each mark form one straight line.
fn one_ship_a_mark(marks: &[(Cell, Square)]) -> Option<Vec<Ship>> {
    let mut index_of = [u8::MAX; 256];
    let mut ships = Vec::<Ship>::with_capacity(8);
    for &(cell, square) in marks {
        match ships.get_mut(usize::from(index_of[square.code()])) {
            Some(ship) => {
                let longer = Ship::between(ship.start(), cell)?;
                let is_in_line = ship.length() == 1 || longer.direction() == ship.direction();
                *ship = (is_in_line && longer.length() == ship.length() + 1).then_some(longer)?;
            }
            None => {
                index_of[square.code()] = ships.len() as u8;
                ships.push(Ship::single(cell));
            }
        }
    }
    Some(ships)
}

/// Each connected group of one mark as a ship, or a cell of a group that is not straight.
fn straight_groups(marks: &[(Cell, Square)]) -> Result<Vec<Ship>, Cell> {
    let mut ships: Vec<(Ship, Square)> = Vec::new();
    for &(cell, square) in marks {
        let mut beside = ships
            .iter_mut()
            .filter(|(ship, mark)| *mark == square && ship.lies_against(Ship::single(cell)));
        match (beside.next(), beside.next()) {
            (None, _) => ships.push((Ship::single(cell), square)),
            (Some((ship, _)), None) => {
                let longer = Ship::between(ship.start(), cell);
                *ship = longer
                    .filter(|longer| {
                        longer.length() == ship.length() + 1
                            && longer.overlaps(Ship::single(ship.end()))
                    })
                    .ok_or(cell)?;
            }
            _ => return Err(cell),
        }
    }
    Ok(ships.into_iter().map(|(ship, _)| ship).collect())
}

/// The one way to cover the marks with the fleet, each ship on cells of one mark, if there is any.
fn only_split(marks: &[(Cell, Square)], rules: &Rules) -> Result<Option<Vec<Ship>>, BadInput> {
    let mut splitter = Splitter { rules, marks, ships: Vec::new(), splits: Vec::new() };
    let fix = "give each ship its own letter or digit";
    if marks.len() == rules.ship_cells() && splitter.extend(0, &mut Work(SEARCH_LIMIT)).is_err() {
        return Err(BadInput::new(format!("this grid is too crowded to split into ships; {fix}")));
    }
    match &splitter.splits[..] {
        [one, other, ..] => {
            let one = Layout::new(&one[..]);
            let other = Layout::new(&other[..]);
            Err(BadInput::new(format!(
                "this grid is ambiguous: it could be {one} or {other}; {fix}"
            )))
        }
        _ => Ok(splitter.splits.pop()),
    }
}

struct Splitter<'a> {
    rules: &'a Rules,
    /// In reading order.
    marks: &'a [(Cell, Square)],
    ships: Vec<Ship>,
    splits: Vec<Vec<Ship>>,
}

impl Splitter<'_> {
    /// The first uncovered mark must begin a ship. Stops at the second split.
    fn extend(&mut self, from: usize, work: &mut Work) -> Result<(), OutOfWork> {
        let rules = self.rules;
        let marks = self.marks;
        let is_free = |&index: &usize| {
            !self.ships.iter().any(|ship| ship.overlaps(Ship::single(marks[index].0)))
        };
        let Some(index) = (from..marks.len()).find(is_free) else {
            self.splits.push(self.ships.clone());
            return Ok(());
        };
        let (start, mark) = marks[index];
        let has_mark =
            |cell| marks.binary_search_by_key(&cell, |m| m.0).is_ok_and(|at| marks[at].1 == mark);
        for direction in Direction::BOTH {
            let run = (1..).take_while(|&steps| has_mark(start.step(direction, steps))).count() + 1;
            let shortest = if direction == Direction::Across { 1 } else { 2 };
            for ship in (shortest..=run).filter_map(|length| Ship::new(start, length, direction)) {
                work.spend(1)?;
                if self.splits.len() < 2 && rules.admit(ship, &self.ships).is_ok() {
                    self.ships.push(ship);
                    self.extend(index + 1, work)?;
                    self.ships.pop();
                }
            }
        }
        Ok(())
    }
}
