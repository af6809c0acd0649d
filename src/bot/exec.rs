//! `exec:COMMAND`: one long-lived process that speaks the line protocol.

use std::fmt::Write;

use super::fault::{Fault, Transcript};
use super::private_seed;
use super::process::Process;
use super::program::Program;
use super::timeouts::{Clock, Timeouts};
use crate::board::{Cell, HasRemedy, Layout, Notation, Observation, Remedy, Rules, Shot};
use crate::rng::Rng;
use crate::strategy::{Debrief, Entry, Failure, Hider, MoveTime, Strategy, StrategyError};
use crate::text::quoted;

const PROTOCOL: u32 = 1;

pub(super) fn entry(program: Program, timeouts: Timeouts) -> Entry {
    Entry::new("exec", "A bot that speaks the line protocol", move |setup| {
        Ok(ExecBot {
            program: program.clone(),
            clock: Clock::new(&timeouts),
            greeting: greeting(setup.rules()),
            notation: setup.rules().notation(),
            process: None,
            has_shot: false,
            answers_sent: None,
            has_just_placed: false,
            outgoing: String::new(),
            transcript: Transcript::default(),
        })
    })
    .learns()
    .bot()
}

struct ExecBot {
    program: Program,
    clock: Clock,
    greeting: String,
    notation: Notation,
    /// The bot's process. It is started at the first request, and again after a failure.
    process: Option<Process>,
    /// True once the process has fired a shot. Until then it gets the time limit for starting.
    has_shot: bool,
    /// The number of answers that the bot has been sent in this game. It is `None` until the bot
    /// has been told that the game has begun.
    answers_sent: Option<usize>,
    /// True if the bot has just placed its fleet, and so already knows that a new game has begun.
    has_just_placed: bool,
    /// Lines to send with the next request, so that each move needs only one write.
    outgoing: String,
    transcript: Transcript,
}

impl ExecBot {
    /// Sends the bot any waiting lines and then the request. Returns its reply, which is one line.
    fn ask(&mut self, request: &str, shots: &[Shot], rng: &mut Rng) -> Result<&str, Fault> {
        let process = match self.process.take() {
            Some(process) => process,
            None => {
                self.outgoing = format!("{}\n", self.greeting);
                self.answers_sent = None;
                self.has_shot = false;
                self.program.start()?
            }
        };
        if self.answers_sent.is_none() {
            self.answers_sent = Some(0);
            self.clock.start_game();
            let _ = writeln!(self.outgoing, "game {}", private_seed(rng));
        }
        self.queue_answers(shots);
        self.outgoing += request;
        self.outgoing.push('\n');

        let process = self.process.insert(process);
        self.transcript.add_request(&self.outgoing);
        let reply = self.clock.time(!self.has_shot, |deadline| {
            process.send(self.outgoing.as_bytes(), deadline)?;
            self.outgoing.clear();
            process.read_line(deadline)
        })?;
        Ok(self.transcript.add_reply(reply))
    }

    fn ask_shot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, Fault> {
        let notation = self.notation;
        let cell = notation.cell(self.ask("shoot", seen.shots(), rng)?).map_err(|error| {
            if error.is_off_every_board() {
                Fault::new(Failure::OffBoard, format!("it fired off the board: {error}"))
                    .with_remedy(error.remedy())
            } else {
                unreadable(&format!("its reply is unreadable: {error}"), "the shot")
            }
        })?;
        self.has_shot = true;
        Fault::check_shot(cell, seen)?;
        self.check_no_extra_output("the shot")?;
        Ok(cell)
    }

    fn ask_layout(&mut self, rng: &mut Rng) -> Result<Layout, Fault> {
        let wanted = "the whole fleet, as one line,";
        let notation = self.notation;
        let layout = notation.layout(self.ask("place", &[], rng)?).map_err(|error| {
            unreadable(&format!("its reply is unreadable: {error}"), wanted)
                .with_remedy(error.remedy())
        })?;
        self.check_no_extra_output(wanted)?;
        Ok(layout)
    }

    /// Fails if the bot printed more than its one reply.
    fn check_no_extra_output(&self, wanted: &str) -> Result<(), Fault> {
        let Some(more) = self.process.as_ref().and_then(Process::extra_output) else {
            return Ok(());
        };
        Err(unreadable(&format!("it printed {} without being asked", quoted(&more)), wanted))
    }

    fn queue_answers(&mut self, shots: &[Shot]) {
        let Some(sent) = &mut self.answers_sent else { return };
        for &shot in &shots[std::mem::replace(sent, shots.len())..] {
            self.outgoing +=
                &self.notation.write(format_args!("answer {} {}\n", shot.cell(), shot.answer()));
        }
    }

    /// Stops the bot, and returns an error that says what it did wrong.
    fn fail(&mut self, fault: Fault) -> StrategyError {
        let errors = self.process.take().map(Process::stop_and_read_errors).unwrap_or_default();
        let exchanges = std::mem::take(&mut self.transcript).lines();
        fault.within(self.program.sandbox()).explain(&exchanges, &errors)
    }
}

impl Strategy for ExecBot {
    fn start(&mut self) {
        if !std::mem::take(&mut self.has_just_placed) {
            self.answers_sent = None;
        }
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.ask_shot(seen, rng).map_err(|fault| self.fail(fault))
    }

    fn finish(&mut self, seen: &Observation) {
        self.queue_answers(seen.shots());
    }

    fn learn(&mut self, game: &Debrief) {
        let mut news = format!("their-fleet {}\ntheir-shots", game.their_fleet());
        for cell in game.their_shots() {
            let _ = write!(news, " {cell}");
        }
        self.outgoing += &self.notation.write(news);
        self.outgoing += if game.is_win() { "\nresult win\n" } else { "\nresult loss\n" };
    }

    fn own_hider(&mut self) -> Option<&mut dyn Hider> {
        Some(self)
    }

    fn take_time(&mut self) -> MoveTime {
        std::mem::take(&mut self.clock.time)
    }
}

impl Hider for ExecBot {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        self.answers_sent = None;
        self.has_just_placed = true;
        let error = match self.ask_layout(rng) {
            Ok(layout) => return Ok(layout),
            Err(fault) => self.fail(fault),
        };
        // A bot that cannot place a fleet ignores the request, and so it times out.
        let is_silent = matches!(error.remedy(), Some(Remedy::StartTime | Remedy::MoveTime));
        Err(if is_silent { error.with_remedy(Remedy::TimeToPlace) } else { error })
    }
}

impl Drop for ExecBot {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            let _ = process.send(self.outgoing.as_bytes(), &mut self.clock.farewell());
            process.ask_to_exit();
        }
    }
}

fn greeting(rules: &Rules) -> String {
    let mut greeting = format!("battleship {PROTOCOL} {}", rules.settings());
    for setting in rules.notation().settings() {
        let _ = write!(greeting, " {setting}");
    }
    greeting
}

fn unreadable(problem: &str, wanted: &str) -> Fault {
    let fix =
        format!("Print only {wanted} on standard output, and anything else on standard error");
    Fault::new(Failure::Unreadable, format!("{problem}. {fix}"))
}
