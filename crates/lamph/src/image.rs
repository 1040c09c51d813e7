//! From an image to a diagram, in one call.

use lamph_filtrations::Image;
use lamph_persistence::{Bar, Diagram, Field, image_diagram};
use lamph_runtime::Context;

use crate::{Error, Options};

/// The persistence diagram of an image, whose own values are the filtration.
///
/// A threshold is on the scale of the bars, so for superlevel sets it is a negated pixel value.
///
/// ```
/// use lamph::{Bar, Context, Image, Options};
///
/// let signal = Image::new(vec![4.0, 1.0, 5.0, 2.0], &[4])?;
/// let diagram = lamph::diagram_from_image(&signal, &Options::default(), &Context::default())?;
/// assert_eq!(diagram[0], [Bar::new(1.0, f64::INFINITY), Bar::new(2.0, 5.0)]);
/// # Ok::<(), lamph::Error>(())
/// ```
pub fn diagram_from_image(
    image: &Image,
    options: &Options,
    context: &Context,
) -> Result<Diagram, Error> {
    if let Some(filter) = options.filter {
        return Err(Error::ImageWithFilter(filter.name()));
    }
    if options.threshold.is_some_and(f64::is_nan) {
        return Err(Error::NanThreshold);
    }
    let diagram = image_diagram(image, options.max_dim, Field::new(options.field)?, context)?;
    let Some(threshold) = options.threshold else { return Ok(diagram) };
    let cut = |&Bar { birth, death }: &Bar| {
        let death = if death <= threshold { death } else { f64::INFINITY };
        (birth <= threshold).then_some(Bar { birth, death })
    };
    Ok(Diagram::new(
        diagram.dimensions().map(|bars| bars.iter().filter_map(cut).collect()).collect(),
    )?)
}
