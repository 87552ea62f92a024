//! A project's own roles and directives: Tera templates that yield MyST.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use serde::Deserialize;
use tera::{ErrorKind, Tera};

use super::Config;
use crate::diagnostic::human;
use crate::source::Files;

/// These two enclose each value that a template prints. Unicode sets them aside for private use.
pub const VALUE_START: char = '\u{10ff80}';
pub const VALUE_END: char = '\u{10ff81}';

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct MarkupTemplate {
    /// Once the settings are loaded, this holds the text of `file`.
    pub template: Option<String>,
    pub file: Option<String>,
}

/// The compiled templates. They are named by their keys, as in `roles.man`.
#[derive(Default)]
pub struct Templates(Option<Tera>);

impl Templates {
    /// Whether the template reads `variable`.
    pub fn uses(&self, name: &str, variable: &str) -> bool {
        let variables = self.0.as_ref().and_then(|tera| tera.get_template_variables(name).ok());
        variables.is_some_and(|variables| variables.contains(variable))
    }

    /// The error is one line.
    pub fn render(&self, name: &str, context: &tera::Context, out: impl Write) -> Result<(), String> {
        let Some(tera) = &self.0 else { return Err("there is no such template".to_owned()) };
        tera.render_to(name, context, out).map_err(|error| reason(&error))
    }
}

impl Config {
    pub(super) fn load_templates(&mut self, files: &Files) -> Result<()> {
        if self.settings.roles.is_empty() && self.settings.directives.is_empty() {
            return Ok(());
        }
        let mut tera = Tera::new();
        // This turns escaping on for all templates, since every name ends in the empty suffix.
        tera.autoescape_on([""]);
        tera.set_escape_fn(mark_value);
        self.settings.roles = self.compile(&mut tera, "roles", &self.settings.roles, files)?;
        self.settings.directives = self.compile(&mut tera, "directives", &self.settings.directives, files)?;
        self.templates = Templates(Some(tera));
        Ok(())
    }

    /// Returns the definitions with their text, under names in lower case, as pages are matched with them.
    fn compile(
        &self,
        tera: &mut Tera,
        table: &str,
        definitions: &BTreeMap<String, MarkupTemplate>,
        files: &Files,
    ) -> Result<BTreeMap<String, MarkupTemplate>> {
        let mut compiled = BTreeMap::new();
        for (name, definition) in definitions {
            let (text, source) = match (&definition.template, &definition.file) {
                (Some(text), None) => (text.clone(), None),
                (None, Some(file)) => {
                    let source = files.read(&self.docs.join(file));
                    let source = source.map_err(|fault| self.unusable_file(&[table, name, "file"], file, fault))?;
                    (source.text.to_string(), Some(source))
                }
                _ => {
                    let message = format!("`{table}.{name}` needs either `template` or `file`");
                    return Err(self.fault(&[table, name], &message, "set one of the two"));
                }
            };
            if let Err(error) = tera.add_raw_template(&format!("{table}.{}", name.to_lowercase()), &text) {
                let span = match (source, error.kind()) {
                    (Some(source), ErrorKind::SyntaxError(report)) => source.span(report.span().range.clone()),
                    (Some(source), _) => source.first_line(),
                    (None, _) => self.span_of(&[table, name, "template"]),
                };
                let message = format!("the template of `{table}.{name}` is not valid: {}", reason(&error));
                return Err(human::fatal(
                    &span,
                    &message,
                    "correct it; the manual's \"Own roles and directives\" has examples",
                ));
            }
            compiled.insert(name.to_lowercase(), MarkupTemplate { template: Some(text), ..definition.clone() });
        }
        Ok(compiled)
    }
}

fn mark_value(value: &str, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{VALUE_START}{}{VALUE_END}", value.replace([VALUE_START, VALUE_END], ""))
}

fn reason(error: &tera::Error) -> String {
    let text = match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => report.message().to_owned(),
        ErrorKind::Io(_) => "its output is too long".to_owned(),
        _ => error.to_string(),
    };
    text.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
}
