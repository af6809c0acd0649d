//! What is wrong with the contents of a file.

use thiserror::Error;

use crate::board::{LayoutError, NotationError, Remedied, Remedy, RulesError};

/// Text that cannot be read as what it should be.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{cause}")]
pub(crate) struct BadInput {
    cause: String,
    remedy: Option<Remedy>,
}

/// Bad input, and its line, from 1.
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
        Self::new(error.to_string())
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

impl Remedied for BadInput {
    fn remedy(&self) -> Option<Remedy> {
        self.remedy.clone()
    }
}

impl Remedied for BadLine {
    fn remedy(&self) -> Option<Remedy> {
        self.cause.remedy()
    }
}
