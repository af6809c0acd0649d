//! A bot inside this process, such as a Python class. It is told what an `exec:` bot is told.

use std::sync::Arc;

use super::private_seed;
use crate::board::{Cell, Layout, Observation, Rules, Shot};
use crate::rng::Rng;
use crate::strategy::{Debrief, Entry, Hider, Strategy, StrategyError};

/// A player that keeps its own record of a game, as an outside bot does. [`Entry::embedded`] lists it.
///
/// It gets the seeds and the answers that an `exec:` bot would, so the same code plays the same games
/// either way. An error from any method loses it a game.
pub trait Bot {
    /// A game begins. Its play in that game should draw on `seed` alone.
    fn start(&mut self, seed: u64) -> Result<(), StrategyError>;

    /// Its next shot.
    fn shoot(&mut self) -> Result<Cell, StrategyError>;

    /// The answer to a shot. `is_last` is true if the game ends with it.
    fn answer(&mut self, shot: Shot, is_last: bool) -> Result<(), StrategyError>;

    /// Its fleet for this game, if its placer in a match is `own`.
    fn place(&mut self) -> Result<Layout, StrategyError> {
        Err(StrategyError::new("it only shoots; give it another placer"))
    }

    /// A game of a match has ended.
    fn finish(&mut self, _game: &Debrief) -> Result<(), StrategyError> {
        Ok(())
    }
}

impl Entry {
    /// A [`Bot`] that runs in this process. `construct` is called whenever an outside bot would be
    /// started: for each thread, for each match, and after a failure.
    pub fn embedded<B: Bot + 'static>(
        name: &str,
        about: &str,
        construct: impl Fn(&Rules) -> Result<B, StrategyError> + Send + Sync + 'static,
    ) -> Self {
        let construct: Arc<Constructor<B>> = Arc::new(construct);
        let entry = Self::new(name, about, move |setup| {
            Ok(EmbeddedBot {
                construct: Arc::clone(&construct),
                rules: setup.rules().clone(),
                bot: None,
                answers_told: None,
                has_just_placed: false,
                late_error: None,
            })
        });
        entry.learns().revision(0).in_process()
    }
}

type Constructor<B> = dyn Fn(&Rules) -> Result<B, StrategyError> + Send + Sync;

struct EmbeddedBot<B> {
    construct: Arc<Constructor<B>>,
    rules: Rules,
    /// It is made at the first request, and again after a failure.
    bot: Option<B>,
    /// `None` until the bot has been told that the game has begun.
    answers_told: Option<usize>,
    /// True if the bot has just placed its fleet, and so already knows that a new game has begun.
    has_just_placed: bool,
    /// An error that came after a game was decided. It loses the next one.
    late_error: Option<StrategyError>,
}

impl<B: Bot> EmbeddedBot<B> {
    /// Brings the bot up to date, and puts a request to it. A bot that fails is dropped.
    fn ask<T>(
        &mut self,
        shots: &[Shot],
        rng: &mut Rng,
        request: impl FnOnce(&mut B) -> Result<T, StrategyError>,
    ) -> Result<T, StrategyError> {
        if let Some(error) = self.late_error.take() {
            return Err(error.context("after the game before"));
        }
        let mut bot = match self.bot.take() {
            Some(bot) => bot,
            None => {
                self.answers_told = None;
                (self.construct)(&self.rules)?
            }
        };
        if self.answers_told.is_none() {
            bot.start(private_seed(rng))?;
        }
        for &shot in self.untold(shots) {
            bot.answer(shot, false)?;
        }
        let reply = request(&mut bot)?;
        self.bot = Some(bot);
        Ok(reply)
    }

    fn untold<'a>(&mut self, shots: &'a [Shot]) -> &'a [Shot] {
        &shots[self.answers_told.replace(shots.len()).unwrap_or(0)..]
    }

    fn tell(&mut self, news: impl FnOnce(&mut B) -> Result<(), StrategyError>) {
        if let Some(Err(error)) = self.bot.as_mut().map(news) {
            self.bot = None;
            self.late_error = Some(error);
        }
    }
}

impl<B: Bot> Strategy for EmbeddedBot<B> {
    fn start(&mut self) {
        if !std::mem::take(&mut self.has_just_placed) {
            self.answers_told = None;
        }
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.ask(seen.shots(), rng, |bot| {
            let cell = bot.shoot()?;
            seen.check(cell).map_err(|error| StrategyError::illegal_shot(error, seen.rules()))?;
            Ok(cell)
        })
    }

    fn finish(&mut self, seen: &Observation) {
        for &shot in self.untold(seen.shots()) {
            self.tell(|bot| bot.answer(shot, seen.shots().last() == Some(&shot)));
        }
    }

    fn learn(&mut self, game: &Debrief) {
        self.tell(|bot| bot.finish(game));
    }

    fn own_hider(&mut self) -> Option<&mut dyn Hider> {
        Some(self)
    }
}

impl<B: Bot> Hider for EmbeddedBot<B> {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        self.answers_told = None;
        self.has_just_placed = true;
        self.ask(&[], rng, B::place)
    }
}
