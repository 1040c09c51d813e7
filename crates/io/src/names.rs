//! The names of items, in tables and as files.

use std::path::{Path, PathBuf};

/// What an item is called. Its parts are separated by `/`, and all but the last are its label.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ItemName {
    text: String,
    path: PathBuf,
}

impl ItemName {
    /// The name of a file, from its relative path without the extension.
    pub fn of_path(path: &Path) -> Self {
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        Self { text: parts.join("/"), path: path.to_owned() }
    }

    /// The name with this text.
    pub fn of_text(text: &str) -> Self {
        text.split('/').fold(Self::default(), Self::join)
    }

    /// The name with one part more, such as the value of a group. A `/` in that would pass for the
    /// end of a label, and becomes `%2F`.
    #[must_use]
    pub fn join(mut self, part: &str) -> Self {
        if !self.text.is_empty() {
            self.text.push('/');
        }
        self.text += &part.replace('/', "%2F");
        self.path.push(safe_file_name(part));
        self
    }

    /// The name for tables and figures.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its file below a folder.
    pub fn file(&self, extension: &str) -> PathBuf {
        self.path.with_added_extension(extension)
    }
}

/// The label of a name: the subfolder that it is in.
pub fn label(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `name` as one ordinary component of a path, on any system. Different names stay different,
/// since what cannot be kept becomes `%` and its code.
pub fn safe_file_name(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let device = ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
        || matches!(
            stem.as_bytes(),
            [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
        );
    let escape = |(at, c): (usize, char)| {
        let unsafe_here = c.is_ascii_control()
            || r#"/\:*?"<>|%"#.contains(c)
            || at == 0 && (device || matches!(c, '.' | '-' | '~' | ' '))
            || at + 1 == name.len() && matches!(c, '.' | ' ');
        if unsafe_here { format!("%{:02X}", u32::from(c)) } else { c.to_string() }
    };
    name.char_indices().map(escape).collect()
}
