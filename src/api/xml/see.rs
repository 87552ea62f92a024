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
        let mut see = match content {
            Content::Element(element) if is_see(&element) => element,
            other => {
                paragraph.content.push(other);
                continue;
            }
        };
        let follows_own_text = !ends_in_enclosing_element(paragraph);
        if !move_into_last_sentence(&mut see, paragraph) {
            paragraph.content.push(Content::Element(see));
        } else if follows_own_text {
            // What follows the section is a paragraph of its own, and this empty one sets it apart.
            paragraph.content.push(Content::Element(Element::named("para")));
        }
    }
}

/// The command also ends a brief description, and then opens the details.
pub(super) fn mend_brief(documented: &mut Element) {
    let mut children = documented.elements_mut();
    let Some(brief) = children.find(|child| child.name == "briefdescription") else { return };
    let Some(details) = children.find(|child| child.name == "detaileddescription") else { return };
    let Some(first_paragraph) = details.elements_mut().next() else { return };
    let Some(Content::Element(see)) = first_paragraph.content.first_mut() else { return };
    if !is_see(see) {
        return;
    }
    let Some(brief_paragraph) = brief.elements_mut().last() else { return };
    let Some(Content::Text(last_words)) = brief_paragraph.content.last_mut() else { return };
    // Doxygen ends a brief description with a full stop if it has none.
    let as_written = last_words.trim_end().trim_end_matches('.').to_owned();
    let is_one_sentence = joining_text(&as_written, "").is_some()
        && (as_written.ends_with(['(', ',']) || see.text().trim_end().ends_with('.'));
    if !is_one_sentence {
        return;
    }
    *last_words = as_written;
    if move_into_last_sentence(see, brief) {
        // An element without a name shows nothing.
        *see = Element::default();
    }
}

fn is_see(element: &Element) -> bool {
    element.name == "simplesect" && element.kind() == "see"
}

/// Moves the words of `see` to the end of the last sentence in `before`.
/// Returns false, and changes nothing, if that sentence is complete.
fn move_into_last_sentence(see: &mut Element, before: &mut Element) -> bool {
    if ends_in_enclosing_element(before) {
        let Some(last) = before.elements_mut().last() else { return false };
        return !is_see(last) && move_into_last_sentence(see, last);
    }
    let Some(Content::Text(last_words)) = before.content.last_mut() else { return false };
    let Some(joining) = joining_text(last_words, &see.text()) else { return false };
    *last_words = format!("{}{joining}", last_words.trim_end());
    for paragraph in see.elements_mut() {
        before.content.append(&mut paragraph.content);
    }
    true
}

/// Whether the last child is one of [`ENCLOSING`], and no words follow it.
fn ends_in_enclosing_element(parent: &Element) -> bool {
    for content in parent.content.iter().rev() {
        match content {
            Content::Text(text) if text.trim().is_empty() => {}
            Content::Text(_) => return false,
            Content::Element(element) => return ENCLOSING.contains(&element.name.as_str()),
        }
    }
    false
}

/// What takes the command's place between `before` and `after`, if they are one sentence.
fn joining_text(before: &str, after: &str) -> Option<&'static str> {
    let last_word = before.split_whitespace().next_back()?.trim_start_matches('(');
    if before.trim_end().ends_with('(') {
        return Some("see ");
    }
    if last_word.ends_with(',') {
        return Some(" see ");
    }
    // Capitals matter here, since "A" may be the name of a matrix.
    if JOINING_WORDS.contains(&last_word) || last_word == "See" {
        return Some(" ");
    }
    // An author who has used full stops so far would have used one here too.
    let is_unfinished = last_word.ends_with(char::is_alphanumeric) && before.contains(". ");
    if is_unfinished && after.contains(". ") { Some(" ") } else { None }
}
