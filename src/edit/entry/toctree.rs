//! Writes entries for a `toctree` directive, in Markdown or in reST.

use super::line::Line;
use super::{NewEntries, model_entry};
use crate::document::{Toctree, ToctreeEntry};
use crate::edit::splice::Splice;
use crate::site::ResolvedToctree;

const RST_INDENT: &str = "   ";

/// Adds a toctree at the end of the owner.
pub fn start(new: NewEntries) -> Splice {
    let toctree = if new.is_owner_rst() {
        format!(".. toctree::\n{RST_INDENT}:maxdepth: 1\n{}", entry_lines(new, RST_INDENT, ""))
    } else {
        format!("```{{toctree}}\n:maxdepth: 1\n{}\n```", entry_lines(new, "", ""))
    };
    new.append_to_owner(format!("\n\n{toctree}"))
}

/// Adds the entries `after` one of the toctree's, or else at its end.
pub fn extend(new: NewEntries, resolved: &ResolvedToctree, after: Option<&ToctreeEntry>) -> Splice {
    let toctree = &resolved.toctree;
    let source = &toctree.span.source;
    let model = model_entry(resolved).map_or("", |entry| &entry.target);
    let opening = Line::of(&toctree.span);
    if let Some(previous) = after.or(toctree.entries.last()) {
        let previous = Line::of(&previous.span);
        if previous.start > opening.start {
            return Splice::insert(source, previous.end(), entry_lines(new, previous.margin(), model));
        }
    }

    // There is no entry to follow, so the new ones follow the options. A blank line must come between.
    let after_blank_line = |margin: &str| format!("\n{}{}", margin.trim_end(), entry_lines(new, margin, model));
    if let Some(option) = last_option(opening) {
        return Splice::insert(source, option.end(), after_blank_line(option.margin()));
    }
    let margin = margin_of_directive(toctree);
    if before_directive_name(toctree).contains("..") {
        Splice::insert(source, opening.end(), after_blank_line(&format!("{margin}{RST_INDENT}")))
    } else {
        Splice::insert(source, opening.end(), entry_lines(new, &margin, model))
    }
}

/// Each starts with a line end.
fn entry_lines(new: NewEntries, margin: &str, model: &str) -> String {
    new.text_for_each(|page| format!("\n{margin}{}", new.path_like(model, new.owner_folder(), page)))
}

/// The last line of the options below `opening`, which are lines of `:name: value`, or YAML between two `---`.
fn last_option(opening: Line) -> Option<Line> {
    let mut last = None;
    let mut is_in_yaml = false;
    for line in opening.lines_below() {
        let content = line.content();
        let is_field = content.starts_with(':') && !content.starts_with("::");
        if content.trim_end() == "---" {
            is_in_yaml = !is_in_yaml;
        } else if !is_in_yaml && !is_field {
            break;
        }
        last = Some(line);
    }
    last
}

fn before_directive_name(toctree: &Toctree) -> &str {
    &toctree.span.source.text[Line::of(&toctree.span).start..toctree.span.range.start]
}

/// What stands before the directive's dots or its fence, with spaces in place of a list's bullet.
fn margin_of_directive(toctree: &Toctree) -> String {
    let before_name = before_directive_name(toctree);
    let start_of_directive = before_name.rfind("..").or(before_name.find(['`', '~', ':'])).unwrap_or(0);
    before_name[..start_of_directive].replace(|c| !matches!(c, '\t' | '>'), " ")
}
