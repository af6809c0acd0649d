use crate::support::*;

#[test]
fn means_match_the_known_values() {
    for (arguments, low, high) in [
        ("random", 95.34, 95.44),
        ("hunt", 65.9, 66.25),
        ("parity --announce length", 48.35, 48.6),
        ("density --announce length", 44.3, 44.8),
        ("density", 44.8, 45.25),
        ("parity --announce none", 51.95, 52.3),
        ("density --announce none", 48.2, 48.55),
        ("density --announce hit-length", 44.28, 44.48),
    ] {
        let mean =
            number(&run(&format!("simulate --games 100k --strategy {arguments}")).result()["mean"]);
        assert!((low..=high).contains(&mean), "{arguments}: {mean}");
    }
}

#[test]
fn threads_and_vector_code_change_nothing() {
    let line =
        "compare random hunt parity density exact lookahead adaptive -n 60 --details --format json";
    let lab = Lab::new();
    let mut portable = lab.command(line);
    portable.env("BATTLESHIP_PORTABLE", "1");
    let expected = Run::of(portable, "").ok();
    for threads in [1, 2, 7] {
        assert_eq!(
            untimed(&lab.run(&format!("{line} --threads {threads}")).ok()),
            untimed(&expected)
        );
    }
}

#[test]
fn the_document_agrees_with_its_log() {
    let lab = Lab::new();
    let result =
        lab.run("simulate --strategy hunt --games 999 --details --log games.jsonl").result();
    let rows: Vec<serde_json::Value> =
        lab.read("games.jsonl").lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    let shots: Vec<u64> = rows.iter().map(|row| row["shots"].as_u64().unwrap()).collect();
    let mut sorted = shots.clone();
    sorted.sort_unstable();
    assert!((0..).zip(&rows).all(|(game, row)| row["game"] == game));
    assert_eq!(result["total_shots"], shots.iter().sum::<u64>());
    assert_eq!(
        (&result["median"], &result["percentiles"]["5"]),
        (&sorted[499].into(), &sorted[49].into())
    );
    assert_eq!(result["best_game"], shots.iter().position(|&each| each == sorted[0]).unwrap());
    assert_eq!(result["worst_game"], shots.iter().position(|&each| each == sorted[998]).unwrap());
    assert_eq!(result["histogram"].as_array().unwrap().len(), 101);

    let moves = || rows.iter().map(|row| row["moves"].as_str().unwrap());
    let share = |games: usize| games as f64 / 999.0;
    let first_hits = moves().filter(|moves| moves.split(' ').next().unwrap().ends_with("hit"));
    assert_eq!(
        result["details"]["shot_rate"][1][2],
        share(moves().filter(|moves| moves.contains("B3=")).count())
    );
    assert_eq!(result["details"]["hit_rate"][0], share(first_hits.count()));
}

#[test]
fn one_game_gives_no_spread() {
    let result = run("simulate --strategy hunt --games 1").result();
    assert!(is_null(&result, "stddev") && is_null(&result, "ci95") && result["mean"].is_number());
    assert_has(&run("simulate --strategy hunt --games 1 --format text").ok(), "100.0%  ####");
}

#[test]
fn intervals_cover_the_true_mean_as_often_as_they_claim() {
    use battleship_lab::{Experiment, Rules};
    let experiment = Experiment::new(&Rules::default()).strategy("random").games(1000).threads(1);
    let covers = |&seed: &u64| {
        let [low, high] = experiment.clone().seed(seed).run().unwrap().results()[0].ci95().unwrap();
        (low..=high).contains(&(17.0 * 101.0 / 18.0))
    };
    let covered = (0..1000).filter(covers).count();
    assert!((930..=970).contains(&covered), "{covered}");
    println!("{covered} of 1000 intervals cover the mean");
}

#[test]
fn optimal_play_gives_the_known_totals() {
    for (rules, layouts, total) in [
        ("--size 3 --fleet 2", 12, 54),
        ("--size 4 --fleet 3", 16, 90),
        ("--size 3 --fleet 3,2 --announce length", 36, 239),
        ("--size 3 --fleet 3,2", 36, 240),
        ("--size 4 --fleet 3,2 --announce length", 264, 2311),
    ] {
        let result = run(&format!("simulate --strategy optimal --exhaustive {rules}")).result();
        assert_eq!(
            (&result["games"], &result["total_shots"]),
            (&layouts.into(), &total.into()),
            "{rules}"
        );
        assert!(result["exact"] == true && result["stderr"] == 0.0);
    }
    assert_eq!(
        run("simulate --strategy random --exhaustive --size 3 --fleet 2").result()["exact"],
        false
    );
}

#[test]
fn bad_arguments_name_the_cause_and_the_fix() {
    for (arguments, words) in [
        ("densty", "did you mean 'density'?"),
        ("hunt:lattice=0", "from 1 to 26"),
        ("hunt:latice=2", "it takes lattice"),
        ("hunt --games 0", "from 1 to 1e12"),
        ("hunt --threads 10000", "the limit is 1024 threads"),
        ("hunt --size 27", "each side must be 1 to 26"),
        ("hunt --seed -1", "from 0 to 18446744073709551615"),
        ("hunt --shard 0/3", "K from 1 to N"),
        ("hunt --exhaustive", "these rules have 15,046,987,768"),
        ("hunt --exhaustive --games 5", "cannot be used with"),
        ("hunt --exhaustive --placer edges", "cannot be used with"),
        ("hunt --log games.txt", "must end in .csv or .jsonl"),
        ("optimal", "lookahead or exact instead"),
        ("exact --size 26 --fleet 5,5,4,4,3,3,2,2", "lookahead or density instead"),
    ] {
        run(&format!("simulate --strategy {arguments}")).fails(2, words);
    }
}
