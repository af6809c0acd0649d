//! Outside bots on any system. The other tests' bots are shell scripts, which Windows cannot run, so
//! this program is both the test and its bot. That is why it has no test harness.

#[allow(dead_code)]
#[path = "cli/running.rs"]
mod running;
#[allow(dead_code)]
#[path = "cli/support.rs"]
mod support;

use std::path::Path;
use std::time::Duration;

use running::*;
use support::*;

const RULES: &str = "--size 4 --fleet 3,2";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--bot", habit] => be_a_bot(habit),
        // A test runner may ask for a list of tests, and expects no other output.
        ref words if words.contains(&"--list") => {}
        _ => {
            a_bot_plays_and_its_shards_merge();
            a_bot_that_fails_is_named_and_spoils_nothing();
            a_killed_run_goes_on_from_its_checkpoint();
            println!("portable_bot: ok");
        }
    }
}

/// Sweeps the board in reading order. It is slow while there is a file named `slow`.
fn be_a_bot(habit: &str) {
    let mut shots = 0;
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match (line.split(' ').next().unwrap(), habit) {
            ("game", _) => {
                shots = 0;
                if Path::new("slow").exists() {
                    std::thread::sleep(Duration::from_millis(20));
                }
            }
            ("place", _) => println!("A1-A3 D3-D4"),
            ("shoot", "crash") => return,
            ("shoot", "timeout") => {}
            ("shoot", _) => {
                // As programs on Windows end their lines.
                print!("{} {}\r\n", shots / 4 + 1, shots % 4 + 1);
                shots += 1;
            }
            _ => {}
        }
    }
}

/// An entrant named `bot`, quoted for a command line.
fn bot(placer: &str, habit: &str) -> String {
    let program = std::env::current_exe().unwrap();
    format!("'bot={placer}exec:\"{}\" --bot {habit}'", program.display())
}

fn a_bot_plays_and_its_shards_merge() {
    let lab = Lab::new();
    let line = format!("simulate -s {} {RULES} --exhaustive", bot("", "sweep"));
    let whole = lab.run(&line).ok();
    let layouts = lab.run(&format!("layouts {RULES} --exhaustive")).ok();
    let mut shots = 0;
    for layout in layouts.lines() {
        let layout: battleship_lab::Layout = layout.parse().unwrap();
        let cells = layout.ships().iter().flat_map(|ship| ship.cells());
        shots += cells.map(|cell| 4 * cell.row() + cell.column() + 1).max().unwrap();
    }
    for shard in 1..=2 {
        lab.run(&format!("{line} --shard {shard}/2 -o {shard}.json")).ok();
    }
    lab.run("merge 2.json 1.json -o all.json").ok();
    assert_eq!(untimed(&lab.read("all.json")), untimed(&whole));
    assert_eq!(stored(&lab, "all.json")["results"][0]["total_shots"], shots);

    let line = format!("tournament {} hunt {RULES} -n 20 -f json", bot("own/", "sweep"));
    assert_no_failures(&lab.run(&format!("{line} --log duels.csv")).json());
    assert_has(&lab.read("duels.csv"), "A1-A3 D3-D4");
}

fn a_bot_that_fails_is_named_and_spoils_nothing() {
    let lab = Lab::new();
    for kind in ["crash", "timeout"] {
        let line = format!("simulate -s {} {RULES} -n 2 --start-timeout 2", bot("", kind));
        lab.run(&line).fails(1, "failed in game 0");
        assert_eq!(lab.run(&format!("{line} --keep-going")).result()["failures"][kind], 2);
    }
}

fn a_killed_run_goes_on_from_its_checkpoint() {
    let lab = Lab::new();
    let line = format!("compare {} hunt {RULES} -n 600 -j 1 -f json", bot("", "sweep"));
    let whole = lab.run(&format!("{line} --log whole.csv")).ok();
    let resumed = format!("{line} --log log.csv -o result.json --resume");
    lab.write("slow", "");
    let child = start(&lab, &resumed);
    wait_for("a checkpoint", || {
        size(&lab, "result.json") > 0 && stored(&lab, "result.json")["results"][0]["games"] != 0
    });
    kill(child);
    assert_eq!(stored(&lab, "result.json")["complete"], false);
    std::fs::remove_file(lab.path("slow")).unwrap();
    assert_eq!(untimed(&lab.run(&resumed).ok()), untimed(&whole));
    assert!(lab.read("log.csv") == lab.read("whole.csv"));
}
