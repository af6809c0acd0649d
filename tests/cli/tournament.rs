use std::collections::HashMap;

use serde_json::Value;

#[cfg(unix)]
use crate::running::*;
use crate::support::*;

const SMALL: &str = "--size 4 --fleet 3,2";

/// Sweeps from a row that moves on with each game that its process has played.
#[cfg(unix)]
const DRIFTER: &str = r#"
games=0
while read -r word rest; do
  case $word in
    game) games=$((games + 1)); shot=$((4 * games)) ;;
    shoot) echo "$((shot / 4 % 4 + 1)) $((shot % 4 + 1))"; shot=$((shot + 1)) ;;
  esac
done"#;

fn standing<'a>(document: &'a Value, name: &str) -> &'a Value {
    document["standings"].as_array().unwrap().iter().find(|each| each["name"] == name).unwrap()
}

fn rows(lab: &Lab, name: &str) -> Vec<Value> {
    lab.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_figures_are_those_of_the_log() {
    let lab = Lab::new();
    let document = lab
        .run("tournament hunt rim=edges/parity density -n 25 --match 7 -f json --log g.jsonl")
        .json();
    assert_no_failures(&document);
    let mut totals: HashMap<_, [u64; 3]> = HashMap::new();
    for game in rows(&lab, "g.jsonl").chunks(2) {
        for (row, other) in [(&game[0], &game[1]), (&game[1], &game[0])] {
            let wins = number(&row["shots"]) - number(&row["first"]) < number(&other["shots"]);
            assert_eq!(row["won"], u64::from(wins));
            let total =
                totals.entry([&row["strategy"], &row["opponent"]].map(Value::clone)).or_default();
            for (total, key) in total.iter_mut().zip(["won", "shots", "first"]) {
                *total += row[key].as_u64().unwrap();
            }
        }
    }
    for pair in document["pairs"].as_array().unwrap() {
        for (side, other) in [("a", "b"), ("b", "a")] {
            let [wins, shots, first] = totals[&[pair[side].clone(), pair[other].clone()]];
            assert_eq!(pair[format!("{side}_wins")], wins);
            assert_eq!(pair[format!("{side}_mean_shots")], shots as f64 / 25.0);
            assert!([12, 13].contains(&first));
        }
    }
    let standings = document["standings"].as_array().unwrap();
    assert!(standings.is_sorted_by(|a, b| number(&a["elo"]) >= number(&b["elo"])));
    assert_eq!(standing(&document, "rim")["games"], 50);
}

#[test]
#[cfg(unix)]
fn threads_shards_and_resuming_give_the_same_bytes() {
    let lab = Lab::new();
    lab.write("drifter.sh", DRIFTER);
    let line = format!(
        "tournament evasive/density 'exec:sh drifter.sh' hunt {SMALL} -n 803 --match 10 -f json"
    );
    let whole = lab.run(&format!("{line} -j 1 --log whole.csv")).ok();
    assert_no_failures(&serde_json::from_str(&whole).unwrap());
    for part in 1..=4 {
        lab.run(&format!("{line} -j 3 --shard {part}/4 -o {part}.json")).ok();
    }
    assert_eq!(untimed(&lab.run("merge 3.json 1.json 4.json 2.json").ok()), untimed(&whole));
    lab.run("merge 1.json 2.json 4.json").fails(2, "matches 121 to 181 (shard 3/4) are missing");
    lab.run("merge 1.json 1.json").fails(2, "both hold matches 0 to 59");

    let resumed = format!("{line} --log log.csv -o result.json --resume");
    for (fifths, stop) in (1..).zip([kill, interrupt, kill]) {
        let child = start(&lab, &resumed);
        wait_for("the log to grow", || {
            size(&lab, "log.csv") >= size(&lab, "whole.csv") * fifths / 5
        });
        stop(child);
        assert_eq!(stored(&lab, "result.json")["complete"], false);
    }
    assert!(number(&stored(&lab, "result.json")["pairs"][0]["games"]) > 0.0);
    for _ in 0..2 {
        assert_eq!(untimed(&lab.run(&resumed).ok()), untimed(&whole));
    }
    assert!(lab.read("log.csv") == lab.read("whole.csv"));
    lab.run(&format!("{resumed} --match 5")).fails(2, "--match: 10 and 5");
}

#[test]
#[cfg(unix)]
fn a_dead_entrant_loses_everything_and_spoils_nothing() {
    let line = format!("{SMALL} -n 200 -f json --move-timeout 50ms --start-timeout 50ms");
    let alone = run(&format!("tournament hunt density {line}")).json();
    let all = run(&format!("tournament hunt density exec:false 'exec:sleep 60' {line}")).json();
    assert_eq!(all["pairs"][0], alone["pairs"][0]);
    assert_eq!(standing(&all, "exec:sleep 60")["failures"]["timeout"], 600);
    assert_eq!(standing(&all, "exec:false")["given_up"], 600);
    assert_eq!([&all["pairs"][5]["a_wins"], &all["pairs"][5]["b_wins"]], [0, 0]);
    assert!(number(&standing(&all, "exec:false")["elo_ci95"][0]) > -3000.0);
    let against = |document| &standing(document, "hunt")["mean_shots_against"];
    assert_eq!(against(&all), against(&alone));
}

#[test]
#[cfg(unix)]
fn an_illegal_fleet_is_a_failure_of_its_own_kind() {
    let lab = Lab::new();
    lab.write("bot.sh", "while read -r word rest; do [ $word = place ] && echo A1-A3 A1-B1; done");
    let line = format!("tournament 'bad=own/exec:sh bot.sh' hunt {SMALL} -n 4 -f json --log g.csv");
    let document = lab.run(&line).json();
    assert_eq!(standing(&document, "bad")["failures"]["illegal_fleet"], 4);
    assert_eq!(standing(&document, "hunt")["wins"], 4);
    let replay = lab.run("replay --log g.csv").ok();
    assert_has(&replay, "hunt wins. bad failed after 0 shots");
    assert_has(&replay, "its fleet A1-A3 A1-B1 breaks the rules");
    assert!(!run("simulate -s hunt -n 1").ok().contains("illegal_fleet"));
}

#[test]
fn up_to_twelve_entrants_fit_one_screen() {
    for count in [2, 6, 7, 12] {
        let name = if count > 6 { "a-label-that-is-much-too-long-for-the-screen" } else { "label" };
        let entrants: Vec<_> = (1..count).map(|n| format!("{name}-{n}=hunt")).collect();
        let text = run(&format!("tournament {} exec:false -n 20", entrants.join(" "))).ok();
        assert!(
            text.lines().count() < 24 && text.lines().all(|line| line.chars().count() <= 80),
            "{text}"
        );
        assert_has(&text, &format!("-{} ", count - 1));
    }
}

#[test]
fn labels_stay_text() {
    let line = "tournament '@a|b,c=hunt' density -n 5 -f";
    assert_has(&run(&format!("{line} csv")).ok(), "\n\"'@a|b,c\",5,");
    assert_has(&run(&format!("{line} csv --pairs")).ok(), "\n\"'@a|b,c\",density,5,");
    assert_has(&run(&format!("{line} markdown")).ok(), "| @a\\|b,c |");
}

#[test]
fn bad_requests_name_the_fix() {
    run("tournament hunt").fails(2, "two or more");
    run(&format!("tournament {}", "hunt ".repeat(101))).fails(2, "at most 100");
    run("tournament hunt hunt --match 0").fails(2, "from 1 to 100,000");
    run("check-bot exec:bot --games 0").fails(2, "from 1 to 10,000");
    run("tournament hunt hunt --match 1M").fails(2, "lower --match");
    run("tournament hunt hunt hunt -n 1e12").fails(2, "lower --games");
    let lab = Lab::new();
    lab.run("tournament hunt hunt -n 5 -o t.json").ok();
    lab.run("compare hunt hunt -n 5 -o c.json").ok();
    lab.run("merge t.json c.json").fails(2, "not a tournament");
    lab.run("compare hunt hunt -o t.json").fails(2, "it holds a tournament");
    lab.write(
        "bad.json",
        lab.read("t.json")
            .replace("\"matches\": 1,\n        \"games\": 5", "\"matches\": 1, \"games\": 6"),
    );
    lab.run("merge bad.json").fails(2, "damaged");
}

#[test]
fn a_logged_duel_is_replayed_reviewed_and_read_as_boards() {
    let lab = Lab::new();
    lab.run(&format!("tournament hunt density {SMALL} -n 4 --log g.jsonl")).ok();
    let rows = rows(&lab, "g.jsonl");
    let winner = rows[2..4].iter().find(|row| row["won"] == 1).unwrap();
    let text = lab.run("replay --log g.jsonl --game 1").ok();
    assert_has(&text, "Game 1: density against hunt");
    assert_has(
        &text,
        &format!("{} wins, in {} shots", winner["strategy"].as_str().unwrap(), winner["shots"]),
    );
    assert_eq!(lab.run("replay --log g.jsonl --game 1 -s density").ok(), text);
    assert_eq!(
        lab.run("replay --log g.jsonl --game 1 -f json").json()["winner"],
        winner["strategy"]
    );
    assert_has(&lab.run("replay --log g.jsonl -s density --move 2").ok(), "played by density");
    let shots: f64 = rows.iter().step_by(2).map(|row| number(&row["shots"])).sum();
    assert_eq!(lab.run("review --log g.jsonl -s hunt -f json").json()["shots"], shots / 4.0);
    assert_eq!(lab.run(&format!("simulate -s hunt {SMALL} --boards g.jsonl")).result()["games"], 8);
    lab.write("half.jsonl", format!("{}\n", rows[0]));
    lab.run("replay --log half.jsonl").fails(2, "two rows");
}

#[test]
fn stored_tournaments_fit_the_schema_and_open_whole() {
    let schema = run("schema tournament").ok();
    assert_eq!(
        schema,
        data("../../docs/tournament.schema.json"),
        "run: battleship schema tournament"
    );
    let validator = jsonschema::validator_for(&serde_json::from_str(&schema).unwrap()).unwrap();
    validator.validate(&run("tournament hunt density -n 5 -f json --shard 1/2").json()).unwrap();
    let lab = Lab::new();
    let text = data("v2/tournament.json");
    let old: Value = serde_json::from_str(&text).unwrap();
    validator.validate(&old).unwrap();
    let new = lab.feed("merge -", text).json();
    assert_eq!([&new["entrants"], &new["pairs"]], [&old["entrants"], &old["pairs"]]);
    // Its ratings were measured from a mean that the dead entrant dragged down.
    let lead = 200.0 * (22.5f64 / 3.5).log10();
    for (rank, elo) in [lead, -lead, -2400.0].into_iter().enumerate() {
        let mut expected = old["standings"][rank].clone();
        let found = &new["standings"][rank];
        assert!((number(&found["elo"]) - elo).abs() < 1e-3, "{found}");
        for key in ["elo", "elo_ci95"] {
            expected[key] = found[key].clone();
        }
        assert_eq!(*found, expected);
    }
    assert_eq!(
        lab.feed("merge - --partial", data("v2/tournament-shard.json")).json()["complete"],
        false
    );
    for name in ["duels.csv", "duels.jsonl"] {
        lab.write(name, data(&format!("v2/{name}")));
        assert_has(&lab.run(&format!("replay --log {name} --game 1")).ok(), " wins");
    }
}
