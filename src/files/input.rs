//! Reads a file as plain text, however an editor or a spreadsheet saved it. Also has the errors
//! that all the readers return.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use thiserror::Error;

use crate::board::{HasRemedy, LayoutError, NotationError, Remedy, RulesError};
use crate::text::printable;

/// Why a file cannot be read as text. Each variant holds the file's name.
#[derive(Debug, Error)]
pub(crate) enum TextError {
    #[error("cannot read {0}: {1}; check the path")]
    Unreadable(String, io::Error),
    #[error("{0} is over the limit of {1} MB; check that it is the right file, or split it")]
    TooLarge(String, u64),
    #[error("{0} is not a text file; save it as CSV or plain text")]
    Binary(String),
}

/// How messages refer to the file.
pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else {
        printable(&path.to_string_lossy())
    }
}

/// Reads a file, or standard input for `-`, of at most this many megabytes.
pub(crate) fn read_text(path: &Path, megabytes: u64) -> Result<String, TextError> {
    let name = name_of(path);
    if path == Path::new("-") {
        return read_text_from(io::stdin(), name, megabytes);
    }
    match File::open(path) {
        Ok(file) if file.metadata().is_ok_and(|metadata| metadata.len() > megabytes << 20) => {
            Err(TextError::TooLarge(name, megabytes))
        }
        Ok(file) => read_text_from(file, name, megabytes),
        Err(error) => Err(TextError::Unreadable(name, error)),
    }
}

pub(crate) fn read_text_from(
    source: impl Read,
    name: String,
    megabytes: u64,
) -> Result<String, TextError> {
    let limit = megabytes << 20;
    let mut bytes = Vec::new();
    if let Err(error) = source.take(limit + 1).read_to_end(&mut bytes) {
        return Err(TextError::Unreadable(name, error));
    }
    if bytes.len() as u64 > limit {
        return Err(TextError::TooLarge(name, megabytes));
    }
    let text = decode(&bytes);
    if text.contains('\0') { Err(TextError::Binary(name)) } else { Ok(text) }
}

/// Decodes UTF-8 or UTF-16. Removes any byte-order mark, and turns every line ending into `\n`.
fn decode(bytes: &[u8]) -> String {
    // Guess the encoding, since UTF-16 may have no byte-order mark. A mark overrules the guess.
    let encoding = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let mut text = encoding.decode(bytes).0.into_owned();
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_ascii() {
        text = text.replace(['\u{feff}', '\u{200b}'], "").replace('\u{a0}', " ");
    }
    // Old Windows tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}

/// Why some text is not a valid board, position or log.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{cause}")]
pub(crate) struct BadInput {
    cause: String,
    remedy: Option<Remedy>,
}

/// Bad input, and the number of its line, from 1.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("line {line}: {cause}")]
pub(crate) struct BadLine {
    pub line: usize,
    pub cause: BadInput,
}

impl BadInput {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: None }
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// Puts these words and a colon before the cause.
    pub fn after(self, words: &str) -> Self {
        Self { cause: format!("{words}: {}", self.cause), ..self }
    }

    /// Adds a note in brackets. In a message of the form `cause; fix`, it goes before the fix.
    pub fn with_note(self, note: &str) -> Self {
        let (cause, fix) = self.cause.split_at(self.cause.rfind("; ").unwrap_or(self.cause.len()));
        Self { cause: format!("{cause} ({note}){fix}"), ..self }
    }

    pub fn at(self, line: usize) -> BadLine {
        BadLine { line, cause: self }
    }
}

impl From<NotationError> for BadInput {
    fn from(error: NotationError) -> Self {
        Self { cause: error.to_string(), remedy: error.remedy() }
    }
}

impl From<RulesError> for BadInput {
    fn from(error: RulesError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<LayoutError> for BadInput {
    fn from(error: LayoutError) -> Self {
        Self { cause: error.to_string(), remedy: error.remedy() }
    }
}

impl HasRemedy for BadInput {
    fn remedy(&self) -> Option<Remedy> {
        self.remedy.clone()
    }
}

impl HasRemedy for BadLine {
    fn remedy(&self) -> Option<Remedy> {
        self.cause.remedy()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for bytes in [
            "\u{feff}A1\r\nB2\r".into(),
            utf16("\u{feff}A1\r\nB2\n", u16::to_le_bytes),
            utf16("\u{feff}A1\nB2\n", u16::to_be_bytes),
            utf16("A1\nB2\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes), "A1\nB2\n");
        }
    }
}
