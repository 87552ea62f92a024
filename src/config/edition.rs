//! Which of the documents that one tree can become is being made.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use globset::GlobSet;

use super::{Config, SETTINGS_FILE};
use crate::diagnostic::nearest;
use crate::source::path;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Html,
    Pdf,
    Man,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Pdf => "pdf",
            Self::Man => "man",
        }
    }
}

/// A variant, or none, in one format.
#[derive(Default)]
pub struct Edition {
    pub variant: Option<String>,
    excluded: GlobSet,
    tags: BTreeSet<String>,
    substitutions: BTreeMap<String, String>,
}

/// What a page asked of the edition. Another edition that answers alike can share the page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum EditionFact {
    Tag(String, bool),
    Excludes(String, bool),
    Substitution(String, Option<String>),
}

impl Edition {
    pub fn new(config: &Config, variant: Option<&str>, format: Format) -> Result<Self> {
        let settings = &config.settings;
        // Sphinx's trees know the PDF as `latex`.
        let formats = [format.name()].into_iter().chain((format == Format::Pdf).then_some("latex"));
        let mut tags: BTreeSet<_> =
            formats.flat_map(|name| ["", "format_", "builder_"].map(|prefix| format!("{prefix}{name}"))).collect();
        tags.extend(settings.tags.iter().cloned());
        let Some(name) = variant else { return Ok(Self { tags, ..Self::default() }) };
        let Some(variant) = settings.variants.get(name) else {
            let near = nearest(name, settings.variants.keys().map(String::as_str));
            let help = near.map_or_else(
                || format!("add a `[variants.{name}]` table to {SETTINGS_FILE}"),
                |near| format!("did you mean `{near}`?"),
            );
            bail!("no variant is named `{name}`\nhelp: {help}");
        };
        let is_folder_name =
            name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_+.".contains(c));
        if !is_folder_name || ["html", "pdf", "man", "steps", "doxygen"].contains(&name) {
            let message = format!("the variant `{name}` cannot have a folder of that name under _build");
            return Err(config.fault(&["variants", name], &message, "rename it, using letters, digits and `-_+.`"));
        }
        tags.extend(variant.tags.iter().cloned());
        let excluded = config.globs(&["variants", name, "exclude"], &variant.exclude)?;
        Ok(Self { variant: Some(name.to_owned()), excluded, tags, substitutions: variant.substitutions.clone() })
    }

    /// `file` is from the docs folder.
    pub fn excludes(&self, file: &str) -> bool {
        path::is_covered(file, &self.excluded)
    }

    pub fn has_exclusions(&self) -> bool {
        !self.excluded.is_empty()
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.contains(tag)
    }

    pub fn substitution(&self, name: &str) -> Option<&String> {
        self.substitutions.get(name)
    }

    pub fn agrees_with(&self, fact: &EditionFact) -> bool {
        match fact {
            EditionFact::Tag(tag, answer) => self.has_tag(tag) == *answer,
            EditionFact::Excludes(file, answer) => self.excludes(file) == *answer,
            EditionFact::Substitution(name, answer) => self.substitution(name) == answer.as_ref(),
        }
    }
}
