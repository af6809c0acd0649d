//! The quick, inexact view of a position: one reading of its sinkings, and placement counts.

mod afloat;
mod chart;
mod counts;
mod lines;
mod reader;
mod rereading;
mod tables;

pub(crate) use chart::Chart;
pub(crate) use counts::Density;
pub(crate) use reader::Reader;
