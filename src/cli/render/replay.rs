//! A played game as JSON, as a page, and in words.

use serde::Serialize;

use super::{board, page, print_plain};
use crate::board::Layout;
use crate::cli::exit::Outcome;
use crate::files::PlayedGame;
use crate::game::{Duel, Game, PLACING, Side};
use crate::report::{OddsRecord, RulesRecord};
use crate::stats::{StoredGame, StoredSide};
use crate::strategy::Failure;
use crate::text::{counted, printable};

/// One player's shots, as JSON.
#[derive(Serialize)]
pub struct SideRecord<'a> {
    strategy: &'a str,
    /// The fleet that it fired at.
    layout: String,
    shots: usize,
    moves: Vec<String>,
    failure: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

#[derive(Serialize)]
pub struct SoloRecord<'a> {
    pub rules: RulesRecord,
    pub seed: Option<u64>,
    pub game: u64,
    #[serde(flatten)]
    pub side: SideRecord<'a>,
    /// The odds before each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heat: Option<Vec<OddsRecord>>,
}

#[derive(Serialize)]
pub struct DuelRecord<'a> {
    pub rules: RulesRecord,
    pub game: u64,
    pub winner: Option<&'a str>,
    /// The first mover, then the second.
    pub sides: [SideRecord<'a>; 2],
}

impl<'a> SideRecord<'a> {
    pub fn of(game: &'a PlayedGame) -> Self {
        Self {
            strategy: &game.strategy,
            layout: Layout::new(game.board.ships()).to_string(),
            shots: game.board.shots_used(),
            moves: game.board.observation().shots().iter().map(ToString::to_string).collect(),
            failure: game.failure.as_deref(),
            reason: game.reason.as_deref(),
        }
    }
}

/// `sides` holds a solo game, or the first mover's game and then its opponent's.
pub fn print_page(title: String, sides: &[PlayedGame], winner: Option<Side>) -> Outcome {
    // Only the first line of a failure is shown, because the rest may hold the bot's standard error.
    let stored = |game: &PlayedGame| {
        StoredSide::new(&game.board, game.reason.clone().or(game.failure.clone()))
    };
    let game = StoredGame {
        number: sides[0].number,
        first: 0,
        winner: winner.map(|side| side as usize),
        sides: sides.iter().map(stored).collect(),
    };
    let names = sides.iter().map(|game| game.strategy.as_str()).collect();
    print_plain(&page::of_game(title, sides[0].board.observation().rules(), names, game))
}

/// Both boards after each shot, until one side wins or has no more shots in the log.
pub fn duel_frames(sides: &[PlayedGame; 2]) -> Vec<String> {
    let rules = sides[0].board.observation().rules();
    let names = sides.each_ref().map(|game| printable(&game.strategy));
    let titles = names.each_ref().map(|name| format!("{name} fires here"));
    let games = sides.each_ref().map(|game| Game::against(rules, game.board.ships(), 0, 0));
    let mut duel = Duel::new(games, Side::A);
    let mut news = [String::new(), String::new()];
    let mut frames = Vec::new();
    while duel.winner().is_none() {
        let side = duel.turn();
        let fired = duel.game(side).shots();
        let Some(shot) = sides[side as usize].board.observation().shots().get(fired) else { break };
        duel.game_in_turn().shoot(shot.cell()).expect("the log's moves were checked");
        if side == Side::A {
            news[1].clear();
        }
        let answer = board::news(duel.game(side).observation());
        news[side as usize] = format!("{} fires at {answer}", names[side as usize]);
        let boards = Side::BOTH.map(|side| {
            let board = duel.game(side).board();
            (titles[side as usize].as_str(), board::board(board.observation(), board.ships()))
        });
        let boards = board::pair(rules, 3, boards);
        frames.push(format!("Turn {}\n{boards}\n{}\n{}", fired + 1, news[0], news[1]));
    }
    frames
}

pub fn duel_ending(sides: &[PlayedGame; 2], winner: Option<Side>) -> String {
    let Some(side) = winner else {
        return format!("Neither wins.\n{}\n{}", how_it_lost(&sides[0]), how_it_lost(&sides[1]));
    };
    let winner = &sides[side as usize];
    let loser = &sides[side.other() as usize];
    let name = printable(&winner.strategy);
    if loser.failure.is_some() {
        return format!("{name} wins. {}", how_it_lost(loser));
    }
    format!(
        "{name} wins, in {}. {}",
        counted(winner.board.shots_used(), "shot"),
        how_it_lost(loser)
    )
}

fn how_it_lost(game: &PlayedGame) -> String {
    let name = printable(&game.strategy);
    let Some(kind) = &game.failure else {
        return format!("{name} would have needed {}.", counted(game.board.shots_used(), "shot"));
    };
    let mut words = format!("{name} {}", failure_in_words(game, Some(kind)));
    let reason = game.reason.as_deref().unwrap_or_default();
    if kind == Failure::IllegalFleet.name() || reason.contains(PLACING) {
        words += "\nIts opponent fired at a random fleet instead.";
    }
    words
}

/// Such as `failed after 3 shots: repeated.`, with any reason on a line below.
pub fn failure_in_words(game: &PlayedGame, kind: Option<&str>) -> String {
    let shots = counted(game.board.shots_used(), "shot");
    let kind = kind.map_or(String::new(), |kind| format!(": {}", printable(kind)));
    let reason = game.reason.as_deref().map(|reason| format!("\nReason: {}", printable(reason)));
    format!("failed after {shots}{kind}.{}", reason.unwrap_or_default())
}
