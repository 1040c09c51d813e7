//! The options that choose a filtration.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};
use lamph::{Filter, InputKind, Lambda, Neighbours, Parameters};

use crate::console::{Usage, refuse_given};

fn filtrations() -> PossibleValuesParser {
    let can_be_read = |f: &Filter| f.suits(InputKind::Points) || f.suits(InputKind::Image);
    let choice = |filter: Filter| PossibleValue::new(filter.name()).help(filter.about());
    PossibleValuesParser::new(Filter::all().filter(can_be_read).map(choice))
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Filtration")]
pub(crate) struct FilterArguments {
    /// [default: lambda for points; the values of a matrix, an edge list or an image as they are]
    #[arg(long, value_parser = filtrations())]
    filtration: Option<String>,
    #[arg(long, value_name = "N", help = format!(
        "Λ: seeds in each partition; more find smaller loops [default: {}; fewer in a small cloud]",
        Lambda::default().psi_for(usize::MAX).unwrap_or_default()
    ))]
    psi: Option<usize>,
    #[arg(long, value_name = "N", help = format!(
        "Λ: random partitions; more are steadier [default: {}]", Lambda::default().partitions
    ))]
    partitions: Option<usize>,
    /// Λ: how sharply a point prefers its nearest seed, in 1/length [default: inf]
    #[arg(long)]
    eta: Option<f64>,
    #[arg(long, value_name = "N", help = format!(
        "Λ: the seed of the random partitions [default: {}]", Lambda::default().seed
    ))]
    seed: Option<u64>,
    /// DTM, CkNN, Λ-DTM: neighbours that set a point's scale
    #[arg(short, long, conflicts_with = "mass")]
    k: Option<usize>,
    #[arg(long, help = format!(
        "The same as a share of the points [default: {}, {} and {}/psi]",
        Neighbours::DTM_MASS, Neighbours::CKNN_MASS, Neighbours::LAMBDA_DTM_CELLS
    ))]
    mass: Option<f64>,
    /// Gaussian: the bandwidth [default: the median distance]
    #[arg(long)]
    sigma: Option<f64>,
}

impl FilterArguments {
    pub(crate) fn parameters(&self) -> Parameters {
        let Self { filtration, psi, partitions, eta, seed, k, mass, sigma } = self.clone();
        Parameters { filtration, psi, partitions, eta, seed, k, mass, sigma, ..Default::default() }
    }

    /// Fails if any option is set.
    pub(crate) fn refuse(&self, subject: &str) -> Result<(), Usage> {
        let named = self.filtration.as_ref().map(|_| "filtration");
        refuse_given(named.or(self.parameters().first_of_filter()), subject)
    }
}
