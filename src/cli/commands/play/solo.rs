//! The game alone: sink the fleet in as few shots as you can.

use super::Table;
use super::turn::INVITATION;
use crate::board::Layout;
use crate::cli::exit::Outcome;
use crate::cli::render::board::{self, LEGEND};
use crate::rng::{Purpose, Rng};
use crate::strategy::Entry;
use crate::text::counted;

pub(super) fn play(mut table: Table<'_>) -> Outcome {
    let picture = |table: &Table<'_>| board::board(table.target.observation(), &[]);
    let rules = table.lineup.rules;
    table
        .console
        .say(format!("Rules: {rules}.\n{INVITATION}\n\n{}\n{LEGEND}\n", picture(&table)))?;
    while !table.target.all_sunk() {
        if !table.shooter.take_turn(&mut table.console, &mut table.target)? {
            return give_up(&table);
        }
        let news = board::news(table.target.observation());
        table.console.say(format!("\n{}\n\n{news}", picture(&table)))?;
    }
    table.console.say("\nShots that the strategies need on this fleet:")?;
    for entry in table.lineup.catalog.entries().iter().filter(|entry| (entry.is_quick)(rules)) {
        if let Some(shots) = shots_needed(entry, &table) {
            table.console.say(format!("  {:<10} {shots:>3}", entry.name))?;
        }
    }
    table.offer_rematch(&[])?;
    table.console.say(format!("You sank the fleet in {} shots.", table.target.shots_used()))
}

fn give_up(table: &Table<'_>) -> Outcome {
    let seen = table.target.observation();
    let ships = table.target.ships();
    table.console.say(format!(
        "\n{}\n\nThe fleet was {}.",
        board::board(seen, ships),
        Layout::new(ships)
    ))?;
    table.offer_rematch(&[])?;
    table.console.say(format!("You quit after {}.", counted(seen.shots().len(), "shot")))
}

/// As in this game of `simulate`. `None` if the strategy refuses.
fn shots_needed(entry: &Entry, table: &Table<'_>) -> Option<usize> {
    let mut board = table.target.clone();
    board.reset(table.target.ships());
    let mut player = table.lineup.one(&entry.name).ok()?.player().ok()?;
    player.play(&mut board, Rng::stream(table.seed, table.game, Purpose::Strategy)).ok()?;
    Some(board.shots_used())
}
