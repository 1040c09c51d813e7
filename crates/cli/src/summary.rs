//! The options that choose a summary of diagrams.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lamph::vectorization::{
    InfiniteBars, Landscape, PersistenceImage, Silhouette, Summary, SummaryParameters,
};

use crate::console::{Usage, refuse_given};

/// The name and the help of each summary.
pub(crate) fn choices() -> impl Iterator<Item = PossibleValue> {
    Summary::all().map(|summary| PossibleValue::new(summary.name()).help(summary.about()))
}

pub(crate) fn summaries() -> impl TypedValueParser<Value = Summary> {
    PossibleValuesParser::new(choices()).try_map(|name| name.parse::<Summary>())
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Summary (ranges and bandwidths come from the data unless given)")]
pub(crate) struct SummaryArguments {
    #[arg(long, value_name = "N", help = format!(
        "Values along a curve [default: {}]", Landscape::default().samples
    ))]
    samples: Option<usize>,
    #[arg(long, value_name = "N", help = format!(
        "Layers of a landscape [default: {}]", Landscape::default().layers
    ))]
    layers: Option<usize>,
    #[arg(long, help = format!(
        "The power of a bar's length that weights it in a silhouette [default: {}]",
        Silhouette::default().power
    ))]
    power: Option<f64>,
    #[arg(long, value_name = "N[,M]", value_parser = resolution, help = format!(
        "Cells of an image or a histogram along both axes, or along each [default: {}]",
        PersistenceImage::default().resolution[0]
    ))]
    resolution: Option<[usize; 2]>,
    /// The standard deviation of an image's Gaussians
    #[arg(long)]
    bandwidth: Option<f64>,
    /// The range of a curve, or of both axes of an image or a histogram
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    /// Another range for the vertical axis: persistence in an image, deaths in a histogram
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    y_range: Option<[f64; 2]>,
    #[arg(long, value_name = "RULE", help = format!(
        "Bars that never die: clamp them to the top of the range, or drop them [default: {}]",
        InfiniteBars::default()
    ))]
    infinite: Option<InfiniteBars>,
    /// Short for --infinite drop
    #[arg(long, conflicts_with = "infinite")]
    drop_infinite: bool,
}

fn range(text: &str) -> Result<[f64; 2], &'static str> {
    let ends = text.split_once(',').map(|(low, high)| [low, high].map(|end| end.trim().parse()));
    match ends {
        Some([Ok(low), Ok(high)]) => Ok([low, high]),
        _ => Err("give two numbers with a comma between them, such as 0,1.5"),
    }
}

fn resolution(text: &str) -> Result<[usize; 2], std::num::ParseIntError> {
    let (across, up) = text.split_once([',', 'x']).unwrap_or((text, text));
    Ok([across.trim().parse()?, up.trim().parse()?])
}

impl SummaryArguments {
    fn parameters(self) -> SummaryParameters {
        let Self { samples, layers, power, resolution, bandwidth, range, y_range, .. } = self;
        let infinite = self.infinite.or(self.drop_infinite.then_some(InfiniteBars::Drop));
        SummaryParameters {
            samples,
            layers,
            power,
            resolution,
            bandwidth,
            range,
            y_range,
            infinite,
        }
    }

    /// The summary of that kind, with these options.
    pub(crate) fn summary(&self, kind: Summary) -> Result<Summary, Usage> {
        kind.with(&self.parameters()).map_err(Usage::of)
    }

    /// Fails if any option is set.
    pub(crate) fn refuse(&self, subject: &str) -> Result<(), Usage> {
        refuse_given(self.parameters().first_given(), subject)
    }
}
