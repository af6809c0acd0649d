//! Games per second on one thread, and the time that exact counts take.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use battleship_lab::{Announce, Experiment, Observation, Odds, Rules};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn games(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("games");
    group.sample_size(10);
    let classic = Rules::default();
    let told = |announce| classic.clone().with_announce(announce);
    let preset = |name| Rules::preset(name).unwrap();
    for (strategy, name, rules, games) in [
        ("random", "sunk", classic.clone(), 200_000),
        ("hunt", "sunk", classic.clone(), 200_000),
        ("parity", "length", told(Announce::Length), 20_000),
        ("parity", "no-touch-none", told(Announce::None).with_touch(false), 20_000),
        ("density", "cells", told(Announce::Cells), 200_000),
        ("density", "sunk", classic.clone(), 200_000),
        ("exact", "length", told(Announce::Length), 1_000),
        ("lookahead", "sunk", classic.clone(), 2_000),
        ("lookahead", "russian", preset("russian"), 500),
        ("lookahead", "gamepigeon-9", preset("gamepigeon-9"), 200),
        ("adaptive", "sunk", classic.clone(), 1_000),
    ] {
        let experiment = Experiment::new(&rules).strategy(strategy).games(games).threads(1);
        group.throughput(Throughput::Elements(games));
        group
            .bench_function(format!("{strategy}/{name}"), |b| b.iter(|| experiment.run().unwrap()));
    }
}

fn empty_boards(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("odds");
    group.sample_size(10);
    for preset in ["classic", "gamepigeon-9", "russian"] {
        let empty = Observation::new(&Rules::preset(preset).unwrap());
        group.bench_function(preset, |b| b.iter(|| Odds::of(&empty).unwrap()));
    }
}

criterion_group!(benches, games, empty_boards);
criterion_main!(benches);
