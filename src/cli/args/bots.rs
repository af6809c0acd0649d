//! The flags for outside bots.

use std::time::Duration;

use clap::Args;

use super::numbers;
use crate::board::Rules;
use crate::bot::Timeouts;
use crate::game::Resolver;
use crate::strategy::Catalog;

#[derive(Args)]
#[command(next_help_heading = "Bots")]
pub struct BotArgs {
    /// The time a bot has for a move, such as 0.5 or 200ms [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = numbers::timeout)]
    move_timeout: Option<Duration>,

    /// The time a bot has to start and make its first move [default: 5 moves' time, at least 10s]
    #[arg(long, value_name = "TIME", value_parser = numbers::timeout)]
    start_timeout: Option<Duration>,
}

impl BotArgs {
    pub fn timeouts(&self) -> Timeouts {
        let each_move = self.move_timeout.unwrap_or(Timeouts::default().each_move);
        Timeouts::new(each_move, self.start_timeout)
    }

    pub fn resolver<'a>(&self, catalog: &'a Catalog, rules: &'a Rules) -> Resolver<'a> {
        Resolver::new(catalog, rules, self.timeouts())
    }

    /// The flags as given, ready for a shell.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let given = [("move", self.move_timeout), ("start", self.start_timeout)].into_iter();
        given.filter_map(|(name, time)| Some(format!("--{name}-timeout {}", time?.as_secs_f64())))
    }
}
