//! Records in `docsbuild.toml` where pages and anchors have gone.

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, table, value};

use super::plan::Plan;
use super::splice::Splice;
use crate::config::{Config, SETTINGS_FILE};
use crate::site::Address;

/// `renamed` are pairs of an old address and a new one.
pub fn record(plan: &mut Plan, config: &Config, renamed: &[(Address, Address)]) -> Result<()> {
    // On Windows and macOS, the redirect for a change of case would overwrite the page.
    let is_recased =
        |old: &Address, new: &Address| old.page != new.page && old.page.to_lowercase() == new.page.to_lowercase();
    let renamed: Vec<_> = renamed.iter().filter(|(old, new)| !is_recased(old, new)).collect();
    if renamed.is_empty() {
        return Ok(());
    }
    let before = config.file.as_ref().map_or("", |file| &file.text);
    let mut document: DocumentMut = before.parse()?;
    let redirects = document.entry("redirects").or_insert_with(table).as_table_like_mut();
    let redirects = redirects.with_context(|| format!("`redirects` in {SETTINGS_FILE} is not a table"))?;
    for (old, new) in &renamed {
        // A page that comes back needs no redirect from its name.
        redirects.remove(&new.to_string());
        redirects.insert(&old.to_string(), value(new.to_string()));
    }
    let after = document.to_string();
    let pairs: Vec<String> = renamed.iter().map(|(old, new)| format!("{old} to {new}")).collect();
    let what = format!("redirect {}", pairs.join(", "));
    let Some(file) = &config.file else {
        plan.create(&config.docs.join(SETTINGS_FILE), after, &what);
        return Ok(());
    };
    // Only the stretch that differs is replaced, so the other lines keep their own ends.
    let start = shared_length(before.chars(), after.chars());
    let end = shared_length(before[start..].chars().rev(), after[start..].chars().rev());
    plan.splice(
        Splice { span: file.span(start..before.len() - end), text: after[start..after.len() - end].to_owned() },
        &what,
    );
    Ok(())
}

fn shared_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}
