//! From points, a matrix or an edge list to a flag filtration.

use lamph_filtrations::{EdgeList, EdgeValues, Filtration};
use lamph_geometry::{Dissimilarity, DistanceMatrix, farthest_points};
use lamph_persistence::Field;
use lamph_runtime::Context;

use crate::filter::{FlagRule, Weighting};
use crate::values::gaussian;
use crate::{Computed, Error, Filter, Input, InputKind, Provenance, Settings};

/// From this many points the table of edges (2n² bytes) outgrows the cache. They are then put in
/// spatial order, so that the rows of an edge's lune lie close together.
const WORTH_ORDERING: usize = 1500;

/// The flag filtration of an input, from which diagrams can be computed more than once.
///
/// ```
/// use lamph_pipeline::geometry::PointCloud;
/// use lamph_pipeline::{Context, Filter, Flag};
///
/// let context = Context::default();
/// let points = PointCloud::from_rows([[0.0], [1.0], [5.0]])?;
/// let flag = Flag::new(points, &Filter::Rips.into(), &context)?;
/// assert_eq!(flag.filtration().edges(&context)?.len(), 3);
/// assert_eq!(flag.compute(0, 2, &context)?.diagram[0][1].death, 4.0);
/// # Ok::<(), lamph_pipeline::Error>(())
/// ```
#[derive(Debug)]
pub struct Flag {
    filtration: Filtration,
    /// The row of the input that each vertex stands for, unless that is its own number.
    rows: Option<Vec<usize>>,
    provenance: Provenance,
}

impl Flag {
    /// The filtration that `settings` name. Its vertices are the rows of the input, or the landmarks.
    ///
    /// # Errors
    ///
    /// As [`compute`](crate::compute), and if the input is an image or a complex.
    pub fn new<'a>(
        input: impl Into<Input<'a>>,
        settings: &Settings,
        context: &Context,
    ) -> Result<Self, Error> {
        if settings.subsample.is_some() {
            let subject = "a filtration that is kept; select the points first".to_owned();
            return Err(Error::Unused { setting: "subsample", subject });
        }
        Self::build(input.into(), settings, false, context)
    }

    /// As [`new`](Self::new), but the vertices may be in any order that makes persistence faster.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn arranged<'a>(
        input: impl Into<Input<'a>>,
        settings: &Settings,
        context: &Context,
    ) -> Result<Self, Error> {
        Self::build(input.into(), settings, true, context)
    }

    fn build(
        input: Input,
        settings: &Settings,
        may_reorder: bool,
        context: &Context,
    ) -> Result<Self, Error> {
        let kind = input.kind();
        let provenance = Provenance::new(settings, kind, input.size())?;
        let filter = settings.filter_for(kind);
        let rule = filter.flag_rule(input.size(), kind)?;
        let _vertices = EdgeValues::reserve(input.size(), context)?;
        let builder = Builder { rule, provenance, context };
        match input {
            Input::Points(points) => {
                // Stored distances would be read out of order, which costs more than it saves.
                let reorder = may_reorder && points.len() > WORTH_ORDERING && !rule.is_soft();
                builder.on_demand(points.clone(), || reorder.then(|| points.spatial_order()))
            }
            Input::Dissimilarity(distances) => builder.on_demand(distances, || None),
            Input::Matrix(matrix, vertices) => builder.matrix(matrix, vertices.as_deref()),
            Input::Edges(list) => builder.edges(list),
            Input::Image(_) | Input::Complex(_) | Input::Simplices(_) => Err(filter.unsuited(kind)),
        }
    }

    /// The filtration.
    pub fn filtration(&self) -> &Filtration {
        &self.filtration
    }

    /// The row of the input that each vertex stands for, unless that is its own number.
    pub fn rows(&self) -> Option<&[usize]> {
        self.rows.as_deref()
    }

    /// The diagram up to `max_dim` over Z/`field`, with generators if the settings asked for them.
    ///
    /// # Errors
    ///
    /// If either number is out of range, or the work is halted.
    pub fn compute(
        &self,
        max_dim: usize,
        field: u32,
        context: &Context,
    ) -> Result<Computed, Error> {
        let mut provenance = self.provenance.clone();
        provenance.settings.max_dim = max_dim;
        provenance.settings.field = field;
        let field = Field::new(field)?;
        let mut computed: Computed = if provenance.settings.generators {
            let found = lamph_persistence::generators(&self.filtration, max_dim, field, context)?;
            Computed::from_generators(found, context)?
        } else {
            lamph_persistence::diagram(&self.filtration, max_dim, field, context)?.into()
        };
        if let Some(rows) = &self.rows {
            computed.renumber(rows);
            computed.landmarks = provenance.settings.landmarks.map(|_| rows.clone());
        }
        Ok(Computed { provenance: Some(provenance), ..computed })
    }
}

/// One [`Flag`] in the making.
struct Builder<'a> {
    rule: FlagRule,
    provenance: Provenance,
    context: &'a Context,
}

impl Builder<'_> {
    /// On distances that are not stored, of which there may be too many.
    fn on_demand(
        mut self,
        base: impl Dissimilarity + 'static,
        order: impl FnOnce() -> Option<Vec<usize>>,
    ) -> Result<Flag, Error> {
        let Settings { threshold, landmarks, .. } = self.provenance.settings;
        let vertices = landmarks.unwrap_or(usize::MAX).min(base.len());
        Filtration::check_size(vertices, threshold, self.context)?;
        let unweighted = self.rule.unweighted(base, self.context)?;
        let Some(count) = landmarks else {
            let values = self.weigh(unweighted, None)?;
            let rows = order();
            let values = values.restrict(rows.as_deref(), self.context)?;
            return self.finish(values, rows);
        };
        let (rows, radius) = farthest_points(unweighted.base(), count, self.context)?;
        let is_metric = self.provenance.input == InputKind::Points || self.rule.lambda.is_some();
        let factor = self.rule.landmark_factor().filter(|_| is_metric && threshold.is_none());
        self.provenance.error_bound = factor.map(|factor| factor * radius);
        self.provenance.settings.landmarks = Some(rows.len());
        let values = self.weigh(unweighted, Some(&rows))?;
        self.finish(values, Some(rows))
    }

    fn matrix(mut self, matrix: DistanceMatrix, vertices: Option<&[f64]>) -> Result<Flag, Error> {
        let values = match vertices {
            None => self.weigh(self.rule.unweighted(matrix, self.context)?, None)?,
            Some(vertices) if self.rule.is_plain() => {
                EdgeValues::new(matrix).with_vertices(vertices)?
            }
            Some(_) => return Err(Error::VerticesWithFilter(self.provenance.filter().name())),
        };
        self.finish(values, None)
    }

    fn edges(self, list: EdgeList) -> Result<Flag, Error> {
        if self.rule.is_plain() {
            let threshold = self.provenance.settings.threshold;
            let filtration = Filtration::from_edges(list, threshold, self.context)?;
            return Ok(Flag { filtration, rows: None, provenance: self.provenance });
        }
        if list.vertices().iter().any(|&value| value != 0.0) {
            return Err(Error::VerticesWithFilter(self.provenance.filter().name()));
        }
        let matrix = list.to_matrix(self.context)?;
        self.matrix(matrix, None)
    }

    /// Applies the weighting, and records σ, which unlike ψ and k does not follow from the size.
    fn weigh(&mut self, values: EdgeValues, rows: Option<&[usize]>) -> Result<EdgeValues, Error> {
        if let Weighting::Gaussian { sigma } = &mut self.rule.weighting {
            *sigma = Some(gaussian(*sigma, &values, self.context)?.sigma());
            self.provenance.settings.filter = Some(Filter::Gaussian { sigma: *sigma });
        }
        self.rule.weigh(values, rows, self.context)
    }

    fn finish(self, values: EdgeValues, rows: Option<Vec<usize>>) -> Result<Flag, Error> {
        let filtration = Filtration::new(values, self.provenance.settings.threshold, self.context)?;
        Ok(Flag { filtration, rows, provenance: self.provenance })
    }
}
