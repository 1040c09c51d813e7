//! The options of the computation.

use clap::Args;
use lamph::filtrations::{LevelSets, Pixels};
use lamph::{Computed, Context, Filter, Image, Input, InputKind, Parameters, Settings};

use crate::console::{Usage, refuse_unused};
use crate::dataset::{Data, Dataset, Item};
use crate::filter::FilterArguments;

#[derive(Args)]
pub(super) struct ComputeArguments {
    #[command(flatten)]
    filter: FilterArguments,
    /// The highest homology dimension: 0 for clusters, 1 for loops, 2 for cavities
    #[arg(long, default_value_t = Settings::default().max_dim, value_name = "DIM")]
    max_dim: usize,
    /// The largest filtration value to use, which saves time and memory
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Points: approximate the diagram from this many of them, chosen farthest-first
    #[arg(long, value_name = "M")]
    landmarks: Option<usize>,
    /// Points: keep at most this many, at random, so that diagrams of clouds of unlike size compare
    #[arg(long, value_name = "N")]
    subsample: Option<usize>,
    /// The prime p of the coefficients Z/p
    #[arg(long, default_value_t = Settings::default().field, value_name = "P")]
    field: u32,
    /// Image: let the highest values in first; the bars hold negated values
    #[arg(long, conflicts_with = "filtration")]
    superlevel: bool,
    #[arg(long, value_name = "KIND", help = format!(
        "Image: pixels are cells, which also touch at their corners, or vertices, which are joined \
         only along the axes [default: {}]",
        Pixels::default()
    ))]
    pixels: Option<Pixels>,
    /// Add to JSON output the rows at which each bar is born and dies, and a cycle for each loop
    #[arg(long = "cycles", visible_alias = "generators", help_heading = "Output")]
    pub(super) generators: bool,
}

impl ComputeArguments {
    fn parameters(&self) -> Parameters {
        let of_filter = self.filter.parameters();
        let superlevel = self.superlevel.then(|| LevelSets::Superlevel.to_string());
        Parameters {
            filtration: superlevel.or(of_filter.filtration),
            pixels: self.pixels,
            max_dim: Some(self.max_dim),
            threshold: self.threshold,
            field: Some(self.field),
            landmarks: self.landmarks,
            subsample: self.subsample,
            generators: Some(self.generators),
            ..of_filter
        }
    }

    /// Whether an option is given that only an image can take.
    pub(super) fn is_for_images(&self) -> bool {
        let named = self.parameters().filtration.and_then(|name| name.parse::<Filter>().ok());
        self.pixels.is_some() || named.is_some_and(|filter| filter.suits(InputKind::Image))
    }

    /// The settings for this kind of input, checked.
    pub(super) fn settings(&self, kind: InputKind) -> Result<Settings, Usage> {
        if kind != InputKind::Image {
            let given = [("superlevel", self.superlevel), ("pixels", self.pixels.is_some())];
            refuse_unused(
                &given,
                "anything but an image; for an array or a table add --input image",
            )?;
        }
        let settings = self.parameters().settings(kind).map_err(Usage::of)?;
        settings.validate(kind).map_err(Usage::of)?;
        Ok(Settings { filter: Some(settings.filter_for(kind)), ..settings })
    }

    /// The diagram of each item of `set`. Its rows are those of the whole file.
    pub(super) fn diagrams(
        &self,
        set: &Dataset,
        context: &Context,
    ) -> Result<Vec<Result<Computed, lamph::Error>>, Usage> {
        let settings = self.settings(set.format.kind())?;
        Ok(lamph::batch(&set.items, context, |item: &Item, context| {
            let input: Input = match &item.data {
                Data::Flag(input) => input.clone(),
                Data::Complex(complex) => complex.into(),
                Data::Image(array) => Image::new(&array.values[..], &array.shape)?.into(),
                Data::Slice(stack, index) => {
                    let len = stack.values.len() / stack.shape[0];
                    Image::new(&stack.values[index * len..][..len], &stack.shape[1..])?.into()
                }
            };
            let mut computed = lamph::compute(input, &settings, context)?;
            if let Some(rows) = &item.rows {
                computed.renumber(rows);
            }
            if let Some(provenance) = &mut computed.provenance {
                provenance.columns.clone_from(&set.columns);
            }
            Ok(computed)
        }))
    }
}
