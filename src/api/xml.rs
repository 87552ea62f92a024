//! Doxygen's XML as a tree that owns its text, without the parts that no page shows.

use std::fs;
use std::path::Path;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Source;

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

/// What the project shows. Doxygen applies this to its HTML, but puts them all in the XML.
#[derive(Clone, Copy)]
pub struct Visibility {
    pub private: bool,
    pub undocumented_members: bool,
    pub undocumented_classes: bool,
}

impl Default for Visibility {
    fn default() -> Self {
        Self { private: false, undocumented_members: true, undocumented_classes: true }
    }
}

impl Element {
    pub fn read(file: &Path, visibility: Visibility) -> Result<Self, Diagnostic> {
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
        Ok(Self::of(document.root_element(), visibility, 0))
    }

    fn of(node: roxmltree::Node, visibility: Visibility, depth: usize) -> Self {
        let name = node.tag_name().name();
        let holds_text =
            !matches!(name, "doxygen" | "compounddef" | "sectiondef" | "memberdef" | "enumvalue" | "param");
        let content = node.children().filter_map(|child| {
            if !child.is_element() {
                return (holds_text && child.is_text()).then(|| Content::Text(child.text().unwrap_or_default().into()));
            }
            if depth == MAX_DEPTH {
                return Some(Content::Text(
                    child.descendants().filter(|it| it.is_text()).flat_map(|it| it.text()).collect(),
                ));
            }
            let element = (!UNUSED.contains(&child.tag_name().name())).then(|| Self::of(child, visibility, depth + 1));
            element.map(Content::Element)
        });
        let attributes =
            node.attributes().filter(|it| it.value() != "no").map(|it| (it.name().into(), it.value().into()));
        let mut element = Self {
            name: name.to_owned(),
            attributes: attributes.collect(),
            content: content.collect(),
            is_hidden: false,
        };
        element.is_hidden = !element.is_visible(visibility);
        element
    }

    fn is_visible(&self, visibility: Visibility) -> bool {
        let is_private = self.attribute("prot") == "private" && !visibility.private;
        match &*self.name {
            // A subclass may override a private virtual function, so its comment is for the reader.
            "memberdef" if is_private => {
                self.attribute("virt").trim_start_matches("pure-") == "virtual" && self.is_documented()
            }
            "memberdef" => (visibility.undocumented_members && self.kind() != "friend") || self.is_documented(),
            "compounddef" | "innerclass" if is_private => false,
            "compounddef" if matches!(self.kind(), "class" | "struct" | "union") => {
                visibility.undocumented_classes || self.is_documented()
            }
            _ => true,
        }
    }

    /// Whether the Doxyfile keeps this member or compound out of Doxygen's own HTML. The reference's pages
    /// leave it out too, with all that it defines, but Breathe's directives may still ask for it.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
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

    pub fn shown_elements(&self) -> impl Iterator<Item = &Self> {
        self.elements().filter(|element| !element.is_hidden())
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

    pub fn is_documented(&self) -> bool {
        self.descriptions().iter().any(|it| it.elements().next().is_some())
            || self.children("enumvalue").any(Self::is_documented)
    }

    /// Those of [`Self::all_members`] that are not hidden.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        self.all_members().filter(|member| !member.is_hidden())
    }

    /// Of a compound: the members that it defines or only lists.
    pub fn all_members(&self) -> impl Iterator<Item = &Self> {
        self.children("sectiondef").flat_map(Self::elements).filter(|it| it.name.starts_with("member"))
    }

    pub fn visit<'e>(&'e self, see: &mut impl FnMut(&'e Self)) {
        see(self);
        self.elements().for_each(|element| element.visit(see));
    }
}
