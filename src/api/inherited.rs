//! Links to the members that a class has from its bases.

use rustc_hash::FxHashSet;

use super::Writer;
use super::compound::label;
use super::xml::Element;
use crate::document::{Block, Inline};

impl Writer<'_> {
    pub(super) fn inherited(&mut self, class: &Element) -> Vec<Block> {
        // A name in a nearer class hides the same name further up.
        let mut names: FxHashSet<&str> = class.members().map(|member| member.field("name")).collect();
        let mut blocks = Vec::new();
        for base in self.bases(class) {
            let mut links = Vec::new();
            for member in base.members().filter(|member| is_inheritable(member, base)) {
                let is_brought_in = class.children("brought-in").any(|it| it.id() == member.id());
                if names.insert(member.field("name")) || is_brought_in {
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

impl<'a> Writer<'a> {
    /// Its public bases and theirs, the nearest first.
    fn bases(&self, class: &Element) -> Vec<&'a Element> {
        let direct = |derived: &Element| -> Vec<&'a Element> {
            let public = derived.children("basecompoundref").filter(|base| base.attribute("prot") == "public");
            public.filter_map(|base| self.api.compound(base.id())).collect()
        };
        let mut seen = FxHashSet::from_iter([class.id()]);
        let mut bases: Vec<&Element> = direct(class).into_iter().filter(|base| seen.insert(base.id())).collect();
        let mut next = 0;
        while let Some(base) = bases.get(next) {
            bases.extend(direct(base).into_iter().filter(|base| seen.insert(base.id())));
            next += 1;
        }
        bases
    }
}

fn is_inheritable(member: &Element, base: &Element) -> bool {
    let class_name = base.field("compoundname").split('<').next().unwrap_or_default().rsplit("::").next();
    let is_constructor_or_destructor = Some(member.field("name").trim_start_matches('~')) == class_name;
    member.attribute("prot") == "public" && member.kind() != "friend" && !is_constructor_or_destructor
}
