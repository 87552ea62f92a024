//! What a version's headers declare and where its pages describe that, in a form that is kept in its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Request;
use super::record::hash;
use crate::api::PublicSymbol;
use crate::api::extract::find_doxygen;
use crate::config::Overrides;
use crate::document::{Block, DefinitionKind, Inline, Node, plain_text, walk};
use crate::pipeline::{Changes, Pipeline};
use crate::site::Site;
use crate::source::path;
use crate::steps::Progress;
use crate::symbol::{Declaration, Domain, Encoding, Kind, Name, NamePart, grammar};

pub const PATH: &str = "_docsbuild/symbols.json";

/// The kinds of symbol, with the names under which they are stored.
const KINDS: [(&str, Kind); 13] = [
    ("namespace", Kind::Namespace),
    ("class", Kind::Class),
    ("struct", Kind::Struct),
    ("union", Kind::Union),
    ("concept", Kind::Concept),
    ("function", Kind::Function),
    ("variable", Kind::Variable),
    ("field", Kind::Field),
    ("type", Kind::Type),
    ("enum", Kind::Enum),
    ("scoped-enum", Kind::ScopedEnum),
    ("enumerator", Kind::Enumerator),
    ("macro", Kind::Macro),
];

#[derive(Deserialize, Serialize)]
pub struct Symbols {
    attribute_macros: Vec<String>,
    declared: Vec<Declared>,
    /// By the path of their page, in its order.
    pub entries: BTreeMap<String, Vec<Entry>>,
}

/// The stored form of a [`PublicSymbol`].
#[derive(Hash, Deserialize, Serialize)]
struct Declared {
    /// The fields of each [`NamePart`].
    name: Vec<[String; 3]>,
    is_c: bool,
    kind: String,
    /// From the project's root.
    file: String,
    declaration: String,
    value: String,
    comment: String,
    is_deprecated: bool,
}

/// Where a page describes a symbol.
#[derive(Deserialize, Serialize)]
pub struct Entry {
    pub anchor: String,
    /// The keys of its names.
    pub names: Vec<String>,
    /// See [`overload`].
    pub overload: String,
    /// Which of `added`, `changed` and `deprecated` the author has given a version for.
    pub stated: Vec<String>,
}

/// Many versions are built at once, and each is reported when it is done.
pub fn report_nothing(_: &str, _: Progress) {}

/// What tells a function from others of its name.
pub fn overload(encoding: Option<&Encoding>) -> String {
    let Some(encoding) = encoding else { return String::new() };
    let mut overload = encoding.qualifiers.clone();
    // In the encoding, `v` is an empty list of parameters, and a leading `K` is a `const` that callers cannot see.
    for parameter in encoding.parameters.iter().flatten().filter(|parameter| *parameter != "v") {
        overload.push(' ');
        overload.push_str(parameter.trim_start_matches('K'));
    }
    overload
}

impl Symbols {
    /// `None` if the version has no headers to read.
    pub fn read(request: &Request, pipeline: &Pipeline, site: &Site) -> Result<Option<Self>> {
        let config = &site.config;
        let headers = &request.config.settings.versions.headers;
        // A Doxyfile beside docs that do not use it is no reason to need Doxygen.
        let is_unasked = headers.is_empty() && !pipeline.needs_doxygen() && find_doxygen().is_none();
        let public = if request.skips_api || is_unasked {
            None
        } else if headers.is_empty() {
            pipeline.public_symbols(config)?
        } else {
            in_named_headers(request, &config.docs)?
        };
        let public = public.unwrap_or_default();
        if public.is_empty() {
            return Ok(None);
        }
        let declared = |symbol: PublicSymbol| Declared {
            name: symbol.name.parts.into_iter().map(|part| [part.text, part.arguments, part.encoded]).collect(),
            is_c: symbol.domain == Domain::C,
            kind: KINDS.iter().find(|(_, kind)| *kind == symbol.kind).map_or("", |(name, _)| name).to_owned(),
            file: path::between(&config.project_root, &symbol.file),
            declaration: symbol.declaration.text,
            value: symbol.value,
            comment: symbol.comment,
            is_deprecated: symbol.is_deprecated,
        };
        Ok(Some(Self {
            attribute_macros: config.settings.syntax.attribute_macros.clone(),
            declared: public.into_iter().map(declared).collect(),
            entries: entries(site),
        }))
    }

    pub fn load(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(PATH)).ok()?).ok()
    }

    pub fn hash_of_headers(&self) -> u64 {
        hash(&self.declared)
    }

    pub fn public(&self) -> Vec<PublicSymbol> {
        let public = |declared: &Declared| {
            let (_, kind) = *KINDS.iter().find(|(name, _)| *name == declared.kind)?;
            let text = &declared.declaration;
            let parse = |domain| grammar::parse_declaration(text, domain, kind, &self.attribute_macros);
            let parts =
                declared.name.iter().cloned().map(|[text, arguments, encoded]| NamePart { text, arguments, encoded });
            Some(PublicSymbol {
                name: Name { parts: parts.collect(), ..Name::default() },
                domain: if declared.is_c { Domain::C } else { Domain::Cpp },
                kind,
                file: declared.file.clone().into(),
                line: 1,
                declaration: parse(Domain::Cpp)
                    .or_else(|_| parse(Domain::C))
                    .unwrap_or_else(|_| Declaration::as_written(text)),
                value: declared.value.clone(),
                comment: declared.comment.clone(),
                explains_itself: false,
                is_deprecated: declared.is_deprecated,
            })
        };
        self.declared.iter().filter_map(public).collect()
    }
}

/// Reads the symbols of `versions.headers`, under today's `api.doxygen`.
fn in_named_headers(request: &Request, docs: &Path) -> Result<Option<Vec<PublicSymbol>>> {
    let settings = &request.config.settings;
    let mut assignments = vec![format!("api.input={}", toml::Value::from(settings.versions.headers.clone()))];
    for (tag, value) in &settings.api.doxygen {
        assignments.push(format!("api.doxygen.{}={}", toml_edit::Key::new(tag), toml::Value::from(value.as_str())));
    }
    let mut pipeline = Pipeline::new(docs.to_owned(), Overrides { assignments, ..Overrides::default() });
    pipeline.allow_isolated_doxygen(report_nothing);
    let site = pipeline.update(&Changes::default())?;
    pipeline.public_symbols(&site.config)
}

fn entries(site: &Site) -> BTreeMap<String, Vec<Entry>> {
    let mut by_page = BTreeMap::new();
    for page in site.page_ids().map(|page| &site[page]) {
        let mut entries = Vec::new();
        walk(&page.document.blocks, &mut |node| {
            let Node::Block(Block::Definitions(DefinitionKind::Objects, definitions)) = node else { return };
            for definition in definitions {
                for inline in definition.terms.iter().flatten() {
                    if let Inline::Target(target) = inline
                        && let Some(symbol) = &target.symbol
                        && symbol.domain.is_c_or_cpp()
                    {
                        entries.push(Entry {
                            anchor: target.anchor.clone(),
                            names: symbol.names().map(Name::key).collect(),
                            overload: overload(symbol.encoding.as_ref()),
                            stated: stated_in(&definition.body),
                        });
                    }
                }
            }
        });
        if !entries.is_empty() {
            by_page.insert(page.name.html_path(), entries);
        }
    }
    by_page
}

/// The words for [`Entry::stated`]. What the symbol's members say does not count.
fn stated_in(body: &[Block]) -> Vec<String> {
    let mut stated = Vec::new();
    for block in body {
        match block {
            Block::Panel(panel) => match panel.classes.strip_prefix("version-note ") {
                Some(word) => stated.push(word.to_owned()),
                None => stated.extend(stated_in(&panel.body)),
            },
            Block::Definitions(DefinitionKind::Fields, fields) => {
                let mut labels = fields.iter().flat_map(|field| &field.terms);
                if labels.any(|label| plain_text(label).eq_ignore_ascii_case("since")) {
                    stated.push("added".to_owned());
                }
            }
            _ => {}
        }
    }
    stated
}
