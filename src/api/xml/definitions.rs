//! Doxygen lists a member function twice if it cannot match the definition outside the class with the
//! declaration in it, as when they spell a type differently. Here they become one member again.

use std::mem;

use rustc_hash::FxHashMap;

use super::{Content, Element};

/// The declaration takes the definition's comment, and keeps the rest of it as `definition-of-member`.
pub(super) fn join(class: &mut Element) {
    if !matches!(class.kind(), "class" | "struct" | "union") {
        return;
    }
    let mut alike: FxHashMap<String, Vec<_>> = FxHashMap::default();
    for (position, member) in class.defined_members() {
        if member.kind() == "function" {
            alike.entry(key(member)).or_default().push((position, member));
        }
    }
    let end_of_class: usize = class.child("location").attribute("bodyend").parse().unwrap_or(usize::MAX);
    let is_outside = |member: &Element| member.line() > end_of_class || member.file() != class.file();
    let mut pairs = Vec::new();
    for members in alike.values() {
        if let [first, second] = members[..]
            && is_outside(first.1) != is_outside(second.1)
        {
            pairs.push(if is_outside(second.1) { (first.0, second.0) } else { (second.0, first.0) });
        }
    }
    for (declaration, definition) in pairs {
        // An element without a name takes its place, so that the other positions stay right.
        let Some(mut definition) = member_mut(class, definition).map(mem::take) else { continue };
        let Some(declaration) = member_mut(class, declaration) else { continue };
        if !declaration.is_documented() {
            let is_description =
                |content: &Content| matches!(content, Content::Element(it) if it.name.ends_with("description"));
            declaration.content.retain(|content| !is_description(content));
            declaration.content.extend(definition.content.extract_if(.., |content| is_description(content)));
        }
        definition.name = "definition-of-member".to_owned();
        declaration.content.push(Content::Element(definition));
    }
}

/// What the two have in common, however they spell the types and the parameters.
fn key(function: &Element) -> String {
    let parameter_names: Vec<&str> = function.children("param").map(|it| it.field("declname")).collect();
    format!("{} {} {}", function.field("name"), function.attribute("const"), parameter_names.join(","))
}

fn member_mut(class: &mut Element, (section, member): super::MemberPosition) -> Option<&mut Element> {
    let Content::Element(section) = class.content.get_mut(section)? else { return None };
    let Content::Element(member) = section.content.get_mut(member)? else { return None };
    Some(member)
}
