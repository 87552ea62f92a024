//! Keeps the values that a template prints from being read as markup.
//!
//! No one way of escaping works in text, in a link's address and in code alike. So each ASCII character of a value
//! that is no letter or digit is swapped for one of private use, and swapped back once the Markdown has been read.

use std::borrow::Cow;

use super::TemplateUse;
use crate::config::markup::{VALUE_END, VALUE_START};
use crate::parse::Parser;
use crate::source::Excerpt;

/// Stands for ASCII's first character, and the next 127 for the others.
const FIRST_ESCAPED: u32 = 0x10ff00;
/// Stands for the whole content of the directive, which is read as markup from where it is written.
pub const CONTENT: char = '\u{10ff82}';

/// Escapes the values in a template's `output`, where each stands between two marks.
pub(super) fn escape(output: &str, content: Option<&str>) -> String {
    let mut escaped = String::with_capacity(output.len());
    let mut rest = output;
    while let Some((before, open)) = rest.split_once(VALUE_START) {
        let (value, after) = open.split_once(VALUE_END).unwrap_or((open, ""));
        escaped += before;
        if !value.is_empty() && content == Some(value) {
            escaped.push(CONTENT);
        } else {
            escaped.extend(value.chars().map(escape_character));
        }
        rest = after;
    }
    escaped + rest
}

fn escape_character(c: char) -> char {
    if c.is_ascii() && !c.is_ascii_alphanumeric() {
        char::from_u32(FIRST_ESCAPED + u32::from(c)).unwrap_or(c)
    } else {
        c
    }
}

/// `uses` are the templates that the text lies in, and `push` appends a character of a value.
fn unescape(text: &str, uses: &[TemplateUse], push: fn(&mut String, char)) -> String {
    let Some((innermost, outer)) = uses.split_last() else { return text.to_owned() };
    let mut unescaped = String::with_capacity(text.len());
    for c in text.chars() {
        match u32::from(c).checked_sub(FIRST_ESCAPED) {
            Some(code @ ..128) => push(&mut unescaped, char::from(code as u8)),
            _ if c == CONTENT => {
                let content = unescape(innermost.content.as_deref().unwrap_or_default(), outer, String::push);
                for c in content.chars() {
                    push(&mut unescaped, c);
                }
            }
            _ => unescaped.push(c),
        }
    }
    unescaped
}

fn push_as_html(html: &mut String, c: char) {
    match c {
        '<' | '>' | '&' | '"' | '\'' => *html += &format!("&#{};", u32::from(c)),
        _ => html.push(c),
    }
}

impl Parser<'_> {
    /// `text` with its values as they were. Outside a template it has none.
    pub(in crate::parse) fn unescape_values<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.is_in_template() { unescape(text, &self.template_stack, String::push).into() } else { text.into() }
    }

    pub(in crate::parse) fn unescape_values_in_excerpt(&self, text: Excerpt) -> Excerpt {
        self.unescape_excerpt(text, String::push)
    }

    /// The values stay text, within an attribute too.
    pub(in crate::parse) fn unescape_values_in_html(&self, markup: Excerpt) -> Excerpt {
        self.unescape_excerpt(markup, push_as_html)
    }

    fn unescape_excerpt(&self, text: Excerpt, push: fn(&mut String, char)) -> Excerpt {
        if !self.is_in_template() || text.is_ascii() {
            return text;
        }
        Excerpt::detached(unescape(&text, &self.template_stack, push), text.full_span())
    }
}
