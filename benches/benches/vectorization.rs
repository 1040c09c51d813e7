//! Fitting and applying each summary, on many small diagrams and on few large ones.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use lamph::vectorization::{Summary, Vectorizer};
use lamph::{Bar, Context};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn vectorization(criterion: &mut Criterion) {
    const BARS: usize = 20_000;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let ends = (0..BARS).map(|_| rng.random::<[f64; 2]>());
    let bars: Vec<Bar> = ends.map(|[a, b]| Bar::new(a.min(b), a.max(b))).collect();
    let context = Context::default();
    let mut group = criterion.benchmark_group("vectorization");
    group.throughput(Throughput::Elements(BARS as u64));
    for summary in Summary::all() {
        for size in [20, 2000] {
            let diagrams: Vec<&[Bar]> = bars.chunks(size).collect();
            group.bench_function(BenchmarkId::new(summary.name(), size), |bencher| {
                bencher.iter(|| {
                    let vectorizer = Vectorizer::fit(summary, &diagrams).expect("valid bars");
                    vectorizer.transform(&diagrams, &context).expect("valid bars")
                });
            });
        }
    }
    group.finish();
}

criterion_group!(benches, vectorization);
criterion_main!(benches);
