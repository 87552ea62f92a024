//! What a version's folder says about itself, so that later runs need not build it again.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::number::Number;
use crate::source::path::shown;

pub const PATH: &str = "_docsbuild/version.json";
pub const FORMAT: u32 = 1;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Tag,
    Branch,
    WorkTree,
    #[default]
    OtherTool,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Record {
    pub format: u32,
    /// The name of its folder.
    pub name: String,
    pub origin: Origin,
    /// A hash of all that it was built from. `None` if it is to be built again in any case.
    pub inputs: Option<u64>,
    /// A hash of all that its pages say about other versions.
    pub context: u64,
    pub title: String,
    /// Sorted. These and the paths below are from its folder.
    pub pages: Vec<String>,
    /// The search page, the old names of pages, and the like.
    pub other_pages: Vec<String>,
    pub pdf: Option<String>,
    /// The page of its API changes, if its headers were read.
    pub changes_page: Option<String>,
    /// A hash of its symbols, if its headers were read.
    pub symbols: Option<u64>,
}

impl Record {
    /// `None` if `folder` is no version that docsbuild built, or is the copy of one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let Ok(record) = serde_json::from_slice::<Self>(&fs::read(folder.join(PATH)).unwrap_or_default()) else {
            return Ok(None);
        };
        ensure!(record.format <= FORMAT, "{} is from a newer docsbuild; upgrade, or use another folder", shown(folder));
        Ok(if folder.file_name() == Some(record.name.as_ref()) { Some(record) } else { None })
    }

    pub fn number(&self) -> Option<Number> {
        if self.origin == Origin::Branch { Number::of_branch(&self.name) } else { Number::in_name(&self.name) }
    }

    pub fn is_release(&self) -> bool {
        self.number().is_some_and(|number| number.is_release())
    }

    /// A key that sorts the oldest first. What has no number, such as `latest`, comes last.
    pub fn order(&self) -> (bool, Option<Number>, String) {
        let number = self.number();
        (number.is_none(), number, self.name.clone())
    }

    pub fn has_page(&self, path: &str) -> bool {
        self.pages.binary_search_by(|page| page.as_str().cmp(path)).is_ok()
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
