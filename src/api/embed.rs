//! The parts of the reference that Breathe's directives put into the user's pages.

use super::compound::Filter;
use super::member::{NestedTypes, objects};
use super::model::is_class;
use super::pages::title;
use super::signature::split_parameters;
use super::xml::Element;
use super::{Api, Writer};
use crate::diagnostic::nearest;
use crate::document::{Anchor, Block, Inline, PanelKind};
use crate::source::Span;

/// What follows `doxygen` in the name of each directive.
const KINDS: &str = "class concept define enum enumvalue file function group index interface namespace page struct \
                     typedef union variable";

/// One directive.
pub struct Embedding<'a> {
    pub directive: &'a str,
    pub name: &'a str,
    /// The value of each option that is given.
    pub option: &'a dyn Fn(&str) -> Option<&'a str>,
    pub span: Span,
    /// Of the reference's pages, if the site has them too.
    pub folder: Option<&'a str>,
    /// Gives out an id like the one asked for that the page does not have yet.
    pub claim: &'a mut dyn FnMut(&str) -> Anchor,
}

pub fn is_directive(name: &str) -> bool {
    kind_of(name).is_some()
}

fn kind_of(directive: &str) -> Option<&str> {
    let kind = directive.trim_start_matches("auto").strip_prefix("doxygen")?;
    KINDS.split_whitespace().any(|known| known == kind).then_some(kind)
}

impl Api {
    /// Fails with a message and a cure.
    pub fn embed<'a>(&'a self, embedding: Embedding<'a>) -> Result<Vec<Block>, (String, String)> {
        let Embedding { directive, name, option, span, folder, claim } = embedding;
        let kind = kind_of(directive).unwrap_or_default();
        let found = self.find(kind, name)?;
        let mut embedder =
            Embedder { writer: Writer { api: self, folder, span, claim, page: None }, option, shown: Vec::new() };
        Ok(found.into_iter().flat_map(|found| embedder.entry(found)).collect())
    }

    /// A function's name without parameters stands for all its overloads.
    fn find(&self, kind: &str, written: &str) -> Result<Vec<&Element>, (String, String)> {
        let is_kind = |it: &&Element| match kind {
            "class" | "struct" | "interface" => is_class(it),
            "index" => it.kind() == "file",
            "function" => matches!(it.kind(), "function" | "friend" | "slot" | "signal"),
            "enumvalue" => it.name == "enumvalue",
            _ => it.kind() == kind,
        };
        let members = self.members().flat_map(|member| [member].into_iter().chain(member.children("enumvalue")));
        let candidates: Vec<&Element> = self.compounds().chain(members).filter(is_kind).collect();
        if kind == "index" {
            return Ok(candidates);
        }
        let name_of = |it: &'_ Element| match it.kind() {
            "file" => it.file().to_owned(),
            "group" | "page" => it.field("compoundname").to_owned(),
            _ => self.name(it).replace('.', "::"),
        };
        let start = written.find("operator()").map_or(0, |at| at + "operator()".len());
        let (name, parameters) = written.split_at(written[start..].find('(').map_or(written.len(), |at| start + at));
        let (name, separator) = (squeezed(name), if kind == "file" { "/" } else { "::" });
        let named = |is_match: &dyn Fn(&str) -> bool| {
            candidates.iter().copied().filter(|it| is_match(&squeezed(&name_of(it)))).collect::<Vec<_>>()
        };
        let mut found = named(&|known| known == name);
        if found.is_empty() {
            let ends_with =
                |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with(separator));
            found = named(&|known| ends_with(known, &name) || (kind == "file" && ends_with(&name, known)));
        }
        let Some(first) = found.first().copied() else {
            let names: Vec<String> = candidates.iter().map(|it| name_of(it)).collect();
            let help = nearest(&name, names.iter().map(String::as_str))
                .map_or("correct the name, or add its header to Doxygen's input".into(), |near| {
                    format!("did you mean `{near}`?")
                });
            return Err((format!("Doxygen found no {kind} named `{written}`"), help));
        };
        if let Some(other) = found.iter().find(|other| name_of(other) != name_of(first)) {
            let help = format!("write `{}` or `{}`", name_of(first), name_of(other));
            return Err((format!("several are named `{written}`"), help));
        }
        let overloads: Vec<_> = found.iter().map(|it| format!("`{}`", it.field("argsstring"))).collect();
        found.retain(|function| has_parameters(function, parameters));
        if found.is_empty() {
            return Err((format!("no overload matches `{written}`"), format!("there are {}", overloads.join(", "))));
        }
        Ok(found)
    }
}

struct Embedder<'a> {
    writer: Writer<'a>,
    option: &'a dyn Fn(&str) -> Option<&'a str>,
    /// The compounds so far: a file lists a class that its namespace lists too.
    shown: Vec<&'a str>,
}

impl<'a> Embedder<'a> {
    fn entry(&mut self, entry: &'a Element) -> Vec<Block> {
        if entry.name != "compounddef" {
            return Vec::from_iter(objects(vec![self.writer.member(entry, None, &NestedTypes::default())]));
        }
        let option = self.option;
        let names: Vec<&str> =
            option("members").unwrap_or_default().split([',', ' ', '\n']).filter(|it| !it.is_empty()).collect();
        // As in Breathe, a class shows its members only on request.
        let has_members = !is_class(entry) || entry.kind() == "union" || option("members").is_some();
        let filter = |member: &Element| {
            let is_allowed = match member.attribute("prot") {
                "protected" => option("protected-members").is_some(),
                "private" => option("private-members").is_some(),
                _ => has_members && (names.is_empty() || names.contains(&member.field("name"))),
            };
            let is_named = !names.is_empty() || entry.kind() == "file" || option("undoc-members").is_some();
            is_allowed && (is_named || member.is_documented())
        };
        if option("content-only").is_some() || option("members-only").is_some() {
            return self.contents(entry, &filter);
        }
        self.compound(entry, &filter)
    }

    fn compound(&mut self, compound: &'a Element, filter: Filter) -> Vec<Block> {
        if self.shown.contains(&compound.id()) {
            return Vec::new();
        }
        self.shown.push(compound.id());
        if self.writer.api.name(compound).is_empty() {
            let heading = vec![self.writer.mark(compound.id()), Inline::Text(title(compound))];
            let heading = Block::panel(PanelKind::Rubric, heading, Vec::new());
            let heading = Block::group("embedded-title", vec![heading]);
            return [vec![heading], self.writer.introduction(compound), self.contents(compound, filter)].concat();
        }
        let mut definition = self.writer.declaration(compound);
        definition.body.extend(self.contents(compound, filter));
        Vec::from_iter(objects(vec![definition]))
    }

    fn contents(&mut self, compound: &'a Element, filter: Filter) -> Vec<Block> {
        if compound.kind() == "page" && (self.option)("content-only").is_some() {
            return self.writer.introduction(compound);
        }
        let api = self.writer.api;
        let groups = api.inner(compound, "innergroup").filter(|_| (self.option)("inner").is_some());
        let namespaces = api.inner(compound, "innernamespace").filter(|_| compound.kind() != "group");
        let shows_classes = !is_class(compound) || (self.option)("members") == Some("");
        let classes = ["innerconcept", "innerclass"].into_iter().flat_map(|child| api.inner(compound, child));
        // A namespace spreads over many files, and a file shows only its own part.
        let is_in_file = |it: &Element| compound.kind() != "file" || it.file() == compound.file();
        let mut blocks = Vec::new();
        for class in classes.filter(|_| shows_classes) {
            blocks.extend(self.compound(class, filter));
        }
        blocks.extend(self.writer.sections(compound, filter));
        for inner in namespaces.chain(groups) {
            blocks.extend(match compound.kind() {
                "file" => self.writer.sections(inner, &|member| filter(member) && is_in_file(member)),
                _ => self.compound(inner, filter),
            });
        }
        blocks
    }
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}

/// `written` is empty, or a list such as `(int, const char *name) const`.
fn has_parameters(function: &Element, written: &str) -> bool {
    let Some((_, written, after)) = split_parameters(written) else { return true };
    let written: Vec<String> =
        written.iter().map(|it| squeezed(it.split('=').next().unwrap_or(it))).filter(|it| it != "void").collect();
    let declared: Vec<&Element> = function.children("param").filter(|it| it.field("type") != "void").collect();
    let is_alike = |(written, declared): (&String, &&Element)| {
        let name = written.strip_prefix(&squeezed(&declared.child("type").text()));
        name.is_some_and(|name| {
            name.trim_end_matches(declared.field("array")).chars().all(|c| c.is_alphanumeric() || c == '_')
        })
    };
    written.len() == declared.len()
        && written.iter().zip(&declared).all(is_alike)
        && after.contains("const") == function.has("const")
}
