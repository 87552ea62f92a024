//! What starts with `..`: directives, targets, footnotes, substitution definitions and comments.

use super::{Reader, substitution, unescape};
use crate::document::{
    Block, Footnote, Inline, Reference, ReferenceKind, Target, TargetKind, normalize_name, without_paragraph_spacing,
};
use crate::parse::Parser;
use crate::parse::directive::{self, Directive, Options};
use crate::parse::text::split_field;
use crate::source::{Excerpt, Span};

/// A named address is written out for every use.
const MAX_ADDRESS_BYTES: usize = 8192;
const FOOTNOTE_SYMBOLS: [&str; 6] = ["*", "†", "‡", "§", "¶", "#"];

impl Reader<'_, '_> {
    pub(super) fn explicit(&mut self) -> bool {
        let line = self.line(0);
        if let Some(address) = line.strip_prefix("__ ") {
            let address = self.hanging(address, None);
            self.target("_", &address, self.text.span_of(line));
            return true;
        }
        let Some(rest) = line.strip_prefix("..").filter(|rest| rest.is_empty() || rest.starts_with(' ')) else {
            return false;
        };
        let rest = rest.trim_start();
        // An empty comment takes nothing, which is how a quote is set off from a list before it.
        if rest.is_empty() && self.line(1).is_empty() {
            self.at += 1;
            return true;
        }
        let text = self.hanging(rest, None);
        if let Some((name, address)) = text.strip_prefix('_').and_then(split_target) {
            self.target(name, &text.part(address), self.text.span_of(line));
        } else if let Some((label, body)) =
            text.strip_prefix('[').and_then(|open| open.split_once(']')).filter(|(label, _)| is_footnote_label(label))
        {
            self.footnote(label, &text.part(body.trim_start()));
        } else if let Some((name, definition)) = text.strip_prefix('|').and_then(|open| open.split_once('|')) {
            match split_directive(&text.part(definition.trim_start())) {
                Some(directive) => substitution::define(self.parser, name, directive),
                None => {
                    let message = format!("this defines no substitution `{name}`, and is not shown");
                    self.report_syntax(line, &message, &format!("write `.. |{name}| replace:: TEXT`"));
                }
            }
        } else if let Some(directive) = split_directive(&text) {
            self.blocks.extend(directive::run(self.parser, directive));
        } else if rest.starts_with('_') && rest[1..].starts_with(|c: char| c.is_alphanumeric() || c == '`') {
            let help = "end its name with a colon, and put a space before an address";
            self.report_syntax(line, "this is a comment and no target", help);
        } else {
            directive::mistakes::check_rst_comment(self.parser, &text);
        }
        true
    }

    fn target(&mut self, name: &str, address: &Excerpt, span: Span) {
        let name = if name == "_" { self.parser.rst.anonymous.next_definition("anonymous") } else { unescape(name) };
        let target = match address.trim() {
            "" => self.parser.label(&name, span),
            written => redirect(self.parser, &name, written, address.span_of(written)),
        };
        // The names stacked above an address all stand for it.
        for block in self.blocks.iter_mut().rev().take_while(|_| target.redirect.is_some()) {
            match block {
                Block::Target(above) if above.redirect.is_none() && above.kind == TargetKind::Label => {
                    (above.anchor, above.redirect) = (String::new(), target.redirect.clone());
                }
                _ => break,
            }
        }
        self.blocks.push(Block::Target(Box::new(target)));
    }

    fn footnote(&mut self, written: &str, body: &Excerpt) {
        let state = &mut self.parser.rst;
        let label = match written {
            "#" => state.auto_footnotes.next_definition("#"),
            "*" => state.symbol_footnotes.next_definition("*"),
            _ => normalize_name(written.trim_start_matches('#')),
        };
        let mark = if written == "*" {
            let position = state.symbol_footnotes.defined - 1;
            FOOTNOTE_SYMBOLS[position % FOOTNOTE_SYMBOLS.len()].repeat((position / FOOTNOTE_SYMBOLS.len() + 1).min(4))
        } else if written.starts_with('#') {
            state.last_footnote_number += 1;
            state.last_footnote_number.to_string()
        } else {
            state.last_footnote_number = state.last_footnote_number.max(written.parse::<u32>().unwrap_or(0) as usize);
            written.to_owned()
        };
        let anchor = self.parser.ids.for_name(&label);
        // Unlike a footnote, a citation is known to the whole site.
        if written.starts_with(char::is_alphabetic) {
            let citation =
                Target::new(TargetKind::SectionLabel, format!("[{label}]"), anchor.clone(), body.full_span());
            self.blocks.push(Block::Target(Box::new(citation)));
        }
        let body = without_paragraph_spacing(self.parser.blocks(body));
        self.blocks.push(Block::Footnote(Box::new(Footnote { label, mark, anchor, body })));
    }
}

/// A name for an address, or for another name if `address` ends in an underscore.
pub(super) fn redirect(parser: &mut Parser, name: &str, address: &str, span: Span) -> Target {
    let is_too_long = address.len() > MAX_ADDRESS_BYTES;
    if is_too_long {
        parser.report_limit(span.clone(), format!("this address is longer than {MAX_ADDRESS_BYTES} bytes"));
    }
    let reference = address_reference(parser, if is_too_long { "#" } else { address }, span.clone());
    parser.ids.reserve(if name.starts_with("anonymous ") { "" } else { name });
    if reference.kind == ReferenceKind::Address {
        parser.rst.named_urls.push(reference.clone());
    }
    Target { redirect: Some(reference), ..Target::new(TargetKind::Local, normalize_name(name), String::new(), span) }
}

pub(super) fn address_reference(parser: &Parser, address: &str, span: Span) -> Reference {
    if let Some(alias) = address.strip_suffix('_').filter(|alias| !alias.ends_with('\\') && !alias.contains("://")) {
        return Reference::new(ReferenceKind::LocalName, alias.trim_matches('`'), span);
    }
    let address = address
        .split("\\ ")
        .map(|part| unescape(&part.split_whitespace().collect::<String>()))
        .collect::<Vec<_>>()
        .join(" ");
    let scheme = if address.contains('@') && !address.contains([':', '/']) { "mailto:" } else { "" };
    parser.reference(ReferenceKind::Address, format!("{scheme}{address}"), span)
}

/// Lists the URLs that the page has named so far.
pub(in crate::parse) fn target_notes(parser: &mut Parser, _: &Directive) -> Vec<Block> {
    let notes = std::mem::take(&mut parser.rst.named_urls).into_iter().map(|url| {
        parser.rst.last_footnote_number += 1;
        let (mark, anchor) = (parser.rst.last_footnote_number.to_string(), parser.ids.numbered("target-note-", 1));
        Block::Footnote(Box::new(Footnote {
            label: anchor.clone(),
            mark,
            anchor,
            body: vec![Block::Plain(vec![Inline::link(url, Vec::new())])],
        }))
    });
    notes.collect()
}

pub(super) fn is_footnote_label(label: &str) -> bool {
    label == "*"
        || label == "#"
        || (!label.is_empty()
            && label.trim_start_matches('#').chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)))
}

/// Splits `name: address`; a name that holds a colon is quoted or escapes it.
fn split_target(text: &str) -> Option<(&str, &str)> {
    if let Some(quoted) = text.strip_prefix('`') {
        return quoted.split_once("`:");
    }
    let ends_name =
        |at: &usize| !text[..*at].ends_with('\\') && text[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let at = text.match_indices(':').map(|(at, _)| at).find(ends_name)?;
    Some((&text[..at], &text[at + 1..]))
}

/// Splits `name:: argument`, its options and its body.
fn split_directive(text: &Excerpt) -> Option<Directive> {
    let (name, rest) = text.split_once("::").filter(|(_, rest)| rest.chars().next().is_none_or(char::is_whitespace))?;
    let name = name.strip_suffix(' ').unwrap_or(name);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(|c| c.is_alphanumeric() || "-_.:+".contains(c)) {
        return None;
    }
    let rest = rest.trim_start_matches(' ');
    let rest = if rest.starts_with("\n\n") { rest } else { rest.trim_start_matches('\n') };
    let leading =
        rest.split_inclusive('\n').take_while(|line| !line.trim().is_empty() && split_field(line.trim()).is_none());
    let (opening, after) = rest.split_at(leading.map(str::len).sum());
    let (options, body) = Options::from_fields(&text.part(after));
    Some(if directive::takes_argument(name) {
        // Options may be indented less than the body, and a listing keeps what is left of that.
        Directive::new(
            text.part(name),
            text.part(opening.trim()),
            options,
            if name.contains("code") { body } else { body.dedented() },
        )
    } else {
        let mut whole = text.part(opening);
        let body = if opening.is_empty() { body.dedented() } else { body };
        whole.push(&body, 0..body.len());
        Directive::new(text.part(name), text.empty_at(0), options, whole)
    })
}
