//! The area of an outline, and the points inside it.

use lamph_runtime::{BudgetVec, Context, Halt, sort_by_key};

use super::SEARCH;

pub(super) type Corner = [f64; 2];

/// The area of a simple polygon, and its centroid.
pub(super) fn measure(corners: impl IntoIterator<Item = Corner>) -> (f64, Corner) {
    let mut corners = corners.into_iter();
    // A fan from one corner keeps the digits that a far origin would take.
    let origin = corners.next().unwrap_or_default();
    let mut doubled = 0.0;
    let mut moment = [0.0; 2];
    let mut last = [0.0; 2];
    for corner in corners {
        let next = [corner[0] - origin[0], corner[1] - origin[1]];
        let cross = last[0] * next[1] - last[1] * next[0];
        doubled += cross;
        moment = [0, 1].map(|axis| moment[axis] + cross * (last[axis] + next[axis]));
        last = next;
    }
    (doubled.abs() / 2.0, [0, 1].map(|axis| origin[axis] + moment[axis] / (3.0 * doubled)))
}

/// Points from left to right, so that a polygon need look only at those above and below it.
pub(super) struct Census<'a> {
    points: BudgetVec<(Corner, usize)>,
    context: &'a Context,
}

impl<'a> Census<'a> {
    pub(super) fn new(
        points: impl Iterator<Item = Corner>,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let mut points = BudgetVec::collect(points.zip(0..), SEARCH, context)?;
        sort_by_key(&mut points, |&([x, _], row)| {
            (lamph_geometry::internal::ordered(x + 0.0), row)
        });
        Ok(Self { points, context })
    }

    /// The rows of the points strictly inside a polygon: those with an odd number of edges above them.
    pub(super) fn inside(&self, polygon: &[Corner]) -> Result<BudgetVec<usize>, Halt> {
        const ODD: u8 = 1;
        const ON_AN_EDGE: u8 = 2;
        let span = |low: f64, high: f64| {
            self.points.partition_point(|&([x, _], _)| x < low)
                ..self.points.partition_point(|&([x, _], _)| x <= high)
        };
        let xs = polygon.iter().map(|corner| corner[0]);
        let all =
            span(xs.clone().fold(f64::INFINITY, f64::min), xs.fold(f64::NEG_INFINITY, f64::max));
        let mut states = BudgetVec::<u8>::zeroed(all.len(), SEARCH, self.context)?;
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [left, right] = if a < b { [a, b] } else { [b, a] };
            for at in span(left[0], right[0]) {
                let (point @ [x, y], _) = self.points[at];
                let height =
                    (y - left[1]) * (right[0] - left[0]) - (right[1] - left[1]) * (x - left[0]);
                if height == 0.0 && left <= point && point <= right {
                    states[at - all.start] |= ON_AN_EDGE;
                } else if height < 0.0 && x < right[0] {
                    states[at - all.start] ^= ODD;
                }
            }
            self.context.check()?;
        }
        let inside = self.points[all].iter().zip(&states).filter(|&(_, &state)| state == ODD);
        BudgetVec::collect(inside.map(|(&(_, row), _)| row), SEARCH, self.context)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// By Pick's theorem, a polygon with its corners on a lattice has the area inside + boundary/2 − 1.
    #[test]
    fn the_points_inside_agree_with_the_area() {
        const DIRECTIONS: [[i32; 2]; 8] =
            [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let context = Context::default();
        let lattice = (0..21 * 21).map(|at| [at / 21 - 10, at % 21 - 10].map(f64::from));
        let census = Census::new(lattice, &context).unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..200 {
            let star = DIRECTIONS.map(|[x, y]| {
                let length = random.random_range(1..10);
                [x * length, y * length]
            });
            let steps = |(a, b): (&[i32; 2], &[i32; 2])| {
                (1..20).rfind(|d| (a[0] - b[0]) % d == 0 && (a[1] - b[1]) % d == 0).unwrap()
            };
            let boundary: i32 = star.iter().zip(star.iter().cycle().skip(1)).map(steps).sum();
            let polygon = star.map(|corner| corner.map(f64::from));
            let inside = census.inside(&polygon).unwrap().len();
            assert_eq!(measure(polygon).0, inside as f64 + f64::from(boundary) / 2.0 - 1.0);
        }
    }
}
