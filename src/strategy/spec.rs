//! Strategies as users write them: `[LABEL=]NAME[:ARGUMENTS]`.

use std::collections::BTreeMap;

use super::{Entry, GameLoop, Setup, StrategyError};
use crate::board::Rules;
use crate::text::{joined, quoted};

/// A strategy or an entrant as a user gave it.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    /// A label that was given apart from the text, and so may hold any character.
    pub label: Option<String>,
    pub text: String,
}

impl Written {
    pub fn labelled(label: &str, text: &str) -> Self {
        Self { label: Some(label.into()), text: text.into() }
    }

    /// Its name in results, before any number that tells it from a namesake.
    pub fn name(&self) -> Result<&str, StrategyError> {
        let spec = Spec::parse(&self.text)?;
        let label = self.label.as_deref().filter(|label| !label.trim().is_empty());
        Ok(label.or(spec.label).unwrap_or(spec.strategy))
    }
}

impl From<&str> for Written {
    fn from(text: &str) -> Self {
        Self { label: None, text: text.into() }
    }
}

/// A strategy's text, cut into its parts.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Spec<'a> {
    pub label: Option<&'a str>,
    /// All that follows the label.
    pub strategy: &'a str,
    pub name: &'a str,
    pub arguments: &'a str,
}

impl<'a> Spec<'a> {
    pub fn parse(text: &'a str) -> Result<Self, StrategyError> {
        let labelled = text.split_once('=').filter(|(label, _)| !label.contains(':'));
        let (label, strategy) = match labelled {
            Some((label, strategy)) => (Some(label.trim()), strategy.trim()),
            None => (None, text.trim()),
        };
        if label == Some("") {
            let text = quoted(text);
            return Err(StrategyError::new(format!("{text} needs a label before its '='")));
        }
        let (name, arguments) = strategy.split_once(':').unwrap_or((strategy, ""));
        Ok(Self { label, strategy, name, arguments })
    }

    /// Returns true if its arguments are a bot's command.
    pub fn is_command(&self) -> bool {
        ["exec", "hackerrank"].contains(&self.name)
    }

    /// Reads the arguments as `key=value,key=value`, for keys that `entry` declares.
    pub fn parameters(&self, entry: &Entry) -> Result<BTreeMap<String, String>, StrategyError> {
        let refuse = |problem| Err(StrategyError::new(format!("{}: {problem}", entry.name)));
        let mut values = BTreeMap::new();
        for setting in self.arguments.split(',').filter(|setting| !setting.trim().is_empty()) {
            let Some((key, value)) = setting.split_once('=') else {
                return refuse(format!("write a parameter as key=value, not {}", quoted(setting)));
            };
            let key = key.trim();
            if !entry.parameters.iter().any(|parameter| parameter.name == key) {
                let known = joined(entry.parameters.iter().map(|known| &known.name), ", ");
                let known = if known.is_empty() { "none" } else { &known };
                return refuse(format!("there is no parameter {}; it takes {known}", quoted(key)));
            }
            if values.insert(key.to_owned(), value.trim().to_owned()).is_some() {
                return refuse(format!("{key} is set twice; keep one"));
            }
        }
        Ok(values)
    }
}

/// A strategy with its name and parameters settled, which each thread builds for itself.
#[derive(Clone, Debug)]
pub(crate) struct StrategyConfig {
    /// Its name in results: its label, if it has one.
    pub name: String,
    /// The text that names it, without the label.
    pub strategy: String,
    /// The parameters that the user set.
    pub parameters: BTreeMap<String, String>,
    pub entry: Entry,
    pub is_bot: bool,
    setup: Setup,
}

impl StrategyConfig {
    /// Builds the strategy once, so that it can refuse before any game is played.
    pub fn new(
        spec: &Spec<'_>,
        entry: Entry,
        parameters: BTreeMap<String, String>,
        rules: &Rules,
    ) -> Result<Self, StrategyError> {
        let defaults = entry.parameters.iter().map(|p| (p.name.clone(), p.default.clone()));
        let values = defaults.chain(parameters.clone()).collect();
        let config = Self {
            name: spec.label.unwrap_or(spec.strategy).into(),
            strategy: spec.strategy.into(),
            parameters,
            is_bot: entry.is_bot,
            entry,
            setup: Setup { rules: rules.clone(), values, instances: 1, is_match: false },
        };
        match config.build(1) {
            Ok(_) => Ok(config),
            Err(error) => Err(error.context(&config.entry.name)),
        }
    }

    /// Tells the strategy that an opponent will watch its play over several games.
    pub fn in_match(mut self) -> Self {
        self.setup.is_match = true;
        self.entry.deterministic &= !self.entry.draws_in_match;
        self
    }

    pub fn rules(&self) -> &Rules {
        &self.setup.rules
    }

    /// Builds the strategy, as one of this many that exist at once.
    pub fn build(&self, instances: usize) -> Result<Box<dyn GameLoop>, StrategyError> {
        (self.entry.construct)(&Setup { instances, ..self.setup.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_needs_its_equals_sign_before_any_colon() {
        let parts = |text| Spec::parse(text).map(|s| (s.label, s.name, s.arguments)).unwrap();
        assert_eq!(parts("hunt"), (None, "hunt", ""));
        assert_eq!(parts("hunt:lattice=2"), (None, "hunt", "lattice=2"));
        assert_eq!(parts("al=exec:bot --a=b:c"), (Some("al"), "exec", "bot --a=b:c"));
        assert!(Spec::parse("=hunt").is_err());
    }
}
