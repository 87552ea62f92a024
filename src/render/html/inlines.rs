//! Text, links and images.

use super::blocks::Writer;
use super::code;
use super::markup::{attribute, escape, push_breakable_text, push_text, put};
use crate::document::{Html, HtmlPart, Image, Inline, Link, Reference, ReferenceKind, Style, TargetKind};
use crate::site::LinkTarget;

/// Longer code would not fit a phone. Outside a link it scrolls there, but the keyboard could not scroll it inside one.
const LONGEST_UNBROKEN_LINK: usize = 32;

impl<'s> Writer<'s> {
    pub fn inlines(&mut self, content: &'s [Inline]) {
        // The signature of a symbol does not link to that symbol.
        let is_signature = matches!(content.first(), Some(Inline::Target(target)) if target.kind == TargetKind::Symbol);
        for inline in content {
            match inline {
                Inline::Code(text) if !is_signature && !self.is_in_link => self.autolinked(text),
                _ => self.inline(inline),
            }
        }
    }

    /// Code that is exactly the name of a symbol links to it.
    fn autolinked(&mut self, code: &str) {
        let Some(url) = self.site.autolink(code).and_then(|symbol| self.urls.destination(&symbol)) else {
            return self.code(code);
        };
        put!(self.out, "<a href=\"{}\">", escape(&url));
        self.is_in_link = true;
        self.code(code);
        self.is_in_link = false;
        self.out.push_str("</a>");
    }

    fn code(&mut self, code: &str) {
        self.out.push_str("<code>");
        if self.is_in_link && code.len() > LONGEST_UNBROKEN_LINK {
            push_breakable_text(&mut self.out, code);
        } else {
            self.text(code);
        }
        self.out.push_str("</code>");
    }

    pub fn inlines_in(&mut self, open: &str, content: &'s [Inline], close: &str) {
        self.out.push_str(open);
        self.inlines(content);
        self.out.push_str(close);
    }

    pub fn text(&mut self, text: &str) {
        if self.breaks_names { push_breakable_text(&mut self.out, text) } else { push_text(&mut self.out, text) }
    }

    pub fn inline(&mut self, inline: &'s Inline) {
        match inline {
            Inline::Text(text) => self.text(text),
            Inline::Code(text) => self.code(text),
            Inline::Styled(style, content) => self.styled(style, content),
            Inline::Link(link) => self.link(link),
            Inline::Image(image) => self.image(image),
            Inline::Html(html) => self.raw_html(html),
            Inline::Math(formula) => code::math(&mut self.out, formula),
            Inline::Target(target) => self.target(target),
            Inline::Icon(name) => self.out.push_str(&icon(name)),
            Inline::Checkbox(true) => {
                self.out.push_str("<input type=\"checkbox\" aria-label=\"Done\" disabled checked> ")
            }
            Inline::Checkbox(false) => self.out.push_str("<input type=\"checkbox\" aria-label=\"To do\" disabled> "),
            Inline::Break => self.out.push_str("<br>\n"),
        }
    }

    fn styled(&mut self, style: &Style, content: &'s [Inline]) {
        let (tag, name, value) = match style {
            Style::Emphasis => ("em", "", ""),
            Style::Strong => ("strong", "", ""),
            Style::Strikethrough => ("del", "", ""),
            Style::Subscript => ("sub", "", ""),
            Style::Superscript => ("sup", "", ""),
            Style::Key => ("kbd", "", ""),
            Style::Monospace => ("code", "", ""),
            Style::Abbreviation(meaning) => ("abbr", "title", &**meaning),
            Style::Class(classes) => ("span", "class", &**classes),
        };
        put!(self.out, "<{tag}{}>", attribute(name, value));
        self.inlines(content);
        put!(self.out, "</{tag}>");
    }

    /// A link that leads nowhere keeps its text; the finding says why.
    fn link(&mut self, link: &'s Link) {
        let reference = &link.reference;
        let destination = self.site.resolve(self.page, reference).unwrap_or(LinkTarget::NoLink);
        // Links cannot nest.
        let url = if self.is_in_link { None } else { self.urls.destination(&destination) };
        let title = destination.title(reference);
        let tooltip = match &destination {
            LinkTarget::OtherProject { project, .. } if link.tooltip.is_empty() => project,
            _ => &link.tooltip,
        };
        let is_listed = reference.kind == ReferenceKind::ListedName && url.is_some();
        let class = match reference.kind {
            ReferenceKind::Footnote => "footnote-mark",
            _ if is_listed => "listed",
            _ => "",
        };
        if let Some(id) = self.marks.next_id(&self.site[self.page], reference) {
            put!(self.out, "<span id=\"{}\"></span>", escape(&id));
        }
        if let Some(url) = &url {
            put!(self.out, "<a href=\"{}\"{}{}>", escape(url), attribute("class", class), attribute("title", tooltip));
        }
        match (reference.kind, &link.content[..]) {
            (ReferenceKind::Footnote, _) => put!(self.out, "[{}]", escape(title)),
            (ReferenceKind::Number, [Inline::Text(pattern)]) => {
                push_text(&mut self.out, &self.site.fill_number(&destination, pattern))
            }
            (_, content) if content.is_empty() || is_listed => push_text(&mut self.out, title),
            (_, content) => {
                let was_in_link = self.is_in_link;
                self.is_in_link |= url.is_some();
                self.inlines(content);
                self.is_in_link = was_in_link;
            }
        }
        if url.is_some() {
            self.out.push_str("</a>");
        }
    }

    /// Where nothing is found, what the page wrote is the best guess.
    pub fn url(&self, reference: &Reference) -> String {
        let destination = self.site.resolve(self.page, reference).ok();
        destination
            .and_then(|destination| self.urls.destination(&destination))
            .unwrap_or_else(|| reference.name.clone())
    }

    fn image(&mut self, image: &Image) {
        let mut style = String::new();
        if let Some(width) = &image.width {
            put!(style, "width:{width};");
        }
        if let Some(height) = &image.height {
            put!(style, "height:{height};");
        }
        if let Some(percent) = image.scale {
            put!(style, "zoom:{percent}%");
        }
        let url = self.url(&image.reference);
        put!(self.out, "<img src=\"{}\" alt=\"{}\"", escape(&url), escape(&image.alt));
        put!(
            self.out,
            "{}{}{}>",
            attribute("title", &image.tooltip),
            attribute("class", &image.classes),
            attribute("style", &style)
        );
    }

    pub fn raw_html(&mut self, html: &Html) {
        for part in &html.parts {
            match part {
                HtmlPart::Markup(markup) => self.out.push_str(markup),
                HtmlPart::Url(reference) => {
                    let url = self.url(reference);
                    put!(self.out, "{}", escape(&url));
                }
            }
        }
    }
}

/// Octicons stand in for the other icon sets too, by name; one that they lack becomes a dot.
pub fn icon(name: &str) -> String {
    let name = match name {
        "github" => "mark-github",
        "settings" | "cog" => "gear",
        "spinner" => "sync",
        "warning" => "alert",
        "user" => "person",
        name => name,
    };
    let sized = ["16", "24", "12"].into_iter().find_map(|size| octicons_pack::get_icon(&format!("{name}-{size}")));
    let found = sized.or_else(|| octicons_pack::get_icon("dot-fill-16"));
    found.map_or("", |icon| icon.svg).replacen(
        "xmlns=\"http://www.w3.org/2000/svg\"",
        "class=\"icon\" aria-hidden=\"true\"",
        1,
    )
}
