//! Transport between histograms, and between real-valued grids.

use lamph_metrics::{Error, Metric, Operand, Transport};
use lamph_persistence::Bar;
use lamph_runtime::Context;
use lamph_vectorization::{BettiCurve, Histogram, Layout, PersistenceImage, Vectorizer};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{close, diagrams, hungarian, metrics, seeded};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn histogram_transport_is_the_distance_between_the_snapped_diagrams(
        d in diagrams(3, 0..60),
        resolution in [1..12usize, 1..12usize],
        plain in metrics(&[1.0, 2.0, 3.0, f64::INFINITY]),
    ) {
        let context = Context::default();
        let vectorizer =
            Vectorizer::fit(Histogram { resolution, ..Default::default() }, &d).unwrap();
        let Layout::Histogram(grid) = vectorizer.layout() else { panic!("not a histogram") };
        let snap = |bar: &Bar| {
            let [birth, death] =
                [(grid.birth(), bar.birth), (grid.death(), bar.death)].map(|(bins, x)| {
                    let inner_edges = &bins.edges()[1..bins.count()];
                    bins.centres().nth(inner_edges.partition_point(|&edge| edge <= x)).unwrap()
                });
            (bar.birth < bar.death && birth < death).then_some(Bar::new(birth, death))
        };
        let snapped = [0, 1].map(|i| d[i].iter().filter_map(snap).collect::<Vec<_>>());

        let transport = Transport::new(plain.metric(), vectorizer.layout()).unwrap();
        let histograms = vectorizer.transform(&d, &context).unwrap();
        let square = transport.pairwise(&histograms, &context).unwrap();
        prop_assert!(close(square[(0, 1)], plain.textbook(&snapped[0], &snapped[1])));
        prop_assert_eq!(transport.cross(&histograms, &histograms, &context).unwrap(), square);
    }

    /// With equal grains of mass, transport is an assignment of grains.
    #[test]
    fn grid_transport_is_the_cheapest_assignment_of_grains(
        shape in [1..14usize, 1..14usize],
        spacing in prop::sample::select(&[[1.0, 1.0], [0.3, 0.3], [0.3, 2.0]][..]),
        grains in vec([0..1000usize, 0..1000usize], 1..90),
        plain in metrics(&[1.0, 1.0, 1.5, 2.0]),
    ) {
        let cells = shape[0] * shape[1];
        let (mut a, mut b) = (vec![0.0; cells], vec![0.0; cells]);
        for [from, to] in &grains {
            a[from % cells] += 1e-200;
            b[to % cells] += 3.0;
        }
        let point = |grain: usize| {
            ((grain % shape[0]) as f64 * spacing[0], (grain % cells / shape[0]) as f64 * spacing[1])
        };
        let cost =
            |p: (f64, f64), q: (f64, f64)| plain.length(p.0 - q.0, p.1 - q.1).powf(plain.order);
        let row = |[from, _]: &[usize; 2]| {
            grains.iter().map(|[_, to]| cost(point(*from), point(*to))).collect()
        };
        let least = hungarian(&grains.iter().map(row).collect::<Vec<_>>()) / grains.len() as f64;

        let between = |metric, a: &[f64], b: &[f64]| {
            Transport::on_grid(metric, shape, spacing)
                .unwrap()
                .distance(a, b, &Context::default())
                .unwrap()
        };
        let exact = between(plain.metric(), &a, &b);
        prop_assert!((exact.powf(plain.order) - least).abs() <= 1e-11 * least.max(1.0), "{exact}");
        prop_assert_eq!(between(plain.metric(), &b, &a), exact);
        let rough = between(plain.metric().with_tolerance(0.1).unwrap(), &a, &b);
        prop_assert_eq!(rough, exact);
    }
}

#[test]
fn images_move_as_far_as_their_bar() {
    let diagrams = [vec![Bar::new(3.0, 7.0)], vec![Bar::new(6.0, 11.0)], vec![], vec![]];
    let settings = PersistenceImage {
        resolution: [20, 10],
        bandwidth: Some(0.2),
        birth_range: Some([0.0, 10.0]),
        persistence_range: Some([0.0, 10.0]),
        ..Default::default()
    };
    let (vectorizer, context) = (Vectorizer::fit(settings, &diagrams).unwrap(), Context::default());
    let images = vectorizer.transform(&diagrams, &context).unwrap();
    let transport = Transport::new(Metric::default(), vectorizer.layout()).unwrap();
    let distances = transport.pairwise(&images, &context).unwrap();
    assert!(close(distances[(0, 1)], 3.0), "{distances}");
    assert_eq!((distances[(0, 2)], distances[(2, 3)]), (f64::INFINITY, 0.0));
}

#[test]
fn bad_grids_are_refused() {
    let (metric, context, diagrams) =
        (Metric::default(), Context::default(), [[Bar::new(0.0, 1.0)]]);
    let curve = Vectorizer::fit(BettiCurve::default(), &diagrams).unwrap();
    assert_eq!(Transport::new(metric, curve.layout()), Err(Error::NotAGrid));
    assert_eq!(
        Transport::on_grid(metric, [2, 1], [1.0, 0.0]),
        Err(Error::InvalidSpacing([1.0, 0.0]))
    );
    let bottleneck = Transport::on_grid(Metric::BOTTLENECK, [2, 1], [1.0, 1.0]);
    assert_eq!(bottleneck, Err(Error::InvalidGridOrder(f64::INFINITY)));

    let grid = Operand::Second;
    let real = Transport::on_grid(metric, [2, 1], [1.0, 1.0]).unwrap();
    let refusal = |b: &[f64]| real.distance(&[1.0, 0.0], b, &context).unwrap_err();
    assert_eq!(refusal(&[1.0]), Error::WrongCellCount { grid, found: 1, expected: 2 });
    assert_eq!(refusal(&[1.0, -1.0]), Error::InvalidMass { grid, index: 1, value: -1.0 });

    let histogram =
        Vectorizer::fit(Histogram { resolution: [1, 1], ..Default::default() }, &diagrams).unwrap();
    let counts = Transport::new(metric, histogram.layout()).unwrap();
    for value in [0.5, -1.0, 1e12, f64::INFINITY] {
        let refused = counts.distance(&[1.0, 0.0], &[value, 0.0], &context);
        assert_eq!(refused, Err(Error::InvalidCount { grid, index: 0, value }));
    }
}
