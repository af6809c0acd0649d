//! The public library, as another crate uses it.

use battleship_lab::Direction::{Across, Down};
use battleship_lab::*;

fn cell(text: &str) -> Cell {
    text.parse().unwrap()
}

#[test]
fn a_refused_ship_is_told_why_and_changes_nothing() {
    let mut board = Board::new(&Rules::default().with_touch(false));
    let first = board.place(cell("C3"), 5, Across).unwrap();
    for (start, length, direction, why) in [
        ("A8", 4, Across, PlacementError::OffBoard),
        ("Z26", 4, Down, PlacementError::OffBoard),
        ("A4", 4, Down, PlacementError::Overlaps(first)),
        ("D8", 2, Down, PlacementError::Touches(first)),
        ("J1", 5, Across, PlacementError::NotInFleet(5)),
        ("J1", 0, Across, PlacementError::NotInFleet(0)),
    ] {
        assert!(!board.can_place(cell(start), length, direction));
        assert_eq!(board.place(cell(start), length, direction), Err(why));
    }
    assert_eq!(board.ships(), [first]);
    assert_eq!((board.ship_at(cell("C7")), board.ship_at(cell("C8"))), (Some(first), None));
    board.shoot(cell("A1")).unwrap();
    assert_eq!(board.place(cell("J1"), 2, Across), Err(PlacementError::ShootingBegun));
}

#[test]
fn a_refused_shot_costs_nothing() {
    for (level, sinking) in [
        (Announce::None, "hit"),
        (Announce::Sunk, "sunk"),
        (Announce::Length, "sunk:2"),
        (Announce::Cells, "sunk:Y26-Z26"),
    ] {
        let mut board = Board::new(&Rules::new(26, 26, &[2]).unwrap().with_announce(level));
        board.place(cell("Y26"), 2, Down).unwrap();
        assert_eq!(board.shoot(cell("Z26")), Ok(Answer::Hit));
        assert_eq!(board.shoot(cell("Z26")), Err(ShotError::Repeated(cell("Z26"))));
        assert!(board.shots_used() == 1 && !board.all_sunk());
        assert_eq!(board.shoot(cell("Y26")).unwrap().to_string(), sinking);
        assert!(board.all_sunk());
    }
    assert_eq!(
        Board::new(&Rules::default()).shoot(cell("K1")),
        Err(ShotError::OffBoard(cell("K1")))
    );
}

struct Fragile(fn(&Observation) -> Cell);

impl Strategy for Fragile {
    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        Ok(self.0(seen))
    }
}

#[test]
fn a_failing_strategy_names_its_lowest_game_on_any_threads() {
    let failure = |choose: fn(&Observation) -> Cell, threads| {
        let catalog =
            Catalog::default().with(Entry::new("fragile", "", move |_| Ok(Fragile(choose))));
        let experiment = Experiment::new(&Rules::default()).catalog(catalog).strategy("fragile");
        experiment.threads(threads).run().unwrap_err().to_string()
    };
    let repeats_a_first_sinking = |seen: &Observation| match seen.shots() {
        [_, second] if second.answer().is_sunk() => second.cell(),
        _ => seen.unshot().next().unwrap(),
    };
    let message = failure(repeats_a_first_sinking, 1);
    assert!(message.contains("A2 was already shot") && !message.contains("game 0:"), "{message}");
    assert_eq!(failure(repeats_a_first_sinking, 7), message);
    assert_eq!(failure(|_| panic!("a bug"), 2), "fragile failed in game 0: it panicked");
}

#[test]
fn a_game_goes_alike_stepped_played_and_in_an_experiment() {
    let rules = Rules::default();
    let dealer = Dealer::new(&rules, Placer::Edges, 3).unwrap();
    for name in ["random", "hunt", "parity", "density"] {
        let mut shooter = Shooter::new(&Catalog::default(), name, &rules).unwrap();
        let mut played = dealer.deal(0);
        let shots = played.play(&mut shooter).unwrap();
        let mut stepped = dealer.deal(9);
        dealer.redeal(0, &mut stepped);
        stepped.step(&mut shooter).unwrap();
        assert_eq!(stepped.play(&mut shooter).unwrap(), shots);
        assert_eq!(stepped.observation().shots(), played.observation().shots());
        assert!(stepped.step(&mut shooter).is_err());
        let experiment = Experiment::new(&rules).strategy(name).placer(Placer::Edges).seed(3);
        assert_eq!(experiment.games(1).run().unwrap().results()[0].mean(), Some(shots as f64));
    }
    let mut stranger = Shooter::new(&Catalog::default(), "hunt", &rules.with_touch(false)).unwrap();
    assert!(dealer.deal(0).play(&mut stranger).unwrap_err().to_string().contains("other rules"));
}

#[test]
fn an_experiment_reports_progress_and_can_be_cancelled() {
    use std::ops::ControlFlow::{Break, Continue};
    let experiment = Experiment::new(&Rules::default()).strategy("hunt").games(1_000_000_000_000);
    let mut played = 0;
    let report = experiment.run_with(|games| {
        played = games;
        if games < 1000 { Continue(()) } else { Break(()) }
    });
    let report = report.unwrap();
    assert!(!report.is_complete() && played >= 1000);
    assert_eq!(report.results()[0].games(), played);
}

#[test]
fn a_batched_strategy_plays_as_it_would_one_game_at_a_time() {
    let first_unshot = |seen: &Observation| seen.unshot().next().unwrap();
    let many = Entry::batched("sweep", "", move |positions| {
        Ok(positions.iter().map(|seen| first_unshot(seen)).collect())
    });
    let single = Entry::new("sweep", "", move |_| Ok(Fragile(first_unshot)));
    let [many, single] = [many, single].map(|entry| {
        let experiment = Experiment::new(&Rules::new(5, 5, &[3, 2]).unwrap())
            .catalog(Catalog::default().with(entry));
        let report =
            experiment.strategy("sweep").strategy("hunt").games(1100).luck(true).run().unwrap();
        report.to_json().split_once("\"timing\"").unwrap().0.to_owned()
    });
    assert_eq!(many, single);
}
