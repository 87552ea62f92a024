//! Links to other projects' sites, which Doxygen knows from `TAGFILES`.

use std::path::{Path, PathBuf};

use super::Element;
use crate::source::path;

pub struct TagFile {
    pub path: PathBuf,
    /// The address of the folder that holds the other project's pages.
    pub url: String,
}

/// Where a `ref` leads, if that is a page which one of `tag_files` describes.
pub(super) fn url_of(link: &Element, tag_files: &[TagFile]) -> Option<String> {
    let named = path::normalize(Path::new(link.attribute("external")));
    let by_path = tag_files.iter().find(|file| file.path == named);
    // Doxygen spells the path differently if it leads through a symlink.
    let tag_file = by_path.or_else(|| tag_files.iter().find(|file| file.path.file_name() == named.file_name()))?;
    let (page, anchor) = if link.attribute("kindref") == "member" { split_id(link.id()) } else { (link.id(), "") };
    let suffix = if path::file_name(page).contains('.') { "" } else { ".html" };
    let hash = if anchor.is_empty() { "" } else { "#" };
    Some(format!("{}/{page}{suffix}{hash}{anchor}", tag_file.url.trim_end_matches('/')))
}

/// An id is a page, `_1` and an anchor. In the page's name, `__` stands for `_` and `_1_1` for `::`.
fn split_id(id: &str) -> (&str, &str) {
    let mut searched = 0;
    while let Some(offset) = id[searched..].find('_') {
        let (page, rest) = id.split_at(searched + offset);
        let escape = ["_1_1", "__"].into_iter().find(|escape| rest.starts_with(escape));
        if escape.is_none()
            && let Some(anchor) = rest.strip_prefix("_1")
        {
            return (page, anchor);
        }
        searched = page.len() + escape.unwrap_or("_").len();
    }
    id.rsplit_once("_1").unwrap_or((id, ""))
}
