//! Paths and positions as the protocol has them: URIs, and lines with UTF-16 code units, both counted from 0.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use url::Url;

use super::project::Project;
use crate::site::{PageId, Site};
use crate::source::{Source, Span, path};

/// As the site spells it, with the symlinks above it resolved. `None` for what is no file.
pub fn path_of(uri: &Value) -> Option<PathBuf> {
    Some(path::with_real_folders(&Url::parse(uri.as_str()?).ok()?.to_file_path().ok()?))
}

pub fn uri_of(file: &Path) -> String {
    Url::from_file_path(file).map(String::from).unwrap_or_default()
}

/// A position past the end of a line or of the text is at that end.
pub fn offset_of(source: &Source, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().and_then(|it| usize::try_from(it).ok()).unwrap_or(0);
    let start: usize = source.text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let line = source.text[start..].split('\n').next().unwrap_or_default();
    let mut units = 0;
    for (at, c) in line.char_indices() {
        if units >= number("character") {
            return start + at;
        }
        units += c.len_utf16();
    }
    start + line.len()
}

pub fn range_of(span: &Span) -> Value {
    let position = |offset: usize| {
        let (number, line) = span.source.line_at(offset);
        json!({"line": number - 1, "character": span.source.text[line.start..offset].encode_utf16().count()})
    };
    json!({"start": position(span.range.start), "end": position(span.range.end)})
}

pub fn location_of(span: &Span) -> Value {
    json!({"uri": uri_of(&span.source.path), "range": range_of(span)})
}

pub fn text_edit(span: &Span, text: &str) -> Value {
    json!({"range": range_of(span), "newText": text})
}

/// The place that a request is about.
pub struct Cursor<'a> {
    pub project: &'a Project,
    pub site: &'a Site,
    pub source: Arc<Source>,
    pub offset: usize,
    /// The page that the file is, or that includes it. For any other file it is the root page.
    pub page: PageId,
}

impl<'a> Cursor<'a> {
    pub fn new(project: &'a Project, file: &Path, position: &Value) -> Option<Self> {
        let site = project.site.as_ref()?;
        let source = site.config.files().read(file).ok()?;
        let own = site.page_ids().find(|page| site[*page].source.path == file && !site.is_fragment(*page));
        let including = || site.page_ids().find(|page| site[*page].document.includes.iter().any(|it| it == file));
        let page = own.or_else(including).unwrap_or(site.root);
        Some(Self { project, site, offset: offset_of(&source, position), source, page })
    }

    /// Its end counts, since the cursor is there after typing it.
    pub fn is_in(&self, span: &Span) -> bool {
        span.source.path == self.source.path && (span.range.start..=span.range.end).contains(&self.offset)
    }

    pub fn is_in_toc(&self) -> bool {
        self.site.config.toc.as_ref().is_some_and(|toc| toc.path == self.source.path)
    }

    /// The run of characters around the cursor for which `is_inside` holds.
    pub fn run_of(&self, is_inside: impl Fn(char) -> bool) -> Range<usize> {
        let (before, after) = self.source.text.split_at(self.offset);
        before.trim_end_matches(&is_inside).len()..self.source.text.len() - after.trim_start_matches(&is_inside).len()
    }
}
