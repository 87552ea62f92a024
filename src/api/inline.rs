//! The markup within a line of a comment. An element that is not known keeps its text.

use super::Writer;
use super::embedded_rst::is_inline_rst;
use super::xml::{Content, Element};
use crate::document::{Html, HtmlPart, Inline, Reference, ReferenceKind, Style};

impl Writer<'_> {
    /// The content of `element`, without the spaces at its ends.
    pub(super) fn trimmed_inlines(&mut self, element: &Element) -> Vec<Inline> {
        trimmed(self.inlines(element))
    }

    fn inlines(&mut self, element: &Element) -> Vec<Inline> {
        let mut line = Vec::with_capacity(element.content.len());
        for content in &element.content {
            self.push_inline(content, &mut line);
        }
        line
    }

    pub(super) fn push_inline(&mut self, content: &Content, line: &mut Vec<Inline>) {
        let element = match content {
            Content::Text(text) => return line.push(Inline::text(text.replace('\n', " "))),
            Content::Element(element) => element,
        };
        match &*element.name {
            name if let Some(style) = style(name) => line.push(Inline::styled(style, self.inlines(element))),
            "computeroutput" | "javadoccode" => line.push(self.code(element)),
            "ref" => {
                let content = if self.shows_symbol_name(element) {
                    vec![Inline::code(element.text())]
                } else {
                    self.inlines(element)
                };
                match self.reference_of(element) {
                    Some(reference) => line.push(Inline::link(reference, content)),
                    None => line.extend(content),
                }
            }
            "ulink" => {
                let reference = self.reference(ReferenceKind::Address, element.attribute("url").to_owned());
                line.push(Inline::link(reference, self.inlines(element)));
            }
            "verbatim" if is_inline_rst(element) => line.extend(self.rst_inlines(element)),
            "anchor" => line.push(self.id_target(element.id())),
            "formula" => line.push(Inline::math(tex(&element.text()), self.span.clone())),
            "image" => line.extend(self.image(element)),
            "linebreak" => line.push(Inline::Break),
            "sp" => line.push(Inline::text(" ")),
            "emoji" => line.push(Inline::text(text_of_html(element.attribute("unicode")))),
            "htmlonly" => line.push(Inline::Html(Box::new(raw_html(element)))),
            "manonly" | "rtfonly" | "latexonly" | "docbookonly" | "indexentry" => {}
            name if element.content.is_empty() => line.extend(character(name).map(Inline::text)),
            _ => line.extend(self.inlines(element)),
        }
    }

    /// The content of `element` as code, with the links that it has.
    pub(super) fn code(&mut self, element: &Element) -> Inline {
        match &element.content[..] {
            [Content::Text(code)] => Inline::code(code),
            [Content::Element(link)] if link.name == "ref" => self.link_like(link, Inline::code(link.text())),
            parts => {
                let mut line = Vec::new();
                for part in parts {
                    match part {
                        Content::Element(link) if link.name == "ref" => {
                            line.push(self.link_like(link, Inline::text(link.text())));
                        }
                        _ => self.push_inline(part, &mut line),
                    }
                }
                Inline::styled(Style::Monospace, line)
            }
        }
    }

    /// Makes `content` lead where a `ref` does, if that is anywhere.
    fn link_like(&self, link: &Element, content: Inline) -> Inline {
        match self.reference_of(link) {
            Some(reference) => Inline::link(reference, vec![content]),
            None => content,
        }
    }

    fn reference_of(&self, link: &Element) -> Option<Reference> {
        match link.external_url() {
            Some(url) => Some(self.reference(ReferenceKind::Address, url.to_owned())),
            None => self.reference_to(link.id()),
        }
    }

    /// Whether a `ref` shows the name of the symbol that it leads to, rather than words of the author's.
    fn shows_symbol_name(&self, link: &Element) -> bool {
        let symbol_name = self.api.name(link);
        let text = link.text();
        let without_parameters = text.split('(').next().unwrap_or_default();
        !symbol_name.is_empty() && without_scopes(without_parameters) == without_scopes(symbol_name)
    }
}

fn style(element_name: &str) -> Option<Style> {
    match element_name {
        "bold" | "b" => Some(Style::Strong),
        "emphasis" | "cite" | "underline" | "ins" => Some(Style::Emphasis),
        "s" | "strike" | "del" => Some(Style::Strikethrough),
        "subscript" => Some(Style::Subscript),
        "superscript" => Some(Style::Superscript),
        _ => None,
    }
}

fn without_scopes(name: &str) -> &str {
    name.rsplit([':', '.']).next().unwrap_or_default()
}

/// Removes the spaces and line breaks at both ends.
pub fn trimmed(mut content: Vec<Inline>) -> Vec<Inline> {
    while content.last().is_some_and(is_blank) {
        content.pop();
    }
    let leading_blanks = content.iter().take_while(|inline| is_blank(inline)).count();
    content.drain(..leading_blanks);
    if let Some(Inline::Text(text)) = content.first_mut() {
        *text = text.substr_using(str::trim_ascii_start);
    }
    if let Some(Inline::Text(text)) = content.last_mut() {
        *text = text.substr_using(str::trim_ascii_end);
    }
    content
}

fn is_blank(inline: &Inline) -> bool {
    match inline {
        Inline::Break => true,
        Inline::Text(text) => text.trim_ascii().is_empty(),
        _ => false,
    }
}

/// `\htmlonly` and `\htmlinclude`, as they were written.
pub fn raw_html(element: &Element) -> Html {
    let markup = element.text();
    let is_code = markup.contains("<script") || markup.contains("<style");
    let text = if is_code { String::new() } else { text_of_html(&markup) };
    Html { parts: vec![HtmlPart::Markup(markup)], anchors: Vec::new(), text }
}

/// A formula without the marks around it.
pub fn tex(formula: &str) -> &str {
    let formula = formula.trim();
    for (open, close) in [("$", "$"), ("\\[", "\\]"), ("\\(", "\\)")] {
        if let Some(inside) = formula.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)) {
            return inside.trim();
        }
    }
    formula
}

/// Doxygen has an empty element for each of HTML's entities, mostly of the same name.
fn character(element: &str) -> Option<String> {
    let name = match element {
        "nonbreakablespace" => "nbsp",
        "registered" => "reg",
        "trademark" | "tm" => "trade",
        "imaginary" => "image",
        name => &name.replace("umlaut", "uml"),
    };
    let text = text_of_html(&format!("&{name};"));
    // An entity that HTML does not know stays as it is written.
    if text.chars().count() == 1 { Some(text) } else { None }
}

/// The text without tags, and with the entities decoded.
fn text_of_html(html: &str) -> String {
    let mut text = String::new();
    for token in html5gum::Tokenizer::new(html).flatten() {
        if let html5gum::Token::String(part) = token {
            text += &String::from_utf8_lossy(&part);
        }
    }
    text
}
