//! The entries of the reference: their signatures, labelled parts and overviews.

use super::blocks::Writer;
use super::families::{self, Family, families, is_declared_deprecated, symbol_target};
use super::markup::{escape, push_text, put};
use super::outline::Member;
use crate::document::{Block, Definition, Inline, Panel, Style, plain_text};
use crate::render::{print, summary};
use crate::symbol::{Kind, Symbol};

/// Beside a longer name, a description would get too narrow a column, so it goes below.
const LONGEST_NAME_IN_FIELDS: usize = 24;
const LONGEST_NAME_IN_OVERVIEW: usize = 32;
/// Of this many signatures with one description, all but one hide their parameters at first.
const SIGNATURES_TO_FOLD: usize = 3;
const PARAMETER_INDENT: &str = "    ";

impl<'s> Writer<'s> {
    pub fn objects(&mut self, definitions: impl IntoIterator<Item = &'s Definition>) {
        let outer = (self.breaks_names, self.hides_header_field);
        self.breaks_names = true;
        self.out.push_str("<dl class=\"objects\">\n");
        for family in families(definitions) {
            let is_listed = self.list_in_outline(&family);
            let header = if family.target().is_some() { families::header(family.described) } else { None };
            if let Some(path) = header {
                self.include_line(path);
            }
            for term in &family.terms {
                self.signature(term, &family);
            }
            self.hides_header_field = header.is_some();
            self.member_depth += usize::from(is_listed);
            self.blocks_in("<dd>", &family.described.body, "</dd>\n");
            self.member_depth -= usize::from(is_listed);
        }
        self.out.push_str("</dl>\n");
        (self.breaks_names, self.hides_header_field) = outer;
    }

    /// Returns whether it is the kind of entry that the outline lists.
    fn list_in_outline(&mut self, family: &Family<'s>) -> bool {
        let Some(target) = family.target() else { return false };
        let Some(symbol) = target.symbol.as_deref() else { return false };
        if symbol.kind == Kind::Enumerator || symbol.name.is_anonymous() {
            return false;
        }
        let first = family.terms.iter().find_map(|term| symbol_target(term)).unwrap_or(target);
        self.members.push(Member {
            section: self.last_heading,
            depth: self.member_depth,
            symbol,
            anchor: &first.anchor,
            has_other_names: first.name != target.name,
            is_deprecated: family.is_deprecated() || is_declared_deprecated(symbol),
        });
        true
    }

    fn include_line(&mut self, path: &'s [Inline]) {
        self.out.push_str("<dt class=\"include\"><code>#include &lt;");
        let url = match path {
            [Inline::Link(link)] => {
                self.site.resolve(self.page, &link.reference).ok().and_then(|file| self.urls.destination(&file))
            }
            _ => None,
        };
        match url {
            Some(url) => put!(self.out, "<a href=\"{}\">{}</a>", escape(&url), escape(&plain_text(path))),
            None => push_text(&mut self.out, &plain_text(path)),
        }
        self.out.push_str("&gt;</code></dt>\n");
    }

    fn signature(&mut self, term: &'s [Inline], family: &Family<'s>) {
        let symbol = symbol_target(term).and_then(|target| target.symbol.as_deref());
        self.out.push_str("<dt>");
        let (targets, code) = match term {
            [targets @ .., Inline::Styled(Style::Monospace, code)] => (targets, Some(code)),
            _ => (term, None),
        };
        self.inlines(targets);
        let has_parameter_lines = code.is_some_and(|code| self.signature_lines(code));

        let mut tools = String::new();
        if symbol.is_some_and(|symbol| family.is_deprecated() || is_declared_deprecated(symbol)) {
            tools.push_str("<span class=\"deprecated-badge\">Deprecated</span>");
        }
        let is_described = family.described.terms.last().is_some_and(|last| std::ptr::eq(&last[..], term));
        if has_parameter_lines && family.terms.len() >= SIGNATURES_TO_FOLD && !is_described {
            tools.push_str("<details class=\"unfold\"><summary aria-label=\"Parameters\"></summary></details>");
        }
        if let Some(url) = symbol.and_then(|symbol| self.source_url(symbol)) {
            put!(tools, "<a class=\"source\" href=\"{}\" aria-label=\"Source\"></a>", escape(&url));
        }
        if let Some(Inline::Target(target)) = term.first() {
            self.permalink(&target.anchor);
        }
        if !tools.is_empty() {
            put!(self.out, "<div class=\"tools\">{tools}</div>");
        }
        self.out.push_str("</dt>\n");
    }

    /// Each of several lines is an element, so that it wraps under its own start. Tells whether
    /// parameters have lines of their own.
    fn signature_lines(&mut self, code: &'s [Inline]) -> bool {
        let has_break = |inline: &Inline| matches!(inline, Inline::Text(text) if text.contains('\n'));
        let has_lines = code.iter().any(has_break);
        let mut has_parameter_lines = false;
        self.out.push_str(if has_lines { "<code><span class=\"head\">" } else { "<code>" });
        for inline in code {
            let Inline::Text(text) = inline else {
                self.inline(inline);
                continue;
            };
            for (index, line) in text.split('\n').enumerate() {
                if index > 0 {
                    let is_parameter = line.starts_with(PARAMETER_INDENT);
                    has_parameter_lines |= is_parameter;
                    put!(self.out, "</span>\n<span class=\"{}\">", if is_parameter { "indented" } else { "head" });
                }
                self.text(line);
            }
        }
        self.out.push_str(if has_lines { "</span></code>" } else { "</code>" });
        has_parameter_lines
    }

    fn source_url(&self, symbol: &Symbol) -> Option<String> {
        // A field gets no link of its own, since that of its struct leads close enough.
        if symbol.kind == Kind::Field {
            return None;
        }
        let (file, line) = symbol.declared_at.as_ref()?;
        Some(format!("{}#L{line}", self.site.config.repository_url("blob", file)?))
    }

    pub fn fields(&mut self, fields: &'s [Definition]) {
        // The signature has the header above it. That goes for the entry's own fields, not those inside them.
        let hides_header = std::mem::take(&mut self.hides_header_field);
        let shown: Vec<&Definition> =
            fields.iter().filter(|field| !hides_header || summary::header_path(field).is_none()).collect();
        if !shown.is_empty() {
            let mut terms = shown.iter().flat_map(|field| &field.terms);
            let is_stacked = self.breaks_names && terms.any(|term| plain_text(term).len() > LONGEST_NAME_IN_FIELDS);
            self.out.push_str(if is_stacked { "<dl class=\"fields stacked\">\n" } else { "<dl class=\"fields\">\n" });
            for field in shown {
                for term in &field.terms {
                    self.inlines_in("<dt>", term, "</dt>\n");
                }
                self.blocks_in("<dd>", &field.body, "</dd>\n");
            }
            self.out.push_str("</dl>\n");
        }
        self.hides_header_field = hides_header;
    }

    /// A table of names and briefs.
    pub fn overview(&mut self, panel: &'s Panel) {
        let is_long = |name: &[Block]| print::words(name).trim().len() > LONGEST_NAME_IN_OVERVIEW;
        let is_stacked = panel.body.iter().any(|block| match block {
            Block::Table(table) => table.rows.iter().filter_map(|row| row.first()).any(|name| is_long(&name.body)),
            _ => false,
        });
        let broke_names = std::mem::replace(&mut self.breaks_names, true);
        let open = if is_stacked { "<div class=\"overview stacked\">\n" } else { "<div class=\"overview\">\n" };
        self.blocks_in(open, &panel.body, "</div>\n");
        self.breaks_names = broke_names;
    }
}
