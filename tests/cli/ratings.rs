//! What a tournament says of its entrants is true.

use serde_json::Value;

use crate::support::*;

const DEAD: &str = "dead=exec:./missing";

fn interval(document: &Value, name: &str) -> [f64; 2] {
    let standings = document["standings"].as_array().unwrap();
    let standing = standings.iter().find(|each| each["name"] == name).unwrap();
    [0, 1].map(|end| number(&standing["elo_ci95"][end]))
}

#[test]
fn a_dead_entrant_widens_no_interval() {
    let alone = run("tournament random parity density -f json").json();
    let all = run(&format!("tournament random parity density {DEAD} -f json")).json();
    for name in ["random", "parity", "density"] {
        let [before, after] =
            [&alone, &all].map(|it| interval(it, name)).map(|[low, high]| high - low);
        assert!((after / before - 1.0).abs() < 0.1, "{name}: {before} and {after}");
    }
}

#[test]
fn intervals_cover_the_long_run_with_random_in_the_field() {
    let line = "tournament random parity density -f json";
    let long_run = run(&format!("{line} -n 100k --seed 1000")).json();
    let mut covered = [0; 3];
    for seed in 0..25 {
        let short = run(&format!("{line} --seed {seed}")).json();
        for (truth, covered) in long_run["standings"].as_array().unwrap().iter().zip(&mut covered) {
            let [low, high] = interval(&short, truth["name"].as_str().unwrap());
            *covered += usize::from((low..=high).contains(&number(&truth["elo"])));
        }
    }
    assert!(covered.iter().all(|&covered| covered >= 22), "{covered:?}");
}

#[test]
fn there_are_no_ratings_until_every_pair_has_played() {
    for (shard, note) in [("1/9", "no match to play"), ("3/9", "until every pair has played")] {
        let line = format!("tournament hunt parity density -n 5 --shard {shard}");
        let text = run(&line).ok();
        assert_has(&text, note);
        assert_has(&text, "parity     -             -");
        assert_has(&run(&format!("{line} -f csv")).ok(), "density,0,0,,,,");
        assert_eq!(interval(&run(&format!("{line} -f json")).json(), "hunt"), [-2400.0, 2400.0]);
    }
}

#[test]
fn a_few_wins_are_not_shown_as_one_percent() {
    let text = run("tournament random parity density --announce none -n 20k --pairs").ok();
    let row = |start: &str| text.lines().rfind(|line| line.starts_with(start)).unwrap();
    let cells = |start: &str| row(start).split_whitespace().collect::<Vec<_>>();
    assert!((1..100).contains(&cells("random  parity")[2].parse::<u32>().unwrap()), "{text}");
    assert_eq!([cells("3  random")[3], cells("2  parity")[4]], ["<1", ">99"], "{text}");
}

#[test]
fn a_field_of_the_dead_is_called_unrated() {
    assert_has(&run(&format!("tournament hunt {DEAD} -n 9")).out, "the ratings say nothing");
    let all = run(&format!("tournament {DEAD} too=exec:./missing -n 9 -f json")).json();
    assert_eq!(all["standings"][0]["elo"], -2400.0);
}
