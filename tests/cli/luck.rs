use serde_json::Value;

use crate::support::*;

fn assert_unbiased(report: &Value, case: &str) {
    for result in report["results"].as_array().unwrap() {
        let adjusted = &result["adjusted"];
        let bias = number(&adjusted["mean"]) - number(&result["mean"]);
        assert!(bias.abs() < 1e-5, "{} {case}: {bias}", result["name"]);
        assert!(number(&adjusted["stddev"]) < number(&result["stddev"]), "{case}");
    }
}

#[test]
fn over_every_layout_the_adjusted_mean_is_the_plain_mean() {
    for level in ["none", "sunk", "length", "cells", "hit-length"] {
        for (strategies, rules) in [
            ("density exact lookahead", "--size 4 --fleet 3,2,2"),
            ("density exact", "--size 5x4 --fleet 3,1,1 --no-touch"),
            ("density optimal", "--size 4x3 --fleet 3,2"),
        ] {
            let line = format!(
                "compare {strategies} {rules} --announce {level} --exhaustive --luck -f json"
            );
            assert_unbiased(&run(&line).json(), &line);
        }
    }
}

#[test]
fn each_placer_that_it_covers_keeps_its_mean() {
    for placer in ["edges", "spread"] {
        let result = run(&format!(
            "simulate -s density --size 6 --fleet 3,2,2 --placer {placer} -n 200k --luck"
        ))
        .result();
        let bias = number(&result["adjusted"]["mean"]) - number(&result["mean"]);
        assert!(bias.abs() < 3.0 * number(&result["stderr"]), "{placer}: {bias}");
        let left = number(&result["adjusted"]["stddev"]) / number(&result["stddev"]);
        assert!(left < 0.4, "{placer}: {left}");
    }
    run("simulate -s hunt --luck --placer sequential").fails(2, "uniform, edges and spread");
    Lab::new()
        .feed("simulate -s hunt --luck --boards - --fleet 2", "A1-A2")
        .fails(2, "odds are unknown");
}

#[test]
fn the_variance_falls_many_times_on_the_classic_board() {
    let report =
        run("compare density lookahead:effort=0 parity hunt -n 8000 --luck -f json").json();
    for (result, least) in report["results"].as_array().unwrap().iter().zip([20.0, 15.0, 10.0, 4.0])
    {
        let fall = (number(&result["stddev"]) / number(&result["adjusted"]["stddev"])).powi(2);
        assert!(fall >= least, "{}: {fall}", result["name"]);
    }
}

#[test]
fn it_changes_no_other_key_and_goes_through_shards_logs_and_tables() {
    let lab = Lab::new();
    let line = "compare density hunt:lattice=2 --size 5 --fleet 3,2 -n 300 -f json";
    let whole = lab.run(&format!("{line} --luck -j 1 --log log.csv")).ok();
    for shard in 1..=2 {
        lab.run(&format!("{line} --luck -j 3 --shard {shard}/2 -o {shard}")).ok();
    }
    assert_eq!(untimed(&lab.run("merge 2 1").ok()), untimed(&whole));
    assert_has(&lab.run("merge 1 2 -f csv").ok(), ",adjusted_mean,");
    assert_has(&lab.run("merge 1 2 -f markdown").ok(), "| Without luck |");
    lab.run(&format!("{line} --shard 1/2 -o 1 --resume")).fails(2, "differ in --luck");
    lab.run("replay --log log.csv").ok();

    let mut report: Value = serde_json::from_str(&whole).unwrap();
    let log = lab.read("log.csv");
    let rows = log.lines().skip(1).step_by(2);
    let total: f64 = rows.map(|row| row.rsplit(',').next().unwrap().parse::<f64>().unwrap()).sum();
    assert!((total / 300.0 - number(&report["results"][0]["adjusted"]["mean"])).abs() < 1e-9);
    let plain = lab.run(line).json();
    for key in ["results", "comparisons"] {
        for each in report[key].as_array_mut().unwrap() {
            each.as_object_mut().unwrap().shift_remove("adjusted").unwrap();
        }
        assert_eq!(report[key], plain[key]);
    }
}

#[test]
fn deciding_stops_early_and_at_the_same_game_on_any_threads() {
    let line = "compare density parity density --decide 0.05 -f json";
    let one = run(&format!("{line} -j 1")).ok();
    assert_eq!(untimed(&one), untimed(&run(&format!("{line} -j 7")).ok()));
    let report: Value = serde_json::from_str(&one).unwrap();
    let decisions = [0, 1, 2].map(|pair| report["comparisons"][pair]["decision"].clone());
    assert_eq!(decisions, ["a_better", "within_margin", "b_better"]);
    assert_eq!(report["run"]["stopped"], "decided");
    // Fewer than 83 / 0.05 x ln(60) ties could hide a rare bad game from any test.
    assert!((6_800.0..10_000.0).contains(&number(&report["results"][0]["games"])));
    assert_has(
        &run("compare hunt parity --decide 0.1 -n 50").ok(),
        "before every pair was decided",
    );
    run("simulate -s hunt --decide 0.1").fails(2, "two or more");
}

#[test]
fn an_unclear_verdict_suggests_it() {
    assert_has(&run("compare density exact -n 20").ok(), "Add --luck");
}

#[test]
fn a_stored_result_and_log_with_luck_open_whole() {
    let lab = Lab::new();
    let text = data("v2/luck.json");
    let old: Value = serde_json::from_str(&text).unwrap();
    let new = lab.feed("merge -", text).json();
    assert_eq!(new["results"][1]["adjusted"], old["results"][1]["adjusted"]);
    lab.write("luck.csv", data("v2/luck.csv"));
    assert_eq!(lab.run("replay --log luck.csv -s hunt -f json").json()["shots"], 9);
}
