//! `replay`, for a game from a tournament's log.

use serde::Serialize;

use super::logged::Played;
use crate::board::Layout;
use crate::cli::exit::Outcome;
use crate::cli::render::{Projector, board, print_json};
use crate::game::{Duel, Game, PLACING, Side, winner};
use crate::report::RulesRecord;
use crate::strategy::Failure;
use crate::text::{counted, printable};

/// Both sides' games, each played to its end. Side A is the one that moved first.
pub(super) struct LoggedDuel([Played; 2]);

#[derive(Serialize)]
struct DuelRecord<'a> {
    rules: RulesRecord,
    game: u64,
    winner: Option<&'a str>,
    /// The first mover, then the second.
    sides: [SideRecord<'a>; 2],
}

#[derive(Serialize)]
struct SideRecord<'a> {
    strategy: &'a str,
    /// The fleet that it fired at.
    layout: String,
    shots: usize,
    moves: Vec<String>,
    failure: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

impl LoggedDuel {
    pub fn new(mut sides: [Played; 2]) -> Self {
        sides.sort_by_key(|side| side.is_first != Some(true));
        Self(sides)
    }

    pub fn narrate(&self, projector: &Projector) -> Outcome {
        let rules = self.0[0].board.observation().rules();
        let title = format!(
            "Game {}: {} against {}\nRules: {rules}\n{}",
            self.0[0].number,
            self.name(Side::A),
            self.name(Side::B),
            board::LEGEND
        );
        projector.say(&title)?;
        let games = self.0.each_ref().map(|side| Game::against(rules, side.board.ships(), 0, 0));
        let mut duel = Duel::new(games, Side::A);
        let mut news = [String::new(), String::new()];
        while duel.winner().is_none() {
            let side = duel.turn();
            let fired = duel.game(side).shots();
            let Some(shot) = self.side(side).board.observation().shots().get(fired) else { break };
            duel.game_in_turn().shoot(shot.cell()).expect("the log's moves were checked");
            if side == Side::A {
                news[1].clear();
            }
            news[side as usize] = format!(
                "{} fires at {}",
                self.name(side),
                board::news(duel.game(side).observation())
            );
            projector.show(
                &title,
                &format!("Turn {}\n{}\n{}\n{}", fired + 1, self.boards(&duel), news[0], news[1]),
            )?;
        }
        projector.say(format!("\n{}", self.ending()))
    }

    pub fn print_json(&self) -> Outcome {
        let sides = self.0.each_ref().map(|side| SideRecord {
            strategy: &side.strategy,
            layout: Layout::new(side.board.ships()).to_string(),
            shots: side.board.shots_used(),
            moves: side.board.observation().shots().iter().map(ToString::to_string).collect(),
            failure: side.failure.as_deref(),
            reason: side.reason.as_deref(),
        });
        print_json(&DuelRecord {
            rules: self.0[0].board.observation().rules().into(),
            game: self.0[0].number,
            winner: self.winner().map(|side| self.side(side).strategy.as_str()),
            sides,
        })
    }

    fn boards(&self, duel: &Duel) -> String {
        let [left, right] =
            [Side::A, Side::B].map(|side| format!("{} fires here", self.name(side)));
        let draw =
            |side| board::board(duel.game(side).observation(), duel.game(side).board().ships());
        board::pair(
            duel.game(Side::A).observation().rules(),
            3,
            [(&left, draw(Side::A)), (&right, draw(Side::B))],
        )
    }

    fn winner(&self) -> Option<Side> {
        let shots = |game: &Played| game.failure.is_none().then(|| game.board.shots_used());
        winner(Side::A, self.0.each_ref().map(shots))
    }

    fn ending(&self) -> String {
        let shots = |side| counted(self.side(side).board.shots_used(), "shot");
        let fate = |side| match &self.side(side).failure {
            Some(kind) => {
                let mut words =
                    format!("{} {}", self.name(side), self.side(side).failure_in_words(Some(kind)));
                let reason = self.side(side).reason.as_deref().unwrap_or_default();
                if kind == Failure::IllegalFleet.name() || reason.contains(PLACING) {
                    words += "\nIts opponent fired at a random fleet instead.";
                }
                words
            }
            None => format!("{} would have needed {}.", self.name(side), shots(side)),
        };
        match self.winner() {
            Some(side) if self.side(side.other()).failure.is_some() => {
                format!("{} wins. {}", self.name(side), fate(side.other()))
            }
            Some(side) => {
                format!("{} wins, in {}. {}", self.name(side), shots(side), fate(side.other()))
            }
            None => format!("Neither wins.\n{}\n{}", fate(Side::A), fate(Side::B)),
        }
    }

    fn side(&self, side: Side) -> &Played {
        &self.0[side as usize]
    }

    fn name(&self, side: Side) -> String {
        printable(&self.side(side).strategy)
    }
}
