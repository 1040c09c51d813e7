//! Significant loops.

use lamph::{Loop, LoopOptions, Loops};
use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arrays::{Table, cloud, entries};
use crate::memory::any_matrix;
use crate::options::whole;
use crate::run::{OrRaise, run};

/// The arguments of Python's `Loop`, by name.
#[derive(IntoPyObject)]
struct Fields {
    birth: f64,
    death: f64,
    k: usize,
    p_value: f64,
    centre: Vec<f64>,
    rows: Vec<usize>,
    area: Option<f64>,
    found: Option<usize>,
    expected: Option<f64>,
    others: Option<usize>,
}

type Answer = (Vec<Fields>, Option<usize>);

fn answer(result: Loops) -> Answer {
    let fields = |one| {
        let Loop { birth, death, k, p_value, centre, rows, area, found, expected, others, .. } =
            one;
        Fields { birth, death, k, p_value, centre, rows, area, found, expected, others }
    };
    (result.loops.into_iter().map(fields).collect(), result.landmarks)
}

fn options(
    level: f64,
    seed: &Bound<'_, PyAny>,
    landmarks: Option<&Bound<'_, PyAny>>,
) -> PyResult<LoopOptions> {
    let landmarks = landmarks.map(|count| whole("landmarks", count)).transpose()?;
    Ok(LoopOptions { level, seed: whole("seed", seed)?, landmarks })
}

#[pyfunction]
fn loops(
    points: Table<'_>,
    others: Option<Table<'_>>,
    level: f64,
    seed: &Bound<'_, PyAny>,
    landmarks: Option<&Bound<'_, PyAny>>,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Answer> {
    let options = options(level, seed, landmarks)?;
    let py = points.py();
    let points = cloud(&points)?;
    let others = others.as_ref().map(cloud).transpose()?;
    let found = run(py, false, progress, |context| match &others {
        None => lamph::loops(&points, &options, context),
        Some(others) => lamph::loops_among(&points, others, &options, context),
    });
    found?.or_raise().map(answer)
}

#[pyfunction]
fn loops_from_matrix(
    matrix: PyReadonlyArrayDyn<'_, f64>,
    level: f64,
    seed: &Bound<'_, PyAny>,
    landmarks: Option<&Bound<'_, PyAny>>,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Answer> {
    let options = options(level, seed, landmarks)?;
    let values = entries(&matrix)?;
    let shape = matrix.shape();
    let found = run(matrix.py(), false, progress, |context| {
        lamph::loops_from_matrix(&any_matrix(values, shape, context)?, &options, context)
    });
    found?.or_raise().map(answer)
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(loops, module)?)?;
    module.add_function(wrap_pyfunction!(loops_from_matrix, module)?)
}
