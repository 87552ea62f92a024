//! The file in an output folder that holds its [`Record`].

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::record::{self, Digests, Record};
use crate::source::MANIFEST_NAME;
use crate::source::path::shown;

const VERSION: u32 = 2;

#[derive(Default, Deserialize, Serialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub record: Record,
    /// A hash of all that the files were rendered from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<u64>,
    /// Version 1 could tell that some file has been changed, but not which.
    #[serde(skip)]
    pub has_unknown_changes: bool,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Serialize)]
struct Versioned<'m> {
    version: u32,
    #[serde(flatten)]
    manifest: &'m Manifest,
}

#[derive(Deserialize)]
struct Version1 {
    files: Vec<String>,
    seal: Option<Version1Seal>,
}

#[derive(Deserialize)]
struct Version1Seal {
    /// The exclusive or of a hash of each file, seeded with a hash of its path.
    contents: u64,
}

impl Manifest {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(MANIFEST_NAME)
    }

    /// A missing or damaged manifest claims nothing, so nothing is deleted on its word.
    pub fn read(folder: &Path) -> Result<Self> {
        let bytes = fs::read(Self::path(folder)).unwrap_or_default();
        let Ok(Header { version }) = serde_json::from_slice(&bytes) else { return Ok(Self::default()) };
        let read = match version {
            ..VERSION => serde_json::from_slice(&bytes).map(|old| migrate(old, folder)),
            VERSION => serde_json::from_slice(&bytes),
            _ => bail!("{} is from a newer docsbuild; upgrade, or use another folder", shown(&Self::path(folder))),
        };
        let mut manifest = read.unwrap_or_default();
        manifest.record.reconcile_with(folder);
        Ok(manifest)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec_pretty(&Versioned { version: VERSION, manifest: self })?)
    }
}

/// Version 1 has no digest for each file, so the files that it names are taken as they are.
fn migrate(old: Version1, folder: &Path) -> Manifest {
    let (mut files, mut contents) = (Digests::new(), 0);
    for path in old.files {
        let file = folder.join(&path);
        if record::is_plain_path(&path)
            && file.is_file()
            && let Ok(bytes) = fs::read(file)
        {
            contents ^= xxh3_64_with_seed(&bytes, xxh3_64(path.as_bytes()));
            files.insert(path, record::digest(&bytes));
        }
    }
    Manifest {
        record: Record { files, pending: Digests::new() },
        inputs: None,
        has_unknown_changes: old.seal.is_some_and(|seal| seal.contents != contents),
    }
}
