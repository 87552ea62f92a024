//! Links to the members that a class has from its bases.

use std::fs;

use rustc_hash::FxHashSet;

use super::compound::label;
use super::xml::Element;
use super::{Api, Writer};
use crate::document::{Block, Inline};

struct Base<'a> {
    class: &'a Element,
    /// Whether every step up to it is public.
    is_public: bool,
}

impl Writer<'_> {
    pub(super) fn inherited(&mut self, class: &Element) -> Vec<Block> {
        let bases = bases(self.api, class);
        let mut brought_in = if bases.is_empty() { FxHashSet::default() } else { names_brought_in(self.api, class) };
        // A name in a nearer class hides the same name further up.
        let mut names: FxHashSet<&str> = class.members().map(|member| member.field("name")).collect();
        let mut blocks = Vec::new();
        for Base { class: base, is_public } in bases {
            let mut links = Vec::new();
            for member in base.members().filter(|member| is_inheritable(member, base)) {
                let name = member.field("name");
                let is_visible = is_public && member.attribute("prot") == "public" && !names.contains(name);
                if brought_in.remove(name) || is_visible {
                    names.insert(name);
                    links.push(self.link(member.id(), vec![label(member)]));
                }
            }
            if !links.is_empty() {
                let from =
                    [vec![Inline::text("From ")], self.link(base.id(), vec![label(base)]), vec![Inline::text(": ")]];
                blocks.push(Block::Paragraph([from.concat(), links.join(&Inline::text(", "))].concat()));
            }
        }
        if !blocks.is_empty() {
            blocks.insert(0, self.heading(2, vec![Inline::text("Inherited members")], "inherited-members"));
        }
        blocks
    }
}

/// Its bases and theirs, the nearest first.
fn bases<'a>(api: &'a Api, class: &'a Element) -> Vec<Base<'a>> {
    let mut seen = FxHashSet::from_iter([class.id()]);
    let mut bases = vec![Base { class, is_public: true }];
    let mut next = 0;
    while let Some(&Base { class: derived, is_public }) = bases.get(next) {
        for listed in derived.children("basecompoundref") {
            if let Some(base) = api.compound(listed.id())
                && seen.insert(base.id())
            {
                bases.push(Base { class: base, is_public: is_public && listed.attribute("prot") == "public" });
            }
        }
        next += 1;
    }
    bases.split_off(1)
}

fn is_inheritable(member: &Element, base: &Element) -> bool {
    let class_name = base.field("compoundname").split('<').next().unwrap_or_default().rsplit("::").next();
    let is_constructor_or_destructor = Some(member.field("name").trim_start_matches('~')) == class_name;
    member.kind() != "friend" && !is_constructor_or_destructor
}

/// The `f` of each public `using Base::f;`. The XML does not have them, so they are read from the header.
fn names_brought_in(api: &Api, class: &Element) -> FxHashSet<String> {
    let header = api.source_of(class.file()).and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let last_line = class.child("location").attribute("bodyend").parse().unwrap_or_default();
    let mut is_public = class.kind() != "class";
    let mut names = FxHashSet::default();
    for line in header.lines().take(last_line).skip(class.line()).map(str::trim) {
        if let Some(access) = ["public:", "protected:", "private:"].into_iter().find(|access| line.starts_with(access))
        {
            is_public = access == "public:";
        }
        let statement = line.strip_prefix("using ").and_then(|rest| rest.split_once(';'));
        if let Some((scope, name)) = statement.and_then(|(statement, _)| statement.rsplit_once("::"))
            && is_public
            && !scope.contains('=')
        {
            names.insert(name.trim().to_owned());
        }
    }
    names
}
