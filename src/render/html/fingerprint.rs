//! A hash of all that a website is rendered from, so that an unchanged one need not be rendered.
//!
//! It holds no absolute path and no position, so equal sources give equal manifests anywhere.

use std::hash::{Hash, Hasher};
use std::{env, fs};

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

use super::Website;
use crate::site::{PageId, Site};
use crate::source::path;

impl Website {
    pub fn fingerprint(&self) -> u64 {
        let site = &*self.site;
        let try_page = |page: &PageId| site.try_on_page("checking", *page, || of_page(site, *page));
        let pages = || Vec::from_iter(site.page_ids()).par_iter().map(try_page).collect::<Vec<_>>();
        let (revision, pages) = rayon::join(|| site.revision(), pages);
        let files = site.check().assets.iter().chain(site.files.theme.iter()).chain(self.theme.own_files());
        let files: Vec<u64> =
            Vec::from_iter(files).par_iter().map(|(name, file)| hash((name, fs::read(file).ok()))).collect();
        // Another build of docsbuild may render the same pages otherwise.
        let program =
            env::current_exe().and_then(fs::metadata).ok().map(|program| (program.len(), program.modified().ok()));
        let redirects: Vec<_> = site.redirects().map(|(old, _)| old).collect();
        let links = &site.check().link_hashes;
        hash((program, format!("{:?}", site.config.settings), revision, site.root, pages, links, files, redirects))
    }
}

fn of_page(site: &Site, id: PageId) -> u64 {
    let page = &site[id];
    let file = page
        .source
        .path
        .strip_prefix(&site.config.docs)
        .ok()
        .map(|_| path::between(&site.config.project_root, &page.source.path));
    let toctrees: Vec<_> = site.toctrees(id).iter().map(|resolved| (&resolved.toctree, &resolved.items)).collect();
    let content = (
        &page.document.blocks,
        &page.document.fields,
        &page.document.html_meta,
        &page.document.section_numbering,
        page.source.text.is_empty(),
    );
    let drawings: Vec<_> = page.outline.diagrams.iter().map(|diagram| site.drawings.svg(diagram)).collect();
    hash((&page.name, file, content, drawings, toctrees, site.is_fragment(id), site.is_unindexed(id)))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
