//! Why groups cannot be compared.

/// Why groups of clouds or diagrams cannot be compared as they are.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum Unfit {
    /// There is not one label for each item.
    #[error("there are {samples} labels for {items} clouds or diagrams; give one for each")]
    Count { samples: usize, items: usize },
    /// A label is empty, or only some have a unit.
    #[error("{name} has no {what}; give it one, or leave it out")]
    Missing { name: String, what: &'static str },
    /// Two units differ only in their capitals, and so may be one.
    #[error(
        "the units {0:?} and {1:?} differ only in their capitals; spell them alike if they are one, or rename either"
    )]
    Spelling(String, String),
    /// There are too few labels, or too many.
    #[error("the labels make {count} group{}, and 2 to {most} can be compared; give each cloud the label of its group", if *count == 1 { "" } else { "s" })]
    Groups { count: usize, most: usize },
    /// A group cannot show how much it varies.
    #[error(
        "there are too few {noun} for any significant result: the group {label:?} has {count} that can be compared, and needs at least 2; check its spelling, or leave it out"
    )]
    TooFew { label: String, count: usize, noun: &'static str },
    /// Nor can it once its small clouds are left out.
    #[error("too few clouds of the group {label:?} have {size} points; lower `size`")]
    TooSmall { label: String, size: usize },
    /// The clouds are not in one space.
    #[error("{} has {} coordinates and {} has {}; give all the same", names[0], dims[0], names[1], dims[1])]
    Dimensions { names: [String; 2], dims: [usize; 2] },
    /// The diagrams would differ by the size of their clouds alone.
    #[error(
        "the clouds of {:?} had about {} points and those of {:?} {}, which alone makes their diagrams \
         differ; compare the clouds themselves, compute the diagrams with `subsample`, or insist with \
         `allow_unequal_sizes`",
        labels[0], sizes[0], labels[1], sizes[1]
    )]
    Sizes { labels: [String; 2], sizes: [usize; 2] },
    /// Nothing shows that they would not.
    #[error(
        "{0} has no record and no H0 to show the size of its cloud, which alone can make diagrams \
         differ; compare the clouds themselves, or insist with `allow_unequal_sizes`"
    )]
    UnknownSize(String),
    /// A setting is out of range.
    #[error("`{setting}` is {value}, but must be from {least} to {most}")]
    Range { setting: &'static str, value: usize, least: usize, most: usize },
}
