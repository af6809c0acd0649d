//! Small random changes to a layout, which keep it legal.

use crate::board::{Cell, Direction, Layout, Rules, Ship, Symmetry};
use crate::rng::Rng;

/// How often one kind of move is drawn again before it is given up. Few fit on a crowded board.
const TRIES: usize = 30;
/// The most rows, and the most columns, by which a shift moves ships.
const LONGEST_SHIFT: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    /// Slides one ship a little.
    Shift,
    /// Turns one ship about one of its cells.
    Turn,
    /// Puts one ship anywhere.
    Replace,
    /// Puts one ship as near to another as the rules allow.
    Join,
    /// Puts one ship in line with another, so that the two look like a longer one.
    LineUp,
    /// Slides a cluster a little.
    ShiftCluster,
    /// Mirrors a cluster, or turns it to another part of the board.
    MirrorCluster,
    /// Does that to the whole fleet.
    Mirror,
    /// Takes some ships from another layout.
    Cross,
}

impl Move {
    pub const ALL: [Self; 9] = [
        Self::Shift,
        Self::Turn,
        Self::Replace,
        Self::Join,
        Self::LineUp,
        Self::ShiftCluster,
        Self::MirrorCluster,
        Self::Mirror,
        Self::Cross,
    ];
}

pub(super) struct Mover {
    rules: Rules,
    symmetries: Vec<Symmetry>,
}

impl Mover {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), symmetries: Symmetry::all(rules) }
    }

    /// `layout` after a move of this kind, if a legal one is found. `Cross` takes ships from `mate`.
    pub fn apply(
        &self,
        kind: Move,
        layout: &Layout,
        mate: &Layout,
        rng: &mut Rng,
    ) -> Option<Layout> {
        for _ in 0..TRIES {
            let mut ships = layout.ships().to_vec();
            if self.draw(kind, &mut ships, mate.ships(), rng).is_some() && self.is_legal(&ships) {
                return Some(Layout::new(ships));
            }
        }
        None
    }

    /// Makes one move, which may be illegal. Returns `None` if it could not even be made.
    fn draw(&self, kind: Move, ships: &mut [Ship], mate: &[Ship], rng: &mut Rng) -> Option<()> {
        let chosen = rng.below(ships.len());
        let ship = ships[chosen];
        match kind {
            Move::Shift => ships[chosen] = shifted(ship, random_shift(rng))?,
            Move::Turn => {
                let is_down = ship.direction() == Direction::Down;
                let direction = if is_down { Direction::Across } else { Direction::Down };
                ships[chosen] = through(random_cell(ship, rng), ship.length(), direction, rng)?;
            }
            Move::Replace => {
                let cell = Cell::at(rng.below(self.rules.height()), rng.below(self.rules.width()));
                ships[chosen] = Ship::new(cell, ship.length(), random_direction(rng))?;
            }
            Move::Join => {
                let other = *rng.choose(ships)?;
                let reach = self.reach() as isize;
                let steps = *rng.choose(&[[0, reach], [0, -reach], [reach, 0], [-reach, 0]])?;
                let beside = stepped(random_cell(other, rng), steps)?;
                ships[chosen] = through(beside, ship.length(), random_direction(rng), rng)?;
            }
            Move::LineUp => {
                let other = *rng.choose(ships)?;
                let after = (other.length() + self.reach() - 1) as isize;
                let before = -((ship.length() + self.reach() - 1) as isize);
                let steps = along(other.direction(), *rng.choose(&[before, after])?);
                let start = stepped(other.start(), steps)?;
                ships[chosen] = Ship::new(start, ship.length(), other.direction())?;
            }
            Move::ShiftCluster => {
                let steps = random_shift(rng);
                for index in self.cluster(ships, chosen) {
                    ships[index] = shifted(ships[index], steps)?;
                }
            }
            Move::MirrorCluster => {
                let symmetry = rng.choose(&self.symmetries[1..])?;
                for index in self.cluster(ships, chosen) {
                    ships[index] = symmetry.ship(ships[index]);
                }
            }
            Move::Mirror => {
                let symmetry = rng.choose(&self.symmetries[1..])?;
                for ship in ships {
                    *ship = symmetry.ship(*ship);
                }
            }
            Move::Cross => {
                // Layouts list their ships by length, so the two at an index are equally long.
                let symmetry = rng.choose(&self.symmetries)?;
                for (ship, &theirs) in ships.iter_mut().zip(mate) {
                    if rng.below(2) == 0 {
                        *ship = symmetry.ship(theirs);
                    }
                }
            }
        }
        Some(())
    }

    /// The fewest steps between two ships.
    fn reach(&self) -> usize {
        if self.rules.touch() { 1 } else { 2 }
    }

    /// The indices of the ship at `first`, its nearest possible neighbours, theirs, and so on.
    fn cluster(&self, ships: &[Ship], first: usize) -> Vec<usize> {
        let mut cluster = vec![first];
        let mut done = 0;
        while let Some(&member) = cluster.get(done) {
            for (index, &ship) in ships.iter().enumerate() {
                if !cluster.contains(&index) && ship.is_within(self.reach(), ships[member]) {
                    cluster.push(index);
                }
            }
            done += 1;
        }
        cluster
    }

    fn is_legal(&self, ships: &[Ship]) -> bool {
        let fits = |index: usize| self.rules.check_placement(ships[index], &ships[..index]).is_ok();
        (0..ships.len()).all(fits)
    }
}

fn random_direction(rng: &mut Rng) -> Direction {
    Direction::BOTH[rng.below(2)]
}

fn random_cell(ship: Ship, rng: &mut Rng) -> Cell {
    ship.start().step(ship.direction(), rng.below(ship.length()) as isize)
}

/// Rows down and columns across.
fn random_shift(rng: &mut Rng) -> [isize; 2] {
    let longest = 1 + rng.below(LONGEST_SHIFT);
    [(); 2].map(|()| rng.below(2 * longest + 1) as isize - longest as isize)
}

fn along(direction: Direction, steps: isize) -> [isize; 2] {
    if direction == Direction::Down { [steps, 0] } else { [0, steps] }
}

fn stepped(cell: Cell, [rows, columns]: [isize; 2]) -> Option<Cell> {
    Cell::new(cell.row().checked_add_signed(rows)?, cell.column().checked_add_signed(columns)?)
}

fn shifted(ship: Ship, steps: [isize; 2]) -> Option<Ship> {
    Ship::new(stepped(ship.start(), steps)?, ship.length(), ship.direction())
}

/// A random one of the ships of this length and direction that cover `cell`.
fn through(cell: Cell, length: usize, direction: Direction, rng: &mut Rng) -> Option<Ship> {
    let back = along(direction, -(rng.below(length) as isize));
    Ship::new(stepped(cell, back)?, length, direction)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::{Fleets, Placer};

    #[test]
    fn every_kind_of_move_changes_layouts_and_keeps_them_legal() {
        let narrow = Rules::new(9, 2, &[4, 2, 1]).unwrap();
        let widest = Rules::new(26, 26, &[26, 9, 9]).unwrap();
        for rules in [Rules::default(), Rules::preset("russian").unwrap(), narrow, widest] {
            let fleets = Fleets::drawn(&rules, Placer::Uniform).unwrap();
            let mover = Mover::new(&rules);
            let mut rng = Rng::new(1);
            for kind in Move::ALL {
                let mut changed = 0;
                for game in 0..100 {
                    let layout = fleets.layout(1, game);
                    if let Some(moved) =
                        mover.apply(kind, &layout, &fleets.layout(2, game), &mut rng)
                    {
                        rules.check_layout(moved.ships()).unwrap();
                        changed += usize::from(moved != layout);
                    }
                }
                assert!(changed > 0, "{kind:?} under {rules}");
            }
        }
    }
}
