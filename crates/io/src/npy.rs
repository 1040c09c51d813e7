//! NumPy's `.npy` format, for arrays of real numbers.
//!
//! It is parsed here because the `npyz` crate brings in a C toolchain, through the parser of Python
//! literals that `ndarray-npy` uses too. The header is three keys, and the conversion of each type
//! to `f64` would be needed either way.

use std::io::{self, Write};

use lamph_runtime::{BudgetVec, Context};

use crate::error::excerpt;
use crate::limits::CONTENTS;
use crate::{Cause, Content, Error, Source};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const MAX_AXES: usize = 64;

/// An array with any number of axes.
#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The values, with the last axis varying fastest.
    pub values: Vec<f64>,
}

/// Reads a `.npy` file of floats, integers or booleans, in either order of axes and of bytes.
///
/// # Errors
///
/// If the file is not such an array, is damaged, or is beyond the memory budget.
///
/// ```
/// use lamph_io::{Source, read_npy, write_npy};
///
/// let mut file = Vec::new();
/// write_npy(&mut file, &[2, 2], [1.0, 2.0, 3.0, 4.5]).unwrap();
/// let array = read_npy(&Source::new("a.npy", file))?;
/// assert_eq!(array.shape, [2, 2]);
/// assert_eq!(array.values, [1.0, 2.0, 3.0, 4.5]);
/// # Ok::<(), lamph_io::Error>(())
/// ```
pub fn read_npy(source: &Source) -> Result<Array, Error> {
    source.parse(|context| match source.content() {
        Content::Npy => Ok(parse(source.bytes(), context)?),
        other => Err(other.is_not("a .npy array").into()),
    })
}

/// Writes the `.npy` file of `values`, which are in C order.
///
/// # Errors
///
/// If `out` fails.
pub fn write_npy(
    out: &mut dyn Write,
    shape: &[usize],
    values: impl IntoIterator<Item = f64>,
) -> io::Result<()> {
    let axes: String = shape.iter().map(|len| format!("{len}, ")).collect();
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({axes}), }}");
    // The magic number, the version and the length come first, and a newline last. The format
    // wants the data to start on a multiple of 64 bytes.
    let prefix = MAGIC.len() + 2 + size_of::<u16>();
    let padded = (prefix + header.len() + 1).next_multiple_of(64) - prefix;
    out.write_all(&[MAGIC, &[1, 0], &(padded as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:0$}", padded - 1)?;
    values.into_iter().try_for_each(|value| out.write_all(&value.to_le_bytes()))
}

struct Header<'a> {
    descr: &'a str,
    fortran_order: bool,
    shape: Vec<usize>,
    data: &'a [u8],
}

impl<'a> Header<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (len, rest) = match bytes.strip_prefix(MAGIC)? {
            [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
            [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
            _ => return None,
        };
        let (text, data) = rest.split_at_checked(len as usize)?;
        let text = str::from_utf8(text).ok()?;
        let value = |key| Some(text.split_once(key)?.1.split_once(':')?.1.trim_start());
        let descr = match value("descr")?.strip_prefix(['\'', '"']) {
            Some(quoted) => quoted.split(['\'', '"']).next()?,
            None => "records",
        };
        let order = value("fortran_order")?;
        let fortran_order = order.starts_with("True");
        let axes = value("shape")?.strip_prefix('(')?.split_once(')')?.0.split(',');
        let axes = axes.map(|len| len.trim().trim_end_matches('L')).filter(|len| !len.is_empty());
        let shape: Vec<_> = axes.map(|len| len.parse().ok()).collect::<Option<_>>()?;
        let sound = (fortran_order || order.starts_with("False")) && shape.len() <= MAX_AXES;
        sound.then_some(Self { descr, fortran_order, shape, data })
    }
}

pub(crate) fn parse(bytes: &[u8], context: &Context) -> Result<Array, Cause> {
    let header =
        Header::parse(bytes).ok_or_else(|| Cause::damaged(".npy", "its header is damaged"))?;
    let values = match header.descr.trim_start_matches(['<', '>', '|', '=']) {
        "f8" => header.decode(f64::from_le_bytes, context),
        "f4" => header.decode(|b| f32::from_le_bytes(b).into(), context),
        "f2" => header.decode(|b| half::f16::from_le_bytes(b).into(), context),
        "i8" => header.decode(|b| i64::from_le_bytes(b) as f64, context),
        "i4" => header.decode(|b| i32::from_le_bytes(b).into(), context),
        "i2" => header.decode(|b| i16::from_le_bytes(b).into(), context),
        "i1" => header.decode(|b| i8::from_le_bytes(b).into(), context),
        "u8" => header.decode(|b| u64::from_le_bytes(b) as f64, context),
        "u4" => header.decode(|b| u32::from_le_bytes(b).into(), context),
        "u2" => header.decode(|b| u16::from_le_bytes(b).into(), context),
        "u1" | "b1" => header.decode(|b| u8::from_le_bytes(b).into(), context),
        other => Err(Cause::Unsupported {
            found: match other {
                "O" => "an array of pickled Python objects".into(),
                _ => format!("an array of type {:?}", excerpt(other)),
            },
            remedy: "save plain numbers, as with np.save(path, np.asarray(a, dtype=float))",
        }),
    }?;
    Ok(Array { shape: header.shape, values })
}

impl Header<'_> {
    fn decode<const N: usize>(
        &self,
        from_le_bytes: impl Fn([u8; N]) -> f64,
        context: &Context,
    ) -> Result<Vec<f64>, Cause> {
        let Self { shape, data, .. } = self;
        if shape.iter().try_fold(N, |size, &len| size.checked_mul(len)) != Some(data.len()) {
            let reason =
                format!("its shape {shape:?} does not match its {} bytes of data", data.len());
            return Err(Cause::damaged(".npy", reason));
        }
        let items = data.as_chunks::<N>().0;
        let big_endian = self.descr.starts_with('>');
        let value = |mut bytes: [u8; N]| {
            if big_endian {
                bytes.reverse();
            }
            from_le_bytes(bytes)
        };
        let mut values = BudgetVec::with_capacity(items.len(), CONTENTS, context)?;
        if self.fortran_order {
            // Reversing the digits of an index, in the mixed radix of the shape, transposes it.
            let stored = |index| {
                shape
                    .iter()
                    .rev()
                    .fold((0, index), |(at, rest), len| (at * len + rest % len, rest / len))
            };
            values.extend((0..items.len()).map(|index| value(items[stored(index).0])))?;
        } else {
            values.extend(items.iter().map(|&bytes| value(bytes)))?;
        }
        Ok(values.into_vec())
    }
}
