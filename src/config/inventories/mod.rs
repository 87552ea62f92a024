//! The other projects that the docs link to, and their inventories.
//!
//! An inventory is read from the project's own `file`, or from the copy that `docsbuild fetch` has
//! left under `_build`. Nothing here uses the network.

mod format;
mod project_list;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use format::{MAX_BYTES, Object, Objects};
pub use project_list::ProjectList;
use rayon::prelude::*;
use serde::Deserialize;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::Config;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::source::path::printable;
use crate::source::{Fault, Files, Tree};

const MAX_NAMED_IN_NOTE: usize = 5;

/// An `[inventories.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct InventorySettings {
    /// The top of the project's site. A path leads there from the top of this site.
    pub url: String,
    /// Read in place of a download.
    pub file: Option<String>,
    /// Where to download it from, if not from the site. The first that works counts.
    pub download: Vec<String>,
    /// A list of projects also has some that publish no inventory.
    #[serde(skip)]
    pub is_from_list: bool,
}

/// The `[project-list]` table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProjectListSettings {
    pub url: Option<String>,
    /// Read in place of a download.
    pub file: Option<String>,
    /// The projects whose inventories are used, if not all.
    pub only: Option<Vec<String>>,
    pub this_project: Option<String>,
}

#[derive(Default)]
pub struct Inventories {
    /// Sorted by name.
    pub all: Vec<Inventory>,
    pub findings: Vec<Diagnostic>,
    /// The list of projects has not been fetched, so there may be others.
    pub lacks_list: bool,
    /// Says what to run, if something has not been fetched.
    pub note: Option<String>,
    /// The hash of each name in lower case, with the index of an inventory that has it. It is sorted.
    index: Vec<(u64, usize)>,
}

pub struct Inventory {
    pub name: String,
    /// Without a password, and without a slash at its end.
    pub url: String,
    /// `None` if it has not been fetched, or cannot be read.
    pub objects: Option<Objects>,
    pub is_downloaded: bool,
    pub is_this_project: bool,
}

impl InventorySettings {
    pub fn usual_location(&self) -> String {
        format!("{}/objects.inv", self.url.trim_end_matches('/'))
    }

    /// Empty if the inventory is a file of the project.
    pub fn download_urls(&self) -> Vec<String> {
        if self.local_file().is_some() {
            Vec::new()
        } else if self.download.is_empty() {
            vec![self.usual_location()]
        } else {
            self.download.clone()
        }
    }

    fn local_file(&self) -> Option<String> {
        let is_local = !self.url.contains("://") && self.download.is_empty();
        if self.file.is_none() && is_local { Some(self.usual_location()) } else { self.file.clone() }
    }
}

impl Inventories {
    fn new(all: Vec<Inventory>, findings: Vec<Diagnostic>, lacks_list: bool) -> Self {
        let mut index = Vec::new();
        for (position, inventory) in all.iter().enumerate() {
            let objects = inventory.objects.iter().flat_map(|objects| &objects.entries);
            index.extend(objects.map(|object| (hash_of_name(&object.name), position)));
        }
        index.sort_unstable();
        index.dedup();
        Self { note: note_about_unfetched(&all, lacks_list), all, findings, lacks_list, index }
    }

    /// In the order of the inventories.
    pub fn objects_named(&self, name: &str) -> Vec<(&Inventory, &Object)> {
        let hash = hash_of_name(name);
        let from_first = &self.index[self.index.partition_point(|(other, _)| *other < hash)..];
        let mut found = Vec::new();
        for (_, position) in from_first.iter().take_while(|(other, _)| *other == hash) {
            let inventory = &self.all[*position];
            if let Some(objects) = &inventory.objects {
                found.extend(objects.named(name).map(|object| (inventory, object)));
            }
        }
        found
    }

    pub fn objects(&self) -> impl Iterator<Item = (&Inventory, &Object)> {
        self.all.iter().flat_map(|inventory| {
            inventory.objects.iter().flat_map(|objects| &objects.entries).map(move |object| (inventory, object))
        })
    }

    pub fn named(&self, name: &str) -> Option<&Inventory> {
        self.all.iter().find(|inventory| inventory.name == name)
    }

    /// Whether a name that none of them has is surely in no other project.
    pub fn are_complete(&self) -> bool {
        !self.lacks_list && self.all.iter().all(|inventory| inventory.objects.is_some())
    }
}

impl Config {
    /// Where the download from the first of `urls` that worked is kept.
    pub fn cached_copy(&self, urls: &[String]) -> PathBuf {
        let key: Vec<String> = urls.iter().map(|url| without_password(url)).collect();
        self.cache.join(".inventories").join(format!("{:016x}", xxh3_64(key.join("\n").as_bytes())))
    }

    /// Reads them on first use, which must not be from several threads of the pool at once.
    pub fn inventories(&self) -> &Inventories {
        self.inventories.get_or_init(|| {
            let files = self.files();
            let read = self
                .settings
                .inventories
                .par_iter()
                .map(|(name, settings)| self.read_inventory(name, settings, &files));
            let (all, findings): (Vec<_>, Vec<_>) = read.unzip();
            Inventories::new(all, findings.into_iter().flatten().collect(), self.lacks_project_list)
        })
    }

    /// Adds the projects of the list to the settings, and the inventories to the dependencies.
    pub(super) fn prepare_inventories(&mut self, files: &Files) -> Result<()> {
        self.apply_project_list(files)?;
        for (name, settings) in &self.settings.inventories {
            if settings.url.is_empty() && !self.lacks_project_list {
                let help = "add the top of its site, as in `url = \"https://example.org/docs/\"`";
                return Err(self.fault(&["inventories", name], &format!("the inventory `{name}` has no `url`"), help));
            }
            match settings.local_file() {
                Some(file) => {
                    // Looking for the file makes it a dependency.
                    let _ = files.find(&self.docs.join(file));
                }
                None => self.dependencies.push(self.cached_copy(&settings.download_urls())),
            }
        }
        // An inventory without a URL is left out until the list, which has its URL, is fetched.
        self.settings.inventories.retain(|_, settings| !settings.url.is_empty());
        Ok(())
    }

    fn apply_project_list(&mut self, files: &Files) -> Result<()> {
        let settings = self.settings.project_list.clone();
        if settings.file.is_none() && settings.url.is_none() {
            return Ok(());
        }
        let Some(list) = self.read_project_list(&settings, files)? else {
            self.lacks_project_list = settings.only.is_none_or(|names| !names.is_empty());
            return Ok(());
        };
        let listed = list.inventories(settings.this_project.as_deref(), self.settings.branch.as_deref());
        for name in settings.only.iter().flatten().filter(|name| !listed.contains_key(*name)) {
            let help = match nearest(name, listed.keys().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "remove it".to_owned(),
            };
            let span = self.span_of(&["project-list", "only", name]);
            let message = format!("the list has no `{name}`");
            self.findings.push(Diagnostic::new(Code::InvalidSetting, span, message, help));
        }
        for (name, inventory) in listed {
            self.settings
                .projects
                .entry(name.clone())
                .or_insert_with(|| inventory.url.trim_end_matches('/').to_owned());
            if let Some(own) = self.settings.inventories.get_mut(&name) {
                if own.url.is_empty() {
                    own.url = inventory.url;
                }
            } else if settings.only.as_ref().is_none_or(|names| names.contains(&name)) {
                self.settings.inventories.insert(name, inventory);
            }
        }
        Ok(())
    }

    /// `None` if the list has to be fetched first.
    fn read_project_list(&mut self, settings: &ProjectListSettings, files: &Files) -> Result<Option<ProjectList>> {
        if let Some(name) = &settings.file {
            let key = ["project-list", "file"];
            let source = files.read(&self.docs.join(name)).map_err(|fault| self.unusable_file(&key, name, fault))?;
            return match ProjectList::parse(source.text.as_bytes()) {
                Ok(list) => Ok(Some(list)),
                Err(cause) => Err(self.fault(&key, &format!("`{name}` {cause}"), "name a `projects.yaml`")),
            };
        }
        let copy = self.cached_copy(settings.url.as_slice());
        let list = read_copy(&copy).and_then(|bytes| ProjectList::parse(&bytes).ok());
        self.dependencies.push(copy);
        Ok(list)
    }

    fn read_inventory(
        &self,
        name: &str,
        settings: &InventorySettings,
        files: &Files,
    ) -> (Inventory, Option<Diagnostic>) {
        let url = without_password(&settings.url).trim_end_matches('/').to_owned();
        let is_this_project = self.settings.project_list.this_project.as_deref() == Some(name);
        let mut inventory =
            Inventory { name: name.to_owned(), url, objects: None, is_downloaded: false, is_this_project };
        let Some(file) = settings.local_file() else {
            // A damaged copy is as good as none. An empty one says that the project has no inventory.
            let parse =
                |bytes: Vec<u8>| if bytes.is_empty() { Some(Objects::default()) } else { Objects::parse(&bytes).ok() };
            inventory.objects = read_copy(&self.cached_copy(&settings.download_urls())).and_then(parse);
            inventory.is_downloaded = true;
            return (inventory, None);
        };
        let span = self.span_of(&["inventories", name, "file"]);
        let bytes = files.find(&self.docs.join(&file)).and_then(|found| Ok(self.tree.read(&found.real, MAX_BYTES)?));
        let how_to_get = "copy the `objects.inv` from the top of that site".to_owned();
        let (message, help) = match bytes.map(|bytes| Objects::parse(&bytes)) {
            Ok(Ok(objects)) => return (Inventory { objects: Some(objects), ..inventory }, None),
            Ok(Err(cause)) => (format!("`{file}` {cause}"), how_to_get),
            Err(Fault::TooLarge) => (format!("`{file}` is larger than {} MiB", MAX_BYTES >> 20), how_to_get),
            Err(fault) => {
                let finding = Diagnostic::for_fault(fault, &file, span.clone());
                (finding.message, finding.help)
            }
        };
        (inventory, Some(Diagnostic::new(Code::InvalidSetting, span, message, help)))
    }
}

fn note_about_unfetched(all: &[Inventory], lacks_list: bool) -> Option<String> {
    let unfetched = all.iter().filter(|inventory| inventory.is_downloaded && inventory.objects.is_none());
    let names: Vec<String> = unfetched.map(|inventory| format!("`{}`", printable(&inventory.name))).collect();
    let projects = if lacks_list {
        "other projects".to_owned()
    } else if names.is_empty() {
        return None;
    } else if names.len() <= MAX_NAMED_IN_NOTE {
        names.join(", ")
    } else {
        format!("{} other projects", names.len())
    };
    Some(format!("links into {projects} are neither made nor checked until you run `docsbuild fetch`"))
}

/// Reads from the disk even when the docs come from a commit, since no commit has the cache.
fn read_copy(file: &Path) -> Option<Vec<u8>> {
    if file.is_file() { Tree::Disk.read(file, MAX_BYTES).ok() } else { None }
}

fn hash_of_name(name: &str) -> u64 {
    xxh3_64(name.to_lowercase().as_bytes())
}

/// A user and a password in a URL are for the download alone.
pub fn without_password(url: &str) -> String {
    match Url::parse(url) {
        Ok(mut parsed) if !parsed.username().is_empty() || parsed.password().is_some() => {
            let _ = parsed.set_username("");
            let _ = parsed.set_password(None);
            parsed.into()
        }
        _ => url.to_owned(),
    }
}
