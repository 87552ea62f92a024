//! Highlighted listings, math as MathML, and diagrams as SVG.

use std::ops::Range;

use super::markup::{Urls, attribute, escape, push_text, put};
use crate::diagram::Svg;
use crate::document::{Code, Diagram, Formula};
use crate::highlight::{self, Token};

/// A stretch of a listing, with its colour and the URL that it links to.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    token: Option<Token>,
    url: Option<&'a str>,
}

pub fn listing(out: &mut String, code: &Code, urls: Urls) {
    let text = code.text.trim_end_matches('\n');
    put!(*out, "<div class=\"code\"{}><pre tabindex=\"0\"", attribute("data-language", &code.language));
    if let Some(first) = code.numbered_from {
        put!(*out, " class=\"numbered\" style=\"counter-set:line {}\"", first as i64 - 1);
    }
    out.push_str("><code>");
    let tokens = highlight::tokens(text, &code.language);
    let is_linked = urls.site.links_names_in_listings() && highlight::is_c_or_cpp(&code.language);
    let links = if is_linked { links(text, &tokens, urls) } else { Vec::new() };
    let pieces = pieces(text, &tokens, &links);
    if code.numbered_from.is_none() && code.emphasized.is_empty() {
        for piece in pieces {
            push_piece(out, piece);
        }
    } else {
        push_lines(out, pieces, code);
    }
    out.push_str("</code></pre></div>\n");
}

/// The names that are symbols of the site, in order. Of `a::b`, the link is `b`.
fn links(text: &str, tokens: &[(Range<usize>, Token)], urls: Urls) -> Vec<(Range<usize>, String)> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let word_end = |start: usize| start + text[start..].find(|c| !is_in_word(c)).unwrap_or(text.len() - start);
    let mut links = Vec::new();
    let mut end = 0;
    while let Some(offset) = text[end..].find(is_in_word) {
        let start = end + offset;
        let mut last_part = start;
        end = word_end(start);
        while text[end..].strip_prefix("::").is_some_and(|rest| rest.starts_with(is_in_word)) {
            last_part = end + 2;
            end = word_end(last_part);
        }
        let next_token = tokens.get(tokens.partition_point(|(range, _)| range.end <= last_part));
        let is_name = next_token
            .is_none_or(|(range, token)| range.start >= end || matches!(token, Token::Type | Token::Function));
        // What a member belongs to is not known here.
        let before = text[..start].trim_end_matches([' ', '\t']);
        let is_member = before.ends_with('.') || before.ends_with("->") || before.ends_with(">::");
        if !is_name || is_member {
            continue;
        }
        let symbol = urls.site.symbol_in_listing(&text[start..end], text[end..].starts_with('('));
        if let Some(url) = symbol.and_then(|symbol| urls.destination(&symbol)) {
            links.push((last_part..end, url));
        }
    }
    links
}

/// All of `text`, cut wherever a token or a link starts or ends.
fn pieces<'a>(text: &'a str, tokens: &[(Range<usize>, Token)], links: &'a [(Range<usize>, String)]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::with_capacity(2 * tokens.len() + 1);
    let (mut tokens, mut links) = (tokens, links);
    let mut at = 0;
    while at < text.len() {
        let (token, token_cut) = covering(&mut tokens, at);
        let (url, link_cut) = covering(&mut links, at);
        let end = token_cut.min(link_cut).min(text.len());
        pieces.push(Piece { text: &text[at..end], token: token.copied(), url: url.map(String::as_str) });
        at = end;
    }
    pieces
}

/// The value of the range that holds `at`, and where that changes. Drops the ranges before `at`.
fn covering<'r, T>(ranges: &mut &'r [(Range<usize>, T)], at: usize) -> (Option<&'r T>, usize) {
    while ranges.first().is_some_and(|(range, _)| range.end <= at) {
        *ranges = &ranges[1..];
    }
    match ranges.first() {
        Some((range, value)) if range.start <= at => (Some(value), range.end),
        Some((range, _)) => (None, range.start),
        None => (None, usize::MAX),
    }
}

/// Each line is an element, so that it can be numbered and emphasized.
fn push_lines(out: &mut String, pieces: Vec<Piece>, code: &Code) {
    let (mut line, mut is_open) = (0, false);
    let mut emphasized = code.emphasized.iter().peekable();
    for piece in pieces {
        for text in piece.text.split_inclusive('\n') {
            if !is_open {
                line += 1;
                while emphasized.next_if(|lines| *lines.end() < line).is_some() {}
                let is_emphasized = emphasized.peek().is_some_and(|lines| lines.contains(&line));
                out.push_str(if is_emphasized { "<span class=\"line emphasized\">" } else { "<span class=\"line\">" });
            }
            push_piece(out, Piece { text, ..piece });
            is_open = !text.ends_with('\n');
            if !is_open {
                out.push_str("</span>");
            }
        }
    }
    if is_open {
        out.push_str("</span>");
    }
}

fn push_piece(out: &mut String, piece: Piece) {
    if let Some(token) = piece.token {
        out.push_str("<span class=\"");
        out.push_str(token.class());
        out.push_str("\">");
    }
    match piece.url {
        Some(url) => put!(*out, "<a href=\"{}\">{}</a>", escape(url), escape(piece.text)),
        None => push_text(out, piece.text),
    }
    if piece.token.is_some() {
        out.push_str("</span>");
    }
}

/// TeX that cannot be converted is shown as written, with the reason as its tooltip.
pub fn math(out: &mut String, formula: &Formula) {
    match formula.mathml() {
        Ok(mathml) => push_with_level_primes(out, mathml),
        Err(reason) => put!(*out, "<code class=\"math\"{}>{}</code>", attribute("title", reason), escape(&formula.tex)),
    }
}

/// A font draws a prime small and raised already. As a superscript it is a speck, unless the
/// browser knows the font's other form of it, so here it follows its base instead.
fn push_with_level_primes(out: &mut String, mathml: &str) {
    const PRIMES: [&str; 3] = ["<mo>′</mo>", "<mo>″</mo>", "<mo>‴</mo>"];
    let mut starts = Vec::new();
    for piece in mathml.split_inclusive('>') {
        if piece.starts_with("<msup") {
            starts.push(out.len());
        } else if piece == "</msup>"
            && let Some(start) = starts.pop()
            && PRIMES.iter().any(|prime| out.ends_with(prime))
        {
            out.replace_range(start..start + "<msup".len(), "<mrow");
            out.push_str("</mrow>");
            continue;
        }
        out.push_str(piece);
    }
}

/// One that could not be drawn is shown as its source.
pub fn diagram(out: &mut String, diagram: &Diagram, svg: Option<&Svg>, urls: Urls) {
    let Some(svg) = svg else {
        return listing(out, &Code { text: (*diagram.source).into(), ..Code::default() }, urls);
    };
    // A screen reader does not enter an image, and so would miss its links.
    let role = if svg.has_links { "group" } else { "img" };
    let label = if diagram.alt.is_empty() { &svg.description } else { &diagram.alt };
    put!(*out, "<div class=\"diagram\" role=\"{role}\" aria-label=\"{}\">{}</div>\n", escape(label), svg.markup);
}
