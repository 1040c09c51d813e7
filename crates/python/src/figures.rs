//! Figures.

use lamph::MayHalt;
use lamph_plot::{Outline, Scatter, admit_marks};
use pyo3::prelude::*;

use crate::answer::diagram;
use crate::arrays::{Table, cloud, entries};
use crate::collections::Collection;
use crate::memory::{Listed, Numbers, RESULT, admit, square_matrix};
use crate::options::{Named, filter};
use crate::run::{OrRaise, exception, run};
use crate::vectors::Fitted;

/// A [`lamph_plot::Figure`], with a constructor for each kind.
#[pyclass(frozen, module = "lamph._lamph")]
struct Drawing(lamph_plot::Figure);

fn raise(error: lamph_plot::Error) -> PyErr {
    exception(error.halt(), error.to_string())
}

#[pymethods]
impl Drawing {
    #[staticmethod]
    fn bars(py: Python<'_>, dimensions: Collection<'_>, barcode: bool) -> PyResult<Self> {
        let diagram = diagram(&dimensions.slices()?)?;
        if !barcode {
            admit_marks(diagram.bars().count(), diagram.max_dim() + 1).or_raise()?;
        }
        let draw = if barcode { lamph_plot::barcode } else { lamph_plot::diagram };
        Ok(Self(py.detach(|| draw(&diagram))))
    }

    /// `function` is `None`, or the filtration whose function goes behind the points.
    #[staticmethod]
    fn points(
        points: Table<'_>,
        axes: [String; 2],
        labels: Listed<String>,
        outlines: Vec<(String, Vec<usize>)>,
        function: Option<Named<'_>>,
    ) -> PyResult<Self> {
        let py = points.py();
        let points = cloud(&points)?;
        let outlines: Vec<_> =
            outlines.into_iter().map(|(name, rows)| Outline { name, rows }).collect();
        let scatter = Scatter {
            points: &points,
            axes: [&axes[0], &axes[1]],
            labels: &labels.0,
            outlines: &outlines,
            numbered: false,
        };
        let Some(filter) = function.as_ref().map(filter).transpose()? else {
            return py.detach(|| scatter.draw()).map(Self).map_err(raise);
        };
        let nodes = scatter.grid().map_err(raise)?;
        let values = run(py, false, None, |context| {
            Ok::<_, lamph::Error>(filter.function(&points, context)?.evaluate(&nodes, context)?)
        })?;
        let name = format!("Filter function ({filter})");
        let values = values.or_raise()?;
        py.detach(|| scatter.draw_over(&values, &name)).map(Self).map_err(raise)
    }

    /// From the JSON of a verdict.
    #[staticmethod]
    fn groups(verdict: &str) -> PyResult<Self> {
        let verdict = serde_json::from_str(verdict)
            .map_err(|error| pyo3::exceptions::PyValueError::new_err(error.to_string()))?;
        lamph_plot::groups(&verdict).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn summary(fitted: &Fitted, vector: Numbers<f64>) -> PyResult<Self> {
        lamph_plot::summary(&fitted.0, &vector.0).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn distances(
        py: Python<'_>,
        matrix: Table<'_>,
        names: Listed<String>,
        map: bool,
    ) -> PyResult<Self> {
        let values = entries(&matrix)?;
        let columns = matrix.as_array().ncols();
        let draw = if map { lamph_plot::mds_map } else { lamph_plot::distance_matrix };
        let figure = run(py, false, None, |context| {
            draw(&square_matrix(values, columns, context)?, &names.0, context)
        });
        figure?.map(Self).map_err(raise)
    }

    #[staticmethod]
    fn recall(ks: Vec<usize>, curves: Vec<(String, Vec<f64>)>) -> PyResult<Self> {
        let curves = curves.iter().map(|(name, curve)| (name.as_str(), &curve[..]));
        lamph_plot::recall_curves(&ks, curves).map(Self).map_err(raise)
    }

    fn with_title(&self, title: &str) -> PyResult<Self> {
        // The copy grows by doubling.
        admit(3, self.0.size(), RESULT)?;
        Ok(Self(self.0.clone().with_title(title)))
    }

    fn svg(&self) -> PyResult<String> {
        // A string that grows by doubling, and Python's, which may take two bytes a character.
        admit(4, self.0.size(), RESULT)?;
        Ok(self.0.svg())
    }

    fn png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.png()).map_err(raise)
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Drawing>()
}
