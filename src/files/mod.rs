//! Reading the files that people write: positions and boards.

mod boards;
mod decode;
mod held;
pub(crate) mod log;
mod position;

pub(crate) use boards::read_boards;
pub(crate) use decode::{name_of, read_text, read_text_from};
pub(crate) use held::{HeldFile, is_same_file, with_suffix};
pub(crate) use position::{add_shot, read_position, read_shots};
