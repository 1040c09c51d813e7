//! What a comparison finds.

use serde::{Deserialize, Serialize};

use super::LEVEL;

/// What [`compare`](crate::compare) found. It displays as a few lines for a person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The chance that shuffled labels part the groups as well.
    pub p_value: f64,
    /// The least p-value that any data could give with these groups and units.
    pub least_p_value: f64,
    /// The share of the variation in the curves that lies between the groups.
    pub r2: f64,
    /// What was shuffled.
    pub exchange: Exchange,
    /// The points that each cloud was thinned to; none for ready diagrams.
    pub size: Option<usize>,
    /// The clouds that were left out for having fewer.
    pub too_small: Vec<String>,
    /// The clouds that were left out as their unit has one label, where others have several.
    pub unpaired: Vec<String>,
    /// In the order of their labels.
    pub groups: Vec<Group>,
    /// Every two of them.
    pub pairs: Vec<Pair>,
    /// The summaries that were compared.
    pub curves: Vec<Curve>,
    /// The clouds, placed so that those with like curves are close.
    pub map: Vec<Place>,
    /// A sentence for a paper, with every setting.
    pub methods: String,
}

impl Verdict {
    /// Whether the groups differ, at the level 0.05.
    pub fn is_significant(&self) -> bool {
        self.p_value <= LEVEL
    }

    /// Whether there are too few clouds or units for any data to show that.
    pub fn has_too_few(&self) -> bool {
        self.least_p_value > LEVEL
    }
}

/// What a permutation test shuffles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exchange {
    /// The labels of the clouds, each of which is independent.
    Clouds,
    /// The labels of whole units, each of which has one.
    Units,
    /// The labels of the clouds within each unit.
    WithinUnits,
}

/// The clouds with one label.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// The label.
    pub label: String,
    /// How many were compared.
    pub clouds: usize,
    /// How many units they are from.
    pub units: usize,
    /// The name of the one whose curves are nearest to the group's mean.
    pub typical: String,
}

/// The test of two groups alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// Their labels.
    pub labels: [String; 2],
    /// Adjusted for the number of pairs, by Holm's method.
    pub p_value: f64,
    /// Not adjusted.
    pub raw_p_value: f64,
    /// As that of a [`Verdict`].
    pub r2: f64,
}

/// One summary of the diagrams, as a function of scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curve {
    /// `betti` for the number of bars that live at a scale, and `landscape` for the greatest distance
    /// from it to the nearer end of such a bar.
    pub summary: String,
    /// The homology dimension.
    pub dim: usize,
    /// Where it is sampled.
    pub scales: Vec<f64>,
    /// One for each group.
    pub bands: Vec<Band>,
    /// The ranges of scale in which the groups part. That any range of any curve is false has a chance
    /// of 5%.
    pub ranges: Vec<[f64; 2]>,
}

impl Curve {
    /// Whether a scale is in one of its [`ranges`](Self::ranges).
    pub fn differs_at(&self, scale: f64) -> bool {
        self.ranges.iter().any(|&[from, to]| (from..=to).contains(&scale))
    }
}

/// A group's mean curve, and a band that holds the whole of the true one 19 times in 20.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Band {
    /// At each scale, the mean over the group's units.
    pub mean: Vec<f64>,
    /// The lower edge.
    pub low: Vec<f64>,
    /// The upper edge.
    pub high: Vec<f64>,
}

/// A cloud on the map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// Its name.
    pub name: String,
    /// Its group.
    pub label: String,
    /// Its first two principal coordinates.
    pub position: [f64; 2],
}
