//! The list of the files that docsbuild wrote in a folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::source::{MANIFEST_NAME, path::shown};

const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Manifest<Files> {
    version: u32,
    files: Files,
}

pub fn path(folder: &Path) -> PathBuf {
    folder.join(MANIFEST_NAME)
}

/// A missing or damaged manifest claims nothing, so nothing is deleted on its word.
pub fn read(folder: &Path) -> Result<BTreeSet<String>> {
    let bytes = fs::read(path(folder)).unwrap_or_default();
    let Ok(manifest) = serde_json::from_slice::<Manifest<serde_json::Value>>(&bytes) else {
        return Ok(BTreeSet::new());
    };
    ensure!(
        manifest.version <= VERSION,
        "{} is from a newer docsbuild; upgrade, or use another folder",
        shown(&path(folder))
    );
    let mut files: BTreeSet<String> = serde_json::from_value(manifest.files).unwrap_or_default();
    files.retain(|file| Path::new(file).components().all(|part| matches!(part, Component::Normal(_))));
    Ok(files)
}

pub fn serialize(files: &BTreeSet<String>) -> Result<Vec<u8>> {
    Ok(serde_json::to_vec_pretty(&Manifest { version: VERSION, files })?)
}
