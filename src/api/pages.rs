//! The reference as pages, under the names that Doxygen's HTML has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::compound::Selection;
use super::extract::ApiProject;
use super::member::entry_list;
use super::model::MAIN_PAGE_ID;
use super::signature::ShownIn;
use super::spacing::tidy;
use super::xml::Element;
use super::{PageHost, Writer, lists};
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::document::{Block, Document, Inline, Page, Toctree, ToctreeEntry, ToctreeOptions};
use crate::source::{PageName, Source, path};

/// Writes the blocks of a page.
type WriteBlocks<'a> = &'a dyn Fn(&mut dyn PageHost) -> Vec<Block>;

/// Makes the document of a page from the blocks that are written into it. The parser, a later stage, does that.
pub type MakeDocument<'a> = &'a (dyn Fn(&PageName, &Arc<Source>, WriteBlocks) -> (Document, Vec<Diagnostic>) + Sync);

/// Where the reference goes in a site.
#[derive(Clone, PartialEq)]
pub struct Layout {
    /// Relative to the docs folder.
    pub folder: String,
    /// The pages in it that the project's own pages list or link to.
    pub linked_pages: BTreeSet<String>,
}

#[derive(Default)]
pub struct ReferencePages {
    pub pages: Vec<Arc<Page>>,
    /// The files of the comments' images, by their path in the site.
    pub images: BTreeMap<String, PathBuf>,
}

impl ReferencePages {
    /// Without a layout there are no pages, but embedded parts may still show images.
    pub fn write(project: &ApiProject, layout: Option<&Layout>, config: &Config, make_document: MakeDocument) -> Self {
        let api = &*project.api;
        let images = api.images(project.folder.as_deref());
        let Some(layout) = layout else { return Self { pages: Vec::new(), images } };

        let maker = PageMaker { project, folder: &layout.folder, config, make_document };
        let compounds: Vec<&Element> =
            api.published_compounds().filter(|compound| compound.id() != MAIN_PAGE_ID).collect();
        let mut pages: Vec<Arc<Page>> = compounds
            .par_iter()
            .map(|&compound| maker.page(compound.id(), Some(compound), &|writer| writer.compound_page(compound)))
            .collect();
        let lists = lists::all(api, layout);
        for list in &lists {
            // A page of the author's may have taken the list's name.
            if api.compound(list.name).is_none() {
                pages.push(maker.page(list.name, None, &|writer| writer.list_page(list)));
            }
        }
        let main_page = api.compound(MAIN_PAGE_ID);
        pages.push(maker.page("index", main_page, &|writer| writer.index_page(main_page, &lists)));
        Self { pages, images }
    }
}

struct PageMaker<'a> {
    project: &'a ApiProject,
    folder: &'a str,
    config: &'a Config,
    make_document: MakeDocument<'a>,
}

impl PageMaker<'_> {
    /// `compound` is `None` for a page that only lists others.
    fn page(&self, name: &str, compound: Option<&Element>, write: &dyn Fn(&mut Writer) -> Vec<Block>) -> Arc<Page> {
        let settings = &self.config.settings;
        let page_name = PageName::new(&path::join(self.folder, name));
        let source = Source::new(self.config.docs.join(&*page_name), "");
        // The links in a page that comes from a Markdown file start from that file.
        let span = if let Some(compound) = compound
            && compound.kind() == "page"
            && let Some(file) = self.project.api.source_of(compound.file())
        {
            Source::new(file, "").first_line()
        } else {
            source.first_line()
        };
        let (mut document, findings) = (self.make_document)(&page_name, &source, &|host| {
            let mut writer = Writer::new(self.project, settings, host, span.clone());
            writer.page = Some(name);
            write(&mut writer)
        });
        document.is_api_reference = true;
        // The docs need not list each page.
        document.fields.insert("orphan".to_owned(), String::new());
        // A list only repeats what the other pages say.
        if compound.is_none() {
            document.fields.insert("nosearch".to_owned(), String::new());
        }
        Arc::new(Page::new(page_name, source, document, findings, &settings.syntax.math_preamble))
    }
}

impl Writer<'_> {
    fn compound_page(&mut self, compound: &Element) -> Vec<Block> {
        let api = self.api;
        let mut blocks = vec![self.page_title(&title(compound))];
        if api.name(compound).is_empty() {
            blocks.extend(self.introduction(compound));
        } else {
            blocks.extend(entry_list(vec![self.compound_entry(compound, ShownIn::Nothing)]));
        }
        blocks.extend(self.inner_compounds(compound));
        let everything = Selection { shows_section: &|_| true, shows_member: &mut |_| true };
        blocks.extend(self.member_sections(compound, everything));
        blocks.extend(self.inherited_members(compound));
        let pages_below = api.listed_in(compound, "innerpage").chain(api.listed_in(compound, "innergroup"));
        blocks.extend(self.hidden_toctree(pages_below.map(Element::id)));
        blocks
    }

    pub(super) fn page_title(&mut self, title: &str) -> Block {
        self.heading(1, vec![Inline::text(title)], "page-title")
    }

    /// Lists pages of the reference, and puts them below this one in the navigation.
    pub(super) fn toctree<'n>(&self, pages: impl IntoIterator<Item = &'n str>) -> Option<Block> {
        self.toctree_with(pages, ToctreeOptions::default())
    }

    /// Only puts the pages below this one in the navigation.
    pub(super) fn hidden_toctree<'n>(&self, pages: impl IntoIterator<Item = &'n str>) -> Option<Block> {
        self.toctree_with(pages, ToctreeOptions { is_hidden: true, ..ToctreeOptions::default() })
    }

    fn toctree_with<'n>(&self, pages: impl IntoIterator<Item = &'n str>, options: ToctreeOptions) -> Option<Block> {
        let folder = self.folder?;
        let mut seen = FxHashSet::default();
        let mut entries = Vec::new();
        for page in pages {
            if seen.insert(page) {
                let target = format!("/{folder}/{page}");
                entries.push(ToctreeEntry { title: None, target, is_glob: false, span: self.span.clone() });
            }
        }
        if entries.is_empty() {
            return None;
        }
        let options = ToctreeOptions { max_depth: Some(1), titles_only: true, ..options };
        Some(Block::Toctree(Arc::new(Toctree { entries, options, span: self.span.clone() })))
    }
}

/// The title of a compound's page.
pub fn title(compound: &Element) -> String {
    if compound.kind() == "file" && !compound.file().is_empty() && !Path::new(compound.file()).has_root() {
        return compound.file().to_owned();
    }
    match compound.child("title").text().trim() {
        "" => tidy(compound.field("compoundname")),
        title => title.to_owned(),
    }
}
