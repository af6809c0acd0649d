//! The strategies that a name can refer to.

use super::{Entry, Hider, HiderEntry, StrategyError};
use crate::board::Rules;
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
    hiders: Vec<HiderEntry>,
}

impl Catalog {
    pub(crate) fn of(entries: Vec<Entry>) -> Self {
        Self { entries, hiders: Vec::new() }
    }

    /// Adds a strategy. It replaces one of the same name, so a new built-in cannot displace yours.
    #[must_use]
    pub fn with(mut self, entry: Entry) -> Self {
        self.entries.retain(|listed| listed.name != entry.name);
        self.entries.push(entry);
        self
    }

    /// Adds a placer for matches, where an entrant names it as `NAME/STRATEGY`. It takes the place
    /// of any other of that name. `construct` is called for each match, and may refuse the rules.
    #[must_use]
    pub fn with_placer<H: Hider + 'static>(
        mut self,
        name: &str,
        construct: impl Fn(&Rules) -> Result<H, StrategyError> + Send + Sync + 'static,
    ) -> Self {
        self.hiders.retain(|listed| listed.name != name);
        self.hiders.push(HiderEntry::new(name, construct));
        self
    }

    pub(crate) fn hiders(&self) -> &[HiderEntry] {
        &self.hiders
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
