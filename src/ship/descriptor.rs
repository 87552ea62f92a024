//! Reads an artifact descriptor of TheRock, ROCm's build system.
//!
//! The rules are those of its `build_tools/_therock_utils/artifact_builder.py` and `pattern_match.py`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use toml_edit::{Document, Item, TableLike, Value};

use crate::diagnostic::{human, nearest};
use crate::source::{Files, Source, Span};

/// Each component with its default includes. Each extends the one before it.
const COMPONENTS: [(&str, &[&str]); 6] = [
    ("lib", &["**/*.dll", "**/*.dylib", "**/*.dylib.*", "**/*.so", "**/*.so.*"]),
    ("run", &[]),
    ("dbg", &[".build-id/**/*.debug"]),
    ("dev", &["**/*.a", "**/*.lib", "**/cmake/**", "**/include/**", "**/share/modulefiles/**", "**/pkgconfig/**"]),
    ("doc", &["**/share/doc/**"]),
    ("test", &[]),
];

pub struct Descriptor {
    pub components: BTreeMap<String, Component>,
}

pub struct Component {
    /// The components whose files this one leaves to them.
    pub extends: Vec<String>,
    pub stages: Vec<Stage>,
    pub span: Span,
}

pub struct Stage {
    /// Its path from `--root`.
    pub folder: String,
    pub is_optional: bool,
    pub span: Span,
    include: GlobSet,
    exclude: GlobSet,
    force_include: GlobSet,
}

impl Stage {
    /// `path` is from the stage's folder.
    pub fn wants(&self, path: &str) -> bool {
        let is_included = self.include.is_empty() || self.include.is_match(path);
        self.force_include.is_match(path) || (is_included && !self.exclude.is_match(path))
    }
}

impl Descriptor {
    pub fn read(file: &Path, artifact: &str) -> Result<Self> {
        let file =
            dunce::canonicalize(file).with_context(|| format!("cannot open the descriptor {}", file.display()))?;
        let source = Files::new(&file).read(&file).map_err(|fault| human::unreadable(&file, fault))?;
        let document = Document::parse(source.text.as_str()).map_err(|error| {
            human::fatal(&source.span(error.span().unwrap_or(0..0)), error.message(), "correct this line of TOML")
        })?;
        let reader = Reader { source: &source, artifact };
        let top = document.as_table();
        reader.allow_only(top, &["components", "options"])?;
        if let Some(options) = reader.table(top, "options")? {
            reader.allow_only(options, &["unmatched_include", "unmatched_exclude"])?;
        }
        // The usual components exist even if the descriptor does not name them.
        let mut components = BTreeMap::new();
        for (name, _) in COMPONENTS {
            let component = Component { extends: default_extends(name), stages: Vec::new(), span: source.first_line() };
            components.insert(name.to_owned(), component);
        }
        if let Some(written) = reader.table(top, "components")? {
            for (name, _) in written.iter() {
                if let Some(table) = reader.table(written, name)? {
                    components.insert(name.to_owned(), reader.component(name, table, reader.span(written, name))?);
                }
            }
        }
        Ok(Self { components })
    }
}

fn default_extends(component: &str) -> Vec<String> {
    match COMPONENTS.iter().position(|(name, _)| *name == component) {
        None | Some(0) => Vec::new(),
        Some(position) => vec![COMPONENTS[position - 1].0.to_owned()],
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    artifact: &'a str,
}

impl Reader<'_> {
    fn component(&self, name: &str, table: &dyn TableLike, span: Span) -> Result<Component> {
        let mut component = Component { extends: default_extends(name), stages: Vec::new(), span };
        for (key, item) in table.iter() {
            match item.as_table_like() {
                Some(stage) => component.stages.push(self.stage(name, key, stage, self.span(table, key))?),
                None if key == "extends" => {
                    component.extends = self.strings(table, key)?;
                    component.span = self.span(table, key);
                }
                None => return Err(self.unknown_key(table, key, &["extends"])),
            }
        }
        Ok(component)
    }

    fn stage(&self, component: &str, folder: &str, table: &dyn TableLike, span: Span) -> Result<Stage> {
        self.allow_only(table, &["include", "exclude", "force_include", "default_patterns", "optional"])?;
        if !is_folder_under_root(folder) {
            let message = format!("`{folder}` is not a folder under the root");
            return Err(human::fatal(&span, &message, "write its path from `--root`, without `..`"));
        }
        let mut include = self.strings(table, "include")?;
        if self.uses_default_patterns(table)?
            && let Some((_, defaults)) = COMPONENTS.iter().find(|(name, _)| *name == component)
        {
            include.extend(defaults.iter().map(ToString::to_string));
        }
        let mut force_include = self.strings(table, "force_include")?;
        force_include.extend([".kpm", "_*.kpack"].map(|end| format!(".kpack/{}_{component}{end}", self.artifact)));
        // Python's name for the platform.
        let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
        let is_optional = match table.get("optional").and_then(Item::as_bool) {
            Some(is_optional) => is_optional,
            None => self.strings(table, "optional")?.iter().any(|name| name.eq_ignore_ascii_case(system)),
        };
        Ok(Stage {
            folder: folder.to_owned(),
            is_optional,
            span,
            include: patterns(&include)?,
            exclude: patterns(&self.strings(table, "exclude")?)?,
            force_include: patterns(&force_include)?,
        })
    }

    fn uses_default_patterns(&self, table: &dyn TableLike) -> Result<bool> {
        let Some(item) = table.get("default_patterns") else { return Ok(true) };
        let span = self.span(table, "default_patterns");
        item.as_bool()
            .ok_or_else(|| human::fatal(&span, "`default_patterns` is not a truth value", "write `true` or `false`"))
    }

    fn table<'t>(&self, parent: &'t dyn TableLike, key: &str) -> Result<Option<&'t dyn TableLike>> {
        let Some(item) = parent.get(key) else { return Ok(None) };
        if !item.is_table_like() {
            let help = "write tables such as `[components.doc.\"STAGE/DIR\"]`";
            return Err(human::fatal(&self.span(parent, key), &format!("`{key}` is not a table"), help));
        }
        Ok(item.as_table_like())
    }

    /// One string, or a list of them.
    fn strings(&self, table: &dyn TableLike, key: &str) -> Result<Vec<String>> {
        let Some(item) = table.get(key) else { return Ok(Vec::new()) };
        let not_text = || {
            human::fatal(&self.span(table, key), &format!("`{key}` is not text"), "write a string or a list of strings")
        };
        match item.as_value() {
            Some(Value::String(text)) if text.value().is_empty() => Ok(Vec::new()),
            Some(Value::String(text)) => Ok(vec![text.value().clone()]),
            Some(Value::Array(items)) => {
                items.iter().map(|item| item.as_str().map(String::from).ok_or_else(not_text)).collect()
            }
            _ => Err(not_text()),
        }
    }

    fn allow_only(&self, table: &dyn TableLike, keys: &[&str]) -> Result<()> {
        for (key, _) in table.iter() {
            if !keys.contains(&key) {
                return Err(self.unknown_key(table, key, keys));
            }
        }
        Ok(())
    }

    fn unknown_key(&self, table: &dyn TableLike, key: &str, keys: &[&str]) -> anyhow::Error {
        let help = match nearest(key, keys.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("expected `{}`", keys.join("`, `")),
        };
        human::fatal(&self.span(table, key), &format!("unknown key `{key}`"), &help)
    }

    fn span(&self, table: &dyn TableLike, key: &str) -> Span {
        self.source.span(table.key(key).and_then(toml_edit::Key::span).unwrap_or(0..0))
    }
}

fn is_folder_under_root(folder: &str) -> bool {
    use std::path::Component::{CurDir, Normal};
    // The archive's manifest has one folder on each line.
    !folder.is_empty()
        && !folder.contains('\n')
        && Path::new(folder).components().all(|part| matches!(part, Normal(_) | CurDir))
}

/// In TheRock's patterns `?` is the same as `*`, brackets are text, and `a/**` also matches `a`.
fn patterns(written: &[String]) -> Result<GlobSet> {
    let compile = |glob: &str| GlobBuilder::new(glob).literal_separator(true).backslash_escape(false).build();
    let mut set = GlobSetBuilder::new();
    for pattern in written {
        let mut parts = Vec::new();
        for name in pattern.split('/') {
            let crosses_folders = name == "**" && pattern != "**";
            parts.push(if crosses_folders { name.to_owned() } else { glob_within_name(name) });
        }
        let glob = parts.join("/");
        set.add(compile(&glob)?);
        if let Some(folder) = glob.strip_suffix("/**") {
            set.add(compile(folder)?);
        }
    }
    Ok(set.build()?)
}

/// Turns each run of wildcards into one `*`, and escapes the rest.
fn glob_within_name(name: &str) -> String {
    let mut glob = name.split(['*', '?']).map(globset::escape).collect::<Vec<_>>().join("*");
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    glob
}
