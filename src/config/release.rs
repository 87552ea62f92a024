//! The `[pdf]` and `[[man]]` tables.

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PdfSettings {}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ManPage {
    pub page: String,
    pub name: Option<String>,
    pub description: Option<String>,
    pub section: String,
}

/// Each row of conf.py's `man_pages` is a page, a name, a description, authors and a section.
pub(super) fn from_man_pages(rows: &Value, _: &str) -> Option<Value> {
    let page = |row: &Value| {
        let section = super::python::text(row.as_array()?.last()?)?;
        Some(
            json!({"page": row[0].as_str()?, "name": row[1].as_str(), "description": row[2].as_str(), "section": section}),
        )
    };
    Some(rows.as_array()?.iter().filter_map(page).collect())
}
