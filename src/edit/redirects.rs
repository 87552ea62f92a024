//! Records in `docsbuild.toml` where pages and anchors have gone.

use std::sync::Arc;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, table, value};

use super::plan::Plan;
use super::splice::Splice;
use crate::config::{Config, SETTINGS_FILE};
use crate::site::Address;
use crate::source::Source;

/// Adds a redirect for each of `moves`, which are pairs of an old address and a new one.
pub fn record(plan: &mut Plan, config: &Config, moves: &[(Address, Address)]) -> Result<()> {
    // On Windows and macOS, the redirect for a change of case would overwrite the page.
    let changes_only_case =
        |old: &Address, new: &Address| old.page != new.page && old.page.to_lowercase() == new.page.to_lowercase();
    let moves: Vec<_> = moves.iter().filter(|(old, new)| !changes_only_case(old, new)).collect();
    if moves.is_empty() {
        return Ok(());
    }
    let before = config.file.as_ref().map_or("", |file| &file.text);
    let mut document: DocumentMut = before.parse()?;
    let redirects = document.entry("redirects").or_insert_with(table).as_table_like_mut();
    let redirects = redirects.with_context(|| format!("`redirects` in {SETTINGS_FILE} is not a table"))?;
    for (old, new) in &moves {
        // A page that comes back needs no redirect from its name.
        redirects.remove(&new.to_string());
        redirects.insert(&old.to_string(), value(new.to_string()));
    }
    let after = document.to_string();
    let pairs: Vec<String> = moves.iter().map(|(old, new)| format!("{old} to {new}")).collect();
    let description = format!("redirect {}", pairs.join(", "));
    match &config.file {
        Some(file) => plan.splice(smallest_splice(file, &after), &description),
        None => plan.create(&config.docs.join(SETTINGS_FILE), after, &description),
    }
    Ok(())
}

/// Replaces only the stretch of `file` that differs from `after`, so that the other lines keep their own ends.
fn smallest_splice(file: &Arc<Source>, after: &str) -> Splice {
    let before = &file.text;
    let prefix = shared_length(before.chars(), after.chars());
    let suffix = shared_length(before[prefix..].chars().rev(), after[prefix..].chars().rev());
    Splice { span: file.span(prefix..before.len() - suffix), text: after[prefix..after.len() - suffix].to_owned() }
}

/// In bytes.
fn shared_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}
