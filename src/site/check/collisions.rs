//! Finds the files that cannot be in the site, because something else has their path.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::{Code, Diagnostic};
use crate::site::placement::folders_above;
use crate::site::{Assets, PageId, Site};
use crate::source::Source;

/// Takes each copied file that collides with a page or a folder out of `assets`, and reports every collision.
pub fn remove_colliding_assets(site: &Site, assets: &mut Assets) -> Vec<Diagnostic> {
    let redirects: Vec<String> = site.redirects().map(|(old, _)| old.html_path()).collect();
    let page_names = site.pages.iter().map(|page| &*page.name);
    let folders = folders_of(page_names.chain(assets.keys().chain(&redirects).map(String::as_str)));

    let mut findings = Vec::new();
    let mut colliding = Vec::new();
    for (output, source) in assets.iter() {
        if let Some(page) = page_written_to(site, output) {
            findings.push(Diagnostic::for_shadowed_file(output, &site.file_of(page), source));
            colliding.push(output.clone());
        } else if let Some(inner) = folders.get(output.as_str()) {
            findings.push(both_file_and_folder(output, inner, source));
            colliding.push(output.clone());
        }
    }
    for (folder, inner) in &folders {
        if let Some(page) = page_written_to(site, folder) {
            findings.push(both_file_and_folder(folder, inner, &site[page].source.path));
        }
    }
    for output in &redirects {
        if let Some(source) = assets.get(output) {
            let message = format!("this file takes the place of the redirect from `{output}`");
            findings.push(about_file(Code::ShadowedFile, source, message, "remove the redirect, or rename the file"));
        }
    }
    for output in colliding {
        assets.remove(&output);
    }
    findings
}

/// Two outputs that differ only in case are one file on Windows and macOS.
pub fn differing_only_in_case(site: &Site, assets: &Assets) -> Vec<Diagnostic> {
    let page_outputs: Vec<String> = site.pages.iter().map(|page| page.name.html_path()).collect();
    let pages = page_outputs.iter().zip(site.pages.iter().map(|page| &page.source.path));
    let mut findings = Vec::new();
    let mut by_lower_case = FxHashMap::with_capacity_and_hasher(page_outputs.len() + assets.len(), FxBuildHasher);
    for (output, source) in pages.chain(assets) {
        if let Some(other) = by_lower_case.insert(lower_case(output), output)
            && other != output
        {
            let message =
                format!("`{output}` and `{other}` differ only in case, and are one file on Windows and macOS");
            findings.push(about_file(Code::OutputCollision, source, message, "rename one of the two"));
        }
    }
    findings
}

/// Most paths are in lower case already, and are not copied.
fn lower_case(path: &str) -> Cow<'_, str> {
    let is_lower_case = path.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower_case { path.into() } else { path.to_lowercase().into() }
}

/// Each folder that holds one of `paths`, with the first of the paths in it.
fn folders_of<'p>(paths: impl Iterator<Item = &'p str>) -> FxHashMap<&'p str, &'p str> {
    let mut folders = FxHashMap::default();
    for path in paths {
        for folder in folders_above(path) {
            if folders.contains_key(folder) {
                break;
            }
            folders.insert(folder, path);
        }
    }
    folders
}

fn page_written_to(site: &Site, output: &str) -> Option<PageId> {
    site.page_named(output.strip_suffix(".html")?)
}

fn both_file_and_folder(output: &str, inner: &str, source: &Path) -> Diagnostic {
    let message = format!("`{output}` would be both a file of the site and the folder of `{inner}`");
    about_file(Code::OutputCollision, source, message, "rename one of the two")
}

fn about_file(code: Code, file: &Path, message: String, help: &str) -> Diagnostic {
    Diagnostic::new(code, Source::new(file, "").first_line(), message, help)
}
