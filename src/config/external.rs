//! The `[external]` table, for `check --external`.

use std::num::NonZeroU16;

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ExternalSettings {
    /// Beginnings of URLs, in which `*` stands for any text.
    pub ignore: Vec<String>,
    /// Seconds for one request.
    pub timeout: Option<NonZeroU16>,
    /// Whether loopback and private addresses may be asked.
    pub allow_private: bool,
}

impl ExternalSettings {
    pub fn ignores(&self, url: &str) -> bool {
        self.ignore.iter().any(|pattern| {
            let mut pieces = pattern.split('*');
            let rest = url.strip_prefix(pieces.next().unwrap_or_default());
            rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
        })
    }
}
