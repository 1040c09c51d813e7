//! The comparison of summaries by their recall.

use lamph::RecallCurves;
use pyo3::prelude::*;

use crate::collections::Collection;
use crate::distances::Metric;
use crate::options::whole;
use crate::run::{OrRaise, run};

type Curves = Vec<(&'static str, Vec<f64>)>;

#[pyfunction]
fn compare_summaries(
    py: Python<'_>,
    diagrams: Collection<'_>,
    metric: &Metric,
    ks: Vec<Bound<'_, PyAny>>,
) -> PyResult<(Vec<usize>, Curves)> {
    let ks = ks.iter().map(|k| whole("k", k)).collect::<PyResult<Vec<_>>>()?;
    let diagrams = diagrams.slices()?;
    let compared =
        run(py, false, None, |context| lamph::compare_summaries(&diagrams, metric.0, &ks, context));
    let RecallCurves { ks, curves, .. } = compared?.or_raise()?;
    Ok((ks, curves))
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compare_summaries, module)?)
}
