//! The settings from one source, such as `docsbuild.toml` or `--set`, and where each is written.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Settings;
use crate::diagnostic::{human, nearest};
use crate::source::{Source, Span, path};

/// What stands for the file of a setting that was given on the command line.
const COMMAND_LINE: &str = "--set";

pub struct Layer {
    /// With the keys of `docsbuild.toml`.
    pub values: Value,
    pub places: Places,
}

/// Where each value is written, by its key. In a list, the last part of a string's key is the
/// string, and that of a table is its index.
#[derive(Default)]
pub struct Places(BTreeMap<Vec<String>, Span>);

impl Places {
    pub fn insert(&mut self, key: &[&str], span: Span) {
        self.0.insert(owned(key), span);
    }

    pub fn get(&self, key: &[&str]) -> Option<&Span> {
        self.0.get(&owned(key))
    }

    /// The place of `key`, or else of the innermost table or list around it that has one.
    pub fn nearest(&self, key: &[&str]) -> Option<&Span> {
        (1..=key.len()).rev().find_map(|length| self.get(&key[..length]))
    }

    fn add_toml(&mut self, key: &[&str], value: &Spanned<DeValue>, source: &Arc<Source>) {
        self.insert(key, source.span(value.span()));
        match value.get_ref() {
            DeValue::Table(table) => {
                for (name, value) in table {
                    self.add_toml(&[key, &[name.get_ref()]].concat(), value, source);
                }
            }
            DeValue::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let name = match item.get_ref().as_str() {
                        Some(text) => text.to_owned(),
                        None => index.to_string(),
                    };
                    self.add_toml(&[key, &[&name]].concat(), item, source);
                }
            }
            _ => {}
        }
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self { values: json!({}), places: Places::default() }
    }
}

impl Layer {
    pub fn from_toml(source: &Arc<Source>) -> Result<Self> {
        // Checked on its own first, while errors still have a position.
        if let Err(error) = toml::from_str::<Settings>(&source.text) {
            let span = source.span(error.span().unwrap_or(0..0));
            let cure = "correct this line; text goes in straight double quotes, and paths use `/`";
            return Err(invalid_setting(&span, error.message(), cure));
        }
        let in_file = |error| anyhow!("{}: {error}", path::shown(&source.path));
        let mut layer = Self { values: toml::from_str(&source.text).map_err(in_file)?, places: Places::default() };
        for (name, value) in DeTable::parse(&source.text).map_err(in_file)?.get_ref() {
            layer.places.add_toml(&[name.get_ref()], value, source);
        }
        Ok(layer)
    }

    /// Applies a `KEY=VALUE` of the command line. The value is TOML, or else text as it stands.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let source = Source::new(COMMAND_LINE, assignment);
        let span = source.span(0..assignment.len());
        let parts = assignment.split_once('=').and_then(|(key, text)| Some((toml_edit::Key::parse(key).ok()?, text)));
        let Some((key, text)) = parts else {
            return Err(human::fatal(&span, "this is not KEY=VALUE", "write it as in `--set html.base-url=/docs/`"));
        };
        let key: Vec<&str> = key.iter().map(toml_edit::Key::get).collect();
        overlay(&mut self.values, assigned_values(&key, text, &span)?);
        self.places.0.retain(|known, _| !known.starts_with(&owned(&key)));
        for length in 1..key.len() {
            self.places.0.entry(owned(&key[..length])).or_insert_with(|| span.clone());
        }
        self.places.insert(&key, span);
        Ok(())
    }

    /// `key` has dots, as in `html.logo`.
    pub fn has(&self, key: &str) -> bool {
        self.values.pointer(&format!("/{}", key.replace('.', "/"))).is_some()
    }

    pub fn add_on_top(&mut self, top: &Self) {
        overlay(&mut self.values, top.values.clone());
        // A list replaces the one below it, with the places of its items.
        self.places.0.retain(|key, _| !top.has_list_at(&key[..key.len() - 1]));
        self.places.0.extend(top.places.0.iter().map(|(key, span)| (key.clone(), span.clone())));
    }

    fn has_list_at(&self, key: &[String]) -> bool {
        let mut value = &self.values;
        for name in key {
            value = &value[name];
        }
        value.is_array()
    }
}

/// The tables that set `key` to `text`. It is read as TOML if that suits the setting, and otherwise as plain
/// text: `version=1.10` is valid TOML, but no number is wanted there.
fn assigned_values(key: &[&str], text: &str, span: &Span) -> Result<Value> {
    let mut toml_fault = None;
    if let Ok(value) = text.trim().parse::<toml::Value>() {
        let as_toml = nested(key, json!(value));
        toml_fault = fault_in(&as_toml);
        if toml_fault.is_none() {
            return Ok(as_toml);
        }
    }
    let as_text = nested(key, text.into());
    let Some(text_fault) = fault_in(&as_text) else { return Ok(as_text) };
    let cure = "correct the value; a list is written as in `--set 'exclude=[\"drafts\"]'`";
    Err(invalid_setting(span, &toml_fault.unwrap_or(text_fault), cure))
}

fn owned(key: &[&str]) -> Vec<String> {
    key.iter().map(|&name| name.to_owned()).collect()
}

/// The tables that have only `value`, at `key`.
pub fn nested(key: &[&str], value: Value) -> Value {
    key.iter().rev().fold(value, |inner, &name| json!({ name: inner }))
}

/// Merges tables key by key. Any other value of `top` replaces that of `base`.
pub fn overlay(base: &mut Value, top: Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            for (key, value) in top {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, top) => *base = top,
    }
}

/// What is wrong with `values` as some of the settings. A table may have its other keys elsewhere.
fn fault_in(values: &Value) -> Option<String> {
    let message = Settings::deserialize(values).err()?.to_string();
    if message.starts_with("missing field") { None } else { Some(message) }
}

/// Puts serde's `message` in the words of the manual. `cure` is for when it has none.
fn invalid_setting(span: &Span, message: &str, cure: &str) -> anyhow::Error {
    let (message, expected) = message.split_once(", expected ").unwrap_or((message, ""));
    let is_unknown = message.starts_with("unknown");
    // serde puts the written name, and each expected one, between backticks.
    let written = message.split('`').nth(1).unwrap_or_default();
    let expected_names = expected.split('`').skip(1).step_by(2);
    let help = if is_unknown && let Some(near) = nearest(written, expected_names) {
        format!("did you mean `{near}`?")
    } else if expected.is_empty() || (expected.starts_with('`') && !is_unknown) {
        cure.to_owned()
    } else if expected == "a sequence" {
        "expected a list, as in `[\"a\", \"b\"]`".to_owned()
    } else {
        format!("expected {expected}")
    };
    let message = message.replace("unknown field", "unknown key").replace("unknown variant", "unknown name");
    human::fatal(span, &message.replace("missing field", "missing key"), &help)
}
