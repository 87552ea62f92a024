//! Adds to an element what Doxygen's XML leaves out, and corrects what it has wrong.

use std::fs;
use std::path::Path;

use super::{Element, ReadOptions, definitions, external, see, unnamed};
use crate::source::path;

/// `element` has just been read from `file`, and its children are mended already.
pub(super) fn element(element: &mut Element, file: &Path, options: &ReadOptions) {
    match &*element.name {
        "para" if element.has_child("simplesect") => see::mend_paragraph(element),
        "memberdef" | "enumvalue" => {
            see::mend_brief(element);
            correct_kind(element);
        }
        "compounddef" => {
            see::mend_brief(element);
            definitions::join(element);
            unnamed::remove_foreign_fields(element);
            options.visibility.mark_hidden(element);
        }
        "location" if let Some(mapping) = &options.mapping => {
            for (_, value) in &mut element.attributes {
                *value = mapping.apply(value);
            }
        }
        "ref" if !element.attribute("external").is_empty() => {
            if let Some(url) = external::url_of(element, &options.tag_files) {
                element.set_attribute("url", url);
            }
        }
        "dotfile" | "mscfile" | "plantumlfile" | "mermaidfile" => {
            if let Some(source) = read_diagram_file(element.attribute("name"), file) {
                element.set_attribute("source", source);
            }
        }
        _ => {}
    }
}

/// Doxygen takes a function that returns a pointer to a function for a variable.
fn correct_kind(member: &mut Element) {
    if member.kind() == "variable"
        && member.field("argsstring").starts_with('(')
        && member.child("type").text().contains("(*)(")
    {
        member.set_attribute("kind", "function".to_owned());
    }
}

/// Doxygen copies a diagram's file to the top of the XML folder, also with `CREATE_SUBDIRS`.
fn read_diagram_file(name: &str, xml_file: &Path) -> Option<String> {
    let top = xml_file.ancestors().skip(1).find(|folder| folder.join("index.xml").is_file())?;
    fs::read_to_string(top.join(path::file_name(name))).ok()
}
