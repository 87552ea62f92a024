//! `|name|`, which stands for what `.. |name| directive::` defines.

use crate::diagnostic::Code;
use crate::document::{Inline, normalize_name};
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

pub(in crate::parse) fn substitute(parser: &mut Parser, name: &str, span: Span) -> Vec<Inline> {
    let key = normalize_name(name);
    if let Some(definition) = parser.definitions.replacements.get(&key).cloned() {
        let size = definition.argument.len() + definition.body.len();
        return parser.expand(format!("`|{name}|`"), size, &span, |parser| expand(parser, name, &definition));
    }
    parser.definitions.missed.insert(key);
    if let Some(value) = parser.substitution(name) {
        return parser.expand(format!("`|{name}|`"), value.len(), &span, |parser| {
            parser.inlines(&Excerpt::detached(value, span.clone()))
        });
    }
    let sign = SIGNS.iter().find(|(known, _)| *known == name).map(|(_, sign)| sign.to_string());
    // A build's date would make every build differ.
    let fact = if name == "today" { Some(String::new()) } else { parser.project_fact(name) };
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
            let blocks = directive::run(parser, definition.clone());
            let inlines = blocks.into_iter().filter_map(|block| match block {
                crate::document::Block::Html(html) => Some(Inline::Html(html)),
                _ => None,
            });
            inlines.collect()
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
