//! From any input to its diagram, in one call.

use lamph_filtrations::{Image, LevelSets};
use lamph_geometry::PointCloud;
use lamph_persistence::{Diagram, Field, complex_diagram, image_diagram};
use lamph_runtime::{Context, sequentially};

use crate::filter::Construction;
use crate::{
    Computed, Error, Filter, Flag, Input, InputKind, Provenance, Settings, random_rows,
    triangulated,
};

/// An image of up to this many pixels takes a few milliseconds at most, and gains nothing from
/// threads. In a batch they are better spent on the other images.
const SMALL_IMAGE: usize = 1 << 14;

/// The persistence diagram of an input, with the record of how it was made.
///
/// ```
/// use lamph_pipeline::geometry::PointCloud;
/// use lamph_pipeline::{Context, Filter, Settings, compute};
///
/// let angles = (0..10_000).map(|i| f64::from(i) * std::f64::consts::TAU / 10_000.0);
/// let circle = PointCloud::from_rows(angles.map(|angle| [angle.cos(), angle.sin()]))?;
/// let settings = Settings { landmarks: Some(100), generators: true, ..Filter::Rips.into() };
/// let found = compute(circle, &settings, &Context::default())?;
///
/// let bound = found.provenance.unwrap().error_bound.unwrap();
/// assert!((found.diagram[1][0].death - 3.0_f64.sqrt()).abs() < bound && bound < 0.1);
/// assert!(found.generators.unwrap()[1][0].cycle.len() > 50);
/// # Ok::<(), lamph_pipeline::Error>(())
/// ```
///
/// # Errors
///
/// If a setting is out of range or does not suit the input, or if the work is cancelled or does not
/// fit in the memory budget.
pub fn compute<'a>(
    input: impl Into<Input<'a>>,
    settings: &Settings,
    context: &Context,
) -> Result<Computed, Error> {
    let input = input.into();
    let (Input::Points(points), Some(count @ 1..)) = (&input, settings.subsample) else {
        return dispatch(input, settings, context);
    };
    let seed = settings.filter_for(InputKind::Points).lambda().map_or(0, |lambda| lambda.seed);
    // The last stream, as Λ's partitions draw from the same seed.
    let mut rows = random_rows(points.len(), count, seed, u64::MAX);
    rows.sort_unstable();
    let mut computed = dispatch(points.select(rows.iter().copied())?.into(), settings, context)?;
    computed.renumber(&rows);
    Ok(computed)
}

fn dispatch(input: Input, settings: &Settings, context: &Context) -> Result<Computed, Error> {
    if let Input::Points(points) = &input
        && let Some(computed) = triangulated::compute(points, settings, context)?
    {
        return Ok(computed);
    }
    let max_dim = settings.max_dim;
    match input {
        Input::Points(_) | Input::Dissimilarity(_) | Input::Matrix(..) | Input::Edges(_) => {
            let flag = Flag::arranged(input, settings, context)?;
            flag.compute(max_dim, settings.field, context)
        }
        Input::Image(image) => cubical(image, settings, context),
        Input::Complex(complex) => explicit(complex.len(), settings, context, |field| {
            complex.diagram(max_dim, field, context)
        }),
        Input::Simplices(complex) => explicit(complex.len(), settings, context, |field| {
            complex_diagram(complex, max_dim, field, context)
        }),
    }
}

/// The bars alone of [`compute`], for a point cloud.
///
/// # Errors
///
/// As [`compute`].
pub fn diagram(
    points: &PointCloud,
    settings: &Settings,
    context: &Context,
) -> Result<Diagram, Error> {
    Ok(compute(points, settings, context)?.diagram)
}

/// The bars alone of [`compute`], for an image.
///
/// ```
/// use lamph_pipeline::filtrations::Image;
/// use lamph_pipeline::persistence::Bar;
/// use lamph_pipeline::{Context, Settings, diagram_from_image};
///
/// let signal = Image::new(vec![4.0, 1.0, 5.0, 2.0], &[4])?;
/// let diagram = diagram_from_image(&signal, &Settings::default(), &Context::default())?;
/// assert_eq!(diagram[0], [Bar::new(1.0, f64::INFINITY), Bar::new(2.0, 5.0)]);
/// # Ok::<(), lamph_pipeline::Error>(())
/// ```
///
/// # Errors
///
/// As [`compute`].
pub fn diagram_from_image(
    image: &Image,
    settings: &Settings,
    context: &Context,
) -> Result<Diagram, Error> {
    let borrowed = Image::new(image.values(), image.shape())?
        .with_level_sets(image.level_sets())
        .with_pixels(image.pixels());
    Ok(compute(borrowed, settings, context)?.diagram)
}

/// An image says how it is filtered, unless the settings do.
fn cubical(image: Image, settings: &Settings, context: &Context) -> Result<Computed, Error> {
    let filter = settings.filter.unwrap_or(match image.level_sets() {
        LevelSets::Sublevel => Filter::Sublevel(image.pixels()),
        LevelSets::Superlevel => Filter::Superlevel(image.pixels()),
    });
    let size = image.values().len();
    let settings = Settings { filter: Some(filter), ..*settings };
    let mut provenance = Provenance::new(&settings, InputKind::Image, size)?;
    provenance.shape = image.shape().to_vec();
    let Construction::Cubical(level_sets, pixels) = filter.construction(size)? else {
        return Err(filter.unsuited(InputKind::Image));
    };
    let image = image.with_level_sets(level_sets).with_pixels(pixels);
    let field = Field::new(settings.field)?;
    let persist = || image_diagram(&image, settings.max_dim, field, context);
    let diagram = if size <= SMALL_IMAGE { sequentially(persist) } else { persist() };
    Computed::from(diagram?).cut(provenance, context)
}

fn explicit(
    size: usize,
    settings: &Settings,
    context: &Context,
    reduce: impl FnOnce(Field) -> Result<Diagram, lamph_persistence::Error>,
) -> Result<Computed, Error> {
    let provenance = Provenance::new(settings, InputKind::Complex, size)?;
    Computed::from(reduce(Field::new(settings.field)?)?).cut(provenance, context)
}
