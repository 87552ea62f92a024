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
    pub(super) fn selects(&self, name: &str, access: &str) -> bool {
        if self.listed_members().is_some_and(|list| has_name(list, name)) {
            return true;
        }
        match access {
            "protected" => self.has("protected-members"),
            "private" => self.has("private-members"),
            _ => self.asks_for_all_members(),
        }
    }

    pub(super) fn selects_member(&self, member: &Element) -> bool {
        let shows_undocumented = self.has("undoc-members") || self.listed_members().is_some();
        self.selects(member.field("name"), member.access()) && (shows_undocumented || member.is_documented())
    }

    /// `membergroups` names the groups that a comment makes with `@name`.
    pub(super) fn selects_section(&self, section: &Element) -> bool {
        let Some(groups) = self.get("membergroups") else { return true };
        let title = section.child("header").text();
        // Spaces separate the titles, but a title may have spaces too.
        !title.is_empty() && format!(" {groups} ").contains(&format!(" {title} "))
    }

    /// Whether `members` is given without a value.
    pub(super) fn asks_for_all_members(&self) -> bool {
        self.get("members") == Some("")
    }

    fn listed_members(&self) -> Option<&str> {
        if self.asks_for_all_members() { None } else { self.get("members") }
    }
}

/// Commas or spaces separate the names in `list`, but a name such as `operator bool` has a space itself.
fn has_name(list: &str, name: &str) -> bool {
    list.split(',').any(|item| item.trim() == name || item.split_whitespace().any(|word| word == name))
}
