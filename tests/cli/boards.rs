//! Files of boards and logs, in the many forms that users write them in.

use battleship_lab::{Cell, Direction, Layout, Rng, Ship};
use serde_json::{Value, json};

use crate::support::{Lab, Run, assert_has, data, run};

const SMALL: &str = "--size 5 --fleet 3,2";

fn read(flags: &str, content: &str) -> Run {
    Lab::new().feed(&format!("layouts {flags} --boards -"), content)
}

/// Runs each case of a corpus in `tests/data/corpus`. `read` runs the program with a case's flags
/// and text, and `result` picks out what was read.
///
/// The texts were generated in many spellings, and some were then damaged at random. Their results
/// were recorded from a build made after release 2, so they show that reading has not changed, and
/// not that it is right. A case has either `read` or `refused`. `releases` lists the releases that
/// were also run on it and read the same.
pub fn check_corpus(name: &str, read: fn(&str, &str) -> Run, result: fn(Run) -> Value) {
    for line in data(&format!("corpus/{name}")).lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let run = read(case["flags"].as_str().unwrap(), case["text"].as_str().unwrap());
        if let Some(message) = case["refused"].as_str() {
            assert_eq!(run.code, Some(2), "{line}");
            assert_has(&run.err, &format!("standard input, {message}\n"));
        } else {
            assert_eq!(run.code, Some(0), "{line}\n{}", run.err);
            assert_eq!(result(run), case["read"], "{line}");
        }
    }
}

#[test]
fn the_corpus_of_boards_reads_as_recorded() {
    check_corpus("boards.jsonl", read, |run| run.out.trim_end().into());
}

#[test]
fn each_sample_gives_its_fleet_or_its_cause() {
    let sample = |name: &str| read(SMALL, &data(&format!("boards/{name}")));
    let refused = [
        ("space-water-trimmed.txt", "if spaces are water"),
        ("name-cell-direction.csv", "line 1: 'Cruiser,A2,H' is not a ship: it has no length"),
        ("name-to-xy.json", "it has no length"),
        ("cells-a-line.csv", "bare numbers do not say which is the row"),
        ("flat-with-halo.txt", "11 of '4'"),
    ];
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/boards")).unwrap()
    {
        let name = file.unwrap().file_name().into_string().unwrap();
        match refused.iter().find(|each| each.0 == name) {
            Some((_, cause)) => assert!(!sample(&name).fails(2, cause).contains("--"), "{name}"),
            None => assert_eq!(sample(&name).ok(), "A2-A4 C1-D1\n", "{name}"),
        }
    }
}

#[test]
fn numbers_count_from_where_their_values_or_the_flag_say() {
    let ships = |row| format!("row,col,length,direction\n{row},1,3,h\n2,1,2,h\n");
    assert_eq!(read(SMALL, &ships(0)).ok(), "A2-A4 C2-C3\n");
    assert_eq!(read(SMALL, &ships(5)).ok(), "E1-E3 B1-B2\n");
    read(SMALL, &ships(1)).fails(2, "add --count-from 0 or --count-from 1");
    assert_eq!(read(&format!("{SMALL} --count-from 0"), &ships(1)).ok(), "B2-B4 C2-C3\n");
    assert_eq!(read(&format!("{SMALL} --count-from 1"), &ships(1)).ok(), "A1-A3 B1-B2\n");
    read(&format!("{SMALL} --count-from 1"), &ships(0)).fails(2, "counting from 1, 0 is off");
}

#[test]
fn flags_are_suggested_only_if_the_whole_file_reads_under_them() {
    for (content, advice) in [
        ("A2 A4\nC1 D1", "correct it, or use --fleet 3,2"),
        ("A1-A3 C1-C2\nA1-A3 C1-C4", "correct it"),
        ("A1-A3 L1-L2\nA1-A3 C11-C12", "correct it, or use --size 12x12 --fleet 3,2"),
        ("_CCC_\n_____\nD____\nD____\n_____", "correct it, or use --size 5x5 --fleet 3,2"),
        ("0,0,1\n0,0,2\n0,0,3\n1,2,0\n1,3,0", "correct it"),
    ] {
        read("", content).fails(2, &format!("; {advice}\n"));
    }
}

#[test]
fn a_log_that_was_saved_again_gives_the_same_fleets_and_games() {
    let lab = Lab::new();
    let clean = data("logs/clean.csv");
    let semicolons = data("logs/semicolons.csv");
    let (header, rows) = semicolons.split_once('\n').unwrap();
    let indexed = rows
        .lines()
        .rev()
        .enumerate()
        .map(|(index, row)| format!("{index};{}\r\n", row.replacen(';', ".0;", 1)));
    let reworked = format!("\u{feff};{}\r\n{}", header.to_uppercase(), String::from_iter(indexed));
    let utf16 = reworked.replace(';', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let readings = |content: Vec<u8>| {
        lab.write("log.txt", content);
        [
            "layouts --boards",
            "replay -f json --game 1 -s parity --log",
            "replay --game 2 -s hunt --log",
        ]
        .map(|command| lab.run(&format!("{command} log.txt")).ok())
    };
    let expected = readings(clean.into());
    assert_eq!(expected[0].lines().count(), 3);
    let records = data("logs/records.json");
    let floats = records.replace("\"game\":1,", "\"Game\": 1.0,\n");
    for content in [data("logs/sorted.csv"), semicolons.clone(), records, floats, reworked] {
        assert_eq!(readings(content.into()), expected);
    }
    assert_eq!(readings(utf16), expected);
}

#[test]
fn a_sorted_tournament_log_keeps_its_duels() {
    let lab = Lab::new();
    lab.run(&format!("tournament uniform/hunt uniform/random {SMALL} --games 4 --log log.csv"))
        .ok();
    let readings = || {
        [&format!("layouts {SMALL} --boards"), "replay --game 1 -f json --log"]
            .map(|command| lab.run(&format!("{command} log.csv")).ok())
    };
    let expected = readings();
    let log = lab.read("log.csv");
    let mut lines: Vec<&str> = log.lines().collect();
    lines[1..].sort_by_key(|line| line.split(',').nth(1));
    lab.write("log.csv", lines.join("\n"));
    assert_eq!(readings(), expected);
}

/// Writes a layout in one file format, given the side of its square board.
type Shape = fn(&Layout, usize) -> String;

fn each_ship(layout: &Layout, line: impl Fn(usize, Ship) -> String) -> String {
    let ships = layout.ships().iter().enumerate().rev();
    ships.map(|(index, &ship)| line(index, ship) + "\n").collect()
}

fn cells(ship: Ship) -> Vec<String> {
    ship.cells().map(|cell| cell.to_string()).collect()
}

fn way(ship: Ship) -> &'static str {
    if ship.direction() == Direction::Across { "H" } else { "vertical" }
}

/// The rows of a grid. `marks` is the mark for water and then the ships' marks, separated by `/`.
fn rows(layout: &Layout, size: usize, marks: &str, separator: &str) -> Vec<String> {
    let marks: Vec<&str> = marks.split('/').collect();
    let mark = |row, column| {
        let covers = |ship: &Ship| ship.cells().any(|cell| Some(cell) == Cell::new(row, column));
        layout
            .ships()
            .iter()
            .position(covers)
            .map_or(marks[0], |index| marks[1 + index % (marks.len() - 1)])
    };
    (0..size)
        .map(|row| Vec::from_iter((0..size).map(|column| mark(row, column))).join(separator))
        .collect()
}

fn grid(layout: &Layout, size: usize, marks: &str, separator: &str) -> String {
    rows(layout, size, marks, separator).join("\n") + "\n"
}

fn labelled(rows: Vec<String>, letters: &str, separator: &str, rule: &str) -> String {
    let letters = Vec::from_iter(letters.chars().take(rows.len()).map(String::from));
    let rows = (1..).zip(rows).map(|(number, row)| format!("{number:2}|{row}\n"));
    format!("  |{}\n{rule}{}", letters.join(separator), String::from_iter(rows))
}

fn objects(layout: &Layout, object: impl Fn(Ship) -> Value) -> String {
    format!(
        "{}\n",
        json!({ "ships": Value::from_iter(layout.ships().iter().map(|&ship| object(ship))) })
    )
}

const SHAPES: [Shape; 21] = [
    |l, _| each_ship(l, |_, ship| ship.to_string()),
    |l, _| each_ship(l, |_, ship| format!("{}\t{}", ship.end(), ship.start())),
    |l, _| each_ship(l, |_, ship| format!("Patrol Boat: {}", cells(ship).join(", "))),
    |l, _| each_ship(l, |_, ship| format!("{}:{}:{}", ship.length(), ship.start(), ship.end())),
    |l, _| each_ship(l, |_, ship| format!("{};{};{}", way(ship), ship.length(), ship.start())),
    |l, _| {
        "From|To|Length\n".to_owned()
            + &each_ship(l, |_, s| format!("{}|{}|{}", s.start(), s.end(), s.length()))
    },
    |l, _| {
        let row = |id, cell: Cell| format!("{};{id};{}.0", cell.column(), cell.row());
        "x;ship_id;y\n".to_owned()
            + &each_ship(l, |id, ship| {
                Vec::from_iter(ship.cells().map(|cell| row(id, cell))).join("\n")
            })
    },
    |l, _| objects(l, |ship| json!({ "name": "boat", "cells": cells(ship) })),
    |l, _| objects(l, |ship| json!([ship.start().to_string(), way(ship), ship.length()])),
    |l, _| {
        objects(
            l,
            |s| json!({ "size": s.length(), "isHorizontal": way(s) == "H", "start": { "row": s.start().row(), "col": s.start().column() } }),
        )
    },
    |l, _| {
        let named = l.ships().iter().zip('a'..).flat_map(|(&ship, name)| {
            cells(ship).into_iter().map(move |cell| (cell, name.to_string()))
        });
        format!("{:#}\n", Value::from_iter(named))
    },
    |l, size| grid(l, size, "_/*", ""),
    |l, size| grid(l, size, "o/a/b/c/d/e", " "),
    |l, size| grid(l, size, " /#", ""),
    |l, size| grid(l, size, "water/carrier/battleship/cruiser/sub/destroyer", ";"),
    |l, size| grid(l, size, "🌊/🚢/⛵/⛴️", ""),
    |l, size| grid(l, size, "-1.0e+00/0.0e+00/1.0e+00/2.0e+00/3.0e+00/4.0e+00", "\t"),
    |l, size| rows(l, size, "_/#", "").concat() + "\n",
    |l, size| format!("[[{}]]\n", rows(l, size, "\"sea\"/\"boat\"/\"raft\"", ",").join("],[")),
    |l, size| labelled(rows(l, size, "·/■/□", " "), "АБВГДЕЖЗИК", " ", ""),
    |l, size| {
        labelled(
            rows(l, size, "/A/B/C/D/E", "|").iter().map(|row| format!("{row}|")).collect(),
            "αβγδεζηθικ",
            "|",
            "--+-+-+-+-+-+-+-+-+-+-+-+\n",
        )
    },
];

/// Removes, repeats or replaces one character or line. The result never describes another fleet.
fn damaged(content: &str, boards: usize, rng: &mut Rng) -> String {
    let by_line = content.lines().count() > 2 * boards && rng.below(3) == 0;
    let mut parts: Vec<&str> = content.split_inclusive(|each| each == '\n' || !by_line).collect();
    let at = rng.below(parts.len());
    let is_ten = |from: usize| parts[from..].starts_with(&["1", "0"]);
    // Damage to "10" could turn A10 into A1, which is another valid cell.
    if is_ten(at) || is_ten(at.saturating_sub(1)) {
        return content.into();
    }
    match rng.below(4) {
        0 => drop(parts.remove(at)),
        1 => parts.insert(at, parts[at]),
        2 => parts.insert(at, "?"),
        _ => parts[at] = "?",
    }
    parts.concat()
}

#[test]
fn every_shape_is_read_and_when_damaged_is_never_misread() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(8, |rounds| rounds.parse().unwrap());
    let mut rng = Rng::new(15);
    let mut refusals = 0;
    for (seed, shape) in SHAPES.iter().enumerate() {
        for (size, fleet) in [(10, "5,4,3,3,2"), (5, "3,2"), (7, "4,2,2,1")] {
            let flags = format!("--size {size} --fleet {fleet} --no-touch");
            let fleets = run(&format!("layouts {flags} -n 3 --seed {seed}")).ok();
            let boards =
                Vec::from_iter(fleets.lines().map(|line| shape(&line.parse().unwrap(), size)));
            let content = boards.join(rng.choose(&["", "\n"]).unwrap());
            let flags = flags + " --count-from 0";
            let whole = read(&flags, &content);
            assert_eq!(whole.out, fleets, "{}\n{content}", whole.err);
            for _ in 0..rounds {
                let content = damaged(&content, boards.len(), &mut rng);
                let outcome = read(&flags, &content);
                if outcome.code == Some(2) {
                    assert_has(&outcome.err, "line ");
                    refusals += 1;
                } else {
                    assert_eq!(outcome.ok(), fleets, "\n{content}");
                }
            }
        }
    }
    assert!(refusals > SHAPES.len() * rounds);
}
