//! What the name of a column says about it.

const AXES: [&str; 3] = ["x", "y", "z"];

/// The words of a name, in lower case. `CenterX_global` and `XMin` break at their capitals too.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|other| other.is_lowercase());
        if letter.is_uppercase() && at > 0 && (is_lower(at - 1) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|one| one == word)
}

/// Whether `word` says that an axis is one of position.
pub(super) fn is_place(word: &str) -> bool {
    is_among(word, "pos position coord coordinate loc location center centre centroid")
        || is_among(word, "global local depth min max")
}

fn is_unit(word: &str) -> bool {
    is_among(word, "nm um µm μm micron microns mm cm m km px pixel pixels")
}

/// The axis, 0 to 2, that `name` has as a word, and its other words but for a unit.
///
/// A letter that is joined to a word counts only if that is one of position or a unit: `xpos` and
/// Fiji's `XM` are axes, while the gene `ZFX` and the velocity `vx` are not.
pub(super) fn axis(name: &str) -> Option<(usize, Vec<String>)> {
    let find = |name: &str| {
        let mut words = words(name);
        let (at, axis, rest) = words.iter().enumerate().find_map(|(at, word)| {
            AXES.iter().enumerate().find_map(|(axis, letter)| {
                let after = word.strip_prefix(letter);
                let after = after.filter(|rest| rest.is_empty() || is_place(rest) || is_unit(rest));
                let rest = after.or(word.strip_suffix(letter).filter(|rest| is_place(rest)))?;
                Some((at, axis, rest.to_owned()))
            })
        })?;
        words[at] = rest;
        words.retain(|word| !word.is_empty() && !is_unit(word));
        Some((axis, words))
    };
    // What is in brackets is a unit, unless it is the axis itself.
    name.split_once(['(', '[']).and_then(|(head, _)| find(head)).or_else(|| find(name))
}

/// Whether `names` include an x and a y.
pub(super) fn names_coordinates(names: &[String]) -> bool {
    let axes: Vec<_> = names.iter().filter_map(|name| Some(axis(name)?.0)).collect();
    axes.contains(&0) && axes.contains(&1)
}

/// The stem and the number of a name such as `PC2` or `PC2 (14%)`.
pub(super) fn numbered(name: &str) -> Option<(&str, usize)> {
    let name = name.split(" (").next()?.trim_end_matches([']', ')']);
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}

/// Whether `name` is one that programs and people give to a column of row numbers.
pub(super) fn is_index(name: &str) -> bool {
    let lower = name.to_lowercase();
    is_among(&lower, "index idx row # ...1")
        || lower.starts_with("unnamed: ")
        || words(name).last().is_some_and(|word| word == "id")
}

/// Whether `name` is one for a class that a point is in.
pub(super) fn is_label(name: &str) -> bool {
    let classes = "label labels class cluster clusters group type celltype category target \
                   species phenotype batch sample leiden louvain";
    is_layer(name) || words(name).iter().any(|word| is_among(word, classes))
}

/// Whether `name` is one for the picture that a point was found in, which has axes of its own.
pub(super) fn is_layer(name: &str) -> bool {
    let name = words(name).concat();
    let endings = ["id", "name", "number", "location"];
    let stem = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    is_among(stem, "image slide slice frame file") || name == "samplename"
}
