//! The game alone: sink the fleet in as few shots as you can.

use super::turn::{Context, INSTRUCTIONS};
use crate::cli::exit::Outcome;
use crate::cli::render::board::{self, LEGEND};
use crate::cli::render::review::in_words;
use crate::cli::spinner::Spinner;
use crate::game::{Game, Judge, ReviewTally, Shooter};
use crate::inference::Counter;
use crate::strategy::Entry;
use crate::text::counted;

pub(super) fn play(mut context: Context<'_>) -> Outcome {
    let mut game = context.dealer.deal(context.number);
    let picture = |game: &Game| {
        board::board(game.observation(), &[]) + &board::further_legend(game.observation())
    };
    let rules = context.resolver.rules;
    context
        .console
        .say(format!("Rules: {rules}.\n{INSTRUCTIONS}\n\n{}\n{LEGEND}\n", picture(&game)))?;
    while !game.is_won() {
        if !context.person.take_turn(&mut context.console, &mut game)? {
            return give_up(&context, &game);
        }
        let news = board::news(game.observation());
        context.console.say(format!("\n{}\n\n{news}", picture(&game)))?;
    }
    context.console.say("\nShots that the strategies need on this fleet:")?;
    for entry in context.resolver.catalog.entries() {
        if let Some(shots) = shots_needed(entry, &context) {
            context.console.say(format!("  {:<10} {shots:>3}", entry.name))?;
        }
    }
    context.console.say(review(&game))?;
    context.offer_rematch("game", &[])?;
    context.console.say(format!("You sank the fleet in {} shots.", game.shots()))
}

/// Where the person's shots went, judged by the odds if those are quick to count.
fn review(game: &Game) -> String {
    let _spinner = Spinner::start("Reviewing your game");
    let rules = game.observation().rules();
    let mut review = ReviewTally::default();
    review.count(game.board());
    let mut text = format!(
        "\nYour misses: {} while hunting, and {} while a ship was wounded.\n",
        review.hunting_misses, review.targeting_misses
    );
    if !Counter::is_quick(rules) {
        return text;
    }
    review.judge(0, None, game.observation(), &mut Judge::new(rules, Counter::PER_QUERY));
    if review.estimated_shots + review.unjudged_shots == 0 {
        text += &format!("Shots at cells where no ship could be: {}.\n", review.wasted_shots);
        if let Some(weak) = review.worst.first() {
            text +=
                &format!("The furthest from the odds was {}\n", in_words(weak, rules.notation()));
        }
    }
    text
}

fn give_up(context: &Context<'_>, game: &Game) -> Outcome {
    let layout = game.layout();
    let picture = board::board(game.observation(), layout.ships());
    let layout = context.resolver.rules.notation().write(layout);
    context.console.say(format!("\n{picture}\n\nThe fleet was {layout}."))?;
    context.offer_rematch("game", &[])?;
    context.console.say(format!("You quit after {}.", counted(game.shots(), "shot")))
}

/// The shots that a strategy needs on this fleet, as in `simulate`. `None` if it refuses the rules,
/// or would be slow.
fn shots_needed(entry: &Entry, context: &Context<'_>) -> Option<usize> {
    if !(entry.is_quick)(context.resolver.rules) {
        return None;
    }
    let _spinner = Spinner::start("Playing your fleet");
    let mut shooter = Shooter::of(&context.resolver.strategy(&entry.name).ok()?, 1).ok()?;
    context.dealer.deal(context.number).play(&mut shooter).ok()
}
