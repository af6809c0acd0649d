//! A conversation with a person: line editing on a terminal, plain lines in a pipe.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::exit::{Exit, Outcome};

const MAX_LINE_BYTES: usize = 1_000;
/// A line longer than this is taken to be endless input, such as /dev/zero.
const MAX_SKIPPED_BYTES: u64 = 1 << 30;

pub(super) struct Console {
    editor: Option<DefaultEditor>,
}

impl Console {
    pub fn new() -> Self {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        if is_terminal {
            super::terminal::remember();
        }
        Self { editor: is_terminal.then(|| DefaultEditor::new().ok()).flatten() }
    }

    /// For a command that only prints.
    pub fn plain() -> Self {
        Self { editor: None }
    }

    /// Prints a line. Its colours are dropped in a pipe and under `NO_COLOR`.
    pub fn say(&self, text: impl Display) -> Outcome {
        Ok(writeln!(anstream::stdout().lock(), "{text}")?)
    }

    /// The next line, trimmed and in lower case.
    pub fn ask(&mut self, prompt: &str) -> Outcome<String> {
        loop {
            let line = match &mut self.editor {
                Some(editor) => edit_line(editor, prompt)?,
                None => read_line(prompt)?,
            };
            match line.filter(|line| line.len() <= MAX_LINE_BYTES) {
                Some(line) => return Ok(line.replace('\u{feff}', "").trim().to_lowercase()),
                None => {
                    self.say("That line is too long, or is not UTF-8 text. Type help for help.")?
                }
            }
        }
    }
}

fn ended() -> Exit {
    Exit::failed("input ended in mid-game; type quit to leave early")
}

fn unreadable(error: impl Display) -> Exit {
    Exit::failed(format!("cannot read standard input: {error}"))
}

fn edit_line(editor: &mut DefaultEditor, prompt: &str) -> Outcome<Option<String>> {
    match editor.readline(prompt) {
        Ok(line) => {
            let _ = editor.add_history_entry(&line);
            Ok(Some(line))
        }
        Err(ReadlineError::Eof) => Err(ended()),
        Err(ReadlineError::Interrupted) => Err(Exit::Interrupted),
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(None),
        Err(error) => Err(unreadable(error)),
    }
}

fn read_line(prompt: &str) -> Outcome<Option<String>> {
    let mut input = io::stdin().lock();
    let mut output = io::stdout();
    let mut line = Vec::new();
    write!(output, "{prompt}").and_then(|()| output.flush())?;
    let mut head = input.by_ref().take(MAX_LINE_BYTES as u64 + 1);
    let count = head.read_until(b'\n', &mut line).map_err(unreadable)?;
    writeln!(output)?;
    if count > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        let skipped = input.take(MAX_SKIPPED_BYTES).skip_until(b'\n').map_err(unreadable)?;
        if skipped as u64 == MAX_SKIPPED_BYTES {
            return Err(unreadable("a line ran past 1 GB without ending"));
        }
    }
    if count == 0 { Err(ended()) } else { Ok(String::from_utf8(line).ok()) }
}
