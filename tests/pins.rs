//! A strategy's play may change only together with its revision. These start no process, so they
//! run under an emulator too.

use battleship_lab::{Announce, Catalog, Dealer, Experiment, Placer, Rules, Shooter};
use serde_json::Value;
use sha2::{Digest, Sha256};

const PINS: &str = include_str!("data/moves.txt");
const LEVELS: [Announce; 5] =
    [Announce::None, Announce::Sunk, Announce::Length, Announce::Cells, Announce::HitLength];

fn rules(size: &str, fleet: &str, touch: &str, level: &str) -> Rules {
    let (width, height) = size.split_once('x').unwrap();
    let fleet: Vec<usize> = fleet.split(',').map(|length| length.parse().unwrap()).collect();
    let level = LEVELS.into_iter().find(|each| each.to_string() == level).unwrap();
    let rules = Rules::new(width.parse().unwrap(), height.parse().unwrap(), &fleet).unwrap();
    rules.with_touch(touch == "touch").with_announce(level)
}

fn revision(name: &str, rules: &Rules) -> Value {
    let experiment = Experiment::new(rules).strategy(name).games(1);
    let report: Value = serde_json::from_str(&experiment.run().unwrap().to_json()).unwrap();
    report["results"][0]["revision"].clone()
}

fn hash_of_moves(name: &str, rules: &Rules, games: u64) -> String {
    let dealer = Dealer::new(rules, Placer::Uniform, 0).unwrap();
    let mut shooter = Shooter::new(&Catalog::default(), name, rules).unwrap();
    let mut hasher = Sha256::new();
    for number in 0..games {
        let mut game = dealer.deal(number);
        game.play(&mut shooter).unwrap();
        let moves: Vec<String> =
            game.observation().shots().iter().map(ToString::to_string).collect();
        hasher.update(moves.join(" ") + "\n");
    }
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn each_strategy_plays_as_its_revision_always_has() {
    let mut changed = Vec::new();
    for pin in PINS.lines().skip(1) {
        let words: Vec<&str> = pin.split(' ').collect();
        let [name, _, size, fleet, touch, level, games, _] = words[..] else { panic!("{pin}") };
        let rules = rules(size, fleet, touch, level);
        let revision = revision(name, &rules);
        let hash = hash_of_moves(name, &rules, games.parse().unwrap());
        let found = format!("{name} {revision} {size} {fleet} {touch} {level} {games} {hash}");
        if found != pin {
            changed.push(found);
        }
    }
    assert!(changed.is_empty(), "raise the revision, and then pin:\n{}", changed.join("\n"));
}

#[test]
fn every_strategy_is_pinned_at_every_level() {
    for name in Catalog::default().names() {
        for level in LEVELS {
            let is_its_pin = |pin: &str| {
                pin.starts_with(&format!("{name} ")) && pin.contains(&format!("touch {level} "))
            };
            assert!(PINS.lines().any(is_its_pin), "{name} {level}");
        }
    }
}
