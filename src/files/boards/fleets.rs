//! Tells a grid's ships from its water, and splits their marks into ships.

use crate::board::{Cell, Direction, Layout, MAX_SIDE, Refit, Remedy, Rules, Ship};
use crate::files::BadInput;
use crate::files::grid::row::{Square, tally};
use crate::inference::{OutOfWork, Work};
use crate::text::{joined, quoted};

/// The most ships that the search for a split tries.
const SEARCH_LIMIT: u64 = 1_000_000;

/// The boards read so far.
pub(crate) struct Boards<'a> {
    pub rules: &'a Rules,
    /// Each board's ships in layout order, end to end.
    pub ships: Vec<Ship>,
    /// Whether to take any marks and lists of ships, beside the usual marks and whole layouts.
    pub is_free: bool,
    /// The listed ships or cells of a fleet that is not yet whole, with their names.
    pub gathered: Vec<(Ship, Square)>,
    /// The number of the first row and column.
    pub base: usize,
    /// The least coordinate that was given as a number.
    pub least: Option<usize>,
}

impl Boards<'_> {
    pub fn add(&mut self, layout: &Layout) -> Result<(), BadInput> {
        self.rules.check_layout(layout.ships())?;
        self.ships.extend(layout.ships());
        Ok(())
    }

    /// Ships from a smaller board are legal on a larger one, so only a file's word can tell.
    pub fn check_stated(&self, stated: &Rules) -> Result<(), BadInput> {
        let size_of = |rules: &Rules| format!("{}x{}", rules.width(), rules.height());
        let size = size_of(stated);
        let wanted = size_of(self.rules);
        if size == wanted {
            return Ok(());
        }
        let remedy = Remedy::Stated(self.rules.changes_to(stated));
        Err(BadInput::new(format!("its rules say {size}, not {wanted}")).with_remedy(remedy))
    }
}

/// Adds the board whose squares these are, in reading order.
pub(crate) fn add(
    squares: &[Square],
    width: usize,
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let rules = boards.rules;
    let height = squares.len() / width.max(1);
    let water = if boards.is_free { other_water(squares, rules) } else { None };
    let marks = || match water {
        Some(water) => marks(squares, width, |each| each != water && each > Square::SPACE),
        None => marks(squares, width, |each| each.is_mark() & (each != Square::SPACE)),
    };
    if (width, height) == (rules.width(), rules.height()) {
        return split(&marks(), boards).map_err(|cause| {
            let count = |(square, count): &(Square, usize)| {
                format!("{count} of {}", quoted(&square.text()))
            };
            let found = joined(tally(squares).iter().take(12).map(count), ", ");
            cause.with_note(&format!(
                "the fleet has {} cells; the grid has {found}",
                rules.ship_cells()
            ))
        });
    }
    let size = format!(
        "this grid is {width}x{height}, but the board is {}x{}",
        rules.width(),
        rules.height()
    );
    let ships = if width.max(height) > MAX_SIDE { None } else { straight_groups(&marks()).ok() };
    let resize = Remedy::Refit(Refit { size: Some((width, height)), ..Refit::default() });
    Err(BadInput::new(size)
        .with_remedy(ships.map_or(resize, |ships| rules.refit(&ships, width, height))))
}

/// The mark that the fleet leaves over, unless the usual marks for water do that.
/// If none does, it is the commonest, so that the fault is described in the file's own terms.
fn other_water(squares: &[Square], rules: &Rules) -> Option<Square> {
    let usual = squares.iter().filter(|square| !square.is_mark()).count();
    let is_left_over = |count| count + rules.ship_cells() == squares.len();
    let tally = tally(squares);
    match tally.iter().filter(|each| is_left_over(each.1)).collect::<Vec<_>>()[..] {
        _ if is_left_over(usual) => None,
        [&(water, count)] if usual == 0 || 2 * count > squares.len() => Some(water),
        [] => tally.first().map(|commonest| commonest.0).filter(|square| square.is_mark()),
        _ => None,
    }
}

/// The squares that show a ship, with their cells.
fn marks(
    squares: &[Square],
    width: usize,
    is_ship: impl Fn(Square) -> bool,
) -> Vec<(Cell, Square)> {
    let mut marks = Vec::with_capacity(32);
    for (row, squares) in squares.chunks(width.max(1)).enumerate() {
        // Bits, and no branch, since marks fall unpredictably.
        let mut columns =
            squares.iter().rev().fold(0u32, |bits, &each| bits << 1 | u32::from(is_ship(each)));
        while columns != 0 {
            let column = columns.trailing_zeros() as usize;
            marks.push((Cell::at(row, column), squares[column]));
            columns &= columns - 1;
        }
    }
    marks
}

/// Adds the one fleet that covers these marks, which are in reading order, each ship on one mark.
pub(super) fn split(marks: &[(Cell, Square)], boards: &mut Boards<'_>) -> Result<(), BadInput> {
    let rules = boards.rules;
    let groups = straight_groups(marks);
    let is_apart = groups.as_ref().is_ok_and(|ships| ships.len() == rules.fleet().len());
    let mut splits = Vec::new();
    let fix = "give each ship its own mark";
    if !is_apart && marks.len() == rules.ship_cells() {
        extend(marks, rules, &mut Vec::new(), &mut splits, &mut Work(SEARCH_LIMIT)).map_err(
            |_| BadInput::new(format!("this board is too crowded to split into ships; {fix}")),
        )?;
    }
    match (&splits[..], groups) {
        ([only], _) => boards.add(only),
        ([one, other, ..], _) => Err(BadInput::new(format!(
            "this board is ambiguous: it could be {one} or {other}; {fix}"
        ))),
        ([], Ok(ships)) if ships.is_empty() => {
            Err(BadInput::new("this grid has no ships; correct it"))
        }
        ([], Ok(ships)) => boards.add(&Layout::new(ships)),
        ([], Err(bent)) => Err(BadInput::new(format!(
            "the marks around {bent} do not split into the fleet; give water one mark, and each ship its own"
        ))),
    }
}

/// Each connected group of one mark as a ship, or a cell of a group that is not straight.
fn straight_groups(marks: &[(Cell, Square)]) -> Result<Vec<Ship>, Cell> {
    let mut ships: Vec<(Ship, Square)> = Vec::with_capacity(8);
    for &(cell, square) in marks {
        let [left, _, above, _] = cell.sides();
        let is_beside = |ship: Ship| {
            ship.end() == left || ship.end() == above || ship.lies_against(Ship::single(cell))
        };
        let mut beside =
            ships.iter_mut().filter(|(ship, mark)| *mark == square && is_beside(*ship));
        match (beside.next(), beside.next()) {
            (None, _) => ships.push((Ship::single(cell), square)),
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

/// Finds the splits that begin with `ships`, up to two. The first uncovered mark must start a ship.
fn extend(
    marks: &[(Cell, Square)],
    rules: &Rules,
    ships: &mut Vec<Ship>,
    splits: &mut Vec<Layout>,
    work: &mut Work,
) -> Result<(), OutOfWork> {
    let is_free =
        |mark: &(Cell, Square)| !ships.iter().any(|ship| ship.overlaps(Ship::single(mark.0)));
    let Some(index) = marks.iter().position(is_free) else {
        splits.push(Layout::new(&ships[..]));
        return Ok(());
    };
    let (start, mark) = marks[index];
    for direction in Direction::BOTH {
        let has_mark =
            |&steps: &isize| marks.binary_search(&(start.step(direction, steps), mark)).is_ok();
        let run = (1..).take_while(has_mark).count() + 1;
        let shortest = if direction == Direction::Across { 1 } else { 2 };
        for ship in (shortest..=run).filter_map(|length| Ship::new(start, length, direction)) {
            work.spend(1)?;
            if splits.len() < 2 && rules.admit(ship, ships).is_ok() {
                ships.push(ship);
                extend(&marks[index + 1..], rules, ships, splits, work)?;
                ships.pop();
            }
        }
    }
    Ok(())
}
