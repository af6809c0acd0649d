//! The keywords that several calls share, as the library's settings.

use std::path::PathBuf;
use std::time::Duration;

use battleship_lab::{BotSettings, FleetSource, Placer, Rules, RunFiles};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::{Keywords, value_error};
use crate::cells::read_layout;
use crate::frames::Form;

const PATH: &str = "a file's path";
const BOARDS: &str = "a file's path, a list of layouts, or an array of shape (n, height, width)";

impl Keywords<'_> {
    pub fn seed(&self) -> PyResult<u64> {
        Ok(self.whole("seed")?.unwrap_or(0))
    }

    pub fn threads(&self) -> PyResult<usize> {
        Ok(self.get("threads", "a whole number from 0 to 1024")?.unwrap_or(0))
    }

    pub fn form(&self) -> PyResult<Form> {
        Ok(self.parsed("observation")?.unwrap_or_default())
    }

    /// Each list's name and values.
    pub fn parameter_lists(&self) -> PyResult<Vec<(String, Vec<String>)>> {
        const WANTED: &str = "a dict of lists, such as {'step': [2, 3]}";
        let mut lists = Vec::new();
        let given: Option<Bound<'_, pyo3::types::PyDict>> = self.get("parameter_list", WANTED)?;
        for (name, values) in given.iter().flatten() {
            let items = values.try_iter().ok().filter(|_| !values.is_instance_of::<PyString>());
            let items =
                items.ok_or_else(|| value_error(format!("parameter_list must be {WANTED}")))?;
            let texts: PyResult<_> = items.map(|value| Ok(value?.to_string())).collect();
            lists.push((name.to_string(), texts?));
        }
        Ok(lists)
    }

    pub fn files(&self) -> PyResult<RunFiles> {
        let mut files = RunFiles::default();
        files.log = self.get("log", PATH)?;
        files.output = self.get("output", PATH)?;
        files.resume = self.flag("resume")?;
        files.shard = self.get("shard", "a part and the number of parts, such as (1, 8)")?;
        Ok(files)
    }

    pub fn bots(&self) -> PyResult<BotSettings> {
        let bots = BotSettings::default()
            .with_times(
                self.time("move_timeout")?,
                self.time("start_timeout")?,
                self.time("game_time")?,
            )
            .map_err(value_error)?;
        let memory: Option<Bound<'_, PyAny>> = self.get("memory", "a size")?;
        let memory = memory.map(|size| size.to_string());
        match (self.get("sandbox", "True or False")?, &memory) {
            (Some(false), Some(_)) => {
                Err(value_error("memory needs the sandbox; drop it or sandbox=False"))
            }
            (None | Some(false), None) => Ok(bots),
            _ => bots.with_sandbox(memory.as_deref()).map_err(value_error),
        }
    }

    fn time(&self, name: &str) -> PyResult<Option<Duration>> {
        let Some(seconds) = self.get::<f64>(name, "a number of seconds")? else { return Ok(None) };
        let refuse =
            |_| value_error(format!("{name} must be a positive number of seconds, not {seconds}"));
        Duration::try_from_secs_f64(seconds).map(Some).map_err(refuse)
    }

    pub fn fleets(&self, rules: &Rules) -> PyResult<FleetSource> {
        let placer: Placer = self.parsed("placer")?.unwrap_or_default();
        let is_exhaustive = self.flag("exhaustive")?;
        let boards: Option<Bound<'_, PyAny>> = self.get("boards", BOARDS)?;
        let path: Option<PathBuf> = boards.as_ref().and_then(|boards| boards.extract().ok());
        let count_from = self.get("count_from", "0 or 1")?;
        let turn = self.flag("turn")?;
        let sources = [placer != Placer::Uniform, is_exhaustive, boards.is_some()];
        if sources.into_iter().filter(|&is_given| is_given).count() > 1 {
            return Err(value_error(
                "placer, boards and exhaustive each choose the fleets; give one",
            ));
        }
        if (turn && boards.is_none()) || (count_from.is_some() && path.is_none()) {
            return Err(value_error(
                "turn is for boards, and count_from for a file of them; give boards too",
            ));
        }
        Ok(match (path, boards) {
            (Some(path), _) => FleetSource::File { path, count_from, turn },
            (None, Some(boards)) => {
                let list = boards
                    .try_iter()
                    .map_err(|_| value_error(format!("boards must be {BOARDS}")))?;
                let mut layouts = Vec::new();
                for (index, board) in list.enumerate() {
                    let py = boards.py();
                    py.check_signals()?;
                    let refuse =
                        |error: PyErr| value_error(format!("boards[{index}]: {}", error.value(py)));
                    layouts.push(read_layout(rules, &board?).map_err(refuse)?);
                }
                FleetSource::List { layouts, turn }
            }
            (None, None) if is_exhaustive => FleetSource::Exhaustive,
            (None, None) => FleetSource::Placer(placer),
        })
    }
}
