//! Reads a table of points, and says what it holds: `cargo run --example read_cells [FILE]`.

use std::path::Path;

use lamph_io::{Context, Error, Source, TableOptions, read_points};

const SAMPLE: &str = "Slide 4\n\nid;X;Y;type\n1;0,5;2;CD8\n2;3;4,25;CD68\n3;1;0;CD8\n";

fn main() -> Result<(), Error> {
    let source = match std::env::args_os().nth(1) {
        Some(path) => Source::open(Path::new(&path), &Context::default())?,
        None => Source::new("sample.csv", SAMPLE),
    };
    let table = read_points(&source, &TableOptions::default())?;
    println!("{}: the coordinates are {}", table.file, table.columns.join(", "));
    let cloud = table.into_cloud()?;
    println!("{} points in {} dimensions", cloud.len(), cloud.dim());
    Ok(())
}
