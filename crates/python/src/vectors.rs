//! Fitted vectorizers.

use std::collections::HashMap;

use lamph::runtime::Purpose;
use lamph::vectorization::{Layout, Summary, Vectorizer};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::NewTable;
use crate::collections::Collection;
use crate::memory::{OBJECT, RESULT, admit, copied};
use crate::options::{Named, parameters};
use crate::pickling::{from_json, to_json};
use crate::run::{OrRaise, run};

const VECTORS: Purpose =
    Purpose { what: "the vectors", remedy: "transform fewer diagrams at a time" };

/// A [`Vectorizer`], which pickles as the JSON of its settings.
#[pyclass(frozen, module = "lamph._lamph")]
pub(crate) struct Fitted(pub(crate) Vectorizer);

#[pymethods]
impl Fitted {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        to_json(&self.0)
    }

    #[staticmethod]
    fn fit(
        py: Python<'_>,
        name: &str,
        settings: Named<'_>,
        diagrams: Collection<'_>,
    ) -> PyResult<Self> {
        let kind = name.parse::<Summary>().or_raise()?;
        let summary = kind.with(&parameters(&settings)?).or_raise()?;
        let diagrams = diagrams.slices()?;
        py.detach(|| Vectorizer::fit(summary, &diagrams)).map(Self).or_raise()
    }

    fn transform<'py>(
        &self,
        py: Python<'py>,
        diagrams: Collection<'py>,
    ) -> PyResult<NewTable<'py>> {
        let bars = diagrams.bar_count();
        let diagrams = diagrams.slices()?;
        let features = self.0.features();
        admit(diagrams.len().saturating_mul(features), size_of::<f64>(), VECTORS)?;
        // NumPy asks for huge pages, without which faults cost more than the work.
        let array = py.import("numpy")?.call_method1("empty", ((diagrams.len(), features),))?;
        let array: NewTable<'py> = array.cast_into()?;
        let mut writable = array.readwrite();
        let vectors = writable.as_slice_mut()?;
        let per_bar = if matches!(self.0.layout(), Layout::Scalar) { 10 } else { features + 100 };
        let work = (bars + diagrams.len()).saturating_mul(per_bar);
        let written = run(py, work < 1 << 21, None, |context| {
            self.0.transform_into(&diagrams, vectors, context)
        })?;
        written.or_raise()?;
        drop(writable);
        Ok(array)
    }

    fn feature_names(&self) -> PyResult<Vec<String>> {
        admit(self.0.features(), OBJECT, RESULT)?;
        Ok(self.0.feature_names().collect())
    }

    /// What fitting chose, by the name of the attribute that shows it.
    fn attributes<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<HashMap<&'static str, Bound<'py, PyAny>>> {
        let array = |values: &[f64]| -> PyResult<_> {
            Ok(PyArray1::from_vec(py, copied(values).or_raise()?).into_any())
        };
        let mut attributes: HashMap<_, _> = match self.0.layout() {
            Layout::Curves { grid, .. } => [("grid_", array(grid.values())?)].into(),
            Layout::Image { birth, persistence } => [
                ("birth_edges_", array(birth.edges())?),
                ("persistence_edges_", array(persistence.edges())?),
            ]
            .into(),
            Layout::Histogram(grid) => [
                ("birth_edges_", array(grid.birth().edges())?),
                ("death_edges_", array(grid.death().edges())?),
            ]
            .into(),
            Layout::Scalar => HashMap::new(),
        };
        if let Some(bandwidth) = self.0.settings().parameters().bandwidth {
            attributes.insert("bandwidth_", bandwidth.into_pyobject(py)?.into_any());
        }
        Ok(attributes)
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Fitted>()
}
