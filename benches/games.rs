//! Games per second on one thread, and the time that exact counts take.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use battleship_lab::{Announce, Experiment, Observation, Odds, Rules};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn games(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("games");
    group.sample_size(10);
    for (strategy, announce, games) in [
        ("random", Announce::Sunk, 200_000),
        ("hunt", Announce::Sunk, 200_000),
        ("parity", Announce::Length, 20_000),
        ("density", Announce::Cells, 200_000),
        ("density", Announce::Sunk, 200_000),
        ("exact", Announce::Length, 1_000),
        ("lookahead", Announce::Length, 200),
    ] {
        let rules = Rules::default().with_announce(announce);
        let experiment = Experiment::new(&rules).strategy(strategy).games(games).threads(1);
        group.throughput(Throughput::Elements(games));
        group.bench_function(format!("{strategy}/{announce}"), |b| {
            b.iter(|| experiment.run().unwrap())
        });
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
