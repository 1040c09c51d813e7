//! The fitted two-parameter landscape.

use lamph::CodensityLandscape;
use lamph::vectorization::TwoParameterLandscape;
use pyo3::prelude::*;

use crate::arrays::{NewTable, Table, clouds, transposed};
use crate::memory::{Listed, OBJECT};
use crate::options::{Named, parameters, whole};
use crate::pickling::{from_json, to_json};
use crate::run::{OrRaise, run};

#[pyclass(frozen, module = "lamph._lamph")]
struct FittedSlices(CodensityLandscape);

#[pymethods]
impl FittedSlices {
    #[new]
    fn load(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        to_json(&self.0)
    }

    #[staticmethod]
    fn fit(
        settings: Named<'_>,
        k: &Bound<'_, PyAny>,
        tables: Listed<Table<'_>, { 4 * OBJECT }>,
    ) -> PyResult<Self> {
        let landscape: TwoParameterLandscape = parameters(&settings)?;
        let k = whole("k", k)?;
        let clouds = clouds(&tables.0)?;
        let fit = |context: &_| CodensityLandscape::fit(landscape, k, &clouds, context);
        run(settings.py(), false, None, fit)?.or_raise().map(Self)
    }

    fn transform<'py>(
        &self,
        py: Python<'py>,
        tables: Listed<Table<'py>, { 4 * OBJECT }>,
    ) -> PyResult<NewTable<'py>> {
        let clouds = clouds(&tables.0)?;
        let vectors = run(py, false, None, |context| self.0.transform(&clouds, context))?;
        Ok(transposed(py, vectors.or_raise()?))
    }

    fn grids(&self) -> [&[f64]; 2] {
        self.0.vectorizer().grids().map(|grid| grid.values())
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<FittedSlices>()
}
