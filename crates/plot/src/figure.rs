//! A finished drawing, and its two formats.

use resvg::{tiny_skia, usvg};

use crate::Error;
use crate::canvas::{Anchor, Canvas, FONT_SIZE, INK, shorten};
use crate::memory::admit;

const FONT: &str = "DejaVu Sans";

/// A drawing.
#[derive(Debug, Clone)]
pub struct Figure {
    pub(crate) canvas: Canvas,
    /// The horizontal middle of the plot, over which a title goes.
    pub(crate) middle: f64,
}

impl Figure {
    /// The figure with `title` above it.
    #[must_use]
    pub fn with_title(self, title: &str) -> Self {
        self.with_caption(&shorten(title, 70))
    }

    pub(crate) fn with_caption(mut self, caption: &str) -> Self {
        let top = self.canvas.bounds()[1];
        self.canvas.text([self.middle, top - 14.0], Anchor::Middle, 1.1, caption);
        self
    }

    /// The bytes that it holds, which is about the length of its [`svg`](Self::svg).
    pub fn size(&self) -> usize {
        self.canvas.elements().len()
    }

    /// The figure as an SVG document, in which text stays text.
    pub fn svg(&self) -> String {
        const MARGIN: f64 = 10.0;
        let [left, top, right, bottom] = self.canvas.bounds();
        let [x, y] = [left, top].map(|edge| (edge - MARGIN).floor());
        let [width, height] = [right - x, bottom - y].map(|size| (size + MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"{x} {y} {width} {height}\" font-family=\"{FONT}, Verdana, sans-serif\" \
             font-size=\"{FONT_SIZE}\" fill=\"{INK}\">\n\
             <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             {}</svg>\n",
            self.canvas.elements()
        )
    }

    /// The figure as a PNG file of 288 pixels an inch. No system font is used.
    ///
    /// # Errors
    ///
    /// If the figure is too large to render.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        const SCALE: u32 = 3;
        const SETTING_TEXT: usize = 4 << 20;
        const PARSING_A_BYTE: usize = 8;
        fn failed(error: impl ToString) -> Error {
            Error::Render(error.to_string())
        }
        // The font and its tables; and the text, its tree, and its paths with their strokes.
        admit(SETTING_TEXT + PARSING_A_BYTE * self.size())?;
        let font = usvg::FontdbResolver::new(|| {
            let mut fonts = usvg::fontdb::Database::new();
            fonts.load_font_data(dejavu::sans::regular().to_vec());
            fonts
        });
        let resolvers = usvg::Resolvers { font: &font, ..usvg::Resolvers::default() };
        let tree = usvg::Tree::from_str(&self.svg(), &usvg::Options::default(), &resolvers)
            .map_err(failed)?;
        let size = tree.size().to_int_size();
        let (width, height) = (size.width() * SCALE, size.height() * SCALE);
        // Four bytes a pixel, and at most as many again for the file and for the stream within it.
        admit(3 * 4 * width as usize * height as usize)?;
        let mut pixels =
            tiny_skia::Pixmap::new(width, height).ok_or_else(|| failed("too large"))?;
        let scale = tiny_skia::Transform::from_scale(SCALE as f32, SCALE as f32);
        resvg::render(&tree, scale, &mut pixels.as_mut());

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        let per_metre = (f64::from(96 * SCALE) / 0.0254).round() as u32;
        let density =
            png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
        encoder.set_pixel_dims(Some(density));
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header().map_err(failed)?;
        // The background is opaque, so the premultiplied pixels are the plain ones.
        writer.write_image_data(pixels.data()).and_then(|()| writer.finish()).map_err(failed)?;
        Ok(file)
    }
}
