//! TeX as MathML, which the HTML shows and the PDF is set from.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// The converter recurses as deep as a formula nests; no real one is this long.
const MAX_TEX_BYTES: usize = 4_000;

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    LatexToMathML::new(config).expect("only macros can be refused, and none is given")
});

/// Converts the formulas of one page, in reading order.
#[derive(Default)]
pub struct Typesetter;

impl Typesetter {
    pub fn new(_preamble: &str) -> Self {
        Self
    }

    /// The error says why the formula cannot be typeset.
    pub fn convert(&mut self, tex: &str, is_displayed: bool) -> Result<String, String> {
        if tex.len() > MAX_TEX_BYTES {
            return Err("it is too long".to_owned());
        }
        let has_bare_lines = is_displayed && tex.contains("\\\\") && !tex.contains("\\begin");
        let tex = if has_bare_lines { format!("\\begin{{aligned}}{tex}\\end{{aligned}}") } else { tex.to_owned() };
        let display = if is_displayed { MathDisplay::Block } else { MathDisplay::Inline };
        Ok(CONVERTER.convert_with_local_state(&tex, display).map_err(|error| error.error_message())?.mathml)
    }
}
