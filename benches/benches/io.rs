//! Reading points, and writing and reading diagrams.

use criterion::{Criterion, criterion_group, criterion_main};
use lamph::{Context, Filter};
use lamph_benches::clouds::uniform;
use lamph_io::{DiagramFormat, Source, TableOptions, read_diagrams, read_points, write_diagram};

fn points(criterion: &mut Criterion) {
    let cloud = uniform(100_000, 2);
    let rows: String = cloud.iter().map(|point| format!("{},{}\n", point[0], point[1])).collect();
    let source = Source::new("points.csv", format!("x,y\n{rows}"));
    criterion.bench_function("read/points/100000", |b| {
        b.iter(|| read_points(&source, &TableOptions::default()).expect("a valid file"))
    });
}

fn diagrams(criterion: &mut Criterion) {
    let computed = lamph::compute(uniform(2000, 2), &Filter::Rips.into(), &Context::default());
    let computed = computed.expect("a valid job");
    for format in [DiagramFormat::Csv, DiagramFormat::Json, DiagramFormat::Bincode] {
        let write = || {
            let mut bytes = Vec::new();
            write_diagram(&mut bytes, &computed, format).expect("memory takes any bytes");
            bytes
        };
        criterion.bench_function(&format!("write/{}", format.extension()), |b| b.iter(write));
        let source = Source::new("diagram", write());
        criterion.bench_function(&format!("read/{}", format.extension()), |b| {
            b.iter(|| read_diagrams(&source, 1).expect("a valid file"))
        });
    }
}

criterion_group!(benches, points, diagrams);
criterion_main!(benches);
