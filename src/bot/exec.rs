//! `exec:COMMAND`: one long-lived process that speaks the line protocol.

use std::fmt::Write;

use sha2::{Digest, Sha256};

use super::fault::{Fault, Transcript};
use super::process::Process;
use super::timeouts::Timeouts;
use crate::board::{Cell, Layout, NotationError, Observation, Remedy, Rules, Shot};
use crate::rng::Rng;
use crate::strategy::{Debrief, Entry, Failure, Hider, Strategy, StrategyError};
use crate::text::quoted;

const PROTOCOL: u32 = 1;

pub(super) fn entry(command: Vec<String>, timeouts: Timeouts) -> Entry {
    Entry::new("exec", "A bot that speaks the line protocol", move |setup| {
        Ok(ExecBot {
            command: command.clone(),
            timeouts: timeouts.clone(),
            greeting: greeting(setup.rules()),
            process: None,
            has_shot: false,
            game: None,
            has_just_placed: false,
            outgoing: String::new(),
            transcript: Transcript::default(),
        })
    })
    .learns()
}

struct ExecBot {
    command: Vec<String>,
    timeouts: Timeouts,
    greeting: String,
    /// Started at the first request, and again after a failure.
    process: Option<Process>,
    /// Until the process has, it gets the time to start, whether or not it has placed a fleet.
    has_shot: bool,
    /// The bot's seed for this game, and how many of its shots it has been told.
    game: Option<(u64, usize)>,
    /// If so, the game that is about to start has been announced already.
    has_just_placed: bool,
    /// Lines wait here for the next request, so that a move takes one write.
    outgoing: String,
    transcript: Transcript,
}

impl ExecBot {
    /// Tells the bot all that it has not heard, sends the request, and reads one line.
    fn ask(&mut self, request: &str, shots: &[Shot], rng: &mut Rng) -> Result<&str, Fault> {
        let process = match self.process.take() {
            Some(process) => process,
            None => {
                self.outgoing = format!("{}\n", self.greeting);
                self.game = None;
                self.has_shot = false;
                Process::start(&self.command, None)?
            }
        };
        if self.game.is_none() {
            let seed = self.game.insert((private_seed(rng), 0)).0;
            let _ = writeln!(self.outgoing, "game {seed}");
        }
        self.tell_answers(shots);
        self.outgoing += request;
        self.outgoing.push('\n');

        let process = self.process.insert(process);
        let deadline = &mut self.timeouts.deadline(!self.has_shot);
        self.transcript.add_request(&self.outgoing);
        process.send(self.outgoing.as_bytes(), deadline)?;
        self.outgoing.clear();
        Ok(self.transcript.add_reply(process.read_line(deadline)?))
    }

    fn ask_shot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, Fault> {
        let cell =
            self.ask("shoot", seen.shots(), rng)?.parse().map_err(|error: NotationError| {
                if error.is_off_every_board() {
                    Fault::new(Failure::OffBoard, format!("it fired off the board: {error}"))
                } else {
                    unreadable(&format!("its reply is unreadable: {error}"), "the shot")
                }
            })?;
        self.has_shot = true;
        seen.check(cell)?;
        self.check_silence("the shot")?;
        Ok(cell)
    }

    fn ask_layout(&mut self, rng: &mut Rng) -> Result<Layout, Fault> {
        let wanted = "the whole fleet, as one line,";
        let layout = self.ask("place", &[], rng)?.parse();
        let layout = layout
            .map_err(|error| unreadable(&format!("its reply is unreadable: {error}"), wanted))?;
        self.check_silence(wanted)?;
        Ok(layout)
    }

    fn check_silence(&self, wanted: &str) -> Result<(), Fault> {
        let Some(more) = self.process.as_ref().and_then(Process::surplus) else { return Ok(()) };
        Err(unreadable(&format!("it printed {} without being asked", quoted(&more)), wanted))
    }

    fn tell_answers(&mut self, shots: &[Shot]) {
        let Some((_, told)) = &mut self.game else { return };
        for &shot in &shots[std::mem::replace(told, shots.len())..] {
            let _ = writeln!(self.outgoing, "answer {} {}", shot.cell(), shot.answer());
        }
    }

    /// Ends the bot, and says what it did wrong.
    fn fail(&mut self, fault: Fault) -> StrategyError {
        let errors = self.process.take().map(Process::last_errors).unwrap_or_default();
        fault.explain(&std::mem::take(&mut self.transcript).lines(), &errors)
    }
}

impl Strategy for ExecBot {
    fn start(&mut self) {
        if !std::mem::take(&mut self.has_just_placed) {
            self.game = None;
        }
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.ask_shot(seen, rng).map_err(|fault| self.fail(fault))
    }

    fn finish(&mut self, seen: &Observation) {
        self.tell_answers(seen.shots());
    }

    fn learn(&mut self, game: &Debrief) {
        let _ = write!(self.outgoing, "their-fleet {}\ntheir-shots", game.their_fleet());
        for cell in game.their_shots() {
            let _ = write!(self.outgoing, " {cell}");
        }
        self.outgoing += if game.is_win() { "\nresult win\n" } else { "\nresult loss\n" };
    }

    fn own_hider(&mut self) -> Option<&mut dyn Hider> {
        Some(self)
    }
}

impl Hider for ExecBot {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        self.game = None;
        self.has_just_placed = true;
        let error = match self.ask_layout(rng) {
            Ok(layout) => return Ok(layout),
            Err(fault) => self.fail(fault),
        };
        // A bot that only shoots passes over the request, and waits.
        let is_silent = error.failure() == Some(Failure::Timeout);
        Err(if is_silent { error.with_remedy(Remedy::TimeToPlace) } else { error })
    }
}

impl Drop for ExecBot {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.send(self.outgoing.as_bytes(), &mut self.timeouts.deadline(false));
            process.dismiss();
        }
    }
}

fn greeting(rules: &Rules) -> String {
    format!("battleship {PROTOCOL} {}", rules.settings())
}

fn unreadable(problem: &str, wanted: &str) -> Fault {
    let fix =
        format!("Print only {wanted} on standard output, and anything else on standard error");
    Fault::new(Failure::Unreadable, format!("{problem}. {fix}"))
}

/// A one-way hash, because the generator's own output could be run back to the run's seed.
/// It is below 2^53, which every language holds whole.
fn private_seed(rng: &mut Rng) -> u64 {
    let secret = [rng.next_u64().to_le_bytes(), rng.next_u64().to_le_bytes()];
    let digest = Sha256::digest(secret.as_flattened());
    digest[..8].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)) >> 11
}
