//! `|name|`, which stands for what `.. |name| directive::` defines.

use std::sync::Arc;

use crate::diagnostic::Code;
use crate::document::{Block, Inline, normalize_name};
use crate::parse::Parser;
use crate::parse::directive::{self, Directive};
use crate::source::{Excerpt, Span};

/// The most used signs of docutils' standard include files.
const SIGNS: [(&str, &str); 21] = [
    ("sect", "§"),
    ("middot", "·"),
    ("uarr", "↑"),
    ("darr", "↓"),
    ("frac12", "½"),
    ("copy", "©"),
    ("reg", "®"),
    ("trade", "™"),
    ("deg", "°"),
    ("plusmn", "±"),
    ("times", "×"),
    ("micro", "µ"),
    ("nbsp", "\u{a0}"),
    ("mdash", "—"),
    ("ndash", "–"),
    ("hellip", "…"),
    ("rarr", "→"),
    ("larr", "←"),
    ("le", "≤"),
    ("ge", "≥"),
    ("check", "✓"),
];

pub(super) fn define(parser: &mut Parser, name: &str, definition: Directive) {
    directive::check_substitution_options(parser, &definition);
    let definition = Arc::new(definition);
    parser.definitions.lower_case_rst_substitutions.insert(normalize_name(name), definition.clone());
    parser.definitions.rst_substitutions.insert(name.to_owned(), definition);
}

/// As in docutils, the case of a name matters only if a definition has that very case.
fn find(parser: &mut Parser, name: &str) -> Option<Arc<Directive>> {
    let definitions = &mut parser.definitions;
    if let Some(definition) = definitions.rst_substitutions.get(name) {
        return Some(definition.clone());
    }
    let key = normalize_name(name);
    let definition = definitions.lower_case_rst_substitutions.get(&key).cloned();
    definitions.undefined_when_used.extend([name.to_owned(), key]);
    definition
}

/// On which sides a substitution takes away the white space around it.
#[derive(Default)]
pub(super) struct Trimming {
    pub before: bool,
    pub after: bool,
}

pub(super) fn trimming(parser: &mut Parser, name: &str) -> Trimming {
    let Some(definition) = find(parser, name) else { return Trimming::default() };
    let options = &definition.options;
    Trimming { before: options.has("ltrim") || options.has("trim"), after: options.has("rtrim") || options.has("trim") }
}

pub(in crate::parse) fn substitute(parser: &mut Parser, name: &str, span: Span) -> Vec<Inline> {
    if let Some(definition) = find(parser, name) {
        let size = definition.argument.len() + definition.body.len();
        return parser.read_expansion(format!("`|{name}|`"), size, &span, |parser| expand(parser, name, &definition));
    }
    if let Some(value) = parser.substitution(name) {
        return parser.read_expansion(format!("`|{name}|`"), value.len(), &span, |parser| {
            parser.inlines(&Excerpt::detached(value, span.clone()))
        });
    }
    if let Some(text) = built_in(parser, name) {
        return vec![Inline::text(text)];
    }
    let help = format!("define it with `.. |{name}| replace:: …`, or write `\\|` for a bar");
    parser.report(Code::UnresolvedReference, span, format!("no substitution is named `{name}`"), help);
    vec![Inline::text(format!("|{name}|"))]
}

fn built_in(parser: &Parser, name: &str) -> Option<String> {
    if let Some((_, sign)) = SIGNS.iter().find(|(known, _)| *known == name) {
        return Some(sign.to_string());
    }
    // The date is left out, because it would make every build differ.
    if name == "today" { Some(String::new()) } else { parser.sphinx_setting(name) }
}

fn expand(parser: &mut Parser, name: &str, definition: &Directive) -> Vec<Inline> {
    match definition.name.as_str() {
        "replace" => {
            let mut content = parser.inlines(&definition.argument);
            content.extend(parser.inlines(&definition.body));
            content
        }
        "unicode" => {
            // Two dots start a comment.
            let codes = definition.argument.split_whitespace().take_while(|code| *code != "..");
            let mut text = String::new();
            for code in codes {
                match character(code) {
                    Some(c) => text.push(c),
                    None => text.push_str(code),
                }
            }
            vec![Inline::text(text)]
        }
        "image" => vec![directive::picture(parser, definition, name)],
        _ => expand_other_directive(parser, name, definition),
    }
}

/// Runs the directive, and keeps those of its blocks that can stand within a line.
fn expand_other_directive(parser: &mut Parser, name: &str, definition: &Directive) -> Vec<Inline> {
    let mut content = Vec::new();
    for block in directive::run(parser, definition.clone()) {
        match block {
            Block::Html(html) => content.push(Inline::Html(html)),
            Block::Paragraph(line) | Block::Plain(line) => content.extend(line),
            _ => {
                let message = format!("`{}` makes no text for a line, so `|{name}|` is empty", definition.name);
                let help = "use `replace`, `unicode`, `image` or `raw`";
                parser.report(Code::InvalidSyntax, definition.span.clone(), message, help);
            }
        }
    }
    content
}

/// Reads `U+2122`, `0x2122`, `&#x2122;` or `8482`.
fn character(code: &str) -> Option<char> {
    const HEXADECIMAL_PREFIXES: [&str; 9] = ["U+", "u+", "0x", "\\x", "\\u", "&#x", "x", "u", "U"];
    let number = match HEXADECIMAL_PREFIXES.into_iter().find_map(|prefix| code.strip_prefix(prefix)) {
        Some(digits) => u32::from_str_radix(digits.trim_end_matches(';'), 16),
        None => code.parse(),
    };
    char::from_u32(number.ok()?)
}
