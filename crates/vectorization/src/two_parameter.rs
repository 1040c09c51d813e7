//! Landscapes of bifiltrations, as the landscapes of their slices.

use lamph_filtrations::{Bifiltration, Filtration};
use lamph_geometry::enclosing_radius;
use lamph_persistence::{Bar, Field, diagram};
use lamph_runtime::{BudgetVec, Context};
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::MAX_VALUE;
use crate::checks::curve_grid;
use crate::error::Error;
use crate::grid::Grid;
use crate::kind::SCRATCH;
use crate::summaries::{Landscape, Summary};
use crate::vectorizer::{Vectorizer, zeros};

/// The multiparameter landscape of Vipond (JMLR 2020), on a grid of scales r and function values c.
///
/// Layer k at a node is the furthest that one can go both ways along the diagonal of the grid, in
/// units of r, with k classes over Z/2 surviving from one end to the other.
///
/// ```
/// use lamph_vectorization::filtrations::Bifiltration;
/// use lamph_vectorization::geometry::{Context, PointCloud};
/// use lamph_vectorization::TwoParameterLandscape;
///
/// // The loop of a rectangle lives from 4 to 5, until the function lets the centre in.
/// let context = Context::default();
/// let points = PointCloud::from_rows([[0., 0.], [3., 0.], [3., 4.], [0., 4.], [1.5, 2.]])?;
/// let inputs = [Bifiltration::new(points, &[0.0, 0.0, 0.0, 0.0, 2.0])?];
/// let settings = TwoParameterLandscape {
///     layers: 1,
///     samples: [11, 5],
///     max_scale: Some(5.0),
///     ..Default::default()
/// };
/// let vectors = settings.fit(&inputs, &context)?.transform(&inputs, &context)?;
/// let at_four_and_a_half: Vec<f64> = vectors.iter().copied().skip(9).step_by(11).collect();
/// assert_eq!(at_four_and_a_half, [0.0, 0.5, 0.5, 0.5, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TwoParameterLandscape {
    /// The homology dimension; 1 by default.
    pub dim: usize,
    /// How many layers; 2 by default.
    pub layers: usize,
    /// How many scales, and how many function values; 30 each by default.
    pub samples: [usize; 2],
    /// The last scale, the first being 0; by default the greatest enclosing radius.
    pub max_scale: Option<f64>,
    /// The first and last function value; by default the least and the greatest.
    pub function_range: Option<[f64; 2]>,
}

impl Default for TwoParameterLandscape {
    fn default() -> Self {
        Self { dim: 1, layers: 2, samples: [30, 30], max_scale: None, function_range: None }
    }
}

impl TwoParameterLandscape {
    /// Takes the ranges that are left open from `inputs`.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range, or the work is halted.
    pub fn fit(
        mut self,
        inputs: &[Bifiltration],
        context: &Context,
    ) -> Result<TwoParameterVectorizer, Error> {
        if self.max_scale.is_none() {
            let mut largest = 0.0;
            for input in inputs {
                largest = enclosing_radius(input.distances(), context)?.max(largest);
            }
            self.max_scale = Some(if largest > 0.0 { largest } else { 1.0 });
        }
        self.function_range.get_or_insert_with(|| {
            let values = || inputs.iter().flat_map(Bifiltration::function).copied();
            let low = values().reduce(f64::min).unwrap_or(0.0);
            let high = values().fold(low, f64::max);
            // A single value has no scale but its own size, and zero has none at all.
            [low, [high, low + low.abs()].into_iter().find(|&high| high > low).unwrap_or(1.0)]
        });
        self.try_into()
    }
}

/// A [`TwoParameterLandscape`] whose ranges are fixed. It is saved as those settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "TwoParameterLandscape", into = "TwoParameterLandscape")]
pub struct TwoParameterVectorizer {
    settings: TwoParameterLandscape,
    scales: Grid,
    function: Grid,
    along_a_line: Vectorizer,
}

/// A point of the grid: its row gives the function value, and its column the scale.
#[derive(Clone, Copy)]
struct Node {
    row: usize,
    column: usize,
}

impl TwoParameterVectorizer {
    /// The settings, none of which is `None`.
    pub fn settings(&self) -> TwoParameterLandscape {
        self.settings
    }

    /// The scales, and the function values. A vector holds layer after layer, each in rows of one
    /// function value from the lowest up.
    pub fn grids(&self) -> [&Grid; 2] {
        [&self.scales, &self.function]
    }

    /// The vectors of `inputs` as the columns of a matrix, computed in parallel.
    ///
    /// Each takes one diagram for each diagonal of the grid.
    ///
    /// # Errors
    ///
    /// If the filtration or the diagram of a slice cannot be computed, or the work is halted.
    pub fn transform(
        &self,
        inputs: &[Bifiltration],
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let TwoParameterLandscape { layers, samples: [columns, rows], .. } = self.settings;
        let mut vectors = zeros(layers * rows * columns, inputs.len(), context)?;
        // The entries of one vector with their places: by slice, in vectors that grow by doubling, and joined.
        let _entries =
            context.reserve_each(vectors.nrows(), 3 * size_of::<(usize, f64)>(), SCRATCH)?;
        let diagonals = columns + rows - 1;
        let stage = context.stage("slices", inputs.len() * diagonals);
        let silent = context.silent();
        for (input, mut vector) in inputs.iter().zip(vectors.column_iter_mut()) {
            // Diagonal d passes through the nodes whose row is d + column - (columns - 1).
            let slices = (0..diagonals).into_par_iter().map(|diagonal| {
                stage.advance(1)?;
                let on_it = (0..columns).filter_map(|column| {
                    let row = (diagonal + column).checked_sub(columns - 1)?;
                    (row < rows).then_some(Node { row, column })
                });
                let nodes: Vec<_> = on_it.collect();
                let heights = self.slice(input, nodes[nodes.len() - 1], &silent)?;
                let entries = (0..layers).flat_map(|layer| {
                    let heights = &heights[layer * columns..];
                    let entry = move |&Node { row, column }: &Node| {
                        ((layer * rows + row) * columns + column, heights[column])
                    };
                    nodes.iter().map(entry)
                });
                Ok(entries.collect::<Vec<_>>())
            });
            for (entry, height) in slices.collect::<Result<Vec<_>, Error>>()?.concat() {
                vector[entry] = height;
            }
        }
        Ok(vectors)
    }

    /// The landscape along the diagonal through a node, which is right up to that node.
    fn slice(
        &self,
        input: &Bifiltration,
        Node { row, column }: Node,
        context: &Context,
    ) -> Result<Vec<f64>, Error> {
        let step = |grid: &Grid| {
            let [low, high] = grid.range();
            (high - low) / (grid.values().len() - 1) as f64
        };
        let scale = self.scales.values()[column];
        let value = self.function.values()[row];
        let crossing = |c: f64| scale + (c - value) / step(&self.function) * step(&self.scales);
        // No tent at r is lowered by a death beyond 2r, as no birth is below 0.
        let filtration = Filtration::new(input.slice(crossing)?, Some(2.0 * scale), context)?;
        let found = diagram(&filtration, self.settings.dim, Field::default(), context)?;
        let finite = |bar: &Bar| Bar::new(bar.birth, bar.death.min(MAX_VALUE));
        let bars =
            BudgetVec::collect(found[self.settings.dim].iter().map(finite), SCRATCH, context)?;
        Ok(self.along_a_line.transform(&[&bars[..]], context)?.data.into())
    }
}

impl TryFrom<TwoParameterLandscape> for TwoParameterVectorizer {
    type Error = Error;

    fn try_from(settings: TwoParameterLandscape) -> Result<Self, Error> {
        let TwoParameterLandscape { layers, samples: [samples, rows], .. } = settings;
        let range = settings.max_scale.map(|top| [0.0, top]);
        Ok(Self {
            settings,
            scales: curve_grid(range, samples, layers)?,
            function: curve_grid(settings.function_range, rows, layers * samples)?,
            along_a_line: Summary::from(Landscape { layers, samples, range, ..Default::default() })
                .try_into()?,
        })
    }
}

impl From<TwoParameterVectorizer> for TwoParameterLandscape {
    fn from(vectorizer: TwoParameterVectorizer) -> Self {
        vectorizer.settings
    }
}
