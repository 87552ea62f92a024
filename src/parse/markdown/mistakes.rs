//! Reports Markdown that is valid, but does not do what its author must have meant.

use std::ops::Range;

use super::Reader;
use crate::config::Extension;
use crate::diagnostic::{Code, nearest};
use crate::document::normalize_name;
use crate::parse::directive::mistakes::{report_directive_as_text, rst_directive_in};

/// Shorter text in brackets is taken for an index, as in `[i][j]` or `[row][col]`.
const MIN_LINK_TEXT_LENGTH: usize = 4;
/// With more link definitions than this, a page gets no suggestions.
const MAX_DEFINITIONS_TO_SUGGEST_FROM: usize = 500;
/// The roles that people who know reST write in Markdown by habit.
const RST_ROLES: [&str; 9] = ["ref", "doc", "term", "numref", "math", "download", "c:func", "cpp:func", "cpp:class"];

impl Reader<'_, '_> {
    /// `range` is that of a paragraph.
    pub(super) fn check_paragraph(&mut self, range: Range<usize>) {
        let text = self.text;
        let paragraph = text[range].trim();
        if let Some(name) = rst_directive_in(paragraph.lines().next().unwrap_or_default()) {
            let help = format!("Markdown writes it as a fence, ```{{{name}}}; or put it in an `{{eval-rst}}` fence");
            report_directive_as_text(self.parser, name, text.span_of(paragraph), &help);
        }
        let is_formula = paragraph.len() > "$$$$".len() && paragraph.starts_with("$$") && paragraph.ends_with("$$");
        if is_formula && !self.parser.has_extension(Extension::Dollarmath) {
            let help = "add `dollarmath` to `syntax.extensions`, or use a `{math}` directive";
            self.parser.report(Code::InvalidSyntax, text.span_of(paragraph), "this formula is shown as text", help);
        }
        if let Some(line) = paragraph.lines().skip(1).map(str::trim).find(|line| is_table_rule(line)) {
            let help = "give this line as many cells as the header above it";
            self.parser.report(Code::InvalidSyntax, text.span_of(line), "this table is shown as text", help);
        }
    }

    /// `rest` runs from the end of the last cell that the header has room for to the end of its row.
    pub(super) fn check_row_end(&mut self, rest: Range<usize>) {
        let text = self.text;
        let surplus = text.get(rest).unwrap_or_default().trim_matches([' ', '\t', '\n', '|']);
        if !surplus.is_empty() {
            let message = "this row has more cells than the header, so this is left out";
            let help = "write `\\|` for a bar within a cell, also in code; or add a column to the header";
            self.parser.report(Code::InvalidSyntax, text.span_of(surplus), message, help);
        }
    }

    /// For `[text][label]` or `[label][]` at `range`, whose label nothing defines.
    pub(super) fn check_undefined_link(&mut self, label: &str, range: Range<usize>) {
        if looks_like_array_index(self.text, range.clone()) {
            return;
        }
        let defined = self.parser.definitions.links.keys().map(String::as_str);
        let near = if defined.len() <= MAX_DEFINITIONS_TO_SUGGEST_FROM {
            nearest(&normalize_name(label), defined)
        } else {
            None
        };
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("add a line `[{label}]: ADDRESS`, or write `\\[` for a bracket"),
        };
        let message = format!("no link definition is named `{label}`, so the brackets are shown");
        self.parser.report(Code::UnresolvedReference, self.text.span(range), message, help);
    }

    /// For `[^label]` at `range`, whose label nothing defines.
    pub(super) fn check_undefined_footnote(&mut self, label: &str, range: Range<usize>) {
        // `[^a-z]` is a regular expression.
        let is_range = label.split('-').skip(1).any(|end| end.len() == 1);
        if !label.is_empty() && !is_range && label.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
            let help = format!("add a line `[^{label}]: TEXT`, or write `\\[` for a bracket");
            let message = format!("no footnote is named `{label}`");
            self.parser.report(Code::UnresolvedReference, self.text.span(range), message, help);
        }
    }

    /// `code` is the range of a code span.
    pub(super) fn check_rst_role(&mut self, code: Range<usize>) {
        let Some(before) = self.text[..code.start].strip_suffix(':') else { return };
        for name in RST_ROLES {
            if let Some(before_name) = before.strip_suffix(name)
                && let Some(before_role) = before_name.strip_suffix(':')
            {
                let span = self.text.span(before_role.len()..code.end);
                let help = format!("Markdown writes this role as `{{{name}}}`");
                self.parser.report(Code::InvalidSyntax, span, format!("`:{name}:` is shown as text"), help);
                return;
            }
        }
    }
}

/// Whether the two pairs of brackets at `range` are more likely code, as in `matrix[i][j]`, than a link.
fn looks_like_array_index(text: &str, range: Range<usize>) -> bool {
    let before = &text[..range.start];
    let after = &text[range.end..];
    let in_first_brackets = text[range].trim_start_matches(['!', '[']).split(']').next().unwrap_or_default();
    before.ends_with(|c: char| c.is_alphanumeric() || "_])".contains(c))
        || (after.starts_with('[') && !after.starts_with("[]"))
        || in_first_brackets.chars().count() < MIN_LINK_TEXT_LENGTH
        || in_first_brackets.starts_with(|c: char| c.is_ascii_digit() || "-^".contains(c))
}

/// Such as `| --- | :-: |`.
fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains("---") && line.chars().all(|c| "|-: \t".contains(c))
}
