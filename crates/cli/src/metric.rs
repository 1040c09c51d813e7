//! The options that choose a distance between diagrams.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lamph::metrics::{Ground, Metric, MetricParameters};

use crate::console::Usage;

fn metrics() -> impl TypedValueParser<Value = Metric> {
    let choice = |metric: Metric| PossibleValue::new(metric.name()).help(metric.about());
    PossibleValuesParser::new(Metric::all().map(choice)).try_map(|name| name.parse::<Metric>())
}

fn grounds() -> impl TypedValueParser<Value = Ground> {
    let choice = |ground: Ground| {
        PossibleValue::new(ground.name()).aliases(ground.aliases()).help(ground.about())
    };
    PossibleValuesParser::new(Ground::all().map(choice)).try_map(|name| name.parse::<Ground>())
}

#[derive(Args)]
#[command(next_help_heading = "Distance")]
pub(crate) struct MetricArguments {
    /// The distance between two diagrams
    #[arg(long, value_parser = metrics(), default_value = Metric::default().name())]
    metric: Metric,
    #[arg(long, value_name = "P", help = format!(
        "The order p of the Wasserstein distance [default: {}]",
        Metric::default().parameters().order.unwrap_or_default()
    ))]
    order: Option<f64>,
    #[arg(long, value_parser = grounds(), help = format!(
        "The distance between two bars [default: {}]", Ground::default()
    ))]
    ground: Option<Ground>,
    /// The relative error to allow, such as 0.01, which is faster on large diagrams [default: none]
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<f64>,
}

impl MetricArguments {
    pub(crate) fn metric(&self) -> Result<Metric, Usage> {
        let Self { metric, order, ground, tolerance } = *self;
        metric.with(&MetricParameters { order, ground, tolerance }).map_err(Usage::of)
    }
}

/// The distance in words.
pub(crate) fn describe(metric: Metric, dims: &[usize]) -> String {
    let dims: Vec<_> = dims.iter().map(|dim| format!("H{dim}")).collect();
    format!("{metric} on {}", dims.join(" and "))
}
