//! The markup within a line of a comment. An element that is not known keeps its text.

use super::Writer;
use super::xml::{Content, Element};
use crate::document::{Html, HtmlPart, Inline, ReferenceKind, Style};

impl Writer<'_> {
    /// Without the spaces at its ends.
    pub(super) fn line(&mut self, element: &Element) -> Vec<Inline> {
        trimmed(self.inlines(element))
    }

    pub(super) fn inlines(&mut self, element: &Element) -> Vec<Inline> {
        element.content.iter().flat_map(|content| self.inline(content)).collect()
    }

    pub(super) fn inline(&mut self, content: &Content) -> Vec<Inline> {
        let element = match content {
            Content::Text(text) => return vec![Inline::Text(text.replace('\n', " "))],
            Content::Element(element) => element,
        };
        let style = match &*element.name {
            "bold" | "b" => Style::Strong,
            "emphasis" | "cite" | "underline" | "ins" => Style::Emphasis,
            "s" | "strike" | "del" => Style::Strikethrough,
            "subscript" => Style::Subscript,
            "superscript" => Style::Superscript,
            _ => return self.unstyled(element),
        };
        vec![Inline::Styled(style, self.inlines(element))]
    }

    fn unstyled(&mut self, element: &Element) -> Vec<Inline> {
        match &*element.name {
            "computeroutput" | "javadoccode" => vec![self.code(element)],
            "ref" if self.api.place(element.id()).is_some_and(|place| is_name(&element.text(), &place.name)) => {
                self.link_of(element, vec![Inline::Code(element.text())])
            }
            "ref" => {
                let content = self.inlines(element);
                self.link_of(element, content)
            }
            "ulink" => {
                let content = self.inlines(element);
                vec![Inline::link(self.reference(ReferenceKind::Address, element.attribute("url").into()), content)]
            }
            "verbatim" if super::embedded_rst::is_inline_rst(element) => self.rst_inlines(element),
            "anchor" => vec![self.mark(element.id())],
            "formula" => vec![Inline::math(tex(&element.text()), self.span.clone())],
            "image" => self.image(element).into_iter().collect(),
            "linebreak" => vec![Inline::Break],
            "sp" => vec![Inline::text(" ")],
            "emoji" => vec![Inline::Text(decoded(element.attribute("unicode")))],
            "htmlonly" => vec![Inline::Html(Box::new(html(element)))],
            "manonly" | "rtfonly" | "latexonly" | "docbookonly" | "indexentry" => Vec::new(),
            name if element.content.is_empty() => character(name).map(Inline::Text).into_iter().collect(),
            _ => self.inlines(element),
        }
    }

    /// Leads where a `ref` does.
    fn link_of(&self, link: &Element, content: Vec<Inline>) -> Vec<Inline> {
        match link.external_url() {
            Some(url) => vec![Inline::link(self.reference(ReferenceKind::Address, url.to_owned()), content)],
            None => self.link(link.id(), content),
        }
    }

    /// As code, with the links that it has.
    pub(super) fn code(&mut self, element: &Element) -> Inline {
        match &element.content[..] {
            [Content::Text(code)] => Inline::Code(code.clone()),
            [Content::Element(link)] if link.name == "ref" => {
                self.link_of(link, vec![Inline::Code(link.text())]).remove(0)
            }
            parts => {
                let plain = |part: &Content| match part {
                    Content::Element(link) if link.name == "ref" => self.link_of(link, vec![Inline::Text(link.text())]),
                    _ => self.inline(part),
                };
                Inline::Styled(Style::Monospace, parts.iter().flat_map(plain).collect())
            }
        }
    }
}

/// Whether a link shows the symbol's name, rather than words of the author's.
fn is_name(shown: &str, symbol: &str) -> bool {
    let last = |name: &str| name.rsplit([':', '.']).next().unwrap_or_default().to_owned();
    !symbol.is_empty() && last(shown.split('(').next().unwrap_or_default()) == last(symbol)
}

pub fn trimmed(mut content: Vec<Inline>) -> Vec<Inline> {
    let is_blank = |inline: &Inline| {
        matches!(inline, Inline::Break) || matches!(inline, Inline::Text(text) if text.trim_ascii().is_empty())
    };
    while content.pop_if(|last| is_blank(last)).is_some() {}
    content.drain(..content.iter().take_while(|inline| is_blank(inline)).count());
    if let Some(Inline::Text(text)) = content.first_mut() {
        *text = text.trim_ascii_start().to_owned();
    }
    if let Some(Inline::Text(text)) = content.last_mut() {
        text.truncate(text.trim_ascii_end().len());
    }
    content
}

/// `\htmlonly` and `\htmlinclude`, as they were written.
pub fn html(element: &Element) -> Html {
    let markup = element.text();
    let is_code = markup.contains("<script") || markup.contains("<style");
    let text = if is_code { String::new() } else { decoded(&markup) };
    Html { parts: vec![HtmlPart::Markup(markup)], anchors: Vec::new(), text }
}

/// A formula without the marks around it.
pub fn tex(formula: &str) -> &str {
    let inside = |(open, close): (&str, &str)| formula.trim().strip_prefix(open)?.strip_suffix(close);
    [("$", "$"), ("\\[", "\\]"), ("\\(", "\\)")].into_iter().find_map(inside).unwrap_or(formula).trim()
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
    Some(decoded(&format!("&{name};"))).filter(|text| text.chars().count() == 1)
}

fn decoded(html: &str) -> String {
    let texts = html5gum::Tokenizer::new(html).flatten().filter_map(|token| match token {
        html5gum::Token::String(text) => Some(String::from_utf8_lossy(&text).into_owned()),
        _ => None,
    });
    texts.collect()
}
