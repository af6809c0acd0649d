use super::*;
use crate::text::joined;

fn read(text: &str) -> Result<String, BadLine> {
    read_usual(text, &Rules::default()).map(|position| joined(position.given(), " "))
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
    let shots = |text: &str| read_usual(text, &small).unwrap().seen().shots().len();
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
