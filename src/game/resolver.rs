//! Turns the strategies and entrants that a user wrote into checked descriptions of them.

use std::collections::{BTreeMap, HashSet};

use super::entrant::PlacerKind;
use super::{Dealer, Entrant, OWN, placers};
use crate::board::Rules;
use crate::bot::{self, BotSettings, Submission};
use crate::fleet::Placer;
use crate::strategy::{Catalog, Entry, Spec, StrategyConfig, StrategyError, Written};
use crate::text::{joined, nearest, quoted};

/// Every pair has a histogram, so memory grows with the square of this.
const MAX_STRATEGIES: usize = 100;

/// The values that `{name}` takes in turn.
#[derive(Clone, Debug)]
pub(crate) struct ParameterList {
    pub name: String,
    pub values: Vec<String>,
}

/// Looks names up in a catalog, for one set of rules.
pub(crate) struct Resolver<'a> {
    pub catalog: &'a Catalog,
    pub rules: &'a Rules,
    pub bots: BotSettings,
}

/// A strategy, with the list values that were put into it.
type Variant = (Written, BTreeMap<String, String>);

impl<'a> Resolver<'a> {
    pub fn new(catalog: &'a Catalog, rules: &'a Rules, bots: BotSettings) -> Self {
        Self { catalog, rules, bots }
    }

    /// Reads `[LABEL=]NAME[:ARGUMENTS]`.
    pub fn strategy(&self, text: &str) -> Result<StrategyConfig, StrategyError> {
        let spec = Spec::parse(text)?;
        // A program may have given this name to a strategy of its own before it meant a submission.
        let is_taken = spec.name == bot::SUBMISSION && self.catalog.find(spec.name).is_ok();
        let bot = if is_taken { None } else { bot::entry(&spec, &self.bots) };
        let (entry, parameters) = match bot {
            Some(entry) => (entry?, BTreeMap::new()),
            None => {
                let entry =
                    self.catalog.find(spec.name).map_err(|error| self.unknown(text, error))?;
                (entry.clone(), spec.parameters(entry)?)
            }
        };
        StrategyConfig::new(&spec, entry, parameters, self.rules)
    }

    /// Explains a placer or an entrant that was given where a strategy belongs. Any other `error` stays.
    fn unknown(&self, text: &str, error: StrategyError) -> StrategyError {
        if let Some(placer) = placers(self.catalog).iter().find(|placer| placer.name == text) {
            let place = if placer.needs_match { "" } else { "with --placer, or " };
            return StrategyError::new(format!(
                "{} is a placer, which only hides ships; give it {place}in a match as {}. The \
                 strategies are {}",
                quoted(text),
                quoted(&format!("{text}/STRATEGY")),
                joined(self.catalog.names(), ", "),
            ));
        }
        let Ok((Some(placer), strategy)) = split_entrant(text) else { return error };
        let text = quoted(text);
        let strategy = quoted(strategy);
        match self.placer(placer) {
            Ok((PlacerKind::Random, _)) => StrategyError::new(format!(
                "{text} names a placer too, as only the entrant of a match may; give the strategy as \
                 {strategy}, and the placer with --placer"
            )),
            Ok(_) => StrategyError::new(format!(
                "{text} names a placer that plays only in a match; use tournament, or give just \
                 {strategy}"
            )),
            Err(_) => error,
        }
    }

    /// The strategies of one run, with a copy for each value of each list, and no two of one name.
    pub fn strategies(
        &self,
        strategies: &[Written],
        lists: &[ParameterList],
    ) -> Result<Vec<StrategyConfig>, StrategyError> {
        let mut variants: Vec<Variant> =
            strategies.iter().map(|written| (written.clone(), BTreeMap::new())).collect();
        for list in lists {
            variants = list.expand(variants)?;
        }
        if !(1..=MAX_STRATEGIES).contains(&variants.len()) {
            return Err(too_many());
        }
        let mut taken = HashSet::new();
        let named = |(written, values): Variant| {
            let mut config = self.strategy(&written.text)?;
            config.parameters.extend(values);
            config.name = unique_name(written.name()?, &mut taken);
            Ok(config)
        };
        variants.into_iter().map(named).collect()
    }

    /// Reads each text as `[LABEL=][PLACER/]STRATEGY`. `default_placer` is for those that name none.
    pub fn entrants(
        &self,
        list: &[Written],
        default_placer: &str,
    ) -> Result<Vec<Entrant>, StrategyError> {
        self.placer(default_placer)?;
        let mut taken = HashSet::new();
        let mut entrants = Vec::new();
        for written in list {
            let (placer, strategy) = split_entrant(&written.text)?;
            let placer = placer.unwrap_or(default_placer);
            self.placer(placer)?;
            let mut config = self.strategy(strategy)?;
            config.name = unique_name(written.name()?, &mut taken);
            entrants.push(self.entrant(config, placer, &entrants)?);
        }
        Ok(entrants)
    }

    /// Gives a strategy the placer of this name. Making a dealer can take a second, so it shares one
    /// with any of the `others` that has the same.
    pub fn entrant(
        &self,
        config: StrategyConfig,
        placer: &str,
        others: &[Entrant],
    ) -> Result<Entrant, StrategyError> {
        let (placer, dealt_by) = self.placer(placer)?;
        self.check(&placer, &config)?;
        let mut dealers = others.iter().map(|other| &other.dealer);
        let dealer = match dealers.find(|dealer| dealer.fleets().name() == dealt_by.name()) {
            Some(dealer) => dealer.clone(),
            None => Dealer::new(self.rules, dealt_by, 0).map_err(|error| match placer {
                PlacerKind::Random => error,
                // Its substitute fleets are uniform, whatever the default placer is.
                _ => error.without_other_placer(),
            })?,
        };
        Ok(Entrant { config: config.in_match(), placer, dealer })
    }

    /// The entrant for a submission that has been built. `path` names it in results.
    pub fn submission(
        &self,
        path: &str,
        built: Entry,
        placer: &str,
        others: &[Entrant],
    ) -> Result<Entrant, StrategyError> {
        let text = format!("{}:{path}", bot::SUBMISSION);
        let config = StrategyConfig::new(&Spec::parse(&text)?, built, BTreeMap::new(), self.rules)?;
        self.entrant(config, placer, others)
    }

    /// Finds the placer of this name, in any letter case. Also returns the random placer for its
    /// entrant's dealer: itself, or else `Uniform`.
    fn placer(&self, name: &str) -> Result<(PlacerKind, Placer), StrategyError> {
        let known = placers(self.catalog);
        if let Some(placer) = known.iter().find(|placer| placer.is_named(name)) {
            return Ok((placer.kind.clone(), placer.dealt_by));
        }
        let names = || known.iter().map(|placer| placer.name.as_str());
        if self.catalog.find(name).is_ok() {
            return Err(StrategyError::new(format!(
                "{} is a strategy, and the placer comes first, as in {}. The placers are {}",
                quoted(name),
                quoted(&format!("uniform/{name}")),
                joined(names(), ", "),
            )));
        }
        let guess = nearest(name, names())
            .map_or(".".into(), |nearest| format!("; did you mean '{nearest}'?"));
        Err(StrategyError::new(format!(
            "no placer is named {}{guess} The choices are {}. A bot is written as in \
             'exec:python3 bots/mine.py'",
            quoted(name),
            joined(names(), ", "),
        )))
    }

    /// Lets the placer refuse before any game is played.
    fn check(&self, placer: &PlacerKind, config: &StrategyConfig) -> Result<(), StrategyError> {
        match placer {
            PlacerKind::Hider(entry) => {
                entry.build(self.rules).map(drop).map_err(|error| error.context(&entry.name))
            }
            PlacerKind::Own if !config.is_bot && !config.entry.is_embedded => {
                Err(StrategyError::new(format!(
                    "the placer {OWN} is for a bot that hides its own fleet, and {} is no bot; give it \
                 another, as in {}",
                    quoted(&config.strategy),
                    quoted(&format!("uniform/{}", config.strategy)),
                )))
            }
            PlacerKind::Own | PlacerKind::Random => Ok(()),
        }
    }
}

/// The placer of a submission. Its manifest may choose one only if the contest's is [`OWN`].
pub(crate) fn placer_in_contest<'a>(submission: &'a Submission, contests: &'a str) -> &'a str {
    submission.placer().filter(|_| contests.eq_ignore_ascii_case(OWN)).unwrap_or(contests)
}

/// The placer that an entrant's text names, if any, and its strategy.
pub(crate) fn split_entrant(text: &str) -> Result<(Option<&str>, &str), StrategyError> {
    let unlabelled = Spec::parse(text)?.strategy;
    Ok(match unlabelled.split_once('/').filter(|(placer, _)| !placer.contains(':')) {
        Some((placer, strategy)) => (Some(placer.trim()), strategy.trim()),
        None => (None, unlabelled),
    })
}

impl ParameterList {
    fn expand(&self, variants: Vec<Variant>) -> Result<Vec<Variant>, StrategyError> {
        let placeholder = format!("{{{}}}", self.name);
        if !variants.iter().any(|(written, _)| written.text.contains(&placeholder)) {
            return Err(StrategyError::new(format!(
                "no strategy contains {placeholder}; put it where the values belong, as in \
                 'hunt:lattice={placeholder}'"
            )));
        }
        if self.values.is_empty() {
            return Err(StrategyError::new(format!("{placeholder} has no values; give it some")));
        }
        let mut expanded = Vec::new();
        for (written, values) in variants {
            if !written.text.contains(&placeholder) {
                expanded.push((written, values));
                continue;
            }
            for value in &self.values {
                let mut values = values.clone();
                values.insert(self.name.clone(), value.clone());
                let label = written.label.as_ref().map(|label| label.replace(&placeholder, value));
                let text = written.text.replace(&placeholder, value);
                expanded.push((Written { label, text }, values));
            }
            if expanded.len() > MAX_STRATEGIES {
                return Err(too_many());
            }
        }
        Ok(expanded)
    }
}

/// Takes `base`, or else the first of `base#2`, `base#3`... that is free.
pub(crate) fn unique_name(base: &str, taken: &mut HashSet<String>) -> String {
    let mut name = base.to_owned();
    let mut repeat = 1;
    while !taken.insert(name.clone()) {
        repeat += 1;
        name = format!("{base}#{repeat}");
    }
    name
}

fn too_many() -> StrategyError {
    StrategyError::new(format!("a run takes 1 to {MAX_STRATEGIES} strategies; split a larger one"))
}
