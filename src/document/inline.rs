//! The nodes within a line of text: words, code, links, images and the like.

use arcstr::{ArcStr, Substr};

use super::{Anchor, Formula, Reference, ReferenceKind, Target, TargetKind};
use crate::source::Span;

/// All pages stay in memory, and most of their nodes are inlines. So an inline is small, and its text is a slice of
/// the source where that is possible.
#[derive(Clone, Debug, Hash)]
pub enum Inline {
    Text(Substr),
    Code(Substr),
    Styled(Style, Box<[Inline]>),
    Link(Box<Link>),
    Image(Box<Image>),
    Html(Box<Html>),
    Math(Box<Formula>),
    Target(Box<Target>),
    /// The name of an icon, which decorates and says nothing by itself.
    Icon(String),
    Checkbox(bool),
    Break,
}

const _: () = assert!(size_of::<Inline>() <= 32, "put the data of a large variant in a `Box`");

impl Inline {
    pub fn text(text: impl Into<Substr>) -> Self {
        Self::Text(text.into())
    }

    pub fn code(code: impl Into<Substr>) -> Self {
        Self::Code(code.into())
    }

    pub fn styled(style: Style, content: Vec<Inline>) -> Self {
        Self::Styled(style, content.into())
    }

    pub fn math(tex: impl Into<String>, span: Span) -> Self {
        Self::Math(Box::new(Formula::inline(tex, span)))
    }

    pub fn link(reference: Reference, content: Vec<Inline>) -> Self {
        Self::Link(Box::new(Link { reference, content, tooltip: String::new() }))
    }

    pub fn target(target: Target) -> Self {
        Self::Target(Box::new(target))
    }

    /// Unlike [`Self::Code`], it does not link to a symbol that happens to have that name.
    pub fn unlinked_code(code: &str) -> Self {
        Self::styled(Style::Monospace, vec![Self::text(code)])
    }

    /// An id in the page that has no name, so that only a URL can lead to it.
    pub fn anchor(anchor: Anchor, span: &Span) -> Self {
        Self::target(Target::new(TargetKind::Anchor, "", anchor, span.clone()))
    }

    /// `classes` are CSS classes, separated by spaces.
    pub fn classed(classes: &str, content: Vec<Inline>) -> Self {
        Self::styled(Style::Class(classes.into()), content)
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Style {
    Emphasis,
    Strong,
    Strikethrough,
    Subscript,
    Superscript,
    Key,
    /// Code that has markup inside it.
    Monospace,
    /// Holds what the letters stand for.
    Abbreviation(ArcStr),
    /// CSS classes, separated by spaces.
    Class(ArcStr),
}

#[derive(Clone, Debug, Hash)]
pub struct Link {
    pub reference: Reference,
    /// If empty, the link shows the title of what it leads to.
    pub content: Vec<Inline>,
    pub tooltip: String,
}

#[derive(Clone, Debug, Hash)]
pub struct Image {
    pub reference: Reference,
    pub alt: String,
    pub tooltip: String,
    /// CSS lengths.
    pub width: Option<String>,
    pub height: Option<String>,
    /// Percent of its natural size.
    pub scale: Option<u32>,
    pub classes: String,
}

impl Image {
    pub fn new(reference: Reference, alt: String) -> Self {
        Self { reference, alt, tooltip: String::new(), width: None, height: None, scale: None, classes: String::new() }
    }
}

/// Checks that `text` is a number and a unit, so that nothing else can reach a `style` attribute.
/// A number alone means pixels.
pub fn css_length(text: &str) -> Option<String> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let unit = if number.len() == text.len() { "px" } else { &text[number.len()..] };
    let number: f32 = number.trim().parse().ok()?;
    Some(format!("{number}{unit}"))
}

/// Raw HTML, split at its URLs so that they can be checked and rewritten.
#[derive(Clone, Debug, Default, Hash)]
pub struct Html {
    pub parts: Vec<HtmlPart>,
    pub anchors: Vec<Anchor>,
    /// What a browser would show of it, for search and for formats other than HTML.
    pub text: String,
}

#[derive(Clone, Debug, Hash)]
pub enum HtmlPart {
    Markup(String),
    /// Stands inside an attribute's value.
    Url(Reference),
}

/// The words of `content` without their markup.
pub fn plain_text(content: &[Inline]) -> String {
    let mut text = String::new();
    push_plain_text(&mut text, content);
    text
}

fn push_plain_text(text: &mut String, content: &[Inline]) {
    for inline in content {
        match inline {
            Inline::Text(words) | Inline::Code(words) => text.push_str(words),
            Inline::Math(formula) => text.push_str(&formula.tex),
            Inline::Styled(_, content) => push_plain_text(text, content),
            Inline::Link(link) if link.reference.kind == ReferenceKind::Footnote => {}
            Inline::Link(link) if link.content.is_empty() => text.push_str(&link.reference.name),
            Inline::Link(link) => push_plain_text(text, &link.content),
            Inline::Break => text.push(' '),
            Inline::Image(_) | Inline::Html(_) | Inline::Target(_) | Inline::Icon(_) | Inline::Checkbox(_) => {}
        }
    }
}
