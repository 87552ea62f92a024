//! Finds what the argument of one of Breathe's directives names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::api::model::is_class;
use crate::api::symbols::parse;
use crate::api::xml::Element;
use crate::api::{Api, declaration};
use crate::config::Settings;
use crate::diagnostic::nearest;
use crate::symbol::{Domain, Encoding, Kind, grammar};

/// How many candidates a message lists.
const MAX_LISTED: usize = 8;

pub struct NotFound {
    pub message: String,
    pub help: String,
}

/// Ids by the directive that shows them, and by their name with or without its outer scopes or folders.
#[derive(Default)]
pub struct NameIndex(FxHashMap<(&'static str, String), Namesakes>);

#[derive(Default)]
struct Namesakes {
    /// Those whose whole name it is.
    whole: Vec<String>,
    partial: Vec<String>,
}

impl NameIndex {
    fn new(api: &Api) -> Self {
        let mut index = Self::default();
        for element in findable(api) {
            let (kind, name) = (directive_kind(element), squeezed(&api.written_name(element)));
            let separator = if kind == "file" { "/" } else { "::" };
            for (at, _) in name.match_indices(separator) {
                let ending = name[at + separator.len()..].to_owned();
                index.0.entry((kind, ending)).or_default().partial.push(element.id().to_owned());
            }
            index.0.entry((kind, name)).or_default().whole.push(element.id().to_owned());
        }
        index
    }
}

fn findable(api: &Api) -> impl Iterator<Item = &Element> {
    api.compounds().chain(api.members().flat_map(|member| [member].into_iter().chain(member.children("enumvalue"))))
}

/// What follows `doxygen` in the name of the directive that shows it.
fn directive_kind(element: &Element) -> &'static str {
    match element.kind() {
        _ if element.name == "enumvalue" => "enumvalue",
        "union" => "union",
        _ if is_class(element) => "class",
        "function" | "friend" | "slot" | "signal" => "function",
        "variable" | "property" => "variable",
        kind => same_kind(kind),
    }
}

fn same_kind(kind: &str) -> &'static str {
    const KINDS: [&str; 13] = [
        "class",
        "concept",
        "define",
        "enum",
        "enumvalue",
        "file",
        "function",
        "group",
        "namespace",
        "page",
        "typedef",
        "union",
        "variable",
    ];
    match kind {
        "struct" | "interface" => "class",
        _ => KINDS.into_iter().find(|known| *known == kind).unwrap_or_default(),
    }
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}

impl Api {
    /// As a directive names it.
    pub(super) fn written_name(&self, element: &Element) -> String {
        match element.kind() {
            "file" => element.file().to_owned(),
            "group" | "page" => element.field("compoundname").to_owned(),
            _ => self.name(element).replace("...", "…").replace('.', "::").replace('…', "..."),
        }
    }

    /// A function's name without parameters stands for all its overloads.
    pub(super) fn find(&self, kind: &str, written: &str, settings: &Settings) -> Result<Vec<&Element>, NotFound> {
        let (name, overload) = match kind {
            "function" => split_function(written),
            _ => (written.to_owned(), None),
        };
        let mut found = self.named(same_kind(kind), &squeezed(&name));
        if found.is_empty() && same_kind(kind) == "class" {
            found = self.named("union", &squeezed(&name));
        }
        if found.is_empty() {
            return Err(self.unknown(kind, written, &name));
        }
        let is_in_header =
            |it: &&Element| !settings.api.implementation_suffixes.iter().any(|end| it.file().ends_with(end));
        if kind != "file" && found.iter().any(is_in_header) {
            found.retain(is_in_header);
        }
        if let Some(wanted) = &overload {
            found = pick_overload(found, wanted, written, settings)?;
        }
        let names: BTreeSet<String> = found.iter().take(MAX_LISTED).map(|it| self.written_name(it)).collect();
        if names.len() > 1 {
            let help = format!("write `{}`", Vec::from_iter(names).join("` or `"));
            return Err(NotFound { message: format!("several are named `{written}`"), help });
        }
        Ok(found)
    }

    fn named(&self, kind: &'static str, name: &str) -> Vec<&Element> {
        let index = self.name_index.get_or_init(|| NameIndex::new(self));
        let ids = match index.0.get(&(kind, name.to_owned())) {
            Some(namesakes) if namesakes.whole.is_empty() => &namesakes.partial,
            Some(namesakes) => &namesakes.whole,
            // Doxygen may have shortened the path that the directive spells out.
            None if kind == "file" => {
                let mut endings = name.match_indices('/').map(|(at, _)| name[at + 1..].to_owned());
                let Some(namesakes) = endings.find_map(|ending| index.0.get(&(kind, ending))) else {
                    return Vec::new();
                };
                &namesakes.whole
            }
            // An enumerator may be named without its enumeration, or a C one with it.
            None if kind == "enumvalue" && name.contains("::") => {
                return self.named(kind, name.rsplit("::").next().unwrap_or_default());
            }
            None => return Vec::new(),
        };
        ids.iter().filter_map(|id| self.element(id)).collect()
    }

    fn unknown(&self, kind: &str, written: &str, name: &str) -> NotFound {
        let index = self.name_index.get_or_init(|| NameIndex::new(self));
        let name = squeezed(name);
        let other_kind =
            ["class", "union", "enum", "typedef", "define", "function", "variable", "enumvalue", "concept"]
                .into_iter()
                .find(|other| index.0.contains_key(&(*other, name.clone())));
        let known = index.0.keys().filter(|(known, _)| *known == same_kind(kind)).map(|(_, name)| name.as_str());
        let help = if written.contains(" :") && !written.contains('(') {
            "an option needs a colon at both its ends, as in `:outline:`".to_owned()
        } else if let Some(other) = other_kind {
            format!("use `doxygen{other}`")
        } else if let Some(near) = nearest(&name, known) {
            format!("did you mean `{near}`?")
        } else {
            "correct the name, or add its header to Doxygen's input".to_owned()
        };
        NotFound { message: format!("Doxygen found no {kind} named `{written}`"), help }
    }
}

/// The name, and the parameters if there is a list of them.
fn split_function(written: &str) -> (String, Option<Encoding>) {
    match grammar::parse_reference(written, Domain::Cpp) {
        Some((name, None)) if written.ends_with("()") && !written.ends_with("operator()") => {
            (name.written(Domain::Cpp), Some(Encoding { parameters: Some(Vec::new()), ..Encoding::default() }))
        }
        Some((name, overload)) => (name.written(Domain::Cpp), overload),
        None => (written.split('(').next().unwrap_or_default().to_owned(), None),
    }
}

fn pick_overload<'a>(
    overloads: Vec<&'a Element>,
    wanted: &Encoding,
    written: &str,
    settings: &Settings,
) -> Result<Vec<&'a Element>, NotFound> {
    let mut alike = Vec::new();
    for function in &overloads {
        let text = declaration::of_member(function, "f", &settings.api);
        if let Some(encoding) = parse(&text, Kind::Function, settings).encoding
            && encoding.has_parameters_of(wanted)
        {
            alike.push((*function, encoding.qualifiers == wanted.qualifiers));
        }
    }
    if alike.iter().any(|(_, has_qualifiers)| *has_qualifiers) {
        alike.retain(|(_, has_qualifiers)| *has_qualifiers);
    }
    if alike.is_empty() {
        let lists: Vec<_> =
            overloads.iter().take(MAX_LISTED).map(|it| format!("`{}`", it.field("argsstring"))).collect();
        let message = format!("no overload matches `{written}`");
        return Err(NotFound { message, help: format!("there are {}", lists.join(", ")) });
    }
    Ok(alike.into_iter().map(|(function, _)| function).collect())
}
