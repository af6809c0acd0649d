use battleship_lab::{Catalog, Hider, Layout, Rng, Rules, StrategyError, Tournament};
use serde_json::Value;

use crate::support::*;

fn mean(arguments: &str) -> f64 {
    number(&run(&format!("simulate --announce length -n 400 -s {arguments}")).result()["mean"])
}

#[test]
fn it_finds_a_habit_within_one_game_or_is_told() {
    let blind = mean("lookahead:effort=0 --placer edges");
    let working_it_out = mean("adaptive --placer edges");
    let told = mean("adaptive:expect=edges --placer edges");
    assert!(
        told + 2.0 < working_it_out && working_it_out + 7.0 < blind,
        "{told} {working_it_out} {blind}"
    );
    // A wrong expectation costs shots, but never the game.
    let misled = mean("adaptive:expect=edges");
    assert!((46.5..50.0).contains(&misled), "{misled}");
    run("simulate -s adaptive:expect=corners")
        .fails(2, "must be any or a placer (uniform, sequential");
}

#[test]
fn it_loses_under_half_a_shot_on_uniform_fleets() {
    for rules in [
        "--size 14 --fleet 2 --exhaustive",
        "--size 16 --fleet 8 --exhaustive",
        "--size 7 --no-touch -n 1000 --luck",
    ] {
        let report = run(&format!("compare adaptive lookahead {rules} -f json")).json();
        let mean = |index: usize| {
            let result = &report["results"][index];
            number(&result.get("adjusted").unwrap_or(result)["mean"])
        };
        assert!(mean(0) < mean(1) + 0.5, "{rules}: {} against {}", mean(0), mean(1));
    }
}

#[test]
fn it_plays_every_preset() {
    for preset in ["russian", "gamepigeon-9", "gamepigeon-8", "hackerrank", "hackerrank-2p"] {
        let report = run(&format!("tournament adaptive hunt --rules {preset} -n 6 -f json")).json();
        assert_no_failures(&report);
        assert_eq!(report["pairs"][0]["games"], 6, "{preset}");
    }
}

#[test]
fn it_learns_a_habit_over_a_match() {
    let report = run("tournament adaptive edges/random --announce length -n 200 -f json").json();
    assert_no_failures(&report);
    assert!(number(&report["pairs"][0]["a_mean_shots"]) < 35.0, "{report}");
    assert_eq!(report["entrants"][0]["deterministic"], false);
}

struct Stubborn;

impl Hider for Stubborn {
    fn place(&mut self, _: &mut Rng) -> Result<Layout, StrategyError> {
        Ok("A1-A5 C3-F3 H2-H4 B9-D9 J6-J7".parse().unwrap())
    }
}

#[test]
fn it_learns_a_fleet_that_never_changes() {
    let catalog = Catalog::default().with_placer("stubborn", |_| Ok(Stubborn));
    let tournament = Tournament::new(&Rules::default())
        .catalog(catalog)
        .entrant("adaptive")
        .entrant("stubborn/random");
    let report: Value =
        serde_json::from_str(&tournament.games(100).run().unwrap().to_json()).unwrap();
    assert_no_failures(&report);
    assert!(number(&report["pairs"][0]["a_mean_shots"]) < 18.5, "{report}");
}

#[test]
fn evasive_is_no_easier_than_uniform_for_a_shooter_that_expects_it() {
    let line = "tournament evasive/hunt adaptive --announce length -n 2000 --match 5 -f json";
    let shots = number(&run(line).json()["pairs"][0]["b_mean_shots"]);
    // Uniform fleets cost 44.1.
    assert!(shots > 44.0, "{shots}");
}

#[test]
fn learners_give_the_same_bytes_on_any_threads_and_in_shards() {
    let lab = Lab::new();
    let line = "tournament evasive/adaptive adaptive --size 6 --fleet 3,2 -n 60 --match 15 -f json";
    let whole = lab.run(&format!("{line} -j 1")).ok();
    assert_no_failures(&serde_json::from_str(&whole).unwrap());
    for shard in 1..=2 {
        lab.run(&format!("{line} -j 2 --shard {shard}/2 -o {shard}")).ok();
    }
    assert_eq!(untimed(&lab.run("merge 1 2").ok()), untimed(&whole));
}
