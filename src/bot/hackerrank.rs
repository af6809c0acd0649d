//! `hackerrank:COMMAND`: a program that starts once for each move and reads the whole board.

use std::path::{self, Path};

use super::fault::Fault;
use super::process::Process;
use super::program::{Program, Workspace};
use super::timeouts::{Clock, Deadline, Timeouts};
use crate::board::picture::{self, Glyph};
use crate::board::{Announce, Cell, Layout, MAX_SHIPS, Observation, Remedy, Rules, Ship};
use crate::rng::Rng;
use crate::strategy::{Entry, Failure, Hider, MoveTime, Strategy, StrategyError};
use crate::text::quoted;

pub(super) fn entry(program: Program, timeouts: Timeouts) -> Entry {
    Entry::new("hackerrank", "A bot written for HackerRank", move |setup| {
        check_rules(setup.rules())?;
        Ok(HackerRankBot {
            program: program.clone(),
            clock: Clock::new(&timeouts),
            folder: None,
            has_run: false,
            has_just_placed: false,
        })
    })
    .bot()
}

fn check_rules(rules: &Rules) -> Result<(), StrategyError> {
    if rules.announce() != Announce::Cells {
        let error = StrategyError::new("these bots are shown the cells of sunk ships");
        return Err(error.with_remedy(Remedy::AnnounceCells));
    }
    if rules.width() != rules.height() {
        return Err(
            StrategyError::new("these bots are told one size").with_remedy(Remedy::SquareBoard)
        );
    }
    Ok(())
}

/// Makes each path in the command absolute, because the bot runs in another folder.
pub(super) fn with_absolute_paths(mut command: Vec<String>) -> Vec<String> {
    for (index, word) in command.iter_mut().enumerate() {
        let path = Path::new(word);
        let is_on_search_path = index == 0 && path.components().count() == 1;
        if !is_on_search_path
            && path.exists()
            && let Ok(Ok(absolute)) = path::absolute(path).map(|p| p.into_os_string().into_string())
        {
            *word = absolute;
        }
    }
    command
}

struct HackerRankBot {
    program: Program,
    clock: Clock,
    /// This game's working folder, where the bot may keep its state.
    folder: Option<Workspace>,
    /// True if the program has run before, and so needs no extra time to load.
    has_run: bool,
    /// True if the bot has just placed its fleet, and so the next game already has its folder.
    has_just_placed: bool,
}

impl HackerRankBot {
    fn start_game(&mut self) {
        self.folder = None;
        self.clock.start_game();
    }

    fn launch(&mut self) -> Result<Process, Fault> {
        let folder = self.folder.take().map_or_else(|| self.program.workspace(), Ok)?;
        self.program.start_in(self.folder.insert(folder))
    }

    /// Runs the bot once on this input. `read` reads its reply, and adds each line of the reply to
    /// the list that an error will show.
    fn run<T>(
        &mut self,
        input: &str,
        read: impl FnOnce(&mut Process, &mut Deadline, &mut Vec<String>) -> Result<T, Fault>,
    ) -> Result<T, StrategyError> {
        let has_run = std::mem::replace(&mut self.has_run, true);
        let mut process = self.launch().map_err(|fault| fault.explain(&[], ""))?;
        let mut exchanges: Vec<_> = input.lines().map(|line| format!("> {line}")).collect();
        let reply = self.clock.time(!has_run, |deadline| {
            process.send(input.as_bytes(), deadline)?;
            process.close_input();
            read(&mut process, deadline, &mut exchanges)
        });
        reply.map_err(|fault| {
            fault
                .within(self.program.sandbox())
                .explain(&exchanges, &process.stop_and_read_errors())
        })
    }
}

impl Strategy for HackerRankBot {
    fn start(&mut self) {
        if !std::mem::take(&mut self.has_just_placed) {
            self.start_game();
        }
    }

    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        self.run(&board_text(seen), |process, deadline, exchanges| {
            let reply = process.read_line(deadline)?;
            exchanges.push(format!("< {reply}"));
            let cell = read_move(&reply)?;
            Fault::check_shot(cell, seen)?;
            process.await_exit(deadline).map(|()| cell)
        })
    }

    fn own_hider(&mut self) -> Option<&mut dyn Hider> {
        Some(self)
    }

    fn take_time(&mut self) -> MoveTime {
        std::mem::take(&mut self.clock.time)
    }
}

impl Hider for HackerRankBot {
    fn place(&mut self, _: &mut Rng) -> Result<Layout, StrategyError> {
        self.start_game();
        self.has_just_placed = true;
        self.run("INIT\n", |process, deadline, exchanges| {
            let mut ships = Vec::new();
            while ships.len() <= MAX_SHIPS {
                let line = match process.read_line(deadline) {
                    Err(_) if !ships.is_empty() && process.has_succeeded() => break,
                    line => line?,
                };
                exchanges.push(format!("< {line}"));
                ships.push(read_ship(&line)?);
            }
            Ok(Layout::new(ships))
        })
    }
}

fn board_text(seen: &Observation) -> String {
    let glyphs = picture::glyphs(seen, &[]);
    let size = seen.rules().width();
    let mut text = format!("{size}\n");
    for cell in seen.rules().cells() {
        text.push(match glyphs[cell] {
            Glyph::Miss => 'm',
            Glyph::Hit => 'h',
            Glyph::Sunk => 'd',
            _ => '-',
        });
        text.extend((cell.column() + 1 == size).then_some('\n'));
    }
    text
}

pub(crate) fn read_move(reply: &str) -> Result<Cell, Fault> {
    let Some([row, column]) = read_numbers(reply) else {
        let problem =
            format!("its reply {} is unreadable; print ROW COLUMN, from 0", quoted(reply));
        return Err(Fault::new(Failure::Unreadable, problem));
    };
    cell_at([row, column]).ok_or_else(|| {
        Fault::new(Failure::OffBoard, format!("it fired off the board, at {row} {column}"))
    })
}

fn read_ship(line: &str) -> Result<Ship, Fault> {
    let (start, end) = line.split_once(':').unwrap_or((line, line));
    let Some((start, end)) = read_numbers(start).zip(read_numbers(end)) else {
        let fix = "print a ship a line, as ROW COLUMN or ROW COLUMN:ROW COLUMN, from 0";
        let problem = format!("its line {} is unreadable; {fix}", quoted(line));
        return Err(Fault::new(Failure::Unreadable, problem));
    };
    let illegal =
        |why| Fault::new(Failure::IllegalFleet, format!("its ship {} {why}", quoted(line)));
    let (start, end) =
        cell_at(start).zip(cell_at(end)).ok_or_else(|| illegal("is off the board"))?;
    Ship::between(start, end).ok_or_else(|| illegal("lies in no one row or column"))
}

fn read_numbers(text: &str) -> Option<[i64; 2]> {
    let numbers: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
    numbers.ok()?.try_into().ok()
}

fn cell_at([row, column]: [i64; 2]) -> Option<Cell> {
    Cell::new(row.try_into().ok()?, column.try_into().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_board_shows_misses_hits_and_sunk_ships() {
        let mut seen = Observation::new(&Rules::new(3, 3, &[3, 2]).unwrap());
        for shot in ["A1=hit", "B3=miss", "C2=hit", "A2=sunk:A1-A2"] {
            seen.record(shot.parse().unwrap()).unwrap();
        }
        assert_eq!(board_text(&seen), "3\ndd-\n--m\n-h-\n");
        assert_eq!(read_move("0  2").ok(), "A3".parse().ok());
    }
}
