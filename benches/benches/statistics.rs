//! Significant loops.

use criterion::{Criterion, criterion_group, criterion_main};
use lamph::{Context, LoopOptions, loops};
use lamph_benches::clouds::circle;

fn statistics(criterion: &mut Criterion) {
    let context = Context::default();
    let points = circle(1000);
    criterion.bench_function("loops/1000", |b| {
        b.iter(|| loops(&points, &LoopOptions::default(), &context).expect("a valid job"))
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = statistics
}
criterion_main!(benches);
