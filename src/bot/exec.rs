//! `exec:COMMAND`: one long-lived process that speaks the line protocol.

use std::fmt::Write;

use sha2::{Digest, Sha256};

use super::Timeouts;
use super::deadline::Deadline;
use super::fault::Fault;
use super::process::Process;
use crate::board::{Cell, NotationError, Observation, Shot};
use crate::rng::Rng;
use crate::strategy::{Entry, Failure, Strategy, StrategyError};
use crate::text::quoted;

const PROTOCOL: u32 = 1;

pub(super) fn entry(command: Vec<String>, timeouts: Timeouts) -> Entry {
    Entry::new("exec", "A bot that speaks the line protocol", move |_| {
        Ok(ExecBot {
            command: command.clone(),
            timeouts,
            process: None,
            game: None,
            outgoing: String::new(),
            reply: None,
        })
    })
}

struct ExecBot {
    command: Vec<String>,
    timeouts: Timeouts,
    /// Started at the first shot, and again after a failure.
    process: Option<Process>,
    /// The bot's seed for this game, and how many of its shots it has been told.
    game: Option<(u64, usize)>,
    /// Lines wait here for the next `shoot`, so that a move takes one write.
    outgoing: String,
    reply: Option<String>,
}

impl ExecBot {
    fn ask(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, Fault> {
        let (process, allowed) = match self.process.take() {
            Some(process) => (process, self.timeouts.each_move),
            None => {
                self.outgoing = greeting(seen) + "\n";
                self.game = None;
                (Process::start(&self.command, None)?, self.timeouts.start)
            }
        };
        if self.game.is_none() {
            let seed = self.game.insert((private_seed(rng), 0)).0;
            let _ = writeln!(self.outgoing, "game {seed}");
        }
        self.tell_answers(seen);
        self.outgoing += "shoot\n";

        let process = self.process.insert(process);
        let deadline = &mut Deadline::after(allowed);
        process.send(self.outgoing.as_bytes(), deadline)?;
        self.outgoing.clear();
        let reply = self.reply.insert(process.read_line(deadline)?);
        let unreadable = |problem: String| {
            let fix = "Print only the shot on standard output, and anything else on standard error";
            Fault::new(Failure::Unreadable, format!("{problem}. {fix}"))
        };
        let cell = reply.parse().map_err(|error: NotationError| {
            if error.is_off_every_board() {
                Fault::new(Failure::OffBoard, format!("it fired off the board: {error}"))
            } else {
                unreadable(format!("its reply is unreadable: {error}"))
            }
        })?;
        seen.check(cell)?;
        match process.surplus() {
            Some(more) => {
                Err(unreadable(format!("it printed {} without being asked", quoted(&more))))
            }
            None => Ok(cell),
        }
    }

    fn tell_answers(&mut self, seen: &Observation) {
        let Some((_, told)) = &mut self.game else { return };
        for &shot in &seen.shots()[std::mem::replace(told, seen.shots().len())..] {
            let _ = writeln!(self.outgoing, "answer {} {}", shot.cell(), shot.answer());
        }
    }

    /// This game's exchanges, rebuilt only after a failure so that play need not keep them.
    fn exchanges(&self, seen: &Observation) -> Vec<String> {
        let Some((seed, _)) = self.game else { return Vec::new() };
        let round = |shot: &Shot| {
            let cell = shot.cell();
            let answer = shot.answer();
            ["> shoot".into(), format!("< {cell}"), format!("> answer {cell} {answer}")]
        };
        let mut lines = vec![format!("> {}", greeting(seen)), format!("> game {seed}")];
        lines.extend(seen.shots().iter().flat_map(round));
        lines.push("> shoot".into());
        lines.extend(self.reply.iter().map(|reply| format!("< {reply}")));
        lines
    }
}

impl Strategy for ExecBot {
    fn start(&mut self) {
        self.game = None;
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.reply = None;
        self.ask(seen, rng).map_err(|fault| {
            let errors = self.process.take().map(Process::last_errors).unwrap_or_default();
            fault.explain(&self.exchanges(seen), &errors)
        })
    }

    fn finish(&mut self, seen: &Observation) {
        self.tell_answers(seen);
    }
}

impl Drop for ExecBot {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process
                .send(self.outgoing.as_bytes(), &mut Deadline::after(self.timeouts.each_move));
            process.dismiss();
        }
    }
}

fn greeting(seen: &Observation) -> String {
    format!("battleship {PROTOCOL} {}", seen.rules().settings())
}

/// A one-way hash, because the generator's own output could be run back to the run's seed.
/// It is below 2^53, which every language holds whole.
fn private_seed(rng: &mut Rng) -> u64 {
    let secret = [rng.next_u64().to_le_bytes(), rng.next_u64().to_le_bytes()];
    let digest = Sha256::digest(secret.as_flattened());
    digest[..8].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)) >> 11
}
