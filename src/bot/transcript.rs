//! The latest lines that passed between the program and a bot, for the message about a failure.

use std::collections::VecDeque;

use super::fault::LINES_SHOWN;

/// The lines that were sent in one write, and the reply to the last of them.
struct Exchange {
    request: String,
    reply: Option<String>,
}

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
