//! Matrices, search, vectors and recall.

use lamph_metrics::{Error, Metric, lp_cross, lp_distance, lp_pairwise, recall, recall_curve};
use lamph_persistence::{Bar, Diagram};
use lamph_runtime::{Context, Halt, MayHalt, SimdLevel};
use nalgebra::DMatrix;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{close, diagrams, metrics, seeded};

const ORDERS: &[f64] = &[1.0, 2.0, 3.5, 120.0, f64::INFINITY];

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn matrices_hold_the_largest_distance_over_the_dimensions(
        h0 in diagrams(9, 0..30),
        h1 in diagrams(9, 0..30),
        plain in metrics(ORDERS),
    ) {
        let (metric, context) = (plain.metric(), Context::default());
        let diagram = |i: usize| Diagram::new(vec![h0[i].clone(), h1[i].clone()]).unwrap();
        let whole: Vec<_> = (0..9).map(diagram).collect();
        let expected = DMatrix::from_fn(9, 9, |i, j| {
            let [x, y] =
                [&h0, &h1].map(|bars| metric.distance(&bars[i], &bars[j], &context).unwrap());
            x.max(y)
        });
        for threads in [1, 3] {
            prop_assert_eq!(
                &on_threads(threads, || metric.pairwise(&whole, &context)).unwrap(),
                &expected
            );
            let cross =
                on_threads(threads, || metric.cross(&whole[..4], &whole, &context)).unwrap();
            prop_assert_eq!(cross, expected.rows(0, 4));
        }
    }

    #[test]
    fn pruned_search_equals_a_full_scan(
        mut first in diagrams(60, 0..14),
        second in diagrams(60, 0..4),
        essential in vec(prop::option::weighted(0.2, 0..3u8), 60),
        dimensions in 1..3usize,
        awkwardness in 0..6,
        level in prop::sample::select(SimdLevel::available()),
        plain in prop_oneof![metrics(ORDERS), metrics(&[1.0, 2.0])],
        k in prop_oneof![1..8usize, Just(58)],
    ) {
        // Search screens in single precision, which bars like these could mislead.
        for (index, bars) in first.iter_mut().enumerate() {
            match awkwardness {
                0 => bars.push(Bar::new(-1.0, 1e16)),
                1 => bars
                    .iter_mut()
                    .step_by(2)
                    .for_each(|bar| *bar = Bar::new(bar.birth + 3e6, bar.death + 3e6)),
                2 if index % 3 == 0 => bars.push(Bar::new(1e200, 2e200)),
                _ => {}
            }
        }
        for (bars, birth) in first.iter_mut().zip(essential) {
            bars.extend(birth.map(|birth| Bar::new(birth.into(), f64::INFINITY)));
        }
        let items: Vec<Vec<&Vec<Bar>>> =
            first.iter().zip(&second).map(|(x, y)| [x, y][..dimensions].to_vec()).collect();
        let (queries, items) = (&items[..4], &items[2..]);
        let (metric, context) = (plain.metric(), Context::default().with_simd(level.1));
        let all = metric.cross(queries, items, &context).unwrap();
        for (row, found) in all.row_iter().zip(metric.nearest(queries, items, k, &context).unwrap())
        {
            let mut scan: Vec<_> = row.iter().copied().enumerate().collect();
            scan.sort_by(|(_, x), (_, y)| x.total_cmp(y));
            let found: Vec<_> = found.iter().map(|near| (near.index, near.distance)).collect();
            prop_assert_eq!(&found[..], &scan[..k]);
        }
    }

    #[test]
    fn lp_distances_follow_their_definition(
        values in (0..90usize).prop_flat_map(|len| vec(-9.0..9.0f64, 5 * len)),
        order in prop::sample::select(ORDERS),
        scale in prop::sample::select(vec![2f64.powi(-700), 1.0, 2f64.powi(700)]),
    ) {
        let plain = DMatrix::from_vec(values.len() / 5, 5, values);
        let vectors = &plain * scale;
        let square = lp_pairwise(&vectors, order, &Context::default()).unwrap();
        for (i, j) in (0..25).map(|entry| (entry / 5, entry % 5)) {
            let gaps = (plain.column(i) - plain.column(j)).abs();
            let expected = match order {
                f64::INFINITY => gaps.fold(0.0, f64::max),
                _ => gaps.map(|gap| gap.powf(order)).sum().powf(1.0 / order),
            };
            prop_assert!(close(square[(i, j)], expected * scale));
            let [x, y] = [i, j].map(|column| vectors.column(column));
            prop_assert_eq!(
                lp_distance(x.as_slice(), y.as_slice(), order).unwrap(),
                square[(i, j)]
            );
        }
        for (_, level) in SimdLevel::available() {
            let context = Context::default().with_simd(level);
            let cross = lp_cross(&vectors.columns(0, 2).into(), &vectors, order, &context).unwrap();
            prop_assert_eq!(cross, square.rows(0, 2));
        }
    }

    #[test]
    fn recall_without_ties_is_the_overlap_of_the_neighbours(
        values in vec(0.0..1.0f64, 128),
        k in 1..8usize,
    ) {
        let [truth, estimate] =
            [0, 64].map(|start| DMatrix::from_row_slice(8, 8, &values[start..][..64]));
        let overlap = (0..8).map(|item| {
            let [x, y] = [&truth, &estimate].map(|distances| {
                let mut others: Vec<_> = (0..8).filter(|&other| other != item).collect();
                others.sort_by(|&x, &y| distances[(item, x)].total_cmp(&distances[(item, y)]));
                others[..k].to_vec()
            });
            x.iter().filter(|other| y.contains(other)).count()
        });
        prop_assert_eq!(
            recall(&truth, &estimate, k).unwrap(),
            overlap.sum::<usize>() as f64 / (8 * k) as f64
        );
    }

    #[test]
    fn recall_with_ties_ignores_the_order_of_the_items(values in vec(0..3u8, 128), k in 1..8usize) {
        let recall_with = |place: fn(usize) -> usize, second: usize| {
            let [truth, estimate] = [0, second].map(|start| {
                DMatrix::from_fn(8, 8, |i, j| values[start + 8 * place(i) + place(j)].into())
            });
            recall(&truth, &estimate, k).unwrap()
        };
        let [truth, estimate] = [0, 64]
            .map(|start| DMatrix::from_fn(8, 8, |i, j| values[start + 8 * i + j].into()));
        let curve = recall_curve(truth.as_view(), estimate.as_view(), &[7, k], &Context::default());
        prop_assert_eq!(curve.unwrap(), [1.0, recall_with(|i| i, 64)]);
        prop_assert!(close(recall_with(|i| i, 64), recall_with(|i| (3 * i + 1) % 8, 64)));
        prop_assert_eq!(recall_with(|i| i, 0), 1.0);
    }
}

#[test]
fn empty_collections_give_empty_results() {
    let (metric, context) = (Metric::default(), Context::default());
    let (none, one): ([Vec<Bar>; 0], _) = ([], [vec![Bar::new(0.0, 1.0)]]);
    assert_eq!(metric.pairwise(&none, &context).unwrap().shape(), (0, 0));
    assert_eq!(metric.cross(&none, &one, &context).unwrap().shape(), (0, 1));
    assert_eq!(metric.cross(&one, &none, &context).unwrap().shape(), (1, 0));
    assert!(metric.nearest(&none, &one, 1, &context).unwrap().is_empty());
}

#[test]
fn faults_are_named() {
    fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
        result.unwrap_err().to_string()
    }
    let (metric, context) = (Metric::default(), Context::default());
    let (good, bad) = (vec![Bar::new(0.0, 1.0)], vec![Bar::new(0.0, 1.0), Bar::new(2.0, 1.0)]);
    assert!(
        message(metric.pairwise(&[&good, &good, &bad], &context)).starts_with("bar 1 of diagram 2")
    );
    assert!(
        message(metric.nearest(&[&bad], &[&good], 1, &context))
            .starts_with("bar 1 of query diagram 0")
    );
    assert!(message(metric.nearest(&[&good], &[&good], 2, &context)).starts_with("k is 2, with 1"));
    let mixed = [vec![&good], vec![&good, &good]];
    assert!(message(metric.pairwise(&mixed, &context)).starts_with("diagram 1 has 2 homology"));
    assert!(
        message(lp_distance(&[0.0], &[f64::NAN], 2.0)).starts_with("value 0 of the second vector")
    );
    assert_eq!(lp_distance(&[0.0], &[], 2.0), Err(Error::UnequalLengths(1, 0)));
    let zeros = DMatrix::zeros(3, 3);
    assert!(message(recall(&zeros, &zeros, 3)).starts_with("k is 3, with 2"));
    assert!(message(recall(&zeros, &DMatrix::zeros(2, 2), 1)).contains("2 x 2"));
    assert!(
        message(recall(&zeros, &zeros.add_scalar(f64::NAN), 1)).contains("second matrix is NaN")
    );
}

#[test]
fn a_matrix_beyond_the_budget_is_refused() {
    let context = Context::default().with_memory_budget(1 << 20);
    let refused = Metric::default().pairwise(&vec![Vec::<Bar>::new(); 1000], &context).unwrap_err();
    assert!(matches!(refused.halt(), Some(Halt::OutOfMemory { .. })));
}
