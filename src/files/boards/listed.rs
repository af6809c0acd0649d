//! Collects ships that are listed one at a time into fleets, keeping each owner's apart.

use std::collections::HashMap;

use super::fleets::Boards;
use super::ship::{has_place, is_ship, read_ship};
use crate::board::{Layout, Remedy, Ship};
use crate::files::BadInput;
use crate::files::role::Role;
use crate::files::tokens::Token;
use crate::text::{joined, quoted};

/// The most unused columns that a message names.
const MAX_UNUSED: usize = 10;

/// The fleets that have begun since the last time that none was unfinished.
#[derive(Default)]
pub(super) struct Listed {
    /// In the order of their first ships.
    fleets: Vec<ListedFleet>,
    /// For each owner, the index of their unfinished fleet.
    unfinished: HashMap<String, usize>,
}

struct ListedFleet {
    /// Empty if the file names no owners.
    owner: String,
    /// Whole ships or single cells, with their names.
    ships: Vec<(Ship, Token)>,
}

impl Listed {
    pub fn is_empty(&self) -> bool {
        self.fleets.is_empty()
    }
}

/// Reads the fields as a ship, or as one cell of a named ship. `text` is quoted in any error.
pub(super) fn add_ship(
    text: &str,
    fields: &[(Role, impl AsRef<str>)],
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let ship = read_ship(fields, boards)
        .map_err(|why| why.after(&format!("{} is not a ship", quoted(text.trim()))))?;
    let names_owner = |&&(role, ref value): &&(Role, _)| {
        role == Role::Owner
            || (role == Role::Fleet && !is_ship(AsRef::as_ref(value), boards.notation))
    };
    let owner = joined(fields.iter().filter(names_owner).map(|(_, value)| value.as_ref()), ", ");

    let Listed { fleets, unfinished } = &mut boards.listed;
    let index = *unfinished.entry(owner.clone()).or_insert(fleets.len());
    if index == fleets.len() {
        fleets.push(ListedFleet { owner: owner.clone(), ships: Vec::new() });
    }
    fleets[index].ships.push(ship);
    let cells: usize = fleets[index].ships.iter().map(|(ship, _)| ship.length()).sum();
    if cells >= boards.rules.ship_cells() {
        unfinished.remove(&owner);
    }
    if unfinished.is_empty() { finish_list(boards) } else { Ok(()) }
}

/// Adds each listed fleet as a board, finished or not.
pub(super) fn finish_list(boards: &mut Boards<'_>) -> Result<(), BadInput> {
    for ListedFleet { owner, ships } in std::mem::take(&mut boards.listed).fleets {
        add_fleet(ships, boards).map_err(|why| {
            if owner.is_empty() {
                why
            } else {
                why.after(&format!("the fleet of {}", quoted(&owner)))
            }
        })?;
    }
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

/// Records the name of a ship's field, if its value says nothing that is understood.
pub(super) fn note_if_unused(name: &str, value: &str, boards: &mut Boards<'_>) {
    if !name.is_empty()
        && !value.is_empty()
        && boards.unused.len() < MAX_UNUSED
        && !boards.unused.iter().any(|known| known == name)
        && [Role::Unknown, Role::Answer].contains(&Role::of(name))
        && !has_place(value, boards.notation)
    {
        boards.unused.push(name.into());
    }
}
