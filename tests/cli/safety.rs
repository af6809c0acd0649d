//! No run loses or spoils a user's files.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::running::*;
use crate::support::*;

fn names(lab: &Lab) -> Vec<String> {
    let entries = fs::read_dir(lab.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_second_run_on_the_same_files_touches_nothing() {
    let lab = Lab::new();
    let line = "simulate -s exact -n 1e9 --threads 1";
    let first = start(&lab, &format!("{line} -o a.json --log a.csv --resume"));
    wait_for("the log", || size(&lab, "a.csv") > 0);
    for files in ["-o a.json --log a.csv --resume", "-o ./a.json", "-o b.json --log a.csv"] {
        lab.run(&format!("{line} {files}")).fails(2, "another run is writing it");
    }
    #[cfg(unix)]
    {
        symlink("a.json", lab.path("link.json")).unwrap();
        lab.run(&format!("{line} -o link.json")).fails(2, "another run is writing it");
        fs::remove_file(lab.path("link.json")).unwrap();
    }
    kill(first);
    assert_eq!(names(&lab), ["a.csv", "a.json"]);
    assert!(!lab.read("a.csv").contains('\0'));
    lab.run("simulate -s hunt -n 5 --log a.csv").ok();
}

#[test]
#[cfg(unix)]
fn an_input_is_never_written() {
    let lab = Lab::new();
    let fleets = lab.run("layouts -n 2").ok();
    lab.write("in.csv", &fleets);
    fs::hard_link(lab.path("in.csv"), lab.path("hard.csv")).unwrap();
    fs::hard_link(lab.path("in.csv"), lab.path("hard")).unwrap();
    symlink("in.csv", lab.path("soft")).unwrap();
    for (line, words) in [
        ("-s hunt --boards in.csv --log hard.csv", "different files"),
        ("-s hunt --boards in.csv -o soft", "different files"),
        ("-s 'exec:sh hard' -o hard", "part of the command"),
        ("-s 'exec:sh bot --book=in.csv' -o soft", "part of the command"),
        ("-s 'exec:sh soft' --log hard.csv", "part of the command"),
    ] {
        lab.run(&format!("simulate {line}")).fails(2, words);
    }
    lab.shell("battleship simulate -s hunt --boards - -o hard < in.csv")
        .fails(2, "different files");
    assert_eq!(lab.read("in.csv"), fleets);
    assert_eq!(names(&lab), ["hard", "hard.csv", "in.csv", "soft"]);
}

#[test]
fn other_files_are_kept_under_a_backup_name() {
    let lab = Lab::new();
    for name in ["out", "out.bak", "out.tmp", "out.partial", "log.csv"] {
        lab.write(name, name);
    }
    let line = "simulate -s hunt -n 5 -o out --log log.csv";
    let first = lab.run(line);
    assert_has(&first.err, "out.bak2");
    assert_eq!(lab.read("out"), first.ok());
    for (backup, original) in [
        ("out.bak", "out.bak"),
        ("out.bak2", "out"),
        ("out.tmp", "out.tmp"),
        ("out.partial.bak", "out.partial"),
        ("log.csv.bak", "log.csv"),
    ] {
        assert_eq!(lab.read(backup), original);
    }
    assert_eq!(lab.run(line).err, "");
    assert_eq!(names(&lab).len(), 7);
}

#[test]
#[cfg(unix)]
fn a_dangling_link_is_followed() {
    let lab = Lab::new();
    symlink("target.json", lab.path("link.json")).unwrap();
    let printed = lab.run("simulate -s hunt -n 5 -o link.json").ok();
    assert!(lab.path("link.json").is_symlink());
    assert_eq!(lab.read("target.json"), printed);
}

#[test]
fn merge_replaces_an_unfinished_run_only_with_all_of_its_games() {
    let lab = Lab::new();
    for shard in 1..=3 {
        lab.run(&format!("simulate -s hunt -n 30 --shard {shard}/3 -o {shard}")).ok();
    }
    lab.run("simulate -s random -n 30 -o other").ok();
    let unfinished = lab.run("merge --partial 1 2 -o out").ok();
    lab.run("merge other -o out").fails(2, "games that this result lacks");
    lab.run("merge --partial 1 3 -o out").fails(2, "games that this result lacks");
    assert_eq!(lab.read("out"), unfinished);
    lab.run("merge out 3 -o out").ok();

    lab.write("out.partial", &unfinished);
    lab.run("merge other -o out").ok();
    assert_eq!(lab.read("out.partial"), unfinished);
}

#[test]
fn a_rule_from_a_later_release_is_refused() {
    let lab = Lab::new();
    let result = lab.run("simulate -s hunt -n 3 --log log.csv").ok();
    lab.write("result", result.replace("\"touch\"", "\"salvo\": true, \"touch\""));
    lab.write("log.csv", lab.read("log.csv").replace("touch=", "salvo=yes touch="));
    for line in ["merge result", "replay --log log.csv", "layouts --boards log.csv"] {
        lab.run(line).fails(2, "the key 'salvo'");
    }
}

#[test]
fn a_finished_run_refuses_the_log_of_another() {
    let lab = Lab::new();
    let line = "simulate -s a=hunt -n 20 -o result.json --resume --log";
    lab.run(&format!("{line} own.csv")).ok();
    for other in ["-s a=hunt -n 20 --seed 1", "-s a=random -n 20", "-s a=hunt -n 21"] {
        lab.run(&format!("simulate {other} --log other.csv")).ok();
        lab.run(&format!("{line} other.csv")).fails(2, "not the log of this run");
    }
    lab.run(&format!("{line} own.csv")).ok();
}
