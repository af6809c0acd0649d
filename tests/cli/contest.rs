//! Contests of shell scripts, outside the sandbox. tests/python has the sandbox and the other languages.

use std::fs;

use serde_json::Value;

use crate::support::*;

const GAME: &str = "--no-sandbox --size 3 --fleet 2 --games 12 --match 4";

fn bot() -> String {
    data("v3/contest/entries/sweep.sh")
}

/// A folder with an entry of each name.
fn class(names: &[&str]) -> Lab {
    let lab = Lab::new();
    for name in names {
        hand_in(&lab, &format!("{name}.sh"), &bot());
    }
    lab
}

fn hand_in(lab: &Lab, file: &str, text: &str) {
    let path = lab.path("entries").join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn contest(lab: &Lab, flags: &str) -> Run {
    lab.run(&format!("contest entries {GAME} --format json {flags}"))
}

fn pairs_played(lab: &Lab, flags: &str) -> Value {
    contest(lab, flags).json()["timing"]["pairs_played"].take()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|each| each["name"].as_str().unwrap()).collect()
}

/// The data that a page's scripts read.
fn page_data(page: &str) -> Value {
    let json = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(json.split_once("</script>").unwrap().0).unwrap()
}

#[track_caller]
fn assert_equals_a_fresh_run(lab: &Lab, flags: &str) {
    let stored = lab.read("contest-results/result.json");
    let seed = &serde_json::from_str::<Value>(&stored).unwrap()["seed"];
    let _ = fs::remove_dir_all(lab.path("fresh"));
    let fresh = contest(lab, &format!("--output fresh --seed {seed} --threads 1 {flags}")).ok();
    assert_eq!(untimed(&stored), untimed(&fresh));
    let page = |folder| page_data(&lab.read(&format!("{folder}/index.html")))["pairs"].take();
    assert_eq!(page("contest-results"), page("fresh"));
}

#[test]
fn a_late_or_changed_entry_plays_only_its_own_pairs() {
    let lab = class(&["b", "d", "e"]);
    let first = contest(&lab, "").json();
    assert_no_failures(&first);
    assert_eq!(first["timing"]["pairs_played"], 3);
    assert_eq!(pairs_played(&lab, ""), 0);

    hand_in(&lab, "a.sh", &bot());
    let second = contest(&lab, "").json();
    assert_eq!(second["timing"]["pairs_played"], 3);
    assert_eq!(names(&second["entrants"]), ["a", "b", "d", "e"]);
    assert_eq!(second["pairs"].as_array().unwrap()[3..], first["pairs"].as_array().unwrap()[..]);
    assert_equals_a_fresh_run(&lab, "");

    hand_in(&lab, "d.sh", &(bot() + "# A new version gets new games.\n"));
    let third = contest(&lab, "").json();
    assert_eq!(third["timing"]["pairs_played"], 3);
    assert_ne!(third["pairs"], second["pairs"]);
    fs::remove_file(lab.path("entries/b.sh")).unwrap();
    assert_eq!(pairs_played(&lab, "--with density"), 3);
    assert!(!lab.path("contest-results/reports/b.html").exists());
    assert_equals_a_fresh_run(&lab, "--with density");
}

#[test]
fn every_setting_that_can_change_a_game_plays_the_pairs_again() {
    let lab = class(&["a", "b"]);
    contest(&lab, "--seed 1").ok();
    let changes =
        ["--games 13", "--match 3", "--announce none", "--placer edges", "--game-time 99"];
    for change in changes.into_iter().chain(["--move-timeout 9", "--seed 2"]) {
        assert_eq!(pairs_played(&lab, change), 1, "{change}");
    }
    assert_eq!(contest(&lab, "").json()["seed"], 2);
    assert_eq!(pairs_played(&lab, "--seed 1 --threads 3 --resume"), 0);
}

#[test]
fn shards_share_a_folder_and_the_last_writes_the_results() {
    let lab = class(&["a", "b", "c", "d"]);
    lab.write("part.json", contest(&lab, "--shard 2/4").ok());
    assert_eq!(lab.run("merge part.json --partial").json()["pairs"][1]["games"], 12);
    assert!(!lab.path("contest-results/index.html").exists());
    let at_once =
        format!("for k in 1 3 4; do battleship contest entries {GAME} --shard $k/4 & done; wait");
    lab.shell(&at_once).ok();
    assert_equals_a_fresh_run(&lab, "");
}

#[test]
fn a_kill_loses_only_the_match_in_progress() {
    let lab = class(&["a"]);
    let starts = lab.path("starts").display().to_string();
    // Its first start is its trial, so the fourth is the pair's third match.
    let killer =
        format!("echo >> {starts}; [ $(wc -l < {starts}) = 4 ] && kill -9 $BATTLESHIP_RUN\n");
    hand_in(&lab, "b.sh", &(killer + &bot()));
    assert_eq!(contest(&lab, "--threads 1").code, None);
    assert_no_failures(&contest(&lab, "").json());
    assert_eq!(lab.read("starts").lines().count(), 4 + 2);
    // A run with a log plays the matches again, and must not lose them if it is killed.
    lab.write("starts", "");
    assert_eq!(contest(&lab, "--threads 1 --log games.csv").code, None);
    assert_eq!(pairs_played(&lab, ""), 0);
    assert_equals_a_fresh_run(&lab, "");
}

#[test]
fn a_damaged_record_is_played_again_and_a_damaged_seed_is_refused() {
    let lab = class(&["a", "b"]);
    contest(&lab, "").ok();
    let record =
        fs::read_dir(lab.path("contest-results/state/pairs")).unwrap().next().unwrap().unwrap();
    let good = fs::read_to_string(record.path()).unwrap();
    for damaged in [&good[..40], &good.replace("\"next_round\":3", "\"next_round\":2")] {
        fs::write(record.path(), damaged).unwrap();
        assert_eq!(pairs_played(&lab, ""), 1);
    }
    lab.write("contest-results/state/seed", "");
    contest(&lab, "").fails(2, "does not hold a seed; give --seed");
}

#[test]
fn a_stored_contest_goes_on_with_no_game_played_twice() {
    let lab = Lab::new();
    lab.shell(&format!("cp -R '{}/tests/data/v3/contest/.' .", env!("CARGO_MANIFEST_DIR"))).ok();
    let stored: Value = serde_json::from_str(&lab.read("contest-results/result.json")).unwrap();
    let schema = run("schema tournament").json();
    assert!(jsonschema::is_valid(&schema, &stored));
    assert_eq!(lab.run("merge contest-results/result.json").json()["rejected"], stored["rejected"]);
    let again = contest(&lab, "--with hunt").json();
    assert_eq!(again["timing"]["pairs_played"], 0);
    assert_eq!(again["pairs"], stored["pairs"]);
    assert_equals_a_fresh_run(&lab, "--with hunt");
}

#[test]
fn an_entry_is_built_once_and_starts_each_match_in_a_fresh_copy() {
    let lab = class(&["a"]);
    let build = format!("echo >> {}; cp source made.sh", lab.path("builds").display());
    hand_in(&lab, "b/bot.toml", &format!("build = '{build}'\nrun = 'mkdir mine && sh made.sh'"));
    hand_in(&lab, "b/source", &bot());
    assert_no_failures(&contest(&lab, "").json());
    hand_in(&lab, "b/__pycache__/litter", "");
    assert_eq!(pairs_played(&lab, ""), 0);
    assert_eq!(lab.read("builds"), "\n");
    assert_eq!(fs::read_dir(lab.path("entries/b")).unwrap().count(), 3);
}

#[test]
fn what_cannot_play_is_named_and_not_scored() {
    let lab = class(&["a", "b"]);
    let alone = contest(&lab, "").json();
    hand_in(&lab, "README", "");
    hand_in(&lab, "broken/bot.toml", "build = 'echo $((6 * 7))-errors; false'\nrun = 'true'");
    hand_in(&lab, "cobol/bot.toml", "run = 'no-such-cobol bot.cob'");
    hand_in(&lab, "hacker/bot.toml", "run = 'true'\nprotocol = 'hackerrank'");
    hand_in(&lab, "hider/bot.toml", "run = 'true'\nplacer = 'edge'");
    hand_in(&lab, "own/bot.toml", "run = 'bot.toml'");
    hand_in(&lab, "ruby.sh", "exec no-such-ruby bot.rb");
    std::os::unix::fs::symlink("a.sh", lab.path("entries/link.sh")).unwrap();
    let run = contest(&lab, "");
    let expected = [
        ("README", "not an entry"),
        ("broken", "failed (exit status: 1)"),
        ("cobol", "is not installed on this machine. That is no fault of the entry's"),
        ("hacker", "add --announce cells"),
        ("hider", "did you mean 'edges'"),
        ("link", "links are not followed"),
        ("own", "begins with its own file"),
        ("ruby", "it calls a program that cannot be found"),
    ];
    let result: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(names(&result["rejected"]), expected.map(|(name, _)| name));
    for (index, (name, reason)) in expected.into_iter().enumerate() {
        assert_has(result["rejected"][index]["reason"].as_str().unwrap(), reason);
        assert_has(&run.err, &format!("{name} does not play"));
    }
    assert_eq!(result["standings"], alone["standings"]);
    assert_has(&lab.read("contest-results/reports/broken.html"), "42-errors");
    assert!(!lab.read("contest-results/index.html").contains("42-errors"));
}

#[test]
fn a_broken_interpreter_is_the_hosts_problem_until_it_is_repaired() {
    let lab = class(&["a", "b"]);
    hand_in(&lab, "c.js", &bot());
    let play = |node: &str| {
        lab.shell(&format!(
            "mkdir -p bin; printf '#!/bin/sh\\n{node}' > bin/node; chmod +x bin/node
            PATH=$PWD/bin:$PATH battleship contest entries {GAME} --format json"
        ))
    };
    let reason = play("exit 1").json()["rejected"][0]["reason"].take();
    assert_has(reason.as_str().unwrap(), "the JavaScript toolchain of this machine fails");
    let lacks_a_library = play("[ ! -s $1 ]").json();
    assert_eq!(lacks_a_library["standings"][2]["given_up"], 24);
    assert_eq!(play("[ ! -s $1 ] || echo lacks-another >&2").json()["timing"]["pairs_played"], 0);
    assert_has(&lab.read("contest-results/reports/c.html"), "lacks-another");
    assert_no_failures(&play("exec sh $1").json());
}

#[test]
fn the_page_keeps_secrets_and_its_commands_repeat_each_failure() {
    let lab = class(&["a"]);
    let faults = "shoot) case $((column + 9 * $#)) in *1) echo private-$column >&2; exit 3 ;; *5) echo Z9 ;; esac";
    hand_in(&lab, "it's flaky.sh", &bot().replace("shoot)", faults));
    hand_in(&lab, "dead.sh", "echo private-0 >&2");
    let seed = "918273645546372819";
    let text = lab.run(&format!("contest entries {GAME} --games 40 --seed {seed}"));
    let page = lab.read("contest-results/index.html");
    let report = |name| lab.read(&format!("contest-results/reports/{name}.html"));
    for shown in [&text.out, &text.err, &page, &report("a")] {
        assert!(!shown.contains(seed) && !shown.contains("private-"), "{shown}");
    }
    assert!(report("dead").contains("private-0") && !report("it's flaky").contains("private-0"));

    let mut repeated = Vec::new();
    for profile in page_data(&page)["profiles"].as_array().unwrap() {
        for failure in profile["failures"].as_array().unwrap() {
            let example = &failure["example"];
            let again = lab.shell(example["command"].as_str().unwrap()).err;
            let message = example["message"].as_str().unwrap();
            if example["opponent"].is_null() {
                assert_has(&again, "it exited without answering");
            } else {
                assert_has(&again, &format!("failed in game {}: {message}", example["game"]));
            }
            repeated.push(failure["kind"].as_str().unwrap().to_owned());
        }
    }
    assert_eq!(repeated, ["crash", "off board", "crash"]);
}

#[test]
fn the_maps_and_telling_games_agree_with_the_log() {
    let lab = class(&["a", "b", "c"]);
    contest(&lab, "").ok();
    assert_eq!(pairs_played(&lab, "--log games.jsonl"), 3);
    let log = lab.read("games.jsonl");
    let rows: Vec<Value> = log.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert_eq!(rows.len(), 2 * 3 * 12);
    assert_has(&lab.run("replay --log games.jsonl --game 35").ok(), "Game 35: ");

    let page = page_data(&lab.read("contest-results/index.html"));
    let place = |name| names(&page["standings"]).iter().position(|&each| each == name).unwrap();
    let fired_at_a = || rows.iter().filter(|row| row["opponent"] == "a");
    let in_first_column = fired_at_a().filter(|row| row["layout"] == "A1-B1").count();
    let maps = &page["profiles"][place("a")]["maps"];
    assert_eq!(maps["games"], 24);
    assert_eq!(
        [0, 3, 6].map(|cell| maps["hides"][cell].clone()),
        [in_first_column, in_first_column, 0]
    );

    for pair in page["pairs"].as_array().unwrap() {
        let name = |side| &page["standings"][number(&pair["entrants"][side]) as usize]["name"];
        let row = |side: usize, game: usize| {
            let is_of_side =
                |row: &&Value| row["strategy"] == *name(side) && row["opponent"] == *name(1 - side);
            rows.iter().filter(is_of_side).nth(game).unwrap()
        };
        let wins = |side| (0..12).filter(|&game| row(side, game)["won"] == 1).count();
        assert_eq!(pair["wins"], serde_json::json!([wins(0), wins(1)]));
        let lead_of_a = |game| number(&row(1, game)["shots"]) - number(&row(0, game)["shots"]);
        for telling in pair["telling"].as_array().unwrap() {
            let shown = &telling[1];
            let game = number(&shown["number"]) as usize;
            assert_eq!(shown["sides"][0]["layout"], row(0, game)["layout"]);
            assert_eq!(shown["sides"][1]["shots"], row(1, game)["shots"]);
            assert_eq!(shown["first"], row(1, game)["first"]);
            assert_eq!(shown["winner"], row(1, game)["won"]);
            let is_better = |other| match telling[0].as_str().unwrap() {
                "best_of_a" => lead_of_a(other) > lead_of_a(game),
                "best_of_b" => lead_of_a(other) < lead_of_a(game),
                _ => lead_of_a(other).abs() < lead_of_a(game).abs(),
            };
            assert!(!(0..12).any(is_better), "{telling}");
        }
    }
}

#[test]
fn a_late_namesake_changes_no_other_pair() {
    let lab = class(&["ann", "ann & bob"]);
    let before = contest(&lab, "").json()["pairs"][0].take();
    hand_in(&lab, "ann/bot.sh", &bot());
    let after = contest(&lab, "").json();
    assert_eq!(names(&after["entrants"]), ["ann & bob", "ann (ann)", "ann (ann.sh)"]);
    assert_eq!(after["timing"]["pairs_played"], 2);
    assert_eq!(after["pairs"][1]["counts"]["sides"][1], before["counts"]["sides"][0]);
}

#[test]
fn a_contest_of_shooting_overrides_every_manifest() {
    let lab = class(&["a"]);
    hand_in(&lab, "b/bot.sh", &bot());
    hand_in(&lab, "b/bot.toml", "name = '=1+1'\nplacer = 'edges'");
    let placers = |flags| {
        let entrants = contest(&lab, flags).json()["entrants"].take();
        Vec::from_iter((0..3).map(|index| entrants[index]["placer"].as_str().unwrap().to_owned()))
    };
    assert_eq!(placers("--with hunt"), ["edges", "own", "uniform"]);
    assert_eq!(placers("--with hunt --placer uniform"), ["uniform"; 3]);
    assert_has(&contest(&lab, "--format csv").ok(), "\n'=1+1,");
}

#[test]
fn the_hosts_mistakes_are_refused_and_nothing_is_lost() {
    let lab = class(&["a"]);
    contest(&lab, "").fails(2, "this one has 1; add entries, or a house entrant");
    lab.run("contest missing --no-sandbox").fails(2, "cannot read the folder missing");
    contest(&lab, "--with densty").fails(2, "did you mean 'density'");
    contest(&lab, "--placer edge").fails(2, "did you mean 'edges'");
    contest(&lab, "--memory 2G").fails(2, "cannot be used with");
    for output in ["entries", "entries/b/results"] {
        contest(&lab, &format!("--output {output}")).fails(2, "among the files of the entries");
    }
    assert_eq!(
        contest(&lab, "--with hunt --output entries/results").json()["rejected"],
        serde_json::json!([])
    );
    lab.write("index.html", "My home page");
    contest(&lab, "--with hunt --output .").fails(2, "index.html was not written by a contest");
    assert_eq!(lab.read("index.html"), "My home page");
    for number in 0..100 {
        hand_in(&lab, &format!("{number}.sh"), "");
    }
    contest(&lab, "").fails(2, "at most 100 entrants");
}

#[test]
fn without_bubblewrap_nothing_runs() {
    let lab = class(&["a", "b"]);
    for line in ["contest entries", "check-bot entries/a.sh", "simulate -s exec:true --sandbox"] {
        let mut command = lab.command(line);
        command.env("PATH", "/nowhere");
        assert_has(&Run::of(command, "").fails(2, "bubblewrap"), "--no-sandbox");
    }
    assert!(!lab.path("contest-results").exists());
}

#[test]
fn check_bot_takes_an_entry() {
    let lab = class(&["a"]);
    let check = |path: &str| lab.run(&format!("check-bot {path} --no-sandbox --size 3 --fleet 2"));
    assert_has(&check("entries/a.sh").ok(), "Run: sh bot.sh");
    hand_in(&lab, "notepad.sh", &format!("\u{feff}{}", bot().replace('\n', "\r\n")));
    assert_has(&check("entries/notepad.sh").ok(), "OK: notepad finished 5 games");
    hand_in(&lab, "b/bot.toml", "build = 'echo oops; false'\nrun = 'true'");
    check("entries/b").fails(1, "End of its output:\n  oops");
    check("entries/c.py").fails(2, "there is no file or folder 'entries/c.py'");
}

#[test]
fn a_game_has_a_clock_of_its_own() {
    let lab = Lab::new();
    lab.write("slow.sh", bot().replace("shoot)", "shoot) sleep 0.05"));
    let play = |flags: &str| {
        // A ship of 3 takes two shots after the first, which is off the clock.
        lab.run(&format!(
            "tournament 'exec:sh slow.sh' hunt --size 3 --fleet 3 -n 2 -f json {flags}"
        ))
    };
    let timed = play("--game-time 0.08");
    assert_has(
        &timed.err,
        "it used up its 80ms for the game; if it is just slow, raise --game-time",
    );
    assert_eq!(timed.json()["standings"][1]["failures"]["timeout"], 2);
    let result = play("--game-time 100").json();
    assert_no_failures(&result);
    let [slow, hunt] = [0, 1].map(|entrant| &result["timing"]["entrants"][entrant]);
    assert!(number(&slow["slowest_move"]) >= number(&slow["seconds_per_move"]));
    assert!(number(&slow["seconds_per_move"]) >= 0.05);
    assert!(number(&hunt["moves"]) >= 3.0 && is_null(hunt, "slowest_move"));
}
