//! Joins the definitions that share a description, such as overloads, into one entry.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use crate::document::{Block, Definition, DefinitionKind, Inline, PanelKind, Target, plain_text};
use crate::render::summary::header_path;
use crate::symbol::{Kind, Symbol};

/// One or more signatures with one description.
pub struct Family<'s> {
    pub terms: Vec<&'s [Inline]>,
    /// The one whose description is shown.
    pub described: &'s Definition,
}

pub fn families<'s>(definitions: impl IntoIterator<Item = &'s Definition>) -> Vec<Family<'s>> {
    let mut families: Vec<Family> = Vec::new();
    for definition in definitions {
        let terms = definition.terms.iter().map(Vec::as_slice);
        match families.last_mut() {
            Some(family) if family.continues_with(definition) => {
                family.terms.extend(terms);
                if !has_description(family.described) {
                    family.described = definition;
                }
            }
            _ => families.push(Family { terms: terms.collect(), described: definition }),
        }
    }
    families
}

impl<'s> Family<'s> {
    /// An undescribed neighbour may be something else altogether, so it needs a sign that it belongs.
    fn continues_with(&self, next: &Definition) -> bool {
        let (Some(own), Some(other)) = (function_of(self.described), function_of(next)) else { return false };
        let is_overload = own.name == other.name;
        let has_same_header = header(self.described).map(plain_text) == header(next).map(plain_text);
        match (has_description(self.described), has_description(next)) {
            (false, _) if own.is_outline => true,
            _ if !has_same_header => false,
            // Doxygen copies a description to all of a group. An author who wrote it twice wanted two entries.
            (true, true) => {
                self.target().is_some_and(|target| target.is_from_doxygen)
                    && hash(&self.described.body) == hash(&next.body)
            }
            (false, false) => is_overload,
            _ => is_overload && own.parameters == other.parameters && !other.is_outline,
        }
    }

    /// The target that opens the described signature, if that is a symbol's.
    pub fn target(&self) -> Option<&'s Target> {
        self.described.terms.iter().find_map(|term| symbol_target(term))
    }

    /// Whether its description has a note that says so.
    pub fn is_deprecated(&self) -> bool {
        self.described.body.iter().any(|block| match block {
            Block::Panel(note) if matches!(note.kind, PanelKind::Group | PanelKind::Admonition(_)) => {
                note.classes.split(' ').any(|class| class == "deprecated")
            }
            _ => false,
        })
    }
}

pub fn symbol_target(term: &[Inline]) -> Option<&Target> {
    match term.first() {
        Some(Inline::Target(target)) if target.symbol.is_some() => Some(target),
        _ => None,
    }
}

/// Whether the declaration has an attribute or a macro that deprecates it.
pub fn is_declared_deprecated(symbol: &Symbol) -> bool {
    let name = symbol.name.parts.last().map_or("", |part| part.text.as_str());
    let declaration = &symbol.declaration;
    let attributes = ["[[deprecated", "::deprecated", "((deprecated", "((__deprecated__", "(deprecated)"];
    let before_name = declaration.split_once(name).map_or("", |(before, _)| before);
    let is_macro = before_name.split([' ', '(']).any(|word| word.contains("DEPRECATED") && !word.ends_with("_t"));
    symbol.kind != Kind::Macro && (is_macro || attributes.iter().any(|attribute| declaration.contains(attribute)))
}

/// The path that a field "Header" of the description gives.
pub fn header(definition: &Definition) -> Option<&[Inline]> {
    definition.body.iter().find_map(|block| match block {
        Block::Definitions(DefinitionKind::Fields, fields) => fields.iter().find_map(header_path),
        _ => None,
    })
}

fn has_description(definition: &Definition) -> bool {
    definition.body.iter().any(|block| match block {
        Block::Definitions(DefinitionKind::Fields, fields) => fields.iter().any(|field| header_path(field).is_none()),
        _ => true,
    })
}

fn function_of(definition: &Definition) -> Option<&Symbol> {
    let symbol = symbol_target(definition.terms.first()?)?.symbol.as_deref()?;
    if symbol.kind == Kind::Function { Some(symbol) } else { None }
}

/// Blocks cannot be compared, since they hold positions, which their hash leaves out.
fn hash(blocks: &[Block]) -> u64 {
    let mut hasher = Xxh3Default::new();
    blocks.hash(&mut hasher);
    hasher.finish()
}
