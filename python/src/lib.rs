//! The native half of the Python package. It only converts: every rule is the library's.

mod arguments;
mod background;
mod cells;
mod dealer;
mod environment;
mod errors;
mod frames;
mod game;
mod odds;
mod players;
mod runs;
mod settings;

use pyo3::prelude::*;

#[pymodule]
mod core {
    use std::ffi::OsString;

    use battleship_lab::{Catalog, cli};
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::arguments::GameRules;
    #[pymodule_export]
    use super::dealer::FleetDealer;
    #[pymodule_export]
    use super::environment::Boards;
    #[pymodule_export]
    use super::game::SoloGame;
    #[pymodule_export]
    use super::odds::{dataset, odds};
    #[pymodule_export]
    use super::runs::{advise, experiment, exploit, review, solve, tournament};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and returns its exit code.
    #[pyfunction]
    fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| cli::run(Catalog::default(), arguments))
    }
}
