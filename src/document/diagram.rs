//! The source of a diagram. It is drawn in a later stage, because drawing may need an outside program.

use std::fmt;
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use crate::source::Excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum DiagramLanguage {
    /// Holds the name of the layout engine. Without one, the graph's own `layout` attribute decides.
    Graphviz(Option<&'static str>),
    Mermaid,
}

pub struct Diagram {
    pub language: DiagramLanguage,
    pub source: Excerpt,
    /// The text for those who cannot see the drawing. If it is empty, the diagram's labels are used.
    pub alt: String,
}

impl Diagram {
    /// Diagrams with the same key give the same drawing.
    pub fn key(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        (self.language, &*self.source).hash(&mut hasher);
        hasher.finish()
    }
}

impl Hash for Diagram {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.key(), &self.alt).hash(state);
    }
}

impl fmt::Debug for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} {:?}", self.language, &*self.source)
    }
}
