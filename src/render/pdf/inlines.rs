//! Text and links.

use url::Url;

use super::Writer;
use super::code::LONGEST_WORD;
use super::syntax::{breakable, code, collapsed, string};
use crate::document::{Inline, Link, ReferenceKind, Style, is_url, plain_text};
use crate::render::print::{self, raw_html};
use crate::site::{LinkTarget, PageId};
use crate::source::path::to_url;

/// Typst refuses longer ones.
const MAX_URL_BYTES: usize = 8_000;

impl Writer<'_> {
    /// Returns an expression of Typst.
    pub(super) fn inlines(&mut self, content: &[Inline]) -> String {
        if self.depth >= 2 * self.limits.depth {
            return breakable(&collapsed(&plain_text(content)), self.line_width);
        }
        self.depth += 1;
        // A long word of several styles may break between them.
        let has_long_word = content.len() > 1
            && plain_text(content).split([' ', '\n']).any(|word| word.chars().count() > self.line_width);
        let pieces: Vec<String> =
            raw_html::inlines(content, &self.first_line()).iter().map(|inline| self.inline(inline)).collect();
        let body = pieces.join(if has_long_word { ";seam;" } else { ";" });
        self.depth -= 1;
        format!("{{[];{body}}}")
    }

    /// Without the white space that a browser would drop at the start of a line.
    pub(super) fn trimmed(&mut self, content: &[Inline]) -> String {
        let mut content = raw_html::inlines(content, &self.first_line()).into_owned();
        let mut starts_line = true;
        for inline in &mut content {
            match inline {
                Inline::Text(text) if starts_line => {
                    *text = text.substr_using(str::trim_ascii_start);
                    starts_line = text.is_empty();
                }
                Inline::Target(_) => {}
                other => starts_line = matches!(other, Inline::Break),
            }
        }
        self.inlines(&content)
    }

    /// With its white space as it is, for a block that is set as code.
    pub(super) fn signature(&mut self, content: &[Inline]) -> String {
        let line_width = self.line_width;
        (self.is_in_signature, self.line_width) = (true, line_width.min(LONGEST_WORD));
        let signature = self.inlines(content);
        (self.is_in_signature, self.line_width) = (false, line_width);
        signature
    }

    fn inline(&mut self, inline: &Inline) -> String {
        match inline {
            Inline::Text(text) | Inline::Code(text) if self.is_in_signature => {
                breakable(&text.replace('\t', "    "), self.line_width)
            }
            Inline::Text(text) => breakable(&collapsed(text), self.line_width),
            Inline::Code(text) => format!("mono({})", code(&text.replace(['\n', '\t'], " "), self.line_width)),
            Inline::Styled(style, content) => self.styled(style, content),
            Inline::Link(link) => self.link(link),
            Inline::Image(image) => self.image(image),
            Inline::Math(formula) => self.formula(formula),
            Inline::Target(target) => format!("{{{}}}", self.anchor(&target.anchor)),
            Inline::Checkbox(is_checked) => format!("mono({})", string(if *is_checked { "☑ " } else { "☐ " })),
            Inline::Break => "linebreak()".into(),
            // An icon only decorates, and `inlines` has converted the HTML.
            Inline::Icon(_) | Inline::Html(_) => "[]".into(),
        }
    }

    fn styled(&mut self, style: &Style, content: &[Inline]) -> String {
        let function = match style {
            Style::Emphasis => "emph",
            Style::Strong => "strong",
            Style::Strikethrough => "strike",
            Style::Subscript => "sub",
            Style::Superscript => "super",
            Style::Key => "keycap",
            Style::Monospace if !self.is_in_signature => "mono",
            Style::Class(classes) if print::is_hidden(classes) => return "[]".into(),
            Style::Class(class) if matches!(&**class, "guilabel" | "menuselection" | "version-lead") => "emph",
            Style::Monospace | Style::Abbreviation(_) | Style::Class(_) => "",
        };
        format!("{function}({})", self.inlines(content))
    }

    fn link(&mut self, link: &Link) -> String {
        let (destination, content) = print::follow(self.site, self.page, link);
        let was_in_link = std::mem::replace(&mut self.is_in_link, true);
        let body = self.inlines(&content);
        self.is_in_link = was_in_link;
        let linked = self.linked(&destination, body);
        if link.reference.kind == ReferenceKind::Footnote { format!("super({linked})") } else { linked }
    }

    /// What is in the site but not in the book is linked to if the site's address is known.
    pub(super) fn linked(&mut self, destination: &LinkTarget, body: String) -> String {
        let base_url = self.site.config.settings.html.base_url.as_deref();
        let in_site = |path: &str| base_url.map(|base| format!("{}/{}", base.trim_end_matches('/'), to_url(path)));
        let url = match destination {
            _ if self.is_in_link => None,
            LinkTarget::Page { page, anchor, .. } if self.site.navigation.node_of(*page).is_some() => {
                return format!("link(label({}), {body})", self.link_label(*page, anchor));
            }
            LinkTarget::Page { page, .. } => in_site(&self.site[*page].name.html_path()),
            LinkTarget::File { path, .. } => in_site(path),
            LinkTarget::Url(url) if url.starts_with("//") => Some(format!("https:{url}")),
            LinkTarget::Url(url) => Some(url.clone()),
            LinkTarget::OtherProject { url, .. } if is_url(url) => Some(url.clone()),
            LinkTarget::OtherProject { url, .. } => base_url.and_then(|base| {
                let page =
                    Url::parse(&format!("{}/{}", base.trim_end_matches('/'), to_url(&self.site[self.page].name)))
                        .ok()?;
                Some(page.join(url).ok()?.into())
            }),
            LinkTarget::Generated(_) | LinkTarget::NoLink => None,
        };
        match url {
            Some(url) if url.len() <= MAX_URL_BYTES => format!("link({}, {body})", string(&url)),
            _ => body,
        }
    }

    pub(super) fn link_label(&mut self, page: PageId, anchor: &str) -> String {
        self.linked.insert((page, anchor.to_owned()));
        self.label(page, anchor)
    }
}
