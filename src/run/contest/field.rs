//! Who plays in a contest: turns each thing in its folder into an entrant, or says why it is none.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::names::{self, Claim};
use super::state::State;
use crate::bot::{self, BotSettings, Submission, Timeouts};
use crate::cpu::on_threads;
use crate::fleet::Placer;
use crate::game::{Entrant, OWN, Resolver, Trials, placer_in_contest};
use crate::report::{Schedule, ScheduleError};
use crate::run::{FileWarning, RunError};
use crate::strategy::StrategyError;
use crate::text::sha256;

pub(crate) struct Field {
    /// In the order of their names.
    pub entrants: Vec<Entrant>,
    /// For each entrant.
    pub origins: Vec<Origin>,
    /// In the order of their names.
    pub rejections: Vec<Rejection>,
    /// For each entry that wanted a name which another has, that name and its own.
    pub renamings: Vec<[String; 2]>,
    pub(super) trials: Trials,
    pub(super) timeouts: Timeouts,
    pub(super) state: State,
}

/// Where an entrant came from.
pub(crate) struct Origin {
    /// It changes whenever the entrant does, and no two entrants have the same.
    pub(super) digest: String,
    /// A house entrant has none.
    pub entry: Option<(PathBuf, Submission)>,
}

pub(crate) struct Rejection {
    pub name: String,
    pub error: StrategyError,
    /// False for what is nobody's entry, such as a README.
    pub has_author: bool,
}

/// The entrants that the host adds. If the entries hide their own ships, these hide at random.
pub(super) fn house_entrants(
    resolver: &Resolver<'_>,
    texts: &[String],
    placer: &str,
) -> Result<Vec<Entrant>, StrategyError> {
    let placer = if placer.eq_ignore_ascii_case(OWN) { Placer::Uniform.name() } else { placer };
    // Rules or a placer that nobody could play with are the host's mistake, and no entry's.
    resolver.entrants(&["random".into()], placer)?;
    let list: Vec<_> = texts.iter().map(|text| text.as_str().into()).collect();
    resolver.entrants(&list, placer)
}

impl Field {
    pub(super) fn build(
        resolver: &Resolver<'_>,
        paths: &[PathBuf],
        house: Vec<Entrant>,
        placer: &str,
        state: State,
        threads: usize,
    ) -> Result<Self, RunError> {
        let read: Vec<_> = paths.iter().map(|path| read_entry(path)).collect();
        if house.len() + read.iter().flatten().count() > Schedule::MAX_ENTRANTS {
            return Err(ScheduleError::ManyEntrants.into());
        }
        let claims: Vec<_> = paths
            .iter()
            .zip(&read)
            .map(|(path, read)| Claim::new(path, read.as_ref().ok()))
            .collect();
        let names = names::settle(house.iter().map(Entrant::name), &claims);
        let mut origins = Vec::new();
        for entrant in &house {
            let config = &entrant.config;
            let files = config.is_bot.then(|| bot::digest(&config.strategy)).transpose()?;
            origins.push(Origin {
                digest: sha256(&(&config.name, &config.strategy, files)),
                entry: None,
            });
        }
        let cache = state.builds();
        let build = |read: Result<Submission, StrategyError>| {
            let submission = read?;
            Ok((submission.build(&resolver.bots, Some(&cache))?, submission))
        };
        let built: Vec<Result<_, StrategyError>> =
            on_threads(threads, || read.into_par_iter().with_max_len(1).map(build).collect());

        let mut entrants = house;
        let mut rejections = Vec::new();
        for ((path, name), built) in paths.iter().zip(&names).zip(built) {
            let file = names::file_name(path);
            let entered = built.and_then(|(built, submission)| {
                let placer = placer_in_contest(&submission, placer);
                Ok((resolver.submission(&file, built, placer, &entrants)?, submission))
            });
            match entered {
                Ok((mut entrant, submission)) => {
                    entrant.config.name = name.clone();
                    entrants.push(entrant);
                    let digest = sha256(&(file, submission.digest()));
                    origins.push(Origin { digest, entry: Some((path.clone(), submission)) });
                }
                Err(error) => {
                    let has_author = !bot::is_never_an_entry(&file);
                    rejections.push(Rejection { name: name.clone(), error, has_author });
                }
            }
        }
        let mut sorted: Vec<_> = entrants.into_iter().zip(origins).collect();
        sorted.sort_by(|(one, _), (other, _)| one.name().cmp(other.name()));
        let (entrants, origins) = sorted.into_iter().unzip();
        let renamings = claims.into_iter().zip(names).map(|(claim, name)| [claim.name, name]);
        Ok(Self {
            entrants,
            origins,
            rejections,
            renamings: renamings.filter(|[wanted, given]| wanted != given).collect(),
            trials: Trials::default(),
            timeouts: resolver.bots.timeouts.clone(),
            state,
        })
    }

    /// Every run tries every bot, since the host may have repaired what a bot failed for. A bot that
    /// crashed for want of a working program is rejected, and so is not scored.
    pub(super) fn hold_trials(&mut self, bots: &BotSettings, threads: usize) {
        self.trials = Trials::hold(&self.entrants, u64::MAX, threads);
        for index in (0..self.entrants.len()).rev() {
            if let Some(error) = self.trials.error_of(index)
                && let Some((_, submission)) = &self.origins[index].entry
                && let Some(error) = submission.excuse(error, bots)
            {
                let name = self.entrants.remove(index).name().into();
                self.origins.remove(index);
                self.trials.remove(index);
                self.rejections.push(Rejection { name, error, has_author: true });
            }
        }
        self.rejections.sort_by(|one, other| one.name.cmp(&other.name));
    }

    /// A warning, if the results are on a file system that has no locks.
    pub fn lock_warning(&self) -> Option<FileWarning> {
        FileWarning::if_unlocked(&self.state.lock)
    }
}

fn read_entry(path: &Path) -> Result<Submission, StrategyError> {
    if bot::is_never_an_entry(&names::file_name(path)) {
        return Err(StrategyError::new("it is not an entry, by its name; if it is one, rename it"));
    }
    // A student's link could lead to a neighbour's entry, or to the seed.
    if path.is_symlink() {
        return Err(StrategyError::new(
            "it is a link, and links are not followed; put a copy here",
        ));
    }
    Submission::read(path)
}
