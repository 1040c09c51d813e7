//! The geometry layer.

use criterion::{Criterion, criterion_group, criterion_main};
use lamph::geometry::{
    Context, Delaunay, hausdorff, median_distance, nearest_distances, square, voronoi,
};
use lamph_benches::clouds::uniform;

fn geometry(criterion: &mut Criterion) {
    let context = Context::default();
    for (n, dim, k) in [(1200, 2, 25), (1200, 64, 25), (50_000, 3, 10)] {
        let points = uniform(n, dim);
        criterion.bench_function(&format!("neighbours/{n}x{dim}/k={k}"), |b| {
            b.iter(|| nearest_distances(&points, k, &context, |d| d[k - 1]).expect("a valid job"))
        });
    }
    for (n, dim) in [(100_000, 2), (20_000, 3)] {
        let points = uniform(n, dim);
        criterion.bench_function(&format!("delaunay/{n}x{dim}"), |b| {
            b.iter(|| Delaunay::new(&points, &context).expect("a valid job"))
        });
    }
    let (points, seeds) = (uniform(1200, 2), uniform(64, 2));
    criterion.bench_function("distances/1200", |b| {
        b.iter(|| square(&points, &context).expect("a valid job"))
    });
    criterion.bench_function("median/1200", |b| {
        b.iter(|| median_distance(&points, &context).expect("a valid job"))
    });
    criterion.bench_function("voronoi/1200", |b| {
        b.iter(|| voronoi(&points, &seeds, &context).expect("a valid job"))
    });
    criterion.bench_function("hausdorff/1200", |b| {
        b.iter(|| hausdorff(&points, &seeds, &context).expect("a valid job"))
    });
}

criterion_group!(benches, geometry);
criterion_main!(benches);
