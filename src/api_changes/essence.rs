//! What callers depend on in a declaration. Two declarations with the same essence are no change of the API.

use crate::api::PublicSymbol;
use crate::symbol::{Declaration, Kind, Meaning};

/// The declaration without its spaces, its parameters' names, and its marks of deprecation.
pub fn essence(symbol: &PublicSymbol) -> String {
    let declaration = &symbol.declaration;
    // These names are used again in the declaration, so they are replaced with their numbers rather than removed.
    let (mut text, reused_names) = if symbol.kind == Kind::Macro {
        (declaration.text.clone(), declaration.marked_as(&Meaning::Parameter))
    } else {
        (without_parameter_names_and_deprecation(declaration), declaration.marked_as(&Meaning::TemplateParameter))
    };
    // The declaration leaves out a long value.
    if symbol.value.len() > declaration.text.len() {
        text += &symbol.value;
    }

    let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
    let mut essence = String::new();
    for piece in text.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        match reused_names.iter().position(|name| name == word) {
            Some(number) => essence += &format!("${number}"),
            None => essence += word,
        }
        essence += piece[word.len()..].trim();
    }
    // Callers write the same call for `f()` and for `f(void)`.
    essence.replace("(void)", "()")
}

fn without_parameter_names_and_deprecation(declaration: &Declaration) -> String {
    let mut text = declaration.text.clone();
    // Going backwards keeps the ranges of the earlier marks right.
    for mark in declaration.marks.iter().rev() {
        let range = mark.range.clone();
        match mark.meaning {
            Meaning::Parameter | Meaning::InnerParameter => text.replace_range(range, ""),
            Meaning::Reference(_) if declaration.text[range.clone()].contains("DEPRECATED") => {
                let end = range.end + length_of_arguments(&text[range.end..]);
                text.replace_range(range.start..end, "");
            }
            _ => {}
        }
    }
    text
}

/// The length of the macro's arguments that `text` starts with, with their parentheses. 0 if it has none.
fn length_of_arguments(text: &str) -> usize {
    match text.find(')') {
        Some(closing) if text.starts_with('(') => closing + 1,
        _ => 0,
    }
}
