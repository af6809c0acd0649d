use serde_json::json;

use crate::support::*;

#[test]
fn pairs_agree_with_the_results() {
    let report = run("compare hunt density hunt --games 500 --format json").json();
    let results = &report["results"];
    let pairs = &report["comparisons"];
    let difference = number(&results[0]["mean"]) - number(&results[1]["mean"]);
    assert!((number(&pairs[0]["mean_difference"]) - difference).abs() < 1e-9);
    assert_eq!(
        ["a_fewer", "ties", "b_fewer"].map(|key| number(&pairs[0][key])).iter().sum::<f64>(),
        500.0
    );
    assert_eq!(
        (&pairs[0]["verdict"], &pairs[2]["verdict"]),
        (&json!("b_better"), &json!("a_better"))
    );
    assert_eq!(
        (&pairs[1]["b"], &pairs[1]["ties"], &pairs[1]["ci95"]),
        (&json!("hunt#2"), &json!(500), &json!([0.0, 0.0]))
    );
    let text = run("compare hunt density hunt --games 500").ok();
    for words in
        ["1  density", "hunt vs density: density is better", "they tie every game", "95% interval"]
    {
        assert_has(&text, words);
    }
    run("compare hunt").fails(2, "two or more");
}

#[test]
fn a_parameter_list_repeats_a_strategy() {
    let report = run("compare 'hunt:lattice={n}' random -L n 1,2 --games 10 --format json").json();
    let results = report["results"].as_array().unwrap();
    let names: Vec<_> = results.iter().map(|result| &result["name"]).collect();
    assert_eq!(names, ["hunt:lattice=1", "hunt:lattice=2", "random"]);
    assert_eq!(
        (&results[1]["parameters"]["n"], &results[2]["parameters"]),
        (&json!("2"), &json!({}))
    );
    run("compare hunt random -L n 1,2").fails(2, "no strategy contains {n}");
}

#[test]
fn precision_stops_at_the_same_game_on_any_threads() {
    let line = "compare hunt random --precision 0.2 --format json";
    let one = run(&format!("{line} --threads 1")).ok();
    assert_eq!(untimed(&one), untimed(&run(&format!("{line} --threads 7")).ok()));
    let report: serde_json::Value = serde_json::from_str(&one).unwrap();
    let interval = &report["comparisons"][0]["ci95"];
    assert!((0.36..=0.4).contains(&(number(&interval[1]) - number(&interval[0]))));
    assert!(
        report["run"]["stopped"] == "precision"
            && number(&report["results"][0]["games"]) > 10_000.0
    );
    assert_eq!(run(&format!("{line} --games 2000")).json()["run"]["stopped"], "games");
    assert_eq!(run("simulate -s hunt --precision 50").result()["games"], 1000);
    run(&format!("{line} --shard 1/2")).fails(2, "cannot be used with");
}

#[test]
fn shards_merge_to_the_bytes_of_one_run() {
    let lab = Lab::new();
    for line in [
        "simulate -s hunt -n 1000",
        "compare random density hunt -n 5 --details",
        "simulate -s exact --exhaustive --size 4 --fleet 3",
    ] {
        for shard in 1..=7 {
            lab.run(&format!("{line} --shard {shard}/7 --output {shard}.json")).ok();
        }
        let merged = lab.run("merge 7.json 2.json 1.json 5.json 3.json 6.json 4.json").ok();
        assert_eq!(untimed(&merged), untimed(&lab.run(&format!("{line} --format json")).ok()));
    }
}

#[test]
fn merge_refuses_what_does_not_belong_together() {
    let lab = Lab::new();
    let shard = |name: &str, arguments: &str| {
        lab.run(&format!("simulate -s hunt -n 300 -o {name} {arguments}")).ok()
    };
    let first = shard("a", "--shard 1/3");
    for (other, words) in [
        ("--shard 3/3", "games 100 to 199 (shard 2/3) are missing"),
        ("--shard 1/2", "both hold games 0 to 99"),
        ("--shard 2/3 --seed 1", "seed: 0 and 1"),
        ("--shard 2/3 --announce none", "differ in rules"),
        ("--shard 2/3 -s random", "differ in strategies"),
    ] {
        shard("b", other);
        lab.run("merge a b").fails(2, words);
    }
    for (damaged, words) in [
        (first.replace("\"revision\": 1", "\"revision\": 2"), "differ in revisions"),
        (first.replace("\"schema\": 1", "\"schema\": 2"), "upgrade"),
        (first.replace("\"histogram\": [0", "\"histogram\": [18446744073709551615"), "disagree"),
        (first[..500].into(), "cut short"),
    ] {
        lab.write("b", damaged);
        lab.run("merge a b").fails(2, words);
    }
    let partial = lab.run("merge a --partial").json();
    assert!(partial["complete"] == false && partial["results"][0]["games"] == 100);
}

#[test]
fn an_exact_difference_has_no_interval() {
    let said = run("compare density exact --size 4 --fleet 3,2 --exhaustive -f text").ok();
    assert!(said.contains("(exact)") && !said.contains("(95% interval"), "{said}");
}

#[test]
fn many_strategies_are_grouped_on_one_screen() {
    let line = "compare random hunt parity parity density -n 500";
    let text = run(line).ok();
    let groups: Vec<&str> =
        text.lines().skip(4).take(5).map(|row| row.rsplit(' ').next().unwrap()).collect();
    assert_eq!(groups, ["a", "b", "b", "c", "d"]);
    assert!(!text.contains(" vs "));
    assert_eq!(run(&format!("{line} --pairs")).ok().matches("Difference in shots").count(), 10);
}
