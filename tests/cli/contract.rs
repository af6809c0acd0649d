//! What every listed strategy must do. A new one is picked up from the list.

use battleship_lab::Rules;
use serde_json::Value;

use crate::support::*;

const LEVELS: [&str; 5] = ["none", "sunk", "length", "cells", "hit-length"];
const PRESETS: [&str; 6] =
    ["classic", "russian", "gamepigeon-9", "gamepigeon-8", "hackerrank", "hackerrank-2p"];

fn strategies() -> Vec<(String, bool)> {
    let list = run("strategies --format json").json();
    let entry = |entry: &Value| (entry["name"].as_str().unwrap().into(), entry["costly"] == true);
    list.as_array().unwrap().iter().map(entry).collect()
}

/// Each finishes without a repeat, and plays the last game alone as it did in the batch.
fn check(names: &[String], rules: &str, games: usize) {
    let lab = Lab::new();
    lab.run(&format!(
        "compare {} {rules} --games {games} --threads 1 --log log.jsonl",
        names.join(" ")
    ))
    .ok();
    let rows: Vec<Value> =
        lab.read("log.jsonl").lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert_eq!(rows.len(), games * names.len());
    for row in &rows {
        let mut cells: Vec<_> =
            row["moves"].as_str().unwrap().split(' ').map(|m| m.split('=').next()).collect();
        cells.sort_unstable();
        cells.dedup();
        assert_eq!(row["shots"], cells.len(), "{rules}: {row}");
    }
    for (name, row) in names.iter().zip(&rows[rows.len() - names.len()..]) {
        let alone = lab
            .run(&format!("replay --strategy {name} {rules} --game {} --format json", games - 1))
            .json();
        let moves: Vec<_> =
            alone["moves"].as_array().unwrap().iter().map(|m| m.as_str().unwrap()).collect();
        assert_eq!(row["moves"], moves.join(" "), "{name} {rules}");
    }
}

fn named(costly: bool) -> Vec<String> {
    strategies().into_iter().filter(|each| each.1 == costly).map(|each| each.0).collect()
}

#[test]
fn quick_strategies_keep_the_contract_under_every_preset_and_level() {
    for preset in PRESETS {
        assert!(Rules::preset(preset).is_some());
        for level in LEVELS {
            check(&named(false), &format!("--rules {preset} --announce {level}"), 100);
        }
    }
}

#[test]
fn costly_strategies_keep_the_contract_on_small_boards() {
    for rules in
        ["--size 3 --fleet 3,2", "--size 4x3 --fleet 2,1,1 --no-touch", "--size 3x2 --fleet 2,2,1"]
    {
        for level in LEVELS {
            check(&named(true), &format!("{rules} --announce {level}"), 30);
        }
    }
}

#[test]
fn the_solvers_keep_the_contract_on_full_boards() {
    for rules in [
        "",
        "--announce none",
        "--announce hit-length",
        "--rules hackerrank",
        "--rules hackerrank-2p",
        "--rules gamepigeon-8",
        "--no-touch",
    ] {
        check(&["exact".into(), "lookahead".into(), "adaptive".into(), "guarded".into()], rules, 8);
    }
}

#[test]
fn the_solvers_keep_the_contract_on_nearly_empty_boards() {
    for rules in ["--size 16 --fleet 1", "--size 20 --fleet 3,2,1", "--size 26 --fleet 1"] {
        check(&["exact".into(), "lookahead".into(), "adaptive".into(), "guarded".into()], rules, 1);
    }
}

#[test]
fn odd_rules_are_played_to_the_end() {
    let many = format!("--size 26 --fleet {}", ["5,4,3,2,1,1,6,9"; 4].join(","));
    for rules in [
        "--size 1 --fleet 1",
        "--size 26x1",
        "--size 1x26",
        "--size 4 --fleet 4,4,4,2,2",
        "--fleet 1,1,1",
        &many,
    ] {
        check(&named(false), rules, 10);
    }
}

#[test]
fn every_strategy_is_in_the_help_and_can_advise_on_anothers_shots() {
    let help = run("simulate --help").ok();
    for (name, _) in strategies() {
        assert_has(&help, &format!("\n  {name} "));
        let advice =
            run(&format!("advise -s {name} --size 9x1 --fleet 2 -f json A1=miss A2=hit")).json();
        let shot = advice["shot"].as_str().unwrap();
        assert!(shot == "A3" || name == "random" && shot > "A3", "{name}: {shot}");
    }
}

#[test]
fn density_goes_after_the_other_ship_of_two_in_line() {
    let shot = |arguments: &str| {
        run(&format!("advise -s density -f json {arguments}")).json()["shot"].take()
    };
    let others = ["A1", "B2", "B3"];
    for arguments in
        ["--announce length A5=sunk:2", "--announce cells A5=sunk:A4-A5", "--fleet 3,2 A5=sunk"]
    {
        let (flags, last) = arguments.rsplit_once(' ').unwrap();
        let advised = shot(&format!("{flags} A2=hit A3=hit A4=hit {last}"));
        assert!(others.iter().any(|&cell| advised == cell), "{arguments}: {advised}");
    }
    // A lone 4-ship is far likelier here, until a real one sinks elsewhere.
    let advised = shot("A2=hit A3=hit A4=hit A5=sunk J1=hit J2=hit J3=hit J4=sunk J5=miss I1=miss");
    assert!(others.iter().any(|&cell| advised == cell), "{advised}");
}
