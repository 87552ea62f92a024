//! What a Doxyfile hides. Doxygen applies that to its HTML, but puts everything in the XML.

use rustc_hash::FxHashSet;

use super::Element;

pub struct Visibility {
    pub shows_private: bool,
    pub shows_private_virtual: bool,
    /// Static functions and variables outside classes.
    pub shows_static: bool,
    pub shows_undocumented_members: bool,
    pub shows_undocumented_classes: bool,
    /// The ids of the compounds that Doxygen's HTML gives a page, if they are known. The XML cannot tell:
    /// a header with a bare `@file` looks like one without.
    pub ids_with_page: Option<FxHashSet<String>>,
}

impl Default for Visibility {
    /// For XML whose Doxyfile is not known.
    fn default() -> Self {
        Self {
            shows_private: false,
            shows_private_virtual: true,
            shows_static: true,
            shows_undocumented_members: true,
            shows_undocumented_classes: true,
            ids_with_page: None,
        }
    }
}

impl Visibility {
    /// Sets `is_hidden` in `compound`, and in its members and inner classes.
    pub(super) fn mark_hidden(&self, compound: &mut Element) {
        compound.is_hidden = !self.shows_compound(compound);
        let is_class = !matches!(compound.kind(), "file" | "namespace" | "group");
        for child in compound.elements_mut() {
            if child.name == "innerclass" {
                child.is_hidden = child.access() == "private" && !self.shows_private;
            }
            for member in child.elements_mut().filter(|element| element.is_member_definition()) {
                let is_hidden_static = member.has_flag("static") && !is_class && !self.shows_static;
                member.is_hidden = is_hidden_static || !self.shows_member(member);
            }
        }
    }

    fn shows_compound(&self, compound: &Element) -> bool {
        if compound.access() == "private" && !self.shows_private {
            return false;
        }
        match compound.kind() {
            "file" | "namespace" => match &self.ids_with_page {
                Some(ids) => ids.contains(compound.id()),
                None => true,
            },
            "class" | "struct" | "union" | "interface" => {
                // The comment of an unnamed type is that of the field which has it.
                let is_unnamed = compound.field("compoundname").contains(['.', '@']);
                self.shows_undocumented_classes || is_unnamed || compound.is_documented()
            }
            _ => true,
        }
    }

    fn shows_member(&self, member: &Element) -> bool {
        if member.access() == "private" && !self.shows_private {
            return self.shows_private_virtual && member.is_virtual() && member.is_documented();
        }
        member.is_documented() || (self.shows_undocumented_members && member.kind() != "friend")
    }
}
