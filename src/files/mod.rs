//! The file formats: boards, positions and logs. The format of results is in `report`.

mod boards;
mod grid;
mod input;
mod layout_list;
mod lock;
pub(crate) mod log;
mod log_columns;
mod log_game;
mod log_reader;
pub(crate) mod log_rows;
mod position;
mod role;
mod tokens;
mod unused;

pub(crate) use boards::{BoardsRead, read_boards};
pub(crate) use grid::ShotMarks;
pub(crate) use input::{BadInput, BadLine, TextError, name_of, read_text, read_text_from};
pub(crate) use layout_list::LayoutList;
pub(crate) use lock::{LockedFile, is_same_file, replace_file, resolved, with_suffix};
pub(crate) use log_game::{PlayedGame, UNFINISHED};
pub(crate) use log_reader::{LogReader, PLAYERS, Wanted};
pub use position::ReadError;
pub(crate) use position::{Reading, add_shot, read_position, read_shots};
