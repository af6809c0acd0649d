//! Collects ships that are listed one at a time into fleets, keeping each owner's apart.

use std::collections::HashMap;

use super::fleets::Boards;
use super::ship::{Field, read_ship};
use crate::board::{Layout, Notation, Remedy, Ship};
use crate::files::BadInput;
use crate::files::role::Role;
use crate::files::tokens::Token;
use crate::text::{joined, quoted};

/// The most names whose ships' lengths are remembered.
const MAX_NAMES: usize = 1000;

/// The fleets that have begun since the last time that none was unfinished.
#[derive(Default)]
pub(super) struct Listed {
    /// The ships of each, in the order in which they began. An unfinished one has none yet.
    fleets: Vec<Vec<Ship>>,
    /// By owner, which is empty if the file names none.
    unfinished: HashMap<String, Unfinished>,
}

struct Unfinished {
    /// Its place in `fleets`.
    index: usize,
    /// Whole ships or single cells, with their names.
    ships: Vec<(Ship, Token)>,
    /// The name of its first ship, as written.
    first_name: String,
}

/// A ship's labels are its fields that may name it or its owner.
#[derive(Default)]
pub(super) struct LabelUse {
    /// The most that any ship has had.
    pub most: usize,
    /// The one that is taken for part of the owner.
    pub owner: Option<usize>,
    /// True if the file gives a reason to think that its ships' names are those of their owners.
    pub may_be_owners: bool,
    /// The first two names that were put in one fleet, with no owner to say so.
    mixed: Option<[String; 2]>,
    lengths: HashMap<String, usize>,
}

impl LabelUse {
    /// Records the name of a ship that has no owner, and that of the first ship in its fleet.
    fn add_name(&mut self, name: String, ship: Ship, first_name: &str) {
        if name != first_name {
            self.mixed.get_or_insert_with(|| [quoted(first_name), quoted(&name)]);
        }
        // A kind of ship has one length.
        if !name.is_empty() && self.lengths.len() < MAX_NAMES {
            let length = *self.lengths.entry(name).or_insert(ship.length());
            self.may_be_owners |= length != ship.length();
        }
    }

    pub fn warning(&self) -> Option<BadInput> {
        let [one, other] = self.mixed.as_ref().filter(|_| self.may_be_owners)?;
        Some(BadInput::new(format!(
            "ships named {one} and {other} were put in one fleet; if those are their owners, list \
             them in a column named owner"
        )))
    }
}

impl Listed {
    pub fn is_empty(&self) -> bool {
        self.fleets.is_empty()
    }
}

/// Reads the fields as a ship, or as one cell of a named ship. `text` is quoted in any error.
pub(super) fn add_ship(
    text: &str,
    mut fields: Vec<Field>,
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let ship = read_ship(&fields, boards)
        .map_err(|why| why.after(&format!("{} is not a ship", quoted(text.trim()))))?;
    // JSON keys may come in another order for each ship.
    fields.sort_by(|one, other| one.name.cmp(&other.name));
    let owner = owner_of(&fields, ship.0, boards);
    let name = name_of(&fields, boards.notation);
    let Listed { fleets, unfinished } = &mut boards.listed;
    let fleet = unfinished.entry(owner.clone()).or_insert_with(|| {
        fleets.push(Vec::new());
        Unfinished { index: fleets.len() - 1, ships: Vec::new(), first_name: name.clone() }
    });
    if owner.is_empty() {
        boards.labels.add_name(name, ship.0, &fleet.first_name);
    }
    fleet.ships.push(ship);
    let cells: usize = fleet.ships.iter().map(|(ship, _)| ship.length()).sum();
    if cells >= boards.rules.ship_cells() {
        finish_fleet(&owner, boards)?;
    }
    if boards.listed.unfinished.is_empty() { finish_list(boards) } else { Ok(()) }
}

/// The ship's whole name, as written. Its token keeps only the start.
fn name_of(fields: &[Field], notation: Notation) -> String {
    let names = fields.iter().filter(|field| matches!(field.role, Role::Name | Role::Unnamed));
    joined(names.flat_map(|field| field.labels(notation)), " ")
}

/// The text that tells this ship's fleet from others. Also records the fields that were of no use.
fn owner_of(fields: &[Field], ship: Ship, boards: &mut Boards<'_>) -> String {
    let mut owner = Vec::new();
    let mut labels = 0;
    for field in fields {
        if field.role == Role::Owner {
            owner.push(&field.value[..]);
        }
        for label in field.labels(boards.notation) {
            if boards.labels.owner == Some(labels) {
                owner.push(label);
            } else if field.role != Role::Name && !field.name.is_empty() && !label.is_empty() {
                boards.unused.add(&field.name);
            }
            labels += 1;
        }
    }
    // A single cell's labels tell its ship from others.
    if ship.length() > 1 {
        boards.labels.most = boards.labels.most.max(labels);
    }
    joined(owner, ", ")
}

/// Adds each listed fleet as a board. It is an error if any lacks a ship.
pub(super) fn finish_list(boards: &mut Boards<'_>) -> Result<(), BadInput> {
    let mut owners = Vec::from_iter(boards.listed.unfinished.keys().cloned());
    owners.sort_by_key(|owner| boards.listed.unfinished[owner].index);
    for owner in owners {
        finish_fleet(&owner, boards)?;
    }
    boards.ships.extend(boards.listed.fleets.drain(..).flatten());
    Ok(())
}

/// Checks this owner's fleet, and puts it in its place among the listed ones.
fn finish_fleet(owner: &str, boards: &mut Boards<'_>) -> Result<(), BadInput> {
    let Unfinished { index, ships, .. } =
        boards.listed.unfinished.remove(owner).expect("it had begun");
    let before = boards.ships.len();
    add_fleet(ships, boards).map_err(|why| match owner {
        "" => why,
        _ => why.after(&format!("the fleet of {}", quoted(owner))),
    })?;
    boards.listed.fleets[index] = boards.ships.split_off(before);
    Ok(())
}

fn add_fleet(listed: Vec<(Ship, Token)>, boards: &mut Boards<'_>) -> Result<(), BadInput> {
    let mut cells: Vec<_> = listed.iter().map(|&(ship, name)| (ship.start(), name)).collect();
    cells.sort_unstable();
    if listed.iter().any(|(ship, _)| ship.length() > 1) {
        boards.add(&listed.into_iter().map(|(ship, _)| ship).collect::<Layout>())
    } else if let Some(pair) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let cell = boards.notation.write(pair[0].0);
        Err(BadInput::new(format!("its fleet lists {cell} twice")).with_remedy(Remedy::CheckFleet))
    } else {
        boards.add_cells(&cells)
    }
}
