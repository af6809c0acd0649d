//! Searches for the fleets that cost a shooter most, knowing only what each one cost.
//!
//! Several populations evolve apart, and later merge. In each generation, members have children that
//! differ from them by a move or two, and the hardest survive.
//!
//! A shooter that uses randomness gives noisy scores. So each fleet has an estimated cost with a
//! variance, which every score updates by Bayes' rule. A child's estimate begins from its parent's,
//! so a single score is enough to rank it, and only survivors are scored again. A race among the
//! last survivors ends the search.

mod moves;

use rustc_hash::FxHashSet;

use self::moves::{Move, Mover};
use super::Fleets;
use crate::board::{Layout, Symmetry};
use crate::rng::{Purpose, Rng};

const POPULATIONS: usize = 4;
/// Populations merge in pairs each time this share of the evolution has passed.
const MERGE_EVERY: f64 = 1.0 / 6.0;
/// A population has one child a generation for this many scores of the budget, within these limits.
const SCORES_PER_CHILD: u64 = 400;
const FEWEST_CHILDREN: u64 = 8;
const MOST_CHILDREN: u64 = 4000;
/// One move in this many is followed by another.
const FURTHER_MOVE: usize = 5;
/// The draws in search of a child that is new.
const TRIES: usize = 30;
/// The most fleets to remember as tried.
const MAX_TRIED: usize = 1 << 20;
/// A long race asks for this many scores at a time, to bound its memory.
const SCORES_AT_ONCE: usize = 1 << 16;
/// What a child inherits counts for at most this many games.
const INHERITED_GAMES: f64 = 256.0;
/// The share of a noisy search that goes to its race, and how many run for each that is wanted.
const RACE_SHARE: f64 = 0.2;
const RUNNERS_PER_WINNER: usize = 8;

/// Plays each fleet once in every view, and gives its mean shots, or `None` if the shooter failed.
/// It returns fewer scores than fleets to end the search.
pub(crate) type Judge<'a> = dyn FnMut(&[Layout]) -> Vec<Option<f64>> + 'a;

/// A fleet, with an estimate of its cost.
#[derive(Clone)]
struct Candidate {
    layout: Layout,
    mean: f64,
    variance: f64,
}

impl Candidate {
    /// `noise` is the variance of the score.
    fn update(&mut self, score: f64, noise: f64) {
        let gain = if noise > 0.0 { self.variance / (self.variance + noise) } else { 1.0 };
        self.mean = (1.0 - gain) * self.mean + gain * score;
        self.variance *= 1.0 - gain;
    }
}

/// How scores vary, as measured on the first fleets.
#[derive(Clone, Copy, Default)]
struct Spread {
    mean: f64,
    /// The variance of the fleets' true costs.
    between: f64,
    /// The variance of one fleet's scores.
    noise: f64,
    /// The variance of the change in cost that a move makes.
    step: f64,
}

pub(crate) struct FleetSearch<'a> {
    /// Uniform fleets, to begin from.
    fleets: &'a Fleets,
    /// Other fleets to begin from.
    known: Vec<Layout>,
    views: &'a [Symmetry],
    mover: Mover,
    rng: Rng,
    /// The scores that may still be asked for.
    budget: u64,
    /// The scores that each of the first fleets gets: two, unless there is known to be no noise.
    first_scores: usize,
    spread: Spread,
    /// Each has its hardest fleet first.
    populations: Vec<Vec<Candidate>>,
    /// The canonical forms of the fleets that no child may repeat.
    tried: FxHashSet<Layout>,
}

impl<'a> FleetSearch<'a> {
    /// A search that asks for at most `budget` scores. Fleets that `views` map onto each other
    /// count as one.
    pub fn new(fleets: &'a Fleets, views: &'a [Symmetry], seed: u64, budget: u64) -> Self {
        Self {
            fleets,
            known: Vec::new(),
            views,
            mover: Mover::new(fleets.rules()),
            rng: Rng::stream(seed, 0, Purpose::Search),
            budget,
            first_scores: 2,
            spread: Spread::default(),
            populations: Vec::new(),
            tried: FxHashSet::default(),
        }
    }

    /// For a shooter that is known to use no chance.
    pub fn deterministic(self) -> Self {
        Self { first_scores: 1, ..self }
    }

    /// Evolves from these fleets too. The budget must have far more scores than there are fleets.
    #[cfg(feature = "train")]
    pub fn beginning_with(self, known: Vec<Layout>) -> Self {
        Self { known, ..self }
    }

    /// The hardest of just these fleets. The budget must have two scores for each.
    pub fn choose(mut self, among: &[Layout], wanted: usize, judge: &mut Judge) -> Vec<Layout> {
        self.populate(among, 1, judge);
        self.race(wanted, judge)
    }

    /// The hardest fleets that evolution finds, at most `wanted`, and the hardest first.
    pub fn evolve(mut self, wanted: usize, judge: &mut Judge) -> Vec<Layout> {
        let children = (self.budget / SCORES_PER_CHILD).clamp(FEWEST_CHILDREN, MOST_CHILDREN);
        let survivors = (children as usize / 2).max(wanted);
        let count = (POPULATIONS as u64 * children).min(self.budget / 2);
        let mut founders = std::mem::take(&mut self.known);
        founders.extend((0..count).filter_map(|_| self.stranger()));
        self.populate(&founders, POPULATIONS, judge);

        let is_noisy = self.spread.noise > 0.0;
        let at_start = self.budget;
        let for_race = if is_noisy { (RACE_SHARE * at_start as f64) as u64 } else { 0 };
        while self.budget > for_race {
            let progress = (at_start - self.budget) as f64 / (at_start - for_race) as f64;
            self.merge(POPULATIONS >> (progress / MERGE_EVERY) as u32);
            let before = self.budget;
            for index in 0..self.populations.len() {
                self.breed(index, children.min(self.budget), survivors, judge);
                self.score_again(index, self.repeats(children).min(self.budget), judge);
            }
            if self.budget == before {
                break;
            }
            // A noisy score may have lost a hard fleet its place, so let it be tried again.
            if is_noisy || self.tried.len() > MAX_TRIED {
                let living = self.populations.iter().flatten();
                self.tried = living.map(|each| each.layout.clone()).collect();
            }
        }
        self.merge(1);
        self.populations[0].truncate(RUNNERS_PER_WINNER * wanted);
        self.race(wanted, judge)
    }

    /// Scores the first fleets, measures how scores vary, and deals them out into populations.
    fn populate(&mut self, founders: &[Layout], count: usize, judge: &mut Judge) {
        let repeated =
            founders.iter().flat_map(|each| std::iter::repeat_n(each, self.first_scores));
        let scores = self.score(&Vec::from_iter(repeated.cloned()), judge);
        let mut scored = Vec::new();
        for (layout, scores) in founders.iter().zip(scores.chunks(self.first_scores)) {
            scored.extend(scores[0].zip(scores[scores.len() - 1]).map(|pair| (layout, pair)));
        }
        self.spread = self.spread_of(&Vec::from_iter(scored.iter().map(|each| each.1)));
        self.populations = vec![Vec::new(); count];
        for (index, (layout, (one, other))) in scored.into_iter().enumerate() {
            let mut founder = self.unknown(layout.clone());
            founder.update((one + other) / 2.0, self.spread.noise / 2.0);
            self.populations[index % count].push(founder);
        }
        for population in &mut self.populations {
            rank(population);
        }
    }

    fn spread_of(&self, pairs: &[(f64, f64)]) -> Spread {
        let average = |term: &dyn Fn(f64, f64) -> f64| {
            pairs.iter().map(|&(one, other)| term(one, other)).sum::<f64>()
                / pairs.len().max(1) as f64
        };
        let mean = average(&|one, other| (one + other) / 2.0);
        let noise = average(&|one, other| (one - other) * (one - other) / 2.0);
        let between = average(&|one, other| (one - mean) * (other - mean));
        let least = noise * self.views.len() as f64 / INHERITED_GAMES;
        // A move replaces one ship's share of the cost with another.
        let step = 2.0 * between / self.fleets.rules().fleet().len() as f64;
        Spread { mean, between: between.max(least), noise, step: step.max(least) }
    }

    /// Gives a population children, and keeps the hardest of both generations.
    fn breed(&mut self, population: usize, count: u64, survivors: usize, judge: &mut Judge) {
        let children: Vec<Candidate> = (0..count).filter_map(|_| self.child(population)).collect();
        let layouts: Vec<Layout> = children.iter().map(|child| child.layout.clone()).collect();
        let scores = self.score(&layouts, judge);
        let members = &mut self.populations[population];
        for (mut child, score) in children.into_iter().zip(scores) {
            if let Some(score) = score {
                child.update(score, self.spread.noise);
                members.push(child);
            }
        }
        rank(members);
        members.truncate(survivors);
    }

    /// An untried variation of a member of this population, or failing that a stranger.
    fn child(&mut self, population: usize) -> Option<Candidate> {
        for _ in 0..TRIES {
            let members = &self.populations[population];
            let Some(parent) = self.rng.choose(members) else { break };
            let mate = &self.rng.choose(members)?.layout;
            let mut layout = parent.layout.clone();
            loop {
                let kind = *self.rng.choose(&Move::ALL)?;
                layout = self.mover.apply(kind, &layout, mate, &mut self.rng).unwrap_or(layout);
                if self.rng.below(FURTHER_MOVE) > 0 {
                    break;
                }
            }
            let layout = Symmetry::canonical(self.views, &layout);
            if self.tried.insert(layout.clone()) {
                // Most changes make a hard fleet easier.
                let mean = parent.mean - self.spread.step.sqrt() / 2.0;
                return Some(Candidate {
                    layout,
                    mean,
                    variance: parent.variance + self.spread.step,
                });
            }
        }
        self.stranger().map(|layout| self.unknown(layout))
    }

    /// An untried fleet, drawn at random.
    fn stranger(&mut self) -> Option<Layout> {
        for _ in 0..TRIES {
            let drawn = self.fleets.layout(self.rng.next_u64(), 0);
            let layout = Symmetry::canonical(self.views, &drawn);
            if self.tried.insert(layout.clone()) {
                return Some(layout);
            }
        }
        None
    }

    fn unknown(&self, layout: Layout) -> Candidate {
        Candidate { layout, mean: self.spread.mean, variance: self.spread.between }
    }

    /// The scores that survivors get for this many children: none without noise, and half as many
    /// again when noise drowns the effect of a move.
    fn repeats(&self, children: u64) -> u64 {
        let Spread { noise, step, .. } = self.spread;
        if noise > 0.0 { (1.5 * children as f64 * noise / (noise + step)) as u64 } else { 0 }
    }

    /// Spends this many scores on a population's members in turn, the hardest first.
    fn score_again(&mut self, population: usize, count: u64, judge: &mut Judge) {
        let size = self.populations[population].len();
        let mut turns = (0..size).cycle().take(count as usize).peekable();
        while turns.peek().is_some() && self.budget > 0 {
            let indices: Vec<usize> = turns.by_ref().take(SCORES_AT_ONCE).collect();
            let members = &self.populations[population];
            let layouts =
                Vec::from_iter(indices.iter().map(|&index| members[index].layout.clone()));
            for (index, score) in indices.into_iter().zip(self.score(&layouts, judge)) {
                if let Some(score) = score {
                    self.populations[population][index].update(score, self.spread.noise);
                }
            }
        }
        rank(&mut self.populations[population]);
    }

    /// Spends the rest of the budget on the one population, and halves it until `wanted` are left.
    fn race(mut self, wanted: usize, judge: &mut Judge) -> Vec<Layout> {
        while self.populations[0].len() > wanted {
            let runners = self.populations[0].len();
            if self.spread.noise > 0.0 {
                let heats = runners.div_ceil(wanted).next_power_of_two().ilog2();
                self.score_again(0, self.budget / u64::from(heats), judge);
            }
            self.populations[0].truncate(runners.div_ceil(2).max(wanted));
        }
        self.populations.concat().into_iter().map(|winner| winner.layout).collect()
    }

    /// Joins populations until at most this many are left, but at least one.
    fn merge(&mut self, count: usize) {
        let count = count.max(1);
        let extra = self.populations.split_off(count.min(self.populations.len()));
        for (index, members) in extra.into_iter().enumerate() {
            self.populations[index % count].extend(members);
            rank(&mut self.populations[index % count]);
        }
    }

    /// One score for each fleet. If the judge ends the search, the budget is spent.
    fn score(&mut self, layouts: &[Layout], judge: &mut Judge) -> Vec<Option<f64>> {
        self.budget -= layouts.len() as u64;
        let mut scores = judge(layouts);
        if scores.len() < layouts.len() {
            self.budget = 0;
            scores.resize(layouts.len(), None);
        }
        scores
    }
}

fn rank(members: &mut [Candidate]) {
    members.sort_by(|one, other| other.mean.total_cmp(&one.mean));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;
    use crate::fleet::Placer;

    /// A made-up cost, which is highest when every ship starts near the last row and column.
    fn cost(layout: &Layout) -> f64 {
        layout.ships().iter().map(|ship| (ship.start().row() + ship.start().column()) as f64).sum()
    }

    #[test]
    fn a_search_finds_the_top_through_noise_and_keeps_to_its_budget() {
        let rules = Rules::new(6, 6, &[3, 2]).unwrap();
        let every = Fleets::exhaustive(&rules).unwrap();
        let costs = (0..every.games().unwrap()).map(|game| cost(&every.layout(0, game)));
        let highest = costs.fold(0.0, f64::max);
        let fleets = Fleets::drawn(&rules, Placer::Uniform).unwrap();
        let views = &Symmetry::all(&rules)[..1];
        for (noise, budget) in [(1, 600), (20, 6000)] {
            let mut rng = Rng::new(1);
            let mut spent = 0;
            let mut judge = |layouts: &[Layout]| {
                spent += layouts.len() as u64;
                layouts.iter().map(|layout| Some(cost(layout) + rng.below(noise) as f64)).collect()
            };
            let found = FleetSearch::new(&fleets, views, 1, budget).evolve(3, &mut judge);
            assert_eq!((found.len(), cost(&found[0])), (3, highest));
            assert!(spent <= budget);
        }
    }

    #[test]
    fn a_search_ends_when_fleets_run_out_or_all_fail() {
        let rules = Rules::new(3, 1, &[2]).unwrap();
        let fleets = Fleets::drawn(&rules, Placer::Uniform).unwrap();
        let views = &Symmetry::all(&rules)[..1];
        for (score, count) in [(Some(1.0), 2), (None, 0)] {
            let search = FleetSearch::new(&fleets, views, 1, 1 << 30);
            assert_eq!(search.evolve(5, &mut |layouts| vec![score; layouts.len()]).len(), count);
        }
    }
}
