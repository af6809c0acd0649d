//! Bots that hide their own fleets, and hear about each game of a match.

use crate::bots::{RULES, SEEDED, lab_with};
use crate::support::*;

/// Sweeps the row from A1, and answers `place` with this command.
fn placing(command: &str) -> String {
    SEEDED.replace("$((seed % 9))", "0").replace("esac", &format!("place) {command};;\nesac"))
}

fn words_heard(lab: &Lab) -> Vec<String> {
    let heard = lab.read("heard");
    let lines =
        heard.lines().filter(|line| !line.starts_with("shoot") && !line.starts_with("answer"));
    lines.map(|line| if line.starts_with("game") { "game" } else { line.trim() }.into()).collect()
}

#[test]
fn a_bot_places_and_hears_how_each_game_went() {
    let lab = lab_with(&placing("echo A5-A7 A9-A8"));
    let line = format!("play --versus 'own/exec:sh bot.sh' {RULES} --match 2");
    let input = "A7-A9\nA1-A2\nA5\nA6\nA7\nA8\nA9\nA1-A3\nA4-A5\nA9\nA1\nA2\nA3\n";
    let said = lab.feed(&line, input).ok();
    assert!(said.ends_with("The match is drawn, 1 to 1.\n"), "{said}");
    assert_eq!(
        words_heard(&lab)[1..],
        [
            "game",
            "place",
            "their-fleet A7-A9 A1-A2",
            "their-shots A5 A6 A7 A8 A9",
            "result loss",
            "game",
            "place",
            "their-fleet A1-A3 A4-A5",
            "their-shots A9 A1 A2 A3",
            "result win",
        ]
    );
    assert_eq!(lab.read("pids").lines().count(), 1);
}

#[test]
fn a_bot_that_knows_only_of_shooting_plays_a_match() {
    let lab = lab_with(SEEDED);
    let said = lab.run(&format!("check-bot 'edges/exec:sh bot.sh' {RULES} --games 300")).ok();
    assert_has(&said, "the same seed gave the same play");
    assert!(!words_heard(&lab).contains(&"place".into()));
    assert_eq!(lab.read("pids").lines().count(), 2);
}

#[test]
fn check_bot_says_what_is_wrong_with_a_fleet() {
    let check = |command: &str, flags: &str| {
        lab_with(&placing(command)).run(&format!("check-bot 'own/exec:sh bot.sh' {RULES} {flags}"))
    };
    assert_has(&check("echo A1-A3 A8-A9", "").ok(), "the same seed gave the same play");
    let changing = "n=$(wc -l < pids); echo A$((n))-A$((n + 2)) A8-A9";
    assert_has(&check(changing, "").ok(), "Its fleet in game 0 was A1-A3 A8-A9 once");
    for (command, words) in [
        ("echo A1-A3 A3-A4", "it overlaps A1-A3"),
        ("echo A1-A3 A9-A10", "runs off the board"),
        ("echo A1-A3", "its ships have lengths 3, but the fleet is 3,2"),
        ("echo ready", "> place\n  < ready"),
        ("exit 3", "asked to place its fleet: it crashed"),
    ] {
        check(command, "").fails(1, words);
    }
    let silent = check(":", "--start-timeout 0.3");
    assert_has(&silent.out, "if it only shoots, leave out own/");
    silent.fails(1, "asked to place its fleet: it timed out");
    check("echo", "--start-timeout 1").fails(1, "its reply is a blank line");
    run("check-bot own/hunt").fails(2, "'hunt' is no bot");
    run("check-bot 'bots/exec:sh bot.sh'").fails(2, "no placer is named 'bots'");
}

#[test]
fn a_hackerrank_bot_places_on_init_and_keeps_its_folder_for_that_game() {
    let check = |ships: &str| {
        let lab = lab_with(&format!(
            r#"read first
            if [ $first = INIT ]; then
              [ -e count ] && exit 9
              echo 0 > count; printf '{ships}'; exit
            fi
            read shots < count || exit 9
            echo $((shots / 3)) $((shots % 3))
            echo $((shots + 1)) > count"#
        ));
        let rules = "--rules hackerrank-2p --size 3 --fleet 2,1 --move-timeout 60";
        lab.run(&format!("check-bot 'own/hackerrank:sh bot.sh' {rules} --games 2"))
    };
    assert_has(&check(r"0 0\r\n2 1 : 1 1").ok(), "finished 2 games");
    for (ships, words) in [
        (r"0 0\n", "its ships have lengths 1, but"),
        (r"0 0\n1 0:1 1\n2 2\n", "its ships have lengths 2,1,1, but"),
        (r"0 0\n1 1:2 2\n", "lies in no one row or column"),
        (r"0 0\n1 0:1 -1\n", "is off the board"),
        (r"A1\n", "print a ship a line"),
        ("", "exited without answering"),
    ] {
        check(ships).fails(1, words);
    }
}

#[test]
fn the_transcript_of_a_crash_is_what_was_really_sent() {
    let lab = lab_with(&placing("echo A1-A3 A8-A9").replace("esac", "their-fleet) exit 3;;\nesac"));
    let said = lab.run(&format!("check-bot 'own/exec:sh bot.sh' {RULES}")).fails(1, "in game 1");
    assert_has(&said, " sunk\n  > their-fleet ");
    assert_has(&said, "> place\n  (The last 6 lines were sent together.");
    assert!(!said.contains("> battleship"), "{said}");
}

#[test]
fn a_slow_start_is_allowed_however_short_the_moves_and_whoever_places() {
    let slow =
        placing("echo A1-A3 A8-A9").replace("shoot)", "shoot) sleep ${pause:=3.5}; pause=0;");
    let lab = lab_with(&slow);
    let line = format!("tournament 'own/exec:sh bot.sh' hunt {RULES} -n 1 --move-timeout 0.6");
    assert_no_failures(&lab.run(&format!("{line} -f json")).json());
    let said =
        lab_with(SEEDED).run(&format!("check-bot 'exec:sh bot.sh' {RULES} --move-timeout 1"));
    assert_has(&said.ok(), "It had 10s to start and 1s for each move.");
}

#[test]
fn a_replay_says_that_a_fleet_which_was_never_placed_is_a_random_one() {
    let lab = Lab::new();
    let said = lab.run("tournament dead=own/exec:false hunt -n 1 --log log.csv");
    assert_has(&said.err, "To replay the game that dead failed");
    assert_has(&lab.run("replay --log log.csv --game 0").ok(), "fired at a random fleet instead");
}
