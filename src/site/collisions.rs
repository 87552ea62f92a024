//! Finds the files that cannot be in the site, because something else has their path.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::placement::folders_above;
use super::{Assets, Site};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

/// Takes each copied file that has to give way out of `assets`.
pub fn resolve(site: &Site, assets: &mut Assets) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let redirects: Vec<String> = site.redirects().map(|(old, _)| old.html_path()).collect();
    // Each folder of the site, with one of the paths in it.
    let mut folders: FxHashMap<&str, &str> = FxHashMap::default();
    let pages = site.pages.iter().map(|page| &*page.name);
    for output in pages.chain(assets.keys().chain(&redirects).map(String::as_str)) {
        for folder in folders_above(output) {
            if folders.contains_key(folder) {
                break;
            }
            folders.insert(folder, output);
        }
    }

    let mut left_out = Vec::new();
    for (output, source) in assets.iter() {
        if let Some(page) = output.strip_suffix(".html").and_then(|name| site.page_named(name)) {
            findings.push(Diagnostic::for_shadowed_file(output, &site.file_of(page), source));
            left_out.push(output.clone());
        } else if let Some(inner) = folders.get(output.as_str()) {
            findings.push(file_and_folder(output, inner, source));
            left_out.push(output.clone());
        }
    }
    for (folder, inner) in &folders {
        if let Some(page) = folder.strip_suffix(".html").and_then(|name| site.page_named(name)) {
            findings.push(file_and_folder(folder, inner, &site[page].source.path));
        }
    }
    for output in &redirects {
        if let Some(source) = assets.get(output) {
            findings.push(Diagnostic::new(
                Code::ShadowedFile,
                Source::new(source, "").first_line(),
                format!("this file takes the place of the redirect from `{output}`"),
                "remove the redirect, or rename the file",
            ));
        }
    }
    assets.retain(|output, _| left_out.binary_search(output).is_err());
    findings
}

fn file_and_folder(output: &str, inner: &str, source: &Path) -> Diagnostic {
    Diagnostic::new(
        Code::OutputCollision,
        Source::new(source, "").first_line(),
        format!("`{output}` would be both a file of the site and the folder of `{inner}`"),
        "rename one of the two",
    )
}
