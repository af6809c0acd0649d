//! Turns the strategies that a user wrote into contestants.

use std::collections::{BTreeMap, HashSet};

use super::Shooter;
use crate::board::Rules;
use crate::bot::{self, Timeouts};
use crate::strategy::{Catalog, Spec, StrategyConfig, StrategyError};

/// Every pair has a histogram, so memory grows with the square of this.
const MAX_CONTESTANTS: usize = 100;

/// The values that `{name}` takes in turn.
pub(crate) struct ParameterList {
    pub name: String,
    pub values: Vec<String>,
}

pub(crate) struct Lineup<'a> {
    pub catalog: &'a Catalog,
    pub rules: &'a Rules,
    pub timeouts: Timeouts,
}

/// A strategy's text, with the list values that were put into it.
type Variant = (String, BTreeMap<String, String>);

impl<'a> Lineup<'a> {
    pub fn new(catalog: &'a Catalog, rules: &'a Rules) -> Self {
        Self { catalog, rules, timeouts: Timeouts::default() }
    }

    pub fn shooter(&self, text: &str) -> Result<Shooter, StrategyError> {
        Shooter::of(&self.one(text)?, 1)
    }

    pub fn one(&self, text: &str) -> Result<StrategyConfig, StrategyError> {
        let spec = Spec::parse(text)?;
        let (entry, parameters) = match bot::entry(&spec, self.timeouts.clone()) {
            Some(entry) => (entry?, BTreeMap::new()),
            None => {
                let entry = self.catalog.find(spec.name)?;
                (entry.clone(), spec.parameters(entry)?)
            }
        };
        StrategyConfig::new(&spec, entry, parameters, self.rules)
    }

    pub fn all(
        &self,
        texts: &[String],
        lists: &[ParameterList],
    ) -> Result<Vec<StrategyConfig>, StrategyError> {
        let mut variants: Vec<Variant> =
            texts.iter().map(|t| (t.clone(), BTreeMap::new())).collect();
        for list in lists {
            variants = list.expand(variants)?;
        }
        if !(1..=MAX_CONTESTANTS).contains(&variants.len()) {
            return Err(too_many());
        }
        let mut taken = HashSet::new();
        let named = |(text, values): Variant| {
            let mut contestant = self.one(&text)?;
            contestant.parameters.extend(values);
            contestant.name = unique_name(&contestant.name, &mut taken);
            Ok(contestant)
        };
        variants.into_iter().map(named).collect()
    }
}

impl ParameterList {
    fn expand(&self, variants: Vec<Variant>) -> Result<Vec<Variant>, StrategyError> {
        let placeholder = format!("{{{}}}", self.name);
        if !variants.iter().any(|(text, _)| text.contains(&placeholder)) {
            return Err(StrategyError::new(format!(
                "no strategy contains {placeholder}; put it where the values belong, as in \
                 'hunt:lattice={placeholder}'"
            )));
        }
        let mut expanded = Vec::new();
        for (text, values) in variants {
            if !text.contains(&placeholder) {
                expanded.push((text, values));
                continue;
            }
            for value in &self.values {
                let mut values = values.clone();
                values.insert(self.name.clone(), value.clone());
                expanded.push((text.replace(&placeholder, value), values));
            }
            if expanded.len() > MAX_CONTESTANTS {
                return Err(too_many());
            }
        }
        Ok(expanded)
    }
}

/// Takes `base`, or else the first of `base#2`, `base#3`... that is free.
pub(super) fn unique_name(base: &str, taken: &mut HashSet<String>) -> String {
    let mut name = base.to_owned();
    let mut repeat = 1;
    while !taken.insert(name.clone()) {
        repeat += 1;
        name = format!("{base}#{repeat}");
    }
    name
}

fn too_many() -> StrategyError {
    StrategyError::new(format!("a run takes 1 to {MAX_CONTESTANTS} strategies; split a larger one"))
}
