//! A hash of all that a website is rendered from, so that an unchanged one need not be rendered.
//!
//! It holds no absolute path and no position, so equal sources give equal manifests anywhere.

use std::hash::{Hash, Hasher};
use std::{env, fs};

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

use super::Website;
use crate::document::Page;
use crate::site::{PageId, Site};
use crate::source::path;

impl Website {
    pub fn fingerprint(&self) -> u64 {
        let site = &*self.site;
        let page_ids: Vec<PageId> = site.page_ids().collect();
        let pages: Vec<Option<u64>> =
            page_ids.par_iter().map(|page| site.try_on_page("checking", *page, || of_page(site, *page))).collect();
        let links = &site.check().link_hashes;
        let old_addresses: Vec<_> = site.redirects().map(|(old, _)| old).collect();
        let settings = format!("{:?}", site.config.settings);
        hash((of_program(), settings, site.root, pages, links, self.of_copied_files(), old_addresses, site.revision()))
    }

    fn of_copied_files(&self) -> Vec<u64> {
        let mut files = Vec::new();
        files.extend(&self.site.check().assets);
        files.extend(self.site.files.theme.iter());
        files.extend(self.theme.own_files());
        files.par_iter().map(|(name, file)| hash((name, fs::read(file).ok()))).collect()
    }
}

/// Another build of docsbuild may render the same pages otherwise.
fn of_program() -> Option<u64> {
    let program = env::current_exe().and_then(fs::metadata).ok()?;
    Some(hash((program.len(), program.modified().ok())))
}

fn of_page(site: &Site, id: PageId) -> u64 {
    let page = &site[id];
    let Page { document, source, .. } = page;
    // The link for editing the page is made of these two.
    let is_in_docs = source.path.starts_with(&site.config.docs);
    let file = if is_in_docs { Some(path::between(&site.config.project_root, &source.path)) } else { None };
    let has_text = !source.text.is_empty();

    let content = (&document.blocks, &document.fields, &document.html_meta, &document.section_numbering);
    let toctrees: Vec<_> = site.toctrees(id).iter().map(|resolved| (&resolved.toctree, &resolved.items)).collect();
    let drawings: Vec<_> = page.outline.diagrams.iter().map(|diagram| site.drawings.svg(diagram)).collect();
    hash((&page.name, file, has_text, content, drawings, toctrees, site.is_fragment(id), site.is_unindexed(id)))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
