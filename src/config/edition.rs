//! An edition is one variant of the docs in one format. It decides the tags, exclusions and substitutions.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use globset::GlobSet;

use super::{Config, SETTINGS_FILE};
use crate::diagnostic::nearest;
use crate::source::path;

/// docsbuild uses these folders under `_build`, so no variant can have one of their names.
const OWN_BUILD_FOLDERS: [&str; 5] = ["html", "pdf", "man", "steps", "doxygen"];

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

    /// The tags that `only` can test for, as Sphinx sets them.
    fn tags(self) -> BTreeSet<String> {
        let mut names = vec![self.name()];
        // Pages that were written for Sphinx know the PDF as `latex`.
        if self == Self::Pdf {
            names.push("latex");
        }
        let mut tags = BTreeSet::new();
        for name in names {
            tags.extend([name.to_owned(), format!("format_{name}"), format!("builder_{name}")]);
        }
        tags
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
        let mut tags = format.tags();
        tags.extend(settings.tags.iter().cloned());
        let Some(name) = variant else { return Ok(Self { tags, ..Self::default() }) };
        let Some(variant) = settings.variants.get(name) else {
            let help = match nearest(name, settings.variants.keys().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("add a `[variants.{name}]` table to {SETTINGS_FILE}"),
            };
            bail!("no variant is named `{name}`\nhelp: {help}");
        };
        if !path::is_plain_name(name) || OWN_BUILD_FOLDERS.contains(&name) {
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
