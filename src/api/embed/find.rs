//! Finds what the argument of one of Breathe's directives names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::api::header_text::is_header;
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

/// The kinds that a message may suggest, if a name is known but not as the kind that was asked for.
const KINDS_TO_SUGGEST: [&str; 9] =
    ["class", "union", "enum", "typedef", "define", "function", "variable", "enumvalue", "concept"];

/// The ids of all that a directive can show, by its kind of directive, and then by its name without spaces.
/// Each is there under its whole name, and under every ending of that which drops outer scopes or folders.
#[derive(Default)]
pub struct NameIndex(FxHashMap<String, FxHashMap<String, Matches>>);

#[derive(Default)]
struct Matches {
    by_whole_name: Vec<String>,
    by_ending: Vec<String>,
}

impl NameIndex {
    fn new(api: &Api) -> Self {
        let mut index = Self::default();
        for compound in api.compounds_with_page() {
            index.add(api, compound);
        }
        for member in api.members() {
            index.add(api, member);
            for enumerator in member.children("enumvalue") {
                index.add(api, enumerator);
            }
        }
        index
    }

    fn add(&mut self, api: &Api, element: &Element) {
        let kind = directive_kind(element);
        let by_name = self.0.entry(kind.to_owned()).or_default();
        let name = without_spaces(&api.written_name(element));
        let separator = if kind == "file" { "/" } else { "::" };
        for ending in endings(&name, separator) {
            by_name.entry(ending.to_owned()).or_default().by_ending.push(element.id().to_owned());
        }
        by_name.entry(name).or_default().by_whole_name.push(element.id().to_owned());
    }

    fn get(&self, kind: &str, name: &str) -> Option<&Matches> {
        self.0.get(kind)?.get(name)
    }

    fn names(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.0.get(kind).into_iter().flat_map(|by_name| by_name.keys()).map(String::as_str)
    }

    fn ids(&self, kind: &str, name: &str) -> &[String] {
        if let Some(matches) = self.get(kind, name) {
            return if matches.by_whole_name.is_empty() { &matches.by_ending } else { &matches.by_whole_name };
        }
        // Doxygen may have shortened the path that the directive spells out.
        if kind == "file"
            && let Some(matches) = endings(name, "/").find_map(|ending| self.get(kind, ending))
        {
            return &matches.by_whole_name;
        }
        // In C an enumerator has no scope, but a directive may name it with its enumeration.
        if kind == "enumvalue"
            && let Some((_, own_name)) = name.rsplit_once("::")
        {
            return self.ids(kind, own_name);
        }
        &[]
    }
}

/// What follows each `separator` in `name`, the longest first.
fn endings<'a>(name: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    name.match_indices(separator).map(|(at, _)| &name[at + separator.len()..])
}

/// What follows `doxygen` in the name of the directive that shows `element`.
fn directive_kind(element: &Element) -> &str {
    match element.kind() {
        _ if element.is_enumerator() => "enumvalue",
        "union" => "union",
        _ if element.is_class() => "class",
        "function" | "friend" | "slot" | "signal" => "function",
        "variable" | "property" => "variable",
        kind => kind,
    }
}

fn without_spaces(code: &str) -> String {
    code.split_whitespace().collect()
}

impl Api {
    /// The name that a directive gives `element`.
    fn written_name(&self, element: &Element) -> String {
        match element.kind() {
            "file" => element.file().to_owned(),
            "group" | "page" => element.field("compoundname").to_owned(),
            _ => {
                // A directive writes `::` for the dots between C's scopes, but not for those of a parameter pack.
                let pieces: Vec<String> =
                    self.name(element).split("...").map(|piece| piece.replace('.', "::")).collect();
                pieces.join("...")
            }
        }
    }

    /// Finds what the directive `doxygen{kind}` with the argument `written` shows.
    /// A function's name without parameters stands for all its overloads.
    pub(super) fn find(&self, kind: &str, written: &str, settings: &Settings) -> Result<Vec<&Element>, NotFound> {
        let (name, overload) = match kind {
            "function" => split_function(written),
            _ => (written.to_owned(), None),
        };
        let name = without_spaces(&name);
        let indexed_kind = if matches!(kind, "struct" | "interface") { "class" } else { kind };
        let mut found = self.elements_named(indexed_kind, &name);
        if found.is_empty() && indexed_kind == "class" {
            found = self.elements_named("union", &name);
        }
        if found.is_empty() {
            let message = format!("Doxygen found no {kind} named `{written}`");
            return Err(NotFound { message, help: self.help_for_unknown(indexed_kind, written, &name) });
        }
        // Doxygen may list a function twice, for its declaration and for its definition.
        let is_in_header = |element: &&Element| is_header(element.file(), &settings.api);
        if kind != "file" && found.iter().any(is_in_header) {
            found.retain(is_in_header);
        }
        if let Some(wanted) = &overload {
            found = pick_overload(found, wanted, written, settings)?;
        }
        let names: BTreeSet<String> = found.iter().take(MAX_LISTED).map(|element| self.written_name(element)).collect();
        if names.len() > 1 {
            let help = format!("write `{}`", Vec::from_iter(names).join("` or `"));
            return Err(NotFound { message: format!("several are named `{written}`"), help });
        }
        Ok(found)
    }

    fn name_index(&self) -> &NameIndex {
        self.name_index.get_or_init(|| NameIndex::new(self))
    }

    fn elements_named(&self, kind: &str, name: &str) -> Vec<&Element> {
        self.name_index().ids(kind, name).iter().filter_map(|id| self.element(id)).collect()
    }

    fn help_for_unknown(&self, kind: &str, written: &str, name: &str) -> String {
        let index = self.name_index();
        if written.contains(" :") && !written.contains('(') {
            "an option needs a colon at both its ends, as in `:outline:`".to_owned()
        } else if let Some(other_kind) = KINDS_TO_SUGGEST.iter().find(|other| index.get(other, name).is_some()) {
            format!("use `doxygen{other_kind}`")
        } else if let Some(near) = nearest(name, index.names(kind)) {
            format!("did you mean `{near}`?")
        } else {
            "correct the name, or add its header to Doxygen's input".to_owned()
        }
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

/// Keeps the overloads that have the wanted parameters, and of those the ones with the wanted qualifiers, if any do.
fn pick_overload<'a>(
    overloads: Vec<&'a Element>,
    wanted: &Encoding,
    written: &str,
    settings: &Settings,
) -> Result<Vec<&'a Element>, NotFound> {
    let mut with_parameters = Vec::new();
    let mut with_qualifiers_too = Vec::new();
    for &function in &overloads {
        let text = declaration::text_of(function, "f", &settings.api);
        let Some(encoding) = declaration::parse(&text, Kind::Function, settings).encoding else { continue };
        if encoding.has_parameters_of(wanted) {
            with_parameters.push(function);
            if encoding.qualifiers == wanted.qualifiers {
                with_qualifiers_too.push(function);
            }
        }
    }
    if with_parameters.is_empty() {
        let parameter_lists: Vec<String> =
            overloads.iter().take(MAX_LISTED).map(|function| format!("`{}`", function.field("argsstring"))).collect();
        let message = format!("no overload matches `{written}`");
        return Err(NotFound { message, help: format!("there are {}", parameter_lists.join(", ")) });
    }
    Ok(if with_qualifiers_too.is_empty() { with_parameters } else { with_qualifiers_too })
}
