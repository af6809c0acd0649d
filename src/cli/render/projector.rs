//! Shows the frames of a replay, one below another or as an animation.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::time::Duration;

use super::print_plain;
use crate::cli::console::Console;
use crate::cli::exit::Outcome;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub(in crate::cli) struct Projector {
    delay: Option<Duration>,
}

impl Projector {
    pub fn new(delay: Option<Duration>) -> Self {
        Self { delay }
    }

    pub fn say(&self, text: impl Display) -> Outcome {
        Console::plain().say(text)
    }

    /// An animation draws the title again above each frame.
    pub fn show(&self, title: &str, frame: &str) -> Outcome {
        if self.delay.is_some() && io::stdout().is_terminal() {
            print_plain(CLEAR_SCREEN)?;
            self.say(title)?;
        }
        self.say(format!("\n{frame}"))?;
        std::thread::sleep(self.delay.unwrap_or_default());
        Ok(())
    }
}
