use serde_json::{Value, json};

use crate::support::*;

fn solve(flags: &str) -> Value {
    run(&format!("solve {flags} -f json")).json()
}

fn bounds(report: &Value) -> [f64; 2] {
    [number(&report["lower"]), number(&report["upper"])]
}

/// Canon-Regularis/mayflower publishes these.
const WORST_CASES: [(&str, &str, f64); 7] = [
    ("3x3", "2", 7.0),
    ("4x3", "2", 8.0),
    ("4x4", "2", 10.0),
    ("4x4", "3", 8.0),
    ("5x4", "3", 9.0),
    ("4x4", "2,2", 12.0),
    ("4x4", "3,2", 12.0),
];

#[test]
fn the_worst_cases_are_the_published_ones() {
    for (size, fleet, shots) in WORST_CASES {
        let report =
            solve(&format!("--size {size} --fleet {fleet} --announce length --objective worst"));
        assert_eq!((bounds(&report), &report["solved"]), ([shots; 2], &json!(true)));
    }
}

#[test]
fn the_least_mean_is_that_of_optimal() {
    let rules = "--size 3 --fleet 3,2";
    let optimal = run(&format!("simulate -s optimal {rules} --exhaustive")).result();
    let report = solve(rules);
    assert_eq!(bounds(&report), [number(&optimal["mean"]); 2]);
    assert_eq!((&report["kind"], &report["layouts"]), (&json!("solve"), &json!(36)));
    assert_eq!(bounds(&solve("--size 4 --fleet 3,2 --announce length")), [2311.0 / 264.0; 2]);
}

#[test]
fn minimax_closes_and_its_hider_holds_a_strategy_to_the_bound() {
    let lab = Lab::new();
    for (size, fleet, worst) in &WORST_CASES[..5] {
        let rules = format!("--size {size} --fleet {fleet} --announce length");
        let report = solve(&format!("{rules} --objective minimax"));
        let [lower, upper] = bounds(&report);
        assert!(lower <= upper && upper - lower <= 1e-6 && report["solved"] == true);
        assert!(bounds(&solve(&rules))[0] <= lower && upper < *worst);
        let mut chances = 0.0;
        let mut shots = 0.0;
        for hidden in report["hider"].as_array().unwrap() {
            let line = format!("replay -s density {rules} --layout {} -f json", hidden["layout"]);
            chances += number(&hidden["probability"]);
            shots += number(&hidden["probability"]) * number(&lab.run(&line).json()["shots"]);
        }
        assert!((chances - 1.0).abs() < 1e-9 && shots >= lower - 1e-9, "{rules}");
    }
}

#[test]
fn too_little_effort_gives_true_bounds_that_differ() {
    for objective in ["mean", "worst", "minimax"] {
        let flags = format!("--size 5x4 --fleet 2 --objective {objective}");
        let short = solve(&format!("{flags} --effort 10"));
        let [lower, upper] = bounds(&short);
        let value = bounds(&solve(&flags))[0];
        assert!(lower < upper && lower <= value && value <= upper, "{objective}");
        assert_eq!((&short["solved"], &short["stopped"]), (&json!(false), &json!("effort")));
        assert_has(&run(&format!("solve {flags} --effort 10")).ok(), "Raise --effort");
    }
}

#[test]
fn a_large_board_gets_the_floor_and_no_unproven_upper_bound() {
    let classic = solve("");
    assert!((number(&classic["lower"]) - 37.654).abs() < 0.001 && is_null(&classic, "upper"));
    assert_eq!(classic["layouts"], 15_046_987_768u64);
    assert_eq!(solve("--objective minimax")["lower"], classic["lower"]);
    assert_eq!(solve("--objective worst")["lower"], 52.0);
    let crowded = solve("--size 14 --fleet 9,9,8,8,7,7,6,6,5,5,4,4,3,3,2,2,10,10,11,11");
    assert!(is_null(&crowded, "layouts") && number(&crowded["lower"]) >= 130.0);
    assert_has(&run("solve").ok(), "37.654242");
}

#[test]
fn a_middling_board_gets_a_strategys_exact_figure_on_any_threads() {
    let flags = "--size 7 --fleet 4,3 --effort 100k";
    let density = run("simulate -s density --size 7 --fleet 4,3 --exhaustive").result();
    assert_eq!(solve(flags)["upper"], density["mean"]);
    assert_eq!(
        number(&solve(&format!("{flags} --objective worst"))["upper"]),
        number(&density["max"])
    );
    let [one, three] =
        [1, 3].map(|j| run(&format!("solve {flags} --objective minimax -j {j} -f json")).ok());
    assert_eq!(untimed(&one), untimed(&three));
    assert_eq!(bounds(&solve("--fleet 1")), [50.5; 2]);
}

#[test]
fn impossible_rules_and_bad_flags_are_refused() {
    run("solve --size 3 --fleet 3,3,3 --no-touch").fails(2, "cannot fit");
    run("solve --objective best").fails(2, "minimax");
    run("solve --effort 0").fails(2, "whole number");
}
