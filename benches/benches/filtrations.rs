//! The filtrations layer.

use criterion::{Criterion, criterion_group, criterion_main};
use lamph::{Context, Filter, Flag, InputKind, Settings};
use lamph_benches::clouds::uniform;

fn filtrations(criterion: &mut Criterion) {
    let context = Context::default();
    let points = uniform(1200, 2);
    for filter in Filter::all().filter(|filter| filter.suits(InputKind::Points)) {
        criterion.bench_function(&format!("{filter}/1200"), |b| {
            b.iter(|| Flag::new(&points, &filter.into(), &context).expect("a valid job"))
        });
    }
    let points = uniform(50_000, 2);
    let sparse = Settings { threshold: Some(0.01), ..Filter::Rips.into() };
    criterion.bench_function("rips/50000/sparse", |b| {
        b.iter(|| Flag::new(&points, &sparse, &context).expect("a valid job"))
    });
}

criterion_group!(benches, filtrations);
criterion_main!(benches);
