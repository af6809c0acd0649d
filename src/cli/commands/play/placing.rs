//! The person places their own ships.

use crate::board::{Direction, Notation, Observation, PlacementError, Rules, Ship};
use crate::cli::console::Console;
use crate::cli::exit::Outcome;
use crate::cli::render::board;
use crate::cli::spinner::Spinner;
use crate::fleet::complete_fleet;
use crate::rng::Rng;
use crate::text::{joined, quoted};

const HELP: &str = "\
Place each ship by its ends (A1-A5), or by its start and direction (A1 down,
A1 across). undo takes one back, random places the rest, and quit ends.";

/// What the person is told when a line places no ship.
struct Reply(String);

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// Says how to place ships, and draws the empty board.
pub(super) fn explain(console: &Console, rules: &Rules) -> Outcome {
    console.say(format!("{HELP}\n\n{}\n", board::board(&Observation::new(rules), &[])))
}

/// The whole fleet, or `None` if the person quit.
pub(super) fn place_fleet(
    console: &mut Console,
    rules: &Rules,
    rng: &mut Rng,
) -> Outcome<Option<Vec<Ship>>> {
    let empty = Observation::new(rules);
    let notation = rules.notation();
    let mut ships = Vec::new();
    while let unplaced @ [length, ..] = &rules.unplaced(&ships)[..] {
        let prompt = format!("Ship of length {length} (left: {})> ", joined(unplaced, ","));
        let change = match console.ask(&prompt)?.as_str() {
            "quit" | "q" | "exit" => return Ok(None),
            "" | "help" | "?" => Err(HELP.into()),
            "undo" => ships.pop().map(drop).ok_or("There is no ship to take back.".into()),
            "random" => {
                let _spinner = Spinner::start("Placing your ships");
                complete_fleet(rules, &ships, rng).map(|whole| ships = whole).ok_or(
                    "No room was found for the other ships. Type undo, or place them yourself."
                        .into(),
                )
            }
            line => read_ship(line, *length, unplaced.contains(&1), notation).and_then(|ship| {
                rules.check_placement(ship, &ships).map_err(|why| {
                    Reply(notation.write(format!("{ship} cannot go there: {why}.")))
                })?;
                ships.push(ship);
                Ok(())
            }),
        };
        match change {
            Err(Reply(why)) => console.say(why)?,
            Ok(()) if ships.len() < rules.fleet().len() => {
                console.say(format!("\n{}\n", board::board(&empty, &ships)))?
            }
            Ok(()) => {}
        }
    }
    Ok(Some(ships))
}

/// Reads a ship, such as `A1-A5` or `A1 down`. `length` is for the second form. `has_single` is true
/// if a ship of one cell is still to be placed.
fn read_ship(
    line: &str,
    length: usize,
    has_single: bool,
    notation: Notation,
) -> Result<Ship, Reply> {
    let (start, word) = line.rsplit_once([' ', ',']).unwrap_or((line, ""));
    let direction = match word {
        "across" | "right" | "horizontal" => Some(Direction::Across),
        "down" | "vertical" => Some(Direction::Down),
        _ => None,
    };
    if let Some(direction) = direction {
        let start = notation
            .cell(start.trim_end_matches(','))
            .map_err(|error| Reply(format!("{error}.")))?;
        return Ship::new(start, length, direction)
            .ok_or_else(|| Reply(format!("It cannot go there: {}.", PlacementError::OffBoard)));
    }
    match notation
        .ship(line)
        .or_else(|error| notation.ship(&format!("{start}-{word}")).map_err(|_| error))
    {
        Ok(ship) if ship.length() == 1 && !has_single => {
            Err(Reply(format!("Add a direction, as in {} down.", notation.write(ship))))
        }
        Ok(ship) => Ok(ship),
        Err(error) if line.contains('-') => Err(Reply(format!("{error}."))),
        Err(_) => Err(Reply(format!(
            "{} is not a ship. Type its ends (A1-A5), or A1 down, or help.",
            quoted(line)
        ))),
    }
}
