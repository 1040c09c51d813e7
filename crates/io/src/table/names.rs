//! What the name of a column says about it.

/// The axis, 0 to 2, of a column called `x`, `X (mm)` or, as in QuPath, `Centroid X µm`.
pub(super) fn axis(name: &str) -> Option<usize> {
    let name = name.trim().to_lowercase();
    let centroid =
        name.strip_prefix("centroid").map(|rest| rest.trim_start_matches([' ', '.', '_']));
    let (letter, unit) = centroid.unwrap_or(&name).split_at_checked(1)?;
    let axis = "xyz".find(letter)?;
    let is_unit = unit.trim_start().starts_with(['(', '['])
        || centroid.is_some() && unit.starts_with([' ', '.', '_']);
    (unit.is_empty() || is_unit).then_some(axis)
}

/// Whether `names` include an x and a y.
pub(super) fn names_coordinates(names: &[impl AsRef<str>]) -> bool {
    [0, 1].iter().all(|&wanted| names.iter().any(|name| axis(name.as_ref()) == Some(wanted)))
}

/// Whether `name` is one that programs and people give to a column of row numbers.
pub(super) fn is_index(name: &str) -> bool {
    let name = name.to_lowercase();
    ["id", "index", "idx", "row", "#", "...1"].contains(&name.as_str())
        || name.starts_with("unnamed: ")
        || [" id", "_id", ".id"].iter().any(|ending| name.ends_with(ending))
}
