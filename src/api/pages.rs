//! The reference as pages, under the names that Doxygen's HTML has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::compound::Selection;
use super::extract::ApiProject;
use super::member::objects;
use super::model::tidy;
use super::xml::Element;
use super::{Api, PageHost, Writer, lists};
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::document::{Block, Document, Inline, Page, Toctree, ToctreeEntry, ToctreeOptions};
use crate::source::{PageName, Source, path};

/// Makes the document of a page from what the given function writes into it. The parser does that.
pub type Generate<'a> = &'a (
        dyn Fn(&PageName, &Arc<Source>, &dyn Fn(&mut dyn PageHost) -> Vec<Block>) -> (Document, Vec<Diagnostic>) + Sync
    );

/// Where the reference goes in a site.
#[derive(Clone, PartialEq)]
pub struct Layout {
    /// From the docs folder.
    pub folder: String,
    /// The pages in it that the project's own pages name.
    pub named: BTreeSet<String>,
}

#[derive(Default)]
pub struct ReferencePages {
    pub pages: Vec<Arc<Page>>,
    /// By their path in the site.
    pub images: BTreeMap<String, PathBuf>,
}

impl Api {
    /// Without a layout there are no pages, but embedded parts may still show images.
    pub fn pages(
        &self,
        project: &ApiProject,
        layout: Option<&Layout>,
        config: &Config,
        generate: Generate,
    ) -> ReferencePages {
        let names = std::fs::read_dir(&self.xml_folder).into_iter().flatten().flatten();
        let names = names.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| self.has_image(name));
        let folder = layout.map(|layout| &*layout.folder);
        let images = names.map(|name| (image_path(folder, &name), self.xml_folder.join(name))).collect();
        let Some(layout) = layout else { return ReferencePages { images, pages: Vec::new() } };

        let maker = PageMaker { project, folder: &layout.folder, config, generate };
        let compounds: Vec<_> = self.published_compounds().filter(|compound| compound.id() != "indexpage").collect();
        let of_compound = |it: &&Element| maker.page(it.id(), Some(it), &|writer| writer.compound_page(it));
        let mut pages: Vec<_> = compounds.par_iter().map(of_compound).collect();
        let lists = lists::all(self, layout);
        for list in lists.iter().filter(|list| self.compound(list.name).is_none()) {
            pages.push(maker.page(list.name, None, &|writer| writer.list_page(list)));
        }
        let main = self.compound("indexpage");
        pages.push(maker.page("index", main, &|writer| writer.index_page(main, &lists)));
        ReferencePages { pages, images }
    }

    pub(super) fn source_of(&self, file: &str) -> Option<&PathBuf> {
        let name = Path::new(file).file_name();
        let first = self.sources.partition_point(|source| source.file_name() < name);
        let namesakes = self.sources[first..].iter().take_while(|source| source.file_name() == name);
        namesakes.filter(|source| source.ends_with(file)).min_by_key(|it| it.iter().count())
    }

    pub(super) fn has_image(&self, name: &str) -> bool {
        let is_image = mime_guess::from_path(name).first().is_some_and(|mime| mime.type_() == "image");
        is_image && !name.contains(['/', '\\']) && self.xml_folder.join(name).is_file()
    }
}

struct PageMaker<'a> {
    project: &'a ApiProject,
    folder: &'a str,
    config: &'a Config,
    generate: Generate<'a>,
}

impl PageMaker<'_> {
    fn page(&self, name: &str, compound: Option<&Element>, write: &dyn Fn(&mut Writer) -> Vec<Block>) -> Arc<Page> {
        let settings = &self.config.settings;
        let page_name = PageName::new(&path::join(self.folder, name));
        let source = Source::new(self.config.docs.join(&*page_name), "");
        // The links of a Markdown file start from that file.
        let written_in = compound.filter(|it| it.kind() == "page").and_then(|it| self.project.api.source_of(it.file()));
        let span = written_in.map_or_else(|| source.clone(), |file| Source::new(file, "")).first_line();
        let (mut document, findings) = (self.generate)(&page_name, &source, &|host| {
            let mut writer = Writer::new(self.project, settings, host, span.clone());
            writer.page = Some(name);
            write(&mut writer)
        });
        document.is_api_reference = true;
        // The docs need not list each page, and a list only repeats what the other pages say.
        document.fields.insert("orphan".to_owned(), String::new());
        if compound.is_none() {
            document.fields.insert("nosearch".to_owned(), String::new());
        }
        Arc::new(Page::new(page_name, source, document, findings, &settings.syntax.math_preamble))
    }
}

impl Writer<'_> {
    fn compound_page(&mut self, compound: &Element) -> Vec<Block> {
        let mut blocks = vec![self.heading(1, vec![Inline::Text(title(compound))], "page-title")];
        if self.api.name(compound).is_empty() {
            blocks.extend(self.introduction(compound));
        } else {
            blocks.extend(objects(vec![self.declaration(compound, None)]));
        }
        blocks.extend(self.inner_compounds(compound));
        blocks.extend(self.sections(compound, &Selection { section: &|_| true, member: &|_| true }));
        blocks.extend(self.inherited(compound));
        let below = ["innerpage", "innergroup"].into_iter().flat_map(|child| self.api.inner(compound, child));
        blocks.extend(self.toctree(below.map(Element::id), true));
        blocks
    }

    pub(super) fn toctree<'n>(&self, pages: impl Iterator<Item = &'n str>, is_hidden: bool) -> Option<Block> {
        let folder = self.folder?;
        let entry = |page| ToctreeEntry {
            title: None,
            target: format!("/{folder}/{page}"),
            is_glob: false,
            span: self.span.clone(),
        };
        let mut seen = FxHashSet::default();
        let entries: Vec<_> = pages.filter(|page| seen.insert(*page)).map(entry).collect();
        let options = ToctreeOptions { is_hidden, max_depth: Some(1), titles_only: true, ..ToctreeOptions::default() };
        (!entries.is_empty()).then(|| Block::Toctree(Arc::new(Toctree { entries, options, span: self.span.clone() })))
    }
}

pub fn title(compound: &Element) -> String {
    let title = compound.child("title").text();
    match compound.kind() {
        "file" if !compound.file().is_empty() && !Path::new(compound.file()).has_root() => compound.file().to_owned(),
        _ if title.trim().is_empty() => tidy(compound.field("compoundname")),
        _ => title.trim().to_owned(),
    }
}

pub fn image_path(folder: Option<&str>, name: &str) -> String {
    path::join(folder.unwrap_or("_images"), name)
}
