//! The file formats, each with its reader beside its writer. Results have theirs in `report`.

mod boards;
mod decode;
mod error;
mod lock;
pub(crate) mod log;
mod position;

pub(crate) use boards::{LayoutList, read_boards};
use decode::whole_number;
pub(crate) use decode::{TextError, name_of, read_text, read_text_from};
pub(crate) use error::{BadInput, BadLine};
pub(crate) use lock::{HeldFile, is_same_file, with_suffix};
pub use position::ReadError;
pub(crate) use position::{add_shot, read_position, read_shots};
