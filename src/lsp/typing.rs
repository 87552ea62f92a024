//! What is being typed, judged from the text before the cursor. Half-typed markup cannot be parsed.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, PartialEq)]
pub enum Typing<'t> {
    /// In the parentheses of a Markdown link or image.
    Address,
    /// After the `#` of an address. It holds what stands before the `#`.
    Anchor(&'t str),
    DirectiveName,
    /// It holds the name of the directive.
    DirectiveArgument(&'t str),
    /// It holds the name of the directive.
    OptionName(&'t str),
    RoleName,
    /// It holds the name of the role.
    RoleTarget(&'t str),
    /// A line of a toctree.
    Entry,
    /// A page's name in `_toc.yml`.
    TocFile,
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is a constant")
}

// Each pattern matches a line up to the cursor. Its last group is what has been typed so far.

static DIRECTIVE_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[\s>]*(?:(?:`{3,}|:{3,}|~{3,})\{|\.\. )([\w:-]*)$"));
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[\s>]*(?:(?:`{3,}|:{3,}|~{3,})\{([\w:-]+)\}|\.\. ([\w:-]+)::)\s*(.*)$"));
static OPTION_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*:([\w-]*)$"));
static ROLE_TARGET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:\{([\w:-]+)\}|:([\w:-]+):)`(?:[^`]*<)?[~!]?([^`<>]*)$"));
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\]\(<?|^\s*\[[^\]]+\]:\s+)([^\s()<>]*)$"));
static MARKDOWN_ROLE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^{\w])\{([\w:-]*)$"));
static RST_ROLE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[\s(]):([\w:-]*)$"));
static ENTRY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:.*<)?([^\s<>`:]*)$"));
static TOC_FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[\s-]*(?:file|root):\s+["']?([^\s"']*)$"#));

/// Like [`in_page`], for `_toc.yml`.
pub fn in_toc(before: &str) -> Option<(Typing<'_>, &str)> {
    Some((Typing::TocFile, typed(&TOC_FILE, before.rsplit('\n').next()?)?))
}

/// `before` is the file's text up to the cursor. Also returns the part of the name that has been typed.
pub fn in_page(before: &str, is_markdown: bool) -> Option<(Typing<'_>, &str)> {
    let mut lines = before.rsplit('\n');
    let line = lines.next()?;
    if let Some(name) = typed(&DIRECTIVE_NAME, line) {
        return Some((Typing::DirectiveName, name));
    }
    if let Some(parts) = ROLE_TARGET.captures(line) {
        let role = parts.get(1).or(parts.get(2))?.as_str();
        return Some((Typing::RoleTarget(role), parts.get(3)?.as_str()));
    }
    if is_markdown && let Some(address) = typed(&ADDRESS, line) {
        return Some(match address.split_once('#') {
            Some((page, anchor)) => (Typing::Anchor(page), anchor),
            None => (Typing::Address, address),
        });
    }
    if let Some(directive) = opened_by(line) {
        return Some((Typing::DirectiveArgument(directive), typed(&OPENING, line)?));
    }
    let is_option = |line: &&str| line.trim_start().starts_with(':') && opened_by(line).is_none();
    if let Some(name) = typed(&OPTION_NAME, line)
        && let Some(directive) = lines.clone().find(|line| !is_option(line)).and_then(opened_by)
    {
        return Some((Typing::OptionName(directive), name));
    }
    if is_in_toctree(line, lines) {
        return Some((Typing::Entry, typed(&ENTRY, line)?));
    }
    let role_name = if is_markdown { &MARKDOWN_ROLE_NAME } else { &RST_ROLE_NAME };
    Some((Typing::RoleName, typed(role_name, line)?))
}

fn typed<'t>(pattern: &Regex, line: &'t str) -> Option<&'t str> {
    let groups = pattern.captures(line)?;
    Some(groups.get(groups.len() - 1)?.as_str())
}

/// The name of the directive that starts on this line.
fn opened_by(line: &str) -> Option<&str> {
    let parts = OPENING.captures(line)?;
    Some(parts.get(1).or(parts.get(2))?.as_str())
}

/// `above` are the lines before `line`, the nearest first.
fn is_in_toctree<'t>(line: &str, above: impl Iterator<Item = &'t str>) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut least_indent = indent(line);
    for earlier in above.filter(|earlier| !earlier.trim().is_empty()) {
        let text = earlier.trim_start();
        if let Some(directive) = opened_by(earlier) {
            // A directive in reST ends at the first line that is not indented under it.
            let has_ended = text.starts_with("..") && least_indent <= indent(earlier);
            return directive == "toctree" && !has_ended;
        }
        if ["```", ":::", "~~~"].iter().any(|fence| text.starts_with(fence)) {
            return false;
        }
        least_indent = least_indent.min(indent(earlier));
    }
    false
}
