//! Writes seeded fleets in every accepted form, and reads them back.

use super::*;
use crate::board::{Cell, Layout, Notation};
use crate::files::grid::GridRow;
use crate::fleet::{Fleets, Placer};
use crate::text::joined;

const LAYOUT: &str = "A1-A5 C3-F3 B9-D9 H2-H4 J6-J7";

fn read(content: &str, rules: &Rules) -> Result<Vec<String>, BadLine> {
    let ships = read_boards(content, rules, None)?.ships;
    Ok(ships.chunks(rules.fleet().len()).map(|ships| joined(ships, " ")).collect())
}

fn refusal(content: &str, rules: &Rules) -> String {
    crate::run::explain(&read(content, rules).unwrap_err())
}

/// The rows of a grid for this layout. Each ship takes the next character of `marks`.
fn grid(layout: &Layout, rules: &Rules, marks: &str, water: &str) -> Vec<Vec<String>> {
    let text = |cell: Cell| match layout.ships().iter().position(|s| s.overlaps(Ship::single(cell)))
    {
        Some(ship) => marks.chars().cycle().nth(ship).unwrap().to_string(),
        None => water.to_owned(),
    };
    rules.cells().map(text).collect::<Vec<_>>().chunks(rules.width()).map(<[_]>::to_vec).collect()
}

fn draw(rows: &[Vec<String>], separator: &str) -> String {
    joined(rows.iter().map(|row| row.join(separator)), "\n")
}

fn with_labels(rows: &[Vec<String>], top: bool, side: bool) -> Vec<Vec<String>> {
    let mut rows = rows.to_vec();
    let mut heading: Vec<String> = (1..=rows[0].len()).map(|number| number.to_string()).collect();
    if side {
        heading.insert(0, String::new());
        for (index, row) in (0..).zip(&mut rows) {
            row.insert(0, Cell::letter(index).into());
        }
    }
    top.then_some(heading).into_iter().chain(rows).collect()
}

fn samples(rules: &Rules, seed: u64) -> Vec<Layout> {
    let fleets = Fleets::drawn(rules, Placer::Uniform).unwrap();
    (0..3).map(|game| fleets.layout(seed, game)).collect()
}

fn texts(layouts: &[Layout]) -> Vec<String> {
    layouts.iter().map(Layout::to_string).collect()
}

fn classic_grid(marks: &str, water: &str, separator: &str) -> String {
    let rules = Rules::default();
    draw(&grid(&LAYOUT.parse().unwrap(), &rules, marks, water), separator)
}

#[test]
fn every_style_of_grid_gives_its_fleets() {
    for (seed, rules) in
        (0..).zip([Rules::default(), Rules::new(7, 5, &[4, 3, 2]).unwrap()].iter().cycle().take(20))
    {
        let layouts = samples(rules, seed);
        for (marks, water) in [
            ("ABCDE", "."),
            ("12345", "0"),
            ("cbrsd", "~"),
            ("EDCBA", "w"),
            ("54321", "-"),
            ("ABCDE", ""),
        ] {
            for separator in ["", " ", ",", ";", "\t", ", "] {
                for (top, side) in [(false, false), (true, true), (true, false), (false, true)] {
                    if separator.trim_matches(' ').is_empty() && water.is_empty()
                        || separator.is_empty() && (top || side)
                    {
                        continue;
                    }
                    let spreadsheet_gap = format!("\n{}\n", separator.repeat(rules.width() - 1));
                    for between in ["\n\n", "\n", "\n\n# next\nBoard two\n", &spreadsheet_gap] {
                        let boards = layouts.iter().map(|l| {
                            draw(&with_labels(&grid(l, rules, marks, water), top, side), separator)
                        });
                        let content = format!("Battleship\n{}\n", joined(boards, between));
                        // Under a heading, an empty row could be water or a gap between boards.
                        let may_be_uncertain =
                            top && !side && water.is_empty() && between == spreadsheet_gap;
                        match read(&content, rules) {
                            Err(why)
                                if may_be_uncertain && why.to_string().contains("uncertain") => {}
                            outcome => assert_eq!(outcome, Ok(texts(&layouts)), "\n{content}"),
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn lines_and_json_give_their_fleets() {
    let rules = Rules::default();
    let layouts = samples(&rules, 1);
    let each = |write: &dyn Fn(&Layout) -> String, between: &str| {
        joined(layouts.iter().map(write), between)
    };
    let rows = |layout: &Layout, marks, water| grid(layout, &rules, marks, water);
    for content in [
        each(&|l| l.to_string().to_lowercase(), "\n\n"),
        format!("My fleets,,,,\n# note\n{}\n,,,,\n", each(&|l| joined(l.ships(), ","), "\n,,,,\n")),
        each(&|l| format!("\"{l}\" # mine"), "\n"),
        each(&|l| rows(l, "ABCDE", ".").concat().concat(), "\n"),
        each(&|l| rows(l, "12345", "").concat().join(","), "\n"),
        each(&|l| draw(&rows(l, "ABCDE", "."), "").replace('\n', "/"), "\n"),
        each(&|l| draw(&rows(l, "ABCDE", "."), "").replace('\n', "\n\n"), "\n\n"),
        format!("// fleets\n[{}]", each(&|l| format!("\"{l}\""), ",\n")),
        format!(
            "{{\"layouts\": [{}]}}",
            each(&|l| format!("[\"{}\"]", joined(l.ships(), "\",\"")), ",")
        ),
        each(&|l| format!("{{\"game\": 1, \"layout\": \"{l}\"}}"), "\n"),
        each(&|l| format!("[[{}]]", draw(&rows(l, "12345", "0"), ",").replace('\n', "],[")), "\n"),
        format!(
            "[{}]",
            each(
                &|l| format!("[\"{}\"]", draw(&rows(l, "ABCDE", "."), "").replace('\n', "\",\"")),
                ","
            )
        ),
    ] {
        assert_eq!(read(&content, &rules), Ok(texts(&layouts)), "\n{content}");
    }
}

#[test]
fn one_mark_is_read_even_when_it_looks_like_a_comment() {
    for content in [
        classic_grid("#", ".", ""),
        classic_grid("#", ".", " "),
        classic_grid("#", "", ","),
        classic_grid("54332", "0", ""),
    ] {
        assert_eq!(read(&content, &Rules::default()), Ok(vec![LAYOUT.into()]), "\n{content}");
    }
}

#[test]
fn errors_are_named_with_their_line() {
    let plain = classic_grid("ABCDE", ".", "");
    let shifted = classic_grid("ABCDE", "", ",")
        .replace("J", "")
        .replace(",,,,,E,E,,,", ",,,,,,,,,")
        .replacen(",,,,,,,,,", ",,,,,E,E,,,", 1);
    for (content, words) in [
        (
            format!("{LAYOUT}\nA1-A5 A3-D3 B9-D9 H2-H4 J6-J7"),
            "line 2: A3-D3 is illegal: it overlaps A1-A5",
        ),
        (format!("A1-A5 C3-F3 B9-D9 H2-H4 J6-J\n{LAYOUT}"), "line 1: 'J6-J' is not a ship"),
        (format!("{LAYOUT}\nnonsense\n{LAYOUT}"), "line 2: 'nonsense' is neither"),
        ("A1-A4 C1-C2".into(), "use --fleet 4,2"),
        (LAYOUT.replace("J6-J7", "L6-L7"), "use --size 10x12"),
        ("AAA.\n....\nB...\nB...".into(), "use --size 4x4 --fleet 3,2"),
        (plain.replacen("..B.....C.", "..B....C.", 1), "line 3: this row has 9 cells"),
        (plain.replacen("..B.....C.", "..B......C.", 1), "line 3: this row has 11 cells"),
        (plain.replacen("..........\n", "", 1), "this grid is 10x9"),
        (plain.replace("AAAAA.", "AAAA.A"), "its ships have lengths"),
        (
            format!(
                "XXXXX.....\n..........\nXXXXX.....\n..........\nXXXX..XXX.\n{}",
                "..........\n".repeat(5)
            ),
            "ambiguous",
        ),
        (
            format!("{shifted}\n,,,,,,,,,").replacen(
                "A,A,A,A,A,,,,,",
                ",,,,,,,,,\nA,A,A,A,A,,,,,",
                1,
            ),
            "uncertain",
        ),
        (format!("[\n\"{LAYOUT}\",\n\"A1-A5\"\n]"), "line 3: its ships have lengths 5,"),
        (format!("[\"{LAYOUT}\""), "bad JSON"),
        ("Only a title\n".into(), "line 1: 'Only a title' is neither"),
    ] {
        let message = refusal(&content, &Rules::default());
        assert!(message.contains(words), "{message}\n{content}");
    }
    let no_touch = Rules::default().with_touch(false);
    assert!(refusal(&LAYOUT.replace("C3-F3", "B3-E3"), &no_touch).contains("use --touch"));
}

#[test]
fn no_board_is_shifted_or_dropped_in_silence() {
    let rules = Rules::new(4, 4, &[2]).unwrap();
    for (content, expected) in [
        (",,1,2,3,4\nA,,X,X,,\nB,,,,,\nC,,,,,\nD,,,,,", "A1-A2"),
        ("##.............. # note\n....##.......... // note", "A1-A2 B1-B2"),
        ("Carrier A1:A2\nB1-B2", "A1-A2 B1-B2"),
        ("{\"board\": 1, \"ships\": \"A1-A2\"}", "A1-A2"),
    ] {
        assert_eq!(read(content, &rules).map(|boards| boards.join(" ")), Ok(expected.into()));
    }
    for content in [
        "A,,X,X,,\nB,,,,,\nC,,,,,\nD,,,,,",
        "1,2,3,4\n,,,\nX,X,,\n,,,\n,,,\n,,,",
        "##.............\n....##..........",
        "TRUE,TRUE,FALSE,FALSE\nB1-B2",
        "{\"layout\": \"A1-A2\", \"board\": \"B1-B2\"}",
        "{\"layout\": \"A1-A2\", \"layout\": \"B1-B2\"}",
    ] {
        assert!(read(content, &rules).is_err(), "{content}");
    }
}

#[test]
fn the_quick_reading_of_a_row_matches_the_full_one() {
    let mut rng = crate::Rng::new(1);
    let mut quick = 0;
    for _ in 0..5000 {
        let rules = Rules::new(1 + rng.below(12), 1 + rng.below(3), &[1]).unwrap();
        let symbols = b"......aAbW012-#, ";
        let text: String =
            (0..rules.width()).map(|_| char::from(symbols[rng.below(symbols.len())])).collect();
        if let Some(row) = GridRow::read_plain(&text, 1, &rules) {
            assert_eq!(
                row.tokens,
                GridRow::read(&text, 1, Marks::UsualShips, &rules).unwrap().tokens,
                "{text}"
            );
            assert!(text.parse::<Layout>().is_err(), "{text}");
            quick += 1;
        }
    }
    assert!(quick > 500);
}

#[test]
fn an_underline_is_not_a_damaged_board() {
    let strip = Rules::new(8, 1, &[3, 2]).unwrap();
    for line in ["------=", "=-=-=-=", "----=====", "--", "="] {
        for title in ["Board", "# Board"] {
            let content = format!("{title}\n{line}\nAAA..BB.\n");
            assert_eq!(read(&content, &strip).unwrap(), ["A1-A3 A6-A7"], "{content}");
        }
    }
    let classic = Rules::default();
    let long = format!("Board\n={}\n{LAYOUT}\n", "-".repeat(99));
    assert_eq!(read(&long, &classic).unwrap(), [LAYOUT]);
    let flat = format!("# Board\n{}\n", classic_grid("=", "-", "").replace('\n', ""));
    assert_eq!(read(&flat, &classic).unwrap(), [LAYOUT]);
}

const COLOURS: [&str; 3] = ["red", "blue", "green"];

/// Writes the named fleets in one way.
type Spelling = fn(&[(&str, &Layout)], Notation) -> String;

/// One row for each ship. The owners take turns, so that only a column can tell their ships apart.
fn interleaved(fleets: &[(&str, &Layout)], row: impl Fn(usize, &str, Ship) -> String) -> String {
    let mut rows = Vec::new();
    for ship in 0..fleets[0].1.ships().len() {
        for (index, (name, layout)) in fleets.iter().enumerate() {
            let ships = layout.ships();
            rows.push(row(index, name, ships[(ship + index) % ships.len()]));
        }
    }
    rows.join("\n")
}

fn each_fleet(
    fleets: &[(&str, &Layout)],
    between: &str,
    write: impl Fn(&str, &Layout) -> String,
) -> String {
    joined(fleets.iter().map(|(name, layout)| write(name, layout)), between)
}

fn axis_and_start(ship: Ship, notation: Notation) -> String {
    let [x, y] = [ship.start().column(), ship.start().row()].map(|at| at + notation.first_number());
    let axis = if ship.start().row() == ship.end().row() { "x" } else { "y" };
    format!(r#""x": {x}, "y": {y}, "size": {}, "direction": "{axis}""#, ship.length())
}

const NAMED: [Spelling; 21] = [
    |f, n| {
        format!(
            "name,ship,cells\n{}",
            interleaved(f, |i, _, s| format!("n{},boat,{}", "n".repeat(i), n.write(s)))
        )
    },
    |f, n| {
        format!(
            "colour,cells\n{}",
            interleaved(f, |i, _, s| format!("{},{}", COLOURS[i], n.write(s)))
        )
    },
    |f, n| {
        format!(
            "owner ship cells\n{}",
            interleaved(f, |i, _, s| format!("{} big boat {}", COLOURS[i], n.write(s)))
        )
    },
    |f, n| {
        format!(
            "ships,board,cells\n{}",
            interleaved(f, |i, _, s| format!("boat {},{i},{}", s.length(), n.write(s)))
        )
    },
    |f, n| {
        interleaved(f, |i, _, s| {
            format!(r#"{{"player": {{"id": {i}}}, "cells": "{}"}}"#, n.write(s))
        })
    },
    |f, n| format!("game,p1,p2\n{}", each_fleet(f, "\n", |_, l| format!("1,,{}", n.write(l)))),
    |f, n| {
        let row = |_, name: &str, s: Ship| {
            format!("{name},boat,{},{}", n.write(s.start()), n.write(s.end()))
        };
        format!("owner,ship,start,end\n{}", interleaved(f, row))
    },
    |f, n| {
        format!("Ship;Player ID\n{}", interleaved(f, |_, name, s| format!("{};{name}", n.write(s))))
    },
    |f, n| {
        let row = |index, _: &str, s: Ship| {
            format!("{}, {}, \"{}\"", index / 2, index % 2, n.write(joined(s.cells(), ",")))
        };
        format!("sep=,\nOur games\ngame_id, player, cells\n{}", interleaved(f, row))
    },
    |f, n| {
        let rows =
            |name: &str, l: &Layout| format!("{name}\t{}", n.write(joined(l.ships(), "\n\t")));
        format!("team\tship\n{}", each_fleet(f, "\n", rows))
    },
    |f, n| {
        interleaved(f, |_, name, s| format!(r#"{{"owner": "{name}", {}}}"#, axis_and_start(s, n)))
    },
    |f, n| {
        format!("name,layout\n{}", each_fleet(f, "\n", |name, l| format!("{name},{}", n.write(l))))
    },
    |f, n| {
        format!(
            "Fleet;Who;Score\n{}",
            each_fleet(f, "\n\n", |name, l| format!("{};{name};7", n.write(l)))
        )
    },
    |f, n| {
        each_fleet(f, "\n", |name, l| format!("{name},\"{}\"", n.write(joined(l.ships(), ", "))))
    },
    |f, n| each_fleet(f, "\n", |name, l| format!("{name}: {}", n.write(l))),
    |f, n| {
        format!(
            "game,layout,moves\n{}",
            each_fleet(f, "\n", |_, l| format!("1,{},B1 B2", n.write(l)))
        )
    },
    |f, n| {
        format!("{{{}}}", each_fleet(f, ",\n", |name, l| format!(r#""{name}": "{}""#, n.write(l))))
    },
    |f, n| {
        let ships = |l: &Layout| {
            joined(l.ships().iter().map(|&s| format!("{{{}}}", axis_and_start(s, n))), ",")
        };
        format!("{{{}}}", each_fleet(f, ",", |name, l| format!(r#""{name}": [{}]"#, ships(l))))
    },
    |f, n| {
        let named =
            |(index, ship): (usize, &Ship)| format!(r#""boat {index}": "{}""#, n.write(ship));
        let ships = |l: &Layout| joined(l.ships().iter().enumerate().map(named), ",");
        format!(
            r#"{{"players": {{{}}}}}"#,
            each_fleet(f, ",", |name, l| format!(r#""{name}": {{{}}}"#, ships(l)))
        )
    },
    |f, n| each_fleet(f, "\n", |_, l| n.write(l)),
    |f, n| each_fleet(f, "\n", |_, l| n.write(joined(l.ships(), "\n"))),
];

#[test]
fn named_fleets_read_back_under_each_notation() {
    let shapes = [
        Rules::default(),
        Rules::new(5, 5, &[3, 2]).unwrap(),
        Rules::new(12, 7, &[4, 2, 2, 1]).unwrap(),
    ];
    for seed in 0..120 {
        let notation = Notation::default()
            .with_lettered_columns(seed % 2 == 1)
            .with_numbers_from_zero(seed % 4 > 1);
        let rules = shapes[seed as usize % 3].clone().with_touch(false).with_notation(notation);
        let layouts = samples(&rules, seed);
        let names = if seed % 5 == 0 { ["P1", "P2", "P3"] } else { ["red", "Ann Lee", "blue"] };
        let fleets = Vec::from_iter(names.into_iter().zip(&layouts));
        let spaced =
            |marks| each_fleet(&fleets, "\n\n", |_, l| draw(&grid(l, &rules, marks, "_"), " "));
        let contents = NAMED.map(|spell| spell(&fleets, notation));
        for content in contents.into_iter().chain([spaced("X"), spaced("xy")]) {
            assert_eq!(read(&content, &rules), Ok(texts(&layouts)), "{notation:?}\n{content}");
        }
    }
}

#[test]
fn no_named_fleet_is_mixed_or_dropped_in_silence() {
    let rules = Rules::new(5, 5, &[3, 2]).unwrap();
    for (content, words) in [
        ("owner,start,end\nred,A2,A4\nblue,E4,E5", "the fleet of 'red': its ships have lengths 3,"),
        ("name,layout\nred,\nblue,B5-D5 E4-E5", "line 2"),
        ("name,layout\nred,A2-A4 C1-D1\nblue,B5-D5 E4-E", "line 3"),
        ("game,red,blue\n1,A2-A4 C1-D1,B5-D5 E4-E", "line 2"),
        ("red,A1-A3 C1-C2\nblue,B1B3 D1D2", "line 2"),
        ("ship,end,length,direction\nlong,A3,3,H\nshort,D1,2,V", "give its start"),
        ("A1-A2,A3-A5,C1-C2", "lengths 3,2,2"),
        (r#"{"red": "A2-A4 C1-D1", "blue": ["B5-D5"]}"#, "lengths 3,"),
        ("0,a,A2-A4 C1-D1,size=5x5\n0,b,A2-A4 C1-D1,size=5x5", "line 1"),
        ("A0-A2 C1-D1", "--first-number 0"),
    ] {
        let message = refusal(content, &rules);
        assert!(message.contains(words), "{message}\n{content}");
    }
    for content in [
        "captain,start,end\nred,A2,A4\nblue,E4,E5",
        r#"[{"captain": "red", "cells": "A2-A4"}, {"captain": "blue", "cells": "E4-E5"}]"#,
        r#"{"red": "A1-A3 C1-C2", "captain": "B0-B2 D0-D1"}"#,
        r#"{"ships": ["A1-A3", "C1-C2"], "captain": {"ships": ["B1-B3", "D1-D2"]}}"#,
        "game,mine,captain\n1,A1-A3 C1-C2,B0-B2 D0-D1",
    ] {
        let warning = read_boards(content, &rules, None).unwrap().warning.unwrap();
        assert!(warning.to_string().contains("'captain'"), "{warning}");
    }
    for content in [
        "Ships,Start,Direction,Length\ncruiser,A1,H,3\nsub,C1,H,2",
        "Player,Ann\ncruiser,A1-A3\nsub,C1-C2",
        "Game,Battleship\nA1,A3\nC1,C2",
        "ship,size,player 1\ncruiser,3,A1-A3\nsub,2,C1-C2",
        "side,cells\nport,A1-A3\nstarboard,C1-C2",
        "x1,y1,x2,y2\n0,0,2,0\n0,2,1,2",
    ] {
        assert_eq!(read(content, &rules), Ok(vec!["A1-A3 C1-C2".into()]), "{content}");
    }
    let by_turns = "owner,ship\nred,A1-A3\nred,C1-C2\nblue,B1-B3\nblue,E1-E2\nred,D1-D3\nred,A1-A2";
    assert_eq!(read(by_turns, &rules).unwrap(), ["A1-A3 C1-C2", "B1-B3 E1-E2", "D1-D3 A1-A2"]);
}

#[test]
fn a_hash_in_a_name_loses_no_row_in_silence() {
    let rules = Rules::new(5, 5, &[3, 2]).unwrap();
    for (content, boards, unused) in [
        ("name,layout\nPlayer #1,A1-A3 C1-C2\nPlayer #2,B1-B3 D1-D2", 2, None),
        ("game,player,layout\n1,#N/A,A1-A3 C1-C2\n2,red,B1-B3 D1-D2", 2, None),
        ("owner,row,col,size,direction\nTeam #1,0,0,3,H\nTeam #1,2,0,2,H", 1, None),
        ("name,layout\n# ours, and theirs\nred,A1-A3 C1-C2 # was B1-B3, once", 1, None),
        ("name,layout\n#N/A,A1-A3 C1-C2\nred,B1-B3 D1-D2", 1, Some("#N/A,A1-A3")),
        ("name,layout\nPlayer # 1,A1-A3 C1-C2\nred,B1-B3 D1-D2", 1, Some("# 1,A1-A3")),
        ("Player #1: A1-A3 C1-C2\nred: B1-B3 D1-D2", 1, Some("Player #1: A1-A3")),
    ] {
        let read =
            read_boards(content, &rules, None).unwrap_or_else(|why| panic!("{why}\n{content}"));
        assert_eq!(read.ships.len(), 2 * boards, "{content}");
        match unused {
            Some(words) => assert!(read.warning.unwrap().to_string().contains(words), "{content}"),
            None => assert_eq!(read.warning, None, "{content}"),
        }
    }
    let message = refusal("name,layout\n#1,A1-A3 C1-C2", &rules);
    assert!(message.contains("no board (nothing was read from '#1,A1-A3"), "{message}");
}

#[test]
fn any_word_of_a_line_may_name_its_owner() {
    let rules = Rules::new(5, 5, &[3, 2]).unwrap();
    for line in
        ["Team {owner}: {ship}", "Ann {owner},{ship}", "{kind},{owner},{ship}", "{ship} ({owner})"]
    {
        let mut content = String::new();
        for (owner, kind, ship) in [
            ("Red", "cruiser", "A2-A4"),
            ("Blue", "sub", "E4-E5"),
            ("Blue", "cruiser", "B5-D5"),
            ("Red", "sub", "C1-D1"),
        ] {
            content +=
                &line.replace("{owner}", owner).replace("{kind}", kind).replace("{ship}", ship);
            content += "\n";
        }
        assert_eq!(read(&content, &rules).unwrap(), ["A2-A4 C1-D1", "B5-D5 E4-E5"], "{content}");
    }
}

#[test]
fn names_that_may_be_owners_and_lines_that_may_be_boards_get_a_warning() {
    let warning = |content: &str, fleet: &[usize]| {
        let read = read_boards(content, &Rules::new(5, 5, fleet).unwrap(), None).unwrap();
        read.warning.map(|warning| warning.to_string()).unwrap_or_default()
    };
    let mixed = "'Ann' and 'Bob' were put in one fleet";
    for (content, words) in [
        ("name,layout\nAnn,A2-A4\nBob,C1-D1", mixed),
        ("Ann: A2-A4\nBob: E4-E5\nCy: B5-D5 E4-E5", mixed),
        ("name,start,end\nAnn,A2,A4\nBob,E4,E5\nBob,B5,D5\nCy,C1,D1", mixed),
        ("name,layout\nstudent_01,A2-A4\nstudent_02,C1-D1", "'student_01' and 'student_02'"),
        ("Bob: B5-D5 E4-E5\nAnn: absent", "'Ann: absent'"),
        ("B5-D5 E4-E5\n#N/A", "'#N/A'"),
        ("start,end\nA1,A3\n#REF!,#REF!\nC1,C2", "'#REF!,#REF!'"),
    ] {
        assert!(warning(content, &[3, 2]).contains(words), "{content}");
    }
    assert!(warning("Ann,A1,A2\nBob,C1,C2\nAnn,E1,E2\nBob,A4,A5", &[2, 2]).contains(mixed));
    assert_eq!(warning("long,A2,A4\nshort,E4,E5\nlong,B5,D5\nshort,C1,D1", &[3, 2]), "");
}
