//! From arrays to diagrams.

use lamph::geometry::square;
use lamph::runtime::BudgetVec;
use lamph::{Computed, Context, EdgeList, Error, Image, Input, InputKind, Settings};
use numpy::{PyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::{Answer, diagram, dimensions};
use crate::arrays::{NewTable, Table, admit_clouds, cloud, entries, points, table};
use crate::collections::entries_in_place;
use crate::memory::{INPUT, Listed, Numbers, OBJECT, RESULT, admit, any_matrix};
use crate::options::{self, Named, filter, whole};
use crate::run::{OrRaise, each_or_raise, run};

type Array<'py> = Bound<'py, PyArrayDyn<f64>>;

/// What an array holds.
#[pyclass(frozen, eq, from_py_object, module = "lamph._lamph")]
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// A point a row.
    Points,
    /// A square matrix, or one that is condensed as by `pdist`.
    Matrix,
    /// Rows (i, j, value).
    Edges,
    /// Pixels.
    Image,
}

impl Holds {
    fn kind(self) -> InputKind {
        match self {
            Self::Points => InputKind::Points,
            Self::Matrix => InputKind::Matrix,
            Self::Edges => InputKind::Edges,
            Self::Image => InputKind::Image,
        }
    }
}

/// An input as Python gives it. It is validated with the GIL released.
struct Given<'a> {
    holds: Holds,
    values: &'a [f64],
    shape: &'a [usize],
    /// The values of the vertices of a matrix or a graph.
    vertices: Option<Vec<f64>>,
    /// The vertices of a graph.
    n: usize,
}

impl<'a> Given<'a> {
    fn new(holds: Holds, array: &'a Array<'_>) -> PyResult<Self> {
        let values = entries_in_place(array)?;
        Ok(Self { holds, values, shape: array.shape(), vertices: None, n: 0 })
    }

    fn columns(&self) -> usize {
        self.shape.last().copied().unwrap_or(0)
    }

    fn check_edges(&self) -> PyResult<()> {
        let is_whole = |end: f64| end as usize as f64 == end;
        let mut edges = self.values.as_chunks().0.iter().enumerate();
        match edges.find(|&(_, &[a, b, _])| !is_whole(a) || !is_whole(b)) {
            None => Ok(()),
            Some((index, [a, b, _])) => Err(PyValueError::new_err(format!(
                "edge {index} joins {a} and {b}; give rows (i, j, value), with whole i and j from 0"
            ))),
        }
    }

    fn compute(&self, settings: &Settings, context: &Context) -> Result<Computed, Error> {
        let Self { values, shape, .. } = *self;
        let input: Input = match self.holds {
            Holds::Points => points(values, shape)?.into(),
            Holds::Matrix => {
                Input::Matrix(any_matrix(values, shape, context)?, self.vertices.clone())
            }
            Holds::Edges => {
                let edge = |&[a, b, value]: &[f64; 3]| (a as usize, b as usize, value);
                let edges =
                    BudgetVec::collect(values.as_chunks().0.iter().map(edge), INPUT, context)?;
                EdgeList::new(self.n, &edges, self.vertices.as_deref(), context)?.into()
            }
            Holds::Image => Image::new(values, shape)?.into(),
        };
        lamph::compute(input, settings, context)
    }

    fn is_brief(&self, settings: &Settings) -> bool {
        const PIXELS: usize = 1 << 14;
        match self.holds {
            Holds::Points => {
                is_brief(self.shape.first().map_or(0, |n| *n), self.columns(), settings)
            }
            Holds::Matrix => is_brief((2 * self.values.len()).isqrt(), 1, settings),
            Holds::Edges => is_brief(self.n, 1, settings),
            Holds::Image => self.values.len() <= PIXELS,
        }
    }
}

/// Whether a flag filtration is sure to take a few milliseconds at most.
fn is_brief(n: usize, dim: usize, settings: &Settings) -> bool {
    let lambda = settings.filter.unwrap_or_default().lambda();
    n <= 128 && dim <= 128 && lambda.is_none_or(|l| l.partitions <= 4096) && settings.max_dim <= 2
}

#[pyfunction]
#[pyo3(signature = (holds, array, settings, vertices, n, progress))]
fn compute<'py>(
    holds: Holds,
    array: Array<'py>,
    settings: Named<'py>,
    vertices: Option<Numbers<f64>>,
    n: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
) -> PyResult<Answer<'py>> {
    let py = array.py();
    let settings = options::settings(&settings, holds.kind())?;
    let n = n.map_or(Ok(0), |n| whole("n", n))?;
    let vertices = vertices.map(|values| values.0);
    let given = Given { vertices, n, ..Given::new(holds, &array)? };
    if holds == Holds::Edges {
        given.check_edges()?;
    }
    let brief = given.is_brief(&settings);
    let computed = run(py, brief, progress, |context| given.compute(&settings, context))?;
    Answer::single(py, computed.or_raise()?)
}

/// An input, its cloud, and its result in the lists that it passes through.
const BATCH_ITEM: usize = size_of::<Given>() + OBJECT + 3 * size_of::<Result<Computed, Error>>();

/// Of clouds or of images. `first` is the index that messages give to the first of them.
#[pyfunction]
fn batch<'py>(
    py: Python<'py>,
    holds: Holds,
    arrays: Listed<Array<'py>, BATCH_ITEM>,
    first: usize,
    settings: Named<'py>,
    progress: Option<&Bound<'py, PyAny>>,
) -> PyResult<Vec<Answer<'py>>> {
    let settings = options::settings(&settings, holds.kind())?;
    settings.validate(holds.kind()).or_raise()?;
    let inputs =
        arrays.0.iter().map(|array| Given::new(holds, array)).collect::<PyResult<Vec<_>>>()?;
    let noun = if holds == Holds::Image { "image" } else { "cloud" };
    let results = if holds == Holds::Points {
        // A bad cloud is found before the time is spent on the others.
        admit_clouds(inputs.iter().map(|given| given.shape))?;
        let clouds = inputs.iter().map(|given| points(given.values, given.shape));
        let clouds = each_or_raise(noun, first, clouds.collect())?;
        run(py, false, progress, |context| {
            lamph::batch(&clouds, context, |cloud, context| {
                lamph::compute(cloud, &settings, context)
            })
        })?
    } else {
        run(py, false, progress, |context| {
            lamph::batch(&inputs, context, |given, context| given.compute(&settings, context))
        })?
    };
    let results = each_or_raise(noun, first, results)?;
    Answer::admit(&results)?;
    Ok(results.into_iter().map(|one| Answer::new(py, one)).collect())
}

#[pyfunction]
fn dissimilarity<'py>(points: Table<'py>, filtration: Named<'py>) -> PyResult<NewTable<'py>> {
    let py = points.py();
    let points = cloud(&points)?;
    let filter = filter(&filtration)?;
    let n = points.len();
    // Before the filtration, which can take long.
    admit(n.saturating_mul(n), size_of::<f64>(), RESULT)?;
    let values = run(py, is_brief(n, points.dim(), &filter.into()), None, |context| {
        Ok::<_, Error>(square(&filter.values(points, context)?, context)?)
    })?;
    Ok(table(py, values.or_raise()?, n, n))
}

/// Checks and sorts bars that come from elsewhere.
#[pyfunction]
fn sorted_bars<'py>(py: Python<'py>, tables: Vec<Table<'py>>) -> PyResult<Vec<NewTable<'py>>> {
    let all = tables.iter().map(|table| Ok(bytemuck::cast_slice(entries(table)?)));
    Ok(dimensions(py, diagram(&all.collect::<PyResult<Vec<_>>>()?)?))
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Holds>()?;
    module.add_function(wrap_pyfunction!(compute, module)?)?;
    module.add_function(wrap_pyfunction!(batch, module)?)?;
    module.add_function(wrap_pyfunction!(dissimilarity, module)?)?;
    module.add_function(wrap_pyfunction!(sorted_bars, module)?)
}
