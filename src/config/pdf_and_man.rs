//! The `[pdf]` and `[[man]]` tables.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PdfSettings {
    pub paper: Paper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ManPage {
    pub page: String,
    pub name: Option<String>,
    pub description: Option<String>,
    #[serde(deserialize_with = "number_or_text")]
    #[cfg_attr(test, schemars(extend("type" = ["integer", "string"])))]
    pub section: String,
}

/// Sections are written `1` and `"3type"`.
fn number_or_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    super::python::text(&Value::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("this is no manual section"))
}

/// Each row of conf.py's `man_pages` is a page, a name, a description, authors and a section.
pub(super) fn from_man_pages(rows: &Value, _: &str) -> Option<Value> {
    let page = |row: &Value| {
        let section = super::python::text(row.as_array()?.last()?)?;
        let page = row[0].as_str()?;
        Some(json!({"page": page, "name": row[1].as_str(), "description": row[2].as_str(), "section": section}))
    };
    Some(rows.as_array()?.iter().filter_map(page).collect())
}
