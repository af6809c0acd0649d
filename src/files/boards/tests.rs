//! Writes seeded fleets in every accepted form, and reads them back.

use super::*;
use crate::board::Cell;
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
