//! The diagram of points in a metric of one's own: the hours of a clock, which form a loop.

use std::sync::Arc;

use lamph_pipeline::geometry::Dissimilarity;
use lamph_pipeline::{Context, Error, Filter, compute};

struct Clock;

impl Dissimilarity for Clock {
    fn len(&self) -> usize {
        12
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        i.abs_diff(j).min(12 - i.abs_diff(j)) as f64
    }

    fn bounds(&self) -> (f64, f64) {
        (1.0, 6.0)
    }
}

fn main() -> Result<(), Error> {
    let hours: Arc<dyn Dissimilarity> = Arc::new(Clock);
    let found = compute(hours, &Filter::Rips.into(), &Context::default())?;
    for bar in &found.diagram[1] {
        println!("a loop from {} to {} hours", bar.birth, bar.death);
    }
    Ok(())
}
