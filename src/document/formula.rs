//! A formula in TeX. It is converted to MathML once, when its page is made.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::{Block, Inline, Node, walk};
use crate::diagnostic::{Code, Diagnostic};
use crate::math::Typesetter;
use crate::source::Span;

/// How much of a formula a finding quotes.
const QUOTED_BYTES: usize = 60;

#[derive(Clone, Debug)]
pub struct Formula {
    pub tex: String,
    pub span: Span,
    /// Whether it stands on lines of its own.
    pub is_displayed: bool,
    /// Filled in when the whole page is known, because an earlier formula may define macros.
    mathml: OnceLock<Result<String, String>>,
}

impl Formula {
    pub fn inline(tex: impl Into<String>, span: Span) -> Self {
        Self { tex: tex.into(), span, is_displayed: false, mathml: OnceLock::new() }
    }

    pub fn displayed(tex: impl Into<String>, span: Span) -> Self {
        Self { is_displayed: true, ..Self::inline(tex, span) }
    }

    /// The error says why it cannot be typeset.
    pub fn mathml(&self) -> &Result<String, String> {
        self.mathml.get_or_init(|| Typesetter::default().convert(&self.tex, self.is_displayed))
    }

    fn finding(&self, cause: &str) -> Diagnostic {
        let tex = self.tex.split_whitespace().collect::<Vec<_>>().join(" ");
        let quoted = &tex[..tex.floor_char_boundary(QUOTED_BYTES)];
        let ellipsis = if quoted.len() < tex.len() { "…" } else { "" };
        let message = format!("cannot typeset `{quoted}{ellipsis}`: {cause}");
        let help = "correct the formula, or define what it lacks in `syntax.math-preamble`";
        Diagnostic::new(Code::InvalidFormula, self.span.clone(), message, help)
    }
}

impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.tex, self.is_displayed).hash(state);
    }
}

/// Typesets every formula in `blocks`, and returns a finding for each that cannot be.
pub(super) fn typeset_all(blocks: &[Block], preamble: &str) -> Vec<Diagnostic> {
    // Most pages have no formula, and need not read the preamble.
    let mut typesetter = None;
    let mut findings = Vec::new();
    walk(blocks, &mut |node| {
        let formula = match node {
            Node::Inline(Inline::Math(formula)) => formula,
            Node::Block(Block::Math(equation)) => &equation.formula,
            _ => return,
        };
        let typesetter = typesetter.get_or_insert_with(|| Typesetter::new(preamble));
        let mathml = formula.mathml.get_or_init(|| typesetter.convert(&formula.tex, formula.is_displayed));
        if let Err(cause) = mathml {
            findings.push(formula.finding(cause));
        }
    });
    findings
}
