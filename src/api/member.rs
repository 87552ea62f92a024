//! The entry of one function, type, field or macro.

use super::Writer;
use super::model::UnnamedTypes;
use super::signature::ShownIn;
use super::xml::Element;
use crate::document::{Block, Definition, DefinitionKind, Fields, Inline};

impl Writer<'_> {
    /// `unnamed_types` are those of the class that has the member.
    pub(super) fn member_entry(
        &mut self,
        member: &Element,
        shown_in: ShownIn,
        unnamed_types: &UnnamedTypes,
    ) -> Definition {
        let unnamed_type = unnamed_types.get(member.id()).copied();
        let mut line = self.signature_line(member, shown_in);
        if let Some(unnamed_type) = unnamed_type {
            // The signature itself stays last.
            line.insert(line.len().saturating_sub(1), self.id_target(unnamed_type.id()));
        }

        let mut fields = Fields::default();
        let mut body = self.description(member, &mut fields, None);
        if let Some(unnamed_type) = unnamed_type
            && body.is_empty()
        {
            body = self.description(unnamed_type, &mut fields, None);
        }
        if !self.options.has("outline") {
            self.add_links_field(&mut fields, "Overrides", member, "reimplements");
            self.add_links_field(&mut fields, "Overridden by", member, "reimplementedby");
        }
        // A class, an enumeration or a file already says which header its members are in.
        let needs_header = match shown_in {
            ShownIn::Nothing => true,
            ShownIn::Compound(compound) => matches!(compound.kind(), "group" | "namespace"),
            ShownIn::Enumeration(_) => false,
        };
        if needs_header {
            self.add_header_field(&mut fields, member);
        }

        let mut inner_entries = Vec::new();
        for enumerator in member.children("enumvalue") {
            inner_entries.push(self.member_entry(enumerator, ShownIn::Enumeration(member), unnamed_types));
        }
        if let Some(unnamed_type) = unnamed_type {
            let inner_types = self.api.unnamed_types_of_fields(unnamed_type);
            for field in unnamed_type.members() {
                inner_entries.push(self.member_entry(field, ShownIn::Compound(unnamed_type), &inner_types));
            }
        }
        body.extend(entry_list(inner_entries));
        self.place_fields(&mut body, fields);
        Definition { terms: vec![line], body }
    }

    /// The fields end the description, unless the settings want them after its first paragraph.
    pub(super) fn place_fields(&self, body: &mut Vec<Block>, fields: Fields) {
        let Some(fields) = fields.into_block() else { return };
        let index = match body.first() {
            _ if !self.settings.api.parameters_first => body.len(),
            Some(Block::Paragraph(_)) => 1,
            _ => 0,
        };
        body.insert(index, fields);
    }

    /// Adds a field that links to the symbols which `symbol` names in its children called `child`.
    pub(super) fn add_links_field(&self, fields: &mut Fields, label: &'static str, symbol: &Element, child: &str) {
        let mut links = Vec::new();
        for other in symbol.children(child) {
            let name = self.api.name(other);
            if !name.is_empty() {
                links.push(self.link(other.id(), Inline::code(name)));
            }
        }
        fields.add_list(label, links.into_iter().map(|link| vec![link]));
    }
}

/// `None` if there are no entries.
pub fn entry_list(entries: Vec<Definition>) -> Option<Block> {
    if entries.is_empty() { None } else { Some(Block::Definitions(DefinitionKind::Objects, entries)) }
}
