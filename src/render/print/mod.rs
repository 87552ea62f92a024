//! What the formats without a browser, PDF and man, have in common.

pub(super) mod grid;
pub(super) mod raw_html;

use std::borrow::Cow;

use anyhow::Result;
use jiff::Timestamp;
use unicode_width::UnicodeWidthChar;

use crate::document::{Block, Inline, Link, Node, Numbering, ReferenceKind, walk};
use crate::site::{LinkTarget, PageId, Site};
use crate::source::revision;

const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
const TAB_COLUMNS: usize = 8;

/// `SOURCE_DATE_EPOCH`, else the last commit's time, else the start of today.
pub fn date(site: &Site) -> Result<Timestamp> {
    if let Some(given) = revision::source_date_epoch()? {
        return Ok(given);
    }
    let arguments = ["log", "-1", "--no-show-signature", "--format=%ct"];
    if let Some(seconds) = revision::git(&site.config.project_root, &arguments)
        && let Some(committed) = revision::timestamp(&seconds)
    {
        return Ok(committed);
    }
    Ok(Timestamp::from_second(Timestamp::now().as_second() / SECONDS_PER_DAY * SECONDS_PER_DAY)?)
}

/// The site's title as the name of a file, such as `kettle-sdk`.
pub fn short_name(site: &Site) -> String {
    const MOST_WORDS: usize = 8;
    let title = site.title().to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric() && !"_+".contains(c)).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.take(MOST_WORDS).collect();
    if words.is_empty() { "docs".to_owned() } else { words.join("-") }
}

/// Where a link on `page` leads, and what it shows.
pub(super) fn follow<'l>(site: &Site, page: PageId, link: &'l Link) -> (LinkTarget, Cow<'l, [Inline]>) {
    let destination = site.resolve(page, &link.reference).unwrap_or(LinkTarget::NoLink);
    let title = destination.title(&link.reference);
    let text = match (link.reference.kind, &link.content[..]) {
        (ReferenceKind::Footnote, _) => format!("[{title}]"),
        (ReferenceKind::Number, [Inline::Text(pattern)]) => site.fill_number(&destination, pattern),
        (ReferenceKind::ListedName, _) if !matches!(destination, LinkTarget::NoLink) => title.to_owned(),
        (_, []) => title.to_owned(),
        (_, content) => return (destination, content.into()),
    };
    (destination, vec![Inline::text(text)].into())
}

/// The mark of a numbered list's item, such as `iv.`.
pub(super) fn item_mark(numbering: Numbering, index: usize) -> String {
    let number = numbering.start.saturating_add(index as u64);
    let mark = match (numbering.style.to_ascii_lowercase(), number) {
        ('a', 1..=26) => char::from(b'a' + number as u8 - 1).to_string(),
        ('i', 1..400) => roman_numeral(number),
        _ => number.to_string(),
    };
    if numbering.style.is_uppercase() { format!("{}.", mark.to_uppercase()) } else { format!("{mark}.") }
}

fn roman_numeral(mut number: u64) -> String {
    const LETTERS: [(u64, &str); 9] =
        [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")];
    let mut numeral = String::new();
    for (value, letters) in LETTERS {
        while number >= value {
            numeral += letters;
            number -= value;
        }
    }
    numeral
}

/// Code with its tabs expanded and its last line ends removed.
pub(super) fn untabbed(code: &str) -> String {
    let mut text = String::new();
    let mut column = 0;
    for c in code.trim_end_matches('\n').chars() {
        if c == '\t' {
            let spaces = TAB_COLUMNS - column % TAB_COLUMNS;
            text += &" ".repeat(spaces);
            column += spaces;
        } else {
            text.push(c);
            column = if c == '\n' { 0 } else { column + c.width().unwrap_or(0) };
        }
    }
    text
}

/// All the words of `blocks`, without their structure.
pub(super) fn words(blocks: &[Block]) -> String {
    let mut text = String::new();
    walk(blocks, &mut |node| match node {
        Node::Inline(Inline::Text(words) | Inline::Code(words)) => text += words,
        Node::Inline(Inline::Math(formula)) => text += &formula.tex,
        Node::Inline(Inline::Html(html)) | Node::Block(Block::Html(html)) => text += &html.text,
        Node::Block(Block::Diagram(diagram)) => text.extend([" ", &diagram.source]),
        Node::Block(Block::Code(code)) => text.extend([" ", &code.text]),
        Node::Block(_) | Node::Term | Node::Inline(Inline::Break) => text.push(' '),
        Node::Inline(_) => {}
    });
    text
}

/// Whether CSS classes hide something, at least in the light colour scheme.
pub(super) fn is_hidden(classes: &str) -> bool {
    classes.split_whitespace().any(|class| matches!(class, "only-dark" | "sd-d-none" | "d-none"))
}
