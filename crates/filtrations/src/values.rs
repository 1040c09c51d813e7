//! A value for every vertex and edge, from a dissimilarity and a weighting.

use std::sync::Arc;

use lamph_geometry::internal::{check_rows, scale_to};
use lamph_geometry::{Dissimilarity, PointCloud};
use lamph_kernels::{Codes, GaussianKernel, Lambda, LambdaDistances};
use lamph_runtime::{Context, SimdLevel};

use crate::Error;
use crate::scales::{distance_to_measure, radii};
use crate::selection::Selection;
use crate::vertices::{check_face, checked_vertices};
use crate::weighting::Weighting;

/// A value for every vertex and edge of a complete graph, computed on demand. Clones are cheap.
///
/// Start from [`new`](Self::new) or [`lambda`](Self::lambda), and apply a weighting if wanted. As
/// a [`Dissimilarity`] it gives the edge values, with zeros on the diagonal.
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
    pub fn new(base: impl Dissimilarity + 'static) -> Self {
        let vertices = vec![0.0; base.len()].into();
        Self {
            base: Arc::new(base),
            codes: None,
            weighting: Weighting::None,
            vertices,
            ceiling: f64::INFINITY,
        }
    }

    /// Edges at the Λ distance 1 − κ̂, with partitions drawn from `base`.
    pub fn lambda(
        base: &dyn Dissimilarity,
        settings: &Lambda,
        context: &Context,
    ) -> Result<Self, Error> {
        Ok(settings.distances(base, context)?.into())
    }

    /// Puts the vertices at `values` instead. No edge may precede its vertices.
    pub fn with_vertices(self, values: &[f64]) -> Result<Self, Error> {
        let vertices = checked_vertices(values, self.len())?.into();
        Ok(Self { vertices, ..self.unweighted() })
    }

    /// Puts the vertices at `values` instead, and delays each edge until its vertices have entered.
    pub fn with_delays(self, values: &[f64]) -> Result<Self, Error> {
        let (weighting, ceiling) = (Weighting::Delayed, f64::INFINITY);
        Ok(Self { weighting, ceiling, ..self.with_vertices(values)? })
    }

    /// Weights the edges by the distance to measure f, the root mean square distance to the `k`
    /// nearest points, itself included: vertices at 2f, edges at max(2f(x), 2f(y), ℓ + f(x) + f(y)).
    pub fn with_dtm(self, k: usize, context: &Context) -> Result<Self, Error> {
        self.with_dtm_at(None, k, context)
    }

    /// As [`with_dtm`](Self::with_dtm) and then, given `rows`, [`select`](Self::select); but only
    /// those rows have their neighbours searched.
    pub fn with_dtm_at(
        self,
        rows: Option<&[usize]>,
        k: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let all = self.distances()?;
        let vertices =
            distance_to_measure(&*all.base, rows, k, context)?.iter().map(|f| 2.0 * f).collect();
        let this = all.restrict(rows, context)?;
        Ok(Self { weighting: Weighting::Dtm, vertices, ceiling: 3.0 * this.ceiling, ..this })
    }

    /// Divides each edge by √(r(x) r(y)), where r is the distance to the `k`-th other point, or to
    /// the `k`-th point at a positive distance if that would be 0.
    pub fn with_cknn(self, k: usize, context: &Context) -> Result<Self, Error> {
        self.with_cknn_at(None, k, context)
    }

    /// As [`with_dtm_at`](Self::with_dtm_at), for CkNN.
    pub fn with_cknn_at(
        self,
        rows: Option<&[usize]>,
        k: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let all = self.distances()?;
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
    pub fn restrict(self, rows: Option<&[usize]>, context: &Context) -> Result<Self, Error> {
        match rows {
            Some(rows) => self.select(rows, context),
            None => Ok(self),
        }
    }

    /// Moves each edge from ℓ to 1 − exp(−ℓ²/2σ²).
    pub fn with_gaussian(self, kernel: GaussianKernel) -> Result<Self, Error> {
        Ok(Self { weighting: Weighting::Gaussian(kernel), ceiling: 1.0, ..self.distances()? })
    }

    /// The values among the given rows, which become the vertices in the given order. Kernels and
    /// weights still come from all the points.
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
            other => other.clone(),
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

    pub(crate) fn distances(self) -> Result<Self, Error> {
        let this = Self { vertices: vec![0.0; self.len()].into(), ..self.unweighted() };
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

    fn fill(&self, first: usize, width: usize, out: &mut [f64], simd: SimdLevel) {
        self.base.fill(first, width, out, simd);
        for (i, row) in (first..self.len()).zip(out.chunks_exact_mut(width)) {
            self.weighting.row(&self.vertices, i, row, simd);
            row.iter_mut().skip(i).take(1).for_each(|diagonal| *diagonal = 0.0);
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
