//! Fills in the variables that `_toc.yml` may hold: `${branch}`, `${url}` and `${project:name}`.

use crate::config::Settings;
use crate::parse::text::split_around;

/// Stands for each brace of a variable while the YAML is parsed, because YAML takes braces for a mapping.
/// It is as long as a brace, so positions stay right.
const HIDDEN_BRACE: char = '^';
/// Variables whose names start so are recognised even without a dollar sign.
const KNOWN_NAMES: [&str; 3] = ["branch", "url", "project:"];

/// A variable that has no value.
pub struct Unset<'t> {
    pub name: &'t str,
}

fn is_variable(before: &str, name: &str) -> bool {
    !name.contains(char::is_whitespace)
        && (before.ends_with('$') || KNOWN_NAMES.iter().any(|known| name.starts_with(known)))
}

pub fn hide_braces(text: &str) -> String {
    let mut pieces = text.split('{');
    let mut hidden = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, after)) if is_variable(&hidden, name) => {
                hidden += &format!("{HIDDEN_BRACE}{name}{HIDDEN_BRACE}{after}")
            }
            _ => hidden.extend(["{", piece]),
        }
    }
    hidden
}

/// `text` is a value from the YAML that [`hide_braces`] has made.
pub fn fill<'t>(text: &'t str, settings: &Settings) -> Result<String, Unset<'t>> {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, name, after)) = split_around(rest, HIDDEN_BRACE, HIDDEN_BRACE)
        && is_variable(before, name)
    {
        filled += before.strip_suffix('$').unwrap_or(before);
        filled += value(name, settings).ok_or(Unset { name })?;
        rest = after;
    }
    Ok(filled + rest)
}

fn value<'s>(name: &str, settings: &'s Settings) -> Option<&'s str> {
    match name {
        "url" => settings.repository.as_deref(),
        "branch" => Some(settings.branch.as_deref().unwrap_or("main")),
        _ => settings.projects.get(name.strip_prefix("project:")?).map(String::as_str),
    }
}

impl Unset<'_> {
    pub fn help(&self, settings: &Settings) -> String {
        if let Some(project) = self.name.strip_prefix("project:") {
            let or_fetch = if settings.project_list.url.is_some() { "run `docsbuild fetch`, or " } else { "" };
            return format!("{or_fetch}set `{project}` under `[projects]` in docsbuild.toml");
        }
        let setting = match self.name {
            "url" => "`repository`",
            _ => "`repository`, `branch` or `[projects]`, and use `${url}`, `${branch}` or `${project:name}`,",
        };
        format!("set {setting} in docsbuild.toml")
    }
}
