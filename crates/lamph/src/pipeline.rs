//! From points, a matrix or an edge list to a diagram, in one call.

use lamph_filtrations::{EdgeList, EdgeValues, Filtration};
use lamph_geometry::{DistanceMatrix, PointCloud};
use lamph_persistence::{Diagram, Field, Generator};
use lamph_runtime::{Context, Halt, MayHalt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Filter};

/// What to compute. The default is H0 and H1 over Z/2, with no threshold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The filtration. With `None`, points get Λ, and a matrix or edge list is used as given.
    pub filter: Option<Filter>,
    /// The highest homology dimension.
    pub max_dim: usize,
    /// The largest value that enters the filtration.
    pub threshold: Option<f64>,
    /// The prime p of the coefficient field Z/p.
    pub field: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { filter: None, max_dim: 1, threshold: None, field: 2 }
    }
}

impl From<Filter> for Options {
    fn from(filter: Filter) -> Self {
        Self { filter: Some(filter), ..Self::default() }
    }
}

/// What a diagram is computed from. The vertex values of a matrix are 0 unless given.
#[derive(Debug, Clone)]
pub enum Input {
    /// Points in Euclidean space.
    Points(PointCloud),
    /// A matrix, and perhaps vertex values.
    Matrix(DistanceMatrix, Option<Vec<f64>>),
    /// An edge list.
    Edges(EdgeList),
}

impl Input {
    /// The filtration that `options` name, on this input.
    pub fn filtration(self, options: &Options, context: &Context) -> Result<Filtration, Error> {
        let named = options.filter.filter(|&filter| filter != Filter::Rips);
        let values = match (self, named) {
            (Self::Points(points), _) => point_values(points, options, context)?,
            (Self::Matrix(matrix, None), _) => {
                named.unwrap_or(Filter::Rips).values(matrix, context)?
            }
            (Self::Matrix(matrix, Some(vertices)), None) => {
                EdgeValues::new(matrix).with_vertices(&vertices)?
            }
            (Self::Edges(list), None) => {
                return Ok(Filtration::from_edges(list, options.threshold, context)?);
            }
            (Self::Edges(list), Some(filter))
                if list.vertices().iter().all(|&value| value == 0.0) =>
            {
                filter.values(list.to_matrix(context)?, context)?
            }
            (_, Some(filter)) => return Err(Error::VerticesWithFilter(filter.name())),
        };
        Ok(Filtration::new(values, options.threshold, context)?)
    }

    /// The same filtration up to the numbering of its vertices, and the row that each stands for.
    ///
    /// A large cloud is put in spatial order, so that the lunes of its edges stay in the cache.
    pub(crate) fn arranged(
        self,
        options: &Options,
        context: &Context,
    ) -> Result<(Filtration, Option<Vec<usize>>), Error> {
        let stored = options.filter.unwrap_or_default().is_soft();
        match self {
            Self::Points(points) if points.len() > 1500 && !stored => {
                let values = point_values(points.clone(), options, context)?;
                let rows = points.spatial_order();
                let values = values.select(&rows, context)?;
                Ok((Filtration::new(values, options.threshold, context)?, Some(rows)))
            }
            input => Ok((input.filtration(options, context)?, None)),
        }
    }

    /// The persistence diagram.
    pub fn diagram(self, options: &Options, context: &Context) -> Result<Diagram, Error> {
        let field = Field::new(options.field)?;
        let (filtration, _) = self.arranged(options, context)?;
        Ok(lamph_persistence::diagram(&filtration, options.max_dim, field, context)?)
    }

    /// The bars of [`diagram`](Self::diagram), in its order, each with the rows of the input that
    /// give its birth and death and, for a loop, a cycle of rows.
    pub fn generators(
        self,
        options: &Options,
        context: &Context,
    ) -> Result<Vec<Vec<Generator>>, Error> {
        let field = Field::new(options.field)?;
        let (filtration, rows) = self.arranged(options, context)?;
        let mut generators =
            lamph_persistence::generators(&filtration, options.max_dim, field, context)?;
        if let Some(rows) = rows {
            generators.iter_mut().flatten().for_each(|generator| generator.renumber(&rows));
        }
        Ok(generators)
    }
}

fn point_values(
    points: PointCloud,
    options: &Options,
    context: &Context,
) -> Result<EdgeValues, Error> {
    Filtration::check_size(points.len(), options.threshold, context)?;
    options.filter.unwrap_or_default().values(points, context)
}

/// The persistence diagram of a point cloud.
pub fn diagram(
    points: &PointCloud,
    options: &Options,
    context: &Context,
) -> Result<Diagram, Error> {
    Input::Points(points.clone()).diagram(options, context)
}

/// The persistence diagram of a matrix, whose vertices are at 0 unless their values are given.
pub fn diagram_from_matrix(
    matrix: &DistanceMatrix,
    vertices: Option<&[f64]>,
    options: &Options,
    context: &Context,
) -> Result<Diagram, Error> {
    Input::Matrix(matrix.clone(), vertices.map(<[f64]>::to_vec)).diagram(options, context)
}

/// The persistence diagram of an edge list.
pub fn diagram_from_edges(
    edges: EdgeList,
    options: &Options,
    context: &Context,
) -> Result<Diagram, Error> {
    Input::Edges(edges).diagram(options, context)
}

/// The diagram of each cloud, computed in parallel. One that fails does not stop the others.
pub fn diagrams(
    clouds: &[PointCloud],
    options: &Options,
    context: &Context,
) -> Vec<Result<Diagram, Error>> {
    batch(clouds, context, |points, context| diagram(points, options, context))
}

/// Runs `job` on each item in parallel, and reports progress by items.
///
/// Jobs share the memory budget, so one that is refused memory gets a second try, alone.
pub fn batch<I: Sync, T: Send>(
    items: &[I],
    context: &Context,
    job: impl Fn(&I, &Context) -> Result<T, Error> + Sync,
) -> Vec<Result<T, Error>> {
    if let [item] = items {
        return vec![job(item, context)];
    }
    let (stage, silent) = (context.stage("diagrams", items.len()), context.silent());
    let run = |item| {
        silent.check()?;
        let result = job(item, &silent);
        stage.advance(1)?;
        result
    };
    let mut results: Vec<_> = items.par_iter().with_max_len(1).map(run).collect();
    for (result, item) in results.iter_mut().zip(items) {
        if let Err(error) = result
            && let Some(Halt::OutOfMemory { .. }) = error.halt()
        {
            *result = job(item, &silent);
        }
    }
    results
}
