//! A Doxygen tag file, through which other projects' comments link to this site's symbols.

use std::collections::BTreeMap;

use pulldown_cmark_escape::escape_html;

use crate::site::Site;
use crate::source::path::to_url;
use crate::symbol::{Domain, Kind, Symbol};

pub const PATH: &str = "objects.tag";

/// A class or a namespace, or the global scope.
#[derive(Default)]
struct Compound {
    /// Its kind and its own elements, if the site describes it.
    described: Option<(&'static str, String)>,
    members: String,
}

pub fn render(site: &Site) -> String {
    let mut compounds: BTreeMap<String, Compound> = BTreeMap::new();
    for (page, target, symbol) in site.symbols() {
        if !symbol.domain.is_c_or_cpp() || symbol.name.is_anonymous() {
            continue;
        }
        let file = site[page].name.html_path();
        let (file, anchor) = (to_url(&file), element("anchor", &to_url(&target.anchor)));
        if symbol.kind.is_class() || matches!(symbol.kind, Kind::Namespace | Kind::Concept) {
            let compound = compounds.entry(symbol.name.without_anonymous_scopes().written(Domain::Cpp)).or_default();
            // Doxygen takes an anchor only for a class.
            let anchor = if symbol.kind.is_class() { &anchor } else { "" };
            compound.described.get_or_insert_with(|| (symbol.kind.noun(), element("filename", &file) + anchor));
            continue;
        }
        // An enumerator's shortest name is the one outside its enumeration.
        let name = match symbol.kind {
            Kind::Enumerator => symbol.names().take(3).min_by_key(|name| name.parts.len()).unwrap_or(&symbol.name),
            _ => &symbol.name,
        };
        let own_name = name.last().written(Domain::Cpp);
        let compound = compounds.entry(name.without_anonymous_scopes().parent().written(Domain::Cpp)).or_default();
        compound.members += &format!(
            "    <member kind=\"{}\">{}{}{anchor}{}</member>\n",
            member_kind(symbol.kind),
            element("name", &own_name),
            element("anchorfile", &file),
            element("arglist", arguments(symbol, &own_name)),
        );
    }

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tagfile>\n");
    let home = element("filename", &to_url(&site[site.root].name.html_path()));
    for (name, Compound { described, members }) in compounds {
        let (kind, name, place) = match described {
            Some((kind, place)) => (kind, name, place),
            None if name.is_empty() => ("file", format!("{}.h", super::print::short_name(site)), home.clone()),
            None => ("namespace", name, home.clone()),
        };
        xml += &format!("  <compound kind=\"{kind}\">{}{place}\n{members}  </compound>\n", element("name", &name));
    }
    xml + "</tagfile>\n"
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
    match symbol.declaration.find(&format!("{own_name}(")) {
        Some(start) if symbol.kind == Kind::Function => &symbol.declaration[start + own_name.len()..],
        _ if symbol.kind == Kind::Function => "()",
        _ => "",
    }
}

fn element(name: &str, text: &str) -> String {
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = escape_html(&mut escaped, text);
    format!("<{name}>{escaped}</{name}>")
}
