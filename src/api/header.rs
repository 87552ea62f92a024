//! Where a symbol is declared: the path to include, and the line in the repository.

use std::path::Path;

use super::Writer;
use super::pages::title;
use super::xml::Element;
use crate::document::{Fields, Inline};

/// The suffixes of files that nobody includes.
const NO_HEADER_SUFFIXES: [&str; 9] = ["c", "cc", "cpp", "cxx", "cu", "dox", "md", "py", "txt"];

impl Writer<'_> {
    pub(super) fn add_header_field(&self, fields: &mut Fields, symbol: &Element) {
        if !self.settings.api.show_headers || self.options.has("outline") {
            return;
        }
        let Some(file) = self.api.file_at(symbol.file()) else { return };
        if symbol.file().rsplit('.').next().is_some_and(|suffix| NO_HEADER_SUFFIXES.contains(&suffix)) {
            return;
        }
        let link = self.link(file.id(), Inline::code(self.include_path(symbol, file)));
        fields.add_list("Header", [vec![link]]);
    }

    /// What a user writes after `#include` to get `symbol`, which `file` declares.
    fn include_path(&self, symbol: &Element, file: &Element) -> String {
        // Doxygen gives a class its file's bare name, unless `\headerfile` or `STRIP_FROM_INC_PATH` says better.
        let given = symbol.child("includes").text();
        if !given.is_empty() && given != file.field("compoundname") && !Path::new(&given).has_root() {
            return given;
        }
        let Some(path) = self.path_in_project(symbol.file()) else { return title(file) };
        let path = format!("/{path}");
        match path.rsplit_once("/include/").or_else(|| path.rsplit_once("/inc/")) {
            Some((_, below_include_folder)) => below_include_folder.to_owned(),
            None => title(file),
        }
    }

    /// The file from the project's root, and the line. An enumerator has no position of its own.
    pub(super) fn declared_at(&self, symbol: &Element) -> Option<(String, usize)> {
        if !symbol.has_child("location") || symbol.kind() == "namespace" {
            return None;
        }
        // Where Doxygen has seen the definition too, the declaration is what the docs describe.
        let location = symbol.child("location");
        let (file, line) = match location.attribute("declline").parse() {
            Ok(line) if !location.attribute("declfile").is_empty() => (location.attribute("declfile"), line),
            _ => (symbol.file(), symbol.line()),
        };
        let path = self.path_in_project(file)?;
        // What a build has generated is not in the repository.
        let is_generated = path.split('/').any(|folder| matches!(folder, "_build" | "build"));
        if is_generated { None } else { Some((path, line)) }
    }

    fn path_in_project(&self, file: &str) -> Option<String> {
        let inside = self.api.source_of(file)?.strip_prefix(self.host.project_root()).ok()?;
        Some(inside.to_string_lossy().replace('\\', "/"))
    }
}
