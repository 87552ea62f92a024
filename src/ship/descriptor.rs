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
    /// From the root.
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
        let (reader, top) = (Reader { source: &source, artifact }, document.as_table());
        reader.allow_only(top, &["components", "options"])?;
        if let Some(options) = reader.table(top, "options")? {
            reader.allow_only(options, &["unmatched_include", "unmatched_exclude"])?;
        }
        let unwritten =
            |name| Component { extends: default_extends(name), stages: Vec::new(), span: source.first_line() };
        let mut components: BTreeMap<_, _> =
            COMPONENTS.iter().map(|(name, _)| (name.to_string(), unwritten(name))).collect();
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
    COMPONENTS.windows(2).filter(|pair| pair[1].0 == component).map(|pair| pair[0].0.to_owned()).collect()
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
                    (component.extends, component.span) = (self.strings(table, key)?, self.span(table, key));
                }
                None => return Err(self.unknown_key(table, key, &["extends"])),
            }
        }
        Ok(component)
    }

    fn stage(&self, component: &str, folder: &str, table: &dyn TableLike, span: Span) -> Result<Stage> {
        self.allow_only(table, &["include", "exclude", "force_include", "default_patterns", "optional"])?;
        let mut parts = Path::new(folder).components();
        if folder.is_empty()
            || folder.contains('\n')
            || !parts.all(|part| matches!(part, std::path::Component::Normal(_) | std::path::Component::CurDir))
        {
            return Err(human::fatal(
                &span,
                &format!("`{folder}` is not a folder under the root"),
                "write its path from `--root`, without `..`",
            ));
        }
        let mut include = self.strings(table, "include")?;
        let uses_defaults = table.get("default_patterns").map_or(Some(true), Item::as_bool).ok_or_else(|| {
            human::fatal(
                &self.span(table, "default_patterns"),
                "`default_patterns` is not a truth value",
                "write `true` or `false`",
            )
        })?;
        let defaults = COMPONENTS.iter().filter(|(name, _)| uses_defaults && *name == component);
        include.extend(defaults.flat_map(|(_, patterns)| patterns.iter().map(ToString::to_string)));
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

    fn table<'t>(&self, parent: &'t dyn TableLike, key: &str) -> Result<Option<&'t dyn TableLike>> {
        let fault = || {
            human::fatal(
                &self.span(parent, key),
                &format!("`{key}` is not a table"),
                "write tables such as `[components.doc.\"STAGE/DIR\"]`",
            )
        };
        parent.get(key).map(|item| item.as_table_like().ok_or_else(fault)).transpose()
    }

    /// One string, or a list of them.
    fn strings(&self, table: &dyn TableLike, key: &str) -> Result<Vec<String>> {
        let strings = match table.get(key).map(Item::as_value) {
            None => Some(Vec::new()),
            Some(Some(Value::String(text))) => {
                Some(Vec::from_iter(Some(text.value().clone()).filter(|it| !it.is_empty())))
            }
            Some(Some(Value::Array(items))) => items.iter().map(|item| item.as_str().map(String::from)).collect(),
            Some(_) => None,
        };
        strings.ok_or_else(|| {
            human::fatal(&self.span(table, key), &format!("`{key}` is not text"), "write a string or a list of strings")
        })
    }

    fn allow_only(&self, table: &dyn TableLike, keys: &[&str]) -> Result<()> {
        table
            .iter()
            .find(|(key, _)| !keys.contains(key))
            .map_or(Ok(()), |(key, _)| Err(self.unknown_key(table, key, keys)))
    }

    fn unknown_key(&self, table: &dyn TableLike, key: &str, keys: &[&str]) -> anyhow::Error {
        let help = nearest(key, keys.iter().copied())
            .map_or_else(|| format!("expected `{}`", keys.join("`, `")), |near| format!("did you mean `{near}`?"));
        human::fatal(&self.span(table, key), &format!("unknown key `{key}`"), &help)
    }

    fn span(&self, table: &dyn TableLike, key: &str) -> Span {
        self.source.span(table.key(key).and_then(toml_edit::Key::span).unwrap_or(0..0))
    }
}

/// In TheRock's patterns `?` is the same as `*`, brackets are text, and `a/**` also matches `a`.
fn patterns(written: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in written {
        let name = |name: &str| {
            let mut glob = name.split(['*', '?']).map(globset::escape).collect::<Vec<_>>().join("*");
            while glob.contains("**") && (name != "**" || pattern == "**") {
                glob = glob.replace("**", "*");
            }
            glob
        };
        let glob = pattern.split('/').map(name).collect::<Vec<_>>().join("/");
        for glob in [Some(glob.as_str()), glob.strip_suffix("/**")].into_iter().flatten() {
            set.add(GlobBuilder::new(glob).literal_separator(true).backslash_escape(false).build()?);
        }
    }
    Ok(set.build()?)
}
