//! Highlighted listings, math as MathML, and diagrams as SVG.

use super::markup::{attribute, escape, push_text, put};
use crate::diagram::Svg;
use crate::document::{Code, Diagram, Formula};
use crate::highlight::{self, Token};

pub fn listing(out: &mut String, code: &Code) {
    let text = code.text.trim_end_matches('\n');
    put!(*out, "<div class=\"code\"{}><pre tabindex=\"0\"", attribute("data-language", &code.language));
    if let Some(first) = code.numbered_from {
        put!(*out, " class=\"numbered\" style=\"counter-set:line {}\"", first as i64 - 1);
    }
    out.push_str("><code>");
    let pieces = pieces(text, &code.language);
    if code.numbered_from.is_none() && code.emphasized.is_empty() {
        pieces.for_each(|(piece, token)| push_token(out, piece, token));
    } else {
        push_lines(out, pieces, code);
    }
    out.push_str("</code></pre></div>\n");
}

/// All of `text`, in coloured and plain stretches.
fn pieces<'a>(text: &'a str, language: &str) -> impl Iterator<Item = (&'a str, Option<Token>)> + use<'a> {
    let coloured = highlight::tokens(text, language).into_iter().map(|(range, token)| (range, Some(token)));
    let mut written = 0;
    coloured.chain([(text.len()..text.len(), None)]).flat_map(move |(range, token)| {
        let plain = &text[written..range.start];
        written = range.end;
        [(plain, None), (&text[range], token)]
    })
}

fn push_lines<'a>(out: &mut String, pieces: impl Iterator<Item = (&'a str, Option<Token>)>, code: &Code) {
    let (mut line, mut is_open) = (0, false);
    let mut emphasized = code.emphasized.iter().peekable();
    for (part, token) in pieces.flat_map(|(piece, token)| piece.split_inclusive('\n').map(move |part| (part, token))) {
        if !is_open {
            line += 1;
            while emphasized.next_if(|lines| *lines.end() < line).is_some() {}
            let is_emphasized = emphasized.peek().is_some_and(|lines| lines.contains(&line));
            out.push_str(if is_emphasized { "<span class=\"line emphasized\">" } else { "<span class=\"line\">" });
        }
        push_token(out, part, token);
        is_open = !part.ends_with('\n');
        out.push_str(if is_open { "" } else { "</span>" });
    }
    out.push_str(if is_open { "</span>" } else { "" });
}

fn push_token(out: &mut String, text: &str, token: Option<Token>) {
    let Some(token) = token else { return push_text(out, text) };
    out.extend(["<span class=\"", token.class(), "\">"]);
    push_text(out, text);
    out.push_str("</span>");
}

/// TeX that cannot be converted is shown as written, with the reason as its tooltip.
pub fn math(out: &mut String, formula: &Formula) {
    match formula.mathml() {
        Ok(mathml) => out.push_str(mathml),
        Err(reason) => put!(*out, "<code class=\"math\"{}>{}</code>", attribute("title", reason), escape(&formula.tex)),
    }
}

/// One that could not be drawn is shown as its source.
pub fn diagram(out: &mut String, diagram: &Diagram, svg: Option<&Svg>) {
    let Some(svg) = svg else {
        return listing(out, &Code { text: diagram.source.to_string(), ..Code::default() });
    };
    // A screen reader does not enter an image, and so would miss its links.
    let role = if svg.has_links { "group" } else { "img" };
    let label = if diagram.alt.is_empty() { &svg.description } else { &diagram.alt };
    put!(*out, "<div class=\"diagram\" role=\"{role}\" aria-label=\"{}\">{}</div>\n", escape(label), svg.markup);
}
