//! A player: a placer and a shooter, with their failures and their memory of a match.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use thiserror::Error;

use super::entrant::PlacerKind;
use super::lockstep::Lockstep;
use super::{Dealer, Entrant, FIRST_PRACTICE_GAME, Game, Shooter};
use crate::board::{Board, Cell, HasRemedy, Layout, Remedy, Ship, Symmetry};
use crate::rng::{Purpose, Rng};
use crate::strategy::{Debrief, Failure, Hider, MoveTime, StrategyError};
use crate::text::printable;

/// These words begin the message of a failure to place a fleet.
pub(crate) const PLACING: &str = "asked to place its fleet";

/// An [`Entrant`], built on one thread and playing one game at a time.
///
/// A solo game is one call of [`play_solo`](Self::play_solo). A two-player game goes
/// [`place`](Self::place), [`aim`](Self::aim), then [`fire`](Self::fire) or [`step`](Self::step),
/// and last [`learn`](Self::learn). An error or a panic ends the player's game. `step` returns it,
/// and otherwise [`error`](Self::error) does. One in `learn` ends the next game.
pub(crate) struct Player {
    entrant: Entrant,
    /// How many players exist at once, over all threads.
    instances: usize,
    /// Built when first needed, and again after a panic.
    shooter: Option<Shooter>,
    /// Built in the same way, if the placer is a [`Hider`].
    hider: Option<Box<dyn Hider>>,
    /// The games that a batched strategy has played ahead.
    lockstep: Option<Lockstep>,
    /// The rotations and reflections of the board, of which one is drawn for each duel.
    views: Vec<Symmetry>,
    pub(super) given_up: Option<GivenUp>,
    /// An error in learning from one game, which loses the next.
    next_error: Option<StrategyError>,
    /// The moves of [`fire_timed`](Self::fire_timed). A bot's own clock times all of its moves.
    time: MoveTime,

    /// The ships that it placed for this game.
    fleet: Vec<Ship>,
    /// The game in which it fires, turned by `view`. Turning the fleet once is far quicker than
    /// turning every shot.
    game: Game,
    view: Symmetry,
    error: Option<StrategyError>,
}

/// Marks a bot that is never started again.
#[derive(Clone)]
pub(super) struct GivenUp {
    /// What each of its games fails with.
    pub error: StrategyError,
    pub at: Instant,
}

/// A player's error, and the game in which it came.
#[derive(Clone, Debug, Error)]
#[error("{} failed in game {game}: {error}", printable(name))]
pub(crate) struct GameError {
    pub game: u64,
    pub name: String,
    /// The text that names the player's strategy.
    pub strategy: String,
    pub shots_fired: usize,
    pub error: StrategyError,
}

impl Player {
    /// `instances` is how many players exist at once. They share the memory for caches.
    pub fn new(entrant: &Entrant, instances: usize) -> Self {
        Self::with_turning(entrant, instances, !entrant.has_memory())
    }

    /// The computer's player in a match of this many duels against a person. In a single duel a bot
    /// has nothing to remember, so its board is turned too, unless it places its own fleet.
    pub fn against_person(entrant: &Entrant, games: u64) -> Self {
        let is_single_bot =
            entrant.config.is_bot && games == 1 && !matches!(entrant.placer, PlacerKind::Own);
        Self::with_turning(entrant, 1, is_single_bot || !entrant.has_memory())
    }

    /// Turning the board at random keeps an opponent from learning a fixed order of shots. A
    /// strategy with memory must see the board as it is, or what it remembers would be wrong.
    fn with_turning(entrant: &Entrant, instances: usize, is_turned: bool) -> Self {
        let rules = entrant.config.rules();
        let views = Symmetry::views(rules, is_turned);
        Self {
            entrant: entrant.clone(),
            instances,
            shooter: None,
            hider: None,
            lockstep: None,
            view: views[0],
            views,
            given_up: None,
            next_error: None,
            time: MoveTime::default(),
            fleet: Vec::new(),
            game: Game::new(rules),
            error: None,
        }
    }

    /// Lets a batched strategy play these solo games side by side. The next calls of
    /// [`play_solo`](Self::play_solo) must be for the same games, in order. `earlier` is how many
    /// games the run's earlier dealers have dealt.
    pub fn play_ahead(&mut self, dealer: &Dealer, numbers: &[u64], earlier: u64) {
        if let Some(strategy) = &self.entrant.config.entry.batched {
            self.lockstep.get_or_insert_default().play(strategy, dealer, numbers, earlier);
        }
    }

    /// Plays game `number` of `seed` alone, against these ships as they stand.
    #[inline(always)]
    pub fn play_solo(&mut self, target: &[Ship], seed: u64, number: u64) {
        if let Some(lockstep) = &mut self.lockstep {
            self.error = lockstep.take(&mut self.game);
            return;
        }
        self.begin();
        self.game.reset(target, seed, number);
        self.fire();
    }

    /// [`play_solo`](Self::play_solo), for a game of this dealer.
    pub fn play_dealt(&mut self, dealer: &Dealer, number: u64) -> Result<(), GameError> {
        dealer.fleets().with(dealer.seed(), number, |ships| {
            self.play_solo(ships, dealer.seed(), number);
        });
        self.game_error(number).map_or(Ok(()), Err)
    }

    /// Checks that a bot survives the last answer of the game that it has just won, and ends the
    /// bot. It gets that answer only with a request, so it is asked for a shot in a practice game.
    pub fn check_end(&mut self) {
        if self.entrant.config.is_bot
            && self.error.is_none()
            && let Some(mut shooter) = self.shooter.take()
        {
            let ships = self.game.board().ships();
            let mut next =
                Game::against(self.entrant.config.rules(), ships, 0, FIRST_PRACTICE_GAME);
            let error = next.step(&mut shooter).err();
            self.error = error.map(|error| error.context("after the game's last answer"));
        }
    }

    /// Begins a two-player game by choosing its fleet. If that fails, a random fleet stands in, so
    /// that the opponent still has a game to play.
    #[inline]
    pub fn place(&mut self, seed: u64, number: u64) {
        self.begin();
        self.fleet.clear();
        if self.error.is_none() && !matches!(self.entrant.placer, PlacerKind::Random) {
            match self.catch_panic(|player| player.ask_for_fleet(seed, number)) {
                Ok(layout) => return self.fleet.extend(layout.ships()),
                Err(error) => self.error = Some(error.context(PLACING)),
            }
        }
        self.entrant.dealer.fleets().with(seed, number, |ships| self.fleet.extend(ships));
    }

    /// Sets the ships that it will fire at, and draws the way in which it sees the board.
    #[inline]
    pub fn aim(&mut self, target: &[Ship], seed: u64, number: u64) {
        let choice = Rng::stream(seed, number, Purpose::Versus).below(self.views.len());
        self.view = self.views[choice];
        self.game.reset_turned(target, self.view, seed, number);
    }

    /// Fires until the fleet is sunk or it fails.
    #[inline(always)]
    pub fn fire(&mut self) {
        if self.error.is_some() {
            return;
        }
        let played = self.catch_panic(|player| {
            let (shooter, game) = player.shooter_and_game()?;
            game.play_from_start(shooter)
        });
        if let Err(error) = played {
            self.error = Some(error);
        }
    }

    /// [`fire`](Self::fire), which also counts toward [`take_time`](Self::take_time).
    pub fn fire_timed(&mut self) {
        if self.entrant.config.is_bot || self.error.is_some() {
            return self.fire();
        }
        // Building a strategy is no part of a move, so it comes before the clock starts.
        self.error = self.catch_panic(|player| player.shooter_and_game().map(drop)).err();
        let started = Instant::now();
        self.fire();
        self.time.merge(MoveTime::of_moves(self.game.shots(), started.elapsed()));
    }

    /// The moves that were timed since the last call.
    pub fn take_time(&mut self) -> MoveTime {
        match &mut self.shooter {
            Some(shooter) if self.entrant.config.is_bot => shooter.strategy.take_time(),
            _ => std::mem::take(&mut self.time),
        }
    }

    /// Fires one shot, and returns its cell on the unturned board.
    pub fn step(&mut self) -> Result<Cell, StrategyError> {
        let shot = self.catch_panic(|player| {
            let (shooter, game) = player.shooter_and_game()?;
            game.step(shooter)
        })?;
        Ok(self.view.inverse().cell(shot.cell()))
    }

    /// Tells its shooter that the game has ended before it sank the fleet.
    pub fn end_early(&mut self) -> Result<(), StrategyError> {
        let (shooter, game) = self.shooter_and_game()?;
        shooter.strategy.finish(game.observation());
        Ok(())
    }

    /// Tells its placer and its strategy how the game went, if they learn.
    pub fn learn(&mut self, their_fleet: &[Ship], their_shots: Vec<Cell>, is_win: bool) {
        let own_fleet = Layout::new(&self.fleet[..]);
        let game =
            Debrief { own_fleet, their_fleet: Layout::new(their_fleet), their_shots, is_win };
        let learnt = self.catch_panic(|player| {
            if let Some(hider) = &mut player.hider {
                hider.learn(&game);
            }
            let is_turned = player.views.len() > 1;
            if let Some(shooter) = &mut player.shooter
                && player.entrant.config.entry.learns
                && !is_turned
            {
                shooter.strategy.learn(&game);
            }
            Ok(())
        });
        self.next_error = learnt.err();
    }

    /// Ends a match: its bot exits, and all that it has learnt is lost. A strategy without memory
    /// stays built, and so keeps its caches.
    pub(super) fn forget(&mut self) {
        self.hider = None;
        self.next_error = None;
        if self.entrant.has_memory() {
            self.shooter = None;
        }
    }

    pub fn entrant(&self) -> &Entrant {
        &self.entrant
    }

    #[inline]
    pub fn fleet(&self) -> &[Ship] {
        &self.fleet
    }

    /// The game in which it fires, as it sees it.
    #[inline]
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The cells that it fired at, on the unturned board.
    pub(super) fn cells_shot(&self) -> impl Iterator<Item = Cell> {
        let back = self.view.inverse();
        self.game.observation().shots().iter().map(move |shot| back.cell(shot.cell()))
    }

    /// Its game on the unturned board, where these ships lay.
    pub(super) fn unturned_board(&self, target: &[Ship]) -> Board {
        let mut board = Board::new(self.entrant.config.rules());
        board.reset(target);
        for cell in self.cells_shot() {
            board.fire(cell).expect("it was legal when turned");
        }
        board
    }

    /// The shots that it needed. A failed game counts as every cell of the board.
    #[inline]
    pub fn score(&self) -> usize {
        if self.error.is_some() { self.entrant.config.rules().area() } else { self.game.shots() }
    }

    #[inline]
    pub fn error(&self) -> Option<&StrategyError> {
        self.error.as_ref()
    }

    /// Its [`error`](Self::error), with its name and the game's number added.
    pub fn game_error(&self, number: u64) -> Option<GameError> {
        Some(GameError {
            error: self.error.clone()?,
            game: number,
            name: self.entrant.name().into(),
            strategy: self.entrant.config.strategy.clone(),
            shots_fired: self.game.shots(),
        })
    }

    /// When it was given up, if it was.
    pub fn given_up_at(&self) -> Option<Instant> {
        self.given_up.as_ref().map(|given_up| given_up.at)
    }

    #[inline(always)]
    fn begin(&mut self) {
        if self.error.is_some() || self.next_error.is_some() || self.given_up.is_some() {
            let given_up = self.given_up.as_ref().map(|given_up| &given_up.error);
            self.error = self.next_error.take().or_else(|| given_up.cloned());
        }
    }

    fn ask_for_fleet(&mut self, seed: u64, number: u64) -> Result<Layout, StrategyError> {
        let rng = &mut Rng::stream(seed, number, Purpose::Hider);
        let layout = if let PlacerKind::Hider(entry) = &self.entrant.placer {
            let hider = match &mut self.hider {
                Some(hider) => hider,
                empty => empty.insert(entry.build(self.entrant.config.rules())?),
            };
            hider.place(rng)?
        } else {
            let hider = self.shooter_and_game()?.0.strategy.own_hider();
            hider.ok_or_else(|| StrategyError::refusal("it cannot hide a fleet"))?.place(rng)?
        };
        let rules = self.entrant.config.rules();
        rules.check_layout(layout.ships()).map_err(|why| {
            let layout = rules.notation().write(&layout);
            let message = format!("its fleet {layout} breaks the rules: {why}");
            StrategyError::failed(Failure::IllegalFleet, message).with_remedy(why.remedy())
        })?;
        Ok(layout)
    }

    #[inline(always)]
    fn shooter_and_game(&mut self) -> Result<(&mut Shooter, &mut Game), StrategyError> {
        let shooter = match &mut self.shooter {
            Some(shooter) => shooter,
            empty => empty.insert(Shooter::of(&self.entrant.config, self.instances)?),
        };
        Ok((shooter, &mut self.game))
    }

    /// A panic in a user's strategy or placer counts as its crash.
    #[inline(always)]
    fn catch_panic<T>(
        &mut self,
        act: impl FnOnce(&mut Self) -> Result<T, StrategyError>,
    ) -> Result<T, StrategyError> {
        catch_unwind(AssertUnwindSafe(|| act(self))).unwrap_or_else(|_| {
            self.shooter = None;
            self.hider = None;
            Err(StrategyError::panicked())
        })
    }
}

impl GameError {
    /// Returns true if the strategy refused the empty board, and so refuses these rules altogether.
    pub fn refuses_rules(&self) -> bool {
        self.error.is_refusal() && self.shots_fired == 0
    }
}

impl HasRemedy for GameError {
    fn remedy(&self) -> Option<Remedy> {
        self.error.remedy()
    }
}
