//! The persistence layer.

use criterion::{Criterion, criterion_group, criterion_main};
use lamph::geometry::Delaunay;
use lamph::persistence::{
    Field, PlanarRips, alpha_diagram, complex_diagram, diagram, image_diagram,
};
use lamph::{Context, Filter, Flag, Image, Settings, SimplicialComplex};
use lamph_benches::clouds::{circle, uniform};

fn persistence(criterion: &mut Criterion) {
    let context = Context::default();
    let rips = Settings::from(Filter::Rips);
    let cases = [
        ("lambda/1200", uniform(1200, 2), Settings::default()),
        ("rips/circle/2000", circle(2000), rips),
        ("rips/1000x64", uniform(1000, 64), rips),
        ("rips/500x3/H2", uniform(500, 3), Settings { max_dim: 2, ..rips }),
        ("rips/50000/sparse", uniform(50_000, 2), Settings { threshold: Some(0.01), ..rips }),
    ];
    for (name, points, settings) in cases {
        let flag = Flag::new(points, &settings, &context).expect("a valid job");
        let persist = || diagram(flag.filtration(), settings.max_dim, Field::default(), &context);
        criterion.bench_function(name, |b| b.iter(|| persist().expect("a valid job")));
    }
}

fn images(criterion: &mut Criterion) {
    let context = Context::default();
    for shape in [&[28, 28][..], &[1024, 1024], &[64, 64, 64]] {
        let noise = uniform(shape.iter().product(), 1);
        let image = Image::new(noise.coordinates(), shape).expect("a valid image");
        let persist = || image_diagram(&image, shape.len() - 1, Field::default(), &context);
        criterion.bench_function(&format!("image/{shape:?}"), |b| {
            b.iter(|| persist().expect("a valid job"))
        });
    }
}

fn triangulated(criterion: &mut Criterion) {
    let context = Context::default();
    let triangulate = |n, dim| Delaunay::new(&uniform(n, dim), &context).expect("a valid job");
    let plane = triangulate(100_000, 2);
    criterion.bench_function("alpha/100000x2", |b| {
        b.iter(|| alpha_diagram(&plane, 1, &context).expect("a valid job"))
    });
    let complex = SimplicialComplex::alpha(&triangulate(20_000, 3), &context).expect("a valid job");
    criterion.bench_function("complex/alpha/20000x3", |b| {
        b.iter(|| complex_diagram(&complex, 2, Field::default(), &context).expect("a valid job"))
    });
    for (name, points) in [("square", uniform(100_000, 2)), ("circle", circle(100_000))] {
        let rips = PlanarRips::new(&points, &context).expect("a valid job").expect("it is planar");
        criterion.bench_function(&format!("planar rips/{name}/100000"), |b| {
            b.iter(|| rips.diagram(1, &context).expect("a valid job"))
        });
    }
}

criterion_group!(benches, persistence, images, triangulated);
criterion_main!(benches);
