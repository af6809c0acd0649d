use std::collections::{HashMap, HashSet};

use battleship_lab::{Cell, Layout, Observation, Odds, Rules, Ship};

use crate::support::*;

fn layouts(arguments: &str) -> Vec<Layout> {
    run(&format!("layouts {arguments}")).ok().lines().map(|line| line.parse().unwrap()).collect()
}

/// How many standard deviations the chi-squared statistic lies above its mean.
fn unevenness(drawn: &[Layout], allowed: &[Layout]) -> f64 {
    let mut counts: HashMap<&Layout, f64> = allowed.iter().map(|layout| (layout, 0.0)).collect();
    for layout in drawn {
        *counts.get_mut(layout).expect("only allowed layouts") += 1.0;
    }
    let expected = drawn.len() as f64 / allowed.len() as f64;
    let degrees = allowed.len() as f64 - 1.0;
    let statistic: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    println!("chi-squared {statistic:.1} on {degrees} degrees of freedom");
    (statistic - degrees) / (2.0 * degrees).sqrt()
}

#[test]
fn uniform_passes_a_chi_squared_test_that_sequential_fails() {
    let all = layouts("--size 4 --fleet 3,2 --exhaustive");
    assert_eq!(all.iter().collect::<HashSet<_>>().len(), 264);
    assert!(unevenness(&layouts("--size 4 --fleet 3,2 -n 264k"), &all) < 3.0);
    assert!(unevenness(&layouts("--size 4 --fleet 3,2 -n 264k --placer sequential"), &all) > 10.0);
}

#[test]
fn each_habit_is_uniform_over_the_layouts_that_it_allows() {
    fn near(one: Ship, other: Ship, is_near: fn(usize, usize) -> bool) -> bool {
        let gap =
            |a: Cell, b: Cell| is_near(a.row().abs_diff(b.row()), a.column().abs_diff(b.column()));
        one != other && one.cells().any(|a| other.cells().any(|b| gap(a, b)))
    }
    type Habit = fn(Ship, &[Ship]) -> bool;
    let habits: [(&str, Habit); 3] = [
        ("edges", |ship, _| ship.cells().any(|cell| cell.row() % 3 == 0 || cell.column() % 4 == 0)),
        ("spread", |ship, all| !all.iter().any(|&other| near(ship, other, |r, c| r.max(c) == 1))),
        ("clustered", |ship, all| all.iter().any(|&other| near(ship, other, |r, c| r + c == 1))),
    ];
    for (placer, allows) in habits {
        let mut allowed = layouts("--size 5x4 --fleet 3,2,2 --exhaustive");
        allowed.retain(|layout| layout.ships().iter().all(|&ship| allows(ship, layout.ships())));
        let drawn = layouts(&format!("--size 5x4 --fleet 3,2,2 -n 100k --placer {placer}"));
        assert!(unevenness(&drawn, &allowed) < 3.0, "{placer}");
    }
}

#[test]
fn every_preset_is_drawn_as_often_by_cell_as_the_exact_counts_say() {
    for preset in
        ["classic", "russian", "gamepigeon-9", "gamepigeon-8", "hackerrank", "hackerrank-2p"]
    {
        let rules = Rules::preset(preset).unwrap();
        let drawn = layouts(&format!("--rules {preset} -n 40k"));
        let odds = Odds::of(&Observation::new(&rules)).unwrap();
        let mut times = HashMap::new();
        for cell in drawn.iter().flat_map(Layout::ships).flat_map(|ship| ship.cells()) {
            *times.entry(cell).or_insert(0.0) += 1.0;
        }
        for cell in rules.cells() {
            let chance = odds.probability(cell);
            let games = drawn.len() as f64;
            let deviations =
                (times[&cell] - games * chance) / (games * chance * (1.0 - chance)).sqrt();
            assert!(deviations.abs() < 4.5, "{preset} {cell}: {deviations}");
        }
    }
}

/// The file holds arguments after `$`, and then what they must print in every release.
#[test]
fn the_fleet_for_a_seed_never_changes() {
    for case in data("fleets.txt").split("$ ").skip(1) {
        let (arguments, expected) = case.split_once('\n').unwrap();
        assert!(run(&format!("layouts {arguments}")).ok().starts_with(expected), "{arguments}");
    }
    assert_eq!(layouts("-n 3 --announce none"), layouts("-n 3 --announce cells"));
}

#[test]
fn fleets_that_cannot_be_drawn_say_why() {
    for (rules, words) in [
        ("--size 4", "a ship of length 5 cannot fit"),
        ("--size 3 --fleet 3,3,3 --no-touch", "cannot fit on 3x3 without touching"),
        ("--size 6 --fleet 4,4,4,4,4,4,4,4,4", "cannot fit"),
        ("--size 3 --fleet 3,3,3 --no-touch --placer sequential", "cannot fit"),
        ("--size 14 --fleet 9,9,8,8,7,7,6,6,5,5,4,4,3,3,2,2,10,10,11,11", "too crowded to sample"),
        ("--size 14 --fleet 9,8,7,6,5,4,3,2,10,11,12,13,6,1 --no-touch", "too crowded to decide"),
        ("--placer clustered --no-touch", "may touch"),
    ] {
        run(&format!("layouts {rules}")).fails(2, words);
    }
    assert_eq!(
        layouts("--size 6 --fleet 6,6,6,6,6,6 -n 20").into_iter().collect::<HashSet<_>>().len(),
        2
    );
}

#[test]
fn a_file_of_fleets_plays_as_the_seed_that_made_it() {
    let lab = Lab::new();
    let seeded = lab.run("simulate -s hunt -n 50 --seed 9").result();
    for format in ["text", "json"] {
        lab.write("fleets", lab.run(&format!("layouts -n 50 --seed 9 --format {format}")).ok());
        assert_eq!(lab.run("simulate -s hunt --seed 9 --boards fleets").result(), seeded);
    }
    lab.run("simulate -s hunt --boards fleets --games 51").fails(2, "the file's 50 boards");
    lab.run("replay -s hunt --boards fleets --game 50").fails(2, "from 0 to 49");
    lab.run("simulate -s hunt --boards fleets --fleet 4,3").fails(2, "fleets, line 6: ");
}

#[test]
fn the_programs_own_files_give_each_fleet_once_and_keep_their_size() {
    let lab = Lab::new();
    let rules = "--size 8 --fleet 3,2";
    let fleets = lab.run(&format!("layouts -n 3 {rules}")).ok();
    lab.write("fleets.json", lab.run(&format!("layouts -n 3 {rules} -f json")).ok());
    for log in ["log.csv", "log.jsonl"] {
        lab.run(&format!("compare hunt density -n 3 {rules} --log {log}")).ok();
    }
    for file in ["fleets.json", "log.csv", "log.jsonl"] {
        assert_eq!(lab.run(&format!("layouts --boards {file} {rules}")).ok(), fleets);
        lab.run(&format!("layouts --boards {file} --fleet 3,2")).fails(2, "use --size 8x8\n");
        lab.run(&format!("layouts --boards {file}")).fails(2, "use --size 8x8 --fleet 3,2");
    }
}

#[test]
fn human_fleets_hug_the_rim_as_much_as_peoples_do() {
    let drawn = layouts("--placer human -n 20k");
    let cells = drawn.iter().flat_map(|layout| layout.ships()).flat_map(|ship| ship.cells());
    let on_rim = cells.filter(|cell| cell.row() % 9 == 0 || cell.column() % 9 == 0).count();
    assert!((on_rim as f64 / (17.0 * 20_000.0) - 0.394).abs() < 0.005, "{on_rim}");
    for rules in ["--size 26", "--size 9x1 --fleet 3,2", "--rules gamepigeon-9"] {
        assert_eq!(layouts(&format!("--placer human -n 2 {rules}")).len(), 2);
    }
}

#[test]
fn a_placer_that_needs_an_opponent_is_sent_to_a_tournament() {
    for placer in ["evasive", "own"] {
        let message = run(&format!("simulate --placer {placer}")).fails(2, "give tournament");
        assert_has(&message, &format!("{placer}/STRATEGY"));
    }
}

#[test]
fn layouts_draws_from_those_that_fit_a_position() {
    let draw = |flags: &str, position: &str| {
        Lab::new()
            .feed(&format!("layouts --position - --size 5x1 --fleet 3 -n 50 {flags}"), position)
    };
    for position in ["A2=hit", ".X..."] {
        let text = draw("", position).ok();
        assert_eq!(HashSet::from_iter(text.lines()), HashSet::from(["A1-A3", "A2-A4"]));
    }
    assert_eq!(draw("-f json", "A2=hit").json()["placer"], "posterior");
    draw("", "A1=miss A3=miss").fails(2, "shot 2 (A3=miss)");
    draw("--turn", "A2=hit").fails(2, "cannot be used with");
}
