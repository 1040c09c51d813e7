//! Settings by name, between Python's dictionaries and the library's types.

use lamph::metrics::Metric;
use lamph::vectorization::{Summary, TwoParameterLandscape};
use lamph::{
    CodensityLandscape, CompareOptions, Comparison, Filter, InputKind, LoopOptions, Parameters,
    Settings,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString};
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::{Map, Value, json};

use crate::run::OrRaise;

/// Settings by name. Those that are `None` are left to their defaults.
pub(crate) type Named<'py> = Bound<'py, PyDict>;

const WHOLE: &str = "is out of range; give a whole number that is not negative or huge";

/// A whole number that fits `T`, or a `ValueError` that names it.
pub(crate) fn whole<T: TryFrom<u64>>(name: &str, value: &Bound<'_, PyAny>) -> PyResult<T> {
    let number = value.extract::<u64>().ok().and_then(|number| T::try_from(number).ok());
    number.ok_or_else(|| PyValueError::new_err(format!("{name} = {value:?} {WHOLE}")))
}

/// What cannot be converted becomes an empty object, which no setting takes.
fn to_value(object: &Bound<'_, PyAny>) -> Value {
    if let Ok(text) = object.cast::<PyString>() {
        text.to_string_lossy().into()
    } else if let Ok(flag) = object.cast::<PyBool>() {
        flag.is_true().into()
    } else if let Ok(items) = object.cast::<PyList>() {
        items.iter().map(|item| number(&item)).collect()
    } else {
        number(object)
    }
}

fn number(object: &Bound<'_, PyAny>) -> Value {
    // A failed extraction raises an exception, which is slow.
    if !object.is_instance_of::<PyFloat>()
        && let Ok(whole) = object.extract::<u64>()
    {
        return whole.into();
    }
    match object.extract::<f64>() {
        Ok(real) if real.is_finite() => real.into(),
        // JSON has no infinity or NaN, which the library reads as words.
        Ok(real) => real.to_string().into(),
        Err(_) => Map::new().into(),
    }
}

fn deserialize<'py, T: DeserializeOwned>(
    entries: impl Iterator<Item = (Bound<'py, PyAny>, Bound<'py, PyAny>)>,
) -> serde_json::Result<T> {
    let given = entries.filter(|(_, value)| !value.is_none());
    T::deserialize(MapDeserializer::new(
        given.map(|(name, value)| (to_value(&name), to_value(&value))),
    ))
}

/// One of the library's lists of parameters, or a `ValueError` that names the one at fault.
pub(crate) fn parameters<T: DeserializeOwned>(named: &Named<'_>) -> PyResult<T> {
    deserialize(named.iter()).map_err(|error| {
        // Serde does not say which it was, so each is tried alone.
        let mut faults = named.iter().filter_map(|(name, value)| {
            let error = deserialize::<T>([(name.clone(), value.clone())].into_iter()).err()?;
            Some(format!("{name} = {value:?} {}", advice(&error.to_string())))
        });
        PyValueError::new_err(faults.next().unwrap_or_else(|| error.to_string()))
    })
}

/// Serde's complaint, without the names of Rust's types.
fn advice(complaint: &str) -> String {
    match complaint.rsplit_once("expected ").map(|(_, expected)| expected) {
        Some("usize" | "u64" | "u32") => WHOLE.into(),
        Some("f64") => "is not valid; give finite numbers".into(),
        Some(expected) => format!("is not valid; give {}", expected.replace('`', "'")),
        None => format!("is not valid: {complaint}"),
    }
}

pub(crate) fn settings(named: &Named<'_>, input: InputKind) -> PyResult<Settings> {
    parameters::<Parameters>(named)?.settings(input).or_raise()
}

/// The filtration of a point cloud.
pub(crate) fn filter(named: &Named<'_>) -> PyResult<Filter> {
    Ok(settings(named, InputKind::Points)?.filter_for(InputKind::Points))
}

/// Stored settings as Python's own types, with an infinite one as a float.
pub(crate) fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => match number.as_u64() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            let items = items.iter().map(|item| to_python(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(entries) => {
            let named = PyDict::new(py);
            for (name, value) in entries {
                match value.as_str().and_then(|text| text.parse::<f64>().ok()) {
                    Some(infinite) => named.set_item(name, infinite)?,
                    None => named.set_item(name, to_python(py, value)?)?,
                }
            }
            Ok(named.into_any())
        }
    }
}

/// The library's defaults, which the signatures in Python show.
#[pyfunction]
fn defaults(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    let mut all = json!({
        "settings": Settings::from(Filter::default()),
        "dim": Comparison::DEFAULT_DIM,
        "metric": Metric::default().name(),
        "wasserstein": Metric::default().parameters(),
        "loops": LoopOptions::default(),
        "compare": CompareOptions::default(),
        "two_parameter": TwoParameterLandscape::default(),
        "codensity_k": CodensityLandscape::DEFAULT_K,
    });
    for summary in Summary::all() {
        all[summary.name()] = json!(summary.parameters());
    }
    to_python(py, &all)
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(defaults, module)?)
}
