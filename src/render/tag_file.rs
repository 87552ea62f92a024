//! A Doxygen tag file, through which other projects' comments link to this site's symbols.

use std::collections::BTreeMap;

use pulldown_cmark_escape::escape_html;

use crate::site::Site;
use crate::source::path::to_url;
use crate::symbol::{Domain, Kind, Name, Symbol};

pub const PATH: &str = "objects.tag";

/// A class or a namespace, or the global scope.
#[derive(Default)]
struct Compound {
    /// `None` if the site describes only its members.
    description: Option<Description>,
    /// As XML.
    members: String,
}

struct Description {
    kind: &'static str,
    /// The elements that say where in the site it is.
    location: String,
}

pub fn render(site: &Site) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tagfile>\n");
    let home = element("filename", &to_url(&site[site.root].name.html_path()));
    for (name, Compound { description, members }) in compounds_by_name(site) {
        let (kind, name, location) = match description {
            Some(description) => (description.kind, name, description.location),
            None if name.is_empty() => ("file", format!("{}.h", super::print::short_name(site)), home.clone()),
            None => ("namespace", name, home.clone()),
        };
        xml += &format!("  <compound kind=\"{kind}\">{}{location}\n{members}  </compound>\n", element("name", &name));
    }
    xml + "</tagfile>\n"
}

/// The global scope has the empty name.
fn compounds_by_name(site: &Site) -> BTreeMap<String, Compound> {
    let mut compounds: BTreeMap<String, Compound> = BTreeMap::new();
    for (page, target, symbol) in site.symbols() {
        if !symbol.domain.is_c_or_cpp() || symbol.name.is_anonymous() {
            continue;
        }
        let file = to_url(&site[page].name.html_path()).into_owned();
        let anchor = to_url(&target.anchor);
        if symbol.kind.is_class() || matches!(symbol.kind, Kind::Namespace | Kind::Concept) {
            let compound = compounds.entry(symbol.name.without_anonymous_scopes().written(Domain::Cpp)).or_default();
            if compound.description.is_none() {
                compound.description = Some(describe(symbol, &file, &anchor));
            }
        } else {
            let name = name_as_member(symbol);
            let compound = compounds.entry(name.without_anonymous_scopes().parent().written(Domain::Cpp)).or_default();
            compound.members += &member(symbol, &name.last().written(Domain::Cpp), &file, &anchor);
        }
    }
    compounds
}

fn describe(symbol: &Symbol, file: &str, anchor: &str) -> Description {
    let mut location = element("filename", file);
    // Doxygen takes an anchor only for a class.
    if symbol.kind.is_class() {
        location += &element("anchor", anchor);
    }
    Description { kind: symbol.kind.noun(), location }
}

/// Doxygen lists an enumerator outside its enumeration, which is the shortest of its first names.
fn name_as_member(symbol: &Symbol) -> &Name {
    match symbol.kind {
        Kind::Enumerator => symbol.names().take(3).min_by_key(|name| name.parts.len()).unwrap_or(&symbol.name),
        _ => &symbol.name,
    }
}

fn member(symbol: &Symbol, own_name: &str, file: &str, anchor: &str) -> String {
    format!(
        "    <member kind=\"{}\">{}{}{}{}</member>\n",
        member_kind(symbol.kind),
        element("name", own_name),
        element("anchorfile", file),
        element("anchor", anchor),
        element("arglist", arguments(symbol, own_name)),
    )
}

fn member_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Function => "function",
        Kind::Macro => "define",
        Kind::Type => "typedef",
        Kind::Enum | Kind::ScopedEnum => "enumeration",
        Kind::Enumerator => "enumvalue",
        _ => "variable",
    }
}

/// What follows the name of a function, by which Doxygen tells overloads apart.
fn arguments<'s>(symbol: &'s Symbol, own_name: &str) -> &'s str {
    if symbol.kind != Kind::Function {
        return "";
    }
    match symbol.declaration.find(&format!("{own_name}(")) {
        Some(start) => &symbol.declaration[start + own_name.len()..],
        None => "()",
    }
}

fn element(name: &str, text: &str) -> String {
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = escape_html(&mut escaped, text);
    format!("<{name}>{escaped}</{name}>")
}
