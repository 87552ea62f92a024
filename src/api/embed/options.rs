//! The options of one of Breathe's directives, and which members they select.

use crate::api::xml::Element;

/// Keys and their values.
#[derive(Clone, Default)]
pub struct EmbedOptions<'a>(Vec<(&'a str, &'a str)>);

impl<'a> EmbedOptions<'a> {
    /// Of two with one key, the later counts.
    pub fn new(options: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(options.collect())
    }

    pub(in crate::api) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(in crate::api) fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(given, _)| *given == key).map(|(_, value)| value.trim())
    }

    /// Whether a class shows this member, or this class inside it. It shows none unless it is asked to.
    pub(super) fn selects(&self, name: &str, protection: &str) -> bool {
        let is_named =
            |names: &str| names.split(',').any(|it| it.trim() == name || it.split_whitespace().any(|it| it == name));
        match (self.get("members"), protection) {
            (Some(names), _) if !names.is_empty() && is_named(names) => true,
            (_, "protected") => self.has("protected-members"),
            (_, "private") => self.has("private-members"),
            (names, _) => names == Some(""),
        }
    }

    pub(super) fn selects_member(&self, member: &Element) -> bool {
        let is_asked_for = self.has("undoc-members") || self.get("members").is_some_and(|names| !names.is_empty());
        self.selects(member.field("name"), member.attribute("prot")) && (is_asked_for || member.is_documented())
    }

    /// `membergroups` names the groups that a comment makes with `@name`.
    pub(super) fn selects_section(&self, section: &Element) -> bool {
        let title = section.child("header").text();
        self.get("membergroups")
            .is_none_or(|groups| !title.is_empty() && format!(" {groups} ").contains(&format!(" {title} ")))
    }
}
