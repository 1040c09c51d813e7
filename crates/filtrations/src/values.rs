//! A value for every vertex and edge, from a dissimilarity and a weighting.

use std::sync::Arc;

use lamph_geometry::internal::{check_rows, scale_to};
use lamph_geometry::{Dissimilarity, PointCloud, from_fn};
use lamph_kernels::{Codes, GaussianKernel, Lambda, LambdaDistances};
use lamph_runtime::{Context, SimdLevel};

use crate::Error;
use crate::measured::Measured;
use crate::scales::{distance_to_measure, radii};
use crate::selection::Selection;
use crate::vertices::{check_face, checked_vertices};
use crate::weighting::Weighting;

/// A value for every vertex and edge of a complete graph, computed on demand. Clones are cheap.
///
/// Start from [`new`](Self::new) or [`lambda`](Self::lambda), and apply a weighting if wanted. As
/// a [`Dissimilarity`] it gives the edge values, with zeros on the diagonal.
///
/// DTM, CkNN and the Gaussian set the vertex values themselves, so values of your own come after
/// them, through [`with_delays`](Self::with_delays). A second weighting takes the edge values of the
/// first as its lengths.
///
/// ```
/// use lamph_filtrations::geometry::{Dissimilarity, PointCloud};
/// use lamph_filtrations::{Context, EdgeValues};
///
/// let points = PointCloud::from_rows([[0.0], [1.0], [5.0]])?;
/// let values = EdgeValues::new(points).with_cknn(1, &Context::default())?;
/// assert_eq!(values.get(1, 2), 2.0);
/// assert_eq!(values.with_delays(&[0.0, 0.0, 3.0])?.get(1, 2), 3.0);
/// # Ok::<(), lamph_filtrations::Error>(())
/// ```
#[derive(Clone)]
pub struct EdgeValues {
    base: Arc<dyn Dissimilarity>,
    /// The base again, if it counts partitions.
    codes: Option<Arc<Codes>>,
    weighting: Weighting,
    vertices: Arc<[f64]>,
    /// The largest value that the rule can give, whatever the points.
    ceiling: f64,
}

impl EdgeValues {
    /// Edges at their dissimilarity and vertices at 0: for points, the Rips filtration.
    ///
    /// A dissimilarity of your own is asked only for pairs with `i > j`. Each is read once more, to
    /// check it, by the first of DTM, CkNN, the Gaussian and the filtration. To use few of very many
    /// points, [`select`](Self::select) them first.
    pub fn new(base: impl Dissimilarity + 'static) -> Self {
        let vertices = vec![0.0; base.len()].into();
        let base: Arc<dyn Dissimilarity> = match base.is_validated() {
            true => Arc::new(base),
            false => Arc::new(from_fn(base.len(), move |i, j| base.get(i, j))),
        };
        Self { base, codes: None, weighting: Weighting::None, vertices, ceiling: f64::INFINITY }
    }

    /// Edges at the Λ distance 1 − κ̂, with partitions drawn from `base`.
    ///
    /// # Errors
    ///
    /// Those of [`Lambda::distances`].
    pub fn lambda(
        base: &dyn Dissimilarity,
        settings: &Lambda,
        context: &Context,
    ) -> Result<Self, Error> {
        Ok(settings.distances(base, context)?.into())
    }

    /// Puts the vertices at `values` instead. No edge may precede its vertices.
    ///
    /// # Errors
    ///
    /// Unless there is one finite value for each vertex.
    pub fn with_vertices(self, values: &[f64]) -> Result<Self, Error> {
        let vertices = checked_vertices(values, self.len())?.into();
        Ok(Self { vertices, ..self.unweighted() })
    }

    /// Puts the vertices at `values` instead, and delays each edge until its vertices have entered.
    ///
    /// # Errors
    ///
    /// Unless there is one finite value for each vertex.
    pub fn with_delays(self, values: &[f64]) -> Result<Self, Error> {
        let placed = self.with_vertices(values)?;
        Ok(Self { weighting: Weighting::Delayed, ceiling: f64::INFINITY, ..placed })
    }

    /// Weights the edges by the distance to measure f, the root mean square distance to the `k`
    /// nearest points, itself included: vertices at 2f, edges at max(2f(x), 2f(y), ℓ + f(x) + f(y)).
    ///
    /// # Errors
    ///
    /// If `k` is 0 or more than a point has neighbours at a finite distance, the vertices were
    /// given values, a length is negative or NaN, or the work is halted.
    pub fn with_dtm(self, k: usize, context: &Context) -> Result<Self, Error> {
        self.with_dtm_at(None, k, context)
    }

    /// As [`with_dtm`](Self::with_dtm) and then, given `rows`, [`select`](Self::select); but only
    /// those rows have their neighbours searched.
    #[doc(hidden)]
    pub fn with_dtm_at(
        self,
        rows: Option<&[usize]>,
        k: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        self.check_no_vertices("DTM")?;
        let all = self.lengths(context)?;
        let vertices =
            distance_to_measure(&*all.base, rows, k, context)?.iter().map(|f| 2.0 * f).collect();
        let this = all.restrict(rows, context)?;
        // An edge is a length and two distances to measure, none of which passes the ceiling.
        Ok(Self { weighting: Weighting::Dtm, vertices, ceiling: 3.0 * this.ceiling, ..this })
    }

    /// Divides each edge by √(r(x) r(y)), where r is the distance to the `k`-th other point, or to
    /// the `k`-th point at a positive distance if that would be 0.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or more than a point has other points at a finite distance, the vertices were
    /// given values, a length is negative or NaN, or the work is halted.
    pub fn with_cknn(self, k: usize, context: &Context) -> Result<Self, Error> {
        self.with_cknn_at(None, k, context)
    }

    /// As [`with_dtm_at`](Self::with_dtm_at), for CkNN.
    #[doc(hidden)]
    pub fn with_cknn_at(
        self,
        rows: Option<&[usize]>,
        k: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        self.check_no_vertices("CkNN")?;
        let all = self.lengths(context)?;
        let radii = radii(&*all.base, rows, k, context)?;
        let scale = scale_to(radii.iter().copied().fold(0.0, f64::max), 0);
        let radii = radii.iter().map(|radius| radius * scale).collect();
        Ok(Self {
            weighting: Weighting::Cknn { radii, scale },
            ceiling: f64::INFINITY,
            ..all.restrict(rows, context)?
        })
    }

    /// [`select`](Self::select), if there are rows to select.
    #[doc(hidden)]
    pub fn restrict(self, rows: Option<&[usize]>, context: &Context) -> Result<Self, Error> {
        match rows {
            Some(rows) => self.select(rows, context),
            None => Ok(self),
        }
    }

    /// Moves each edge from ℓ to 1 − exp(−ℓ²/2σ²).
    ///
    /// # Errors
    ///
    /// If there are no points, the vertices were given values, or a length is negative or NaN.
    pub fn with_gaussian(self, kernel: GaussianKernel) -> Result<Self, Error> {
        self.check_no_vertices("the Gaussian")?;
        let lengths = self.lengths(&Context::default())?;
        Ok(Self { weighting: Weighting::Gaussian(kernel), ceiling: 1.0, ..lengths })
    }

    /// The values among the given rows, which become the vertices in the given order. Kernels and
    /// weights still come from all the points.
    ///
    /// # Errors
    ///
    /// If there are no rows, one is out of range, or the memory budget is passed.
    pub fn select(&self, rows: &[usize], context: &Context) -> Result<Self, Error> {
        check_rows(rows, self.len())?;
        let base = if let Some(points) = self.base.as_points() {
            Self::new(points.select(rows.iter().copied())?)
        } else if let Some(codes) = &self.codes {
            LambdaDistances::Hard(codes.select(rows, context)?).into()
        } else {
            Self::new(Selection { base: self.base.clone(), rows: rows.to_vec() })
        };
        let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect();
        let weighting = match &self.weighting {
            Weighting::Cknn { radii, scale } => {
                Weighting::Cknn { radii: pick(radii), scale: *scale }
            }
            same @ (Weighting::None
            | Weighting::Delayed
            | Weighting::Dtm
            | Weighting::Gaussian(_)) => same.clone(),
        };
        Ok(Self { weighting, vertices: pick(&self.vertices), ceiling: self.ceiling, ..base })
    }

    /// The same edge values, as the base of a further weighting.
    fn unweighted(self) -> Self {
        match self.weighting {
            Weighting::None => self,
            _ => Self { ceiling: self.ceiling, ..Self::new(self) },
        }
    }

    /// Checks that `weighting` would not discard vertex values that the caller gave.
    fn check_no_vertices(&self, weighting: &'static str) -> Result<(), Error> {
        let has_none =
            self.weighting.sets_vertices() || self.vertices.iter().all(|&value| value == 0.0);
        has_none.ok_or(Error::VerticesBeforeWeighting { weighting })
    }

    /// The same values on a validated base. For lamph's own types there is nothing to do.
    pub(crate) fn validated(self, context: &Context) -> Result<Self, Error> {
        if self.base.is_validated() {
            return Ok(self);
        }
        Ok(Self { base: Arc::new(Measured::new(self.base, context)?), ..self })
    }

    /// The same edge values, checked to be lengths, with the vertices at 0.
    pub(crate) fn lengths(self, context: &Context) -> Result<Self, Error> {
        let vertices = vec![0.0; self.len()].into();
        let this = Self { vertices, ..self.validated(context)?.unweighted() };
        this.check_faces()?;
        Ok(this)
    }

    /// The values of the vertices.
    pub fn vertices(&self) -> &[f64] {
        &self.vertices
    }

    /// Checks that no edge precedes its vertices, which a weighting ensures by itself.
    pub(crate) fn check_faces(&self) -> Result<(), Error> {
        let latest = self.vertices.iter().copied().fold(f64::MIN, f64::max);
        if !matches!(self.weighting, Weighting::None) || latest <= self.base.bounds().0 {
            return Ok(());
        }
        let mut pairs = (0..self.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        pairs.try_for_each(|(a, b)| check_face(a, b, self.base.get(a, b), &self.vertices))
    }

    pub(crate) fn ceiling(&self) -> f64 {
        self.ceiling
    }

    /// The labels, if the edge values are just their counts.
    pub(crate) fn codes(&self) -> Option<&Codes> {
        self.codes.as_deref().filter(|_| matches!(self.weighting, Weighting::None))
    }

    /// The dissimilarity before any weighting.
    pub fn base(&self) -> &dyn Dissimilarity {
        &*self.base
    }

    /// The value of an edge whose ends are `length` apart in the base.
    #[inline]
    pub(crate) fn weigh(&self, i: usize, j: usize, length: f64) -> f64 {
        self.weighting.edge(&self.vertices, i, j, length)
    }

    /// See [`Weighting::reach`].
    pub(crate) fn reach(&self, i: usize, threshold: f64) -> f64 {
        self.weighting.reach(&self.vertices, i, threshold)
    }
}

impl From<LambdaDistances> for EdgeValues {
    fn from(distances: LambdaDistances) -> Self {
        let values = match distances {
            LambdaDistances::Soft(matrix) => Self::new(matrix),
            LambdaDistances::Hard(codes) => {
                let codes = Arc::new(codes);
                Self { codes: Some(codes.clone()), ..Self::new(codes) }
            }
            // Taking a form out of the enum is only quicker: any is right as a dissimilarity.
            other => Self::new(other),
        };
        Self { ceiling: 1.0, ..values }
    }
}

impl Dissimilarity for EdgeValues {
    fn len(&self) -> usize {
        self.vertices.len()
    }

    #[inline]
    fn get(&self, i: usize, j: usize) -> f64 {
        if i == j { 0.0 } else { self.weigh(i, j, self.base.get(i, j)) }
    }

    fn bounds(&self) -> (f64, f64) {
        self.weighting.bounds(&self.vertices, self.base.bounds())
    }

    fn is_validated(&self) -> bool {
        self.base.is_validated()
    }

    fn fill(&self, first: usize, width: usize, out: &mut [f64], simd: SimdLevel) {
        self.base.fill(first, width, out, simd);
        for (i, row) in (first..self.len()).zip(out.chunks_exact_mut(width)) {
            self.weighting.row(&self.vertices, i, row, simd);
            if let Some(diagonal) = row.get_mut(i) {
                *diagonal = 0.0;
            }
        }
    }

    fn as_points(&self) -> Option<&PointCloud> {
        self.base.as_points().filter(|_| matches!(self.weighting, Weighting::None))
    }
}

impl std::fmt::Debug for EdgeValues {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EdgeValues").field("len", &self.len()).finish_non_exhaustive()
    }
}
