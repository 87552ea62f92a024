//! A diagram as its author wrote it. It is drawn later, since that may take a program.

use std::fmt;
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use crate::source::Excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum DiagramLanguage {
    /// With the name of the layout engine, unless the graph is to choose it.
    Graphviz(Option<&'static str>),
    Mermaid,
}

pub struct Diagram {
    pub language: DiagramLanguage,
    pub source: Excerpt,
    /// If it is empty, the diagram's labels stand for it.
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
