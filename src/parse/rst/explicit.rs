//! What starts with `..`: directives, targets, footnotes, substitution definitions and comments.

use super::{Reader, after_marker, footnote, substitution, unescape};
use crate::document::{Block, Reference, ReferenceKind, Target, TargetKind, normalize_name};
use crate::parse::Parser;
use crate::parse::directive::{self, Directive, Options};
use crate::parse::text::{split_enclosed, split_field};
use crate::source::{Excerpt, Span};

/// A named address is copied into the page for every use, so its length is limited.
const MAX_ADDRESS_BYTES: usize = 8192;

impl Reader<'_, '_> {
    pub(super) fn try_explicit_markup(&mut self) -> bool {
        let line = self.line(0);
        if let Some(address) = line.strip_prefix("__ ") {
            // This is short for `.. __: address`.
            let address = self.hanging_body(address);
            self.target("_", &address, self.text.span_of(line));
            return true;
        }
        let Some(rest) = after_marker(line, "..") else { return false };
        let rest = rest.trim_start();
        // An empty comment takes nothing, which is how a quote is set off from a list before it.
        if rest.is_empty() && self.line(1).is_empty() {
            self.line_index += 1;
            return true;
        }
        let text = self.hanging_body(rest);
        if let Some((name, address)) = split_target(&text) {
            self.target(name, &text.part(address), self.text.span_of(line));
        } else if let Some((label, body)) = split_enclosed(&text, '[', ']')
            && footnote::is_label(label)
        {
            self.footnote(label, &text.part(body.trim_start()));
        } else if let Some((name, definition)) = split_enclosed(&text, '|', '|') {
            self.substitution_definition(name, &text.part(definition.trim_start()), line);
        } else if let Some(directive) = split_directive(&text) {
            self.blocks.extend(directive::run(self.parser, directive));
        } else if let Some(name) = rest.strip_prefix('_')
            && name.starts_with(|c: char| c.is_alphanumeric() || c == '`')
        {
            let help = "end its name with a colon, and put a space before an address";
            self.report_syntax(line, "this is a comment and no target", help);
        } else {
            directive::mistakes::check_rst_comment(self.parser, &text);
        }
        true
    }

    fn substitution_definition(&mut self, name: &str, definition: &Excerpt, first_line: &str) {
        match split_directive(definition) {
            Some(directive) => substitution::define(self.parser, name, directive),
            None => {
                let message = format!("this defines no substitution `{name}`, and is not shown");
                self.report_syntax(first_line, &message, &format!("write `.. |{name}| replace:: TEXT`"));
            }
        }
    }

    /// Reads `.. _name: address`. The name `_` makes it anonymous, and without an address it is a label.
    fn target(&mut self, name: &str, address: &Excerpt, span: Span) {
        let name =
            if name == "_" { self.parser.rst.anonymous_links.next_definition("anonymous") } else { unescape(name) };
        let written = address.trim();
        if written.is_empty() {
            self.blocks.push(Block::target(self.parser.label(&name, span)));
            return;
        }
        let target = redirect(self.parser, &name, written, address.span_of(written));
        // The labels stacked right above an address all stand for that address.
        for block in self.blocks.iter_mut().rev() {
            let Block::Target(above) = block else { break };
            if above.redirect.is_some() || above.kind != TargetKind::Label {
                break;
            }
            above.anchor.clear();
            above.redirect = target.redirect.clone();
        }
        self.blocks.push(Block::target(target));
    }
}

/// A name for an address, or for another name if `address` ends in an underscore.
pub(super) fn redirect(parser: &mut Parser, name: &str, address: &str, span: Span) -> Target {
    let reference = if address.len() > MAX_ADDRESS_BYTES {
        parser.report_limit(span.clone(), format!("this address is longer than {MAX_ADDRESS_BYTES} bytes"));
        address_reference(parser, "#", span.clone())
    } else {
        address_reference(parser, address, span.clone())
    };
    if name.starts_with("anonymous ") {
        parser.ids.reserve_unnamed();
    } else {
        parser.ids.reserve(name);
    }
    if reference.kind == ReferenceKind::Address {
        parser.rst.named_urls.push(reference.clone());
    }
    Target { redirect: Some(reference), ..Target::new(TargetKind::Local, normalize_name(name), String::new(), span) }
}

pub(super) fn address_reference(parser: &Parser, written: &str, span: Span) -> Reference {
    if let Some(alias) = written.strip_suffix('_')
        && !alias.ends_with('\\')
        && !alias.contains("://")
    {
        return Reference::new(ReferenceKind::LocalName, alias.trim_matches('`'), span);
    }
    // A long address may be broken over lines, so only the spaces that are escaped belong to it.
    let without_spaces = |part: &str| unescape(&part.split_whitespace().collect::<String>());
    let address = written.split("\\ ").map(without_spaces).collect::<Vec<_>>().join(" ");
    let scheme = if address.contains('@') && !address.contains([':', '/']) { "mailto:" } else { "" };
    parser.reference(ReferenceKind::Address, format!("{scheme}{address}"), span)
}

/// Splits `_name: address`. A name that holds a colon is in backquotes, or escapes the colon.
fn split_target(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('_')?;
    if let Some(quoted) = text.strip_prefix('`') {
        return quoted.split_once("`:");
    }
    for (colon, _) in text.match_indices(':') {
        let name = &text[..colon];
        let address = &text[colon + 1..];
        if !name.ends_with('\\') && is_empty_or_starts_with_space(address) {
            return Some((name, address));
        }
    }
    None
}

fn is_empty_or_starts_with_space(text: &str) -> bool {
    text.is_empty() || text.starts_with(char::is_whitespace)
}

/// Splits `name:: argument`, its options and its body.
fn split_directive(text: &Excerpt) -> Option<Directive> {
    let (name, rest) = text.split_once("::")?;
    let name = name.strip_suffix(' ').unwrap_or(name);
    let is_name =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.:+".contains(c));
    if !is_name || !is_empty_or_starts_with_space(rest) {
        return None;
    }
    let (first_lines, after) = split_first_lines(rest);
    let (options, body) = Options::from_fields(&text.part(after));
    if directive::takes_argument(name) {
        // The body may be indented further than the options. Only a listing, such as `code-block`, keeps that indentation.
        let body = if name.contains("code") { body } else { body.dedented() };
        return Some(Directive::new(text.part(name), text.part(first_lines.trim()), options, body));
    }
    let rest_of_body = if first_lines.is_empty() { body.dedented() } else { body };
    let mut body = text.part(first_lines);
    body.push(&rest_of_body, 0..rest_of_body.len());
    Some(Directive::new(text.part(name), text.empty_at(0), options, body))
}

/// Splits what follows a directive's `::` before its first option or blank line. The first part may start on the
/// line after the `::`.
fn split_first_lines(text: &str) -> (&str, &str) {
    let mut text = text.trim_start_matches(' ');
    if !text.starts_with("\n\n") {
        text = text.trim_start_matches('\n');
    }
    let lines =
        text.split_inclusive('\n').take_while(|line| !line.trim().is_empty() && split_field(line.trim()).is_none());
    text.split_at(lines.map(str::len).sum())
}
