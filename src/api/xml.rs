//! Doxygen's XML as a tree that owns its text, without the parts that no page shows.
//!
//! In Doxygen's words, a *compound* is what gets a page of its own, such as a file, a group or a class. It holds
//! *sections*, and those hold its *members*: functions, variables, types and macros.

mod definitions;
mod external;
mod mend;
mod reader;
mod see;
mod unnamed;
mod visibility;

pub use external::TagFile;
pub use reader::text_of;
pub use visibility::Visibility;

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

/// Where a member is in its compound, as indexes into their `content`.
#[derive(Clone, Copy)]
pub struct MemberPosition {
    section: usize,
    member: usize,
}

/// What the Doxyfile says about how its XML is to be read.
#[derive(Default)]
pub struct ReadOptions {
    pub visibility: Visibility,
    pub tag_files: Vec<TagFile>,
    pub mapping: Option<PathMapping>,
}

/// Turns the paths in Doxygen's output into the project's own, after Doxygen has read a copy of the project.
pub struct PathMapping {
    pub copy: String,
    pub original: String,
}

impl PathMapping {
    pub fn apply(&self, text: &str) -> String {
        text.replace(&self.copy, &self.original)
    }
}

impl Content {
    pub fn as_element(&self) -> Option<&Element> {
        match self {
            Self::Element(element) => Some(element),
            Self::Text(_) => None,
        }
    }

    fn as_element_mut(&mut self) -> Option<&mut Element> {
        match self {
            Self::Element(element) => Some(element),
            Self::Text(_) => None,
        }
    }
}

/// The tree, as in any XML.
impl Element {
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Empty if the attribute is absent, or says `no`.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// Whether the attribute says `yes`.
    pub fn has_flag(&self, attribute: &str) -> bool {
        self.attribute(attribute) == "yes"
    }

    fn set_attribute(&mut self, name: &str, value: String) {
        self.attributes.retain(|(key, _)| key != name);
        self.attributes.push((name.to_owned(), value));
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.content.iter().filter_map(Content::as_element)
    }

    fn elements_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.content.iter_mut().filter_map(Content::as_element_mut)
    }

    pub fn into_elements(self) -> impl Iterator<Item = Self> {
        self.content.into_iter().filter_map(|content| match content {
            Content::Element(element) => Some(element),
            Content::Text(_) => None,
        })
    }

    pub fn children<'e>(&'e self, name: &'e str) -> impl Iterator<Item = &'e Self> {
        self.elements().filter(move |element| element.name == name)
    }

    /// The first child called `name`. An empty element stands in for one that is absent.
    pub fn child(&self, name: &str) -> &Self {
        static ABSENT: Element =
            Element { name: String::new(), attributes: Vec::new(), content: Vec::new(), is_hidden: false };
        self.elements().find(|element| element.name == name).unwrap_or(&ABSENT)
    }

    pub fn has_child(&self, name: &str) -> bool {
        self.elements().any(|element| element.name == name)
    }

    /// All the text in it, without the markup.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.push_text(&mut text);
        text
    }

    fn push_text(&self, text: &mut String) {
        for content in &self.content {
            match content {
                Content::Text(part) => text.push_str(part),
                Content::Element(element) if element.name == "sp" => text.push(' '),
                Content::Element(element) => element.push_text(text),
            }
        }
    }

    /// The text of the child called `name`. Empty if that child has markup.
    pub fn field(&self, name: &str) -> &str {
        if let [Content::Text(text)] = &self.child(name).content[..] { text.trim() } else { "" }
    }

    /// Calls `visitor` with this element and all below it.
    pub fn visit<'e>(&'e self, visitor: &mut impl FnMut(&'e Self)) {
        visitor(self);
        for element in self.elements() {
            element.visit(visitor);
        }
    }
}

/// What the elements and attributes mean to Doxygen.
impl Element {
    pub fn is_compound(&self) -> bool {
        self.name == "compounddef"
    }

    /// Whether it defines a member. A compound may also just list one that another defines.
    pub fn is_member_definition(&self) -> bool {
        self.name == "memberdef"
    }

    pub fn is_enumerator(&self) -> bool {
        self.name == "enumvalue"
    }

    pub fn kind(&self) -> &str {
        self.attribute("kind")
    }

    /// Whether a compound is a class, a struct, or what another language has for those.
    pub fn is_class(&self) -> bool {
        matches!(self.kind(), "class" | "struct" | "union" | "interface" | "exception" | "protocol" | "category")
    }

    /// Whether a compound's name is a part of its members' names.
    pub fn is_scope(&self) -> bool {
        self.is_class() || self.kind() == "namespace"
    }

    /// Whether a member has no name. Doxygen then leaves it out, or writes one such as `@12`.
    pub fn is_unnamed(&self) -> bool {
        let name = self.field("name");
        name.is_empty() || name.starts_with('@')
    }

    pub fn is_friend_class(&self) -> bool {
        self.kind() == "friend" && self.field("argsstring").is_empty()
    }

    pub fn is_virtual(&self) -> bool {
        matches!(self.attribute("virt"), "virtual" | "pure-virtual")
    }

    /// `public`, `protected` or `private`.
    pub fn access(&self) -> &str {
        self.attribute("prot")
    }

    /// Its own id, or that of what it refers to.
    pub fn id(&self) -> &str {
        match self.attribute("id") {
            "" => self.attribute("refid"),
            id => id,
        }
    }

    /// A compound's name. Doxygen calls an unnamed type `outer.field` or `outer::[struct].field`; this gives the first.
    pub fn plain_compound_name(&self) -> String {
        self.field("compoundname").replace("::[struct]", "").replace("::[union]", "")
    }

    /// Where a `ref` leads, if that is another project's site, which `TAGFILES` names.
    pub fn external_url(&self) -> Option<&str> {
        let url = self.attribute("url");
        if url.is_empty() { None } else { Some(url) }
    }

    /// The file that declares it, as Doxygen shortens its path.
    pub fn file(&self) -> &str {
        self.child("location").attribute("file")
    }

    /// The line that declares it, or 0.
    pub fn line(&self) -> usize {
        self.line_in_location("line").unwrap_or_default()
    }

    /// A line such as `bodyend`, if Doxygen knows it.
    pub fn line_in_location(&self, attribute: &str) -> Option<usize> {
        self.child("location").attribute(attribute).parse().ok()
    }

    /// The three parts of its comment.
    pub fn descriptions(&self) -> [&Self; 3] {
        ["briefdescription", "detaileddescription", "inbodydescription"].map(|name| self.child(name))
    }

    /// Whether its comment has `\deprecated`.
    pub fn has_deprecation_note(&self) -> bool {
        let paragraphs = self.descriptions().into_iter().flat_map(|description| description.children("para"));
        paragraphs.flat_map(|paragraph| paragraph.children("xrefsect")).any(Self::is_deprecation_note)
    }

    /// Whether an `xrefsect` comes from `\deprecated`, rather than from `\todo` or the like.
    pub fn is_deprecation_note(&self) -> bool {
        self.id().starts_with("deprecated")
    }

    pub fn is_documented(&self) -> bool {
        self.descriptions().iter().any(|description| description.elements().next().is_some())
            || self.children("enumvalue").any(Self::is_documented)
    }

    /// Whether the Doxyfile keeps this member or compound out of Doxygen's own HTML. The reference's pages
    /// leave it out too, and the members whose only page it would be, but Breathe's directives may still ask for it.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// Whether not even a directive shows it. Breathe shows a documented static member although it is hidden.
    fn is_left_out(&self) -> bool {
        self.is_hidden && !(self.has_flag("static") && self.access() == "public" && self.is_documented())
    }

    /// The children of a section that are not left out.
    pub fn shown_elements(&self) -> impl Iterator<Item = &Self> {
        self.elements().filter(|element| !element.is_left_out())
    }

    /// The members that a compound defines or only lists.
    pub fn all_members(&self) -> impl Iterator<Item = &Self> {
        self.children("sectiondef").flat_map(Self::elements).filter(|element| element.name.starts_with("member"))
    }

    /// Those of [`Self::all_members`] that are not left out.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        self.all_members().filter(|member| !member.is_left_out())
    }

    /// Those of [`Self::members`] that the compound defines.
    pub fn defined_members(&self) -> Vec<(MemberPosition, &Self)> {
        let mut members = Vec::new();
        for (section_index, section) in self.content.iter().enumerate() {
            let Content::Element(section) = section else { continue };
            for (member_index, member) in section.content.iter().enumerate() {
                if let Content::Element(member) = member
                    && member.is_member_definition()
                    && !member.is_left_out()
                {
                    members.push((MemberPosition { section: section_index, member: member_index }, member));
                }
            }
        }
        members
    }

    pub fn member_at(&self, position: MemberPosition) -> Option<&Self> {
        let section = self.content.get(position.section)?.as_element()?;
        section.content.get(position.member)?.as_element()
    }

    fn member_at_mut(&mut self, position: MemberPosition) -> Option<&mut Self> {
        let section = self.content.get_mut(position.section)?.as_element_mut()?;
        section.content.get_mut(position.member)?.as_element_mut()
    }
}
