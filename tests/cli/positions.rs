//! Positions, in the many forms that users write them in.

use battleship_lab::{Cell, Layout, Rng, Rules};
use serde_json::json;

use crate::boards::check_corpus;
use crate::support::*;

fn advise(flags: &str, text: &str) -> Run {
    Lab::new().feed(&format!("advise -s density -f json --position - {flags}"), text)
}

fn example(name: &str, flags: &str) -> Run {
    advise(flags, &data(&format!("positions/{name}")))
}

#[test]
fn the_corpus_of_positions_reads_as_recorded() {
    let read = |flags: &str, text: &str| {
        Lab::new().feed(&format!("advise -s random --no-odds -f json --position - {flags}"), text)
    };
    check_corpus("positions.jsonl", read, |run| run.json()["position"].take());
}

#[test]
fn examples_are_read_or_refused_with_their_cause() {
    let small = "--size 4 --fleet 3,2 --announce none";
    assert_eq!(example("grid.txt", small).json()["layouts"], 47);
    let apart = "--size 5 --fleet 3,2 --no-touch --announce cells";
    assert_eq!(example("sunk-unordered.txt", apart).json()["layouts"], 13);
    let noted = example("hit-means-any.csv", "--size 4 --fleet 2,1 --no-touch");
    assert_has(&noted.err, "hit was taken as \"not sunk\"");
    assert_has(&noted.err, "--announce none (26 layouts)");
    assert_eq!(noted.json()["layouts"], 10);
    example("emoji-table.md", small).fails(2, "marks '⬜ 🌊 💥'; use . not shot");
    example("log.csv", small).fails(2, "extra columns 'n', 'their_shot', 'their_result'");
    example("misses-only.txt", small)
        .fails(2, "line 1: 'A 2' is not a shot: the answer is missing");
    example("cyrillic.txt", small).fails(2, "its letter is Cyrillic");
}

#[test]
fn the_note_on_hits_comes_only_where_the_odds_depend_on_it() {
    for shots in ["E5=hit", "E5=hit E6=sunk", "E5=miss"] {
        assert_eq!(advise("--size 6 --fleet 3,2", shots).err, "", "{shots}");
    }
    advise("--size 4 --fleet 2,2", "A1=hit A2=hit B1=miss").fails(2, "not sunk");
}

#[test]
fn a_classic_grid_reads_the_same_in_every_style() {
    let mut rows = vec!["..........".to_owned(); 10];
    rows[0] = "#####o....".into();
    rows[4] = "...XX..o..".into();
    rows[9] = ".o.....###".into();
    let styled = |separator: &str, is_labelled: bool| {
        let line = |(row, letter): (&String, char)| {
            let marks = is_labelled.then_some(letter).into_iter().chain(row.chars());
            marks.map(String::from).collect::<Vec<_>>().join(separator) + "\r\n"
        };
        rows.iter().zip('A'..).map(line).collect::<String>()
    };
    let shots = "A1=sunk:A1-A5 J8=sunk:J8-J10 A6=miss E8=miss J2=miss E4=hit E5=hit";
    let flags = "--announce cells --fleet 5,4,3,3";
    let expected = advise(flags, shots).json();
    let plain = styled("", false);
    let hackerrank = plain.replace('.', "-").replace('o', "m").replace('X', "h").replace('#', "d");
    for text in [
        format!("10\n{hackerrank}"),
        format!(
            "My game\n   1  2  3  4  5  6  7  8  9 10\n{}. not shot   o miss",
            styled("  ", true)
        ),
        format!(",1,2,3,4,5,6,7,8,9,10\n{}", styled(",", true)),
        format!("|---|---|\n{}", styled(" | ", true)),
        styled("\t", false).to_uppercase(),
    ] {
        assert_eq!(advise(flags, &text).json()["counts"], expected["counts"], "{text}");
    }
    advise("", &plain.replace('o', "~")).fails(2, "line 1: the grid has the marks '~'");
    advise("", &plain.replace("XX.", "XX")).fails(2, "line 5: row E has 9 cells");
    advise("", &format!("{plain}C3 hitt")).fails(2, "line 11: a file has either a grid or shots");
    advise("--size 3 --fleet 2", "0 0 1\n0 0 0\n0 0 0").fails(2, "the marks '0 1'");
    advise("--size 8", &plain).fails(2, "has 10 rows, but the board is 8x8");
    advise("", &plain.replace("#####", "XXXX#")).fails(2, "every cell of a sunk ship");
    advise("", "mine,answer,theirs,reply\nA1,miss,B2,hit").fails(2, "'theirs', 'reply'");
    advise("", "К10,miss").fails(2, "Cyrillic");
}

#[test]
fn sunk_cells_that_split_in_several_ways_are_counted_and_noted() {
    let split = advise("--size 5x2 --fleet 3,2,2", "#####\n.....");
    assert_has(&split.err, "split into ships in 2 ways");
    assert_eq!(split.json()["layouts"], 8);
    let down_the_side = advise("--size 3 --fleet 3,2", "#..\n#..\n#..");
    assert_eq!(down_the_side.json()["layouts"], 7);
    advise("--size 3 --fleet 2,2", "XXo\noo.\n...").fails(2, "no layout fits the grid");
    advise("--size 3 --fleet 2,2 B2=sunk", "##.\n...\n...").fails(2, "shot 1 (B2=sunk)");
}

#[test]
fn the_hits_that_a_sinking_implies_may_follow_it_once() {
    let flags = "--size 5 --fleet 3,2 --no-touch --announce cells";
    assert_eq!(advise(flags, "B2=sunk:B2-B4 B3=hit B4=sunk:B2-B4").json()["layouts"], 13);
    advise(flags, "B2=sunk:B2-B4 B3=hit B3=hit").fails(2, "shot 3 (B3=hit): B3 was already shot");
    advise(flags, "B3=miss B2=sunk:B2-B4").fails(2, "shot 2 (B2=sunk:B2-B4)");
}

/// Returns true if this layout could have given the marks.
fn fits(layout: &Layout, marks: &[(Cell, char)], tells_sinkings: bool) -> bool {
    let mark = |cell| marks.iter().find(|each| each.0 == cell).unwrap().1;
    let mut hits = 0;
    for ship in layout.ships() {
        let own: String = ship.cells().map(mark).collect();
        let is_afloat = own.contains('.');
        let is_right = if own.contains('#') {
            !is_afloat && !own.contains('X')
        } else {
            is_afloat || !tells_sinkings
        };
        if own.contains('o') || !is_right {
            return false;
        }
        hits += own.matches(['X', '#', '%']).count();
    }
    hits == marks.iter().filter(|each| "X#%".contains(each.1)).count()
}

#[test]
fn a_grids_odds_match_brute_force() {
    let mut rng = Rng::new(1);
    let cells: Vec<Cell> = Rules::new(4, 3, &[2]).unwrap().cells().collect();
    for fleet in ["3,2,2", "3,2,1,1", "2,2,1 --no-touch"] {
        let rules = format!("--size 4x3 --fleet {fleet}");
        let listed = run(&format!("layouts --exhaustive {rules}")).ok();
        let layouts: Vec<Layout> = listed.lines().filter_map(|line| line.parse().ok()).collect();
        for level in ["none", "sunk", "length", "cells", "hit-length"].repeat(8) {
            let ships = rng.choose(&layouts).unwrap().ships();
            let shot: Vec<Cell> = cells.iter().copied().filter(|_| rng.below(4) > 0).collect();
            let mut marks = Vec::new();
            for &cell in &cells {
                let ship = ships.iter().find(|ship| ship.cells().any(|each| each == cell));
                let mark = match ship {
                    _ if !shot.contains(&cell) => '.',
                    None => 'o',
                    Some(_) if rng.below(8) == 0 => '%',
                    Some(ship) if ship.cells().all(|each| shot.contains(&each)) => '#',
                    Some(_) => 'X',
                };
                marks.push((cell, mark));
            }
            let row = |row: &[(Cell, char)]| row.iter().map(|each| each.1).collect::<String>();
            let grid = marks.chunks(4).map(row).collect::<Vec<_>>().join("\n");
            let mut fitting = 0;
            let mut counts = [[0; 4]; 3];
            for layout in layouts.iter().filter(|layout| fits(layout, &marks, level != "none")) {
                fitting += 1;
                for cell in layout.ships().iter().flat_map(|ship| ship.cells()) {
                    counts[cell.row()][cell.column()] += 1;
                }
            }
            let advice = advise(&format!("{rules} --announce {level}"), &grid);
            if fitting == 0 {
                advice.fails(2, "sunk ship");
                continue;
            }
            let odds = advice.json();
            let found = (&odds["layouts"], &odds["counts"]);
            assert_eq!(found, (&json!(fitting), &json!(counts)), "{rules} {level}\n{grid}");
        }
    }
}

#[test]
fn a_real_game_takes_a_plain_sunk_and_asks_only_when_it_must() {
    let talk = |flags: &str, lines: &str| {
        Lab::new().feed(&format!("advise -i -s density {flags}"), format!("{lines}\nquit\n")).ok()
    };
    let said = talk("--rules gamepigeon-8 --no-odds", "a1 h\na2 s\nc1=h c2 h\nc3 sunk 3\nh8 s");
    assert!(said.ends_with("A1=hit A2=sunk:A1-A2 C1=hit C2=hit C3=sunk:C1-C3\n"), "{said}");
    assert_has(&said, "No ship can sink at H8");
    let flags = "--size 7x2 --fleet 3,2,2 --announce cells A2=hit A3=hit";
    let said = talk(flags, "a4 s\na4 s 2\nundo\na4=sunk:a2-a4");
    assert_has(&said, "Which ship sank? Type ");
    assert!(said.ends_with("Position: A2=hit A3=hit A4=sunk:A2-A4\n"), "{said}");
    let said = talk("--size 5x1 --fleet 3 --announce length A1=hit A2=hit", "3");
    assert!(said.ends_with("A3=sunk:3\n"), "{said}");
    let said = talk("--size 6x1 --fleet 3,2 --announce hit-length", "a1 h 2\na2 s");
    assert!(said.ends_with("Position: A1=hit:2 A2=sunk:2\n"), "{said}");
}
