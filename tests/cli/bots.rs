//! Real child processes, written for `sh` so that the tests need nothing installed.

use rustix::process::{Pid, Signal, test_kill_process};

use crate::running::{signal, start, wait_for};
use crate::support::*;

pub const RULES: &str = "--size 9x1 --fleet 3,2";
/// Sweeps the row from a cell that its seed picks.
pub const SEEDED: &str = r#"
while read word seed rest; do
  echo "$word $seed $rest" >> heard
  case $word in
    game) next=$((seed % 9));;
    shoot) echo "A$((next % 9 + 1))"; next=$((next + 1));;
  esac
done"#;

/// Every process of the bot notes its number in `pids`.
pub fn lab_with(script: &str) -> Lab {
    let lab = Lab::new();
    lab.write("bot.sh", format!("echo $$ >> '{}'\n{script}\n", lab.path("pids").display()));
    lab
}

#[track_caller]
pub fn assert_none_left(lab: &Lab) {
    for pid in lab.read("pids").lines() {
        let pid = Pid::from_raw(pid.parse().unwrap()).unwrap();
        assert!(test_kill_process(pid).is_err(), "{pid:?} is still there");
    }
}

#[test]
fn each_failure_stops_the_run_or_is_counted() {
    for (script, kind, words) in [
        ("read line; echo 'my bug' >&2; exit 3", "crash", "my bug"),
        ("sleep 600 & echo $! >> pids; exit 3", "crash", "exit status: 3"),
        ("exec sleep 600", "timeout", "no answer came"),
        ("cat > /dev/null; echo A1", "timeout", "forgot to flush"),
        (
            "echo A1; cat > /dev/null; echo A2",
            "timeout",
            "in time; if it is just slow, raise --move-timeout",
        ),
        ("printf A1; exec sleep 600", "timeout", "no newline"),
        ("while :; do echo; done", "timeout", "timed out"),
        ("echo thinking; exec cat > /dev/null", "unreadable", "< thinking"),
        ("while :; do printf xxxxxxxxxxxxxxxx; done", "unreadable", "with no end"),
        ("printf 'A1\\nA2\\n'; exec sleep 600", "unreadable", "without being asked"),
        (
            "while read w rest; do [ $w = shoot ] && echo A1; done",
            "repeated",
            "A1 was already shot",
        ),
        ("echo B1; exec sleep 600", "off_board", "B1 is off the board"),
        ("echo A0; exec sleep 600", "off_board", "off the board"),
    ] {
        let lab = lab_with(script);
        let patience = if kind == "timeout" { 0.3 } else { 60.0 };
        let flags =
            format!("{RULES} --games 2 --move-timeout {patience} --start-timeout {patience}");
        let message = lab.run(&format!("simulate -s 'al=exec:sh bot.sh' {flags}")).fails(1, words);
        for words in [
            "al failed in game 0",
            "> shoot",
            "battleship replay --strategy 'exec:sh bot.sh' --size 9x1",
        ] {
            assert_has(&message, words);
        }
        let kept_going =
            lab.run(&format!("compare 'exec:sh bot.sh' hunt {flags} --keep-going -f json"));
        assert_has(&kept_going.err, "failed 2 games");
        let mut document = kept_going.json();
        assert_eq!(document["comparisons"][0]["a_wins_moving_first"], 0.0);
        let results = document["results"].take();
        assert!(results[0]["failures"][kind] == 2 && results[0]["mean"] == 9.0, "{script}");
        assert_eq!(results[1], lab.run(&format!("simulate -s hunt {flags}")).result());
        assert_none_left(&lab);
    }
    run("simulate -s exec:./missing").fails(1, "cannot be started");
    run("simulate -s \"exec:sh 'bot\"").fails(2, "never closed");
}

#[test]
fn a_bot_that_writes_without_reading_fails() {
    let lab = lab_with("while :; do for n in 1 2 3 4 5 6 7 8 9; do echo A$n; done; done");
    lab.run(&format!("simulate -s 'exec:sh bot.sh' {RULES} --games 1e6 --move-timeout 0.3"))
        .fails(1, "failed in game");
    assert_none_left(&lab);
}

#[test]
fn a_signal_takes_bots_and_their_children_along() {
    for stop in [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT] {
        let lab = lab_with("trap '' INT TERM; sleep 600 & echo $! >> pids; touch ready; wait");
        let child = start(&lab, "simulate -s 'exec:sh bot.sh' --threads 1 --move-timeout 600");
        wait_for("the bot", || lab.path("ready").exists());
        assert_eq!(signal(child, stop), Some(130));
        assert_none_left(&lab);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_that_leaves_the_group_is_still_ended() {
    let lab = lab_with(&format!("setsid sleep 600 & echo $! >> pids\n{SEEDED}"));
    lab.run(&format!("simulate -s 'exec:sh bot.sh' {RULES} --games 50")).ok();
    assert_none_left(&lab);
}

#[test]
fn a_seeded_bot_gives_one_result_on_any_threads_and_in_shards() {
    let lab = lab_with(SEEDED);
    let line = format!("simulate -s 'exec:sh bot.sh' {RULES} --games 60 --seed 123456789");
    let one = lab.run(&format!("{line} --threads 1")).ok();
    let heard = lab.read("heard");
    assert!(heard.starts_with("battleship 1 size=9x1 fleet=3,2 touch=yes announce=sunk\ngame "));
    assert!(heard.ends_with(" sunk\n") && !heard.contains("123456789"));
    assert_eq!(untimed(&lab.run(&format!("{line} --threads 2")).ok()), untimed(&one));
    for shard in 1..=2 {
        lab.run(&format!("{line} --shard {shard}/2 --output {shard}.json")).ok();
    }
    std::fs::remove_file(lab.path("pids")).unwrap();
    assert_eq!(untimed(&lab.run("merge 2.json 1.json").ok()), untimed(&one));
    assert!(!lab.path("pids").exists(), "a stored command must never run");
}

#[test]
fn check_bot_says_what_is_wrong() {
    let check = |script: &str| lab_with(script).run(&format!("check-bot 'exec:sh bot.sh' {RULES}"));
    assert_has(&check(SEEDED).ok(), "the same seed gave the same play");
    assert_has(&check(&SEEDED.replace("seed % 9", "$(wc -l < pids)")).ok(), "gave different play");
    let failed = check("echo hello");
    assert_has(&failed.out, "'hello' is not a cell");
    failed.fails(1, "'hello' is not a cell");
    let mixed = lab_with("echo hello").shell("battleship check-bot 'exec:sh bot.sh' 2>&1");
    assert_eq!(mixed.out.matches("'hello' is not a cell").count(), 1);
}

#[test]
fn a_bot_can_be_the_opponent() {
    let line =
        format!("play --versus 'exec:sh bot.sh' {RULES} --my-fleet 'A1-A3 A8-A9' --first computer");
    let lab = lab_with(SEEDED);
    assert_has(&lab.feed(&line, "A1\nquit\n").ok(), "exec:sh bot.sh fired at A");
    assert_none_left(&lab);
}

#[test]
fn a_hackerrank_bot_gets_the_board_and_a_fresh_folder_for_each_game() {
    let lab = lab_with(
        r#"tail -n 3 > board
        head -c 300000 /dev/zero >&2
        shots=$(cat count 2> /dev/null || echo 0)
        [ $(tr -cd mhd < board | wc -c) -eq $shots ] || exit 9
        echo $((shots / 3)) $((shots % 3))
        echo $((shots + 1)) > count"#,
    );
    let line =
        "simulate -s 'hackerrank:sh bot.sh' --size 3 --fleet 3 --exhaustive --move-timeout 60";
    assert_eq!(
        lab.run(&format!("{line} --announce cells")).result()["total_shots"],
        3 + 6 + 9 + 7 + 8 + 9
    );
    assert!(!lab.path("count").exists());
    assert_none_left(&lab);
    lab.run(line).fails(2, "add --announce cells");
    lab_with("echo 0 3").run(&format!("{line} --announce cells")).fails(1, "off the board");
}

#[test]
fn a_replay_shows_the_illegal_cell() {
    let lab = lab_with("while read w rest; do [ $w = shoot ] && echo A7; done");
    let bot = format!("'exec:sh bot.sh' {RULES}");
    for command in ["tournament hunt", "simulate --keep-going -s"] {
        for log in ["log.csv", "log.jsonl"] {
            lab.run(&format!("{command} {bot} -n 2 --log {log}")).ok();
            assert_has(&lab.run(&format!("replay --log {log}")).ok(), "A7 was already shot");
        }
    }
    assert_has(&lab.run(&format!("replay -s {bot}")).out, "A7 was already shot");
}

#[test]
fn a_log_that_release_2_began_keeps_its_columns() {
    let lab = Lab::new();
    lab.write("result.json", data("v2/unfinished-bot.json"));
    lab.write("log.csv", data("v2/unfinished-bot.csv"));
    lab.write("bot.sh", "exit 1");
    let line = format!("simulate -s 'exec:sh bot.sh' {RULES} -n 4 --keep-going");
    let result = lab.run(&format!("{line} -o result.json --log log.csv --resume")).result();
    assert_eq!(result["games"], 4);
    let log = lab.read("log.csv");
    assert_eq!(csv::Reader::from_reader(log.as_bytes()).records().map(Result::unwrap).count(), 4);
}
