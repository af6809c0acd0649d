//! Moves per second with a trivial bot, beside round trips through a bare pipe to the same program.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use battleship_lab::{Experiment, Rules};
use criterion::{Criterion, Throughput};

const GAMES: u64 = 500;

/// Fires in reading order, for ever.
fn be_the_bot() {
    let cells: Vec<String> = Rules::default().cells().map(|cell| format!("{cell}\n")).collect();
    let mut next = 0;
    for line in io::stdin().lines().map_while(Result::ok) {
        if line == "shoot" {
            io::stdout().write_all(cells[next % cells.len()].as_bytes()).unwrap();
            next += 1;
        } else if line.starts_with("game") {
            next = 0;
        }
    }
}

fn round_trips(program: &str, count: u64) {
    let pipes =
        Command::new(program).arg("bot").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut bot = pipes.unwrap();
    let mut input = bot.stdin.take().unwrap();
    let mut output = BufReader::new(bot.stdout.take().unwrap());
    let mut reply = String::new();
    for _ in 0..count {
        input.write_all(b"shoot\n").unwrap();
        reply.clear();
        output.read_line(&mut reply).unwrap();
    }
    drop(input);
    bot.wait().unwrap();
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if arguments.get(1).is_some_and(|first| first == "bot") {
        return be_the_bot();
    }
    let bot = format!("exec:{} bot", shell_words::quote(&arguments[0]));
    let experiment = Experiment::new(&Rules::default()).strategy(&bot).games(GAMES).threads(1);
    let report = experiment.run().unwrap();
    let moves =
        (0..).zip(report.results()[0].histogram()).map(|(shots, games)| shots * games).sum();

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("moves");
    group.sample_size(10).throughput(Throughput::Elements(moves));
    group.bench_function("bare pipe", |b| b.iter(|| round_trips(&arguments[0], moves)));
    group.bench_function("bot", |b| b.iter(|| experiment.run().unwrap()));
}
