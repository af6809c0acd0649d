//! What a bot did wrong, explained for its author.

use std::collections::VecDeque;
use std::fmt::Write;

use super::Sandbox;
use crate::board::{Remedy, ShotError};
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

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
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
        let mut message = self.message;
        let errors: Vec<_> = errors.trim_end().lines().map(String::from).collect();
        let sections = [
            ("Last exchanges (> to the bot, < from it)", exchanges),
            ("End of its standard error", &errors),
        ];
        for (title, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            let _ = write!(message, "\n{title}:");
            for line in &lines[lines.len().saturating_sub(LINES_SHOWN)..] {
                let _ = write!(
                    message,
                    "\n  {}",
                    printable(&line.chars().take(LINE_WIDTH).collect::<String>())
                );
            }
        }
        StrategyError::failed(failure, message).with_remedy(self.remedy)
    }
}

impl From<ShotError> for Fault {
    fn from(error: ShotError) -> Self {
        let error = StrategyError::from(error);
        Self::new(error.failure().unwrap_or(Failure::Crash), error.to_string())
    }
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
