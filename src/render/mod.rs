//! Turns a site into files. Nothing here touches the disk.

pub mod html;
mod inventory;
pub mod man;
mod mathml;
pub mod pdf;
pub mod print;
mod search;

use std::path::PathBuf;

/// What one file of the output holds.
#[derive(Clone)]
pub enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }
}
