//! Doxygen lists a member function twice if it cannot match the definition outside the class with the
//! declaration in it, as when they spell a type differently. Here they become one member again.

use std::mem;

use rustc_hash::FxHashMap;

use super::{Content, Element, MemberPosition};

/// The declaration takes the definition's comment, and keeps the rest of it as `definition-of-member`.
pub(super) fn join(class: &mut Element) {
    if !matches!(class.kind(), "class" | "struct" | "union") {
        return;
    }
    for pair in find_pairs(class) {
        // An element without a name takes the definition's place, so that the other positions stay right.
        let Some(mut definition) = class.member_at_mut(pair.definition).map(mem::take) else { continue };
        let Some(declaration) = class.member_at_mut(pair.declaration) else { continue };
        if !declaration.is_documented() {
            declaration.content.retain(|content| !is_description(content));
            declaration.content.extend(definition.content.extract_if(.., |content| is_description(content)));
        }
        definition.name = "definition-of-member".to_owned();
        declaration.content.push(Content::Element(definition));
    }
}

struct Pair {
    declaration: MemberPosition,
    definition: MemberPosition,
}

/// Finds each two functions that are alike, and of which one is inside the class and one outside.
fn find_pairs(class: &Element) -> Vec<Pair> {
    let mut functions_by_key: FxHashMap<String, Vec<_>> = FxHashMap::default();
    for (position, member) in class.defined_members() {
        if member.kind() == "function" {
            functions_by_key.entry(key(member)).or_default().push((position, member));
        }
    }
    let last_line = class.line_in_location("bodyend").unwrap_or(usize::MAX);
    let is_inside = |member: &Element| member.line() <= last_line && member.file() == class.file();
    let mut pairs = Vec::new();
    for functions in functions_by_key.values() {
        let [(first_position, first), (second_position, second)] = functions[..] else { continue };
        if is_inside(first) && !is_inside(second) {
            pairs.push(Pair { declaration: first_position, definition: second_position });
        } else if is_inside(second) && !is_inside(first) {
            pairs.push(Pair { declaration: second_position, definition: first_position });
        }
    }
    pairs
}

/// What a declaration and its definition have in common, however they spell the types.
fn key(function: &Element) -> String {
    let parameter_names: Vec<&str> = function.children("param").map(|parameter| parameter.field("declname")).collect();
    format!("{} {} {}", function.field("name"), function.attribute("const"), parameter_names.join(","))
}

fn is_description(content: &Content) -> bool {
    content.as_element().is_some_and(|element| element.name.ends_with("description"))
}
