//! The entry of one function, type, field or macro, and its row in an overview.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use super::model::is_unnamed;
use super::places::doxygen_anchor;
use super::symbols::Within;
use super::xml::Element;
use crate::document::{Block, Cell, Definition, DefinitionKind, Fields, Inline, Node, Table, walk};

/// The unnamed types of a class's fields, by the field's id.
pub type NestedTypes<'a> = FxHashMap<&'a str, &'a Element>;

impl Writer<'_> {
    pub(super) fn member(&mut self, member: &Element, within: Within, nested: &NestedTypes) -> Definition {
        let unnamed_type = nested.get(member.id()).copied();
        let mut term = self.term(member, within);
        if let Some(unnamed_type) = unnamed_type {
            term.insert(term.len().saturating_sub(1), self.mark(unnamed_type.id()));
        }

        let mut fields = Fields::default();
        let mut body = self.description(member, &mut fields, false);
        if let Some(unnamed_type) = unnamed_type
            && body.is_empty()
        {
            body = self.description(unnamed_type, &mut fields, false);
        }
        if !self.options.has("outline") {
            self.add_relatives(&mut fields, "Overrides", member, "reimplements");
            self.add_relatives(&mut fields, "Overridden by", member, "reimplementedby");
        }
        // A member of a class, an enumeration or a file has the header of that.
        let is_top_level = within.enumeration.is_none()
            && within.compound.is_none_or(|owner| matches!(owner.kind(), "group" | "namespace"));
        if is_top_level {
            self.add_header(&mut fields, member);
        }

        let mut parts = Vec::new();
        for value in member.children("enumvalue") {
            parts.push(self.member(value, Within { compound: None, enumeration: Some(member) }, nested));
        }
        if let Some(unnamed_type) = unnamed_type {
            let inner = self.api.nested_types(unnamed_type);
            for field in unnamed_type.members() {
                parts.push(self.member(field, Within { compound: Some(unnamed_type), enumeration: None }, &inner));
            }
        }
        body.extend(objects(parts));
        self.place_fields(&mut body, fields);
        Definition { terms: vec![term], body }
    }

    /// They end the description, unless the settings want them after its first paragraph.
    pub(super) fn place_fields(&self, body: &mut Vec<Block>, fields: Fields) {
        let Some(fields) = fields.into_block() else { return };
        if self.settings.api.parameters_first {
            body.insert(usize::from(matches!(body.first(), Some(Block::Paragraph(_)))), fields);
        } else {
            body.push(fields);
        }
    }

    /// Links to what `symbol` names in its children called `child`.
    pub(super) fn add_relatives(&self, fields: &mut Fields, label: &'static str, symbol: &Element, child: &str) {
        let shown = symbol.children(child).filter(|relative| !self.api.name(relative).is_empty());
        fields.add_list(label, shown.map(|it| self.link(it.id(), vec![Inline::Code(self.api.name(it).to_owned())])));
    }

    /// A table of names and briefs.
    pub(super) fn overview(&mut self, entries: &[&Element], name: impl Fn(&Element) -> Inline) -> Option<Block> {
        let (mut rows, mut marked) = (Vec::new(), FxHashSet::default());
        let page = self.page.filter(|page| self.api.compound(page).is_some());
        for entry in entries.iter().filter(|entry| entry.name != "memberdef" || !is_unnamed(entry)) {
            // Doxygen can show a simple struct within the page of its group or file, so old links lead here.
            let parts = page.map(|page| (page, self.api.simple_struct_parts(entry))).into_iter();
            let ids = parts.flat_map(|(page, ids)| ids.into_iter().map(move |id| (doxygen_anchor(page, id), id)));
            let marks: Vec<_> =
                ids.filter(|(anchor, _)| marked.insert(*anchor)).map(|(_, id)| self.old_address(id)).collect();
            let mut name = [marks, self.link(entry.id(), vec![name(entry)])].concat();
            if entry.has_deprecation_note() {
                name.extend([Inline::text(" "), Inline::classed("deprecated-badge", vec![Inline::text("Deprecated")])]);
            }
            rows.push(vec![Cell::new(vec![Block::Plain(name)]), Cell::new(self.brief(entry))]);
        }
        if rows.iter().all(|row| row[1].body.is_empty()) {
            rows.iter_mut().for_each(|row| row.truncate(1));
        }
        (!rows.is_empty())
            .then(|| Block::group("overview", vec![Block::Table(Box::new(Table { rows, ..Table::default() }))]))
    }

    /// The first sentence, if that defines no anchor, which belongs to the entry itself.
    fn brief(&mut self, entry: &Element) -> Vec<Block> {
        let Some(first) = entry.descriptions().into_iter().find_map(|it| it.children("para").next()) else {
            return Vec::new();
        };
        self.is_repeating = true;
        let mut blocks = self.blocks(first);
        self.is_repeating = false;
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
