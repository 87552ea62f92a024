//! The entry of one function, type, field or macro, and its row in an overview.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use super::model::{doxygen_anchor, is_class, is_unnamed, readable_anchor};
use super::signature::Signature;
use super::text::Fields;
use super::xml::Element;
use crate::document::{Block, Cell, Definition, DefinitionKind, Inline, Node, Table, Target, TargetKind, walk};

/// The unnamed types of a class's fields, by the field's id.
pub type NestedTypes<'a> = FxHashMap<&'a str, &'a Element>;

impl Writer<'_> {
    /// `owner` is the compound that it is shown as a part of, if any.
    pub(super) fn member(&mut self, member: &Element, owner: Option<&Element>, nested: &NestedTypes) -> Definition {
        let is_field = owner.is_some_and(is_class) || self.api.name(member).contains('.');
        let kind = match member.kind() {
            _ if member.name == "enumvalue" => "enumerator",
            "define" => "macro",
            "typedef" => "type",
            "enum" => "enum",
            "variable" | "property" if is_field => "member",
            "variable" | "property" => "var",
            _ => "function",
        };
        let nested = nested.get(member.id());
        let mut term = self.targets(member, kind);
        term.extend(nested.map(|nested| self.mark(nested.id())));
        term.push(self.signature(Signature::of_member(member)));

        let mut fields = Fields::default();
        let mut body = self.description(member, &mut fields, false);
        if let Some(nested) = nested.filter(|_| body.is_empty()) {
            body = self.description(nested, &mut fields, false);
        }
        self.add_relatives(&mut fields, "Overrides", member, "reimplements");
        self.add_relatives(&mut fields, "Overridden by", member, "reimplementedby");
        if owner.is_some_and(|owner| matches!(owner.kind(), "group" | "namespace")) && self.page.is_some() {
            self.add_header(&mut fields, member);
        }
        let inner = nested.map(|nested| self.api.nested_types(nested)).unwrap_or_default();
        let parts = member.children("enumvalue").chain(nested.iter().flat_map(|nested| nested.members()));
        body.extend(objects(parts.map(|part| self.member(part, nested.copied(), &inner)).collect()));
        body.extend(fields.into_block());
        Definition { terms: vec![term], body }
    }

    /// The symbol with its readable anchor, then the anchor that old links use.
    pub(super) fn targets(&mut self, symbol: &Element, kind: &str) -> Vec<Inline> {
        let Some(place) = self.api.place(symbol.id()) else { return Vec::new() };
        let anchor = (self.claim)(&match self.page {
            Some(_) if !place.anchor.is_empty() => place.anchor.clone(),
            Some(_) => format!("{kind}-{}", readable_anchor(&place.name)),
            None => format!("{}{}", if place.is_cpp { "" } else { "c." }, readable_anchor(&place.name)),
        });
        // A friend class is documented elsewhere.
        let is_other = symbol.kind() == "friend" && symbol.field("argsstring").is_empty();
        let target_kind = if place.name.is_empty() || is_other { TargetKind::Local } else { TargetKind::Symbol };
        let target = Target {
            object_type: format!("{}:{kind}", if place.is_cpp { "cpp" } else { "c" }),
            ..Target::new(target_kind, &place.name, anchor, self.span.clone())
        };
        vec![Inline::Target(Box::new(target)), self.mark(symbol.id())]
    }

    /// Links to what `symbol` names in its children called `child`.
    pub(super) fn add_relatives(&self, fields: &mut Fields, label: &'static str, symbol: &Element, child: &str) {
        let shown = symbol.children(child).filter(|relative| !self.api.name(relative).is_empty());
        fields.add_list(label, shown.map(|it| self.link(it.id(), vec![Inline::Code(self.api.name(it).to_owned())])));
    }

    pub(super) fn add_header(&self, fields: &mut Fields, symbol: &Element) {
        let file = self.api.file_at(symbol.file());
        fields.add_list("Header", file.map(|file| self.link(file.id(), vec![Inline::Code(super::pages::title(file))])));
    }

    /// A table of names and briefs.
    pub(super) fn overview(&mut self, entries: &[&Element], name: impl Fn(&Element) -> Inline) -> Option<Block> {
        let (mut rows, mut marked) = (Vec::new(), FxHashSet::default());
        let page = self.page.filter(|page| self.api.compound(page).is_some());
        for entry in entries.iter().filter(|entry| entry.name != "memberdef" || !is_unnamed(entry)) {
            // Doxygen can show a simple struct within the page of its group or file, so old links lead here.
            let parts = page.map(|page| (page, self.api.simple_struct_parts(entry))).into_iter();
            let ids = parts.flat_map(|(page, ids)| ids.into_iter().map(move |id| (doxygen_anchor(page, id), id)));
            let marks: Vec<_> = ids.filter(|(anchor, _)| marked.insert(*anchor)).map(|(_, id)| self.mark(id)).collect();
            let name = [marks, self.link(entry.id(), vec![name(entry)])].concat();
            rows.push(vec![Cell::new(vec![Block::Plain(name)]), Cell::new(self.brief(entry))]);
        }
        if rows.iter().all(|row| row[1].body.is_empty()) {
            rows.iter_mut().for_each(|row| row.truncate(1));
        }
        (!rows.is_empty())
            .then(|| Block::group("overview", vec![Block::Table(Box::new(Table { rows, ..Table::default() }))]))
    }

    /// The first sentence, if that defines no anchor, which belongs to the entry itself.
    fn brief(&self, entry: &Element) -> Vec<Block> {
        let mut scratch = Writer { claim: &mut str::to_owned, span: self.span.clone(), ..*self };
        let first = entry.descriptions().into_iter().find_map(|it| it.children("para").next());
        let mut blocks = first.map(|paragraph| scratch.blocks(paragraph)).unwrap_or_default();
        blocks.truncate(1);
        let mut has_anchor = false;
        walk(&blocks, &mut |node| has_anchor |= matches!(node, Node::Inline(Inline::Target(_))));
        let ([Block::Paragraph(line)], false) = (&mut blocks[..], has_anchor) else { return Vec::new() };
        let ends_sentence = |inline: &Inline| if let Inline::Text(text) = inline { sentence_end(text) } else { None };
        if let Some((index, end)) = line.iter().enumerate().find_map(|(index, it)| Some((index, ends_sentence(it)?))) {
            line.truncate(index + 1);
            if let Inline::Text(text) = &mut line[index] {
                text.truncate(end);
            }
        }
        blocks
    }
}

/// A capital follows it, which tells it from "e.g. this".
fn sentence_end(text: &str) -> Option<usize> {
    text.match_indices(". ").map(|(at, _)| at + 1).find(|end| text[*end..].trim_start().starts_with(char::is_uppercase))
}

pub fn objects(definitions: Vec<Definition>) -> Option<Block> {
    (!definitions.is_empty()).then_some(Block::Definitions(DefinitionKind::Objects, definitions))
}
