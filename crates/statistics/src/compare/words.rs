//! A verdict in words.

use std::fmt;

use lamph_pipeline::{Computed, Parameters};
use serde_json::{Map, Value};

use super::curves::Curves;
use super::{CompareOptions, Curve, Exchange, Verdict};

/// The permutations of each of so many pairs, which must let an adjusted p-value reach 0.01.
pub(super) fn permutations_of_pairs(asked: usize, pairs: usize) -> usize {
    asked.max(100 * pairs - 1)
}

/// Two digits, and no exponent.
fn brief(value: f64) -> String {
    format!("{value:.1e}").parse().unwrap_or(value).to_string()
}

/// The first few of some names.
fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 5;
    match names.len() {
        ..=SHOWN => names.join(", "),
        count => format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN),
    }
}

impl Curve {
    /// What it shows, for an axis or a line of text.
    pub fn title(&self) -> String {
        let features = ["Clusters", "Loops", "Cavities"].get(self.dim).unwrap_or(&"Holes");
        match &*self.summary {
            "betti" => format!("{features} (Betti curve, H{})", self.dim),
            _ => format!("Largest of the {} (landscape, H{})", features.to_lowercase(), self.dim),
        }
    }
}

impl Verdict {
    /// The answer, in one sentence.
    pub fn headline(&self) -> String {
        let figures = format!("p = {}, R² = {}", brief(self.p_value), brief(self.r2));
        let noun = if self.exchange == Exchange::Clouds { "clouds" } else { "units" };
        if self.has_too_few() {
            let least = brief(self.least_p_value);
            format!(
                "There are too few {noun} for any result to be significant: p cannot be under {least} ({figures})."
            )
        } else if self.is_significant() {
            format!("The groups differ ({figures}).")
        } else {
            format!("No difference between the groups was found ({figures}).")
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        if let Some(size) = self.size {
            writeln!(f, "Each cloud was thinned to {size} points.")?;
        }
        for (names, reason) in
            [(&self.too_small, "too small"), (&self.unpaired, "their unit has one label")]
        {
            if !names.is_empty() {
                writeln!(f, "Left out, as {reason}: {}.", some_of(names))?;
            }
        }
        writeln!(f)?;
        for group in &self.groups {
            write!(f, "{}: {} clouds", group.label, group.clouds)?;
            if self.exchange != Exchange::Clouds {
                write!(f, " from {} units", group.units)?;
            }
            writeln!(f, "; the most typical is {}", group.typical)?;
        }
        for pair in self.pairs.iter().filter(|_| self.pairs.len() > 1) {
            let [a, b] = &pair.labels;
            writeln!(
                f,
                "{a} against {b}: adjusted p = {}, R² = {}",
                brief(pair.p_value),
                brief(pair.r2)
            )?;
        }
        for curve in self.curves.iter().filter(|curve| !curve.ranges.is_empty()) {
            let range = |&ends: &[f64; 2]| match ends.map(brief) {
                [from, to] if from == to => from,
                [from, to] => format!("{from} to {to}"),
            };
            let ranges = Vec::from_iter(curve.ranges.iter().map(range));
            writeln!(f, "{}: they part at scales {}", curve.title(), some_of(&ranges))?;
        }
        write!(f, "\n{}", self.methods)
    }
}

/// The filtration and its settings, as far as the diagrams record them.
fn filtration(diagrams: &[&Computed]) -> String {
    let settings = |one: &&Computed| {
        let parameters = Parameters::from(one.provenance.as_ref()?.settings);
        serde_json::from_value::<Map<String, Value>>(serde_json::to_value(parameters).ok()?).ok()
    };
    let Some(mut common) = diagrams.iter().find_map(settings) else {
        return "unrecorded settings".into();
    };
    for other in diagrams.iter().filter_map(settings) {
        for (_, value) in common.iter_mut().filter(|(name, value)| other[*name] != **value) {
            *value = "each cloud's own".into();
        }
    }
    let name = common.remove("filtration").unwrap_or_default();
    common.retain(|name, value| !value.is_null() && !["generators", "max_dim"].contains(&&**name));
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let listed =
        Vec::from_iter(common.iter().map(|(name, value)| format!("{name} = {}", plain(value))));
    format!("the {} filtration ({})", plain(&name), listed.join(", "))
}

pub(super) fn methods(
    verdict: &Verdict,
    diagrams: &[&Computed],
    options: &CompareOptions,
) -> String {
    let CompareOptions { repeats, permutations, seed, .. } = *options;
    let counts = verdict.groups.iter().map(|group| format!("{} {}", group.clouds, group.label));
    let counts = Vec::from_iter(counts).join(", ");
    let clouds = match verdict.size {
        Some(size) => {
            let left_out = match verdict.too_small.len() {
                0 => String::new(),
                count => format!("; {count} more had too few points"),
            };
            format!(
                "each cloud ({counts}{left_out}) was thinned at random to {size} points {repeats} \
                 times, its persistence diagrams were computed by"
            )
        }
        None if options.allow_unequal_sizes => {
            format!(
                "persistence diagrams ({counts}), with no control for the number of points, were computed by"
            )
        }
        None => format!("persistence diagrams ({counts}) of clouds of like size were computed by"),
    };
    let max_dim = options.settings.max_dim;
    let summaries = match max_dim {
        0 => "Betti curves in dimension 0".to_owned(),
        _ => format!(
            "Betti curves in dimensions 0 to {max_dim} and first landscapes above dimension 0"
        ),
    };
    let shuffled = match verdict.exchange {
        Exchange::Clouds => "the clouds' labels",
        Exchange::Units => "whole units, each averaged over its clouds",
        Exchange::WithinUnits => "the labels within each unit",
    };
    let pairs = match verdict.pairs.len() {
        1 => String::new(),
        pairs => format!(
            ", and pairs of groups likewise with {} permutations and Holm's adjustment",
            permutations_of_pairs(permutations, pairs)
        ),
    };
    format!(
        "With lamph {} (seed {seed}), {clouds} {}, and the groups were compared in their {summaries}, \
         each sampled at {} scales and scaled to equal variance, by a Brown-Forsythe pseudo-F with \
         {permutations} permutations of {shuffled}{pairs}.",
        env!("CARGO_PKG_VERSION"),
        filtration(diagrams),
        Curves::SAMPLES,
    )
}
