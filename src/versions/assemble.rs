//! Gives the pages of each version what depends on the others, and prepares its folder and `stable/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::folders::Folders;
use super::history::{History, Remarks};
use super::record::{self, Origin, Record, hash};
use super::symbols::Symbols;
use super::{Request, STABLE, html};
use crate::interrupt;
use crate::output;
use crate::render::Content;
use crate::source::path::{self, shown};

/// The newest release that docsbuild has built. `versions` are sorted, the oldest first.
pub fn stable(versions: &[Record]) -> Option<&Record> {
    versions.iter().rfind(|version| version.is_release() && version.origin != Origin::OtherTool)
}

/// `drafts` are the folders of those that have just been built. Returns notes for the user.
pub fn prepare(
    request: &Request,
    folders: &mut Folders,
    versions: &mut [Record],
    drafts: &BTreeMap<String, TempDir>,
) -> Result<Vec<String>> {
    let stable = stable(versions).cloned();
    let contexts = contexts(request, versions, stable.as_ref());
    let is_outdated = |version: &Record, context: u64| {
        version.origin != Origin::OtherTool && (drafts.contains_key(&version.name) || version.context != context)
    };
    let end =
        versions.iter().zip(&contexts).rposition(|(it, context)| is_outdated(it, *context)).map_or(0, |last| last + 1);
    let mut notes = Vec::new();
    let mut last_release: Option<History> = None;
    for (version, context) in versions[..end].iter_mut().zip(contexts) {
        interrupt::check()?;
        let published = folders.published(&version.name);
        let draft = drafts.get(&version.name).map(TempDir::path);
        let source = draft.unwrap_or(&published.folder);
        let symbols = Symbols::load(source);
        let next = symbols.map(|symbols| History::next(last_release.as_ref(), &label(request, version), &symbols));
        let (history, remarks) = next.unzip();
        if version.is_release() {
            last_release = history;
        }
        if !is_outdated(version, context) {
            continue;
        }
        if draft.is_none() && !published.is_intact()? {
            notes.push(format!("{} has been changed by hand, so it is not told of the other versions", shown(source)));
            continue;
        }
        version.context = context;
        let editor = Editor { request, version, stable: stable.as_ref(), remarks: remarks.unwrap_or_default() };
        let mut paths: BTreeSet<String> = output::written_files(source)?.into_keys().collect();
        paths.insert(record::PATH.to_owned());
        folders.prepare(&version.name, &paths, |path| editor.file(source, path))?;
    }
    if let Some(stable) = stable {
        prepare_stable(folders, &stable.name)?;
    }
    Ok(notes)
}

fn prepare_stable(folders: &mut Folders, name: &str) -> Result<()> {
    let (source, present) = (folders.newest(name), folders.published(STABLE));
    let files = output::written_files(&source)?;
    if files == output::written_files(&present.folder)? && present.is_intact()? {
        return Ok(());
    }
    let paths = files.into_keys().filter(|path| source.join(path).is_file()).collect();
    folders.prepare(STABLE, &paths, |path| Ok(Content::CopyOf(source.join(path))))
}

/// For each version, a hash of all that [`Editor`] puts into its pages.
fn contexts(request: &Request, versions: &[Record], stable: Option<&Record>) -> Vec<u64> {
    let mut releases_before = 0;
    let mut contexts = Vec::new();
    for version in versions {
        let history = hash((releases_before, label(request, version), version.symbols));
        if version.is_release() {
            releases_before = history;
        }
        let in_stable = |page: &&String| stable.is_some_and(|stable| stable.has_page(page));
        let canonical = request.url_of("").map(|url| (url, Vec::from_iter(version.pages.iter().filter(in_stable))));
        contexts.push(hash((version.symbols.map(|_| history), canonical)));
    }
    contexts
}

/// What a remark calls the version. Without its earlier patches, a symbol is only known to be from 1.2.
fn label(request: &Request, version: &Record) -> String {
    match version.number() {
        Some(number) if number.is_release() && request.config.settings.versions.last_patch_only => {
            let (major, minor) = number.major_and_minor();
            format!("{major}.{minor}")
        }
        _ => version.name.clone(),
    }
}

struct Editor<'a> {
    request: &'a Request<'a>,
    version: &'a Record,
    stable: Option<&'a Record>,
    remarks: Remarks,
}

impl Editor<'_> {
    fn file(&self, folder: &Path, path: &str) -> Result<Content> {
        let (version, file, path) = (self.version, folder.join(path), path.to_owned());
        let read = || fs::read_to_string(&file).with_context(|| format!("cannot read {}", shown(&file)));
        if path == record::PATH {
            return Ok(Content::Bytes(serde_json::to_vec_pretty(version)?));
        }
        if version.changes_page.as_ref() == Some(&path) {
            return Ok(html::with_changes(&read()?, &self.remarks.changes).into());
        }
        if !version.has_page(&path) {
            return Ok(Content::CopyOf(file));
        }
        let mut page = read()?;
        if let Some(remarks) = self.remarks.of_symbols.get(&path) {
            page = html::with_remarks(&page, remarks);
        }
        let is_in_stable = self.stable.is_some_and(|stable| stable.has_page(&path));
        if let Some(url) = self.request.url_of(if is_in_stable { STABLE } else { &version.name }) {
            page = html::with_canonical_url(&page, &(url + &path::to_url(&path)));
        }
        Ok(page.into())
    }
}
