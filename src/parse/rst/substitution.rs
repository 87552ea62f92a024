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
    directive::check_options(parser, &definition);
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

/// Whether the substitution takes the white space before it away, and that after it.
pub(super) fn trims(parser: &mut Parser, name: &str) -> (bool, bool) {
    let Some(definition) = find(parser, name) else { return (false, false) };
    let has = |key| definition.options.has(key) || definition.options.has("trim");
    (has("ltrim"), has("rtrim"))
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
    let sign = SIGNS.iter().find(|(known, _)| *known == name).map(|(_, sign)| sign.to_string());
    // A build's date would make every build differ.
    let fact = if name == "today" { Some(String::new()) } else { parser.sphinx_setting(name) };
    vec![Inline::Text(sign.or(fact).unwrap_or_else(|| {
        let help = format!("define it with `.. |{name}| replace:: …`, or write `\\|` for a bar");
        parser.report(Code::UnresolvedReference, span, format!("no substitution is named `{name}`"), help);
        format!("|{name}|")
    }))]
}

fn expand(parser: &mut Parser, name: &str, definition: &Directive) -> Vec<Inline> {
    match definition.name.as_str() {
        "replace" => {
            [&definition.argument, &definition.body].into_iter().flat_map(|text| parser.inlines(text)).collect()
        }
        "unicode" => vec![Inline::Text(
            definition.argument.split_whitespace().take_while(|code| *code != "..").map(character).collect(),
        )],
        "image" => vec![directive::picture(parser, definition, name)],
        _ => {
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
    }
}

/// `U+2122`, `0x2122`, `&#x2122;` or `8482`; anything else stands for itself.
fn character(code: &str) -> String {
    let hexadecimal =
        ["U+", "u+", "0x", "\\x", "\\u", "&#x", "x", "u", "U"].into_iter().find_map(|prefix| code.strip_prefix(prefix));
    let number = hexadecimal
        .map_or_else(|| code.parse().ok(), |digits| u32::from_str_radix(digits.trim_end_matches(';'), 16).ok());
    number.and_then(char::from_u32).map_or_else(|| code.to_owned(), String::from)
}
