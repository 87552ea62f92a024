//! With `INLINE_SIMPLE_STRUCTS`, Doxygen 1.9.4 gives an unnamed struct the fields of every other whose
//! number starts like its own: `@12` has those of `@1` too. Their lines tell them apart.

use super::Element;

pub(super) fn remove_foreign_fields(compound: &mut Element) {
    let is_unnamed_type = matches!(compound.kind(), "struct" | "union") && compound.field("compoundname").contains('.');
    if !is_unnamed_type {
        return;
    }
    let Some(first_line) = compound.line_in_location("bodystart") else { return };
    let Some(last_line) = compound.line_in_location("bodyend") else { return };
    let file = compound.file().to_owned();
    let is_foreign = |field: &Element| {
        field.kind() == "variable" && field.file() == file && !(first_line..=last_line).contains(&field.line())
    };
    for section in compound.elements_mut().filter(|section| section.name == "sectiondef") {
        section.content.retain(|content| !content.as_element().is_some_and(is_foreign));
    }
}
