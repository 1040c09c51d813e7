//! Significant loops.

use lamph::{Loop, LoopOptions};
use pyo3::prelude::*;

use crate::arrays::{Table, cloud};
use crate::options::whole;
use crate::run::{OrRaise, run};

type Fields = (f64, f64, usize, f64, Vec<f64>, Vec<usize>);

#[pyfunction]
fn loops(
    points: Table<'_>,
    level: f64,
    seed: &Bound<'_, PyAny>,
    landmarks: Option<&Bound<'_, PyAny>>,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<(Vec<Fields>, Option<usize>)> {
    let landmarks = landmarks.map(|count| whole("landmarks", count)).transpose()?;
    let py = points.py();
    let points = cloud(&points)?;
    let options = LoopOptions { level, seed: whole("seed", seed)?, landmarks };
    let found =
        run(py, false, progress, |context| lamph::loops(&points, &options, context))?.or_raise()?;
    let fields = |Loop { birth, death, psi, p_value, centre, rows, .. }| {
        (birth, death, psi, p_value, centre, rows)
    };
    Ok((found.loops.into_iter().map(fields).collect(), found.landmarks))
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(loops, module)?)
}
