//! With `INLINE_SIMPLE_STRUCTS`, Doxygen 1.9.4 gives an unnamed struct the fields of every other whose
//! number starts like its own: `@12` has those of `@1` too. Their lines tell them apart.

use super::{Content, Element};

pub(super) fn remove_foreign_fields(compound: &mut Element) {
    let location = compound.child("location");
    let (Ok(first), Ok(last)) = (location.attribute("bodystart").parse(), location.attribute("bodyend").parse()) else {
        return;
    };
    if !matches!(compound.kind(), "struct" | "union") || !compound.field("compoundname").contains('.') {
        return;
    }
    let file = compound.file().to_owned();
    let is_foreign =
        |field: &Element| field.kind() == "variable" && field.file() == file && !(first..=last).contains(&field.line());
    for section in compound.elements_mut().filter(|section| section.name == "sectiondef") {
        section.content.retain(|content| !matches!(content, Content::Element(field) if is_foreign(field)));
    }
}
