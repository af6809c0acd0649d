//! A position as people bring it: a picture of the board, shots, or a picture and later shots.

use std::collections::BTreeMap;

use thiserror::Error;

use super::{Counter, Deductions, Odds, OddsCounter, OddsError, Work};
use crate::board::picture::Glyph;
use crate::board::{Announce, Answer, Cell, Grid, Observation, Rules, Ship, Shot, ShotError};

/// A picture does not say which sunk cells make which ship, so it may have several readings.
/// Each layout that fits the position fits exactly one of them.
#[derive(Clone)]
pub(crate) struct Position {
    /// Never empty. All have shots at the same cells.
    interpretations: Vec<Interpretation>,
    is_pictured: bool,
    /// Each shot that was given, and how many an observation had before it and the hits it implies.
    given: Vec<(Shot, usize)>,
    /// Hits that only a sinking has told of so far, with its ship.
    implied: Vec<(Cell, Ship)>,
}

#[derive(Clone)]
struct Interpretation {
    seen: Observation,
    /// How many splits of the sunk cells it stands for.
    ways: u128,
}

/// The odds of a whole position.
pub(crate) struct Counted<'a> {
    pub odds: Odds,
    /// The reading with the most layouts.
    pub likeliest: &'a Observation,
    /// In how many ways the picture's sunk cells split into ships, in the layouts that fit.
    pub splits: u128,
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub(crate) enum PositionError {
    #[error(
        "no layout fits the grid, in which a hit is a ship still afloat; mark every cell of a \
         sunk ship as sunk, and check the other marks"
    )]
    Picture,
    #[error(transparent)]
    Odds(#[from] OddsError),
}

impl Position {
    pub fn new(rules: &Rules) -> Self {
        let interpretations = vec![Interpretation { seen: Observation::new(rules), ways: 1 }];
        Self { interpretations, is_pictured: false, given: Vec::new(), implied: Vec::new() }
    }

    /// With no order to go by, a hit is a ship still afloat, at the levels that tell of sinkings.
    pub fn pictured(rules: &Rules, glyphs: &Grid<Glyph>) -> Result<Self, SplitError> {
        let mut interpretations = Vec::new();
        for split in splits(rules, glyphs)? {
            let mut seen = Observation::new(rules);
            for ship in split.ships {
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
            interpretations.push(Interpretation { seen, ways: split.ways });
        }
        // An adviser that is asked without a count should get a reading that can be true.
        interpretations
            .sort_by_cached_key(|interpretation| Deductions::of(&interpretation.seen).is_none());
        Ok(Self { interpretations, is_pictured: true, ..Self::new(rules) })
    }

    /// The shots in an order that could have given this position, under its first reading.
    pub fn seen(&self) -> &Observation {
        &self.interpretations[0].seen
    }

    pub fn is_pictured(&self) -> bool {
        self.is_pictured
    }

    /// The shots that were recorded, without those of the picture or those that they imply.
    pub fn given(&self) -> impl ExactSizeIterator<Item = Shot> {
        self.given.iter().map(|&(shot, _)| shot)
    }

    /// Adds a shot. One that names the ship it sank implies hits on the ship's other cells, each of
    /// which may still be given afterwards.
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

    pub fn count(&self) -> Result<Counted<'_>, PositionError> {
        let mut counter = OddsCounter::new(self.seen().rules());
        let mut total: Option<Counted<'_>> = None;
        let mut most_layouts = 0;
        // Of the shots that end a reading, the latest.
        let mut contradiction = 0;
        for Interpretation { seen, ways } in &self.interpretations {
            let odds = match counter.odds(seen) {
                Ok(odds) => odds,
                Err(OddsError::Impossible(number, _)) => {
                    contradiction = contradiction.max(number);
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            let total = total.get_or_insert_with(|| Counted {
                odds: Odds::zero(seen.rules()),
                likeliest: seen,
                splits: 0,
            });
            total.odds.add(&odds, *ways, seen)?;
            total.splits += ways;
            if odds.layouts() * ways > most_layouts {
                most_layouts = odds.layouts() * ways;
                total.likeliest = seen;
            }
        }
        total.ok_or_else(|| self.error_at(contradiction))
    }

    /// The error for an observation's shot of this number, from 1.
    fn error_at(&self, number: usize) -> PositionError {
        match self.given.partition_point(|&(_, before)| before < number) {
            0 => PositionError::Picture,
            given => OddsError::Impossible(given, self.given[given - 1].0).into(),
        }
    }

    /// The answers that the rules could give to a shot at this cell that sinks a ship, of this
    /// length if one is given, whose other cells are hits already.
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
        // The count is dear, so it settles only what the quicker test leaves open.
        answers.retain(|&answer| self.allows(cell, answer, |next| Deductions::of(next).is_some()));
        if answers.len() > 1 {
            let mut counter = Counter::new(rules, Counter::PER_SHOT);
            let mut fits = |next: &Observation| counter.count(next).map_or(true, |n| n.layouts > 0);
            answers.retain(|&answer| self.allows(cell, answer, &mut fits));
        }
        answers
    }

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

    /// The same shots in a game that tells of no sinking, if none was given here and yet the hits
    /// could make up a whole ship. The odds then rest on `hit` meaning "not sunk".
    pub fn with_sinkings_untold(&self) -> Option<Observation> {
        let seen = self.seen();
        let rules = seen.rules();
        if rules.announce() == Announce::None || !seen.shots().iter().all(|shot| shot.is_plain()) {
            return None;
        }
        let mut untold = Observation::new(&rules.clone().with_announce(Announce::None));
        for &shot in seen.shots() {
            untold.push(shot);
        }
        let deductions = Deductions::of(&untold)?;
        (deductions.afloat.len() < rules.fleet().len()).then_some(untold)
    }
}

/// The placements whose cells all pass a test, longest first.
fn ships_within(rules: &Rules, test: impl Fn(Cell) -> bool) -> Vec<Ship> {
    let placements = rules.kinds().flat_map(|(length, _)| rules.placements(length));
    placements.filter(|ship| ship.cells().all(&test)).collect()
}

/// Adds a shot at an unshot cell, after hits on the unshot cells of the ship that it names.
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

// Splits the sunk cells of a picture into ships, in every way that the rules allow.

/// Each is counted by itself.
const MAX_SPLITS: usize = 200;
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

/// Sunk ships, which stand for all that have the same lengths and cover the same cells.
struct Split {
    ships: Vec<Ship>,
    ways: u128,
}

/// Each ship has a sunk cell, and may take in cells that are perhaps sunk.
fn splits(rules: &Rules, glyphs: &Grid<Glyph>) -> Result<Vec<Split>, SplitError> {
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
    /// By the lengths that are left and the cells that are covered.
    found: BTreeMap<(Vec<usize>, Vec<Cell>), Split>,
    work: Work,
}

impl Splitter<'_> {
    /// Adds to `ships` in every way that covers these cells.
    fn cover(&mut self, cells: &[Cell], ships: &mut Vec<Ship>) -> Result<(), SplitError> {
        let steps = 1 + cells.len() + self.candidates.len();
        self.work.spend(steps as u64).map_err(|_| SplitError::TooMany)?;
        let Some(&first) = cells.first() else { return self.keep(ships) };
        for index in 0..self.candidates.len() {
            let ship = self.candidates[index];
            if ship.contains(first) && self.rules.admit(ship, ships).is_ok() {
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
        equivalent.or_insert_with(|| Split { ships: ships.to_vec(), ways: 0 }).ways += 1;
        if self.found.len() > MAX_SPLITS { Err(SplitError::TooMany) } else { Ok(()) }
    }
}
