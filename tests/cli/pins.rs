//! A strategy's play may change only together with its revision.

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::*;

#[test]
fn each_strategy_plays_as_its_revision_always_has() {
    let lab = Lab::new();
    for pin in data("moves.txt").lines().skip(1) {
        let words: Vec<&str> = pin.split(' ').collect();
        let [name, revision, size, fleet, touch, level, games, hash] = words[..] else {
            panic!("{pin}")
        };
        let rules = format!("--size {size} --fleet {fleet} --{touch} --announce {level}");
        let result =
            lab.run(&format!("simulate -s {name} {rules} -n {games} --log log.jsonl")).result();
        let mut hasher = Sha256::new();
        for row in lab.read("log.jsonl").lines() {
            let row: Value = serde_json::from_str(row).unwrap();
            hasher.update(format!("{}\n", row["moves"].as_str().unwrap()));
        }
        let found: String =
            hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(
            (result["revision"].to_string().as_str(), found.as_str()),
            (revision, hash),
            "{pin}"
        );
    }
}
