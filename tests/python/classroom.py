"""A class's hand-ins: 30 entries that play, and one of each mess that does not."""

import zipfile
from pathlib import Path

BOTS = Path(__file__).resolve().parents[2] / "strategies" / "bots"
PYTHON = (BOTS / "learner.py").read_text()
JAVASCRIPT = (BOTS / "starter.js").read_text()
JAVA = (BOTS / "Bot.java").read_text()
C = (BOTS / "starter.c").read_text()
RUST = (BOTS / "starter.rs").read_text()

COMMAND = "battleship contest entries --games 2 --seed 2"
SCRIPT = "<script>alert(1)</script>"
SECRET = "my-private-debugging"
# It crashes in a quarter of its games, and prints a stray line in another quarter.
FLAKY = PYTHON.replace(
    "self.random = random.Random(seed)",
    f"""self.random = random.Random(seed)
        if seed % 4 == 0:
            sys.exit("{SECRET} </script><img src=x onerror=alert(2)>")
        if seed % 4 == 1:
            print("<b onmouseover=alert(3)>thinking</b>", flush=True)""",
)

PLAYERS = {
    "Zoë Müller.py": PYTHON,
    "José García.java": "\ufeff" + JAVA.replace("\n", "\r\n"),
    "Ann.c": C,
    "ann.js": JAVASCRIPT,
    "my first bot.rs": RUST,
    "nested/nested/final version/player.js": JAVASCRIPT,
    "nested/README.txt": "It is in the other folder.",
    "helped/bot.py": "import brain\nassert open('data/book.txt').read()\nbrain.main()\n",
    "helped/brain.py": PYTHON,
    "helped/data/book.txt": "openings",
    "made/bot.toml": 'name = "Team Kraken"\nbuild = "make kraken"\nrun = "./kraken"\n',
    "made/kraken": "\0Built on another machine",
    "made/kraken.c": C,
    "script/bot.toml": f'name = "{SCRIPT}"\n',
    "script/bot.c": C,
    "=1+1.c": C,
    "shooter/bot.toml": 'placer = "uniform"\n',
    "shooter/sweep.c": (BOTS / "sweep.c").read_text(),
    "flaky.py": FLAKY,
    "typo.py": PYTHON.replace("def main() -> None:", "def main() -> None"),
    "twice.c": C.replace("if (marks[row][column] != UNSHOT) continue;", ""),
    # Variants that chase their hits less and less eagerly.
    **{f"student {n:02}.c": C.replace("+= 200", f"+= {210 - 14 * n}") for n in range(15)},
}
# Each name, with words from the reason that it does not play.
REJECTED = {
    "__MACOSX": "not an entry",
    "README.md": "not an entry",
    "broken": "failed (exit status: 1)",
    "cobol": "'no-such-cobc' is not installed on this machine. That is no fault of the entry's",
    "essay.pdf": "it is not a folder, a zip, or a file that ends in .py",
}
OTHERS = {
    "__MACOSX/._Ann.c": "",
    "README.md": "Hand in by Friday.",
    "broken.c": C.replace("return 0;", "return undeclared_name;"),
    "cobol/bot.toml": 'build = "no-such-cobc -x bot.cob"\nrun = "./bot"\n',
    "essay.pdf": "%PDF",
}


def write_files(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def write_class(folder):
    write_files(folder, PLAYERS | OTHERS)
    with zipfile.ZipFile(folder / "zipped.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zipped/bot.c", C)
        archive.writestr("__MACOSX/zipped/._bot.c", "\0\5")
