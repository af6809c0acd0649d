use serde_json::{Value, json};

use crate::support::*;

#[test]
fn counts_match_positions_that_were_enumerated_independently() {
    let lab = Lab::new();
    for line in data("positions.jsonl").lines() {
        let known: Value = serde_json::from_str(line).unwrap();
        let [size, fleet, level, shots] =
            ["size", "fleet", "announce", "shots"].map(|key| known[key].as_str().unwrap());
        let touch = if known["no_touch"] == true { "--no-touch" } else { "--touch" };
        let odds = lab
            .run(&format!(
                "advise -f json --size {size} --fleet {fleet} --announce {level} {touch} {shots}"
            ))
            .json();
        assert_eq!(
            (&odds["layouts"], &odds["counts"]),
            (&known["layouts"], &known["counts"]),
            "{line}"
        );
    }
}

#[test]
fn empty_boards_have_the_known_counts() {
    let odds =
        |rules: &str| run(&format!("advise --strategy density --format json {rules}")).json();
    for (rules, layouts) in [
        ("", 15_046_987_768u64),
        ("--no-touch", 1_925_751_392),
        ("--size 8", 571_126_760),
        ("--rules russian", 1_855_545_978_831_780),
        ("--rules gamepigeon-8", 382_820_608),
        ("--rules hackerrank-2p", 65_441_575_782_576),
        ("--size 4 --fleet 3,2", 264),
    ] {
        assert_eq!(odds(rules)["layouts"], layouts, "{rules}");
    }
    let classic = odds("");
    assert_eq!(
        (&classic["counts"][0][0], &classic["counts"][4][4]),
        (&json!(1_203_741_932u64), &json!(3_214_027_020u64))
    );
    assert_eq!(odds("--size 6x1 --fleet 3,2")["counts"], json!([[4, 6, 5, 5, 6, 4]]));
    assert_eq!(
        odds("--size 3 --fleet 3,1,1 --no-touch")["counts"],
        json!([[4, 1, 4], [1, 0, 1], [4, 1, 4]])
    );
}

#[test]
fn counts_past_64_bits_are_whole_in_json() {
    let text = run("advise -s density -f json --size 26 --fleet 1,1,1,1,1,1,1,1,1,1").ok();
    let choose_10_of_676 = (0..10).fold(1u128, |ways, chosen| ways * (676 - chosen) / (chosen + 1));
    assert_has(&text, &format!("\"layouts\": {choose_10_of_676},"));
}

#[test]
fn a_file_gives_what_the_arguments_give() {
    let lab = Lab::new();
    let utf16: Vec<u8> =
        "\u{feff}# game\r\ne5=MISS;f6=hit\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = lab.run("advise E5=miss F6=hit F7=sunk").ok();
    assert_eq!(lab.feed("advise --position - F7=sunk", utf16).ok(), expected);
    assert_has(&expected, "Advised shot: ");
    assert!(is_null(&lab.run("advise -f json --size 2x1 --fleet 2 A1=hit A2=sunk").json(), "shot"));
}

#[test]
fn impossible_positions_name_the_first_bad_shot() {
    run("advise E5=miss A1=sunk B7=hit").fails(2, "shot 2 (A1=sunk)");
    run("advise A1=hit A2=miss J1=miss B1=miss C5=hit").fails(2, "shot 4 (B1=miss)");
    run("advise --size 3 --fleet 3,3,3 --no-touch").fails(2, "cannot fit");
    run("advise E5=hit E6=sunk:2").fails(2, "--announce length");
    run("advise --rules russian -s density D4=sunk").fails(2, "'sunk:D4' for a ship of one cell");
    run("advise --no-odds -s exact A1=sunk").fails(2, "no layout fits");
    let huge = format!("advise --size 26 --fleet {}", ["1"; 32].join(","));
    run(&huge).fails(2, "2^128");
    assert!(is_null(&run(&format!("{huge} --no-odds -s density -f json")).json(), "layouts"));
}

#[test]
fn a_conversation_takes_answers_other_shots_and_undo() {
    let line = "advise --interactive -s exact --size 6x1 --fleet 3";
    let said = Lab::new().feed(line, "miss\nundo\nwhat\nsunk\nA1=miss\nh\nA2 hit\ns\n").ok();
    assert_has(&said, "no layout fits once shot 1");
    assert!(said.ends_with("Position: A1=miss A4=hit A2=hit A3=sunk\n"), "{said}");
    let cut_short = Lab::new().feed(line, "miss\n");
    assert!(cut_short.out.ends_with("Position: A3=miss\n"), "{}", cut_short.out);
    cut_short.fails(1, "input ended");
}

#[test]
fn a_hit_may_tell_its_ships_length() {
    let advise = "advise -s exact -f json --size 6x1 --fleet 3,2 --announce hit-length";
    let odds = run(&format!("{advise} A2=hit:2")).json();
    assert_eq!(odds["counts"], json!([[2, 3, 2, 3, 3, 2]]));
    assert_eq!(run(&format!("{advise} A2=hit:2 A3=sunk:2")).json()["layouts"], 1);
    run(&format!("{advise} A2=hit")).fails(2, "a hit reads like 'hit:3'");
    run(&format!("{advise} A2=hit:4")).fails(2, "no ship of length 4");
    run("advise A2=hit:3").fails(2, "--announce hit-length");
}
