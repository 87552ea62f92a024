//! The section 3 page of a C or C++ function.

use std::collections::{BTreeMap, BTreeSet};

use super::writer::Writer;
use crate::document::{Block, Definition, DefinitionKind, Inline, Node, plain_text, walk};
use crate::render::print;
use crate::site::{PageId, Site};
use crate::symbol::Kind;

/// Overloads share a page.
#[derive(Default)]
pub struct Function<'s> {
    overloads: Vec<(PageId, &'s Definition)>,
}

/// Those that have a description, by the name of their page.
pub fn all(site: &Site) -> BTreeMap<String, Function<'_>> {
    let mut functions: BTreeMap<String, Function> = BTreeMap::new();
    for page in site.standalone_pages() {
        walk(&site[page].document.blocks, &mut |node| {
            let Node::Block(Block::Definitions(DefinitionKind::Objects, definitions)) = node else { return };
            for definition in definitions.iter().filter(|definition| is_documented(definition)) {
                for name in definition.terms.iter().filter_map(|term| function_name(term)) {
                    let overloads = &mut functions.entry(super::file_name(name)).or_default().overloads;
                    if !overloads.iter().any(|(_, known)| signatures(known) == signatures(definition)) {
                        overloads.push((page, definition));
                    }
                }
            }
        });
    }
    functions
}

/// The API reference names the header of every function, described or not.
fn is_documented(definition: &Definition) -> bool {
    definition.body.iter().any(|block| match block {
        Block::Definitions(DefinitionKind::Fields, fields) => !fields.iter().all(is_header),
        _ => true,
    })
}

fn is_header(field: &Definition) -> bool {
    signatures(field) == ["Header"]
}

fn header(definition: &Definition) -> Option<String> {
    let field = definition.body.iter().find_map(|block| match block {
        Block::Definitions(DefinitionKind::Fields, fields) => fields.iter().find(|field| is_header(field)),
        _ => None,
    })?;
    Some(print::words(&field.body).trim().to_owned())
}

fn function_name(term: &[Inline]) -> Option<&str> {
    let Some(Inline::Target(target)) = term.first() else { return None };
    if target.symbol.as_ref()?.kind == Kind::Function { Some(&target.name) } else { None }
}

fn signatures(definition: &Definition) -> Vec<String> {
    definition.terms.iter().map(|term| plain_text(term)).collect()
}

impl Function<'_> {
    /// The first sentence of the description.
    pub fn summary(&self, site: &Site) -> String {
        let brief = self.overloads.iter().find_map(|(_, definition)| match definition.body.first() {
            Some(Block::Paragraph(brief) | Block::Plain(brief)) => Some(plain_text(brief).replace('\n', " ")),
            _ => None,
        });
        let brief = match brief {
            Some(brief) if !brief.trim().is_empty() => brief,
            _ => format!("a function of {}", site.title()),
        };
        let mut stops = brief.match_indices(". ").map(|(at, _)| at);
        let end = stops.find(|at| brief[at + 2..].starts_with(char::is_uppercase)).unwrap_or(brief.len());
        brief[..end].trim().trim_end_matches('.').to_owned()
    }

    pub fn body(&self, site: &Site) -> String {
        let mut writer = Writer::new(site, site.root);
        writer.roff.section("SYNOPSIS");
        for header in self.overloads.iter().filter_map(|(_, definition)| header(definition)).collect::<BTreeSet<_>>() {
            writer.signature(&[Inline::text(format!("#include <{header}>"))]);
        }
        for (page, definition) in &self.overloads {
            writer.page = *page;
            for term in &definition.terms {
                writer.signature(term);
            }
        }
        writer.roff.section("DESCRIPTION");
        match self.overloads[..] {
            [(_, definition)] => with_fields_as_sections(&mut writer, &definition.body),
            ref overloads => {
                for (page, definition) in overloads {
                    writer.page = *page;
                    writer.definition(DefinitionKind::Objects, definition);
                }
            }
        }
        writer.roff.finish()
    }
}

fn with_fields_as_sections(writer: &mut Writer, body: &[Block]) {
    let mut prose = Vec::new();
    let mut sections: Vec<(String, Vec<Block>)> = Vec::new();
    for block in body {
        let Block::Definitions(DefinitionKind::Fields, fields) = block else {
            prose.push(block.clone());
            continue;
        };
        for field in fields.iter().filter(|field| !is_header(field)) {
            let name = field.terms.first().map(|term| plain_text(term)).unwrap_or_default();
            let title =
                if name.to_lowercase().starts_with("return") { "RETURN VALUE".to_owned() } else { name.to_uppercase() };
            let blocks = field.body.clone();
            match sections.iter_mut().find(|(known, _)| *known == title) {
                Some((_, known)) => known.extend(blocks),
                None => sections.push((title, blocks)),
            }
        }
    }
    writer.blocks(&prose);
    for (title, blocks) in sections {
        writer.roff.section(&title);
        writer.blocks(&blocks);
    }
}
