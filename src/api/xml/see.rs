//! Puts a `@see` that stands in the middle of a sentence back into that sentence.
//!
//! To Doxygen the command always starts a "See also" section, which takes the rest of the paragraph.
//! The XML does not tell whether it began a line, so the words before it decide.

use std::mem;

use super::{Content, Element};

/// No sentence ends in one of these.
const JOINING_WORDS: [&str; 27] = [
    "a", "also", "an", "and", "as", "at", "by", "call", "calling", "for", "from", "in", "into", "like", "of", "or",
    "see", "than", "the", "through", "to", "use", "using", "via", "with", "e.g.", "i.e.",
];

/// The elements whose last words a `@see` right after them may continue.
const ENCLOSING: [&str; 7] =
    ["para", "parameterlist", "parameteritem", "parameterdescription", "simplesect", "listitem", "itemizedlist"];

pub(super) fn mend_paragraph(paragraph: &mut Element) {
    for content in mem::take(&mut paragraph.content) {
        match content {
            Content::Element(see) if is_see(&see) => {
                let is_own_text = last_element(paragraph).is_none_or(|last| !ENCLOSING.contains(&&*last.name));
                match continue_sentence(paragraph, see) {
                    // What follows the section is a paragraph of its own.
                    None if is_own_text => paragraph.content.push(Content::Element(Element::named("para"))),
                    None => {}
                    Some(see) => paragraph.content.push(Content::Element(see)),
                }
            }
            other => paragraph.content.push(other),
        }
    }
}

/// The command also ends a brief description, and then opens the details.
pub(super) fn mend_brief(documented: &mut Element) {
    let mut parts = documented.elements_mut();
    let Some(brief) = parts.find(|it| it.name == "briefdescription") else { return };
    let details = parts.find(|it| it.name == "detaileddescription");
    let Some(paragraph) = details.and_then(|details| details.elements_mut().next()) else { return };
    let Some(Content::Element(first)) = paragraph.content.first_mut() else { return };
    if !is_see(first) {
        return;
    }
    let Some(Content::Text(words)) = brief.elements_mut().last().and_then(|it| it.content.last_mut()) else { return };
    // Doxygen ends a brief description with a full stop if it has none.
    let written = words.trim_end().trim_end_matches('.').to_owned();
    if joint(&written, "").is_some() && (written.ends_with(['(', ',']) || first.text().trim_end().ends_with('.')) {
        *words = written;
        // An element without a name shows nothing.
        *first = continue_sentence(brief, mem::take(first)).unwrap_or_default();
    }
}

fn is_see(element: &Element) -> bool {
    element.name == "simplesect" && element.kind() == "see"
}

/// Moves the words of `see` to the end of the last sentence in `before`, or gives it back if that one is complete.
fn continue_sentence(before: &mut Element, see: Element) -> Option<Element> {
    let ends_in_container = last_element(before).is_some_and(|last| ENCLOSING.contains(&&*last.name));
    if ends_in_container {
        return match before.elements_mut().last() {
            Some(last) if !is_see(last) => continue_sentence(last, see),
            _ => Some(see),
        };
    }
    let Some(Content::Text(words)) = before.content.last_mut() else { return Some(see) };
    let Some(joint) = joint(words, &see.text()) else { return Some(see) };
    *words = format!("{}{joint}", words.trim_end());
    for paragraph in see.into_elements() {
        before.content.extend(paragraph.content);
    }
    None
}

/// The last child, unless words follow it.
fn last_element(parent: &Element) -> Option<&Element> {
    let is_blank = |content: &&Content| matches!(content, Content::Text(text) if text.trim().is_empty());
    match parent.content.iter().rfind(|content| !is_blank(content))? {
        Content::Element(element) => Some(element),
        Content::Text(_) => None,
    }
}

/// What takes the command's place between `before` and `after`, if they are one sentence.
fn joint(before: &str, after: &str) -> Option<&'static str> {
    let last_word = before.split_whitespace().next_back()?.trim_start_matches('(');
    if before.trim_end().ends_with('(') {
        return Some("see ");
    }
    if last_word.ends_with(',') {
        return Some(" see ");
    }
    // "A" may be the name of a matrix.
    if JOINING_WORDS.contains(&last_word) || last_word == "See" {
        return Some(" ");
    }
    // An author who has used full stops so far would have used one here too.
    let is_unfinished = last_word.ends_with(char::is_alphanumeric) && before.contains(". ");
    if is_unfinished && after.contains(". ") { Some(" ") } else { None }
}
