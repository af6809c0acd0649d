//! A bot's process: sends and reads lines with time limits, and kills the bot and its children at
//! the end.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::fault::Fault;
use super::registry::Folder;
use super::timeouts::Deadline;
use super::{os, registry};
use crate::board::Remedy;
use crate::strategy::Failure;
use crate::text::quoted;

/// A shell exits with this code if a program is missing.
pub(super) const NOT_FOUND: i32 = 127;
const MAX_LINE_BYTES: usize = 1024;
const ERROR_BYTES_KEPT: usize = 4096;
/// How long a bot gets to exit, or to print what it had buffered, once its input is closed.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);

pub(super) struct Process {
    child: Child,
    input: Option<os::Input>,
    output: os::Output,
    /// Output that has been received, but not yet returned by `read_line`.
    unread: Vec<u8>,
    /// The end of the bot's standard error, which the thread `error_reader` collects.
    errors: Arc<Mutex<VecDeque<u8>>>,
    error_reader: Option<JoinHandle<()>>,
    status: Option<io::Result<ExitStatus>>,
    /// True once the bot has replied. A later silence is then not from forgetting to flush.
    has_answered: bool,
    /// The folder in which it runs, if that is to be removed when it ends.
    folder: Option<Folder>,
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self, Fault> {
        Self::spawn(&mut command).map_err(|error| {
            let program = quoted(&command.get_program().to_string_lossy());
            if os::is_shortage(&error) {
                return Fault::external(format!(
                    "this machine has no room to start {program}: {error}; use fewer threads or \
                     bots, or raise the limits that ulimit shows"
                ));
            }
            let fix = "check the command. A script needs its interpreter, as in 'python3 bot.py', \
                       and a program in this folder needs './'";
            Fault::new(Failure::Crash, format!("{program} cannot be started: {error}; {fix}"))
        })
    }

    fn spawn(command: &mut Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = registry::spawn(command)?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let output = os::Output::new(output);
        let unread = Vec::new();
        let mut process = Self {
            child,
            input: None,
            output,
            unread,
            errors: Arc::default(),
            error_reader: None,
            status: None,
            has_answered: false,
            folder: None,
        };
        process.input = Some(os::Input::new(input)?);
        let tail = Arc::clone(&process.errors);
        process.error_reader =
            Some(thread::Builder::new().spawn(move || read_errors(errors, &tail))?);
        Ok(process)
    }

    pub fn owning(mut self, folder: Folder) -> Self {
        self.folder = Some(folder);
        self
    }

    /// Returns true if its first line is this one, which does not count as a reply.
    pub fn announces(&mut self, line: &str, deadline: &mut Deadline) -> bool {
        let first = self.read_line(deadline);
        self.has_answered = false;
        first.is_ok_and(|first| first == line)
    }

    /// Writes to the bot. It is not an error if the bot has closed its input, because it may have
    /// answered already.
    pub fn send(&mut self, mut bytes: &[u8], deadline: &mut Deadline) -> Result<(), Fault> {
        while let Some(input) = self.input.as_mut().filter(|_| !bytes.is_empty()) {
            deadline.check_cancelled()?;
            let wait = deadline
                .next_wait()
                .ok_or_else(|| deadline.missed("it does not read its input"))?;
            match input.write(bytes, wait) {
                Ok(written) => bytes = &bytes[written.unwrap_or(0)..],
                Err(_) => self.close_input(),
            }
        }
        Ok(())
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Reads the bot's next line that is not blank.
    pub fn read_line(&mut self, deadline: &mut Deadline) -> Result<String, Fault> {
        let mut has_ended = false;
        let mut blank_lines = 0;
        // Blank lines left over from the last reply do not count against this one.
        self.skip_blank_lines();
        loop {
            blank_lines += self.skip_blank_lines();
            let newline = self.unread.iter().position(|&byte| byte == b'\n');
            if let Some(end) =
                newline.or((has_ended && !self.unread.is_empty()).then_some(self.unread.len()))
            {
                let line = String::from_utf8_lossy(&self.unread[..end]).replace('\u{feff}', "");
                self.unread.drain(..end);
                self.has_answered = true;
                return Ok(line.trim_end().into());
            }
            if self.unread.len() > MAX_LINE_BYTES {
                let message = format!(
                    "it printed a line of over {MAX_LINE_BYTES} bytes with no end; print one shot and a newline"
                );
                return Err(Fault::new(Failure::Unreadable, message));
            }
            if has_ended {
                return Err(self.crash());
            }
            deadline.check_cancelled()?;
            match deadline.next_wait() {
                Some(wait) => has_ended = !self.receive(wait),
                None => return Err(self.diagnose_silence(deadline, blank_lines)),
            }
        }
    }

    /// Drops the blank lines at the start of the unread output, and returns their number.
    fn skip_blank_lines(&mut self) -> usize {
        let blank = self.unread.len() - self.unread.trim_ascii_start().len();
        self.unread.drain(..blank).filter(|&byte| byte == b'\n').count()
    }

    /// Anything that the bot has printed after the lines that were read.
    pub fn extra_output(&self) -> Option<String> {
        let extra_output = self.unread.trim_ascii();
        (!extra_output.is_empty()).then(|| String::from_utf8_lossy(extra_output).into_owned())
    }

    /// Waits for a bot that has answered to exit cleanly, so that its files are written.
    pub fn await_exit(&mut self, deadline: &mut Deadline) -> Result<(), Fault> {
        if !self.exits_by(deadline) {
            return Err(deadline.missed("it answered but did not exit"));
        }
        match self.end() {
            Ok(status) if !status.success() => Err(crashed(*status)),
            _ => Ok(()),
        }
    }

    /// The exit status, or `None` if the deadline passes first.
    pub fn wait(&mut self, deadline: &mut Deadline) -> Option<ExitStatus> {
        if self.exits_by(deadline) { self.end().as_ref().ok().copied() } else { None }
    }

    /// Returns true if the bot is known to have exited with success.
    pub fn has_succeeded(&self) -> bool {
        matches!(&self.status, Some(Ok(status)) if status.success())
    }

    /// Closes the bot's input, and waits a moment for it to exit. Returns true if it did exit.
    pub fn ask_to_exit(&mut self) -> bool {
        self.close_input();
        self.exits_by(&mut Deadline::after(TIME_TO_EXIT))
    }

    /// Kills the bot, and returns the end of its standard error.
    pub fn stop_and_read_errors(mut self) -> String {
        let _ = self.end();
        let mut deadline = Deadline::after(TIME_TO_EXIT);
        while self.error_reader.as_ref().is_some_and(|reader| !reader.is_finished())
            && deadline.next_wait().is_some()
        {
            thread::sleep(Duration::from_micros(200));
        }
        let mut tail = self.errors.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(tail.make_contiguous()).into_owned()
    }

    /// Receives any output that comes within `timeout`. Returns false if no more output can come.
    fn receive(&mut self, timeout: Duration) -> bool {
        let mut buffer = [0; 256];
        let count = self.output.read(&mut buffer, timeout).or_else(|| {
            // Read once more, since the bot may have printed just before it exited.
            os::has_exited(&mut self.child)
                .then(|| self.output.read(&mut buffer, Duration::ZERO).unwrap_or(0))
        });
        self.unread.extend(&buffer[..count.unwrap_or(0)]);
        count != Some(0)
    }

    /// Waits for the bot to exit. Returns false if the deadline passes first.
    fn exits_by(&mut self, deadline: &mut Deadline) -> bool {
        while !os::has_exited(&mut self.child) {
            let Some(wait) = deadline.next_wait() else { return false };
            self.unread.truncate(MAX_LINE_BYTES);
            if !self.receive(wait.min(Duration::from_millis(2))) {
                thread::sleep(Duration::from_micros(100));
            }
        }
        true
    }

    /// The error for a bot whose output ended with no reply.
    fn crash(&mut self) -> Fault {
        let message = match (self.ask_to_exit(), self.end()) {
            (true, Ok(status)) if status.success() => "it exited without answering",
            (true, Ok(status)) => return crashed(*status),
            _ => "it closed its standard output without answering",
        };
        Fault::new(Failure::Crash, message)
    }

    /// The error for a bot that did not reply in time, with the likeliest cause.
    fn diagnose_silence(&mut self, deadline: &mut Deadline, blank_lines: usize) -> Fault {
        if let Some(fault) = deadline.out_of_game_time() {
            return fault;
        }
        if let Some(text) = self.extra_output() {
            return deadline
                .missed(&format!("it printed {} with no newline after it", quoted(&text)));
        }
        if blank_lines == 1 {
            let message =
                "its reply is a blank line; print the cell or the fleet that was asked for";
            return Fault::new(Failure::Unreadable, message);
        }
        if blank_lines > 1 {
            return deadline.missed("it printed only blank lines");
        }
        if self.has_answered {
            return deadline.missed("no answer came in time").with_remedy(Remedy::MoveTime);
        }
        // Output that appears only when the input is closed was waiting in the bot's buffer.
        if self.input.is_some() && self.ask_to_exit() {
            self.receive(Duration::ZERO);
        }
        if self.extra_output().is_some() {
            return deadline.missed(
                "its answer came only after its input was closed, so it probably forgot to flush. In \
                 Python, use print(cell, flush=True)",
            );
        }
        let what = "no answer came. It must print a line and flush it for every shoot and place";
        deadline.missed(what).with_remedy(Remedy::StartTime)
    }

    /// Kills the bot and its children, if that has not been done, and returns its exit status.
    fn end(&mut self) -> &io::Result<ExitStatus> {
        self.status.get_or_insert_with(|| {
            registry::kill(self.child.id());
            let _ = self.child.kill();
            let status = self.child.wait();
            os::reap_group(self.child.id());
            status
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

fn crashed(status: ExitStatus) -> Fault {
    let fault = Fault::new(Failure::Crash, format!("it crashed ({status})"));
    if status.code() == Some(NOT_FOUND) { fault.with_remedy(Remedy::MissingProgram) } else { fault }
}

/// Reads a bot's standard error until it closes, and keeps only the end. Without this, a bot that
/// prints a lot there would fill the pipe and block.
fn read_errors(mut pipe: ChildStderr, tail: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&buffer[..count]);
        let excess = tail.len().saturating_sub(ERROR_BYTES_KEPT);
        tail.drain(..excess);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::bot::program::Program;

    #[test]
    fn a_full_pipe_times_out_and_does_not_hang() {
        let mut process =
            Program::of_command(vec!["sleep".into(), "600".into()], None).unwrap().start().unwrap();
        let mut deadline = Deadline::after(Duration::from_millis(50));
        let fault = process.send(&vec![b'\n'; 1 << 22], &mut deadline).unwrap_err();
        assert!(format!("{fault:?}").contains("does not read its input"), "{fault:?}");
    }
}
