//! The smallest ball around a simplex, from the squared lengths of its edges.
//!
//! Its squared radius is the greatest variance of any weights λ ≥ 0, Σλ = 1, on the corners:
//!
//! ```text
//! r² = max over λ of  Σ over i < j of  λᵢ λⱼ |pᵢ − pⱼ|²
//! ```
//!
//! The best weights are those of the circumcentre if that lies inside, and otherwise belong to a facet.
//! The circumradius of a sliver is all rounding, but this sum is not: whatever weights come out, it
//! is a lower bound, it has no negative term, and an error in them enters only squared.

/// A simplex whose own ball is larger than its facets' by less than this share is given theirs. It is
/// a few times the rounding of the sum, so simplices that share a ball get one value.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// Adding and subtracting this rounds a weight to 30 bits. That moves the sum by a share of about
/// 2⁻⁶⁰, and makes weights such as 1/4 exact, and with them the values of a lattice.
const TO_30_BITS: f64 = (1 << 22) as f64;

/// The squared diameter of the smallest ball around `N` points.
///
/// `square(i, j)`, for `i < j`, is the squared distance between two of them, and `facets` is the
/// greatest result for any `N - 1` of them. The result is that very number, or a greater one.
#[inline]
pub fn enclosing_square<const N: usize>(square: impl Fn(usize, usize) -> f64, facets: f64) -> f64 {
    let (weights, own) = circumsphere::<N>(square);
    // A flat simplex gives NaN or infinities, which fail here too.
    let has_its_centre = weights.iter().all(|&weight| weight > 0.0);
    if has_its_centre && own > facets * (1.0 + ROUNDING) { own } else { facets }
}

/// The weights of the circumcentre, and the squared diameter. That is reliable if all are positive.
#[inline]
#[expect(clippy::needless_range_loop, reason = "the indices are those of the mathematics")]
pub fn circumsphere<const N: usize>(square: impl Fn(usize, usize) -> f64) -> ([f64; N], f64) {
    // With eᵢ = pᵢ − p₀, they solve Σⱼ 2 (eᵢ · eⱼ) λⱼ = |eᵢ|². Only the upper triangle is kept.
    let mut gram = [[0.0; N]; N];
    let mut weights = [0.0; N];
    for i in 1..N {
        weights[i] = square(0, i);
        gram[i][i] = 2.0 * square(0, i);
        for j in i + 1..N {
            gram[i][j] = square(0, i) + square(0, j) - square(i, j);
        }
    }
    // Elimination leaves a small residual even where Cramer's rule does not.
    for pivot in 1..N {
        for i in pivot + 1..N {
            let factor = gram[pivot][i] / gram[pivot][pivot];
            weights[i] -= factor * weights[pivot];
            for j in i..N {
                gram[i][j] -= factor * gram[pivot][j];
            }
        }
    }
    for i in (1..N).rev() {
        let known: f64 = (i + 1..N).map(|j| gram[i][j] * weights[j]).sum();
        weights[i] = (weights[i] - known) / gram[i][i];
    }
    let mut weights = weights.map(|weight| weight + TO_30_BITS - TO_30_BITS);
    weights[0] = 1.0 - weights[1..].iter().sum::<f64>();
    let mut variance = 0.0;
    for j in 1..N {
        for i in 0..j {
            variance += weights[i] * weights[j] * square(i, j);
        }
    }
    (weights, 4.0 * variance)
}
