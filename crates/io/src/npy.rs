//! NumPy's `.npy` format, for arrays of real numbers.

use std::io::{self, Write};

use lamph_runtime::Reservation;

use crate::error::excerpt;
use crate::{Cause, Content, Error, Source};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// An array with any number of axes.
#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The values, with the last axis varying fastest.
    pub values: Vec<f64>,
}

/// Reads a `.npy` file of floats, integers or booleans, in either order of axes and of bytes.
pub fn read_npy(source: &Source) -> Result<Array, Error> {
    source.parse(|memory| match source.content() {
        Content::Npy => Ok(parse(source.bytes(), memory)?),
        other => Err(other.is_not("a .npy array").into()),
    })
}

/// Writes the `.npy` file of `values`, which are in C order.
pub fn write_npy(
    out: &mut dyn Write,
    shape: &[usize],
    values: impl IntoIterator<Item = f64>,
) -> io::Result<()> {
    let axes: String = shape.iter().map(|len| format!("{len}, ")).collect();
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({axes}), }}");
    let padded = (header.len() + 11).next_multiple_of(64) - 10;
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
        let sound = (fortran_order || order.starts_with("False")) && shape.len() <= 64;
        sound.then_some(Self { descr, fortran_order, shape, data })
    }
}

pub(crate) fn parse(bytes: &[u8], memory: &mut Reservation) -> Result<Array, Cause> {
    let header =
        Header::parse(bytes).ok_or_else(|| Cause::damaged(".npy", "its header is damaged"))?;
    let values = match header.descr.trim_start_matches(['<', '>', '|', '=']) {
        "f8" => header.decode(f64::from_le_bytes, memory),
        "f4" => header.decode(|b| f32::from_le_bytes(b).into(), memory),
        "f2" => header.decode(|b| half::f16::from_le_bytes(b).into(), memory),
        "i8" => header.decode(|b| i64::from_le_bytes(b) as f64, memory),
        "i4" => header.decode(|b| i32::from_le_bytes(b).into(), memory),
        "i2" => header.decode(|b| i16::from_le_bytes(b).into(), memory),
        "i1" => header.decode(|b| i8::from_le_bytes(b).into(), memory),
        "u8" => header.decode(|b| u64::from_le_bytes(b) as f64, memory),
        "u4" => header.decode(|b| u32::from_le_bytes(b).into(), memory),
        "u2" => header.decode(|b| u16::from_le_bytes(b).into(), memory),
        "u1" | "b1" => header.decode(|b| u8::from_le_bytes(b).into(), memory),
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
        memory: &mut Reservation,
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
        let mut values = Vec::new();
        memory.make_room(&mut values, items.len())?;
        if self.fortran_order {
            // Reversing the digits of an index, in the mixed radix of the shape, transposes it.
            let stored = |index| {
                shape
                    .iter()
                    .rev()
                    .fold((0, index), |(at, rest), len| (at * len + rest % len, rest / len))
            };
            values.extend((0..items.len()).map(|index| value(items[stored(index).0])));
        } else {
            values.extend(items.iter().map(|&bytes| value(bytes)));
        }
        Ok(values)
    }
}
