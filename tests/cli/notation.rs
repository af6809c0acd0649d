//! `--letters` and `--first-number`, in every command.

use battleship_lab::Notation;

use crate::support::*;

/// The board is not square, so that a row cannot pass for a column.
const RULES: &str = "--size 7x4 --fleet 3,2 --announce cells";
const BOTH: &str = "--letters columns --first-number 0";

/// Each notation, with its flags.
pub fn all() -> [(&'static str, Notation); 4] {
    let usual = Notation::default();
    [
        ("", usual),
        ("--letters columns", usual.with_lettered_columns(true)),
        ("--first-number 0", usual.with_numbers_from_zero(true)),
        (BOTH, usual.with_lettered_columns(true).with_numbers_from_zero(true)),
    ]
}

#[test]
fn no_result_or_log_depends_on_the_notation() {
    let lab = Lab::new();
    for command in [
        "compare random hunt parity density exact lookahead adaptive guarded -n 3 --details --log log.csv",
        "tournament evasive/adaptive guarded/guarded -n 4 --log log.csv",
        "exploit hunt parity -n 200 --size 6",
        "solve --size 3x2 --fleet 2 --objective minimax",
    ] {
        let stored = |flags| {
            let document = lab.run(&format!("{command} -f json {flags}")).ok();
            (untimed(&document).to_owned(), lab.read("log.csv"))
        };
        assert_eq!(stored(BOTH), stored(""), "{command}");
    }
}

#[test]
fn printed_fleets_read_back_as_the_same_fleets() {
    let lab = Lab::new();
    let usual = run(&format!("layouts -n 20 {RULES}")).ok();
    for (flags, notation) in all() {
        let printed = run(&format!("layouts -n 20 {RULES} {flags}")).ok();
        assert_eq!(printed, notation.write(&usual));
        let read =
            |text: &str, flags| lab.feed(&format!("layouts --boards - {RULES} {flags}"), text).ok();
        assert_eq!(read(&printed, flags), printed);
        // What the program stored says which notation it is in.
        let json = run(&format!("layouts -n 20 -f json {RULES} {flags}")).ok();
        assert_eq!((read(&json, ""), read(&json, BOTH)), (usual.clone(), all()[3].1.write(&usual)));
        lab.run(&format!("simulate -s hunt -n 20 --log log.csv {RULES} {flags}")).ok();
        assert_eq!(read(&lab.read("log.csv"), flags), printed);
    }
}

#[test]
fn stored_layouts_that_state_their_notation_open_without_flags() {
    let read = Lab::new().feed(&format!("layouts --boards - {RULES}"), data("v3/layouts.json"));
    assert_eq!(read.ok(), run(&format!("layouts -n 2 {RULES}")).ok());
}

#[test]
fn a_person_types_and_sees_the_notation() {
    let lab = Lab::new();
    lab.write("fleet.txt", "E0-G0 A2-A3");
    let command = format!("play --boards fleet.txt {RULES} {BOTH}");
    let said = lab.feed(&command, "a2\na2\na4\n2 2\nhelp\na3\nquit\n").ok();
    for words in [
        "   A  B  C  D  E  F  G\n0  .",
        "\n3  #  .",
        "A2 was already shot",
        "A4 is off the board, which runs from A0 to G3",
        "give a column letter and a row number",
        "column B, row 2",
        "A3: sunk, the ship at A2-A3",
        "The fleet was E0-G0 A2-A3",
        BOTH,
    ] {
        assert_has(&said, words);
    }
    let said =
        lab.feed(&format!("{command} --versus hunt"), "e0 across\nf0-f1\na2-a3\nquit\n").ok();
    assert_has(&said, "F0-F1 cannot go there: it overlaps E0-G0");
    assert_has(&said, "--my-fleet 'E0-G0 A2-A3'");
    lab.run(&format!("{command} --versus hunt --my-fleet 'F0-H0 A2-A3'"))
        .fails(2, "F0-H0 is illegal");
    let tall = lab.feed("play --letters columns", "quit\n").ok();
    assert_has(&tall, "    A  B  C  D  E  F  G  H  I  J\n 1  .  .");
}

#[test]
fn advice_is_given_and_answered_in_the_notation() {
    let advise = |more: &str, typed: &str| {
        Lab::new().feed(&format!("advise -s exact {RULES} {BOTH} {more}"), typed)
    };
    let advice = advise("G0=hit F0=miss -f json", "").json();
    assert_eq!((&advice["position"], &advice["shot"]), (&"G0=hit F0=miss".into(), &"G1".into()));
    assert_eq!(advice["probabilities"][0][6], 1.0);
    let said = advise("G0=hit F0=miss -i", "s\nquit\n").ok();
    assert_has(&said, "Answer for G1>");
    assert!(said.ends_with("Position: G0=hit F0=miss G1=sunk:G0-G1\n"), "{said}");
    advise("G0=hit F0=miss G1=miss", "").fails(2, "shot 3 (G1=miss)");
    advise("A4=miss", "").fails(2, "A4 is off the board, which ends at G3");
    run("advise A0=miss").fails(2, "--first-number 0");
}

#[test]
fn text_for_people_names_cells_as_its_own_commands_do() {
    let review = run(&format!("review -s random -n 3 {RULES} {BOTH}")).ok();
    let (before, command) = review.split_once("\n  battleship ").unwrap();
    let cell = before.lines().last().unwrap().split(' ').nth(4).unwrap();
    assert_has(&run(command.lines().next().unwrap()).ok(), &format!(": {cell}, miss (0.0%"));

    let exploit = |more: &str| run(&format!("exploit parity --top 1 {RULES} {more}")).ok();
    let hardest = exploit(&format!("-f layouts {BOTH}"));
    assert_eq!(hardest, all()[3].1.write(exploit("-f layouts")));
    assert_has(&exploit(BOTH), hardest.trim());
    let shown = run(&format!("replay -s parity --layout '{}' {RULES} {BOTH}", hardest.trim())).ok();
    assert_has(&shown, &format!("Fleet: {hardest}"));

    assert_has(&run(&format!("solve --size 3x1 --fleet 2 {BOTH}")).ok(), "B0");
    assert_has(
        &run(&format!("compare hunt parity -n 2 --details {RULES} {BOTH}")).ok(),
        "F   G\n0 ",
    );
}

/// A bot that knows just one notation. It fires and places by lists of cells in that notation, and
/// copies what it is told to a file.
#[cfg(unix)]
fn sweeper(notation: Notation) -> String {
    let rules = battleship_lab::Rules::new(7, 4, &[3, 2]).unwrap();
    let cells = Vec::from_iter(rules.cells().map(|cell| notation.write(cell))).join(" ");
    let fleet = notation.write("A5-A7 C1-D1");
    format!(
        "while read -r line; do echo \"$line\" >> told; case $line in\n\
         game*) set -- {cells};; place) echo {fleet};; shoot) echo $1; shift;; esac; done"
    )
}

#[test]
#[cfg(unix)]
fn the_same_bot_written_for_each_notation_gets_the_same_totals() {
    let mut usual = Vec::new();
    for ((flags, notation), settings) in
        all().into_iter().zip(["", " letters=columns", " first=0", " letters=columns first=0"])
    {
        let lab = Lab::new();
        lab.write("bot.sh", sweeper(notation));
        let play = |command: &str| {
            untimed(&lab.run(&format!("{command} -j 1 -f json {RULES} {flags}")).ok()).to_owned()
        };
        let results = [
            play("simulate -s 'exec:sh bot.sh' -n 50"),
            play("tournament 'own/exec:sh bot.sh' hunt -n 6"),
        ];
        assert_no_failures(&serde_json::from_str(&format!("{}\"end\": 0}}", results[1])).unwrap());
        if usual.is_empty() {
            usual = [&results[..], &[lab.read("told")]].concat();
        }
        assert_eq!(results, usual[..2], "{flags}");
        let told = notation
            .write(&usual[2])
            .replace("announce=cells", &format!("announce=cells{settings}"));
        assert_eq!(lab.read("told"), told, "{flags}");
    }
}

#[test]
#[cfg(unix)]
fn a_bots_faults_are_told_in_its_notation() {
    let lab = Lab::new();
    lab.write("zero.sh", sweeper(all()[2].1));
    lab.run(&format!("simulate -s 'exec:sh zero.sh' {RULES}")).fails(1, "use --first-number 0");
    lab.write("stuck.sh", "while read -r line; do [ \"$line\" = shoot ] && echo G0; done");
    let message = lab
        .run(&format!("simulate -s 'exec:sh stuck.sh' {RULES} {BOTH}"))
        .fails(1, "G0 was already shot");
    let replay = message.rsplit_once("  battleship ").unwrap().1;
    lab.run(replay).fails(1, "G0 was already shot");
}

#[test]
#[cfg(unix)]
fn a_contest_plays_again_under_another_notation() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("entries")).unwrap();
    lab.write("entries/sweep.sh", sweeper(Notation::default()));
    let played = |flags: &str| {
        let command =
            format!("contest entries --with hunt -n 2 --no-sandbox -f json {RULES} {flags}");
        lab.run(&command).json()["timing"]["pairs_played"].take()
    };
    assert_eq!([played(""), played("--first-number 1"), played(BOTH)], [1, 0, 1]);
}
