//! The text of a file.

use std::borrow::Cow;
use std::ops::Deref;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use lamph_runtime::{Context, Reservation};

use super::dialect::choose_delimiter;
use super::{Delimiter, Rows};
use crate::Cause;
use crate::limits::CONTENTS;

/// Text, with what is known of its rows.
pub(crate) struct Text<'a> {
    text: Cow<'a, str>,
    delimiter: Option<Delimiter>,
    /// Rows with fewer fields than this end in empty ones.
    width: usize,
    _reservation: Reservation,
}

impl<'a> Text<'a> {
    /// Bytes that the encoding does not explain become U+FFFD, which is never part of a number.
    pub(crate) fn decode(bytes: &'a [u8], context: &Context) -> Result<Self, Cause> {
        /// The detector is slow, and learns nothing before the first byte that is not ASCII.
        const SAMPLE: usize = 4096;
        let ascii = Encoding::ascii_valid_up_to(bytes);
        let end = bytes.len().min(ascii + SAMPLE);
        let sample = &bytes[ascii.saturating_sub(2)..end];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, end == bytes.len());
        // The detector knows prose, not microscopy: it takes Excel's `µm` for a Chinese character.
        let is_micron = |&[before, mu, m]: &[u8; 3]| before.is_ascii() && [mu, m] == *b"\xb5m";
        let encoding = match sample.array_windows().any(is_micron) {
            true => WINDOWS_1252,
            false => detector.guess(None, Utf8Detection::Allow),
        };
        // UTF-8 is not copied. Of any other encoding, a byte may become three.
        let copied = if encoding == UTF_8 { 0 } else { 3 * bytes.len() };
        let reservation = context.reserve(copied, CONTENTS)?;
        let text = encoding.decode(bytes).0;
        if text.bytes().take(SAMPLE).any(|byte| byte == 0) {
            let found =
                "a file with NUL bytes (an unknown format, or UTF-16 with no byte-order mark)";
            return Err(Cause::unsupported(found, "save it as CSV in UTF-8, or as .npy"));
        }
        Ok(Self { text, delimiter: None, width: 0, _reservation: reservation })
    }

    pub(crate) fn of_sheet(csv: String, width: usize, reservation: Reservation) -> Self {
        let delimiter = Some(Delimiter::Comma);
        Self { text: csv.into(), delimiter, width, _reservation: reservation }
    }

    pub(crate) fn with_delimiter(self, delimiter: Option<Delimiter>) -> Self {
        Self { delimiter, ..self }
    }

    /// Whether the delimiter is given, and need not be guessed.
    pub(crate) fn has_delimiter(&self) -> bool {
        self.delimiter.is_some()
    }

    pub(crate) fn rows(&self, context: &Context) -> Result<Rows<'_>, Cause> {
        let mut marks = self.split_whitespace().flat_map(str::chars);
        if let (Some('[' | '{'), Some('[' | '{' | '"')) = (marks.next(), marks.next()) {
            return Err(Cause::unsupported("a JSON file", "save its numbers as CSV or .npy"));
        }
        let delimiter = self.delimiter.unwrap_or_else(|| choose_delimiter(self, context));
        Ok(Rows::new(self, delimiter, context).with_width(self.width))
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
