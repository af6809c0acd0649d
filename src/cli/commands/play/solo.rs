//! The game alone: sink the fleet in as few shots as you can.

use super::Sitting;
use super::turn::INVITATION;
use crate::cli::commands::review::in_words;
use crate::cli::exit::Outcome;
use crate::cli::render::board::{self, LEGEND};
use crate::cli::working::Working;
use crate::game::{Game, Review};
use crate::inference::{Counter, OddsCounter};
use crate::strategy::Entry;
use crate::text::counted;

pub(super) fn play(mut sitting: Sitting<'_>) -> Outcome {
    let mut game = sitting.dealer.deal(sitting.number);
    let picture = |game: &Game| {
        board::board(game.observation(), &[]) + &board::further_legend(game.observation())
    };
    let rules = sitting.lineup.rules;
    sitting
        .console
        .say(format!("Rules: {rules}.\n{INVITATION}\n\n{}\n{LEGEND}\n", picture(&game)))?;
    while !game.is_won() {
        if !sitting.person.take_turn(&mut sitting.console, &mut game)? {
            return give_up(&sitting, &game);
        }
        let news = board::news(game.observation());
        sitting.console.say(format!("\n{}\n\n{news}", picture(&game)))?;
    }
    sitting.console.say("\nShots that the strategies need on this fleet:")?;
    for entry in sitting.lineup.catalog.entries() {
        if let Some(shots) = shots_needed(entry, &sitting) {
            sitting.console.say(format!("  {:<10} {shots:>3}", entry.name))?;
        }
    }
    sitting.console.say(review(&game))?;
    sitting.offer_rematch("game", &[])?;
    sitting.console.say(format!("You sank the fleet in {} shots.", game.shots()))
}

/// Where the player's shots went, judged by the odds if those are quick to count.
fn review(game: &Game) -> String {
    let _working = Working::on("Reviewing your game");
    let rules = game.observation().rules();
    let mut review = Review::default();
    review.count(game.board());
    let mut text = format!(
        "\nYour misses: {} while hunting, and {} while a ship was wounded.\n",
        review.hunting_misses, review.targeting_misses
    );
    if Counter::is_quick(rules)
        && review.judge(0, game.observation(), &mut OddsCounter::new(rules)).is_ok()
    {
        text += &format!("Shots at cells where no ship could be: {}.\n", review.wasted_shots);
        if let Some(weak) = review.worst.first() {
            text += &format!("The furthest from the odds was {}\n", in_words(weak));
        }
    }
    text
}

fn give_up(sitting: &Sitting<'_>, game: &Game) -> Outcome {
    let layout = game.layout();
    let picture = board::board(game.observation(), layout.ships());
    sitting.console.say(format!("\n{picture}\n\nThe fleet was {layout}."))?;
    sitting.offer_rematch("game", &[])?;
    sitting.console.say(format!("You quit after {}.", counted(game.shots(), "shot")))
}

/// As in this game of `simulate`. `None` if the strategy refuses, or would be slow.
fn shots_needed(entry: &Entry, sitting: &Sitting<'_>) -> Option<usize> {
    if !(entry.is_quick)(sitting.lineup.rules) {
        return None;
    }
    let _working = Working::on("Playing your fleet");
    let mut shooter = sitting.lineup.shooter(&entry.name).ok()?;
    sitting.dealer.deal(sitting.number).play(&mut shooter).ok()
}
