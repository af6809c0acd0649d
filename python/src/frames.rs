//! Positions as the arrays that an agent sees. The frame of an empty board is all zeros.

use std::ops::Range;
use std::str::FromStr;

use battleship_lab::{Answer, Observation, Rules, Shot};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::cells::{area, index};

/// What a frame holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// A plane each for misses, hits and sinkings.
    #[default]
    Planes,
    /// Those, and a plane with each shot's number.
    Ordered,
    /// The three marks of the last answer, without its cell.
    Last,
}

impl FromStr for Form {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "planes" => Ok(Self::Planes),
            "ordered" => Ok(Self::Ordered),
            "last" => Ok(Self::Last),
            _ => Err(format!("observation must be 'planes', 'ordered' or 'last', not '{name}'")),
        }
    }
}

#[derive(Clone)]
enum Values {
    Narrow(Vec<u8>),
    /// For shots' numbers beyond 255.
    Wide(Vec<u16>),
}

/// A frame for each of several positions.
#[derive(Clone)]
pub struct Frames {
    rules: Rules,
    pub form: Form,
    /// The shape of one frame, and the number of values in it.
    shape: Vec<usize>,
    size: usize,
    rows: usize,
    values: Values,
}

impl Frames {
    /// This many frames of the empty board.
    pub fn new(rules: &Rules, form: Form, rows: usize) -> Self {
        let shape = match form {
            Form::Planes => vec![3, rules.height(), rules.width()],
            Form::Ordered => vec![4, rules.height(), rules.width()],
            Form::Last => vec![3],
        };
        let size = shape.iter().product();
        let values = if form == Form::Ordered && area(rules) > u8::MAX.into() {
            Values::Wide(vec![0; rows * size])
        } else {
            Values::Narrow(vec![0; rows * size])
        };
        Self { rules: rules.clone(), form, shape, size, rows, values }
    }

    /// Adds the frame of a position.
    pub fn push(&mut self, seen: &Observation) {
        self.rows += 1;
        match &mut self.values {
            Values::Narrow(values) => values.resize(self.rows * self.size, 0),
            Values::Wide(values) => values.resize(self.rows * self.size, 0),
        }
        for (number, &shot) in (1..).zip(seen.shots()) {
            self.record(self.rows - 1, shot, number);
        }
    }

    /// Marks the shot of this number, from 1. A mark is the ship's length where the answer tells it,
    /// and otherwise 1.
    #[inline]
    pub fn record(&mut self, row: usize, shot: Shot, number: usize) {
        let answer = shot.answer();
        let (plane, at) = match self.form {
            Form::Last => (1, 0),
            _ => (area(&self.rules), index(&self.rules, shot.cell())),
        };
        match self.form {
            Form::Planes => {}
            Form::Ordered => self.set(row, 3 * plane + at, number),
            Form::Last => self.clear(row),
        }
        let mark = if let Answer::HitLength(length) = answer { length.into() } else { 1 };
        self.set(row, usize::from(answer.is_hit()) * plane + at, mark);
        if answer.is_sunk() {
            self.set(row, 2 * plane + at, answer.sunk_length().unwrap_or(1));
        }
        if let Answer::SunkShip(ship) = answer
            && self.form != Form::Last
        {
            for cell in ship.cells() {
                self.set(row, 2 * plane + index(&self.rules, cell), ship.length());
            }
        }
    }

    #[inline]
    fn set(&mut self, row: usize, at: usize, value: usize) {
        match &mut self.values {
            Values::Narrow(values) => values[row * self.size + at] = value as u8,
            Values::Wide(values) => values[row * self.size + at] = value as u16,
        }
    }

    pub fn clear(&mut self, row: usize) {
        match &mut self.values {
            Values::Narrow(values) => values[row * self.size..][..self.size].fill(0),
            Values::Wide(values) => values[row * self.size..][..self.size].fill(0),
        }
    }

    /// A copy of the first frame, so that a later step never changes an array that Python holds.
    pub fn first<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.copy(py, 0..self.size, &self.shape)
    }

    /// A copy of every frame.
    pub fn all<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.copy(py, 0..self.rows * self.size, &self.whole_shape())
    }

    /// Every frame, with no copy made.
    pub fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let shape = self.whole_shape();
        Ok(match self.values {
            Values::Narrow(values) => PyArray1::from_vec(py, values).reshape(shape)?.into_any(),
            Values::Wide(values) => PyArray1::from_vec(py, values).reshape(shape)?.into_any(),
        })
    }

    fn whole_shape(&self) -> Vec<usize> {
        [&[self.rows], &self.shape[..]].concat()
    }

    fn copy<'py>(
        &self,
        py: Python<'py>,
        part: Range<usize>,
        shape: &[usize],
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(match &self.values {
            Values::Narrow(values) => {
                PyArray1::from_slice(py, &values[part]).reshape(shape)?.into_any()
            }
            Values::Wide(values) => {
                PyArray1::from_slice(py, &values[part]).reshape(shape)?.into_any()
            }
        })
    }
}
