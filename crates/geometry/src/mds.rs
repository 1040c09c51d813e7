//! Classical multidimensional scaling.

use lamph_runtime::{Context, Halt, Purpose, grain};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::internal::{check_len, scale_to};
use crate::{Dissimilarity, Error, square};

/// An eigenpair is accepted at this residual, as a share of the matrix's norm: far below what a map
/// shows, and far enough above rounding to be reached.
const RESIDUAL: f64 = 1e-11;

/// A vector that keeps less than this share of its length outside the basis may be only rounding.
const DEPENDENT: f64 = 1e-9;

/// The basis grows by at least so many blocks between tests for convergence, each of which solves a
/// small eigenproblem. It affects only speed.
const BLOCKS_A_TEST: usize = 8;

const BASIS: Purpose =
    Purpose { what: "the axes of the map", remedy: "map fewer items, or to fewer dimensions" };

/// Coordinates in `dim` dimensions, a row for each point, whose distances best match `distances`.
///
/// This is Torgerson's method: the leading eigenvectors of the doubly centred squared distances,
/// times the roots of their eigenvalues. An axis whose eigenvalue is not positive is zero, and each
/// axis points so that its largest coordinate is positive.
///
/// ```
/// use lamph_geometry::{Context, DistanceMatrix, classical_mds};
///
/// let triangle = DistanceMatrix::from_lower(vec![3.0, 4.0, 5.0])?;
/// let map = classical_mds(&triangle, 2, &Context::default())?;
/// assert!(((map.row(1) - map.row(2)).norm() - 5.0).abs() < 1e-9);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
///
/// # Errors
///
/// If there are no points, `dim` is 0 or more than both 3 and the number of points, a distance is
/// infinite or NaN, or the work is halted.
pub fn classical_mds(
    distances: &dyn Dissimilarity,
    dim: usize,
    context: &Context,
) -> Result<DMatrix<f64>, Error> {
    let n = distances.len();
    check_len(n)?;
    if !(1..=n.max(3)).contains(&dim) {
        return Err(Error::MapDimension { dim, n });
    }
    let values = square(distances, context)?;
    if let Some(at) = values.iter().position(|value| !value.is_finite()) {
        let (row, column) = (at / n, at % n);
        return Err(match values[at].is_nan() {
            true => Error::NanDistance { row, column },
            false => Error::InfiniteDistance { row, column },
        });
    }
    let mut gram = DMatrix::from_vec(n, n, values);
    let scale = scale_to(gram.amax(), 0);
    gram.apply(|value| *value = -0.5 * (*value * scale).powi(2));
    let means = gram.column_mean();
    let mean = means.mean();
    for (mut column, own) in gram.column_iter_mut().zip(&means) {
        column.zip_apply(&means, |value, other| *value += mean - own - other);
    }
    let pairs = leading_eigenpairs(&gram, dim.min(n), context)?;
    let mut map = DMatrix::zeros(n, dim);
    for (axis, (value, vector)) in pairs.into_iter().enumerate() {
        let length = value.max(0.0).sqrt() / scale;
        map.set_column(axis, &(&vector * length.copysign(vector[vector.iamax()])));
    }
    Ok(map)
}

/// Block Lanczos with full reorthogonalization. The block finds repeated eigenvalues, and the cost
/// is some dozens of products in place of a cubic decomposition.
///
/// ```text
/// repeat
///     grow an orthonormal basis: each vector is the matrix times the one a block before it,
///         less its parts along the basis
///     solve the small eigenproblem of the matrix restricted to the basis
/// until its `count` greatest pairs are also the matrix's, or the basis spans the space
/// ```
fn leading_eigenpairs(
    matrix: &DMatrix<f64>,
    count: usize,
    context: &Context,
) -> Result<Vec<(f64, DVector<f64>)>, Halt> {
    let n = matrix.nrows();
    let block = count + 1;
    let tolerance = RESIDUAL * matrix.norm();
    let mut basis = Vec::<DVector<f64>>::new();
    // The matrix times each of the first vectors of the basis.
    let mut images = Vec::<DVector<f64>>::new();
    let mut fresh = 0.0;
    let mut memory = context.reserve(0, BASIS)?;
    loop {
        let size = n.min(basis.len() + (BLOCKS_A_TEST * block).max(basis.len() / 2));
        // The basis and its images, each as a list and as a matrix, the products on their way, the
        // results, and the small eigenproblem.
        memory.cover(size_of::<f64>() * (size * (6 * n + 3 * size) + n * count))?;
        while basis.len() < size {
            context.check()?;
            if images.len() + block == basis.len() {
                images.extend(products(matrix, &basis[images.len()..], context)?);
            }
            let mut continued = basis.len().checked_sub(block).map(|at| images[at].clone());
            let direction = loop {
                // A chirp serves as a random vector, at the start and when the space is invariant.
                let mut vector = continued.take().unwrap_or_else(|| {
                    fresh += 1.0;
                    DVector::from_fn(n, |i, _| (fresh * (i as f64 + 1.5).powi(2)).sin())
                });
                let before = vector.norm();
                // Twice, since once leaves rounding errors along the basis.
                for known in basis.iter().chain(&basis) {
                    vector.axpy(-known.dot(&vector), known, 1.0);
                }
                if let Some(direction) = vector.try_normalize(DEPENDENT * before) {
                    break direction;
                }
            };
            basis.push(direction);
        }
        images.extend(products(matrix, &basis[images.len()..], context)?);
        let [vectors, mapped] = [&basis, &images].map(|columns| DMatrix::from_columns(columns));
        let ritz = vectors.tr_mul(&mapped).symmetric_eigen();
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by(|&a, &b| ritz.eigenvalues[b].total_cmp(&ritz.eigenvalues[a]));
        let pair = |&at: &usize| (ritz.eigenvalues[at], &vectors * ritz.eigenvectors.column(at));
        let pairs: Vec<_> = order[..count].iter().map(pair).collect();
        let has_converged = |(&at, (value, vector)): (&usize, &(f64, DVector<f64>))| {
            (&mapped * ritz.eigenvectors.column(at) - vector * *value).norm() <= tolerance
        };
        if size == n || order.iter().zip(&pairs).all(has_converged) {
            return Ok(pairs);
        }
    }
}

/// A symmetric matrix times each of a few vectors, in one pass over its memory.
fn products(
    matrix: &DMatrix<f64>,
    vectors: &[DVector<f64>],
    context: &Context,
) -> Result<Vec<DVector<f64>>, Halt> {
    let n = matrix.nrows();
    let columns = (0..n).into_par_iter().with_min_len(grain(n * vectors.len() / 4));
    let entries = columns.map(|i| {
        context.check()?;
        Ok(vectors.iter().map(|vector| matrix.column(i).dot(vector)).collect())
    });
    let entries: Vec<Vec<f64>> = entries.collect::<Result<_, Halt>>()?;
    Ok((0..vectors.len()).map(|at| DVector::from_fn(n, |i, _| entries[i][at])).collect())
}
