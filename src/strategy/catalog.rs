//! The strategies that a name can refer to.

use super::{Entry, StrategyError};
use crate::text::{joined, nearest, quoted};

/// A list of strategies. `Catalog::default()` holds the built-in ones.
///
/// ```
/// let catalog = battleship_lab::Catalog::default();
/// assert!(catalog.names().any(|name| name == "density"));
/// ```
#[derive(Clone, Debug)]
pub struct Catalog {
    entries: Vec<Entry>,
}

impl Catalog {
    pub(crate) fn of(entries: Vec<Entry>) -> Self {
        Self { entries }
    }

    /// Adds a strategy. It replaces one of the same name, so a new built-in cannot displace yours.
    #[must_use]
    pub fn with(mut self, entry: Entry) -> Self {
        self.entries.retain(|listed| listed.name != entry.name);
        self.entries.push(entry);
        self
    }

    /// The strategies' names, in the order listed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Entry, StrategyError> {
        self.entries.iter().find(|entry| entry.name == name).ok_or_else(|| {
            let guess = nearest(name, self.names())
                .map_or(".".into(), |nearest| format!("; did you mean '{nearest}'?"));
            StrategyError::new(format!(
                "no strategy is named {}{guess} The choices are {}, or a bot such as 'exec:python3 bot.py'",
                quoted(name),
                joined(self.names(), ", "),
            ))
        })
    }
}
