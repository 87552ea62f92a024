//! What a Doxyfile hides. Doxygen applies that to its HTML, but puts everything in the XML.

use rustc_hash::FxHashSet;

use super::Element;

/// Each flag says whether such things are shown.
pub struct Visibility {
    pub private: bool,
    pub private_virtual: bool,
    /// Static functions and variables outside classes.
    pub statics: bool,
    pub undocumented_members: bool,
    pub undocumented_classes: bool,
    /// The ids of the compounds that Doxygen's HTML gives a page, if they are known. The XML cannot tell:
    /// a header with a bare `@file` looks like one without.
    pub pages: Option<FxHashSet<String>>,
}

impl Default for Visibility {
    /// For XML whose Doxyfile is not known.
    fn default() -> Self {
        Self {
            private: false,
            private_virtual: true,
            statics: true,
            undocumented_members: true,
            undocumented_classes: true,
            pages: None,
        }
    }
}

impl Visibility {
    /// Marks `compound`, and the members and inner classes in it.
    pub(super) fn mark(&self, compound: &mut Element) {
        compound.is_hidden = !self.shows_compound(compound);
        let is_class = !matches!(compound.kind(), "file" | "namespace" | "group");
        for child in compound.elements_mut() {
            if child.name == "innerclass" {
                child.is_hidden = child.attribute("prot") == "private" && !self.private;
            }
            for member in child.elements_mut().filter(|it| it.name == "memberdef") {
                let is_hidden_static = member.has("static") && !is_class && !self.statics;
                member.is_hidden = is_hidden_static || !self.shows_member(member);
            }
        }
    }

    fn shows_compound(&self, compound: &Element) -> bool {
        if compound.attribute("prot") == "private" && !self.private {
            return false;
        }
        match compound.kind() {
            "file" | "namespace" => self.pages.as_ref().is_none_or(|pages| pages.contains(compound.id())),
            "class" | "struct" | "union" | "interface" => {
                // The comment of an unnamed type is that of the field which has it.
                let is_unnamed = compound.field("compoundname").contains(['.', '@']);
                self.undocumented_classes || is_unnamed || compound.is_documented()
            }
            _ => true,
        }
    }

    fn shows_member(&self, member: &Element) -> bool {
        if member.attribute("prot") == "private" && !self.private {
            let is_virtual = matches!(member.attribute("virt"), "virtual" | "pure-virtual");
            return self.private_virtual && is_virtual && member.is_documented();
        }
        member.is_documented() || (self.undocumented_members && member.kind() != "friend")
    }
}
