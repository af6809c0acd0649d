use serde_json::Value;

use crate::support::*;

/// Fleets that cost `density`, `lookahead` and `adaptive` over 60 shots, and four with a ship in a pocket.
const HARD_FLEETS: [&str; 7] = [
    "A2-E2 G4-J4 H10-J10 A3-C3 A1-B1",
    "C2-C6 D9-G9 A8-A10 E1-G1 I1-J1",
    "I3-I7 D8-G8 A5-A7 E4-E6 J3-J4",
    "A3-E3 A1-D1 C4-C6 D2-F2 A2-B2",
    "A1-A5 D2-G2 A6-A8 B8-B10 A9-A10",
    "F1-J1 J2-J5 F5-H5 I2-I4 G2-G3",
    "B1-F1 D6-G6 B2-B4 C5-E5 D2-D3",
];

fn mean(result: &Value) -> f64 {
    number(&result.get("adjusted").unwrap_or(result)["mean"])
}

/// The mean shots on a file that holds this fleet so many times.
fn mean_on(fleet: &str, copies: usize, flags: &str) -> f64 {
    let lab = Lab::new();
    lab.write("fleets", format!("{fleet}\n").repeat(copies));
    mean(&lab.run(&format!("simulate {flags} --boards fleets")).result())
}

#[test]
fn it_costs_little_on_uniform_fleets() {
    let shots = mean(&run("simulate -s guarded --announce length -n 1000 --luck").result());
    assert!((45.5..46.8).contains(&shots), "{shots}");
}

#[test]
fn the_fleets_that_beat_other_strategies_are_ordinary_for_it() {
    for fleet in HARD_FLEETS {
        let shots = mean_on(fleet, 400, "-s guarded --announce length");
        assert!(shots < 49.0, "{fleet}: {shots}");
    }
}

#[test]
fn its_shots_depend_on_the_seed_alone() {
    for rules in ["--size 7 --fleet 4,3,2", "--size 3 --fleet 3,2 --announce cells"] {
        let line = format!("simulate -s guarded {rules} -n 200");
        let [alone, threaded] = [1, 3].map(|threads| run(&format!("{line} -j {threads}")).ok());
        assert_eq!(untimed(&alone), untimed(&threaded));
    }
    let first_shot =
        |seed| run(&format!("advise -s guarded --seed {seed} -f json")).json()["shot"].take();
    assert!((1..10).any(|seed| first_shot(seed) != first_shot(0)));
}

#[test]
fn on_a_small_board_no_fleet_costs_it_more_than_the_minimax_value() {
    let rules = "--size 4x3 --fleet 2 --announce length";
    let value = number(&run(&format!("solve --objective minimax {rules} -f json")).json()["upper"]);
    let search = run(&format!("exploit guarded {rules} -n 100k --top 1 -f json")).json();
    let hardest = number(&search["results"][0]["hardest"][0]["mean"]);
    assert!((hardest - value).abs() < 0.06, "{hardest} against {value}");
}

#[test]
fn its_placer_costs_a_shooter_who_knows_it_more_than_uniform_fleets_do() {
    let knowing = "simulate -s adaptive:expect=guarded --announce length";
    let shots = mean(&run(&format!("{knowing} --placer guarded -n 4000")).result());
    // Uniform fleets cost a shooter who expects them 43.64, and one who does not more.
    assert!(shots > 44.3, "{shots}");
    let misled = mean(&run(&format!("{knowing} -n 500 --luck")).result());
    assert!(misled > 44.0, "{misled}");
}

#[test]
fn its_placer_is_broad_and_serves_every_preset() {
    let drawn = run("layouts --placer guarded -n 5000").ok();
    assert_eq!(drawn.lines().collect::<std::collections::HashSet<_>>().len(), 5000);
    let lab = Lab::new();
    lab.write("list", lab.run("layouts --placer guarded -n 3 -f json").ok());
    assert_eq!(lab.run("simulate -s hunt --boards list").result()["games"], 3);
    for rules in ["--rules russian", "--rules gamepigeon-9", "--size 26x1", "--size 1 --fleet 1"] {
        lab.write("fleets", lab.run(&format!("layouts --placer guarded -n 20 {rules}")).ok());
        let played = lab.run(&format!("simulate -s hunt --boards fleets {rules}")).result();
        assert_eq!(played["games"], 20, "{rules}");
    }
}

#[test]
fn results_record_a_placers_revision_and_never_merge_two() {
    let listed = run("strategies --placers -f json").json();
    let revision = |name: &str| {
        let placer = listed.as_array().unwrap().iter().find(|placer| placer["name"] == name);
        placer.unwrap()["revision"].clone()
    };
    assert!(revision("guarded").is_u64() && revision("evasive").is_u64());
    assert!(revision("uniform").is_null());
    let drawn = run("layouts --placer guarded -n 1 -f json").json();
    assert_eq!(drawn["placer_revision"], revision("guarded"));
    assert_has(&run("strategies").ok(), "\n  guarded     Trained");
    assert!(run("simulate -s hunt -n 2").json().get("placer_revision").is_none());

    for (line, key, placer) in [
        ("simulate -s hunt --placer guarded -n 4", "/placer_revision", "guarded"),
        ("tournament evasive/hunt hunt -n 4 --match 2", "/entrants/0/placer_revision", "evasive"),
    ] {
        let lab = Lab::new();
        for shard in 1..=2 {
            lab.run(&format!("{line} --shard {shard}/2 -o {shard}")).ok();
        }
        assert_eq!(lab.run("merge 1 2").json().pointer(key), Some(&revision(placer)));
        let mut later: Value = serde_json::from_str(&lab.read("2")).unwrap();
        *later.pointer_mut(key).unwrap() = 99.into();
        lab.write("2", later.to_string());
        lab.run("merge 1 2").fails(2, "placer revision");
        let resumed = lab.run(&format!("{line} --shard 2/2 -o 2 --resume"));
        resumed.fails(2, "finish it with the release that began it");
    }
}

#[test]
fn advice_about_placers_can_be_followed() {
    run("simulate -s guarded/guarded").fails(2, "as 'guarded', and the placer with --placer");
    run("simulate -s evasive/adaptive").fails(2, "plays only in a match; use tournament");
    run("simulate -s edges").fails(2, "give it with --placer, or in a match");
    run("tournament evasive hunt").fails(2, "give it in a match as 'evasive/STRATEGY'");
    run("tournament adaptive/evasive hunt")
        .fails(2, "placer comes first, as in 'uniform/adaptive'");
    run("simulate -s gaurded/hunt").fails(2, "no strategy is named");
    let crowded = "--size 14 --fleet 9,9,8,8,7,7,6,6,5,5,4,4,3,3,2,2,10,10,11,11";
    run(&format!("layouts --placer guarded {crowded}")).fails(2, "--placer sequential");
    let evasive = run(&format!("tournament evasive/hunt hunt {crowded}"));
    assert!(!evasive.fails(2, "too crowded to sample").contains("--placer"));
}

#[test]
fn a_lone_ship_costs_it_little_more_in_one_place_than_in_another() {
    for rules in ["--size 6 --fleet 3", "--fleet 5", "--size 12x7 --fleet 2 --announce none"] {
        let search = run(&format!("exploit guarded parity {rules} -n 200k --top 1 -f json")).json();
        let [guarded, parity] = [0, 1].map(|index| &search["results"][index]);
        let hardest = |result: &Value| number(&result["hardest"][0]["mean"]);
        assert!(hardest(guarded) < 1.05 * number(&parity["uniform"]["mean"]), "{rules}");
        assert!(hardest(guarded) < hardest(parity), "{rules}");
    }
}

#[test]
fn a_game_that_is_mostly_one_hunt_costs_it_no_more_than_it_costs_parity() {
    // Each is a fleet that a search found hard for play by the odds.
    for (rules, fleet) in [
        ("--size 8 --fleet 2,2", "B5-B6 E2-F2"),
        ("--size 8 --fleet 3,1 --announce cells", "H4-H6 E1"),
        ("--size 13x7 --fleet 6,3,2,1", "C7-C12 B5-B7 E3-E4 F12"),
    ] {
        let guarded = mean_on(fleet, 5000, &format!("-s guarded {rules} --turn"));
        let parity = mean_on(fleet, 5000, &format!("-s parity {rules} --turn"));
        assert!(guarded < parity + 0.5, "{rules}: {guarded} against {parity}");
    }
}

#[test]
fn where_ships_may_not_touch_packing_them_along_the_edge_gains_little() {
    let shots = mean_on("J1-J5 J7-J10 A3-A5 H8-H10 D2-D3", 600, "-s guarded --no-touch");
    assert!(shots < 42.5, "{shots}");
}

#[test]
fn advice_from_a_random_seed_can_be_repeated() {
    let first = run("advise -s guarded --seed random --no-odds E5=miss");
    assert!(first.err.contains("keep it for the rest of this game"));
    let seed = first.err.split("--seed ").nth(1).unwrap().split(' ').next().unwrap().to_owned();
    assert_eq!(run(&format!("advise -s guarded --seed {seed} --no-odds E5=miss")).ok(), first.ok());
}

#[test]
fn it_goes_back_to_ships_that_only_seemed_sunk() {
    // The ship at G8 hides among the hits on two others.
    let shots = mean_on("G3-G7 A2-A5 B3-D3 F7-F9 G8-H8", 300, "-s guarded --announce none");
    assert!(shots < 50.0, "{shots}");
}
