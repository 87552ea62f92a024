//! The table of roles: the names of each, and the function that reads it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Role, design, formatting, links};
use crate::document::{Inline, ReferenceKind, Style, TargetKind};
use crate::parse::{Parser, domain, rst};

type Run = fn(&mut Parser, &Role) -> Vec<Inline>;

struct Row {
    /// The names that an editor offers, separated by spaces.
    offered: &'static str,
    /// Synonyms and rare names, which work but are not offered.
    others: &'static str,
    run: Run,
}

const fn row(offered: &'static str, others: &'static str, run: Run) -> Row {
    Row { offered, others, run }
}

static ROWS: &[Row] = &[
    // Links
    row("doc", "", |parser, role| links::titled(parser, role, ReferenceKind::Page)),
    row("ref", "", |parser, role| links::titled(parser, role, ReferenceKind::Target(TargetKind::Label))),
    row("numref", "", |parser, role| links::titled(parser, role, ReferenceKind::Number)),
    row("any", "", |parser, role| links::titled(parser, role, ReferenceKind::Any)),
    row("eq", "math:numref", |parser, role| links::titled(parser, role, ReferenceKind::Target(TargetKind::Equation))),
    row("term", "", links::term),
    row("download", "", links::download),
    row("option", "", links::option),
    row("envvar", "", links::environment_variable),
    row("pep rfc", "cve cwe", links::numbered_document),
    row("index", "", links::index_entry),
    // Formatting
    row("dfn", "emphasis title-reference title t", |_, role| formatting::styled(role, Style::Emphasis)),
    row("command program", "strong", |_, role| formatting::styled(role, Style::Strong)),
    row("sub", "subscript", |_, role| formatting::styled(role, Style::Subscript)),
    row("sup", "superscript", |_, role| formatting::styled(role, Style::Superscript)),
    row("kbd", "", |_, role| formatting::styled(role, Style::Key)),
    row("code", "", |_, role| vec![Inline::code(&role.written)]),
    row("", "literal regexp manpage makevar mimetype mailheader keyword token", formatting::literal),
    row("", "rst:dir rst:role", |_, role| vec![Inline::code(role.title_or_target())]),
    row("file samp", "", formatting::with_placeholders),
    row("guilabel", "", formatting::gui_label),
    row("menuselection", "", formatting::menu_selection),
    row("abbr", "abbreviation", formatting::abbreviation),
    // Other markup
    row("math", "", |_, role| vec![Inline::math(&role.written, role.span.clone())]),
    row("", "raw", formatting::raw),
    row("", "sub-ref substitution-reference", |parser, role| rst::substitute(parser, &role.text, role.span.clone())),
    // sphinx-design
    row("octicon", "fa fas far fab", design::icon),
    row("bdg", "", design::badge),
];

/// Families of roles whose names go on with a style or a colour.
static BY_PREFIX: &[(&str, Run)] = &[("fa-", design::icon), ("material-", design::icon), ("bdg-", design::badge)];

static BY_NAME: LazyLock<FxHashMap<&str, Run>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::default();
    for row in ROWS {
        for name in row.offered.split_whitespace().chain(row.others.split_whitespace()) {
            by_name.insert(name, row.run);
        }
    }
    by_name
});

/// `name` is in lower case.
pub fn find(name: &str) -> Option<Run> {
    if let Some(run) = BY_NAME.get(name) {
        return Some(*run);
    }
    let (_, run) = BY_PREFIX.iter().find(|(prefix, _)| name.starts_with(prefix))?;
    Some(*run)
}

/// The names that an editor offers.
pub fn names() -> impl Iterator<Item = &'static str> {
    let mut names: Vec<&str> = ROWS.iter().flat_map(|row| row.offered.split_whitespace()).collect();
    names.sort_unstable();
    names.into_iter().chain(domain::roles::OFFERED_NAMES.split_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_has_two_rows() {
        let mut seen = Vec::new();
        for name in ROWS.iter().flat_map(|row| [row.offered, row.others]).flat_map(str::split_whitespace) {
            assert!(!seen.contains(&name), "`{name}` has two rows, and only the last would count");
            seen.push(name);
        }
    }
}
