//! TeX as MathML, which the HTML shows and the PDF is set from.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// The converter recurses as deep as a formula nests; no real one is this long.
const MAX_TEX_BYTES: usize = 4_000;

/// The error says why not.
pub fn convert(tex: &str, is_displayed: bool) -> Result<String, String> {
    static CONVERTER: LazyLock<Option<LatexToMathML>> =
        LazyLock::new(|| LatexToMathML::new(MathCoreConfig::default()).ok());
    let converter = CONVERTER.as_ref().filter(|_| tex.len() <= MAX_TEX_BYTES).ok_or("it is too long")?;
    // Sphinx aligns a formula of several lines without being asked.
    let has_bare_lines = is_displayed && tex.contains("\\\\") && !tex.contains("\\begin");
    let tex = if has_bare_lines { format!("\\begin{{aligned}}{tex}\\end{{aligned}}") } else { tex.to_owned() };
    let display = if is_displayed { MathDisplay::Block } else { MathDisplay::Inline };
    Ok(converter.convert_with_local_state(&tex, display).map_err(|error| error.to_string())?.mathml)
}
