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

/// `drafts` are the folders of the versions that have just been built. Returns notes for the user.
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
    // The history runs from the oldest version on, so it is not needed past the last one that is outdated.
    let last_outdated = versions.iter().zip(&contexts).rposition(|(version, context)| is_outdated(version, *context));
    let end = last_outdated.map_or(0, |index| index + 1);
    let mut notes = Vec::new();
    let mut last_release: Option<History> = None;
    for (version, context) in versions[..end].iter_mut().zip(contexts) {
        interrupt::check()?;
        let published = folders.published(&version.name);
        let draft = drafts.get(&version.name).map(TempDir::path);
        let source = draft.unwrap_or(&published.folder);
        let (history, remarks) = match Symbols::load(source) {
            Some(symbols) => {
                let (history, remarks) = History::next(last_release.as_ref(), &label(request, version), &symbols);
                (Some(history), remarks)
            }
            None => (None, Remarks::default()),
        };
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
        let editor = Editor { request, version, stable: stable.as_ref(), remarks };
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
    let source = folders.newest(name);
    let present = folders.published(STABLE);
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
        let history = if version.symbols.is_some() { Some(history) } else { None };
        // The canonical URL of a page depends on whether the stable version has it too.
        let is_in_stable = |page: &&String| stable.is_some_and(|stable| stable.has_page(page));
        let pages_in_stable: Vec<&String> = version.pages.iter().filter(is_in_stable).collect();
        let canonical = request.url_of("").map(|url| (url, pages_in_stable));
        contexts.push(hash((history, canonical)));
    }
    contexts
}

/// What a remark calls the version. If only 1.2.3 is published of 1.2, a new symbol may be from any of
/// its patches, so the version is called 1.2.
fn label(request: &Request, version: &Record) -> String {
    match version.number() {
        Some(number) if number.is_release() && request.config.settings.versions.last_patch_only => {
            let (major, minor) = number.major_and_minor();
            format!("{major}.{minor}")
        }
        _ => version.name.clone(),
    }
}

/// Puts into the files of one version what depends on the others.
struct Editor<'a> {
    request: &'a Request<'a>,
    version: &'a Record,
    stable: Option<&'a Record>,
    remarks: Remarks,
}

impl Editor<'_> {
    fn file(&self, folder: &Path, path: &str) -> Result<Content> {
        let version = self.version;
        let file = folder.join(path);
        let read = || fs::read_to_string(&file).with_context(|| format!("cannot read {}", shown(&file)));
        if path == record::PATH {
            return Ok(Content::Bytes(serde_json::to_vec_pretty(version)?));
        }
        if version.changes_page.as_deref() == Some(path) {
            return Ok(html::with_changes(&read()?, &self.remarks.changes).into());
        }
        if !version.has_page(path) {
            return Ok(Content::CopyOf(file));
        }
        let mut page = read()?;
        if let Some(remarks) = self.remarks.of_symbols.get(path) {
            page = html::with_remarks(&page, remarks);
        }
        let is_in_stable = self.stable.is_some_and(|stable| stable.has_page(path));
        if let Some(url) = self.request.url_of(if is_in_stable { STABLE } else { &version.name }) {
            page = html::with_canonical_url(&page, &(url + &path::to_url(path)));
        }
        Ok(page.into())
    }
}
