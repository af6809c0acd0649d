use std::process::Stdio;

use crate::support::*;

const COMMANDS: [&str; 17] = [
    "contest",
    "play",
    "simulate",
    "compare",
    "merge",
    "replay",
    "review",
    "advise",
    "layouts",
    "strategies",
    "init",
    "check-bot",
    "schema",
    "tournament",
    "exploit",
    "solve",
    "completions",
];
const PRINTERS: [&str; 9] = [
    "layouts -n 1e12",
    "simulate -s hunt -n 5",
    "advise",
    "replay -s hunt",
    "exploit hunt -n 200",
    "solve",
    "play",
    "completions bash",
    "--help",
];

#[test]
fn every_command_has_an_example_and_completions() {
    for command in COMMANDS {
        assert_has(&run(&format!("{command} --help")).ok(), "Examples:\n");
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&run(&format!("completions {shell}")).ok(), "check-bot");
    }
    assert_has(&run("completions bash").ok(), "random hunt parity density");
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    for line in PRINTERS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Lab::new()
            .command(line)
            .stdin(Stdio::null())
            .stdout(writer)
            .current_dir(".")
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let lab = Lab::new();
    for line in PRINTERS {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = lab.command(line).stdin(Stdio::null()).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert_has(&String::from_utf8_lossy(&output.stderr), "cannot write to standard output");
    }
}

#[cfg(unix)]
#[test]
fn endless_and_binary_files_are_refused() {
    let lab = Lab::new();
    lab.run("advise --position /dev/zero").fails(2, "over the limit of 1 MB");
    lab.write("sheet.xlsx", b"PK\x03\x04\x14\0\0\0");
    lab.run("layouts --boards sheet.xlsx").fails(2, "not a text file");
    lab.run("merge missing.json").fails(2, "cannot read missing.json");
    std::os::unix::fs::symlink("/dev/zero", lab.path("endless.csv")).unwrap();
    lab.run("replay --log endless.csv").fails(2, "not a game log");
}

#[test]
fn init_writes_the_starter_files_and_overwrites_nothing() {
    let lab = Lab::new();
    assert_has(&lab.run("init 'my bot'").ok(), "cd 'my bot'\n");
    assert_eq!(lab.read("my bot/bot.py"), data("../../strategies/bots/learner.py"));
    assert_eq!(lab.read("my bot/plot.py"), data("../../results/plot.py"));
    assert!(!Lab::new().run("init .").ok().contains("cd "));
    lab.write("plot.py", "mine");
    lab.run("init .").fails(2, "plot.py is there already");
    assert!(lab.read("plot.py") == "mine" && !lab.path("bot.py").exists());
}
