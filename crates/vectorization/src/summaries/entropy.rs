//! Persistence entropy.

use fearless_simd::{f64x8, prelude::*};
use lamph_geometry::internal::scale_to;
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};
use serde::{Deserialize, Serialize};

use crate::bars::for_each_block;
use crate::checks::valid_range;
use crate::error::Error;
use crate::fit::Extent;
use crate::kind::{Description, Kind, Plan, Scratch};
use crate::layout::Layout;
use crate::parameters::{InfiniteBars, SummaryParameters};
use crate::special::ln;

/// One number, `-Σ p ln p`, where `p` is a bar's share of the total length. No bars give 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Entropy {
    /// Where infinite ends are clamped; by default the least and greatest finite end of a bar.
    pub range: Option<[f64; 2]>,
    /// What to do with infinite bars.
    pub infinite: InfiniteBars,
}

impl Kind for Entropy {
    type Plan = EntropyPlan;

    fn description(&self) -> Description {
        Description {
            name: "entropy",
            about: "One number: how evenly long the bars are",
            title: "Persistence entropy",
            is_count: false,
        }
    }

    fn take(&mut self, given: &mut SummaryParameters) {
        self.infinite = given.infinite.take().unwrap_or(self.infinite);
        self.range = given.range.take().or(self.range);
    }

    fn parameters(&self) -> SummaryParameters {
        SummaryParameters {
            infinite: Some(self.infinite),
            range: self.range,
            ..SummaryParameters::default()
        }
    }

    fn fill_in(&mut self, extent: &Extent) {
        self.range.get_or_insert(extent.range());
    }

    fn plan(&self) -> Result<EntropyPlan, Error> {
        Ok(EntropyPlan { range: valid_range("range", self.range)? })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct EntropyPlan {
    range: [f64; 2],
}

impl Plan for EntropyPlan {
    fn layout(&self) -> Layout<'_> {
        Layout::Scalar
    }

    fn suffix(&self, _: usize) -> String {
        String::new()
    }

    fn limits(&self) -> [f64; 2] {
        self.range
    }

    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        _: &mut Scratch,
        vector: &mut [f64],
        _: &Context,
    ) -> Result<(), Halt> {
        vector[0] = entropy(simd, bars);
        Ok(())
    }
}

#[inline(always)]
fn entropy<S: Simd>(simd: S, bars: &[Bar]) -> f64 {
    if bars.len() < 2 {
        return 0.0;
    }
    let nothing = Bar::new(0.0, 0.0);
    let [mut lengths, mut entropy] = [f64x8::splat(simd, 0.0); 2];
    for_each_block(
        simd,
        bars,
        nothing,
        #[inline(always)]
        |births, deaths| lengths += deaths - births,
    );
    // The reciprocal of a subnormal total would overflow.
    let total = lengths.reduce_sum();
    let lift = scale_to(total, 0);
    let reciprocal = 1.0 / (lift * total);
    for_each_block(
        simd,
        bars,
        nothing,
        #[inline(always)]
        |births, deaths| {
            let shares = (deaths - births) * lift * reciprocal;
            entropy = shares.mul_add(-ln(shares + f64::MIN_POSITIVE), entropy);
        },
    );
    entropy.reduce_sum()
}
