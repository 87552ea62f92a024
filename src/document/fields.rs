//! The labelled parts of a symbol's description, such as "Parameters" and "Returns".

use super::{Block, Definition, DefinitionKind, Inline};

/// The order in which the parts are shown, whatever order the author wrote them in. Other labels come last.
const ORDER: [&str; 9] = [
    "Template parameters",
    "Parameters",
    "Returns",
    "Return type",
    "Return values",
    "Throws",
    "Raises",
    "Precondition",
    "Postcondition",
];

/// Collects the parts, and merges those that have the same label.
#[derive(Default)]
pub struct Fields(Vec<(&'static str, Vec<Block>)>);

impl Fields {
    pub fn add(&mut self, label: &'static str, mut body: Vec<Block>) {
        if body.is_empty() {
            return;
        }
        let Some((_, blocks)) = self.0.iter_mut().find(|(known, _)| *known == label) else {
            self.0.push((label, body));
            return;
        };
        match (blocks.last_mut(), &mut body[..]) {
            (Some(Block::Definitions(_, rows)), [Block::Definitions(_, more)]) => rows.append(more),
            _ => blocks.append(&mut body),
        }
    }

    /// Each row is a parameter, a value or an exception, with what is said of it.
    pub fn add_rows(&mut self, label: &'static str, rows: Vec<Definition>) {
        self.add(label, vec![Block::Definitions(DefinitionKind::Fields, rows)]);
    }

    /// Adds the items as one line, with commas between them.
    pub fn add_list(&mut self, label: &'static str, items: impl IntoIterator<Item = Vec<Inline>>) {
        let line = items.into_iter().collect::<Vec<_>>().join(&Inline::text(", "));
        if !line.is_empty() {
            self.add(label, vec![Block::Paragraph(line)]);
        }
    }

    pub fn into_definitions(mut self) -> Vec<Definition> {
        self.0.sort_by_key(|(label, _)| ORDER.iter().position(|known| known == label).unwrap_or(usize::MAX));
        self.0.into_iter().map(|(label, body)| Definition { terms: vec![vec![Inline::text(label)]], body }).collect()
    }

    pub fn into_block(self) -> Option<Block> {
        if self.0.is_empty() { None } else { Some(Block::Definitions(DefinitionKind::Fields, self.into_definitions())) }
    }
}
