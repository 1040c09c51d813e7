//! Distances between diagrams and between their summaries, and search.

use lamph::Bar;
use lamph::metrics::{self, Transport};
use nalgebra::{DMatrix, DMatrixView, Dyn};
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{NewTable, Table, by_columns, entries, table, transposed};
use crate::collections::Collection;
use crate::memory::{NUMBER, RESULT, admit, copied};
use crate::options::{Named, parameters, whole};
use crate::pickling::{from_json, to_json};
use crate::run::{OrRaise, run};
use crate::vectors::Fitted;

/// A [`metrics::Metric`], which pickles as the JSON of its settings.
#[pyclass(frozen, module = "lamph._lamph")]
pub(crate) struct Metric(pub(crate) metrics::Metric);

#[pymethods]
impl Metric {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        to_json(&self.0)
    }

    #[staticmethod]
    fn named(name: &Bound<'_, PyAny>, settings: Named<'_>) -> PyResult<Self> {
        let kind = name.to_string().parse::<metrics::Metric>().or_raise()?;
        kind.with(&parameters(&settings)?).or_raise().map(Self)
    }
}

/// The two diagrams of a collection, and whether comparing them is brief.
fn two<'a>(pair: &'a Collection<'_>) -> PyResult<(&'a [Bar], &'a [Bar], bool)> {
    match pair.slices()?[..] {
        [a, b] => Ok((a, b, a.len() + b.len() <= 3000)),
        _ => Err(PyValueError::new_err("give two diagrams")),
    }
}

/// The dimensions of each diagram, from the collection of each dimension.
fn items<'a>(dimensions: &'a [Collection<'_>]) -> PyResult<Vec<Vec<&'a [Bar]>>> {
    let mut items = Vec::new();
    for dimension in dimensions {
        let slices = dimension.slices()?;
        items.resize(slices.len(), Vec::new());
        items.iter_mut().zip(slices).for_each(|(item, bars)| item.push(bars));
    }
    Ok(items)
}

fn is_brief(rows: &[Vec<&[Bar]>], columns: &[Vec<&[Bar]>]) -> bool {
    let size =
        |items: &[Vec<&[Bar]>]| items.iter().flatten().map(|bars| bars.len() + 8).sum::<usize>();
    size(rows).saturating_mul(size(columns)) <= 50_000
}

/// The matrix with the rows of `table` as its columns.
fn columns(table: &Table<'_>) -> PyResult<DMatrix<f64>> {
    Ok(DMatrix::from_vec(table.shape()[1], table.shape()[0], copied(entries(table)?).or_raise()?))
}

/// A symmetric matrix is its own transpose, and so comes in C order at no cost.
fn distances(py: Python<'_>, matrix: DMatrix<f64>, is_symmetric: bool) -> NewTable<'_> {
    if is_symmetric { transposed(py, matrix) } else { by_columns(py, matrix) }
}

#[pyfunction]
fn distance(py: Python<'_>, pair: Collection<'_>, metric: &Metric) -> PyResult<f64> {
    let (a, b, brief) = two(&pair)?;
    run(py, brief, None, |context| metric.0.distance(a, b, context))?.or_raise()
}

/// The distance, and the pairs one after another, with -1 for the diagonal.
#[pyfunction]
fn matching(py: Python<'_>, pair: Collection<'_>, metric: &Metric) -> PyResult<(f64, Vec<isize>)> {
    let (a, b, brief) = two(&pair)?;
    let found = run(py, brief, None, |context| metric.0.matching(a, b, context))?.or_raise()?;
    admit(2 * found.pairs.len(), NUMBER, RESULT)?;
    let ends = found.pairs.iter().flat_map(|&(i, j)| [i, j]);
    Ok((found.distance, ends.map(|end| end.map_or(-1, |index| index as isize)).collect()))
}

#[pyfunction]
fn pairwise<'py>(
    py: Python<'py>,
    diagrams: Vec<Collection<'py>>,
    others: Option<Vec<Collection<'py>>>,
    metric: &Metric,
    progress: Option<&Bound<'py, PyAny>>,
) -> PyResult<NewTable<'py>> {
    let diagrams = items(&diagrams)?;
    let others = others.as_deref().map(items).transpose()?;
    let brief = is_brief(&diagrams, others.as_ref().unwrap_or(&diagrams));
    let matrix = run(py, brief, progress, |context| match &others {
        None => metric.0.pairwise(&diagrams, context),
        Some(others) => metric.0.cross(&diagrams, others, context),
    })?;
    Ok(distances(py, matrix.or_raise()?, others.is_none()))
}

/// The indices one query after another, and the distances.
#[pyfunction]
fn nearest<'py>(
    py: Python<'py>,
    queries: Vec<Collection<'py>>,
    diagrams: Vec<Collection<'py>>,
    k: &Bound<'py, PyAny>,
    metric: &Metric,
) -> PyResult<(Vec<usize>, NewTable<'py>)> {
    let queries = items(&queries)?;
    let diagrams = items(&diagrams)?;
    let k = whole("k", k)?;
    let brief = is_brief(&queries, &diagrams);
    let found = run(py, brief, None, |context| metric.0.nearest(&queries, &diagrams, k, context))?;
    let found = found.or_raise()?.into_iter().flatten();
    admit(queries.len() * k, NUMBER + 2 * size_of::<f64>(), RESULT)?;
    let (indices, distances) = found.map(|neighbour| (neighbour.index, neighbour.distance)).unzip();
    Ok((indices, table(py, distances, queries.len(), k)))
}

/// Where the values of a grid lie.
#[derive(FromPyObject)]
enum Cells<'py> {
    Fitted(Bound<'py, Fitted>),
    /// The shape and the spacing, the last axis first.
    Plain([usize; 2], [f64; 2]),
}

impl Cells<'_> {
    fn transport(&self, metric: &Metric) -> PyResult<Transport> {
        match self {
            Self::Fitted(fitted) => Transport::new(metric.0, fitted.get().0.layout()),
            Self::Plain(shape, spacing) => Transport::on_grid(metric.0, *shape, *spacing),
        }
        .or_raise()
    }
}

#[pyfunction]
fn transport(
    py: Python<'_>,
    a: Table<'_>,
    b: Table<'_>,
    cells: Cells<'_>,
    metric: &Metric,
) -> PyResult<f64> {
    let a = entries(&a)?;
    let b = entries(&b)?;
    let transport = cells.transport(metric)?;
    let brief = a.len() <= 4096;
    run(py, brief, None, |context| transport.distance(a, b, context))?.or_raise()
}

#[pyfunction]
fn pairwise_transport<'py>(
    py: Python<'py>,
    grids: Table<'py>,
    others: Option<Table<'py>>,
    cells: Cells<'py>,
    metric: &Metric,
) -> PyResult<NewTable<'py>> {
    let grids = columns(&grids)?;
    let others = others.as_ref().map(columns).transpose()?;
    let transport = cells.transport(metric)?;
    let matrix = run(py, false, None, |context| match &others {
        None => transport.pairwise(&grids, context),
        Some(others) => transport.cross(&grids, others, context),
    })?;
    Ok(distances(py, matrix.or_raise()?, others.is_none()))
}

#[pyfunction]
fn pairwise_lp<'py>(
    py: Python<'py>,
    vectors: Table<'py>,
    others: Option<Table<'py>>,
    order: f64,
) -> PyResult<NewTable<'py>> {
    let vectors = columns(&vectors)?;
    let others = others.as_ref().map(columns).transpose()?;
    let matrix = run(py, false, None, |context| match &others {
        None => metrics::lp_pairwise(&vectors, order, context),
        Some(others) => metrics::lp_cross(&vectors, others, order, context),
    })?;
    Ok(distances(py, matrix.or_raise()?, others.is_none()))
}

#[pyfunction]
fn recall(
    py: Python<'_>,
    truth: Table<'_>,
    estimate: Table<'_>,
    ks: Vec<Bound<'_, PyAny>>,
) -> PyResult<Vec<f64>> {
    fn view<'a>(table: &'a Table<'_>) -> PyResult<DMatrixView<'a, f64, Dyn, Dyn>> {
        let (rows, columns) = (table.shape()[0], table.shape()[1]);
        Ok(DMatrixView::from_slice_with_strides(entries(table)?, rows, columns, columns, 1))
    }
    let truth = view(&truth)?;
    let estimate = view(&estimate)?;
    let ks = ks.iter().map(|k| whole("k", k)).collect::<PyResult<Vec<_>>>()?;
    let brief = truth.len() <= 1 << 14;
    run(py, brief, None, |context| metrics::recall_curve(truth, estimate, &ks, context))?.or_raise()
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Metric>()?;
    module.add_function(wrap_pyfunction!(distance, module)?)?;
    module.add_function(wrap_pyfunction!(matching, module)?)?;
    module.add_function(wrap_pyfunction!(pairwise, module)?)?;
    module.add_function(wrap_pyfunction!(nearest, module)?)?;
    module.add_function(wrap_pyfunction!(transport, module)?)?;
    module.add_function(wrap_pyfunction!(pairwise_transport, module)?)?;
    module.add_function(wrap_pyfunction!(pairwise_lp, module)?)?;
    module.add_function(wrap_pyfunction!(recall, module)?)
}
