//! The roles of sphinx-design: icons and badges.

use super::{Role, links};
use crate::diagnostic::Code;
use crate::document::{Inline, ReferenceKind, Style};
use crate::parse::Parser;
use crate::source::Span;

const OCTICON_SIZES: [u8; 3] = [16, 24, 12];

/// A size and classes may follow the icon's name, each after a semicolon. They are ignored.
pub(super) fn icon(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    let icon = role.text.split(';').next().unwrap_or_default().trim().replace('_', "-");
    // The other sets of icons are not built in, so their names cannot be checked.
    if role.name == "octicon" {
        check_octicon(parser, &icon, role.span.clone());
    }
    vec![Inline::Icon(icon)]
}

pub fn check_octicon(parser: &mut Parser, name: &str, span: Span) {
    let exists = OCTICON_SIZES.iter().any(|size| octicons_pack::get_icon(&format!("{name}-{size}")).is_some());
    if !exists {
        let message = format!("no Octicon is named `{name}`, so a dot is shown");
        parser.report(Code::UnresolvedReference, span, message, "see the names at https://primer.style/octicons/");
    }
}

/// The role's name says what kind of badge it is, as in `bdg-link-primary-line`.
pub(super) fn badge(parser: &mut Parser, role: &Role) -> Vec<Inline> {
    let words: Vec<&str> = role.name.split('-').skip(1).collect();
    let mut content = match words.first() {
        Some(&"link") => {
            links::to_target(parser, role, ReferenceKind::Address, vec![Inline::text(role.title_or_target())])
        }
        Some(&"ref") => links::to_target(parser, role, ReferenceKind::Any, role.title_as_content()),
        _ => Inline::text(&role.text),
    };
    if !role.tooltip.is_empty() {
        content = Inline::styled(Style::Abbreviation(role.tooltip.into()), vec![content]);
    }
    let color = words.into_iter().find(|word| !matches!(*word, "link" | "ref" | "line")).unwrap_or("light");
    let outline = if role.name.ends_with("-line") { " outline" } else { "" };
    vec![Inline::classed(&format!("badge color-{color}{outline}"), vec![content])]
}
