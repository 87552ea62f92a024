//! Reads the files that directives name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Parser;
use crate::config::EditionFact;
use crate::diagnostic::Diagnostic;
use crate::source::{Excerpt, Fault, Source, Span, path};

pub struct NamedFile {
    pub source: Arc<Source>,
    /// Its path with symlinks resolved.
    pub real_path: PathBuf,
}

impl Parser<'_> {
    /// Looks for the file from the page, as Sphinx does, and then from the included file that names it.
    /// `None` comes with a finding, unless a step has yet to write the file.
    pub(super) fn read_file(&mut self, name: &Excerpt) -> Option<NamedFile> {
        let span = name.full_span();
        let from_page = self.config.docs.join(path::join(self.name.folder(), name));
        // Even a file that is not written yet is asked for, so that the page is read again once it is there.
        let mut result = self.read_path(&from_page);
        if self.unwritten_outputs.contains(&path::normalize(&from_page)) {
            self.document.is_incomplete = true;
            return None;
        }
        let is_named_in_include = span.source.path != self.source.path;
        if is_named_in_include && matches!(result, Err(Fault::Missing | Fault::Outside)) {
            result = self.read_path(&span.source.path.with_file_name(&**name));
        }
        match result {
            Ok(file) => {
                self.report_if_excluded(&file.source.path, &span);
                self.report_if_excluded(&file.real_path, &span);
                Some(file)
            }
            Err(fault) => {
                self.findings.push(Diagnostic::for_fault(fault, name, span));
                None
            }
        }
    }

    /// The text of a file that goes into the page as a whole, unless that would make the page too large.
    pub(super) fn read_whole_file(&mut self, name: &Excerpt) -> Option<Excerpt> {
        let source = self.read_file(name)?.source;
        if self.try_grow_by(source.text.len(), &name.full_span()) { Some(Excerpt::whole(&source)) } else { None }
    }

    fn read_path(&self, path: &Path) -> Result<NamedFile, Fault> {
        Ok(NamedFile { source: self.files.read(path)?, real_path: self.files.find(path)?.real })
    }

    fn report_if_excluded(&mut self, file: &Path, span: &Span) {
        let file = path::between(&self.config.docs, file);
        let is_excluded = self.edition.excludes(&file);
        if is_excluded {
            self.findings.push(Diagnostic::for_excluded_content(&file, span.clone()));
        }
        self.edition_facts.insert(EditionFact::Excludes(file, is_excluded));
    }
}
