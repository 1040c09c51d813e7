//! Significant loops, and comparing groups.

use criterion::{Criterion, criterion_group, criterion_main};
use lamph::{CompareOptions, Context, LoopOptions, Sample, compare, loops};
use lamph_benches::clouds::circle;

fn statistics(criterion: &mut Criterion) {
    let context = Context::default();
    let points = circle(1000);
    criterion.bench_function("loops/1000", |b| {
        b.iter(|| loops(&points, &LoopOptions::default(), &context).expect("a valid job"))
    });
    let clouds = Vec::from_fn(24, |at| circle(200 + 10 * at));
    let samples = Vec::from_fn(24, |at| Sample::new(at, at % 2));
    criterion.bench_function("compare/24x200", |b| {
        b.iter(|| {
            compare(&clouds, &samples, &CompareOptions::default(), &context).expect("a valid job")
        })
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = statistics
}
criterion_main!(benches);
