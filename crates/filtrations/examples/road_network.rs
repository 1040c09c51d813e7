//! Filters a petgraph graph by travel time, and counts its components along the way.

use lamph_filtrations::petgraph::algo::connected_components;
use lamph_filtrations::petgraph::graph::{EdgeReference, UnGraph};
use lamph_filtrations::{Context, Error, Filtration};

struct Road {
    kilometres: f64,
    speed: f64,
}

fn minutes(road: EdgeReference<'_, Road>) -> f64 {
    60.0 * road.weight().kilometres / road.weight().speed
}

fn main() -> Result<(), Error> {
    let context = Context::default();
    let roads = UnGraph::<(), Road>::from_edges([
        (0, 1, Road { kilometres: 10.0, speed: 100.0 }),
        (1, 2, Road { kilometres: 5.0, speed: 30.0 }),
        (2, 3, Road { kilometres: 20.0, speed: 80.0 }),
        (3, 0, Road { kilometres: 25.0, speed: 50.0 }),
    ]);
    for limit in [5.0, 10.0, 20.0, 30.0] {
        let filtration = Filtration::from_graph(&roads, |_| 0.0, minutes, Some(limit), &context)?;
        let graph = filtration.to_graph(&context)?;
        let components = connected_components(&graph);
        println!("up to {limit} minutes: roads {}, components {components}", graph.edge_count());
    }
    Ok(())
}
