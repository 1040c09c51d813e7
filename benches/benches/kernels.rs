//! The kernels layer.

use criterion::{Criterion, criterion_group, criterion_main};
use lamph::kernels::GaussianKernel;
use lamph::{Context, Lambda};
use lamph_benches::clouds::uniform;

fn kernels(criterion: &mut Criterion) {
    let context = Context::default();
    let points = uniform(1200, 2);
    for eta in [f64::INFINITY, 200.0, 5.0] {
        let lambda = Lambda { eta: Some(eta), ..Lambda::default() };
        criterion.bench_function(&format!("lambda-gram/1200/eta={eta}"), |b| {
            let gram = || lambda.fit(&points, &context)?.gram(&points, &context);
            b.iter(|| gram().expect("a valid job"))
        });
    }
    criterion.bench_function("gaussian-gram/1200", |b| {
        let gram = || GaussianKernel::fit(&points, &context)?.gram(&points, &context);
        b.iter(|| gram().expect("a valid job"))
    });
}

criterion_group!(benches, kernels);
criterion_main!(benches);
