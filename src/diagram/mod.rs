//! Draws diagrams as SVG: Mermaid's within docsbuild, and Graphviz's with the program `dot`.

mod graphviz;
mod mermaid;
mod svg;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use graphviz::{HOW_TO_INSTALL, find_dot};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use svg::Svg;

use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Diagram, DiagramLanguage, Page};
use crate::{panics, progress};

/// The time for a layout can grow much faster than the diagram.
const MAX_SOURCE_BYTES: usize = 256 * 1024;
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The drawings of a site's diagrams, by their keys.
#[derive(Clone, Default)]
pub struct Drawings {
    by_key: FxHashMap<u64, Arc<Drawing>>,
    has_graphviz: bool,
}

#[derive(Default)]
struct Drawing {
    svg: Option<Svg>,
    problems: Vec<Problem>,
    /// It failed for a reason outside the diagram, so the next update tries again.
    should_retry: bool,
}

struct Problem {
    code: Code,
    /// The line in the diagram's source, counted from 0.
    line: Option<usize>,
    message: String,
    help: String,
}

impl Drawings {
    /// Draws the diagrams that are new, and forgets those that are gone. Without a `cache` folder, it runs no program.
    pub fn update(&mut self, pages: &[Arc<Page>], cache: Option<&Path>) {
        let diagrams = pages.iter().flat_map(|page| &page.outline.diagrams);
        let mut wanted: FxHashMap<u64, &Diagram> = diagrams.map(|diagram| (diagram.key(), &**diagram)).collect();
        self.has_graphviz = wanted.values().any(|diagram| diagram.language != DiagramLanguage::Mermaid);
        self.by_key.retain(|key, drawing| wanted.contains_key(key) && !drawing.should_retry);
        wanted.retain(|key, _| !self.by_key.contains_key(key));
        if wanted.is_empty() {
            return;
        }
        let bar = progress::bar("Drawing", wanted.len());
        let drawn = wanted.par_iter().map(|(key, diagram)| {
            bar.inc(1);
            (*key, Arc::new(draw(diagram, cache)))
        });
        self.by_key.extend(drawn.collect::<Vec<_>>());
    }

    pub fn has_graphviz(&self) -> bool {
        self.has_graphviz
    }

    /// `None` if it could not be drawn, and its source is to be shown.
    pub fn svg(&self, diagram: &Diagram) -> Option<&Svg> {
        self.by_key.get(&diagram.key())?.svg.as_ref()
    }

    pub fn findings(&self, diagram: &Diagram) -> Vec<Diagnostic> {
        let Some(drawing) = self.by_key.get(&diagram.key()) else { return Vec::new() };
        let source = &diagram.source;
        let mut findings = Vec::new();
        for problem in &drawing.problems {
            // A problem past the end of the source is reported at its last line.
            let span = match source.lines().take(problem.line.unwrap_or(0) + 1).last() {
                Some(line) => source.span_of(line.trim()),
                None => source.full_span(),
            };
            findings.push(Diagnostic::new(problem.code, span, &problem.message, &problem.help));
        }
        findings
    }
}

fn draw(diagram: &Diagram, cache: Option<&Path>) -> Drawing {
    if diagram.source.len() > MAX_SOURCE_BYTES {
        return Drawing::failed(None, format!("it is longer than {} KiB", MAX_SOURCE_BYTES / 1024));
    }
    // Several diagrams may stand in one page, where their ids must differ.
    let id = format!("diagram-{:x}", diagram.key());
    match (diagram.language, cache) {
        (DiagramLanguage::Mermaid, _) => {
            panics::catch(|| mermaid::draw(&diagram.source, &id)).unwrap_or_else(|panic| Drawing::failed(None, panic))
        }
        (DiagramLanguage::Graphviz(layout), Some(cache)) => graphviz::draw(&diagram.source, layout, &id, cache),
        (DiagramLanguage::Graphviz(_), None) => Drawing { should_retry: true, ..Drawing::default() },
    }
}

impl Drawing {
    fn from_svg(markup: &str) -> Self {
        match Svg::read(markup) {
            Ok(svg) => Self { svg: Some(svg), ..Self::default() },
            Err(reason) => Self::failed(None, format!("its SVG is not valid: {reason}")),
        }
    }

    fn failed(line: Option<usize>, reason: String) -> Self {
        let message = format!("cannot draw this diagram: {reason}");
        let help = "correct it; its source is shown meanwhile".to_owned();
        Self { problems: vec![Problem { code: Code::InvalidDiagram, line, message, help }], ..Self::default() }
    }
}
