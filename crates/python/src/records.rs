//! How diagrams were made, and the check that they can be compared.

use lamph::Comparison;
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::memory::Listed;
use crate::options::{to_python, whole};
use crate::pickling::{from_json, to_json};
use crate::run::OrRaise;

/// A [`lamph::Provenance`], which pickles as the JSON that files hold.
#[pyclass(frozen, module = "lamph._lamph")]
pub(crate) struct Provenance(pub(crate) lamph::Provenance);

#[pymethods]
impl Provenance {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        to_json(&self.0)
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let stored = serde_json::to_value(&self.0);
        to_python(py, &stored.map_err(|error| PyValueError::new_err(error.to_string()))?)
    }

    fn error_bound(&self) -> Option<f64> {
        self.0.error_bound
    }
}

/// The record of a `Diagram`, which is a tuple. Plain bars have none.
fn record_of<'py>(item: &Bound<'py, PyAny>) -> Option<Bound<'py, Provenance>> {
    let diagram = item.cast::<PyTuple>().ok()?;
    diagram.getattr(intern!(item.py(), "_provenance")).ok()?.cast_into().ok()
}

/// Checks the items of some collections, each with the noun that messages call its items by.
/// Returns the records that stand for them all, to be given as `fitted_on` later.
#[pyfunction]
fn check(
    collections: Vec<(String, Listed<Bound<'_, PyAny>>)>,
    dims: Vec<Bound<'_, PyAny>>,
    allow_mixed: bool,
    fitted_on: Vec<Bound<'_, Provenance>>,
) -> PyResult<Vec<Provenance>> {
    let dims = dims.iter().map(|dim| whole("dim", dim)).collect::<PyResult<_>>()?;
    let mut records = Vec::new();
    for (noun, items) in &collections {
        for (index, item) in items.0.iter().enumerate() {
            records
                .push((std::fmt::from_fn(move |f| write!(f, "{noun} {index}")), record_of(item)));
        }
    }
    let records = records.iter().map(|(name, record)| (name, record.as_ref().map(|r| &r.get().0)));
    let fitted_on: Vec<_> = fitted_on.iter().map(|record| record.get().0.clone()).collect();
    let witnesses =
        Comparison { dims, allow_mixed }.check_records(records, &fitted_on).or_raise()?;
    Ok(witnesses.into_iter().map(Provenance).collect())
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Provenance>()?;
    module.add_function(wrap_pyfunction!(check, module)?)
}
