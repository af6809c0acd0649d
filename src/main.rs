//! The `battleship` program.

use std::process::ExitCode;

use battleship_lab::{Catalog, cli};

fn main() -> ExitCode {
    cli::main(Catalog::default())
}
