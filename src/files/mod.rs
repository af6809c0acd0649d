//! Reading the files that people write: positions and boards.

mod boards;
mod decode;
mod position;

pub(crate) use boards::read_boards;
pub(crate) use decode::{name_of, read_text};
pub(crate) use position::{add_shot, read_position, read_shots};
