//! Arithmetic modulo a prime.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// The field Z/p of coefficients. The default is Z/2. As text, and when serialized, it is the number p.
///
/// ```
/// use lamph_persistence::Field;
///
/// assert_eq!("3".parse(), Field::new(3));
/// assert_eq!(Field::default().to_string(), "2");
/// assert!(Field::new(4).is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Field(u32);

impl Default for Field {
    fn default() -> Self {
        Self(2)
    }
}

impl Field {
    /// The field with `p` elements.
    ///
    /// # Errors
    ///
    /// [`Error::NotPrime`], if `p` is not prime.
    pub fn new(p: u32) -> Result<Self, Error> {
        let prime = p >= 2 && (2..=p.isqrt()).all(|divisor| !p.is_multiple_of(divisor));
        if prime { Ok(Self(p)) } else { Err(Error::NotPrime(p)) }
    }

    #[inline]
    pub(crate) fn is_binary(self) -> bool {
        self.0 == 2
    }

    pub(crate) fn reduce(self, integer: i32) -> u32 {
        i64::from(integer).rem_euclid(i64::from(self.0)) as u32
    }

    /// (−1)^exponent.
    #[inline]
    pub(crate) fn sign(self, exponent: usize) -> u32 {
        if exponent.is_multiple_of(2) { 1 } else { self.0 - 1 }
    }

    /// sum + x y.
    #[inline]
    pub(crate) fn add_product(self, sum: u32, x: u32, y: u32) -> u32 {
        match self.0 {
            2 => sum ^ (x & y),
            p => ((u64::from(sum) + u64::from(x) * u64::from(y)) % u64::from(p)) as u32,
        }
    }

    /// −1/x for a nonzero x, by Fermat's little theorem.
    pub(crate) fn negative_inverse(self, mut x: u32) -> u32 {
        // Those of a simplicial complex are nearly always 1 or −1, which are their own inverses.
        if x == 1 || x == self.0 - 1 {
            return self.0 - x;
        }
        let mut result = self.0 - 1;
        let mut exponent = self.0 - 2;
        while exponent > 0 {
            if exponent % 2 == 1 {
                result = self.add_product(0, result, x);
            }
            x = self.add_product(0, x, x);
            exponent /= 2;
        }
        result
    }
}

impl TryFrom<u32> for Field {
    type Error = Error;

    fn try_from(p: u32) -> Result<Self, Error> {
        Self::new(p)
    }
}

impl From<Field> for u32 {
    fn from(field: Field) -> Self {
        field.0
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text.parse().map_err(|_| Error::FieldText(text.to_owned()))?)
    }
}
