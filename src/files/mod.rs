//! The file formats, each with its reader beside its writer. Results have theirs in `report`.

mod boards;
mod decode;
mod error;
mod held;
mod lock;
pub(crate) mod log;
mod odds;
mod position;
mod position_grid;

pub(crate) use boards::{LayoutList, read_boards};
use decode::whole_number;
pub(crate) use decode::{TextError, name_of, read_text, read_text_from};
pub(crate) use error::{BadInput, BadLine};
pub(crate) use held::{HeldFile, is_same_file, with_suffix};
pub use odds::ReadError;
pub(crate) use position::{add_shot, read_position, read_shots};
