//! Chooses the method that counts a position.
//!
//! Each method has a limit on work, and the next one is tried if it is reached. A small fleet gets
//! the search, and then the sweep. A large one gets a short search, the sweep, and the full search.

use super::{CountError, LayoutCounts, LayoutIndex, search};
use crate::board::{Observation, Rules};
use crate::inference::Work;

/// A fleet of up to this many ships gets the full search first. One-cell ships that the search
/// counts by formula are not included.
const FEW_SHIPS: usize = 5;
/// The steps that the search gets on a larger fleet, before the sweep is tried.
const QUICK_STEPS: u64 = 1_000_000;

/// Counts positions under one set of rules. It keeps its tables, but no result depends on earlier
/// positions.
pub(crate) struct Counter {
    search: Box<dyn search::Searcher>,
    steps: u64,
}

impl Counter {
    /// The limit on the search when a user asks about one position: about twenty seconds.
    pub const PER_QUERY: u64 = 4_000_000_000;
    /// The limit on the search for each shot of a game: a second or two.
    pub const PER_SHOT: u64 = 400_000_000;

    pub fn new(rules: &Rules, steps: u64) -> Self {
        Self { search: search::for_rules(rules), steps }
    }

    /// Returns true if every position under these rules is counted with no noticeable wait.
    pub fn is_quick(rules: &Rules) -> bool {
        has_few_ships(rules) && rules.area() <= 100
    }

    /// Counts by the search alone. Returns `None` if that uses up `work`, or overflows.
    pub fn search(&mut self, seen: &Observation, work: &mut Work) -> Option<LayoutCounts> {
        self.search.count(seen, work).ok()
    }

    /// Counts by the sweep alone.
    fn sweep(seen: &Observation) -> Result<LayoutCounts, CountError> {
        Ok(LayoutIndex::new(seen, &|_| true)?.counts(seen.rules()))
    }

    /// Counts by the method that suits the fleet, and by the other if that is too much work.
    pub fn count(&mut self, seen: &Observation) -> Result<LayoutCounts, CountError> {
        let is_small = has_few_ships(seen.rules());
        let steps = if is_small { self.steps } else { QUICK_STEPS };
        match self.search.count(seen, &mut Work(steps)) {
            Err(CountError::TooMuchWork) => {}
            result => return result,
        }
        match Self::sweep(seen) {
            Err(CountError::TooMuchWork) if !is_small => {
                self.search.count(seen, &mut Work(self.steps))
            }
            result => result,
        }
    }
}

fn has_few_ships(rules: &Rules) -> bool {
    rules.fleet().len() - search::count_singles(rules) <= FEW_SHIPS
}

#[cfg(test)]
mod tests {
    //! Compares both methods with a slow one that replays the shots on every layout.

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::board::{Announce, Board, Layout, Ship, Shot};
    use crate::inference::list_layouts;
    use crate::rng::Rng;

    fn every_layout(rules: &Rules, placed: &mut Vec<Ship>, found: &mut Vec<Vec<Ship>>) {
        let Some(&length) = rules.fleet().get(placed.len()) else {
            found.push(placed.clone());
            return;
        };
        for ship in rules.placements(length) {
            let is_in_order =
                placed.last().is_none_or(|last| last.length() != length || *last < ship);
            if is_in_order && rules.check_placement(ship, placed).is_ok() {
                placed.push(ship);
                every_layout(rules, placed, found);
                placed.pop();
            }
        }
    }

    fn brute_force(seen: &Observation, layouts: &[Vec<Ship>]) -> (LayoutCounts, Vec<String>) {
        let rules = seen.rules();
        let mut counts = LayoutCounts::zero(rules);
        let mut board = Board::new(rules);
        let mut fitting = Vec::new();
        for ships in layouts {
            board.reset(ships);
            if seen.shots().iter().all(|shot| board.shoot(shot.cell()) == Ok(shot.answer())) {
                counts.layouts += 1;
                for cell in ships.iter().flat_map(|ship| ship.cells()) {
                    counts.by_cell[rules.index(cell)] += 1;
                }
                fitting.push(Layout::new(ships.clone()).to_string());
            }
        }
        fitting.sort();
        (counts, fitting)
    }

    /// Random shots at a random layout. Some games switch to another layout midway, which often
    /// makes the position impossible.
    fn random_position(rules: &Rules, layouts: &[Vec<Ship>], rng: &mut Rng) -> Observation {
        let mut seen = Observation::new(rules);
        let mut boards = [Board::new(rules), Board::new(rules)];
        for board in &mut boards {
            board.reset(rng.choose(layouts).map_or(&[], Vec::as_slice));
        }
        let switch_at = rng.below(4 * rules.area());
        for number in 0..rng.below(rules.area() + 1) * rng.below(3) / 2 {
            let cell = *rng.choose(&seen.unshot().collect::<Vec<_>>()).unwrap();
            let answers = boards.each_mut().map(|board| board.shoot(cell).unwrap());
            seen.push(Shot::new(cell, answers[usize::from(number >= switch_at)]));
        }
        seen
    }

    fn check(rules: &Rules, seed: u64) {
        let mut layouts = Vec::new();
        every_layout(rules, &mut Vec::new(), &mut layouts);
        let mut rng = Rng::new(seed);
        for _ in 0..4 {
            let seen = random_position(rules, &layouts, &mut rng);
            let (expected, fitting) = brute_force(&seen, &layouts);
            let searched = search::for_rules(rules).count(&seen, &mut Work(u64::MAX));
            assert_eq!(searched.as_ref(), Ok(&expected), "search: {seen:?}");
            let Ok(index) = LayoutIndex::new(&seen, &|_| true) else {
                assert_eq!(rules.area(), 26 * 26, "only the largest board is beyond the sweep");
                continue;
            };
            assert_eq!(index.counts(rules), expected, "sweep: {seen:?}");
            if expected.layouts > 2000 {
                continue;
            }
            let sorted = |layouts: Vec<Vec<Ship>>| {
                let mut texts: Vec<_> =
                    layouts.into_iter().map(|s| Layout::new(s).to_string()).collect();
                texts.sort();
                texts
            };
            let numbered = (0..index.layouts()).map(|number| {
                let mut ships = layouts[0].clone();
                index.layout(number, &mut ships);
                ships
            });
            assert_eq!(sorted(numbered.collect()), fitting, "numbering: {seen:?}");
            assert_eq!(sorted(list_layouts(&seen, 2000).unwrap()), fitting, "listing: {seen:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn both_methods_match_brute_force(
            width in 1..=5usize,
            height in 1..=4usize,
            fleet in prop::collection::vec(1..=3usize, 1..=5),
            touch in any::<bool>(),
            level in 0..Announce::ALL.len(),
            seed in any::<u64>(),
        ) {
            if let Ok(rules) = Rules::new(width, height, &fleet) {
                check(&rules.with_touch(touch).with_announce(Announce::ALL[level]), seed);
            }
        }
    }

    #[test]
    fn singles_among_longer_ships_match_brute_force() {
        for (width, height, fleet) in [(4, 3, &[3, 2, 2, 2, 1, 1][..]), (3, 3, &[3, 2, 1, 1, 1, 1])]
        {
            for (seed, level) in (0..).zip(Announce::ALL) {
                check(&Rules::new(width, height, fleet).unwrap().with_announce(level), seed);
            }
        }
    }

    #[test]
    fn every_size_of_frame_matches_brute_force() {
        for (width, height, fleet) in [
            (11, 10, [10, 9, 9]),
            (20, 10, [20, 18, 17]),
            (26, 26, [26, 26, 25]),
            (26, 12, [26, 25, 24]),
            (26, 1, [9, 5, 2]),
        ] {
            for touch in [true, false] {
                check(&Rules::new(width, height, &fleet).unwrap().with_touch(touch), 1);
            }
        }
    }

    #[test]
    fn counts_past_64_bits_are_exact_and_past_128_refused() {
        let count = |ships| {
            let rules = Rules::new(26, 26, &vec![1; ships]).unwrap();
            Counter::new(&rules, Counter::PER_SHOT).count(&Observation::new(&rules))
        };
        let choose_12_of_676 =
            (0..12).fold(1u128, |ways, chosen| ways * (676 - chosen) / (chosen + 1));
        assert_eq!(count(12).unwrap().layouts, choose_12_of_676);
        assert_eq!(count(32), Err(CountError::Overflow));
    }
}
