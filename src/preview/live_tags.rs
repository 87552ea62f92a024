//! The tags that the server adds to each page, with which the page updates itself after a save.

use std::hash::Hasher;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::bytes::Regex;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::snapshot::Snapshot;
use crate::render::html::{REVISION_PATH, Website};
use crate::source::path;

static SCRIPT_SOURCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i-u)<script\b[^>]*\ssrc=["']?([^"'\s>?#]+)"#).expect("the pattern is valid"));

/// `page_path` is the page's path in the site.
///
/// The tags say what the page was sent with. If the tab found that out for itself, it would miss a
/// save that came while it was loading.
pub fn add_to_page(snapshot: &Snapshot, page_path: &str, mut page: Vec<u8>) -> Vec<u8> {
    // The script is not deferred, so that it sees the page before others change it.
    let tags = format!(
        "<link rel=\"stylesheet\" href=\"/_docsbuild/live.css\">\
         <script src=\"/_docsbuild/live.js\" data-digest=\"{:x}\" data-scripts-digest=\"{:x}\" \
         data-files-revision=\"{}\"></script>",
        xxh3_64(&page),
        digest_of_scripts(&snapshot.website, page_path, &page),
        snapshot.files_revision,
    );
    let end = memchr::memmem::rfind(&page, b"</body>").unwrap_or(page.len());
    page.splice(end..end, tags.bytes());
    page
}

/// A hash of those script files of the site that `page` loads. If it changes, the tab has to reload.
fn digest_of_scripts(website: &Website, page_path: &str, page: &[u8]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for groups in SCRIPT_SOURCE.captures_iter(page) {
        let url = String::from_utf8_lossy(&groups[1]);
        if url.contains("//") {
            continue;
        }
        let script_path = path::join(path::folder(page_path), &percent_decode_str(&url).decode_utf8_lossy());
        // The tab loads the revision again by itself, and git may be slow to tell it.
        if script_path == REVISION_PATH {
            continue;
        }
        if let Ok(Some(content)) = website.get(&script_path)
            && let Ok(bytes) = content.into_bytes()
        {
            hasher.write(&bytes);
        }
    }
    hasher.finish()
}
