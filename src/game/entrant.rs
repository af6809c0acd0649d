//! Players that both hide and shoot, as users write them: `[LABEL=][PLACER/]STRATEGY`.

use std::collections::{HashMap, HashSet};

use super::lineup::unique_name;
use super::{Dealer, Lineup};
use crate::fleet::{EVASIVE, Placer, evasive};
use crate::strategy::{HiderEntry, Spec, StrategyConfig, StrategyError};
use crate::text::{joined, nearest, quoted};

/// The placer of a bot that hides its own fleet.
pub(crate) const OWN: &str = "own";

/// A placer and a strategy, which each thread builds for itself as a [`Seat`](super::Seat).
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub name: String,
    pub placer: String,
    pub contestant: StrategyConfig,
    pub(super) hiding: Hiding,
    /// Its placer's fleets. If that placer can fail, the uniform ones that then stand in.
    pub(super) dealer: Dealer,
}

#[derive(Clone, Debug)]
pub(super) enum Hiding {
    Drawn(Placer),
    Built(HiderEntry),
    Own,
}

impl Entrant {
    /// One whose fleets are this dealer's, wherever they come from.
    pub fn dealt(contestant: StrategyConfig, dealer: Dealer) -> Self {
        Self {
            name: contestant.name.clone(),
            placer: dealer.fleets().name().into(),
            contestant: contestant.in_match(),
            hiding: Hiding::Drawn(dealer.fleets().placer().unwrap_or_default()),
            dealer,
        }
    }

    /// Whether it is told about each game.
    pub fn learns(&self) -> bool {
        self.contestant.entry.learns || !matches!(self.hiding, Hiding::Drawn(_))
    }

    /// Whether its strategy sees the board turned at random, and is kept from match to match.
    pub(super) fn is_memoryless(&self) -> bool {
        !self.contestant.entry.learns && !self.contestant.is_bot
    }
}

/// The placer that an entrant's text names, if any, and its strategy.
pub(crate) fn split_entrant(text: &str) -> Result<(Option<&str>, &str), StrategyError> {
    let unlabelled = Spec::parse(text)?.strategy;
    Ok(match unlabelled.split_once('/').filter(|(placer, _)| !placer.contains(':')) {
        Some((placer, strategy)) => (Some(placer.trim()), strategy.trim()),
        None => (None, unlabelled),
    })
}

impl Lineup<'_> {
    /// `default_placer` serves those that name none.
    pub fn entrants(
        &self,
        texts: &[String],
        default_placer: &str,
    ) -> Result<Vec<Entrant>, StrategyError> {
        self.hiding(default_placer)?;
        // Making a dealer can take a second.
        let mut dealers: HashMap<Placer, Dealer> = HashMap::new();
        let mut taken = HashSet::new();
        let mut entrants = Vec::new();
        for text in texts {
            let spec = Spec::parse(text)?;
            let (placer, strategy) = split_entrant(text)?;
            let (placer, hiding) = self.hiding(placer.unwrap_or(default_placer))?;
            let mut contestant = self.one(strategy)?.in_match();
            contestant.name = unique_name(spec.label.unwrap_or(spec.strategy), &mut taken);
            self.check(&hiding, &contestant)?;
            let drawn = if let Hiding::Drawn(placer) = hiding { placer } else { Placer::Uniform };
            let dealer = match dealers.get(&drawn) {
                Some(dealer) => dealer.clone(),
                None => Dealer::new(self.rules, drawn, 0)?,
            };
            dealers.insert(drawn, dealer.clone());
            let name = contestant.name.clone();
            entrants.push(Entrant { name, placer, contestant, hiding, dealer });
        }
        Ok(entrants)
    }

    /// The placer of this name, in any case, with its proper spelling.
    fn hiding(&self, name: &str) -> Result<(String, Hiding), StrategyError> {
        let mut known: Vec<(String, Hiding)> = Vec::new();
        for entry in self.catalog.hiders() {
            known.push((entry.name.clone(), Hiding::Built(entry.clone())));
        }
        known.extend(Placer::ALL.map(|placer| (placer.name().into(), Hiding::Drawn(placer))));
        known.push((EVASIVE.into(), Hiding::Built(evasive())));
        known.push((OWN.into(), Hiding::Own));
        if let Some(found) = known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Ok(found.clone());
        }
        let names = || known.iter().map(|(name, _)| name.as_str());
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
    fn check(&self, hiding: &Hiding, contestant: &StrategyConfig) -> Result<(), StrategyError> {
        match hiding {
            Hiding::Built(entry) => {
                entry.build(self.rules).map(drop).map_err(|error| error.after(&entry.name))
            }
            Hiding::Own if !contestant.is_bot => Err(StrategyError::new(format!(
                "the placer {OWN} is for a bot that hides its own fleet, and {} is no bot; give it \
                 another, as in {}",
                quoted(&contestant.strategy),
                quoted(&format!("uniform/{}", contestant.strategy)),
            ))),
            Hiding::Own | Hiding::Drawn(_) => Ok(()),
        }
    }
}
