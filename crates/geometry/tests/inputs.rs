//! The ways in: other libraries' types, stored values, and dissimilarities that break their contract.

use std::assert_matches;
use std::fmt::Debug;

use lamph_geometry::*;
use nalgebra::DMatrix;
use serde::Serialize;
use serde::de::DeserializeOwned;

const INFINITY: f64 = f64::INFINITY;

fn assert_round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value);
    let config = bincode::config::standard();
    let bytes = bincode::serde::encode_to_vec(value, config).unwrap();
    assert_eq!(&bincode::serde::decode_from_slice::<T, _>(&bytes, config).unwrap().0, value);
}

/// The error of each search that needs lengths.
fn refusals(distances: &dyn Dissimilarity) -> [Error; 3] {
    let context = Context::default();
    [
        median_distance(distances, &context).unwrap_err(),
        farthest_points(distances, 100, &context).unwrap_err(),
        nearest_distances(distances, 1, &context, |d| d[0]).unwrap_err(),
    ]
}

/// Fifty points a unit apart, but for one pair.
fn with_one_entry(value: f64) -> impl Dissimilarity {
    from_fn(50, move |i, j| if (i, j) == (40, 7) { value } else { 1.0 })
}

#[test]
fn a_row_of_a_matrix_is_a_point() {
    let matrix = DMatrix::from_fn(5, 3, |i, j| (10 * i + j) as f64);
    let points = PointCloud::try_from(&matrix).unwrap();
    assert_eq!(points.point(2), [20.0, 21.0, 22.0]);
    assert_eq!(DMatrix::from(&points), matrix);
    let view = PointCloud::try_from(&matrix.view((1, 1), (2, 2))).unwrap();
    assert_eq!(view.coordinates(), [11.0, 12.0, 21.0, 22.0]);

    assert_eq!(PointCloud::try_from(&DMatrix::zeros(0, 2)), Err(Error::NoPoints));
    assert_eq!(PointCloud::try_from(&DMatrix::zeros(2, 0)), Err(Error::NoCoordinates));
    assert_matches!(
        PointCloud::try_from(&matrix.map(|x| if x == 31.0 { f64::NAN } else { x })),
        Err(Error::NonFiniteCoordinate { row: 3, column: 1, .. })
    );
}

#[test]
fn a_square_matrix_is_a_distance_matrix() {
    let distances = DistanceMatrix::from_lower(vec![1.0, INFINITY, 2.0]).unwrap();
    let mut matrix = DMatrix::from(&distances);
    assert_eq!(matrix.as_slice(), [0.0, 1.0, INFINITY, 1.0, 0.0, 2.0, INFINITY, 2.0, 0.0]);
    assert_eq!(DistanceMatrix::try_from(&matrix), Ok(distances));
    assert_eq!(
        DistanceMatrix::try_from(&matrix.rows(0, 2)),
        Err(Error::NotSquare { rows: 2, columns: 3 })
    );
    matrix[(2, 1)] = 5.0;
    assert_eq!(
        DistanceMatrix::try_from(&matrix),
        Err(Error::Asymmetric { row: 2, column: 1, lower: 5.0, upper: 2.0 })
    );
}

#[test]
fn values_survive_serde() {
    assert_round_trips(&PointCloud::from_rows([[0.1, -1e300], [5e-324, 3.0]]).unwrap());
    assert_round_trips(&Axis { low: -0.1, high: 2.0, samples: 7 });
    for lower in [vec![], vec![0.1, INFINITY, -INFINITY]] {
        assert_round_trips(&DistanceMatrix::from_lower(lower).unwrap());
    }
    let matrix: DistanceMatrix = serde_json::from_str(r#"{"lower": [1, "inf", -2]}"#).unwrap();
    assert_eq!(serde_json::to_string(&matrix).unwrap(), r#"{"lower":[1.0,"inf",-2.0]}"#);
}

#[test]
fn stored_values_are_validated() {
    for (lower, words) in [("1, 2", "n(n-1)/2"), (r#""NaN""#, "is NaN"), (r#""far""#, "a number")] {
        let loaded = serde_json::from_str::<DistanceMatrix>(&format!(r#"{{"lower": [{lower}]}}"#));
        assert!(loaded.unwrap_err().to_string().contains(words));
    }
    assert!(serde_json::from_str::<PointCloud>(r#"{"dim": 2, "coordinates": [1.0]}"#).is_err());
}

#[test]
fn no_points_are_refused_or_have_the_empty_answer() {
    let context = Context::default();
    let empty = from_fn(0, |_, _| 1.0);
    assert_eq!(refusals(&empty), [const { Error::NoPoints }; 3]);
    assert_eq!(classical_mds(&empty, 2, &context), Err(Error::NoPoints));
    assert_eq!(square(&empty, &context), Ok(vec![]));
    assert_eq!(enclosing_radius(&empty, &context), Ok(INFINITY));
}

#[test]
fn a_nan_is_named() {
    let context = Context::default();
    let distances = with_one_entry(f64::NAN);
    assert_eq!(refusals(&distances), [const { Error::NanDistance { row: 40, column: 7 } }; 3]);
    assert_matches!(classical_mds(&distances, 2, &context), Err(Error::NanDistance { .. }));
    assert!(enclosing_radius(&distances, &context).unwrap().is_nan());
}

#[test]
fn a_negative_distance_is_named() {
    let context = Context::default();
    let expected = [const { Error::NegativeDistance { row: 40, column: 7, value: -5.0 } }; 3];
    let function = with_one_entry(-5.0);
    assert_eq!(refusals(&function), expected);
    let matrix = DistanceMatrix::from_square(&square(&function, &context).unwrap(), 50).unwrap();
    assert_eq!(refusals(&matrix), expected);
    // One landmark does not lead to the entry, but a matrix knows that it has it.
    assert_eq!(farthest_points(&matrix, 1, &context).unwrap_err(), expected[0]);
}

#[test]
fn the_median_ignores_false_bounds_and_the_sign_of_zero() {
    struct Line;

    impl Dissimilarity for Line {
        fn len(&self) -> usize {
            5
        }

        fn get(&self, i: usize, j: usize) -> f64 {
            i.abs_diff(j) as f64
        }

        fn bounds(&self) -> (f64, f64) {
            (0.0, 1.0)
        }
    }

    let context = Context::default();
    assert_eq!(median_distance(&Line, &context), Ok(Some(2.0)));
    let zeros = DistanceMatrix::from_lower(vec![-0.0, INFINITY, INFINITY]).unwrap();
    assert_eq!(median_distance(&zeros, &context), Ok(None));
}
