//! Finds the three diagrams nearest to a query, under each kind of distance.

use lamph_metrics::persistence::Bar;
use lamph_metrics::{Context, Error, Metric};

/// One long bar, and three short ones that drift as it grows.
fn diagram(length: f64) -> Vec<Bar> {
    let short = [1.0, 2.0, 3.0].map(|birth| Bar::new(birth, birth + 0.5 + length / 20.0));
    [Bar::new(0.0, length)].into_iter().chain(short).collect()
}

fn main() -> Result<(), Error> {
    let collection: Vec<_> = (0..20).map(|length| diagram(f64::from(length))).collect();
    let queries = [diagram(7.25)];
    for metric in Metric::all() {
        println!("{metric}:");
        for near in &metric.nearest(&queries, &collection, 3, &Context::default())?[0] {
            println!("  diagram {} at {:.4}", near.index, near.distance);
        }
    }
    Ok(())
}
