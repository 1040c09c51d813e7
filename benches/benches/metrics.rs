//! Distances between diagrams, transport on grids, and search.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use lamph::geometry::Context;
use lamph::metrics::{Metric, Transport};
use lamph::persistence::Bar;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Makes a bar from two uniform numbers.
type Kind = fn(f64, f64) -> Bar;

fn diagrams(count: usize, bars: usize, bar: Kind) -> Vec<Vec<Bar>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    (0..count).map(|_| (0..bars).map(|_| bar(rng.random(), rng.random())).collect()).collect()
}

fn spread(x: f64, y: f64) -> Bar {
    Bar::new(x.min(y), x.max(y))
}

fn near_the_diagonal(x: f64, y: f64) -> Bar {
    Bar::new(x, x + 0.2 * y.powi(4))
}

fn born_together(x: f64, y: f64) -> Bar {
    Bar::new(0.0, x * y)
}

fn metrics() -> [(&'static str, Metric); 3] {
    let squared = Metric::wasserstein(2.0).unwrap();
    [("bottleneck", Metric::BOTTLENECK), ("W1", Metric::default()), ("W2", squared)]
}

fn pairs(criterion: &mut Criterion) {
    let context = Context::default();
    let kinds: [(_, Kind); 3] = [
        ("spread", spread),
        ("near the diagonal", near_the_diagonal),
        ("born together", born_together),
    ];
    for (kind, bar) in kinds {
        let mut group = criterion.benchmark_group(format!("distance, {kind}"));
        for bars in [20, 200, 2000] {
            // Many pairs in turn, so that the branch predictor cannot learn one.
            let diagrams = diagrams(20_000 / bars, bars, bar);
            for (name, metric) in metrics() {
                let mut pairs = diagrams.as_chunks::<2>().0.iter().cycle();
                group.bench_function(BenchmarkId::new(name, bars), |bencher| {
                    bencher.iter(|| {
                        pairs.next().map(|d| metric.distance(&d[0], &d[1], &context).unwrap())
                    });
                });
            }
        }
        group.finish();
    }
}

fn grids(criterion: &mut Criterion) {
    let (context, mut rng) = (Context::default(), ChaCha8Rng::seed_from_u64(0));
    let [a, b] = [(); 2].map(|()| (0..2500).map(|_| rng.random()).collect::<Vec<f64>>());
    for (name, metric) in &metrics()[1..] {
        let transport = Transport::on_grid(*metric, [50, 50], [1.0, 1.0]).unwrap();
        criterion.bench_function(&format!("transport, 50 x 50/{name}"), |bencher| {
            bencher.iter(|| transport.distance(&a, &b, &context).unwrap());
        });
    }
}

fn search(criterion: &mut Criterion) {
    let (context, diagrams) = (Context::default(), diagrams(4010, 20, spread));
    let (queries, collection) = diagrams.split_at(10);
    let mut group = criterion.benchmark_group("10 nearest of 4000");
    for (name, metric) in metrics() {
        group.bench_function(BenchmarkId::new(name, "pruned"), |bencher| {
            bencher.iter(|| metric.nearest(queries, collection, 10, &context).unwrap());
        });
        group.bench_function(BenchmarkId::new(name, "full scan"), |bencher| {
            bencher.iter(|| metric.cross(queries, collection, &context).unwrap());
        });
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = pairs, grids, search
}
criterion_main!(benches);
