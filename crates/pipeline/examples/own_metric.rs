//! The diagram of points in a metric of one's own: the hours of a clock, which form a loop.

use std::sync::Arc;

use lamph_pipeline::geometry::{Dissimilarity, from_fn};
use lamph_pipeline::{Context, Error, Filter, compute};

fn main() -> Result<(), Error> {
    let apart = |i: usize, j: usize| i.abs_diff(j).min(12 - i.abs_diff(j)) as f64;
    let hours: Arc<dyn Dissimilarity> = Arc::new(from_fn(12, apart));
    let found = compute(hours, &Filter::Rips.into(), &Context::default())?;
    for bar in &found.diagram[1] {
        println!("a loop from {} to {} hours", bar.birth, bar.death);
    }
    Ok(())
}
