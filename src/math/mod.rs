//! TeX as MathML, which the HTML shows and the PDF is set from.
//!
//! Docs are written for MathJax, which knows more of TeX than the math-core crate does. So a formula
//! is read into a [`tree`], its [`macros`] are expanded, and the [`writer`] writes the result with only the
//! commands that math-core converts.

mod definitions;
mod environments;
mod macros;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod writer;

use std::panic;
use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use macros::Macros;

/// The longest formula, with its macros expanded. A limit is needed because math-core recurses once for each command
/// of `\hat\hat\hat…`.
const MAX_TEX_BYTES: usize = 8_000;

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    // Without this flag `\widetilde` is unknown, because some browsers do not stretch it.
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    LatexToMathML::new(config).expect("only macros can be refused, and none is given")
});

/// The error is a clause that says why a formula cannot be typeset.
type Result<T> = std::result::Result<T, String>;

/// Converts the formulas of one page in reading order. As with MathJax, a macro that one of them
/// defines holds for the rest.
#[derive(Default)]
pub struct Typesetter {
    macros: Macros,
}

impl Typesetter {
    /// Keeps what `preamble` defines before its first fault, which [`check_preamble`] reports.
    pub fn new(preamble: &str) -> Self {
        let mut typesetter = Self::default();
        let _ = typesetter.read_preamble(preamble);
        typesetter
    }

    pub fn convert(&mut self, tex: &str, is_displayed: bool) -> Result<String> {
        let nodes = self.macros.expand(tree::parse(tex)?)?;
        let tex = writer::write(nodes, is_displayed)?;
        if tex.len() > MAX_TEX_BYTES {
            return Err(too_long());
        }
        let display = if is_displayed { MathDisplay::Block } else { MathDisplay::Inline };
        // math-core has assertions that odd input can reach.
        match panic::catch_unwind(|| CONVERTER.convert_with_local_state(&tex, display)) {
            Ok(Ok(converted)) => Ok(converted.mathml),
            Ok(Err(error)) => Err(as_clause(&error.error_message())),
            Err(_) => Err("the converter fails on it".to_owned()),
        }
    }

    fn read_preamble(&mut self, preamble: &str) -> Result<()> {
        let rest = self.macros.expand(tree::parse(preamble)?)?;
        match rest.iter().find(|node| !node.is_space()) {
            Some(node) => Err(format!("`{node}` is no part of a definition")),
            None => Ok(()),
        }
    }
}

pub fn check_preamble(preamble: &str) -> Result<()> {
    Typesetter::default().read_preamble(preamble)
}

fn too_long() -> String {
    format!("it is longer than {MAX_TEX_BYTES} bytes, or a macro expands to itself")
}

/// Gives one of math-core's sentences the form that findings have: no capital, no full stop, code in backquotes.
fn as_clause(sentence: &str) -> String {
    let mut clause = sentence.strip_suffix('.').unwrap_or(sentence).replace('"', "`");
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    clause
}
