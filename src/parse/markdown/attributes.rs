//! MyST's attribute lists: `{.class #id key=value key="two words"}`.

use super::Reader;
use crate::config::Extension;
use crate::diagnostic::Code;
use crate::document::{Inline, Style, css_length};
use crate::parse::Parser;
use crate::parse::text::{at_most, split_enclosed};
use crate::source::Span;

/// No real list is this long.
const MAX_LENGTH: usize = 500;

#[derive(Default)]
pub struct Attributes<'a> {
    pub id: Option<&'a str>,
    pub classes: Vec<&'a str>,
    pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> Attributes<'a> {
    /// The value of an attribute that may be written with any of `keys`.
    fn get(&self, keys: &[&str]) -> Option<&'a str> {
        self.pairs.iter().find(|(key, _)| keys.contains(key)).map(|(_, value)| *value)
    }

    /// Reports the keys that are not among `known`.
    pub fn check(&self, parser: &mut Parser, known: &[&str], span: &Span) {
        for (key, _) in self.pairs.iter().filter(|(key, _)| !known.contains(key)) {
            let help = "remove it, or use a directive that has such an option";
            parser.report(Code::UnknownOption, span.clone(), format!("the attribute `{key}` has no effect here"), help);
        }
    }
}

/// The list that `text` starts with, and its length with the braces.
pub fn leading(text: &str) -> Option<(Attributes<'_>, usize)> {
    let (list, _) = split_enclosed(at_most(text, MAX_LENGTH), '{', '}')?;
    Some((parse(list)?, list.len() + "{}".len()))
}

/// `list` is what stands between the braces.
pub fn parse(list: &str) -> Option<Attributes<'_>> {
    let mut attributes = Attributes::default();
    let mut rest = list.trim();
    if rest.is_empty() {
        return None;
    }
    while !rest.is_empty() {
        let (word, mut after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if let Some(class) = word.strip_prefix('.') {
            attributes.classes.push(class);
        } else if let Some(id) = word.strip_prefix('#') {
            attributes.id = Some(id);
        } else {
            let (key, mut value) = word.split_once('=')?;
            if value.starts_with('"') {
                // A quoted value may hold spaces, and so may go on after this word.
                (value, after) = rest[key.len() + "=\"".len()..].split_once('"')?;
            }
            match key {
                "class" => attributes.classes.push(value),
                "id" => attributes.id = Some(value),
                _ => attributes.pairs.push((key, value)),
            }
        }
        rest = after.trim_start();
    }
    Some(attributes)
}

impl Reader<'_, '_> {
    /// Applies the attribute list at `offset` to `inline`, if there is such a list.
    pub(super) fn with_attributes(&mut self, mut inline: Inline, offset: usize) -> Inline {
        if !self.parser.has_extension(Extension::AttrsInline) {
            return inline;
        }
        let text = self.text;
        let Some((attributes, length)) = leading(&text[offset..]) else { return inline };
        self.markup_end = offset + length;
        let span = text.span(offset..offset + length);
        attributes.check(self.parser, known_keys(&inline), &span);

        let mut classes = self.parser.unescape_values(&attributes.classes.join(" ")).into_owned();
        if let Inline::Image(image) = &mut inline {
            image.width = attributes.get(&["w", "width"]).and_then(css_length);
            image.height = attributes.get(&["h", "height"]).and_then(css_length);
            image.classes = std::mem::take(&mut classes);
            if let Some(side) = attributes.get(&["a", "align"]) {
                image.classes += &format!(" align-{side}");
            }
        }
        if classes.is_empty() && attributes.id.is_none() {
            return inline;
        }
        let mut content = Vec::new();
        if let Some(id) = attributes.id {
            let name = self.parser.unescape_values(id);
            content.push(Inline::target(self.parser.label(&name, span)));
        }
        match inline {
            Inline::Styled(Style::Class(_), bracketed) => content.extend(bracketed),
            other => content.push(other),
        }
        Inline::classed(&classes, content)
    }
}

fn known_keys(inline: &Inline) -> &'static [&'static str] {
    match inline {
        Inline::Image(_) => &["w", "width", "h", "height", "a", "align"],
        // These are accepted and ignored: they choose colours or how a link opens, and change nothing that is said.
        Inline::Code(_) => &["l", "lexer", "language"],
        Inline::Link(_) => &["target", "rel"],
        _ => &[],
    }
}
