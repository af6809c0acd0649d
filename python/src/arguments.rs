//! Python's arguments as the library's types. Whatever is wrong with one is a `ValueError`.

use std::fmt::Display;
use std::str::FromStr;

use battleship_lab::{Notation, Rules};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

const RULE_KEYWORDS: [&str; 7] =
    ["rules", "size", "fleet", "touch", "announce", "letters", "first_number"];

pub fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// Keyword arguments. One that is `None` counts as not given.
#[derive(FromPyObject)]
pub struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    /// `wanted` completes the sentence "NAME must be ...".
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str, wanted: &str) -> PyResult<Option<T>> {
        match self.0.get_item(name)? {
            Some(value) if !value.is_none() => extract(&value, name, wanted).map(Some),
            _ => Ok(None),
        }
    }

    pub fn whole(&self, name: &str) -> PyResult<Option<u64>> {
        self.get(name, WHOLE)
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.get(name, FLAG)?.unwrap_or(false))
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        let text: Option<String> = self.get(name, "a string")?;
        text.map(|text| text.parse().map_err(value_error)).transpose()
    }

    fn notation(&self) -> PyResult<Notation> {
        let notation = match self.get::<String>("letters", "a string")?.as_deref() {
            None | Some("rows") => Notation::default(),
            Some("columns") => Notation::default().with_lettered_columns(true),
            Some(other) => {
                return Err(value_error(format!(
                    "letters must be 'rows' or 'columns', not {other:?}"
                )));
            }
        };
        match self.get::<u8>("first_number", "1 or 0")? {
            None => Ok(notation),
            Some(first @ (0 | 1)) => Ok(notation.with_numbers_from_zero(first == 0)),
            Some(other) => Err(value_error(format!("first_number must be 1 or 0, not {other}"))),
        }
    }
}

const FLAG: &str = "True or False";
pub const POSITION: &str = "a string such as 'E5=miss F6=hit'";
pub const WHOLE: &str = "a whole number from 0 to 2**64 - 1";

pub fn extract<'py, T: FromPyObjectOwned<'py>>(
    value: &Bound<'py, PyAny>,
    name: &str,
    wanted: &str,
) -> PyResult<T> {
    value
        .extract()
        .map_err(|_| value_error(format!("{name} must be {wanted}, not {}", describe(value))))
}

/// A wrong value in a few words.
pub fn describe(value: &Bound<'_, PyAny>) -> String {
    match (value.getattr("dtype"), value.getattr("shape")) {
        (Ok(dtype), Ok(shape)) if shape.len().is_ok_and(|axes| axes > 0) => {
            format!("an array of {dtype} with shape {shape}")
        }
        _ => format!("{value:?}").chars().take(60).collect(),
    }
}

/// The error for a position. Its text does not hold the rules, so those are easily forgotten.
pub fn position_error(error: impl Display, rules: &Rules) -> PyErr {
    let reminder =
        ". The rules are the classic ones, unless given as keywords such as **game.rules";
    value_error(format!("{error}{}", if *rules == Rules::default() { reminder } else { "" }))
}

#[derive(FromPyObject)]
enum Size {
    Square(usize),
    Sides([usize; 2]),
    Written(String),
}

const SIZE: &str = "a number, (width, height) or a string such as '12x8'";

impl Size {
    fn sides(self) -> PyResult<[usize; 2]> {
        match self {
            Self::Square(side) => Ok([side, side]),
            Self::Sides(sides) => Ok(sides),
            Self::Written(text) => {
                let (width, height) = text.split_once('x').unwrap_or((&text, &text));
                match (width.parse(), height.parse()) {
                    (Ok(width), Ok(height)) => Ok([width, height]),
                    _ => Err(value_error(format!("size must be {SIZE}, not {text:?}"))),
                }
            }
        }
    }
}

/// The rules that some keywords give.
#[pyclass(frozen, name = "Rules", module = "battleship_lab_native.core")]
pub struct GameRules(pub Rules);

#[pymethods]
impl GameRules {
    #[new]
    #[pyo3(signature = (**keywords))]
    fn new<'py>(py: Python<'py>, keywords: Option<Bound<'py, PyDict>>) -> PyResult<Self> {
        let keywords = keywords.unwrap_or_else(|| PyDict::new(py));
        for name in keywords.keys() {
            if !RULE_KEYWORDS.contains(&name.to_string().as_str()) {
                let known = RULE_KEYWORDS.join(", ");
                return Err(value_error(format!(
                    "there is no keyword {name:?} here; help() lists this call's own, and those for \
                     rules are {known}"
                )));
            }
        }
        let keywords = Keywords(keywords);
        let preset: Rules = keywords.parsed("rules")?.unwrap_or_default();
        let size = keywords.get("size", SIZE)?.map(Size::sides).transpose()?;
        let [width, height] = size.unwrap_or([preset.width(), preset.height()]);
        let fleet: Option<Vec<usize>> =
            keywords.get("fleet", "a list of lengths, such as [3, 2]")?;
        let rules = Rules::new(width, height, fleet.as_deref().unwrap_or(preset.fleet()))
            .map_err(|error| value_error(format!("{error}; change size or fleet")))?
            .with_touch(keywords.get("touch", FLAG)?.unwrap_or(preset.touch()))
            .with_announce(keywords.parsed("announce")?.unwrap_or(preset.announce()))
            .with_notation(keywords.notation()?);
        Ok(Self(rules))
    }

    /// The keywords that give these rules.
    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let keywords = PyDict::new(py);
        keywords.set_item("size", (self.0.width(), self.0.height()))?;
        keywords.set_item("fleet", PyTuple::new(py, self.0.fleet())?)?;
        keywords.set_item("touch", self.0.touch())?;
        keywords.set_item("announce", self.0.announce().to_string())?;
        if self.0.notation().has_lettered_columns() {
            keywords.set_item("letters", "columns")?;
        }
        if self.0.notation().first_number() == 0 {
            keywords.set_item("first_number", 0)?;
        }
        Ok(keywords)
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        Ok((PyTuple::empty(py), self.keywords(py)?))
    }

    #[getter]
    fn width(&self) -> usize {
        self.0.width()
    }

    #[getter]
    fn height(&self) -> usize {
        self.0.height()
    }

    /// The length of the longest ship.
    #[getter]
    fn longest(&self) -> usize {
        self.0.fleet()[0]
    }
}
