//! An experiment as a job for the runner. Its unit of work is one fleet, played by every strategy.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::pilot;
use crate::board::Rules;
use crate::cpu;
use crate::files::log::{LUCK_COLUMNS, LogSettings, LogWriter, Score};
use crate::files::log_rows::Rows;
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, Player, Trials};
use crate::report::{Identity, MAX_GAMES, Report, RulesRecord, Run, Stop};
use crate::run::fleets::Order;
use crate::run::job::{Batch, Units};
use crate::run::{Fatal, Job, stopping};
use crate::stats::luck::{self, SurpriseCounter, Weights};
use crate::stats::{ScoreTally, Tally};
use crate::strategy::{Batched, StrategyError};
use crate::text::is_spelling_of;

/// Everything that decides an experiment's games, and what is kept of them.
pub(crate) struct ExperimentJob {
    pub dealer: Dealer,
    pub order: Order,
    pub entrants: Vec<Entrant>,
    pub details: bool,
    /// The placer of the fleets, if the luck is to be taken out.
    pub luck: Option<Placer>,
    /// If true, a failed game is scored. If false, it ends the run.
    pub keep_going: bool,
    pub log: Option<LogSettings>,
}

/// When an experiment stops.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Goal {
    pub games: Option<u64>,
    pub precision: Option<f64>,
    pub decide: Option<f64>,
}

impl Goal {
    pub fn may_stop_early(self) -> bool {
        self.precision.is_some() || self.decide.is_some()
    }
}

#[derive(Default)]
pub(crate) struct Preparation {
    trials: Trials,
    /// Each entrant's weights, if the luck is taken out.
    weights: Vec<Weights>,
}

/// What a batch of games adds to the tally.
pub(crate) struct GameResults {
    scores: Vec<ScoreTally>,
    /// Each game's shots by strategy, if there are several. A histogram for each pair of strategies
    /// would take far more memory.
    shots: Vec<u16>,
    /// Each game's adjusted shots by strategy, if the luck is taken out.
    adjusted: Vec<i64>,
}

impl ExperimentJob {
    fn rules(&self) -> &Rules {
        self.dealer.rules()
    }

    fn is_batched(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.config.entry.batched.is_some())
    }

    fn blank_tally(&self) -> Tally {
        Tally::new(self.entrants.len(), self.rules().area(), self.details, self.luck.is_some())
    }

    /// The result document before any game is played.
    pub(super) fn blank_report(&self, goal: Goal, shard: Option<[u64; 2]>) -> Report {
        let fleets = self.dealer.fleets();
        let run = Run {
            precision: goal.precision,
            decide: goal.decide,
            boards: fleets.hash(),
            shuffled: self.order.is_shuffled(),
            ..Run::new(goal.games, shard)
        };
        let strategies =
            self.entrants.iter().map(|entrant| Identity::from(&entrant.config)).collect();
        Report::blank(
            self.rules(),
            fleets.name(),
            fleets.revision(),
            self.dealer.seed(),
            run,
            strategies,
            &self.blank_tally(),
        )
    }
}

impl Units for ExperimentJob {
    type Preparation = Preparation;
    type Results = GameResults;

    fn bots_at_once(&self) -> usize {
        self.entrants.iter().filter(|entrant| entrant.config.is_bot).count()
    }

    fn prepare(&self, games: Option<u64>, threads: usize) -> Preparation {
        let games = games.unwrap_or(MAX_GAMES);
        let mut preparation = Preparation::default();
        if self.keep_going {
            preparation.trials = Trials::hold(&self.entrants, games, threads);
        }
        if let Some(placer) = self.luck {
            let trials = &preparation.trials;
            let fit = || pilot::weights(&self.entrants, trials, &self.dealer, placer, games);
            preparation.weights = cpu::on_threads(threads, fit);
        }
        preparation
    }

    fn worker<'a>(
        &'a self,
        preparation: &'a Preparation,
        threads: usize,
    ) -> impl FnMut(Range<u64>, &AtomicBool) -> Batch<GameResults> {
        let names = self.entrants.iter().map(Entrant::name);
        let mut worker = Worker {
            job: self,
            players: preparation.trials.players(&self.entrants, threads),
            weights: &preparation.weights,
            surprises: self.luck.map(|placer| luck::surprise_counter(self.rules(), placer)),
            log: self.log.as_ref().map(|log| LogWriter::new(log, self.rules(), names)),
        };
        move |games, stop| worker.play(games, stop)
    }

    fn fixed_batch(&self) -> Option<u64> {
        self.is_batched().then_some(Batched::GAMES_AT_ONCE)
    }

    fn least_bytes(&self) -> usize {
        let lists = if self.details { 5 } else { 1 };
        self.entrants.len() * lists * self.rules().area() * size_of::<u64>()
    }

    fn bytes(results: &GameResults) -> usize {
        size_of_val(&results.shots[..]) + size_of_val(&results.adjusted[..])
    }
}

impl Job for ExperimentJob {
    type Document = Report;

    fn games_in(&self, games: Range<u64>) -> u64 {
        games.end - games.start
    }

    fn add(tally: &mut Tally, results: &GameResults) {
        tally.add(&results.scores, &results.shots, &results.adjusted);
    }

    fn stop(&self, run: &Run, tally: &Tally) -> Option<Stop> {
        stopping::check(run, tally, RulesRecord::from(self.rules()).water_cells())
    }

    fn log_header(&self) -> Option<String> {
        Some(self.log.as_ref()?.header(if self.luck.is_some() { LUCK_COLUMNS } else { "" }))
    }

    fn is_log_of(&self, mut rows: Rows<'_>, report: &Report) -> bool {
        let mut totals = vec![0.0; report.results.len()];
        let rules = self.rules().settings();
        for unit in report.run.played.iter().flat_map(|&[first, end]| first..end) {
            let game = self.order.game(unit);
            let layout = self.dealer.layout(game).to_string();
            for (result, total) in report.results.iter().zip(&mut totals) {
                let Some(Ok(row)) = rows.next() else { return false };
                let is_ours = row.game == game && row.rules == rules && row.layout == layout;
                if !is_ours || !is_spelling_of(&row.strategy, result.name()) {
                    return false;
                }
                *total += row.shots.unwrap_or(0.0);
            }
        }
        let expected = report.results.iter().map(|result| result.total_shots as f64);
        rows.next().is_none() && expected.eq(totals)
    }
}

/// One thread's players.
struct Worker<'a> {
    job: &'a ExperimentJob,
    players: Vec<Player>,
    weights: &'a [Weights],
    surprises: Option<Box<dyn SurpriseCounter>>,
    log: Option<LogWriter>,
}

impl Worker<'_> {
    fn play(&mut self, units: Range<u64>, stop: &AtomicBool) -> Batch<GameResults> {
        let job = self.job;
        let scores = vec![ScoreTally::new(job.rules().area(), job.details); self.players.len()];
        let results = GameResults { scores, shots: Vec::new(), adjusted: Vec::new() };
        let mut batch = Batch::starting_at(units.start, results, job.log.as_ref());
        if job.is_batched() {
            let numbers: Vec<u64> = units.clone().map(|unit| job.order.game(unit)).collect();
            for player in &mut self.players {
                player.play_ahead(&job.dealer, &numbers, 0);
            }
        }
        cpu::fastest(
            #[inline(always)]
            || {
                for unit in units {
                    let number = job.order.game(unit);
                    if stop.load(Ordering::Relaxed) || !self.play_game(number, &mut batch) {
                        break;
                    }
                    self.record(number, &mut batch);
                    batch.units.end = unit + 1;
                }
            },
        );
        batch
    }

    /// Lets every player play one fleet. Returns false if an error ends the run.
    #[inline(always)]
    fn play_game(&mut self, number: u64, batch: &mut Batch<GameResults>) -> bool {
        let seed = self.job.dealer.seed();
        self.job.dealer.fleets().with(
            seed,
            number,
            #[inline(always)]
            |ships| {
                for player in &mut self.players {
                    player.play_solo(ships, seed, number);
                    if let Some(error) = player.error()
                        && (!self.job.keep_going || error.failure().is_none())
                    {
                        batch.note_crash(player);
                        batch.fatal = player.game_error(number).map(Fatal::Game);
                        return false;
                    }
                }
                true
            },
        )
    }

    #[inline(always)]
    fn record(&mut self, number: u64, batch: &mut Batch<GameResults>) {
        for (index, player) in self.players.iter().enumerate() {
            let game = player.game();
            let shots = player.score();
            let error = player.error();
            if let Some(failure) = error.and_then(StrategyError::failure) {
                batch.note_failure(player, number);
                let scores = &mut batch.results.scores[index];
                scores.failures.record(failure);
                scores.given_up += u64::from(player.given_up_at().is_some());
            }
            let scores = &mut batch.results.scores[index];
            scores.record(number, shots);
            if self.players.len() > 1 {
                batch.results.shots.push(shots as u16);
            }
            if let Some(details) = &mut scores.details {
                details.record(game.observation());
            }
            let mut adjusted = None;
            if let Some(surprises) = &mut self.surprises {
                adjusted = Some(self.weights[index].adjusted(shots, surprises.terms(game.board())));
                batch.results.adjusted.extend(adjusted);
            }
            if let Some((log, spool)) = self.log.as_ref().zip(batch.log.as_mut()) {
                let score = Score { shots, adjusted, error, duel: None };
                log.write(spool, number, index, game.board(), score);
            }
        }
    }
}
