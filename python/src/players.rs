//! Python's functions and objects as strategies and placers.

use std::sync::Arc;

use battleship_lab::{
    Bot, Catalog, Cell, Debrief, Entry, Hider, Layout, Observation, Rng, Rules, Shot, StrategyError,
};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arguments::value_error;
use crate::background::Caller;
use crate::cells::{self, GivenCell};
use crate::frames::{Form, Frames};

/// The strategies of a call, as `_players.py` has sorted them. Each Python object has a name in the
/// catalog.
#[derive(FromPyObject)]
pub struct Roster {
    /// Each strategy's label, which may be empty, and its text.
    pub strategies: Vec<(String, String)>,
    /// Each takes observations and games' numbers, and returns a flat array of 64-bit integers.
    policies: Vec<(String, Py<PyAny>)>,
    /// Each makes an object that shoots.
    bots: Vec<(String, Py<PyAny>)>,
    /// Each makes an object that places.
    placers: Vec<(String, Py<PyAny>)>,
}

impl Roster {
    /// The first strategy, as the command line writes it.
    pub fn first(&self) -> Option<String> {
        let (label, text) = self.strategies.first()?;
        let is_plain = !label.is_empty() && !label.contains([':', '=']);
        Some(if is_plain { format!("{label}={text}") } else { text.clone() })
    }

    /// The built-in catalog, to which it hands over its objects.
    pub fn take_catalog(&mut self, form: Form, caller: &Arc<Caller>) -> Catalog {
        let shared =
            |callable| Callable { callable: Arc::new(callable), caller: Arc::clone(caller) };
        let mut catalog = Catalog::default();
        for (name, policy) in self.policies.drain(..) {
            let policy = shared(policy);
            let shoot =
                move |positions: &[&Observation], games: &[u64]| policy.ask(positions, games, form);
            catalog =
                catalog.with(Entry::batched_by_game(&name, "A Python policy", shoot).revision(0));
        }
        for (name, factory) in self.bots.drain(..) {
            let factory = shared(factory);
            let make = move |rules: &Rules| Ok(Object::new(&factory, rules));
            catalog = catalog.with(Entry::embedded(&name, "A Python class", make));
        }
        for (name, factory) in self.placers.drain(..) {
            let factory = shared(factory);
            catalog = catalog.with_placer(&name, move |rules| Ok(Object::new(&factory, rules)));
        }
        catalog
    }
}

#[derive(Clone)]
struct Callable {
    callable: Arc<Py<PyAny>>,
    caller: Arc<Caller>,
}

impl Callable {
    /// Calls it as a policy.
    fn ask(
        &self,
        positions: &[&Observation],
        games: &[u64],
        form: Form,
    ) -> Result<Vec<Cell>, StrategyError> {
        let rules = positions[0].rules().clone();
        let mut frames = Frames::new(&rules, form, 0);
        for seen in positions {
            frames.push(seen);
        }
        let games = Vec::from_iter(games.iter().map(|&game| game as i64));
        let policy = Arc::clone(&self.callable);
        self.caller.call(move |py| {
            let arguments = (frames.into_array(py)?, PyArray1::from_vec(py, games));
            let actions: PyReadonlyArray1<'_, i64> = policy.bind(py).call1(arguments)?.extract()?;
            let cell = |&action: &i64| cells::cell(&rules, action, "each of a policy's actions");
            actions.as_array().iter().map(cell).collect()
        })
    }
}

/// What an object is told.
enum News {
    Start(u64),
    Answer(Shot),
    Finish(Debrief),
}

/// An object of a class such as `Strategy`.
struct Object {
    factory: Callable,
    rules: Rules,
    /// It is made at the first request, so that checking the settings makes none.
    object: Option<Py<PyAny>>,
    /// This goes with the next request, because each trip to the caller's thread is slow.
    news: Vec<News>,
}

impl Object {
    fn new(factory: &Callable, rules: &Rules) -> Self {
        let rules = rules.clone();
        Self { factory: factory.clone(), rules, object: None, news: Vec::new() }
    }

    fn ask<T: Send + 'static>(
        &mut self,
        request: fn(&Bound<'_, PyAny>, &Rules) -> PyResult<T>,
    ) -> Result<T, StrategyError> {
        let factory = Arc::clone(&self.factory.callable);
        let rules = self.rules.clone();
        let object = self.object.take();
        let news = std::mem::take(&mut self.news);
        let (object, reply) = self.factory.caller.call(move |py| {
            let object = object.map_or_else(|| factory.call0(py), Ok)?.into_bound(py);
            for item in news {
                item.tell(&object, &rules)?;
            }
            let reply = request(&object, &rules)?;
            Ok((object.unbind(), reply))
        })?;
        self.object = Some(object);
        Ok(reply)
    }
}

impl News {
    /// An object need not have the methods for what it does not want to know.
    fn tell(self, object: &Bound<'_, PyAny>, rules: &Rules) -> PyResult<()> {
        let name = match self {
            Self::Start(_) => "start",
            Self::Answer(_) => "answer",
            Self::Finish(_) => "finish",
        };
        let Some(method) = object.getattr_opt(name)? else { return Ok(()) };
        match self {
            Self::Start(seed) => method.call1((seed,)),
            Self::Answer(shot) => method
                .call1((cells::index(rules, shot.cell()), rules.notation().write(shot.answer()))),
            Self::Finish(game) => {
                let fleet = cells::grid(object.py(), rules, game.their_fleet())?;
                let shots = game.their_shots().iter().map(|&cell| cells::index(rules, cell));
                method.call1((fleet, Vec::from_iter(shots), game.is_win()))
            }
        }
        .map(drop)
    }
}

/// The error for what a method returned, with the method's name.
fn blame(object: &Bound<'_, PyAny>, method: &str, error: &PyErr) -> PyErr {
    let class = object.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    value_error(format!(
        "{class}.{method}() returned what cannot be used: {}",
        error.value(object.py())
    ))
}

impl Bot for Object {
    fn start(&mut self, seed: u64) -> Result<(), StrategyError> {
        self.news.push(News::Start(seed));
        Ok(())
    }

    fn shoot(&mut self) -> Result<Cell, StrategyError> {
        let shot = self.ask(|object, rules| {
            let shot = object.call_method0("shoot")?;
            cells::read_cell(rules, &shot, "a shot").map_err(|error| blame(object, "shoot", &error))
        })?;
        let index = match shot {
            GivenCell::Named(cell) => return Ok(cell),
            GivenCell::Index(index) => index,
        };
        // An index past the last row gets a name, so that the referee scores it as off the board.
        let width = self.rules.width();
        let named = usize::try_from(index).ok().and_then(|at| Cell::new(at / width, at % width));
        named.ok_or_else(|| {
            StrategyError::new(format!("it fired at the index {index}, which is no cell's"))
        })
    }

    fn answer(&mut self, shot: Shot, is_last: bool) -> Result<(), StrategyError> {
        self.news.push(News::Answer(shot));
        if is_last { self.ask(|_, _| Ok(())) } else { Ok(()) }
    }

    fn place(&mut self) -> Result<Layout, StrategyError> {
        self.ask(|object, rules| {
            let layout = object.call_method0("place")?;
            cells::read_layout(rules, &layout).map_err(|error| blame(object, "place", &error))
        })
    }

    fn finish(&mut self, game: &Debrief) -> Result<(), StrategyError> {
        self.news.push(News::Finish(game.clone()));
        self.ask(|_, _| Ok(()))
    }
}

impl Hider for Object {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        // It has 53 bits, as a bot's seed has.
        Bot::start(self, rng.next_u64() >> 11)?;
        Bot::place(self)
    }

    /// Placers play only in tournaments, which any exception ends.
    fn learn(&mut self, game: &Debrief) {
        let _ = Bot::finish(self, game);
    }
}
