//! The `[external]` table, for `check --external` and for links into other projects.

use std::num::NonZeroU16;

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ExternalSettings {
    /// Beginnings of URLs, in which `*` stands for any text.
    pub ignore: Vec<String>,
    /// Seconds for one request.
    pub timeout: Option<NonZeroU16>,
    /// Whether loopback and private addresses may be asked.
    pub allow_private: bool,
    /// The types of object, such as `std:doc` or `py:*`, that another project supplies only if a link names it.
    pub needs_prefix: Option<Vec<String>>,
}

impl ExternalSettings {
    pub fn needs_prefix(&self, object_type: &str) -> bool {
        let Some(patterns) = &self.needs_prefix else { return object_type == "std:doc" };
        patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
            Some(start) => object_type.starts_with(start),
            None => object_type == pattern,
        })
    }

    pub fn ignores(&self, url: &str) -> bool {
        self.ignore.iter().any(|pattern| starts_like(url, pattern))
    }
}

/// In `pattern`, `*` stands for any text.
fn starts_like(url: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(mut rest) = url.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    true
}
