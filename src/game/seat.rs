//! An entrant at the table: built, and with its memory of the match.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::entrant::Hiding;
use super::{Entrant, FIRST_PRACTICE_GAME, Game, Shooter};
use crate::board::{Board, Layout, Remedied, Ship, Symmetry};
use crate::rng::{Purpose, Rng};
use crate::strategy::{Debrief, Failure, Hider, StrategyError};

/// A bot that fails this many practice games in a row is not worth waiting for.
pub(crate) const TRIAL_GAMES: u64 = 5;
/// These words mark an error in hiding a fleet.
pub(crate) const PLACING: &str = "asked to place its fleet";

/// One thread's copy of an entrant. A strategy that does not learn stays built between matches,
/// which keeps its caches warm.
pub(crate) struct Seat {
    entrant: Entrant,
    /// How many shooters live at once, over all threads.
    crowd: usize,
    /// Each is built when first needed, and again after a panic.
    shooter: Option<Shooter>,
    hider: Option<Box<dyn Hider>>,
    /// The ways in which it may be shown the board.
    views: Vec<Symmetry>,
    /// What every game fails with, once it has been given up.
    given_up: Option<StrategyError>,
    /// A failure between two games, which costs the second.
    owed: Option<StrategyError>,

    /// The ships that it hid in this game.
    pub(super) fleet: Vec<Ship>,
    /// The game in which it fires, as it sees it. Turning the fleet once is far quicker than
    /// turning every shot.
    pub(super) game: Game,
    pub(super) view: Symmetry,
    pub(super) failure: Option<StrategyError>,
}

impl Seat {
    pub fn new(entrant: &Entrant, crowd: usize) -> Self {
        let rules = entrant.contestant.rules();
        let mut views = Symmetry::all(rules);
        if !entrant.is_memoryless() {
            views.truncate(1);
        }
        Self {
            entrant: entrant.clone(),
            crowd,
            shooter: None,
            hider: None,
            view: views[0],
            views,
            given_up: None,
            owed: None,
            fleet: Vec::new(),
            game: Game::new(rules),
            failure: None,
        }
    }

    pub fn entrant(&self) -> &Entrant {
        &self.entrant
    }

    /// The last error of a bot that fails every trial game, in hiding or in shooting.
    pub fn fails_trial(mut self) -> Option<StrategyError> {
        if !self.entrant.contestant.is_bot {
            return None;
        }
        self.entrant.dealer = self.entrant.dealer.for_practice().ok()?;
        let seed = self.entrant.dealer.seed();
        let mut last = None;
        for number in FIRST_PRACTICE_GAME..FIRST_PRACTICE_GAME + TRIAL_GAMES {
            self.hide(seed, number);
            let target = self.entrant.dealer.layout(number);
            self.fire(target.ships(), seed, number);
            last = Some(self.failure.take().filter(|error| error.failure().is_some())?);
        }
        last
    }

    /// From now on it fails every game with this error, and is never started.
    pub fn give_up(&mut self, error: StrategyError) {
        self.given_up = Some(error);
    }

    /// Its fleet for a game that is played shot by shot, against a person.
    pub fn fleet_for(&mut self, seed: u64, number: u64) -> Result<&[Ship], StrategyError> {
        self.hide(seed, number);
        self.failure.take().map_or(Ok(&self.fleet), Err)
    }

    /// Its shooter for such a game, which sees the board as it is.
    pub fn shooter(&mut self) -> Result<&mut Shooter, StrategyError> {
        built(&mut self.shooter, &self.entrant, self.crowd)
    }

    /// Ends a match: its bot exits, and all that it has learnt is lost.
    pub(super) fn forget(&mut self) {
        self.hider = None;
        self.owed = None;
        if !self.entrant.is_memoryless() {
            self.shooter = None;
        }
    }

    /// Begins a game by choosing its `fleet`, which is a legal one even if it fails.
    #[inline]
    pub(super) fn hide(&mut self, seed: u64, number: u64) {
        self.failure = self.owed.take().or_else(|| self.given_up.clone());
        self.fleet.clear();
        if self.failure.is_none() && !matches!(self.entrant.hiding, Hiding::Drawn(_)) {
            match self.guarded(|seat| seat.place(seed, number)) {
                Ok(layout) => return self.fleet.extend(layout.ships()),
                Err(error) => self.failure = Some(error.after(PLACING)),
            }
        }
        self.entrant.dealer.fleets().with(seed, number, |ships| self.fleet.extend(ships));
    }

    fn place(&mut self, seed: u64, number: u64) -> Result<Layout, StrategyError> {
        let rng = &mut Rng::stream(seed, number, Purpose::Hider);
        let layout = if let Hiding::Built(entry) = &self.entrant.hiding {
            let hider = match &mut self.hider {
                Some(hider) => hider,
                empty => empty.insert(entry.build(self.entrant.contestant.rules())?),
            };
            hider.place(rng)?
        } else {
            let hider = built(&mut self.shooter, &self.entrant, self.crowd)?.player.own_hider();
            hider.ok_or_else(|| StrategyError::refusal("it cannot hide a fleet"))?.place(rng)?
        };
        self.entrant.contestant.rules().check_layout(layout.ships()).map_err(|why| {
            let message = format!("its fleet {layout} breaks the rules: {why}");
            StrategyError::failed(Failure::IllegalFleet, message).with_remedy(why.remedy())
        })?;
        Ok(layout)
    }

    /// Fires at these ships until they are sunk or it fails.
    #[inline]
    pub(super) fn fire(&mut self, target: &[Ship], seed: u64, number: u64) {
        let toss = Rng::stream(seed, number, Purpose::Versus).below(self.views.len());
        self.view = self.views[toss];
        self.game.reset_turned(target, self.view, seed, number);
        if self.failure.is_none() {
            let play = |seat: &mut Self| {
                seat.game.play_through(built(&mut seat.shooter, &seat.entrant, seat.crowd)?)
            };
            self.failure = self.guarded(play).err();
        }
    }

    pub fn learn(&mut self, game: &Debrief) {
        let learn = |seat: &mut Self| {
            if let Some(hider) = &mut seat.hider {
                hider.learn(game);
            }
            if let Some(shooter) = &mut seat.shooter
                && seat.entrant.contestant.entry.learns
            {
                shooter.player.learn(game);
            }
            Ok(())
        };
        self.owed = self.guarded(learn).err();
    }

    /// The board that it fired at, the right way up, given the ships that truly lay there.
    pub(super) fn true_board(&self, target: &[Ship]) -> Board {
        let mut board = Board::new(self.entrant.contestant.rules());
        board.reset(target);
        for shot in self.game.observation().shots() {
            board.fire(self.view.inverse().cell(shot.cell())).expect("it was legal when turned");
        }
        board
    }

    /// A panic in an outside strategy or placer counts as its crash.
    #[inline]
    fn guarded<T>(
        &mut self,
        act: impl FnOnce(&mut Self) -> Result<T, StrategyError>,
    ) -> Result<T, StrategyError> {
        catch_unwind(AssertUnwindSafe(|| act(self))).unwrap_or_else(|_| {
            self.shooter = None;
            self.hider = None;
            Err(StrategyError::new("it panicked"))
        })
    }
}

#[inline]
fn built<'a>(
    slot: &'a mut Option<Shooter>,
    entrant: &Entrant,
    crowd: usize,
) -> Result<&'a mut Shooter, StrategyError> {
    match slot {
        Some(shooter) => Ok(shooter),
        None => Ok(slot.insert(Shooter::of(&entrant.contestant, crowd)?)),
    }
}
