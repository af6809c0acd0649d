use serde_json::Value;

use crate::support::*;

#[test]
fn labels_stay_text_in_every_format() {
    let lab = Lab::new();
    let line = r#"compare '@SUM(1,"2")=hunt' 'a|*b*=random' -n 2 --log log.csv"#;
    let table = lab.run(&format!("{line} --format csv")).ok();
    for (text, column) in [(table, 0), (lab.read("log.csv"), 1)] {
        let rows: Vec<_> =
            csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
        assert_eq!([&rows[0][column], &rows[1][column]], [r#"'@SUM(1,"2")"#, "a|*b*"]);
    }
    assert_has(&lab.run(&format!("{line} --format markdown")).ok(), r"| a\|\*b\* ");
    assert_has(
        &lab.run(r#"replay --log log.csv -s '@SUM(1,"2")' --game 1"#).ok(),
        "The fleet is sunk",
    );
    assert_has(&lab.run("compare 'a\nb=hunt' random -n 2 --format markdown").ok(), r"| a\\nb ");
}

#[test]
fn no_part_of_a_label_can_become_a_formula() {
    let lab = Lab::new();
    let table = lab.run("compare 'x;@SUM(1)=hunt' '＝1=hunt' -n 2 -f csv --log log.csv").ok();
    for text in [table, lab.read("log.csv")] {
        assert_has(&text, "x;'@SUM(1),");
        assert_has(&text, "'＝1,");
    }
    lab.run("replay --log log.csv -s 'x;@SUM(1)'").ok();
}

#[test]
fn the_schema_is_current_and_fits_real_output() {
    let text = run("schema").ok();
    assert_eq!(
        text,
        data("../../docs/result.schema.json"),
        "run: battleship schema > docs/result.schema.json"
    );
    assert!(!text.contains("\"format\":"), "strict validators refuse formats such as uint32");
    let validator = jsonschema::validator_for(&serde_json::from_str(&text).unwrap()).unwrap();
    for line in [
        "compare hunt density -n 20 --details -f json",
        "compare hunt density --size 5 --fleet 3 --luck --decide 1 -f json",
        "simulate -s hunt -n 1 --shard 1/2",
        "simulate -s hunt --precision 1",
    ] {
        let mut report = run(line).json();
        validator.validate(&report).unwrap();
        report["results"][0]["games"] = "many".into();
        assert!(!validator.is_valid(&report));
    }
}

/// These files were written by a release, and must open in every later one.
#[test]
fn stored_files_of_version_1_open_whole() {
    let lab = Lab::new();
    for name in ["result.json", "unfinished.json", "log.csv", "log.jsonl", "boards.txt"] {
        lab.write(name, data(&format!("v1/{name}")));
    }
    let (stored, read): (Value, _) = (
        serde_json::from_str(&lab.read("result.json")).unwrap(),
        lab.run("merge result.json").json(),
    );
    for key in ["rules", "seed", "run", "results", "comparisons"] {
        assert_eq!(read[key], stored[key], "{key}");
    }
    assert_eq!(lab.run("merge --partial unfinished.json").json()["complete"], false);
    let logged = lab.run("replay --log log.csv --game 1 -s density -f json").json();
    assert_eq!(logged, lab.run("replay --log log.jsonl --game 1 -s density -f json").json());
    assert_eq!(
        lab.run("layouts --boards boards.txt --size 6 --fleet 3,2").ok().lines().nth(1),
        logged["layout"].as_str()
    );
}

#[test]
fn a_log_replays_as_the_seed_does_and_damage_is_caught() {
    let lab = Lab::new();
    lab.run("compare hunt parity -n 4 --rules gamepigeon-8 --log log.csv").ok();
    let from_log = lab.run("replay --log log.csv -s parity --game 3 -f json").json();
    assert_eq!(
        from_log["moves"],
        lab.run("replay --rules gamepigeon-8 -s parity --game 3 -f json").json()["moves"]
    );
    lab.run("replay --log log.csv --game 4").fails(2, "no game 4");
    lab.run("replay --log log.csv -s exact").fails(2, "one of 'hunt', 'parity'");
    lab.write("log.csv", lab.read("log.csv").replacen("=miss", "=hit", 1));
    lab.run("replay --log log.csv").fails(2, "its fleet would not give");
    lab.run("simulate -s hunt -n 1 --log one.jsonl").ok();
    lab.write("one.jsonl", lab.read("one.jsonl").replacen("\"shots\":", "\"shots\":1", 1));
    lab.run("replay --log one.jsonl").fails(2, "its shots differ");

    let heated = lab.run("replay -s exact --size 4 --fleet 3,2 --heat -f json").json();
    assert_eq!(heated["heat"][0]["layouts"], 264);
    assert_has(
        &lab.run("replay -s exact --size 4 --fleet 3,2 --heat --delay 1ms").ok(),
        "over 264 layouts",
    );
}
