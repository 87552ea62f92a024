//! Reports directives that are written so that a part of them, or all, would be lost or shown as text.

use super::registry::{self, FirstLine, Row};
use super::{Directive, Parser};
use crate::diagnostic::Code;
use crate::parse::text::{split_before, split_field, trimmed_lines};
use crate::source::{Excerpt, Span};

/// A comment often starts with one of these words and a colon.
const USUAL_IN_COMMENTS: [&str; 3] = ["todo", "title", "index"];

pub(super) fn check(parser: &mut Parser, directive: &Directive, row: Row) {
    let Some(first_line) = trimmed_lines(&directive.body).next() else { return };
    let name = &directive.name;
    let span = directive.body.span_of(first_line);
    let is_option = |key: &str| row.options.unwrap_or_default().split_whitespace().any(|known| known == key);
    if let Some((key, _)) = split_field(first_line)
        && is_option(key)
        && directive.options.is_empty()
    {
        let message = format!("`:{key}:` is content here, and no option of `{name}`");
        parser.report(Code::InvalidSyntax, span, message, "remove the blank line before it");
    } else if matches!(row.first_line, FirstLine::ArgumentAlone | FirstLine::Nothing) {
        let message = format!("`{name}` takes no content, so this is left out");
        parser.report(Code::InvalidSyntax, span, message, "move it out of the directive");
    }
}

/// `comment` is what follows the two dots.
pub(in crate::parse) fn check_rst_comment(parser: &mut Parser, comment: &Excerpt) {
    let line = comment.lines().next().unwrap_or_default();
    let (name, after_name) = split_before(line, |c| c == ':' || c == ' ');
    let cure = if after_name.starts_with("::") {
        "put a space after `::`"
    } else if after_name == ":" || after_name.starts_with(": ") {
        "write two colons"
    } else {
        return;
    };
    if registry::find(name).is_some() && !USUAL_IN_COMMENTS.contains(&name) {
        let message = format!("this is a comment and no `{name}` directive, so it is not shown");
        let help = format!("{cure}; if it is meant as a comment, start it on the line after `..`");
        parser.report(Code::InvalidSyntax, comment.span_of(line), message, help);
    }
}

/// The name of the reST directive that `line` looks like, even without the space after its dots.
pub(in crate::parse) fn rst_directive_in(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("..")?.trim_start().split_once("::")?;
    if registry::find(name).is_some() { Some(name) } else { None }
}

pub(in crate::parse) fn report_directive_as_text(parser: &mut Parser, name: &str, span: Span, help: &str) {
    parser.report(Code::InvalidSyntax, span, format!("this `{name}` directive is shown as text"), help);
}
