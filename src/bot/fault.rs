//! What a bot did wrong, explained for its author.

use std::collections::VecDeque;
use std::fmt::Write;

use super::Sandbox;
use crate::board::{Cell, Observation, Remedy};
use crate::strategy::{Failure, StrategyError};
use crate::text::printable;

/// The most lines that a message shows of the exchanges, and of standard error.
const LINES_SHOWN: usize = 12;
/// The most characters that a message shows of each line.
const LINE_WIDTH: usize = 200;

/// An error in talking to a bot, before [`explain`](Self::explain) adds the bot's last lines to it.
#[derive(Debug)]
pub(crate) struct Fault {
    /// The kind of failure, or `None` if the bot is not to blame.
    failure: Option<Failure>,
    message: String,
    remedy: Option<Remedy>,
}

impl Fault {
    pub fn new(failure: Failure, message: impl Into<String>) -> Self {
        Self { failure: Some(failure), message: message.into(), remedy: None }
    }

    /// An error that is not the bot's fault, such as a machine that has run out of memory.
    pub fn external(message: String) -> Self {
        Self { failure: None, message, remedy: None }
    }

    pub fn check_shot(cell: Cell, seen: &Observation) -> Result<(), Self> {
        let Err(error) = seen.check(cell) else { return Ok(()) };
        let error = StrategyError::illegal_shot(error, seen.rules());
        Err(Self::new(error.failure().unwrap_or(Failure::Crash), error.to_string()))
    }

    pub fn with_remedy(self, remedy: impl Into<Option<Remedy>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// Adds the limits of the sandbox, if the bot crashed in one, since they may be the cause.
    pub fn within(mut self, sandbox: Option<&Sandbox>) -> Self {
        if let Some(sandbox) = sandbox.filter(|_| self.failure == Some(Failure::Crash)) {
            self.message = format!("{}\n{}", self.message, sandbox.describe());
        }
        self
    }

    /// Adds the last exchanges, and the end of the bot's standard error.
    pub fn explain(self, exchanges: &[String], errors: &str) -> StrategyError {
        let Some(failure) = self.failure else { return StrategyError::external(self.message) };
        let exchanges = indented("Last exchanges (> to the bot, < from it)", last_lines(exchanges));
        let errors = Vec::from_iter(errors.trim_end().lines());
        StrategyError::failed(failure, self.message + &exchanges)
            .with_private(indented("End of its standard error", last_lines(&errors)))
            .with_remedy(self.remedy)
    }
}

fn last_lines<T>(lines: &[T]) -> &[T] {
    &lines[lines.len().saturating_sub(LINES_SHOWN)..]
}

/// A section for the end of a message. It is empty if there are no lines.
pub(super) fn indented(title: &str, lines: &[impl AsRef<str>]) -> String {
    let mut section = if lines.is_empty() { String::new() } else { format!("\n{title}:") };
    for line in lines {
        let line: String = line.as_ref().chars().take(LINE_WIDTH).collect();
        let _ = write!(section, "\n  {}", printable(&line.replace('\t', "    ")));
    }
    section
}

/// The lines that were sent in one write, and the reply to the last of them.
struct Exchange {
    request: String,
    reply: Option<String>,
}

/// The latest exchanges with a bot, kept to show in an error.
#[derive(Default)]
pub(super) struct Transcript(VecDeque<Exchange>);

impl Transcript {
    pub fn add_request(&mut self, lines: &str) {
        if self.0.len() == LINES_SHOWN {
            self.0.pop_front();
        }
        self.0.push_back(Exchange { request: lines.into(), reply: None });
    }

    pub fn add_reply(&mut self, line: String) -> &str {
        self.0.back_mut().expect("a reply follows a request").reply.insert(line)
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Exchange { request, reply } in &self.0 {
            lines.extend(request.lines().map(|line| format!("> {line}")));
            let sent = request.lines().count();
            if let Some(reply) = reply {
                lines.push(format!("< {reply}"));
            } else if sent > 1 {
                lines.push(format!(
                    "(The last {sent} lines were sent together. It may have stopped at any of them.)"
                ));
            }
        }
        lines
    }
}
