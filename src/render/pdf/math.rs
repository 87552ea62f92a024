//! TeX as calls to Typst's math functions.
//!
//! The way leads through MathML, by the converter that the HTML uses. So both formats know the same
//! commands, and nothing that the user wrote is parsed by Typst.

use roxmltree::{Document, Node};

use super::Writer;
use super::syntax::{breakable, collapsed, string};
use crate::document::Formula;

impl Writer<'_> {
    /// TeX that cannot be converted is shown as written.
    pub(super) fn formula(&mut self, formula: &Formula) -> String {
        let function = if formula.is_displayed { "centered-equation" } else { "math.equation" };
        // The page already has a finding for a formula without MathML.
        if let Ok(mathml) = formula.mathml() {
            match convert(mathml, 2 * self.limits.depth) {
                Ok(body) => return format!("{function}({body})"),
                Err(reason) => {
                    let message = format!("the PDF shows this formula as TeX: {reason}");
                    self.cannot_show(formula.span.clone(), message, "split it into simpler formulas");
                }
            }
        }
        format!("mono({})", breakable(&collapsed(formula.tex.trim()), self.line_width))
    }
}

fn convert(mathml: &str, max_depth: usize) -> Result<String, String> {
    let mathml = mathml.replace("&nbsp;", "\u{a0}");
    let tree = Document::parse(&mathml).map_err(|error| error.to_string())?;
    if tree.descendants().any(|node| node.ancestors().nth(max_depth).is_some()) {
        return Err("it is nested too deeply".into());
    }
    Ok(element(tree.root_element()))
}

fn element(node: Node) -> String {
    let children: Vec<Node> = node.children().filter(Node::is_element).collect();
    let parts: Vec<String> =
        if node.has_tag_name("mtable") { Vec::new() } else { children.iter().copied().map(element).collect() };
    let call = bare_element(node, &children, &parts);
    match style(node, "color").and_then(|color| color.strip_prefix('#')) {
        Some(digits) => format!("text(fill: rgb({}), {call})", string(digits)),
        None => call,
    }
}

/// `parts` are the calls for `children`.
fn bare_element(node: Node, children: &[Node], parts: &[String]) -> String {
    let row = format!("{{[];{}}}", parts.join(";"));
    let text = node.text().unwrap_or_default();
    let is_single = text.chars().count() == 1;
    match (node.tag_name().name(), parts) {
        // Invisible operators, such as function application.
        ("mo", _) if text.chars().all(|c| ('\u{2061}'..='\u{2064}').contains(&c)) => "[]".into(),
        ("mi", _) if is_single && node.attribute("mathvariant") == Some("normal") => {
            format!("math.upright({})", glyph(text))
        }
        ("mo", _)
            if is_single
                && is_bracket(text)
                && let Some(size) = node.attribute("minsize").and_then(ems) =>
        {
            format!("math.stretch({}, size: {size:.3}em)", glyph(text))
        }
        ("mi" | "mo", _) if is_single => glyph(text),
        ("mi" | "mo", _) if text.chars().all(char::is_alphabetic) => format!("math.op({})", string(text)),
        ("mi" | "mo" | "mn" | "ms", _) => format!("text({})", string(text)),
        ("mtext", _) => styled_text(node),
        ("mspace", _) => space(node.attribute("width").or(style(node, "margin-left"))),
        ("mpadded", _) => {
            format!("{{{};{row};{}}}", space(style(node, "padding-left")), space(style(node, "padding-right")))
        }
        ("mmultiscripts", [base, below, above, _, left_below, left_above]) => {
            format!("math.attach({base}, br: {below}, tr: {above}, bl: {left_below}, tl: {left_above})")
        }
        ("mmultiscripts", [base, _, below, above]) => format!("math.attach({base}, bl: {below}, tl: {above})"),
        ("mfrac", [above, below]) if lacks_fraction_line(node) => {
            format!("math.vec(delim: none, {above}, {below})")
        }
        ("mfrac", [above, below]) => format!("math.frac({above}, {below})"),
        ("msqrt", _) => format!("math.sqrt({row})"),
        ("mroot", [radicand, index]) => format!("math.root({index}, {radicand})"),
        ("msup", [base, _]) if let Some(count) = primes(children[1]) => {
            format!("math.attach({base}, tr: math.primes({count}))")
        }
        ("msub", [base, below]) => format!("math.attach({base}, br: {below})"),
        ("msup", [base, above]) => format!("math.attach({base}, tr: {above})"),
        ("msubsup", [base, below, above]) => format!("math.attach({base}, br: {below}, tr: {above})"),
        ("mover" | "munder", [base, _]) if let Some(call) = decorated(node, base, children[1]) => call,
        ("munder", [base, below]) => format!("math.attach({}, b: {below})", with_limits(children[0], base)),
        ("mover", [base, above]) => format!("math.attach({}, t: {above})", with_limits(children[0], base)),
        ("munderover", [base, below, above]) => {
            format!("math.attach({}, b: {below}, t: {above})", with_limits(children[0], base))
        }
        ("mtable", _) => table(node),
        ("menclose", _) if node.attribute("notation").unwrap_or_default().contains("strike") => {
            format!("math.cancel({row})")
        }
        ("mphantom", _) => format!("hide({row})"),
        ("annotation", _) => "[]".into(),
        ("mrow", [_, .., _]) if [children[0], children[children.len() - 1]].into_iter().all(is_fence) => {
            format!("math.lr({row})")
        }
        _ => row,
    }
}

/// As in a binomial coefficient.
fn lacks_fraction_line(fraction: Node) -> bool {
    let thickness = fraction.attribute("linethickness").unwrap_or_default();
    thickness.trim_end_matches(char::is_alphabetic) == "0"
}

/// One property of the node's `style` attribute.
fn style<'a>(node: Node<'a, '_>, property: &str) -> Option<&'a str> {
    let mut declarations = node.attribute("style")?.split(';').filter_map(|declaration| declaration.split_once(':'));
    declarations.find(|(name, _)| name.trim() == property).map(|(_, value)| value.trim())
}

/// math-core gives its lengths in `em` or `rem`.
fn ems(length: &str) -> Option<f32> {
    let ems: f32 = length.trim_end_matches(char::is_alphabetic).parse().ok()?;
    if ems.abs() < 100.0 { Some(ems) } else { None }
}

fn space(width: Option<&str>) -> String {
    match width.and_then(ems) {
        Some(ems) if ems != 0.0 => format!("h({ems:.3}em)"),
        _ => "[]".into(),
    }
}

/// `\textbf` and its kin give HTML elements within the `mtext`.
fn styled_text(node: Node) -> String {
    let mut call = format!("text({})", string(&all_text(node)));
    for element in node.descendants() {
        let function = match element.tag_name().name() {
            "b" => "math.bold",
            "i" | "em" => "math.italic",
            "code" => "math.mono",
            _ => continue,
        };
        call = format!("{function}({call})");
    }
    call
}

fn all_text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|text| text.text()).collect()
}

/// As a symbol a character gets its mathematical shape and spacing, which as a string it would not.
fn glyph(text: &str) -> String {
    if text.contains(char::is_control) { "[]".into() } else { format!("glyph({})", string(text)) }
}

fn is_bracket(text: &str) -> bool {
    text.chars().all(|c| "()[]{}|‖⟨⟩⌊⌋⌈⌉\u{2063}".contains(c))
}

fn is_fence(node: Node) -> bool {
    node.has_tag_name("mo")
        && node.attribute("stretchy") != Some("false")
        && is_bracket(node.text().unwrap_or_default())
}

fn primes(node: Node) -> Option<usize> {
    let text = all_text(node);
    ["′", "″", "‴", "⁗"].iter().position(|primes| *primes == text).map(|index| index + 1)
}

/// Typst knows by itself where the limits of a sum or a `lim` go.
fn with_limits(node: Node, base: &str) -> String {
    let is_operator = node.has_tag_name("mo") && node.text().is_some_and(|text| "∑∏∐⋃⋂".contains(text));
    if is_operator { base.to_owned() } else { format!("math.limits({base})") }
}

/// With a line, a brace or an accent.
fn decorated(node: Node, base: &str, mark: Node) -> Option<String> {
    let side = if node.has_tag_name("mover") { "over" } else { "under" };
    if !mark.has_tag_name("mo") {
        return None;
    }
    let sign: char = mark.text()?.parse().ok()?;
    let accent = match sign {
        '‾' | '_' | '\u{332}' | '\u{305}' => return Some(format!("math.{side}line({base})")),
        '⏞' | '⏟' => return Some(format!("math.{side}brace({base})")),
        'ˆ' => '^',
        '˜' => '~',
        'ˉ' => '¯',
        other => other,
    };
    let is_accent = side == "over" && node.attribute("accent") == Some("true") && !accent.is_control();
    if is_accent { Some(format!("math.accent({base}, {})", string(&accent.to_string()))) } else { None }
}

/// A matrix, or lines whose columns meet in pairs.
fn table(node: Node) -> String {
    let has_style =
        |text: &str| node.descendants().any(|cell| cell.attribute("style").unwrap_or_default().contains(text));
    // Only in aligned lines do the columns meet without padding.
    if has_style("border-") || (has_style("text-align: right") && !has_style("padding-right: 0")) {
        return array(node);
    }
    let is_alignment = node.attribute("displaystyle") == Some("true");
    let rows = node.children().filter(Node::is_element).map(|row| {
        let cells: Vec<String> = row.children().filter(Node::is_element).map(element).collect();
        if is_alignment {
            format!("{{[];{}}}", cells.join(";tab-stop;"))
        } else {
            format!("({},)", if cells.is_empty() { "[]".into() } else { cells.join(",") })
        }
    });
    let rows: Vec<String> = rows.collect();
    if is_alignment {
        return format!("{{[];{}}}", rows.join(";linebreak();"));
    }
    let side = if has_style("text-align: left") { "left" } else { "center" };
    let is_small = node.attribute("scriptlevel") == Some("1");
    let gap = if is_small { "0.4em" } else { "1em" };
    let matrix = format!("math.mat(delim: none, align: {side}, column-gap: {gap}, {})", rows.join(","));
    if is_small { format!("math.script({matrix})") } else { matrix }
}

/// Columns that each have their own alignment and lines, or the frame of `\boxed`.
fn array(table: Node) -> String {
    let rules = |node: Node| {
        let sides =
            ["left", "top", "right"].into_iter().filter(|side| style(node, &format!("border-{side}")).is_some());
        format!("({})", sides.map(|side| format!("\"{side}\",")).collect::<String>())
    };
    let mut cells = String::new();
    for (y, row) in table.children().filter(Node::is_element).enumerate() {
        for (x, cell) in row.children().filter(Node::is_element).enumerate() {
            let side = style(cell, "text-align").filter(|side| matches!(*side, "left" | "right")).unwrap_or("center");
            let body = if cell.has_children() { element(cell) } else { "none".to_owned() };
            cells += &format!("({x}, {y}, {side}, {}, {body}),", rules(cell));
        }
    }
    format!("ruled-array({}, ({cells}))", rules(table))
}
