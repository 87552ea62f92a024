//! Turns a site into files. Nothing here writes to the disk.

pub mod html;
mod inventory;
pub mod man;
pub mod pdf;
pub mod print;
mod search;
mod summary;
mod tag_file;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::source::path::shown;

/// What one file of the output holds.
#[derive(Clone)]
pub enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl Content {
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes),
            Self::CopyOf(source) => fs::read(&source).with_context(|| format!("cannot read {}", shown(&source))),
        }
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }
}
