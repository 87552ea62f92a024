//! The record of what docsbuild wrote in a folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::source::MANIFEST_NAME;
use crate::source::path::shown;

const VERSION: u32 = 1;

#[derive(Default, PartialEq, Deserialize, Serialize)]
pub struct Manifest {
    pub files: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<Seal>,
}

/// Says that rendering from `inputs` gave the files whose digests add up to `contents`.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub struct Seal {
    pub inputs: u64,
    pub contents: u64,
}

#[derive(Deserialize, Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    manifest: T,
}

impl Manifest {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(MANIFEST_NAME)
    }

    /// A missing or damaged manifest claims nothing, so nothing is deleted on its word.
    pub fn read(folder: &Path) -> Result<Self> {
        let bytes = fs::read(Self::path(folder)).unwrap_or_default();
        let Ok(Versioned { version, manifest }) = serde_json::from_slice::<Versioned<Option<Self>>>(&bytes) else {
            return Ok(Self::default());
        };
        ensure!(
            version <= VERSION,
            "{} is from a newer docsbuild; upgrade, or use another folder",
            shown(&Self::path(folder))
        );
        let mut manifest = manifest.unwrap_or_default();
        manifest.files.retain(|file| Path::new(file).components().all(|part| matches!(part, Component::Normal(_))));
        Ok(manifest)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec_pretty(&Versioned { version: VERSION, manifest: self })?)
    }
}
