//! Writes positions in every accepted form, and reads them back.

use super::*;
use crate::board::{Announce, HasRemedy, Shot};
use crate::run::explain;
use crate::text::joined;
use crate::{Placer, Rng};

fn read(text: &str) -> Result<String, BadLine> {
    read_usual(text, &Rules::default(), drop).map(|position| joined(position.given(), " "))
}

#[test]
fn separators_case_and_comments_change_nothing() {
    for text in [
        "e5=MISS,f6=Hit;F7=sunk",
        "Our 2nd game, 25 December\nE5=miss F6=hit F7=sunk",
        "# a game\n\nE5=miss # first, F1=hit\n\tF6 = hit\nF7= sunk",
        "#.........\n#..o......\nE5=miss F6=hit F7=sunk",
        "cell,result\n\"E5\",\"miss\"\nF6;hit\nF7\tsunk,,",
    ] {
        assert_eq!(read(text).unwrap(), "E5=miss F6=hit F7=sunk");
    }
}

#[test]
fn comments_alone_are_not_a_grid() {
    for text in ["", "# new game\n# by Ann Lee", "##########\n# ours\n##########", "#-----\n#-----"]
    {
        assert_eq!(read(text).unwrap(), "", "{text}");
    }
    let small = Rules::new(4, 4, &[4]).unwrap();
    let shots = |text: &str| read_usual(text, &small, drop).unwrap().seen().shots().len();
    for text in ["# note\n# ...", "# ...\n# ...", "# ...\n# ...\n# etc\n# ...", "# o.\n#.\n#."] {
        assert_eq!(shots(text), 0, "{text}");
    }
    assert_eq!(shots(&"# . . .\n".repeat(4)), 4);
    assert_eq!(shots("xoxo\n# hmm\n# ...\n# odd\n# oh\nA1=miss"), 1);
    assert_eq!(shots("xoxo\n# ..\n# ...\n# ooo\nA1=miss"), 1);
}

#[test]
fn errors_are_named_with_their_line() {
    for (text, line, words) in [
        ("E5=miss\nE5=hit", 2, "shot 2 (E5=hit): E5 was already shot"),
        ("E5=sunk:3", 1, "a sinking reads like 'sunk'"),
        ("F6,hitt", 1, "'hitt' is not an answer"),
        ("nonsense", 1, "'nonsense' is not a shot"),
        ("K1=miss", 1, "K1 is off the board"),
        ("E5=miss\nF6 F7=hit", 2, "'F6' is not a shot"),
        ("E 5=miss", 1, "'E' is not a shot"),
        ("E5:hit E6:hit\nF6=miss", 1, "'E5:hit' is not a shot"),
        ("E5-miss\nF6=miss", 1, "'E5-miss' is not a shot"),
        ("e10MISS\nF6=miss", 1, "'e10MISS' is not a shot"),
        ("E005\nF6=miss", 1, "'E005' is not a shot"),
        ("005Ehit\nF6=miss", 1, "'005Ehit' is not a shot"),
        ("(E5)\nF6=miss", 1, "'(E5)' is not a shot"),
    ] {
        let BadLine { line: number, cause } = read(text).unwrap_err();
        let message = cause.to_string();
        assert!(number == line && message.contains(words), "{text}: {number}: {message}");
    }
}

/// A random game on a random board, stopped at a random moment. It announces no sinking, so that a
/// grid says all that its shots do.
fn random_shots(rng: &mut Rng, notation: Notation) -> (Rules, Vec<Shot>) {
    let (width, height) =
        *rng.choose(&[(5, 5), (10, 10), (4, 7), (12, 3), (6, 11), (26, 4)]).unwrap();
    let rules = Rules::new(width, height, &[3, 2])
        .unwrap()
        .with_announce(Announce::None)
        .with_notation(notation);
    let mut game = Dealer::new(&rules, Placer::Uniform, rng.next_u64()).unwrap().deal(0);
    for _ in 0..=rng.below(rules.area()) {
        let _ = game.shoot(*rng.choose(&Vec::from_iter(rules.cells())).unwrap());
    }
    (rules, game.observation().shots().to_vec())
}

fn notations() -> [Notation; 4] {
    [0, 1, 2, 3].map(|bits| {
        Notation::default().with_lettered_columns(bits % 2 == 1).with_numbers_from_zero(bits > 1)
    })
}

/// The rows of a grid in these marks for unshot, miss and hit, with the notation's labels or none.
fn rows(rules: &Rules, shots: &[Shot], marks: [&str; 3], is_labelled: bool) -> Vec<Vec<String>> {
    let notation = rules.notation();
    let mut rows = vec![vec![marks[0].to_owned(); rules.width()]; rules.height()];
    for shot in shots {
        rows[shot.cell().row()][shot.cell().column()] =
            marks[1 + usize::from(shot.is_hit())].into();
    }
    if is_labelled {
        for (index, row) in rows.iter_mut().enumerate() {
            row.insert(0, notation.row_label(index));
        }
        let labels = (0..rules.width()).map(|column| notation.column_label(column));
        rows.insert(0, [String::new()].into_iter().chain(labels).collect());
    }
    rows
}

#[test]
fn grids_read_back_in_every_spelling_and_notation() {
    let styles = [
        ([".", "o", "X"], ""),
        (["?", "O", "x"], ""),
        (["_", "m", "h"], ""),
        (["", "o", "X"], ""),
        (["", "miss", "Hit"], ""),
        ([".", "-", "X"], "miss=-"),
        (["~", "x", "X"], "unshot=~,miss=x,hit=X"),
        (["0", "-1", "1"], "unshot=0,miss=-1,hit=1"),
        (["0", "1", "2"], "unshot=0, miss=1, hit=2"),
        (["0.", "-1.", "1.0e+00"], "unshot=0,miss=-1,hit=1"),
        (
            ["STATE_EMPTY", "STATE_MISS", "STATE_HIT"],
            "unshot=STATE_EMPTY,miss=STATE_MISS,hit=STATE_HIT",
        ),
        (["-", "+", "*"], "miss=+,hit=*"),
        (["⬜", "🌊", "⛴️"], "unshot=⬜,miss=🌊,hit=⛴️"),
    ];
    let mut rng = Rng::new(26);
    for notation in notations().repeat(12) {
        let (rules, mut shots) = random_shots(&mut rng, notation);
        shots.sort_by_key(|shot| shot.cell());
        for (marks, own) in styles {
            let own = own.parse().unwrap_or_default();
            for is_labelled in [false, true] {
                let rows = rows(&rules, &shots, marks, is_labelled);
                let draw = |between: &str, lines: &str| {
                    joined(rows.iter().map(|row| row.join(between)), lines)
                };
                let mut texts = vec![
                    draw(",", "\n"),
                    draw(", ", "\n"),
                    draw("\t", "\n"),
                    format!("sep=;\nMy game;;;\n{}\n", draw(";", "\n")),
                    format!("| {} |", draw(" | ", " |\n| ")),
                ];
                if !marks[0].is_empty() {
                    texts.push(format!("Turn 4\n\n{}", draw(" ", "\n")));
                }
                if is_labelled {
                    texts.push(format!(",,,\n,{},,\n,,,\n,,,", draw(",", ",,\n,")));
                } else if !marks[0].is_empty() {
                    texts.push(format!("[[ {}]]", draw("  ", "]\n [ ")));
                    texts.push(format!("array([[{}]], dtype=int8)", draw(", ", "],\n       [")));
                    texts.push(format!("[['{}']]", draw("', '", "'], ['")));
                }
                for text in texts {
                    let reading = read_position(&text, &rules, &own)
                        .unwrap_or_else(|why| panic!("{why}\n{text}"));
                    assert_eq!(reading.position.seen().shots(), shots, "\n{text}");
                    assert_eq!(reading.notes, [], "\n{text}");
                }
            }
        }
    }
}

#[test]
fn lists_and_tables_read_back_in_every_spelling_and_notation() {
    let mut rng = Rng::new(26);
    let own: ShotMarks = "miss=0,hit=1".parse().unwrap();
    for notation in notations().repeat(30) {
        let (rules, shots) = random_shots(&mut rng, notation);
        for (header, line) in [
            ("", "{cell}={answer}"),
            ("", "{answer} {cell}"),
            ("Result,Cell\n", "{answer},{cell}"),
            ("sep=;\nMy game;\n;\nshot;result\n", "{cell}; {answer}"),
            ("", "{cell}={mark}"),
            ("cell,hit\n", "{cell},{mark}"),
            ("row, col, result\n", "{row}, {column}, {answer}"),
            ("My game\nOutcome\tx\ty\n", "{answer}\t{column}\t{row}"),
            (",column,row,hit\n", "{index},{column label},{row label},{mark}"),
            ("| row | col | answer |\n|---|---|---|\n", "| {row} | {column} | {answer} |"),
        ] {
            let write = |shot: &Shot| {
                let cell = shot.cell();
                line.replace("{cell}", &notation.write(cell))
                    .replace("{answer}", &shot.answer().to_string().to_uppercase())
                    .replace("{mark}", if shot.is_hit() { "1" } else { "0" })
                    .replace("{row}", &(cell.row() + notation.first_number()).to_string())
                    .replace("{column}", &(cell.column() + notation.first_number()).to_string())
                    .replace("{row label}", &notation.row_label(cell.row()))
                    .replace("{column label}", &notation.column_label(cell.column()))
            };
            let numbered = |(index, shot)| write(shot).replace("{index}", &format!("{index}"));
            let text = header.to_owned() + &joined(shots.iter().enumerate().map(numbered), "\n");
            let marks = if line.contains("{mark}") { &own } else { &ShotMarks::default() };
            let reading =
                read_position(&text, &rules, marks).unwrap_or_else(|why| panic!("{why}\n{text}"));
            assert_eq!(reading.position.seen().shots(), shots, "\n{text}");
            assert_eq!(reading.notes, [], "\n{text}");
        }
    }
}

#[test]
fn labels_in_another_notation_are_read_as_drawn_and_noted() {
    let mut rng = Rng::new(26);
    for theirs in notations().repeat(6) {
        let (rules, mut shots) = random_shots(&mut rng, theirs);
        shots.sort_by_key(|shot| shot.cell());
        let rows = rows(&rules, &shots, [".", "o", "X"], true);
        let text = joined(rows.iter().map(|row| row.join(" ")), "\n");
        for ours in notations() {
            let reading =
                read_position(&text, &rules.clone().with_notation(ours), &ShotMarks::default())
                    .unwrap();
            assert_eq!(reading.position.seen().shots(), shots, "\n{text}");
            let has_lettered_columns = theirs.has_lettered_columns();
            let mut remedies = Vec::new();
            if has_lettered_columns != ours.has_lettered_columns() {
                remedies.push(Remedy::Letters { has_lettered_columns });
            }
            if theirs.first_number() != ours.first_number() {
                remedies.push(Remedy::FirstNumber(theirs.first_number()));
            }
            assert_eq!(
                Vec::from_iter(reading.notes.iter().flat_map(HasRemedy::remedy)),
                remedies,
                "\n{text}"
            );
        }
    }
}

#[test]
fn what_could_mean_two_things_is_refused_or_noted() {
    let rules = Rules::new(4, 3, &[2]).unwrap();
    let told = |text: &str| match read_position(text, &rules, &ShotMarks::default()) {
        Ok(reading) => format!("note: {}", joined(reading.notes.iter().map(explain), " ")),
        Err(error) => explain(&error),
    };
    for (text, words) in [
        ("..-.\n....\n....", "'.' and '-' would both mean unshot"),
        ("??.?\n????\n????", "'?' and '.'"),
        (",,.,\n,,,\n,X,,", "an empty cell and '.'"),
        ("x...\n..X.\n....", "'x' and 'X' would both mean hit"),
        ("X...\n..H.\n....", "'X' and 'H'"),
        ("oooo\noMoo\noooo", "'o' and 'M'"),
        ("0 0 -1 0\n0 0 0 0\n0 1 0 0", "the marks '0 -1 1'"),
        ("  1 2 3 4\nA     o\nB   X\nC o", "line "),
        (",,,\n,o,,\n,,,\n,,,", "the grid has 4 rows"),
        ("3 . . . .\n2 . o . .\n1 . . . .", "labelled from the bottom up"),
        ("C....\nB.o..\nA....", "labelled from the bottom up"),
        ("X = water, O = ship\n....\n.X..\n....", "note: line 1"),
        ("Crosses are misses\n....\n.X..\n....", "note: line 1"),
        ("Hits so far\n....\n.X..\n....\nAlso C2", "meant line 5"),
        (". . . .   o is a miss\n. o . .\n. . . .", "line 1: '. . . .   o is a miss' is not a row"),
        ("Hits, misses and sunk ships, by turn\n....\n.o..", "line 2: the grid has 2 rows"),
        ("row,col,result\n#N/A,1,miss\n0,2,miss", "line 2, '#N/A,1,miss', was not used"),
        ("#1 A4 miss\n#2 B2 hit", "note: it holds no shot"),
        (",cell,result\n1,A1,miss\n0,B2,hit", "line 3: this shot's number"),
        ("4 3 2 1\n. . . .\n. o . .\n. . . .", "note: line 1, '4 3 2 1', was not used"),
        ("00 01 02 03\n. . . .\n. o . .\n. . . .", "note: line 1"),
        ("0 1 2 3 4\n. . . .\n. o . .\n. . . .", "note: line 1"),
        ("....\n.X..\n....\nX = miss, o = hit", "note: line 4"),
        ("oo*.\n....\n.X..\n....", "note: line 1"),
        ("me,you\nA1=miss,B2=hit", "note: the shots in all the columns of 'me,you'"),
        (",row,col,result\nann,0,3,miss\nbob,1,1,hit", "line 2: this row does not have"),
        ("turn,cell,result\n2,A1,miss\n1,B2,hit", "line 3: this shot's number"),
        (",,o,\n,X,\n,,,", "row B has 3 cells"),
        ("A1,miss,hit,B2", "'hit' is not a shot"),
        ("#,#,,\n,,,\n,,,\n,,,\nA1=miss", "either a grid or shots"),
        ("row,col,result\n1,2,miss", "add --first-number 0 or --first-number 1"),
        ("row,col,result\n0,2,miss", "note: it counts from 0"),
        ("row,col,result,player\n0,2,miss,me", "extra columns 'player'"),
        ("row,col\n0,2", "no column of answers"),
        ("row,col,result\n0,2,miss,hit", "line 2: this row does not have"),
        ("row,col,result\n0,2,0", "--marks"),
        ("result,cell,player\nmiss,A1,me", "extra columns 'player'"),
        ("0,2,miss\n1,1,hit", "bare numbers"),
        ("A0=miss\nB1=hit", "--first-number 0"),
        ("miss A0\nhit B1", "--first-number 0"),
        ("..o\n....\n....\n....", "the grid has 4 rows"),
        ("miss A1 hit", "'hit' is not a shot"),
    ] {
        assert!(told(text).contains(words), "{}\n{text}", told(text));
    }
}

#[test]
fn odds_and_samples_warn_of_what_could_change_the_position() {
    let rules = Rules::new(4, 3, &[2]).unwrap();
    for (text, expected) in [
        ("....\n.o..\n....\no = hit, x = miss", Some("line 4, 'o = hit, x = miss', was not used")),
        ("me,you\nA1=miss,B2=hit", Some("all the columns of 'me,you'")),
        ("  A B C D\n0 . . . .\n1 . o . .\n2 . . . .", None),
    ] {
        let mut warnings = Vec::new();
        Odds::read_with_warnings(&rules, text, |each| warnings.push(each.to_string())).unwrap();
        Dealer::fitting(&rules, text, 0, |each| warnings.push(each.to_string())).unwrap();
        match expected {
            Some(words) => {
                assert_eq!(warnings.iter().filter(|each| each.contains(words)).count(), 2)
            }
            None => assert!(warnings.is_empty(), "{warnings:?}"),
        }
    }
}

#[test]
fn borders_titles_and_counts_change_nothing() {
    let rules = Rules::new(4, 3, &[2]).unwrap();
    for text in [
        "  1 2 3 4\n  _______\nA . . . .\nB . o . .\nC . . . .",
        " ____\n|....|\n|.o..|\n|....|\n???",
        "| |1|2|3|4|\n|-|-|-|-|-|\n|A| | | | |\n|B| |o| | |\n|C| | | | |",
        "Shots by row and column\n....\n.o..\n....\n. not shot   o miss",
        ",1,2,3,4\nA\nB,,o\nC",
        ",cell,result\n0,B2,miss",
        "turn;move;result\n1;B2;miss",
        "B2: miss",
        "#,cell,result\n1,B2,miss",
        "# row,col,result\nB,2,miss",
        "Game 3 - Ann's board\n....\n.o..\n....",
    ] {
        let reading = read_position(text, &rules, &ShotMarks::default())
            .unwrap_or_else(|why| panic!("{why}\n{text}"));
        assert_eq!(
            (joined(reading.position.seen().shots(), " "), reading.notes),
            ("B2=miss".into(), vec![]),
            "{text}"
        );
    }
    let shots = |text| read_usual(text, &rules, drop).unwrap().seen().shots().len();
    assert_eq!(shots("#,#,,\n,,,\n,,,\n,,,"), 2);
    assert_eq!(shots("  cell result\n0   A1   miss\n1   B2    hit"), 2);
}

#[test]
fn a_dash_beside_a_dot_is_read_only_where_it_must_be_water() {
    let apart = Rules::new(5, 3, &[2, 2]).unwrap().with_touch(false);
    let shots = |text, marks: &str| {
        let reading = read_position(text, &apart, &marks.parse().unwrap_or_default());
        reading.map(|reading| reading.position.seen().shots().len()).ok()
    };
    assert_eq!(shots("##-..\n---..\n.....", ""), Some(2));
    assert_eq!(shots("##-..\n---..\n....-", ""), None);
    assert_eq!(shots("##-..\n---..\n....-", "unshot=.,unshot=-"), Some(2));
    assert_eq!(shots("##-..\n---..\n....-", "miss=-"), Some(7));
    assert!(
        ["miss", "water=~", "miss=x,hit=x"].iter().all(|text| text.parse::<ShotMarks>().is_err())
    );
}
