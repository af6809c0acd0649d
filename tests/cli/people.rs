//! Files in the shapes that other people save, and tables of their games.

use serde_json::{Value, json};

use crate::support::*;

const SMALL: &str = "--size 5 --fleet 3,2";

fn with_file(command: &str, name: &str, flags: &str) -> Run {
    let lab = Lab::new();
    lab.write(name, data(&format!("people/{name}")));
    lab.run(&format!("{command} {name} {SMALL} {flags}"))
}

fn advise(name: &str, flags: &str) -> Run {
    with_file("advise -s exact -f json --position", &format!("position-{name}"), flags)
}

#[test]
fn each_position_gives_its_odds_its_shot_and_its_note() {
    for (name, flags, shot, note) in [
        ("question-marks.txt", "", "B3", ""),
        ("spreadsheet.csv", "", "B3", ""),
        ("row-col-result.csv", "", "B3", "--first-number 0"),
        ("result-first.txt", "", "B3", ""),
        ("dash-is-miss.txt", "--marks miss=-", "B3", ""),
        ("numpy.txt", "--marks unshot=0,miss=-1 --marks hit=1", "B3", ""),
        ("columns-from-0.txt", "", "B3", "--first-number 0"),
        ("columns-from-0.txt", "--first-number 0", "B2", ""),
        ("letters-on-top.txt", "", "B3", "--letters columns"),
        ("letters-on-top.txt", "--letters columns", "C2", ""),
        ("letter-is-column.txt", "--letters columns", "C2", ""),
    ] {
        let run = advise(name, flags);
        assert!(
            run.err.contains(note) && run.err.is_empty() == note.is_empty(),
            "{name}: {}",
            run.err
        );
        let advice = run.json();
        assert_eq!((&advice["layouts"], &advice["shot"]), (&json!(140), &json!(shot)), "{name}");
    }
    assert_has(&advise("dash-is-miss.txt", "").fails(2, "'.' and '-'"), "--marks");
    assert_has(&advise("numpy.txt", "").fails(2, "'0 -1 1'"), "--marks");
    let empty = advise("empty.txt", "");
    assert_has(&empty.err, "holds no shot");
    assert_eq!(empty.json()["layouts"], 956);
}

#[test]
fn each_file_of_boards_gives_its_fleets() {
    let both = "A2-A4 C1-D1\nB5-D5 E4-E5\n";
    for (name, flags, fleets) in [
        ("two-owners.csv", "", both),
        ("by-player.json", "", both),
        ("name-layout.csv", "", both),
        ("x-and-spaces.txt", "", "A1-C1 E3-E4\n"),
        ("letter-is-column.txt", "--letters columns", "B1-D1 A3-A4\n"),
    ] {
        let run = with_file("layouts --boards", &format!("boards-{name}"), flags);
        assert_eq!((run.err.clone(), run.ok()), (String::new(), fleets.into()), "{name}");
    }
    let played = with_file(
        "replay -s hunt -f json --boards",
        "boards-letter-is-column.txt",
        "--letters columns",
    );
    assert_eq!(played.json()["layout"], "A2-A4 C1-D1");
}

#[test]
fn every_command_names_a_column_of_ships_that_it_did_not_use() {
    for command in ["layouts", "simulate -s hunt", "review -s hunt"] {
        let run = Lab::new().feed(
            &format!("{command} {SMALL} --boards -"),
            "start,end,colour\nA1,A3,red\nC1,C2,red",
        );
        assert_has(&run.err, "nothing was read from 'colour'");
        run.ok();
    }
}

#[test]
fn a_table_of_games_is_reviewed_and_replayed() {
    let review = with_file("review -f json --log", "games-of-people.csv", "").json();
    assert_eq!((&review["games"], &review["shots"]), (&json!(2), &json!(8.0)));
    let second = with_file("replay -f json --log", "games-of-people.csv", "--game 2").json();
    assert_eq!((&second["layout"], &second["moves"][3]), (&json!("B5-D5 E4-E5"), &json!("C5=hit")));
    let shown = with_file("replay --log", "games-of-people.csv", "").ok();
    assert_has(&shown, "in 8 shots. lookahead needs ");
}

/// The figures of a review, which do not depend on what the file calls its players.
fn figures(run: Run) -> Value {
    let mut review = run.json();
    review["strategy"].take();
    review
}

#[test]
fn a_table_in_any_spelling_gives_the_figures_of_our_own_log() {
    let lab = Lab::new();
    lab.run(&format!("simulate -s hunt -n 40 {SMALL} --log ours.jsonl")).ok();
    let expected = figures(lab.run("review --log ours.jsonl -f json"));
    for flags in [SMALL, "--letters columns --first-number 0"] {
        assert_eq!(figures(lab.run(&format!("review --log ours.jsonl -f json {flags}"))), expected);
    }
    for (flags, notation) in crate::notation::all() {
        for (header, line) in [
            ("game,layout,moves\n", "{game},{layout},{cells}\n \n"),
            ("\nMoves; Game ID; Fleet\n", "{shots}; {game}.0; {layout}\n;;\n"),
            (
                "sep=,\nOur study,,\n,id,player,ships,shots\n",
                "0,{game},ann,{layout},\"{list}\"\r\n",
            ),
            ("game\tlayout\tmoves\n", "{game}\t{layout}\t{tabbed}\n"),
            ("", "{\"game\": \"{game}\", \"board\": \"{layout}\", \"moves\": {json}}\n\n"),
        ] {
            let mut table = header.to_owned();
            for row in lab.read("ours.jsonl").lines() {
                let row: Value = serde_json::from_str(row).unwrap();
                let shots = notation.write(row["moves"].as_str().unwrap());
                let cells =
                    Vec::from_iter(shots.split(' ').map(|shot| shot.split('=').next().unwrap()));
                table += &line
                    .replace("{game}", &row["game"].to_string())
                    .replace("{layout}", &notation.write(row["layout"].as_str().unwrap()))
                    .replace("{shots}", &shots)
                    .replace("{cells}", &cells.join(" "))
                    .replace("{tabbed}", &cells.join("\t"))
                    .replace("{list}", &format!("['{}']", cells.join("', '")))
                    .replace("{json}", &json!(cells).to_string());
            }
            lab.write("theirs.txt", &table);
            let run = lab.run(&format!("review --log theirs.txt -f json {SMALL} {flags}"));
            assert_eq!(run.err, "", "{table}");
            assert_eq!(figures(run), expected, "{table}");
        }
    }
    lab.run("review --log ours.jsonl --size 6").fails(2, "states other rules");
    lab.run("replay --log ours.jsonl --rules classic").fails(2, "states other rules");
}

#[test]
fn players_are_compared_together_and_one_by_one() {
    let lab = Lab::new();
    let rows =
        "1,ann,A1-A2,A1 A2,7\n1,=bob,A3-A4,A1 A2 A3 A4,8\n2,=bob,A3-A4,A3 A4,8\n3,ann,A1-A2,A1,7";
    lab.write("games.csv", format!("game,player,layout,moves,age\n{rows}"));
    let command = "review --log games.csv --size 4x1 --fleet 2";
    let run = lab.run(&format!("{command} -f json"));
    assert_has(&run.err, "nothing was read from 'age'");
    assert_has(&run.err, "such as game 3, were left out");
    let review = run.json();
    assert_eq!((&review["games"], &review["failed_games"]), (&json!(3), &json!(1)));
    let bob = &review["players"][0];
    assert_eq!(
        [&bob["name"], &bob["games"], &bob["shots"]],
        [&json!("=bob"), &json!(2), &json!(3.0)]
    );
    let more = number(&review["shots"]) - number(&review["reference"]["shots"]);
    assert!((number(&review["difference"]["mean"]) - more).abs() < 1e-12);
    let alone = lab.run(&format!("{command} -s =bob -f json")).json();
    assert_eq!(
        (&alone["shots"], &alone["reference"]["shots"]),
        (&bob["shots"], &bob["reference_shots"])
    );

    let text = lab.run(command).ok();
    let (before, replay) = text.split_once("\n  battleship ").unwrap();
    assert_has(before, "Game 1 of =bob, shot 2: A2 had 50%");
    assert_has(&lab.run(replay.lines().next().unwrap()).ok(), "Shot 2: A2, miss (50.0%");
    assert_has(
        &lab.run("replay --log games.csv --size 4x1 --fleet 2 -g 3").ok(),
        "ends after 1 shot,",
    );
}

#[test]
fn a_tables_columns_do_not_take_the_meanings_of_a_logs() {
    let lab = Lab::new();
    let rows = "1,edges,A1-A2,2,A1|A2,no,classic\n2,luck,A3-A4,2,A3|A4,no,classic\n2,luck,A3-A4,3,A1 A3 A4,no,classic";
    lab.write("games.csv", format!("id,strategy,layout,moves,shots,failure,rules\n{rows}"));
    let run = lab.run("review --log games.csv --size 4x1 --fleet 2 -f json");
    assert_has(&run.err, "nothing was read from 'failure', 'rules'");
    assert_has(&run.err, "several rows are game 2");
    assert_eq!(run.json()["games"], 3);
    let replay =
        |game| lab.run(&format!("replay --log games.csv --size 4x1 --fleet 2 -g {game}")).err;
    assert!(replay(2).contains("several rows") && !replay(1).contains("several rows"));
}

#[test]
fn a_table_may_name_its_rules_in_a_word() {
    let lab = Lab::new();
    lab.write("games.csv", "game,strategy,layout,moves,rules\n1,edges,A1-A2,A1 A2,classic");
    for command in ["review --log", "replay --log", "layouts --boards"] {
        let run = lab.run(&format!("{command} games.csv --size 4x1 --fleet 2"));
        assert_has(&run.err, "nothing was read from 'rules'");
        run.ok();
    }
}

#[test]
fn a_word_for_an_empty_value_is_no_failure() {
    let lab = Lab::new();
    lab.run(&format!("simulate -s hunt -n 5 {SMALL} --log ours.csv")).ok();
    let expected = lab.run("review --log ours.csv -f json").json();
    for word in ["NA", "nan", "#N/A", "0", "0.0"] {
        let saved = lab.read("ours.csv").replace(",,", &format!(",{word},"));
        assert_has(&saved, &format!(",{word},"));
        lab.write("saved.csv", saved);
        assert_eq!(lab.run("review --log saved.csv -f json").json(), expected, "{word}");
    }
}

#[test]
fn a_column_or_a_player_with_no_name_gets_a_warning() {
    let lab = Lab::new();
    let rows = "0,ann,A1-A2,A1 A2,\n1,,A1-A2,A1 A2,cheated";
    lab.write("games.csv", format!(",player,layout,moves,\n{rows}"));
    let run = lab.run("review --log games.csv --size 4x1 --fleet 2 -s ann");
    assert_has(&run.err, "nothing was read from 'cheated'\n");
    assert_has(&run.err, "a row that names nobody");
}

#[test]
fn a_duel_that_does_not_say_who_was_first_is_damaged() {
    let lab = Lab::new();
    let header = "game,strategy,shots,layout,moves,failure,rules,opponent,match,first,won";
    let row = "0,a,2,A1-A2,A1=hit A2=sunk,,size=4x1 fleet=2 touch=yes announce=sunk,b,0,yes,1";
    lab.write("duels.csv", format!("{header}\n{row}"));
    lab.run("replay --log duels.csv").fails(2, "'yes' is no number");
}

#[test]
fn a_table_that_cannot_be_played_says_why() {
    let lab = Lab::new();
    let review = |table: &str, flags: &str| {
        lab.write("games.csv", table);
        lab.run(&format!("review --log games.csv {flags}"))
    };
    for (row, words) in [
        ("A1-A3 C1-C2,A1 A1", "game 7 cannot be played: in move 2, A1 was already shot"),
        ("A1-A3 C1-C2,F1", "--size"),
        ("A1-A3 C1-C2,A0", "--first-number 0"),
        ("A1-A3 C1-C2,A1=miss", "would not give A1=miss, but hit"),
        ("A1-A3 C1-C2,C1=hit C2=hit", "--announce none"),
        ("A1-A3 C1-C2,A1 A2 A3 C1 C2 E5", "E5 comes after the fleet was sunk"),
        ("A1-A4 C1-C2,A1", "--fleet 4,2"),
        ("A1-A3 C1-C2,A1", "finished no game"),
        ("A1-A3 C1-C2,12", "it has no moves"),
    ] {
        review(&format!("game,layout,moves\n7,{row}"), SMALL).fails(2, words);
    }
    review("game,moves\n1,A1", SMALL).fails(2, "no column named layout");
    let ships = "A1-A5 B1-B4 C1-C3 D1-D3 E1-E2";
    let moves = "A1 A2 A3 A4 A5 B1 B2 B3 B4 C1 C2 C3 D1 D2 D3 E1 E2";
    let run = review(&format!("game,layout,moves\nfirst,{ships},{moves}"), "");
    assert_has(&run.err, "states no rules");
    assert_has(&run.err, "given that of its row");
    let many = format!("game,layout,moves\n{}", "1,A1-A2,A1 A2\n".repeat(101));
    assert_has(
        &review(&many, "--size 2 --fleet 2").err,
        "first 100 games were reviewed; to review more, raise --games",
    );
    assert_eq!(review(&many, "--size 2 --fleet 2 -n 1M -f json").json()["games"], 101);
}

#[test]
fn blank_lines_change_no_log() {
    let lab = Lab::new();
    let readings = |log: String| {
        lab.write("log.csv", log);
        ["layouts --boards", "replay -f json --game 2 -s parity --log"]
            .map(|command| lab.run(&format!("{command} log.csv")).ok())
    };
    let clean = data("logs/clean.csv");
    for blank in ["\n\n", "\n \t\n", "\n,,,,,,\n", "\r\n\r\n"] {
        assert_eq!(
            readings(format!("{blank}{}", clean.replace('\n', blank))),
            readings(clean.clone())
        );
    }
}
