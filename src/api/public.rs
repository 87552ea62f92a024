//! The symbols that a project's headers offer, whether or not a page shows them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::model::{is_class, is_unnamed, tidy};
use super::symbols::{kind_of, parse};
use super::xml::Element;
use super::{Api, declaration};
use crate::config::{ApiSettings, Config};
use crate::source::{Files, SharedSources, Source, Span};
use crate::symbol::{Declaration, Domain, Kind, Name, grammar};

pub struct PublicSymbol {
    pub name: Name,
    pub domain: Domain,
    pub kind: Kind,
    pub file: PathBuf,
    pub line: usize,
    /// With its own name alone, and no scope.
    pub declaration: Declaration,
    /// All of it, also where the declaration leaves it out for its length.
    pub value: String,
    /// Its text. Empty if it has none.
    pub comment: String,
    /// Whether it needs no comment of its own, as a deleted function does not.
    pub explains_itself: bool,
    pub is_deprecated: bool,
}

impl PublicSymbol {
    pub fn full_name(&self) -> String {
        self.name.written(self.domain)
    }

    /// Of its name in the header, or failing that of its line.
    pub fn span(&self, files: &Files) -> Span {
        let header = files.read(&self.file).unwrap_or_else(|_| Source::new(&self.file, ""));
        let start: usize = header.text.split_inclusive('\n').take(self.line.saturating_sub(1)).map(str::len).sum();
        let line = header.line_at(start).1;
        let own_name = self.name.last().key();
        match position_of_word(&header.text[line.clone()], &own_name) {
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
        let mut collector = Collector { api: self, config, files, seen: FxHashSet::default(), symbols: Vec::new() };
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
    /// Ids. Older releases of Doxygen repeat a member in each compound that lists it.
    seen: FxHashSet<&'a str>,
    symbols: Vec<PublicSymbol>,
}

impl<'a> Collector<'a> {
    fn add_compound(&mut self, compound: &'a Element) {
        let name = compound.field("compoundname").replace("::[struct]", "").replace("::[union]", "");
        if compound.attribute("prot") == "private" || name.contains("anonymous_namespace") {
            return;
        }
        let is_named_type = !name.contains('@') && !name.replace("...", "").contains('.');
        if (is_class(compound) && is_named_type) || compound.kind() == "concept" {
            self.add(compound, compound, &name, false);
        }
        let scope = if is_class(compound) || compound.kind() == "namespace" { name.as_str() } else { "" };
        for member in compound.all_members().filter(|member| is_public(member)) {
            if !self.seen.insert(member.id()) {
                continue;
            }
            let name = match (scope, member.field("qualifiedname")) {
                ("", qualified) if !qualified.is_empty() => qualified.to_owned(),
                ("", _) => member.field("name").to_owned(),
                _ => format!("{scope}::{}", member.field("name")),
            };
            if !is_unnamed(member) {
                self.add(member, member, &name, is_class(compound));
            }
            // Code names an enumerator without its enumeration, unless that is scoped.
            let outer =
                if member.has("strong") { &name } else { name.rsplit_once("::").map_or("", |(outer, _)| outer) };
            for value in member.children("enumvalue") {
                self.add(value, member, format!("{outer}::{}", value.field("name")).trim_start_matches(':'), false);
            }
        }
    }

    /// `located` is the element that has a place in a file: the enumeration of an enumerator.
    fn add(&mut self, element: &Element, located: &Element, full_name: &str, is_in_class: bool) {
        let settings = &self.config.settings;
        let location = located.child("location");
        let is_header = |file: &&str| !settings.api.implementation_suffixes.iter().any(|end| file.ends_with(end));
        let places = [("declfile", "declline"), ("file", "line")].map(|(file, line)| (location.attribute(file), line));
        let Some((file, line)) = places.into_iter().find(|(file, _)| !file.is_empty() && is_header(file)) else {
            return;
        };
        let file = self.api.source_of(file).cloned().unwrap_or_else(|| self.config.project_root.join(file));
        let mut line = location.attribute(line).parse().unwrap_or(1);

        let full_name = tidy(full_name);
        let mut name = grammar::parse_name(&full_name, Domain::Cpp).unwrap_or_else(|_| Name::split(&full_name));
        name.parts.retain(|part| !part.is_anonymous() && !part.text.starts_with("__unnamed"));
        let (kind, own_name) = (kind_of(element, is_in_class), name.last().written(Domain::Cpp));
        let text = match &*element.name {
            "compounddef" => declaration::of_compound(element, &own_name),
            _ => declaration::of_member(element, &own_name, &ApiSettings::default()),
        };
        if kind == Kind::Enumerator {
            line = self.line_with(&file, line, &own_name);
        }
        let comment: String = element.descriptions().iter().map(|description| description.text()).collect();
        let is_c = self.api.place(element.id()).map_or(file.extension().is_some_and(|it| it == "h"), |it| !it.is_cpp);
        self.symbols.push(PublicSymbol {
            domain: if is_c { Domain::C } else { Domain::Cpp },
            kind,
            declaration: parse(&text, kind, settings),
            value: element.child("initializer").text().split_whitespace().collect(),
            comment: comment.split_whitespace().collect::<Vec<_>>().join(" "),
            explains_itself: text.ends_with("= delete") || text.ends_with("= default") || text.contains(" override"),
            is_deprecated: element.has_deprecation_note() || self.is_marked_deprecated(&file, line, kind, &own_name),
            name,
            file,
            line,
        });
    }

    /// The XML gives an enumerator no line of its own.
    fn line_with(&self, file: &Path, first: usize, word: &str) -> usize {
        let Ok(header) = self.files.read(file) else { return first };
        let mut lines = header.text.lines().skip(first.saturating_sub(1));
        let has_word = |line: &str| !is_comment(line) && position_of_word(line, word).is_some();
        first + lines.position(has_word).unwrap_or(0)
    }

    /// By an attribute or a macro, which the XML often lacks.
    fn is_marked_deprecated(&self, file: &Path, line: usize, kind: Kind, own_name: &str) -> bool {
        /// How many lines of a declaration are looked at, before and after that of its name.
        const REACH: usize = 8;
        let Ok(header) = self.files.read(file) else { return false };
        let first = line.saturating_sub(REACH + 1);
        let lines: Vec<&str> = header.text.lines().skip(first).take(2 * REACH + 1).map(code_of).collect();
        let (before, rest) = lines.split_at((line.saturating_sub(1) - first).min(lines.len()));
        let is_complete =
            |line: &&str| line.is_empty() || line.ends_with([';', '{', '}', ',', ':']) || line.starts_with('#');
        let length = match kind {
            Kind::Macro => return false,
            Kind::Function => rest.iter().position(|line| line.ends_with([';', '{', '}'])).map_or(1, |last| last + 1),
            _ => 1,
        };
        let mut declaration = before.iter().rev().take_while(|line| !is_complete(line)).chain(rest.iter().take(length));
        declaration.any(|line| line.replace(own_name, "").to_lowercase().contains("deprecated"))
    }
}

fn position_of_word(text: &str, word: &str) -> Option<usize> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = text.match_indices(word).map(|(at, _)| at);
    starts.find(|at| !text[..*at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word))
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['*', '/'])
}

/// Without its comment.
fn code_of(line: &str) -> &str {
    if is_comment(line) {
        return "";
    }
    line[..[line.find("//"), line.find("/*")].into_iter().flatten().min().unwrap_or(line.len())].trim()
}

fn is_public(member: &Element) -> bool {
    let is_friend_class = member.kind() == "friend" && member.field("argsstring").is_empty();
    member.name == "memberdef" && member.attribute("prot") != "private" && !is_friend_class && !is_include_guard(member)
}

/// Doxygen leaves out only those that it recognizes by their `#ifndef`.
fn is_include_guard(member: &Element) -> bool {
    let name = member.field("name").trim_end_matches('_');
    member.kind() == "define"
        && !member.child("initializer").is_present()
        && ["_H", "_HH", "_HPP", "_HXX", "_INCLUDED"].iter().any(|end| name.ends_with(end))
}
