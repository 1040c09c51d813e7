//! From lists of simplices to diagrams.

use lamph::runtime::BudgetVec;
use lamph::{InputKind, SimplicialComplex};
use numpy::PyArrayDyn;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::collections::entries_in_place;
use crate::memory::INPUT;
use crate::options::{self, Named};
use crate::run::{OrRaise, run};

type Array<'py> = Bound<'py, PyArrayDyn<f64>>;

/// Up to here, a whole number has come through a float unchanged.
const MAX_VERTEX: f64 = ((1_u64 << f64::MANTISSA_DIGITS) - 1) as f64;

/// `vertices` has those of all the simplices end to end, and `lengths` how many each has.
#[pyfunction]
fn compute_complex<'py>(
    vertices: Array<'py>,
    lengths: Array<'py>,
    values: Array<'py>,
    settings: Named<'py>,
    progress: Option<&Bound<'py, PyAny>>,
) -> PyResult<Answer<'py>> {
    const BRIEF: usize = 4096;
    let py = vertices.py();
    let settings = options::settings(&settings, InputKind::Complex)?;
    settings.validate(InputKind::Complex).or_raise()?;
    let vertices = entries_in_place(&vertices)?;
    let lengths = entries_in_place(&lengths)?;
    let values = entries_in_place(&values)?;
    if let Some(vertex) = vertices.iter().find(|&&v| v as usize as f64 != v || v > MAX_VERTEX) {
        let message = format!("{vertex} is no vertex; give whole numbers from 0, and below 2^53");
        return Err(PyValueError::new_err(message));
    }
    let computed = run(py, vertices.len() <= BRIEF, progress, |context| {
        let labels = BudgetVec::collect(vertices.iter().map(|&v| v as usize), INPUT, context)?;
        let mut rest = &labels[..];
        let simplices =
            lengths.iter().map(|&len| rest.split_off(..len as usize).unwrap_or_default());
        let complex = SimplicialComplex::new(simplices.zip(values.iter().copied()), context)?;
        drop(labels);
        lamph::compute(&complex, &settings, context)
    })?;
    Answer::single(py, computed.or_raise()?)
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compute_complex, module)?)
}
