//! Doxygen's XML as a tree that owns its text, without the parts that no page shows.

mod definitions;
mod external;
mod see;
mod unnamed;
mod visibility;

use std::fs;
use std::path::Path;

pub use external::TagFile;
pub use visibility::Visibility;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Source, path};

/// Markup that is nested deeper is kept as its text.
const MAX_DEPTH: usize = 100;
const UNUSED: [&str; 9] = [
    "incdepgraph",
    "invincdepgraph",
    "inheritancegraph",
    "collaborationgraph",
    "listofallmembers",
    "includedby",
    "references",
    "referencedby",
    "tableofcontents",
];

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub content: Vec<Content>,
    is_hidden: bool,
}

pub enum Content {
    Text(String),
    Element(Element),
}

/// The index of a member's section in its compound, and its own in that section.
pub type MemberPosition = (usize, usize);

/// What the Doxyfile says about how its XML is to be read.
#[derive(Default)]
pub struct ReadOptions {
    pub visibility: Visibility,
    pub tag_files: Vec<TagFile>,
    pub mapping: Option<PathMapping>,
}

/// Doxygen has read a copy of the project, and its output names the files of that.
pub struct PathMapping {
    pub copy: String,
    pub original: String,
}

impl PathMapping {
    pub fn apply(&self, text: &str) -> String {
        text.replace(&self.copy, &self.original)
    }
}

impl Element {
    pub fn read(file: &Path, options: &ReadOptions) -> Result<Self, Diagnostic> {
        let failure = |span, reason: String| {
            let help = "Doxygen wrote it; look for unbalanced markup in the comment that it comes from, or try another release";
            Diagnostic::new(Code::StepFailed, span, format!("cannot read Doxygen's XML: {reason}"), help)
        };
        let bytes = fs::read(file).map_err(|error| failure(Source::new(file, "").first_line(), error.to_string()))?;
        // Doxygen passes on the bytes of a header that is not UTF-8.
        let text = String::from_utf8_lossy(&bytes);
        let document = roxmltree::Document::parse(&text).map_err(|error| {
            let start = text.split_inclusive('\n').take(error.pos().row.saturating_sub(1) as usize).map(str::len).sum();
            failure(Source::new(file, &*text).span(start..start + 1), error.to_string())
        })?;
        Ok(Self::of(document.root_element(), file, options, 0))
    }

    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    fn of(node: roxmltree::Node, file: &Path, options: &ReadOptions, depth: usize) -> Self {
        let mut element = Self::named(node.tag_name().name());
        let attributes = node.attributes().filter(|attribute| attribute.value() != "no");
        element.attributes = attributes.map(|attribute| (attribute.name().into(), attribute.value().into())).collect();
        let holds_text =
            !matches!(&*element.name, "doxygen" | "compounddef" | "sectiondef" | "memberdef" | "enumvalue" | "param");
        for child in node.children() {
            if child.is_text() && holds_text {
                element.content.push(Content::Text(child.text().unwrap_or_default().into()));
            } else if child.is_element() && depth == MAX_DEPTH {
                let texts = child.descendants().filter(|it| it.is_text()).flat_map(|it| it.text());
                element.content.push(Content::Text(texts.collect()));
            } else if child.is_element() && !UNUSED.contains(&child.tag_name().name()) {
                element.content.push(Content::Element(Self::of(child, file, options, depth + 1)));
            }
        }
        element.complete(file, options);
        element
    }

    /// Adds what the XML leaves out, and mends what it has wrong.
    fn complete(&mut self, file: &Path, options: &ReadOptions) {
        match &*self.name {
            "para" if self.child("simplesect").is_present() => see::mend_paragraph(self),
            "memberdef" | "enumvalue" => {
                see::mend_brief(self);
                self.mend_kind();
            }
            "location" if let Some(mapping) = &options.mapping => {
                self.attributes.iter_mut().for_each(|(_, value)| *value = mapping.apply(value));
            }
            "compounddef" => {
                see::mend_brief(self);
                definitions::join(self);
                unnamed::remove_foreign_fields(self);
                options.visibility.mark(self);
            }
            "ref" if !self.attribute("external").is_empty() => {
                let url = external::url_of(self, &options.tag_files);
                self.attributes.extend(url.map(|url| ("url".to_owned(), url)));
            }
            "dotfile" | "mscfile" | "plantumlfile" | "mermaidfile" => {
                // Doxygen copies the file to the top of the XML folder, also with `CREATE_SUBDIRS`.
                let name = path::file_name(self.attribute("name"));
                let top = file.ancestors().skip(1).find(|folder| folder.join("index.xml").is_file());
                let source = top.and_then(|top| fs::read_to_string(top.join(name)).ok());
                self.attributes.extend(source.map(|source| ("source".to_owned(), source)));
            }
            _ => {}
        }
    }

    /// Doxygen takes a function that returns a pointer to a function for a variable.
    fn mend_kind(&mut self) {
        if self.kind() == "variable"
            && self.field("argsstring").starts_with('(')
            && self.child("type").text().contains("(*)(")
            && let Some((_, kind)) = self.attributes.iter_mut().find(|(name, _)| name == "kind")
        {
            *kind = "function".to_owned();
        }
    }

    /// Where a `ref` leads, if that is another project's site, which `TAGFILES` names.
    pub fn external_url(&self) -> Option<&str> {
        let url = self.attribute("url");
        if url.is_empty() { None } else { Some(url) }
    }

    /// Whether the Doxyfile keeps this member or compound out of Doxygen's own HTML. The reference's pages
    /// leave it out too, and the members whose only page it would be, but Breathe's directives may still ask for it.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// Hidden, and not a static member that Breathe's directives show as a matter of course.
    fn is_left_out(&self) -> bool {
        self.is_hidden && !(self.has("static") && self.attribute("prot") == "public" && self.is_documented())
    }

    /// Empty if it is absent, or `no`.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attribute(attribute) == "yes"
    }

    pub fn kind(&self) -> &str {
        self.attribute("kind")
    }

    /// Its own, or that of what it refers to.
    pub fn id(&self) -> &str {
        Some(self.attribute("id")).filter(|id| !id.is_empty()).unwrap_or_else(|| self.attribute("refid"))
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.content.iter().filter_map(|content| if let Content::Element(it) = content { Some(it) } else { None })
    }

    fn elements_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.content.iter_mut().filter_map(|content| if let Content::Element(it) = content { Some(it) } else { None })
    }

    pub fn shown_elements(&self) -> impl Iterator<Item = &Self> {
        self.elements().filter(|element| !element.is_left_out())
    }

    pub fn into_elements(self) -> impl Iterator<Item = Self> {
        self.content.into_iter().filter_map(|content| if let Content::Element(it) = content { Some(it) } else { None })
    }

    pub fn children<'e>(&'e self, name: &'e str) -> impl Iterator<Item = &'e Self> {
        self.elements().filter(move |element| element.name == name)
    }

    /// An empty element stands in for one that is absent.
    pub fn child(&self, name: &str) -> &Self {
        static ABSENT: Element =
            Element { name: String::new(), attributes: Vec::new(), content: Vec::new(), is_hidden: false };
        self.elements().find(|element| element.name == name).unwrap_or(&ABSENT)
    }

    pub fn is_present(&self) -> bool {
        !self.name.is_empty()
    }

    /// Without its markup.
    pub fn text(&self) -> String {
        let parts = self.content.iter().map(|content| match content {
            Content::Text(text) => text.clone(),
            Content::Element(element) if element.name == "sp" => " ".to_owned(),
            Content::Element(element) => element.text(),
        });
        parts.collect()
    }

    /// The text of a child that has no markup.
    pub fn field(&self, name: &str) -> &str {
        if let [Content::Text(text)] = &self.child(name).content[..] { text.trim() } else { "" }
    }

    /// The one that declares it, as Doxygen shortens its path.
    pub fn file(&self) -> &str {
        self.child("location").attribute("file")
    }

    pub fn descriptions(&self) -> [&Self; 3] {
        ["briefdescription", "detaileddescription", "inbodydescription"].map(|name| self.child(name))
    }

    /// Whether its comment has `\deprecated`.
    pub fn has_deprecation_note(&self) -> bool {
        let paragraphs = self.descriptions().into_iter().flat_map(|description| description.children("para"));
        paragraphs.flat_map(|it| it.children("xrefsect")).any(|note| note.id().starts_with("deprecated"))
    }

    pub fn is_documented(&self) -> bool {
        self.descriptions().iter().any(|it| it.elements().next().is_some())
            || self.children("enumvalue").any(Self::is_documented)
    }

    /// Those of [`Self::all_members`] that are not left out.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        self.all_members().filter(|member| !member.is_left_out())
    }

    /// Of a compound: the members that it defines or only lists.
    pub fn all_members(&self) -> impl Iterator<Item = &Self> {
        self.children("sectiondef").flat_map(Self::elements).filter(|it| it.name.starts_with("member"))
    }

    /// Those of [`Self::members`] that it defines.
    pub fn defined_members(&self) -> Vec<(MemberPosition, &Self)> {
        let mut members = Vec::new();
        for (section_index, section) in self.content.iter().enumerate() {
            let Content::Element(section) = section else { continue };
            for (index, member) in section.content.iter().enumerate() {
                if let Content::Element(member) = member
                    && member.name == "memberdef"
                    && !member.is_left_out()
                {
                    members.push(((section_index, index), member));
                }
            }
        }
        members
    }

    pub fn member_at(&self, (section, member): MemberPosition) -> Option<&Self> {
        let Content::Element(section) = self.content.get(section)? else { return None };
        let Content::Element(member) = section.content.get(member)? else { return None };
        Some(member)
    }

    /// The line that declares it.
    pub fn line(&self) -> usize {
        self.child("location").attribute("line").parse().unwrap_or_default()
    }

    pub fn visit<'e>(&'e self, see: &mut impl FnMut(&'e Self)) {
        see(self);
        self.elements().for_each(|element| element.visit(see));
    }
}
