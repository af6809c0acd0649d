//! The columns, keys or lines of a file from which nothing was read.

use super::BadInput;
use crate::text::{joined, quoted};

/// The most that a message names.
pub(super) const MAX_NAMED: usize = 10;

#[derive(Clone, Default)]
pub(super) struct Unused(Vec<String>);

impl Unused {
    pub fn add(&mut self, name: &str) {
        if self.0.len() < MAX_NAMED && !self.0.iter().any(|known| known == name) {
            self.0.push(name.into());
        }
    }

    pub fn warning(&self) -> Option<BadInput> {
        let names = joined(self.0.iter().map(|name| quoted(name)), ", ");
        (!self.0.is_empty()).then(|| BadInput::new(format!("nothing was read from {names}")))
    }
}
