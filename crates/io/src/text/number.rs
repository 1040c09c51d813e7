//! Numbers as people and spreadsheets spell them.

use super::Decimal;
use crate::Cause;
use crate::error::excerpt;

impl Decimal {
    /// The value of `field`, if it is a number. `inf` and `NaN` are numbers here.
    #[inline(always)]
    pub(crate) fn parse(self, field: &str) -> Option<f64> {
        let plain = match self {
            Self::Point => fast_float2::parse(field).ok(),
            Self::Comma => parse_with_comma(field),
        };
        if plain.is_some() { plain } else { self.respell(field) }
    }

    /// As [`parse`](Self::parse), with an error that calls the field `place`.
    #[inline(always)]
    pub(crate) fn require(self, field: &str, place: impl FnOnce() -> String) -> Result<f64, Cause> {
        self.parse(field).ok_or_else(|| match is_number(field) {
            true => Cause::MixedDecimals { value: excerpt(field) },
            false => Cause::bad_value(place(), field, "a number"),
        })
    }

    fn respell(self, field: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        // An ordinary space is not among these, as it may be what separates the fields.
        let separator = |c: char| c == other || matches!(c, '\u{a0}' | '\u{202f}' | '\'' | '’');
        let field = field.trim();
        // In `1, 2` and `1 ,2` the comma separates.
        if field.starts_with(',') || field.ends_with(',') {
            return None;
        } else if field.contains(separator) {
            let whole = field.trim_start_matches(['+', '-', '−']).split(mark).next()?;
            // In `2'120,487` the comma is a decimal mark: thousands have one separator throughout.
            let used = field.chars().find(|&c| separator(c))?;
            let mut groups = whole.split(used);
            let first = groups.next()?;
            let grouped = (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && groups.all(|group| group.len() == 3)
                && whole.chars().all(|c| c.is_ascii_digit() || c == used)
                && !field.split_once(mark).is_some_and(|(_, rest)| rest.contains(separator));
            if !grouped {
                return None;
            }
        }
        let mut plain = [0; 64];
        let mut len = 0;
        for c in field.chars().filter(|&c| !separator(c)) {
            *plain.get_mut(len)? = match c {
                '−' => b'-',
                // East Asian keyboards type these full-width forms of ASCII.
                '＋' | '－' | '．' | '０'..='９' => (u32::from(c) - 0xfee0) as u8,
                _ if c == mark => b'.',
                _ => u8::try_from(c).ok()?,
            };
            len += 1;
        }
        fast_float2::parse(&plain[..len]).ok()
    }
}

/// The usual case of a decimal comma: no thousands, and nothing but ASCII.
fn parse_with_comma(field: &str) -> Option<f64> {
    let mut plain = [0; 32];
    let plain = plain.get_mut(..field.len())?;
    for (new, old) in plain.iter_mut().zip(field.bytes()) {
        *new = match old {
            b',' => b'.',
            b'.' => return None,
            other => other,
        };
    }
    let is_cut = matches!(plain, [b'.', ..] | [.., b'.']);
    fast_float2::parse(plain).ok().filter(|_| !is_cut)
}

/// Whether `field` is a number with either decimal mark.
pub(crate) fn is_number(field: &str) -> bool {
    Decimal::Point.parse(field).or_else(|| Decimal::Comma.parse(field)).is_some()
}

/// Whether `field` stands for a missing number, and so is not a name.
pub(crate) fn is_gap(field: &str) -> bool {
    ["", "NA", "N/A", "null", "None", "-", "?"].iter().any(|gap| gap.eq_ignore_ascii_case(field))
        || field.starts_with('#') && field.len() > 1 && !field.contains(char::is_lowercase)
}

/// Whether `fields` are `start`, `start + 1` and so on.
pub(crate) fn counts_from(start: usize, fields: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
    (start..).zip(fields).all(|(count, field)| field.as_ref().parse() == Ok(count))
}
