//! Runs that stop by their own figures are seldom wrong.

use battleship_lab::{
    Catalog, Cell, Entry, Experiment, Observation, Placer, Rng, Rules, Strategy, StrategyError,
};
use serde_json::Value;

use crate::support::*;

/// Finds ships of one cell on the rim. In some games it first wastes shots further in, so the
/// difference between two of these is known exactly.
struct Wasteful {
    shots: usize,
    one_game_in: usize,
    /// The cells within the rim, and then the rim.
    cells: Vec<Cell>,
    next: usize,
}

impl Strategy for Wasteful {
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        if seen.shots().is_empty() {
            self.next = if rng.below(self.one_game_in) == 0 { 64 - self.shots } else { 64 };
        }
        self.next += 1;
        Ok(self.cells[self.next - 1])
    }
}

fn wasteful(name: &str, shots: usize, one_game_in: usize) -> Entry {
    Entry::new(name, "", move |setup| {
        let mut cells: Vec<Cell> = setup.rules().cells().collect();
        cells.sort_by_key(|cell| cell.row() % 9 == 0 || cell.column() % 9 == 0);
        Ok(Wasteful { shots, one_game_in, cells, next: 0 })
    })
}

fn experiment(a: Entry, b: Entry) -> Experiment {
    Experiment::new(&Rules::new(10, 10, &[1]).unwrap())
        .catalog(Catalog::default().with(a).with(b))
        .placer(Placer::Edges)
        .strategy("a")
        .strategy("b")
        .threads(1)
}

/// How many of the seeds' decisions are not `truth`.
fn wrong(experiment: &Experiment, seeds: u64, truth: &str) -> usize {
    let is_wrong = |&seed: &u64| {
        let report = experiment.clone().seed(seed).decide(0.1).run().unwrap();
        let report: Value = serde_json::from_str(&report.to_json()).unwrap();
        report["comparisons"][0]["decision"] != truth
    };
    (0..seeds).filter(is_wrong).count()
}

#[track_caller]
fn assert_seldom_wrong(experiment: Experiment, truth: &str) {
    let plain = wrong(&experiment, 200, truth);
    assert!(plain <= 10, "{plain} of 200");
    // Each run with luck first fits its weights, which takes far longer than its games.
    let adjusted = wrong(&experiment.luck(true), 20, truth);
    assert!(adjusted <= 1, "{adjusted} of 20");
}

#[test]
fn equal_strategies_get_no_winner() {
    // Both waste 0.1 shots a game.
    assert_seldom_wrong(experiment(wasteful("a", 1, 10), wasteful("b", 20, 200)), "within_margin");
}

#[test]
fn a_rare_blunder_is_not_within_the_margin() {
    assert_seldom_wrong(experiment(wasteful("a", 0, 1), wasteful("b", 43, 350)), "a_better");
}

#[test]
fn a_strategy_that_is_better_in_ordinary_games_alone_does_not_win() {
    // They waste 0.2 and 0.4 shots a game.
    assert_seldom_wrong(experiment(wasteful("a", 1, 5), wasteful("b", 60, 150)), "a_better");
}

#[test]
fn precision_waits_until_a_game_too_rare_to_be_seen_could_not_matter() {
    // The interval alone is narrow enough at 1,000 games, but a game can differ by 624 shots.
    let result = run("simulate -s random --size 26 --fleet 26,26 --precision 1").result();
    assert!((1_872.0..2_060.0).contains(&number(&result["games"])));
}

#[test]
fn close_strategies_are_soon_told_apart_without_their_luck() {
    let report = run("compare density exact --luck --decide 0.1 -f json").json();
    assert_eq!(report["comparisons"][0]["decision"], "b_better");
    assert!(number(&report["results"][0]["games"]) <= 2000.0);
}

#[test]
fn a_decision_of_release_2_is_kept_and_called_unproven() {
    let merge =
        |format: &str| Lab::new().feed(&format!("merge - -f {format}"), data("v2/decided.json"));
    let said = merge("json");
    assert_has(&said.err, "too soon to be trusted");
    assert_eq!(said.json()["comparisons"][0]["decision"], "within_margin");
    assert_has(&merge("text").ok(), "too soon to be trusted");

    let ours = run("compare hunt hunt --size 5 --fleet 3,2 --luck --decide 0.5 -f json").ok();
    let again = Lab::new().feed("merge -", ours.clone());
    assert_eq!((again.err.as_str(), untimed(&again.out)), ("", untimed(&ours)));
}

const ORDERED: &str = "compare density parity --size 6 --fleet 3,2 --boards all.txt -f json";

fn lab_with_every_layout() -> Lab {
    let lab = Lab::new();
    lab.write("all.txt", lab.run("layouts --size 6 --fleet 3,2 --exhaustive").ok());
    lab
}

#[test]
fn a_run_that_may_stop_early_takes_a_random_sample_of_a_file() {
    let lab = lab_with_every_layout();
    let whole = lab.run(ORDERED).json();
    let truth = number(&whole["comparisons"][0]["mean_difference"]);
    assert!((truth + 1.36).abs() < 0.005, "{truth}");
    for seed in 0..5 {
        let decided = lab.run(&format!("{ORDERED} --decide 0.1 --seed {seed}")).json();
        assert_eq!(decided["comparisons"][0]["decision"], "a_better");
        assert_eq!(decided["run"]["stopped"], "decided");
        let precise = lab.run(&format!("{ORDERED} --precision 0.5 --seed {seed}")).json();
        assert!((number(&precise["comparisons"][0]["mean_difference"]) - truth).abs() < 0.5);
        assert_eq!(precise["run"]["stopped"], "precision");
    }
    // Each board is still played once, as the game of its own number.
    let to_the_end = lab.run(&format!("{ORDERED} --precision 0.001")).json();
    assert_eq!(to_the_end["results"], whole["results"]);
    assert_has(&lab.run(&format!("{ORDERED} -n 200")).err, "may not be typical");
    assert_has(&lab.run(&format!("{ORDERED} --shard 1/9 -f text")).ok(), "may not be typical");
}

#[test]
fn a_shuffled_run_is_the_same_on_any_threads_and_its_log_names_the_boards() {
    let lab = lab_with_every_layout();
    let line = format!("{ORDERED} --decide 0.1");
    let kept = format!("{line} -j 1 --log log.jsonl -o result.json --resume");
    let first = lab.run(&kept).ok();
    for again in [kept, format!("{line} -j 5"), "merge result.json".into()] {
        assert_eq!(untimed(&lab.run(&again).ok()), untimed(&first));
    }
    let boards = lab.read("all.txt");
    let log = lab.read("log.jsonl");
    let last: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
    assert_eq!(last["layout"].as_str(), boards.lines().nth(number(&last["game"]) as usize));
}

#[test]
fn a_run_that_release_2_began_on_a_file_goes_on_to_its_end() {
    let lab = lab_with_every_layout();
    lab.write("result.json", data("v2/unfinished-file.json"));
    let report = lab.run(&format!("{ORDERED} --decide 0.1 -o result.json --resume")).json();
    assert_eq!(report["results"], lab.run(ORDERED).json()["results"]);
    assert_eq!(report["comparisons"][0]["decision"], "a_better");
}

#[test]
fn a_pair_is_said_to_be_undecided_or_within_its_margin() {
    assert_has(&run("compare parity density --decide 0.5 -n 99").ok(), "not decided yet");
    assert_has(&run("compare hunt hunt --decide 1").ok(), "within 1 shot of each other");
    assert_has(&run("compare hunt hunt --decide 0.125").ok(), "within 0.125 shots of each other");
}
