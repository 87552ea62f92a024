//! Reports the keys of `_toc.yml` that have no effect: unknown ones, and those that a later one replaces.

use std::fmt;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;

use crate::diagnostic::{Code, Diagnostic, human, nearest};
use crate::parse::yaml;
use crate::source::Excerpt;

const LIST_KEYS: [&str; 5] = ["subtrees", "parts", "entries", "chapters", "sections"];
const MAPPING_KEYS: [&str; 2] = ["options", "defaults"];
const OTHER_KEYS: [&str; 15] = [
    "root",
    "file",
    "glob",
    "url",
    "title",
    "caption",
    "hidden",
    "maxdepth",
    "numbered",
    "reversed",
    "titlesonly",
    "format",
    "meta",
    "style",
    "restart_numbering",
];

/// The keys of one mapping as they are written, and those of the mappings inside it.
#[derive(Default)]
pub struct Keys {
    own: Vec<Spanned<String>>,
    items: Vec<Keys>,
    options: Vec<Keys>,
}

impl Keys {
    /// As in sphinx-external-toc, an unknown key is fatal on a page, but not on a subtree, a URL or a glob.
    pub fn check(&self, is_page: bool, text: &Excerpt, findings: &mut Vec<Diagnostic>) -> Result<()> {
        let known = || LIST_KEYS.into_iter().chain(MAPPING_KEYS).chain(OTHER_KEYS);
        let mut seen = FxHashMap::default();
        for key in &self.own {
            let name = key.value.as_str();
            let span = yaml::span(text, key.referenced);
            if let Some(earlier) = seen.insert(name, span.clone()) {
                let message = format!("`{name}` is set again on line {}, so this one has no effect", span.line());
                let help = "remove one of the two, or start a new item with `- `";
                findings.push(Diagnostic::new(Code::InvalidSyntax, earlier, message, help));
            }
            if known().any(|known| known == name) {
                continue;
            }
            let help = match nearest(name, known()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "remove it, or make it a comment".to_owned(),
            };
            if is_page {
                let message = format!("a page in the table of contents has no key `{name}`");
                return Err(human::fatal(&span, &message, &help));
            }
            findings.push(Diagnostic::new(Code::UnknownOption, span, format!("unknown key `{name}`"), help));
        }
        for item in &self.items {
            item.check(item.is_page(), text, findings)?;
        }
        for options in &self.options {
            let is_page = false;
            options.check(is_page, text, findings)?;
        }
        Ok(())
    }

    /// An item of a list is taken for a page unless its keys show that it is something else.
    fn is_page(&self) -> bool {
        let is_subtree = LIST_KEYS.iter().any(|key| self.has(key));
        self.has("file") || !(is_subtree || self.has("url") || self.has("glob"))
    }

    fn has(&self, name: &str) -> bool {
        self.own.iter().any(|key| key.value == name)
    }
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut mapping: M) -> Result<Self, M::Error> {
        while let Some(key) = mapping.next_key::<Spanned<String>>()? {
            if LIST_KEYS.contains(&key.value.as_str()) {
                self.items.extend(mapping.next_value::<Option<Vec<Self>>>()?.unwrap_or_default());
            } else if MAPPING_KEYS.contains(&key.value.as_str()) {
                self.options.extend(mapping.next_value::<Option<Self>>()?);
            } else {
                mapping.next_value::<IgnoredAny>()?;
            }
            self.own.push(key);
        }
        Ok(self)
    }
}
