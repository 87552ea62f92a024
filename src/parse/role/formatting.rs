//! The roles that only change how their text looks.

use super::Role;
use crate::document::{Inline, Style};
use crate::parse::text::split_around;
use crate::parse::{Parser, raw_html};
use crate::source::Excerpt;

pub fn styled(role: &Role, style: Style) -> Vec<Inline> {
    vec![Inline::styled(style, vec![Inline::text(&role.text)])]
}

pub fn literal(_: &mut Parser, role: &Role) -> Vec<Inline> {
    vec![Inline::code(&role.text)]
}

pub fn raw(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    let markup = Excerpt::detached(&role.written, role.span.clone());
    vec![Inline::Html(Box::new(raw_html::read(parser, &markup)))]
}

/// The meaning follows the letters in parentheses: `SDK (software development kit)`.
pub fn abbreviation(_: &mut Parser, role: &Role) -> Vec<Inline> {
    let parts = role.text.strip_suffix(')').and_then(|unclosed| unclosed.split_once('('));
    let (letters, meaning) = parts.unwrap_or((&role.text, ""));
    vec![Inline::styled(Style::Abbreviation(meaning.into()), vec![Inline::text(letters.trim_end())])]
}

/// Code in which `{name}` marks what the reader fills in.
pub fn with_placeholders(_: &mut Parser, role: &Role) -> Vec<Inline> {
    let mut content = Vec::new();
    let mut rest = role.text.as_str();
    while let Some((before, placeholder, after)) = split_around(rest, '{', '}') {
        content.push(Inline::text(before));
        content.push(Inline::styled(Style::Emphasis, vec![Inline::text(placeholder)]));
        rest = after;
    }
    content.push(Inline::text(rest));
    vec![Inline::styled(Style::Monospace, content)]
}

pub fn gui_label(_: &mut Parser, role: &Role) -> Vec<Inline> {
    vec![Inline::classed(role.name, vec![Inline::text(without_shortcut_marks(&role.text))])]
}

pub fn menu_selection(_: &mut Parser, role: &Role) -> Vec<Inline> {
    let path = without_shortcut_marks(&role.text).replace("-->", "‣");
    vec![Inline::classed(role.name, vec![Inline::text(path)])]
}

/// The `&` in `&File` marks a shortcut key. `&&`, and `&` before a space, are ampersands.
fn without_shortcut_marks(label: &str) -> String {
    let mut shown = String::with_capacity(label.len());
    let mut characters = label.chars().peekable();
    while let Some(c) = characters.next() {
        if c != '&' || characters.next_if_eq(&'&').is_some() || characters.peek() == Some(&' ') {
            shown.push(c);
        }
    }
    shown
}
