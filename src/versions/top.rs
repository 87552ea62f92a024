//! The files at the top of the destination, which alone name all the versions.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::record::{Origin, Record};
use super::{Request, STABLE, assemble};
use crate::render::html::escape;
use crate::source::path::to_url;

/// The destination may have its own of these.
pub const OPTIONAL: [&str; 4] = [".nojekyll", "index.html", "404.html", "sitemap.xml"];

const SCRIPT: &str = include_str!("../../templates/js/versions.js");
const STYLES: &str = include_str!("../../templates/css/versions.css");

/// The text of each file, by its path. `versions` are sorted, the oldest first, and `folder_of` says where one's files are.
pub fn files(
    request: &Request,
    versions: &[Record],
    folder_of: impl Fn(&str) -> PathBuf,
) -> Result<BTreeMap<String, String>> {
    let stable = assemble::stable(versions);
    let newest_first: Vec<&Record> = versions.iter().rev().collect();
    let is_stable = |version: &Record| stable.is_some_and(|stable| stable.name == version.name);

    let mut listed = Vec::new();
    let mut for_switcher = Vec::new();
    let mut pages: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, version) in newest_first.iter().enumerate() {
        let url = request.url_of(&version.name).unwrap_or_else(|| format!("{}/", to_url(&version.name)));
        let mut item = json!({ "name": version.name, "version": version.name, "url": url });
        if is_stable(version) {
            item["preferred"] = Value::Bool(true);
        }
        listed.push(item);
        let state = if !version.is_release() {
            "unreleased"
        } else if is_stable(version) {
            "stable"
        } else {
            "old"
        };
        for_switcher
            .push(json!({ "name": version.name, "state": state, "changes": version.changes_page, "pdf": version.pdf }));
        for page in version.pages.iter().chain(&version.other_pages) {
            pages.entry(page).or_default().push(index);
        }
    }
    let mut files = BTreeMap::from([
        (".nojekyll", String::new()),
        ("versions.json", serde_json::to_string_pretty(&listed)? + "\n"),
        ("_docsbuild/versions.js", format!("{SCRIPT}versionSwitcher.start({});\n", json!(for_switcher))),
        ("_docsbuild/version-pages.js", format!("versionSwitcher.setPages({});\n", json!(pages))),
        ("_docsbuild/versions.css", STYLES.to_owned()),
    ]);
    let newest_own = newest_first.iter().copied().find(|version| version.origin != Origin::OtherTool);
    if let Some(front) = stable.or(newest_own) {
        let folder = if stable.is_some() { STABLE } else { &front.name };
        files.insert("index.html", front_page(&front.title, folder));
        let not_found = fs::read_to_string(folder_of(&front.name).join("404.html")).unwrap_or_default();
        files.insert("404.html", not_found_page(request, &not_found, &front.name, folder));
    }
    if let Some(sitemap) = sitemap(request, versions, stable) {
        files.insert("sitemap.xml", sitemap);
    }
    Ok(files.into_iter().map(|(path, text)| (path.to_owned(), text)).collect())
}

fn front_page(title: &str, folder: &str) -> String {
    let (title, folder) = (escape(title), to_url(folder));
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{title}</title>\n\
         <link rel=\"canonical\" href=\"{folder}/\"><meta http-equiv=\"refresh\" content=\"0; url={folder}/\">\n\
         <p><a href=\"{folder}/\">{title}</a></p>\n</html>\n"
    )
}

/// `own` is the 404 page of the version `name`, whose links are to lead into `folder`.
fn not_found_page(request: &Request, own: &str, name: &str, folder: &str) -> String {
    match request.url_of(name).zip(request.url_of(folder)) {
        Some((from, to)) => own.replace(&escape(&from).to_string(), &escape(&to).to_string()),
        // It is shown at any depth, so without the site's URL it can name no file.
        None => "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Page not found</title>\n\
                 <h1>Page not found</h1>\n<p>It may have moved, or belong to another version.</p>\n</html>\n"
            .to_owned(),
    }
}

/// Lists each page under its canonical URL. `None` if there are pages but no `html.base-url`.
fn sitemap(request: &Request, versions: &[Record], stable: Option<&Record>) -> Option<String> {
    let mut out = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n",
    );
    let mut add = |folder: &str, page: &str| {
        out += &format!("<url><loc>{}</loc></url>\n", escape(&(request.url_of(folder)? + &to_url(page))));
        Some(())
    };
    for page in stable.iter().flat_map(|stable| &stable.pages) {
        add(STABLE, page)?;
    }
    for version in versions.iter().rev() {
        for page in version.pages.iter().filter(|page| stable.is_none_or(|stable| !stable.has_page(page))) {
            add(&version.name, page)?;
        }
    }
    Some(out + "</urlset>\n")
}
