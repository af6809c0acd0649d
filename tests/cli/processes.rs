//! A run's own troubles are never a bot's, and it ends no process but its own.

use std::collections::HashSet;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::bots::{RULES, SEEDED, lab_with};
use crate::running::{signal, size, start, stored, wait_for};
use crate::support::*;

/// Says that it is ready, and then waits for the file `go`.
const WAITING: &str = "touch ready; until [ -e go ]; do sleep 0.05; done";

fn bot(lab: &Lab) -> Pid {
    Pid::from_raw(lab.read("pids").lines().last().unwrap().parse().unwrap()).unwrap()
}

#[test]
fn children_that_the_run_was_handed_are_spared() {
    let lab = lab_with(SEEDED);
    lab.shell(&format!(
        "mkfifo pipe; (cat pipe > copy; touch copied) > /dev/null 2>&1 &
         exec battleship simulate -s 'exec:sh bot.sh' {RULES} -n 5 > pipe"
    ))
    .ok();
    wait_for("the copy", || lab.path("copied").exists());
    assert_eq!(stored(&lab, "copy")["complete"], true);
}

#[test]
fn a_low_limit_on_files_is_no_bots_failure() {
    let lab = lab_with(SEEDED);
    let run = format!(
        "battleship compare {} {RULES} -n 40 -j 16 --keep-going -f json",
        "'exec:sh bot.sh' ".repeat(8)
    );
    for limit in ["-Sn 64", "-n 100"] {
        assert_no_failures(&lab.shell(&format!("ulimit {limit}; {run}")).json());
    }
    lab.shell(&format!("ulimit -n 20; {run}")).fails(1, "this machine has no room");
}

#[test]
fn a_signal_that_reaches_the_bot_first_is_no_crash() {
    for flags in ["-n 1", "-n 1 --keep-going", "-n 100 --keep-going"] {
        let lab = lab_with(WAITING);
        let run = start(
            &lab,
            &format!("simulate -s 'exec:sh bot.sh' {flags} -j 1 --move-timeout 600 -o out"),
        );
        wait_for("the bot", || lab.path("ready").exists());
        kill_process(bot(&lab), Signal::TERM).unwrap();
        sleep(Duration::from_millis(60));
        assert_eq!(signal(run, Signal::TERM), Some(130), "{flags}");
        assert_no_failures(&stored(&lab, "out"));
    }
}

#[test]
fn no_command_blames_a_bot_that_a_signal_ended() {
    let lab = lab_with("kill -TERM $PPID");
    for command in ["replay -s", "replay -f json -s", "check-bot", "review -s", "advise -s"] {
        let run = lab.run(&format!("{command} 'exec:sh bot.sh' {RULES}"));
        assert_eq!(
            (run.code, run.out.as_str(), run.err.as_str()),
            (Some(130), "", ""),
            "{command}"
        );
    }
}

#[test]
fn a_pause_is_no_timeout() {
    let lab = lab_with(&format!("{WAITING}\n{SEEDED}"));
    let mut run =
        start(&lab, &format!("simulate -s 'exec:sh bot.sh' {RULES} -n 1 --start-timeout 2"));
    wait_for("the bot", || lab.path("ready").exists());
    let both = [Pid::from_child(&run), bot(&lab)];
    for (signal, pause) in [(Signal::STOP, 2500), (Signal::CONT, 200)] {
        for process in both {
            let _ = kill_process(process, signal);
        }
        sleep(Duration::from_millis(pause));
    }
    lab.write("go", "");
    assert!(run.wait().unwrap().success());
}

#[test]
fn a_hangup_that_was_turned_off_stays_off() {
    let lab = lab_with(&format!("kill -HUP $PPID; sleep 0.2\n{SEEDED}"));
    lab.shell(&format!("trap '' HUP; battleship simulate -s 'exec:sh bot.sh' {RULES} -n 1")).ok();
}

#[test]
fn a_dead_bot_is_given_up_alike_on_any_threads_and_in_shards() {
    let lab = lab_with("exit 1");
    let line = format!("compare 'exec:sh bot.sh' hunt {RULES} -n 1000 --keep-going -f json");
    let whole = lab.run(&format!("{line} --threads 1"));
    assert_has(&whole.err, "1,000 games were scored as failed and not played");
    assert_eq!(lab.read("pids").lines().count(), 5);
    let whole = whole.ok();
    assert_has(&whole, "\"given_up\": 1000");
    assert_has(&whole, "\"crash\": 1000");
    for shard in 1..=2 {
        lab.run(&format!("{line} --threads 3 --shard {shard}/2 -o {shard}")).ok();
    }
    assert_eq!(untimed(&lab.run("merge 1 2").ok()), untimed(&whole));
}

#[cfg(target_os = "linux")]
#[test]
fn a_hundred_strategies_on_sixteen_threads_stay_under_300_mb() {
    let lab = Lab::new();
    let line = format!("compare {} --size 26 -n 1e9 -j 16 --details", "random ".repeat(100));
    let run = start(&lab, &line);
    sleep(Duration::from_secs(3));
    let status = std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
    signal(run, Signal::KILL);
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let kilobytes: u64 = peak.trim_end_matches("kB").trim().parse().unwrap();
    assert!(kilobytes < 300_000, "{kilobytes}");
}

#[test]
fn a_trial_game_is_none_of_the_scored_ones() {
    // Sweeps the row from A1, so that the answers of a game spell out its fleet.
    let sweeper = SEEDED.replace("$((seed % 9))", "0");
    let rules = "--size 26x1 --fleet 4,3,2,1 --announce cells -n 6 -j 1";
    for command in ["tournament 'exec:sh bot.sh' hunt", "simulate -s 'exec:sh bot.sh' --keep-going"]
    {
        let lab = lab_with(&sweeper.replace("% 9", ""));
        assert_no_failures(&lab.run(&format!("{command} {rules} -f json")).json());
        let heard = lab.read("heard");
        let games: Vec<_> = heard.split("game ").skip(1).collect();
        let fleet = |game: &&str| game.lines().filter(|line| line.contains("sunk:")).collect();
        let fleets: HashSet<String> = games.iter().map(fleet).collect();
        let seeds: HashSet<_> = games.iter().map(|game| game.lines().next()).collect();
        assert_eq!([games.len(), fleets.len(), seeds.len()], [7; 3], "{command}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_log_of_a_long_match_is_not_held_in_memory() {
    let lab = Lab::new();
    let line = "battleship tournament random hunt --size 26 -n 10k --match 10k -j 1 --log log.csv";
    lab.shell(&format!("ulimit -d 50000; {line}")).ok();
    assert!(size(&lab, "log.csv") > 80_000_000);
    assert_has(&lab.run("replay --log log.csv --game 9999").ok(), " wins, in ");
}
