//! Links to the members that a class has from its bases.

use std::fs;

use rustc_hash::FxHashSet;

use super::header_text::names_in_using_declarations;
use super::overview::label;
use super::xml::Element;
use super::{Api, Writer};
use crate::document::{Block, Inline};

struct Base<'a> {
    class: &'a Element,
    /// Whether all inheritance on the way up to it is public.
    is_public: bool,
}

impl Writer<'_> {
    pub(super) fn inherited_members(&mut self, class: &Element) -> Vec<Block> {
        let bases = bases(self.api, class);
        if bases.is_empty() {
            return Vec::new();
        }
        let header = self.api.source_of(class.file()).and_then(|file| fs::read_to_string(file).ok());
        let mut names_with_using = names_in_using_declarations(&header.unwrap_or_default(), class);
        // A name in a nearer class hides the same name further up.
        let mut nearer_names: FxHashSet<&str> = class.members().map(|member| member.field("name")).collect();

        let mut blocks = Vec::new();
        for Base { class: base, is_public } in bases {
            let mut links = Vec::new();
            for member in base.members().filter(|member| is_inheritable(member, base)) {
                let name = member.field("name");
                let has_using = names_with_using.remove(name);
                let is_visible = is_public && member.access() == "public" && !nearer_names.contains(name);
                if !has_using && !is_visible {
                    continue;
                }
                nearer_names.insert(name);
                if !links.is_empty() {
                    links.push(Inline::text(", "));
                }
                links.push(self.link(member.id(), label(member)));
            }
            if !links.is_empty() {
                let mut line = vec![Inline::text("From "), self.link(base.id(), label(base)), Inline::text(": ")];
                line.extend(links);
                blocks.push(Block::Paragraph(line));
            }
        }
        if !blocks.is_empty() {
            blocks.insert(0, self.section_heading("Inherited members", "inherited-members"));
        }
        blocks
    }
}

/// The bases of `class` and theirs, the nearest first.
fn bases<'a>(api: &'a Api, class: &'a Element) -> Vec<Base<'a>> {
    let mut seen = FxHashSet::from_iter([class.id()]);
    let mut bases = vec![Base { class, is_public: true }];
    let mut next = 0;
    while let Some(&Base { class: derived, is_public }) = bases.get(next) {
        for listed in derived.children("basecompoundref") {
            if let Some(base) = api.compound(listed.id())
                && seen.insert(base.id())
            {
                bases.push(Base { class: base, is_public: is_public && listed.access() == "public" });
            }
        }
        next += 1;
    }
    // The first is `class` itself.
    bases.split_off(1)
}

fn is_inheritable(member: &Element, base: &Element) -> bool {
    let without_arguments = base.field("compoundname").split('<').next().unwrap_or_default();
    let class_name = without_arguments.rsplit("::").next().unwrap_or_default();
    let is_constructor_or_destructor = member.field("name").trim_start_matches('~') == class_name;
    member.kind() != "friend" && !is_constructor_or_destructor
}
