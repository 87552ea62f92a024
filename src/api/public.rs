//! The symbols that a project's headers offer, whether or not a page shows them.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::places::parse_name;
use super::spacing::tidy;
use super::xml::Element;
use super::{Api, declaration, header_text};
use crate::config::{ApiSettings, Config};
use crate::source::{Files, SharedSources, Source, Span};
use crate::symbol::{Declaration, Domain, Kind, Name};

pub struct PublicSymbol {
    pub name: Name,
    pub domain: Domain,
    pub kind: Kind,
    pub file: PathBuf,
    pub line: usize,
    /// Declares its own name alone, without a scope.
    pub declaration: Declaration,
    /// Its whole value without spaces, even if the declaration leaves that out for its length.
    pub value: String,
    /// The text of its comment, or empty.
    pub comment: String,
    /// Whether it needs no comment of its own, as a deleted function does not.
    pub explains_itself: bool,
    pub is_deprecated: bool,
}

impl PublicSymbol {
    pub fn full_name(&self) -> String {
        self.name.written(self.domain)
    }

    /// The span of its name in the header, or failing that of its line.
    pub fn span(&self, files: &Files) -> Span {
        let header = files.read(&self.file).unwrap_or_else(|_| Source::new(&self.file, ""));
        let (_, line) = header.line_at(header.offset_after_lines(self.line.saturating_sub(1)));
        let own_name = self.name.last().key();
        match header_text::position_of_word(&header.text[line.clone()], &own_name) {
            Some(at) => header.span(line.start + at..line.start + at + own_name.len()),
            None => header.span(line),
        }
    }

    pub fn is_documented(&self) -> bool {
        !self.comment.is_empty() || self.explains_itself
    }
}

impl Api {
    /// In the order of their headers and lines.
    pub fn public_symbols(&self, config: &Config) -> Vec<PublicSymbol> {
        let files = config.files().sharing(&SharedSources::default());
        let mut collector = Collector { api: self, config, files, seen_ids: FxHashSet::default(), symbols: Vec::new() };
        for compound in self.compounds.iter().chain(&self.hidden_classes) {
            collector.add_compound(compound);
        }
        let mut symbols = collector.symbols;
        symbols.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        symbols
    }
}

struct Collector<'a> {
    api: &'a Api,
    config: &'a Config,
    files: Files,
    /// Older releases of Doxygen repeat a member in each compound that lists it.
    seen_ids: FxHashSet<&'a str>,
    symbols: Vec<PublicSymbol>,
}

impl<'a> Collector<'a> {
    fn add_compound(&mut self, compound: &'a Element) {
        let name = compound.plain_compound_name();
        if compound.access() == "private" || name.contains("anonymous_namespace") {
            return;
        }
        // The dots of a parameter pack aside, only unnamed types have these characters.
        let is_unnamed = name.contains('@') || name.replace("...", "").contains('.');
        if (compound.is_class() && !is_unnamed) || compound.kind() == "concept" {
            self.add(compound, compound, declaration::kind_of(compound, false), &name);
        }
        let scope = if compound.is_scope() { name.as_str() } else { "" };
        for member in compound.all_members() {
            if is_public(member) && self.seen_ids.insert(member.id()) {
                self.add_member(member, compound, scope);
            }
        }
    }

    fn add_member(&mut self, member: &Element, compound: &Element, scope: &str) {
        let name = if !scope.is_empty() {
            format!("{scope}::{}", member.field("name"))
        } else if !member.field("qualifiedname").is_empty() {
            member.field("qualifiedname").to_owned()
        } else {
            member.field("name").to_owned()
        };
        if !member.is_unnamed() {
            self.add(member, member, declaration::kind_of(member, compound.is_class()), &name);
        }
        // Code names an enumerator without its enumeration, unless that is scoped.
        let enumerator_scope = match name.rsplit_once("::") {
            _ if member.has_flag("strong") => &name,
            Some((outer, _)) => outer,
            None => "",
        };
        for enumerator in member.children("enumvalue") {
            let name = format!("{enumerator_scope}::{}", enumerator.field("name"));
            self.add(enumerator, member, Kind::Enumerator, name.trim_start_matches(':'));
        }
    }

    /// `located` is the element that has a place in a file: `element` itself, or the enumeration of an enumerator.
    fn add(&mut self, element: &Element, located: &Element, kind: Kind, full_name: &str) {
        let Some((file, mut line)) = self.place_in_header(located) else { return };
        let mut name = parse_name(&tidy(full_name), Domain::Cpp);
        name.parts.retain(|part| !part.is_anonymous() && !part.text.starts_with("__unnamed"));
        let own_name = name.last().written(Domain::Cpp);

        let mut is_deprecated = element.has_deprecation_note();
        if let Ok(header) = self.files.read(&file) {
            // The XML gives an enumerator no line of its own, and often lacks attributes and macros.
            if kind == Kind::Enumerator {
                line = header_text::line_with_word(&header.text, line, &own_name).unwrap_or(line);
            }
            is_deprecated = is_deprecated || header_text::is_marked_deprecated(&header.text, line, kind, &own_name);
        }
        let is_cpp = match self.api.place(element.id()) {
            Some(place) => place.is_cpp,
            None => file.extension().is_none_or(|extension| extension != "h"),
        };
        let text = declaration::text_of(element, &own_name, &ApiSettings::default());
        let comment: String = element.descriptions().into_iter().map(Element::text).collect();
        self.symbols.push(PublicSymbol {
            name,
            domain: if is_cpp { Domain::Cpp } else { Domain::C },
            kind,
            file,
            line,
            declaration: declaration::parse(&text, kind, &self.config.settings),
            value: element.child("initializer").text().split_whitespace().collect(),
            comment: comment.split_whitespace().collect::<Vec<_>>().join(" "),
            explains_itself: text.ends_with("= delete") || text.ends_with("= default") || text.contains(" override"),
            is_deprecated,
        });
    }

    /// The header and the line that declare `element`, or else define it. `None` if it is in no header.
    fn place_in_header(&self, element: &Element) -> Option<(PathBuf, usize)> {
        for (file_attribute, line_attribute) in [("declfile", "declline"), ("file", "line")] {
            let file = element.child("location").attribute(file_attribute);
            if file.is_empty() || !header_text::is_header(file, &self.config.settings.api) {
                continue;
            }
            let path = self.api.source_of(file).cloned().unwrap_or_else(|| self.config.project_root.join(file));
            return Some((path, element.line_in_location(line_attribute).unwrap_or(1)));
        }
        None
    }
}

fn is_public(member: &Element) -> bool {
    member.is_member_definition()
        && member.access() != "private"
        && !member.is_friend_class()
        && !is_include_guard(member)
}

/// Doxygen leaves out only those that it recognizes by their `#ifndef`.
fn is_include_guard(member: &Element) -> bool {
    let name = member.field("name").trim_end_matches('_');
    member.kind() == "define"
        && !member.has_child("initializer")
        && ["_H", "_HH", "_HPP", "_HXX", "_INCLUDED"].iter().any(|end| name.ends_with(end))
}
