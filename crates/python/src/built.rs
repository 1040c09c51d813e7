//! What a filtration is on one cloud: its complex, and its filter function.

use lamph::filtrations::FilterFunction;
use lamph::geometry::Axis;
use lamph::{Flag, InputKind, PointCloud};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::arrays::{NewTable, Table, cloud, table};
use crate::memory::{NUMBER, RESULT, admit};
use crate::options::{self, Named, filter, whole};
use crate::run::{OrRaise, run};

#[pyclass(frozen, module = "lamph._lamph")]
struct Built(Flag);

#[pymethods]
impl Built {
    #[new]
    fn new(points: Table<'_>, settings: Named<'_>) -> PyResult<Self> {
        let py = points.py();
        let points = cloud(&points)?;
        let settings = options::settings(&settings, InputKind::Points)?;
        run(py, false, None, |context| Flag::new(points, &settings, context))?.or_raise().map(Self)
    }

    fn vertices(&self) -> PyResult<&[f64]> {
        let vertices = self.0.filtration().vertices();
        admit(vertices.len(), NUMBER, RESULT)?;
        Ok(vertices)
    }

    fn edges<'py>(&self, py: Python<'py>) -> PyResult<NewTable<'py>> {
        let edges =
            run(py, false, None, |context| self.0.filtration().edges(context))?.or_raise()?;
        admit(edges.len(), size_of::<[f64; 3]>(), RESULT)?;
        let rows = edges.iter().flat_map(|edge| [edge.b.into(), edge.a.into(), edge.value]);
        Ok(table(py, rows.collect(), edges.len(), 3))
    }

    fn diagram<'py>(
        &self,
        py: Python<'py>,
        max_dim: &Bound<'py, PyAny>,
        field: &Bound<'py, PyAny>,
    ) -> PyResult<Answer<'py>> {
        let max_dim = whole("max_dim", max_dim)?;
        let field = whole("field", field)?;
        let computed = run(py, false, None, |context| self.0.compute(max_dim, field, context))?;
        Answer::single(py, computed.or_raise()?)
    }
}

#[pyclass(frozen, module = "lamph._lamph")]
struct Function(FilterFunction, PointCloud);

type Values<'py> = Bound<'py, PyArray1<f64>>;

#[pymethods]
impl Function {
    #[new]
    fn new(points: Table<'_>, filtration: Named<'_>) -> PyResult<Self> {
        let py = points.py();
        let points = cloud(&points)?;
        let filter = filter(&filtration)?;
        let function = run(py, false, None, |context| filter.function(&points, context))?;
        Ok(Self(function.or_raise()?, points))
    }

    fn evaluate<'py>(&self, queries: Table<'py>) -> PyResult<Values<'py>> {
        let py = queries.py();
        let queries = cloud(&queries)?;
        Ok(run(py, false, None, |context| self.0.evaluate(&queries, context))?
            .or_raise()?
            .into_pyarray(py))
    }

    fn extent(&self) -> Vec<(f64, f64)> {
        self.1.axes(2).iter().map(|axis| (axis.low, axis.high)).collect()
    }

    fn on_grid<'py>(
        &self,
        py: Python<'py>,
        axes: Vec<(f64, f64, Bound<'py, PyAny>)>,
    ) -> PyResult<Values<'py>> {
        let axis =
            |(low, high, samples)| Ok(Axis { low, high, samples: whole("resolution", &samples)? });
        let axes = axes.into_iter().map(axis).collect::<PyResult<Vec<_>>>()?;
        let values = run(py, false, None, |context| {
            self.0.evaluate(&PointCloud::grid(&axes, context)?, context)
        })?;
        Ok(values.or_raise()?.into_pyarray(py))
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Built>()?;
    module.add_class::<Function>()
}
