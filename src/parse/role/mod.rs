//! The roles, shared by Markdown and reST.
//!
//! To add one, write a function that turns a [`Role`] into inlines, such as [`formatting::abbreviation`], and give
//! it a row in [`registry`] and one in `docs/directives.md`.
//!
//! The roles that refer to symbols have no rows. They are in [`super::domain::roles`], which is asked first, so a row
//! cannot take one of their names, such as `type` or `data`.

mod custom;
mod design;
mod formatting;
mod links;
mod other_project;
mod registry;

pub use custom::{Base, define, set_default};
pub use design::check_octicon;
pub use links::patterned_link;
pub use registry::names;

use super::text::split_title;
use super::{Parser, domain, rst, template};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::Inline;
use crate::source::Span;

/// One use of a role, such as ``:ref:`title <target>` `` or ``{kbd}`text` ``.
pub struct Role<'a> {
    /// In lower case.
    pub name: &'a str,
    /// What stands between the backquotes, on one line, with reST's backslashes still in it.
    pub written: String,
    /// The same without those backslashes.
    pub text: String,
    /// The two parts of `title <target>`. Any other text is all target.
    pub title: Option<String>,
    pub target: String,
    /// What follows ` ; ` in a badge. It is not a part of the fields above.
    pub tooltip: &'a str,
    pub span: Span,
}

impl<'a> Role<'a> {
    fn new(name: &'a str, content: &'a str, span: Span, syntax: Syntax) -> Self {
        let (content, tooltip) = match content.rsplit_once(" ; ") {
            Some(parts) if name.starts_with("bdg") => parts,
            _ => (content, ""),
        };
        let unescape = |text: &str| if syntax == Syntax::Rst { rst::unescape(text) } else { text.to_owned() };
        let written = content.replace('\n', " ");
        let (title, target) = split_title(&written);
        Self {
            name,
            text: unescape(&written),
            title: title.map(unescape),
            target: unescape(target),
            written,
            tooltip,
            span,
        }
    }

    pub fn title_or_target(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.target)
    }

    /// The content for a link. Without a title it is empty, and the link shows the title of what it leads to.
    fn title_as_content(&self) -> Vec<Inline> {
        match &self.title {
            Some(title) => vec![Inline::text(title)],
            None => Vec::new(),
        }
    }
}

/// `content` is as written, with reST's backslashes still in it.
pub fn run(parser: &mut Parser, name: &str, content: &str, span: Span) -> Vec<Inline> {
    match other_project::run(parser, name, content, &span) {
        Some(inlines) => inlines,
        None => run_in_this_project(parser, name, content, span),
    }
}

/// A role that the project or the page defines comes before a built-in one of the same name.
fn run_in_this_project(parser: &mut Parser, name: &str, content: &str, span: Span) -> Vec<Inline> {
    let name = name.to_lowercase();
    let name = name.strip_prefix("std:").unwrap_or(&name);
    let mut role = Role::new(name, content, span, parser.scope.syntax);
    let settings = &parser.config.settings;
    if settings.roles.contains_key(name) {
        return template::role(parser, &role);
    }
    if !is_custom_or_extlink(parser, name)
        && let Some(inline) = domain::roles::run(parser, &role)
    {
        return vec![inline];
    }
    // Sphinx looks for these among the roles of no domain too.
    if matches!(name, "c:ref" | "cpp:ref") {
        role.name = "ref";
    }
    if let Some((_, pattern)) = settings.extlinks.iter().find(|(key, _)| key.eq_ignore_ascii_case(role.name)) {
        return vec![patterned_link(pattern, &role.target, role.title_as_content(), role.span)];
    }
    if let Some(base) = parser.state.custom_roles.get(role.name).cloned() {
        return custom::run(parser, &role, base);
    }
    match registry::find(role.name) {
        Some(run) => run(parser, &role),
        None => unknown(parser, role),
    }
}

fn is_custom_or_extlink(parser: &Parser, name: &str) -> bool {
    parser.state.custom_roles.contains_key(name) || parser.config.settings.extlinks.contains_key(name)
}

fn unknown(parser: &mut Parser, role: Role) -> Vec<Inline> {
    let own_roles = parser.config.settings.roles.keys().map(String::as_str);
    let help = template::help_for_unknown("roles", role.name, own_roles);
    parser.report(Code::UnknownRole, role.span, format!("unknown role `{}`", role.name), help);
    vec![Inline::code(role.text)]
}
