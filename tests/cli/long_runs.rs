use battleship_lab::Rng;

use crate::running::*;
use crate::support::*;

#[test]
fn a_run_that_is_killed_and_resumed_loses_and_doubles_nothing() {
    let lab = Lab::new();
    let mut rng = Rng::new(1);
    let line = "compare parity density --games 60k --details --format json";
    let whole = lab.run(&format!("{line} --log whole.csv")).ok();
    let resumed = format!("{line} --log log.csv --output result.json --resume -j 1");
    let mut saved = Vec::new();
    // An interrupt leaves a checkpoint, and a kill then leaves rows beyond it.
    for stop in [kill, interrupt, kill, kill, interrupt, kill] {
        let goal = size(&lab, "log.csv") + 1 + rng.below(1_000_000) as u64;
        let child = start(&lab, &resumed);
        wait_for("the log to grow", || size(&lab, "log.csv") >= goal);
        stop(child);
        let result = stored(&lab, "result.json");
        assert_eq!(result["complete"], false);
        saved.push(result["results"][0]["games"].as_u64().unwrap());
    }
    assert!(saved.is_sorted() && (cfg!(windows) || saved[1] < saved[4]), "{saved:?}");
    assert_eq!(untimed(&lab.run(&resumed).ok()), untimed(&whole));
    assert_eq!(untimed(&lab.read("result.json")), untimed(&whole));
    assert_eq!(untimed(&lab.run(&resumed).ok()), untimed(&whole));
    assert!(lab.read("log.csv") == lab.read("whole.csv"));
}

#[test]
fn an_unfinished_run_is_saved_and_guarded() {
    let lab = Lab::new();
    let line = "simulate -s parity --games 1e12 --output result.json";
    let child = start(&lab, &format!("{line} --log log.csv"));
    wait_for("a checkpoint", || {
        size(&lab, "result.json") > 0 && stored(&lab, "result.json")["results"][0]["games"] != 0
    });
    interrupt(child);
    assert_eq!(stored(&lab, "result.json")["complete"], false);

    lab.write("other.csv", "something else");
    for (arguments, words) in [
        ("", "add --resume"),
        ("--resume --log log.csv --seed 1", "differ in seed"),
        ("--resume --log log.csv --shard 1/2", "differ in --shard"),
        ("--resume", "begun with --log"),
        ("--resume --log other.csv", "not the log of this run"),
    ] {
        lab.run(&format!("{line} {arguments}")).fails(2, words);
    }
    assert_eq!(lab.read("other.csv"), "something else");
}

#[test]
fn a_finished_result_is_never_replaced_by_a_partial_one() {
    let lab = Lab::new();
    let finished = lab.run("simulate -s hunt -n 10 --output result.json").ok();
    let child = start(&lab, "simulate -s hunt -n 1e12 --output result.json");
    wait_for("a checkpoint", || size(&lab, "result.json.partial") > 0);
    interrupt(child);
    lab.run("merge --partial result.json.partial --output result.json").fails(2, "may not replace");
    assert_eq!(lab.read("result.json"), finished);
}

#[test]
#[cfg(unix)]
fn an_output_that_cannot_be_written_leaves_the_last_good_file() {
    let lab = Lab::new();
    lab.run("simulate -s hunt -n 1e12 --output missing/result.json")
        .fails(2, "cannot write --output");
    let finished = lab.run("simulate -s hunt -n 10 --output result.json").ok();
    let mut limited = std::process::Command::new("sh");
    let script = "ulimit -f 1; exec \"$0\" simulate -s random --details --output result.json";
    limited.args(["-c", script, env!("CARGO_BIN_EXE_battleship")]).current_dir(lab.path(""));
    Run::of(limited, "").fails(1, "last good version is kept");
    assert_eq!(lab.read("result.json"), finished);
    assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 1);
}

#[test]
fn a_run_that_fails_at_once_spares_the_earlier_log() {
    let lab = Lab::new();
    let files = "-n 5 --log games.csv --output result.json";
    lab.run(&format!("simulate -s hunt {files}")).ok();
    let log = lab.read("games.csv");
    lab.run(&format!("simulate -s exec:./missing {files}")).fails(1, "cannot be started");
    assert_eq!(lab.read("games.csv"), log);
}

#[test]
fn a_finished_run_cannot_gain_a_log() {
    let lab = Lab::new();
    let line = "simulate -s hunt -n 5 --output result.json --resume";
    lab.run(&format!("{line} --log games.csv")).ok();
    lab.run(&format!("{line} --log games.csv")).ok();
    lab.run(&format!("{line} --log new.csv")).fails(2, "it is finished");
}
