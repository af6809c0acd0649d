//! A position as a user gives it: a grid of marks, a list of shots, or a grid and later shots.
//!
//! The counting code needs shots in order, and a grid has no order. So each way to *split* the
//! grid's sunk cells into ships becomes its own list of shots, and their odds are added up.

use std::collections::BTreeMap;
use std::sync::Arc;

use thiserror::Error;

use super::{Counter, Deductions, Odds, OddsCounter, OddsError, Work};
use crate::board::picture::Glyph;
use crate::board::{
    Announce, Answer, Cell, Grid, Notation, Observation, Rules, Ship, Shot, ShotError,
};

/// A user's position. A grid does not say which sunk cells make up which ship, so there may be
/// several interpretations. Each layout that fits the position fits exactly one of them.
#[derive(Clone)]
pub(crate) struct Position {
    /// Never empty. All have shots at the same cells.
    interpretations: Vec<Interpretation>,
    /// True if the position began as a grid.
    is_from_grid: bool,
    /// Each shot that the user gave, with the number of shots in the observation before it. That
    /// number does not include the hits that the shot implies.
    given: Vec<(Shot, usize)>,
    /// The hits that a sinking implied and the user has not given yet, each with its ship.
    implied: Vec<(Cell, Ship)>,
}

/// One way to read a position as a sequence of shots.
#[derive(Clone)]
pub(crate) struct Interpretation {
    pub seen: Observation,
    /// The splits of the grid's sunk cells into ships that lead to these same odds. `seen` has the
    /// first. Without a grid there is one, of no ships.
    pub splits: Arc<[Vec<Ship>]>,
}

/// The odds of a whole position.
pub(crate) struct PositionOdds<'a> {
    pub odds: Odds,
    /// The interpretation with the most layouts.
    pub likeliest: &'a Observation,
    /// In how many ways the grid's sunk cells split into ships, in the layouts that fit.
    pub splits: u128,
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub(crate) enum PositionError {
    #[error(
        "no layout fits the grid, in which a hit is a ship still afloat; mark every cell of a \
         sunk ship as sunk, and check the other marks"
    )]
    ImpossibleGrid,
    #[error("{}", .2.write(OddsError::Impossible(*.0, *.1)))]
    ImpossibleShot(usize, Shot, Notation),
    #[error(transparent)]
    Odds(#[from] OddsError),
}

impl Position {
    pub fn new(rules: &Rules) -> Self {
        Self::of(Observation::new(rules))
    }

    pub fn of(seen: Observation) -> Self {
        let given = seen.shots().iter().copied().zip(0..).collect();
        let interpretations = vec![Interpretation { seen, splits: Arc::new([Vec::new()]) }];
        Self { interpretations, is_from_grid: false, given, implied: Vec::new() }
    }

    /// Reads a grid. It has no order of shots, so where the rules announce sinkings, a cell marked
    /// as hit belongs to a ship that is still afloat.
    pub fn from_grid(rules: &Rules, glyphs: &Grid<Glyph>) -> Result<Self, SplitError> {
        let mut interpretations = Vec::new();
        for splits in splits(rules, glyphs)? {
            let mut seen = Observation::new(rules);
            for &ship in &splits[0] {
                push_with_hits(&mut seen, Shot::new(ship.end(), Answer::SunkShip(ship)));
            }
            for cell in rules.cells() {
                let answer = match glyphs[cell] {
                    Glyph::Miss => Answer::Miss,
                    Glyph::Hit | Glyph::MaybeSunk if seen.is_unshot(cell) => Answer::Hit,
                    _ => continue,
                };
                seen.push(Shot::new(cell, answer));
            }
            interpretations.push(Interpretation { seen, splits: splits.into() });
        }
        // Put a possible interpretation first, since advice without odds uses only the first.
        interpretations
            .sort_by_cached_key(|interpretation| Deductions::of(&interpretation.seen).is_none());
        Ok(Self { interpretations, is_from_grid: true, ..Self::new(rules) })
    }

    /// The first interpretation: shots in an order that could have led to this position.
    pub fn seen(&self) -> &Observation {
        &self.interpretations[0].seen
    }

    pub fn interpretations(&self) -> &[Interpretation] {
        &self.interpretations
    }

    pub fn is_from_grid(&self) -> bool {
        self.is_from_grid
    }

    /// The shots passed to [`record`](Self::record), without the grid's cells or any implied hits.
    pub fn given(&self) -> impl ExactSizeIterator<Item = Shot> {
        self.given.iter().map(|&(shot, _)| shot)
    }

    /// Adds a shot. An answer that names the sunk ship implies hits on that ship's other cells. The
    /// user may still give each of those hits afterwards.
    pub fn record(&mut self, shot: Shot) -> Result<(), ShotError> {
        let repeats = |&(cell, ship): &(Cell, Ship)| {
            cell == shot.cell() && [Answer::Hit, Answer::SunkShip(ship)].contains(&shot.answer())
        };
        let before = self.seen().shots().len();
        if let Some(index) = self.implied.iter().position(repeats) {
            self.implied.remove(index);
        } else {
            self.seen().check(shot.cell())?;
            for interpretation in &mut self.interpretations {
                push_with_hits(&mut interpretation.seen, shot);
            }
            if let Some(ship) = shot.answer().sunk_ship() {
                let hits = self.interpretations[0].seen.shots()[before..].iter().rev().skip(1);
                self.implied.extend(hits.map(|hit| (hit.cell(), ship)));
            }
        }
        self.given.push((shot, before));
        Ok(())
    }

    /// Takes back the last shot that was given, and the hits that it implied.
    pub fn pop(&mut self) -> Option<Shot> {
        let (shot, before) = self.given.pop()?;
        for interpretation in &mut self.interpretations {
            interpretation.seen = interpretation.seen.prefix(before);
        }
        self.implied.retain(|&(cell, _)| !self.interpretations[0].seen.is_unshot(cell));
        Some(shot)
    }

    /// Adds up the exact odds of all the interpretations.
    pub fn count(&self) -> Result<PositionOdds<'_>, PositionError> {
        let mut counter = OddsCounter::new(self.seen().rules());
        let mut total: Option<PositionOdds<'_>> = None;
        let mut most_layouts = 0;
        // The latest shot number at which an interpretation became impossible.
        let mut contradiction = 0;
        for Interpretation { seen, splits } in &self.interpretations {
            let ways = splits.len() as u128;
            let odds = match counter.odds(seen) {
                Ok(odds) => odds,
                Err(OddsError::Impossible(number, _)) => {
                    contradiction = contradiction.max(number);
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            let total = total.get_or_insert_with(|| PositionOdds {
                odds: Odds::zero(seen.rules()),
                likeliest: seen,
                splits: 0,
            });
            total.odds.add(&odds, ways, seen)?;
            total.splits += ways;
            if odds.layouts() * ways > most_layouts {
                most_layouts = odds.layouts() * ways;
                total.likeliest = seen;
            }
        }
        total.ok_or_else(|| self.error_at(contradiction))
    }

    /// Blames the grid, or the given shot, from which the observation's shot `number` came. Shots
    /// are numbered from 1.
    fn error_at(&self, number: usize) -> PositionError {
        match self.given.partition_point(|&(_, before)| before < number) {
            0 => PositionError::ImpossibleGrid,
            given => PositionError::ImpossibleShot(
                given,
                self.given[given - 1].0,
                self.seen().rules().notation(),
            ),
        }
    }

    /// The answers that a shot at `cell` could get if it sinks a ship whose other cells are hits
    /// already. If `length` is given, the ship must have that length.
    pub fn sinkings(&self, cell: Cell, length: Option<usize>) -> Vec<Answer> {
        let seen = self.seen();
        let rules = seen.rules();
        let hits: Vec<Cell> = seen.hits().chain([cell]).collect();
        let mut answers = Vec::new();
        for ship in ships_within(rules, |each| hits.contains(&each)) {
            let answer = rules.announce().answer(ship, true);
            let has_length = length.is_none_or(|length| length == ship.length());
            if ship.contains(cell) && has_length && !answers.contains(&answer) {
                answers.push(answer);
            }
        }
        // An exact count is slow, so use it only if the quick test leaves more than one answer.
        answers.retain(|&answer| self.allows(cell, answer, |next| Deductions::of(next).is_some()));
        if answers.len() > 1 {
            let mut counter = Counter::new(rules, Counter::PER_SHOT);
            let mut fits = |next: &Observation| counter.count(next).map_or(true, |n| n.layouts > 0);
            answers.retain(|&answer| self.allows(cell, answer, &mut fits));
        }
        answers
    }

    /// Returns true if some interpretation still `fits` once this shot is added.
    fn allows(
        &self,
        cell: Cell,
        answer: Answer,
        mut fits: impl FnMut(&Observation) -> bool,
    ) -> bool {
        self.interpretations.iter().any(|interpretation| {
            let mut next = interpretation.seen.clone();
            next.record(Shot::new(cell, answer)).is_ok() && fits(&next)
        })
    }

    /// The same shots under rules that announce no sinking, for a user who may have left sinkings
    /// out. Returns `None` unless no sinking was given and yet the hits could make up a whole ship.
    pub fn with_sinkings_unannounced(&self) -> Option<Observation> {
        let seen = self.seen();
        let rules = seen.rules();
        if rules.announce() == Announce::None || !seen.shots().iter().all(|shot| shot.is_plain()) {
            return None;
        }
        let mut silent = Observation::new(&rules.clone().with_announce(Announce::None));
        for &shot in seen.shots() {
            silent.push(shot);
        }
        let deductions = Deductions::of(&silent)?;
        (deductions.afloat.len() < rules.fleet().len()).then_some(silent)
    }
}

/// The placements whose cells all pass a test, longest first.
fn ships_within(rules: &Rules, test: impl Fn(Cell) -> bool) -> Vec<Ship> {
    let placements = rules.kinds().flat_map(|(length, _)| rules.placements(length));
    placements.filter(|ship| ship.cells().all(&test)).collect()
}

/// Adds a shot at an unshot cell. If its answer names a sunk ship, first adds a hit on each other
/// unshot cell of that ship.
fn push_with_hits(seen: &mut Observation, shot: Shot) {
    if let Some(ship) = shot.answer().sunk_ship() {
        for cell in ship.cells() {
            if cell != shot.cell() && seen.is_unshot(cell) {
                seen.push(Shot::new(cell, Answer::Hit));
            }
        }
    }
    seen.push(shot);
}

/// The limit on a grid's interpretations, since each needs an exact count of its own.
const MAX_SPLITS: usize = 200;
/// The limit on the search for splits.
const STEPS: u64 = 5_000_000;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub(crate) enum SplitError {
    #[error(
        "the cells marked as sunk make no ships that the rules allow; mark every cell of a \
         sunk ship, and check the fleet"
    )]
    Impossible,
    #[error("the sunk cells split into ships in too many ways to count; give the shots in order")]
    TooMany,
}

/// Ways to split a grid's sunk cells into ships that use the same lengths and cover the same cells,
/// and so have the same odds.
type Splits = Vec<Vec<Ship>>;

/// Finds every split that the rules allow. Each ship covers at least one cell marked as sunk, and
/// may also cover cells marked as perhaps sunk.
fn splits(rules: &Rules, glyphs: &Grid<Glyph>) -> Result<Vec<Splits>, SplitError> {
    let may_be_sunk = |cell: Cell| matches!(glyphs[cell], Glyph::Sunk | Glyph::MaybeSunk);

    let mut splitter = Splitter {
        rules,
        candidates: ships_within(rules, may_be_sunk),
        found: BTreeMap::new(),
        work: Work(STEPS),
    };
    let sunk: Vec<Cell> = rules.cells().filter(|&cell| glyphs[cell] == Glyph::Sunk).collect();
    splitter.cover(&sunk, &mut Vec::new())?;
    if splitter.found.is_empty() {
        return Err(SplitError::Impossible);
    }
    Ok(splitter.found.into_values().collect())
}

struct Splitter<'a> {
    rules: &'a Rules,
    candidates: Vec<Ship>,
    /// The splits, keyed by the lengths that they leave afloat and the cells that they cover.
    found: BTreeMap<(Vec<usize>, Vec<Cell>), Splits>,
    work: Work,
}

impl Splitter<'_> {
    /// Records every way to cover `cells` by adding more ships to `ships`.
    fn cover(&mut self, cells: &[Cell], ships: &mut Vec<Ship>) -> Result<(), SplitError> {
        let steps = 1 + cells.len() + self.candidates.len();
        self.work.spend(steps as u64).map_err(|_| SplitError::TooMany)?;
        let Some(&first) = cells.first() else { return self.keep(ships) };
        for index in 0..self.candidates.len() {
            let ship = self.candidates[index];
            if ship.contains(first) && self.rules.check_placement(ship, ships).is_ok() {
                let rest: Vec<_> = cells.iter().copied().filter(|&at| !ship.contains(at)).collect();
                ships.push(ship);
                self.cover(&rest, ships)?;
                ships.pop();
            }
        }
        Ok(())
    }

    fn keep(&mut self, ships: &[Ship]) -> Result<(), SplitError> {
        let mut cells: Vec<Cell> = ships.iter().flat_map(|ship| ship.cells()).collect();
        cells.sort_unstable();
        let equivalent = self.found.entry((self.rules.unplaced(ships), cells));
        equivalent.or_default().push(ships.to_vec());
        if self.found.len() > MAX_SPLITS { Err(SplitError::TooMany) } else { Ok(()) }
    }
}
