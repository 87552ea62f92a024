//! Completes pages, anchors, labels, symbols, files, and the names of directives, options and roles.

use serde_json::{Value, json};

use super::cursor::Cursor;
use super::places;
use super::protocol::text_edit;
use super::typing::{self, Typing};
use crate::config::Syntax;
use crate::document::{TargetKind, plain_text};
use crate::parse;
use crate::site::Site;
use crate::source::{Kind as FileKind, is_skipped_name, path};
use crate::symbol::{Domain, Kind, Wanted};

/// If there are more, the editor is told to ask again as the author types on.
const MAX_ITEMS: usize = 200;

// The protocol's numbers for the kinds of item.
const FUNCTION: u8 = 3;
const PROPERTY: u8 = 10;
const KEYWORD: u8 = 14;
const FILE: u8 = 17;
const REFERENCE: u8 = 18;
const FOLDER: u8 = 19;

#[derive(Clone)]
struct Item {
    text: String,
    detail: String,
    kind: u8,
}

fn item(text: impl Into<String>, detail: &str, kind: u8) -> Item {
    Item { text: text.into(), detail: detail.to_owned(), kind }
}

pub fn at(cursor: &Cursor) -> Value {
    let before = &cursor.source.text[..cursor.offset];
    let found = if cursor.is_in_toc() { typing::in_toc(before) } else { typing::in_page(before, is_markdown(cursor)) };
    let Some((typing, typed)) = found else { return Value::Null };
    let items = best_first(candidates(cursor, &typing, typed), typed);

    let replaced = cursor.source.span(cursor.offset - typed.len()..cursor.offset);
    let mut shown = Vec::new();
    for (rank, Item { text, detail, kind }) in items.iter().take(MAX_ITEMS).enumerate() {
        shown.push(json!({
            "label": text,
            "detail": detail,
            "kind": kind,
            "sortText": format!("{rank:03}"),
            "textEdit": text_edit(&replaced, text),
        }));
    }
    json!({"isIncomplete": items.len() > MAX_ITEMS, "items": shown})
}

/// An included file without a page's suffix is read like the page that includes it.
fn is_markdown(cursor: &Cursor) -> bool {
    match cursor.site.config.split_suffix(&cursor.source.path.to_string_lossy()) {
        Some((_, syntax)) => syntax == Syntax::Markdown,
        None => cursor.site[cursor.page].source.path.extension().is_some_and(|extension| extension == "md"),
    }
}

/// Keeps the items that hold `typed`. Those that start with it come first, and then the shorter paths.
fn best_first(mut items: Vec<Item>, typed: &str) -> Vec<Item> {
    let typed = typed.to_lowercase();
    items.retain(|item| item.text.to_lowercase().contains(&typed));
    items.sort_by_cached_key(|item| {
        (!item.text.to_lowercase().starts_with(&typed), item.text.matches('/').count(), item.text.clone())
    });
    items.dedup_by(|a, b| a.text == b.text);
    items
}

fn candidates(cursor: &Cursor, typing: &Typing, typed: &str) -> Vec<Item> {
    let site = cursor.site;
    let settings = &site.config.settings;
    let folder = site[cursor.page].name.folder();
    match *typing {
        Typing::Address => {
            let mut items = pages(site, folder, typed, true);
            items.extend(files(site, folder, typed));
            for item in &mut items {
                item.text = item.text.replace(' ', "%20");
            }
            items
        }
        Typing::Anchor("") => [anchors(site, &site[cursor.page].name), targets(site, TargetKind::Label)].concat(),
        Typing::Anchor(page) => anchors(site, &path::join(folder, &page.trim_end_matches(".html").replace("%20", " "))),
        Typing::DirectiveName => keywords(parse::directive_names(), settings.directives.keys()),
        Typing::RoleName => keywords(parse::role_names(), settings.roles.keys().chain(settings.extlinks.keys())),
        Typing::OptionName(directive) => {
            parse::options_of(directive).map(|option| item(format!("{option}:"), "", PROPERTY)).collect()
        }
        Typing::Entry | Typing::RoleTarget("doc") => pages(site, folder, typed, false),
        Typing::TocFile => pages(site, "", typed, false),
        Typing::RoleTarget("ref" | "numref") => targets(site, TargetKind::Label),
        Typing::RoleTarget("term") => targets(site, TargetKind::Term),
        Typing::RoleTarget("option") => targets(site, TargetKind::Option),
        Typing::RoleTarget("eq") => targets(site, TargetKind::Equation),
        Typing::RoleTarget("any") => {
            [targets(site, TargetKind::Label), pages(site, folder, typed, false), symbols(site, "any")].concat()
        }
        Typing::RoleTarget("download")
        | Typing::DirectiveArgument("include" | "literalinclude" | "image" | "figure" | "graphviz" | "cmake-module") => {
            files(site, folder, typed)
        }
        Typing::RoleTarget(role) => symbols(site, role),
        Typing::DirectiveArgument(directive) => symbols_in_headers(cursor, directive),
    }
}

fn keywords<'a>(built_in: impl Iterator<Item = &'static str>, own: impl Iterator<Item = &'a String>) -> Vec<Item> {
    let mut items: Vec<Item> = built_in.map(|name| item(name, "", KEYWORD)).collect();
    items.extend(own.map(|name| item(name, "the project's own", KEYWORD)));
    items
}

/// The paths of all pages from `folder`, or from the docs folder if `typed` starts with a slash.
fn pages(site: &Site, folder: &str, typed: &str, has_suffix: bool) -> Vec<Item> {
    let mut items = Vec::new();
    for page in site.page_ids().map(|page| &site[page]) {
        let is_file = has_suffix && !page.document.is_api_reference;
        let name = if is_file { path::between(&site.config.docs, &page.source.path) } else { page.name.to_string() };
        let written = if typed.starts_with('/') { format!("/{name}") } else { path::relative(folder, &name) };
        items.push(item(written, page.title(), FILE));
    }
    items
}

/// The files and folders in the folder that `typed` has reached.
fn files(site: &Site, folder: &str, typed: &str) -> Vec<Item> {
    let typed_folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let Ok(found) = site.config.files().find(&site.config.docs.join(path::join(folder, typed_folder))) else {
        return Vec::new();
    };
    let mut items = Vec::new();
    for (name, kind) in site.config.tree.list(&found.real).unwrap_or_default() {
        let name = name.to_string_lossy();
        if is_skipped_name(&name, true) {
            continue;
        }
        items.push(match kind {
            FileKind::Folder => item(format!("{typed_folder}{name}/"), "", FOLDER),
            _ => item(format!("{typed_folder}{name}"), "", FILE),
        });
    }
    items
}

fn anchors(site: &Site, page: &str) -> Vec<Item> {
    let Some(page) = site.page_at(page).map(|page| &site[page]) else { return Vec::new() };
    let mut items = Vec::new();
    for heading in places::headings(page) {
        items.push(item(&heading.anchor, &plain_text(&heading.content), REFERENCE));
    }
    for target in places::named_targets(page) {
        items.push(item(&target.anchor, &target.name, REFERENCE));
    }
    items
}

fn targets(site: &Site, kind: TargetKind) -> Vec<Item> {
    let is_wanted = |own: TargetKind| own == kind || (kind == TargetKind::Label && own == TargetKind::SectionLabel);
    let of_kind = site.targets().filter(|(_, target)| is_wanted(target.kind));
    of_kind.map(|(page, target)| item(&target.name, &site[page].name, REFERENCE)).collect()
}

fn symbols(site: &Site, role: &str) -> Vec<Item> {
    let (domain, word) = role.rsplit_once(':').unwrap_or(("", role));
    let Some(wanted) = Wanted::by_role(word) else { return Vec::new() };
    let is_wanted = |own: Domain, kind: Kind| match Domain::named(domain) {
        Some(Domain::C | Domain::Cpp) | None => own.is_c_or_cpp() && wanted.is_met_by(kind),
        Some(other) => own == other,
    };
    let symbols = site.symbols().filter(|(_, _, symbol)| is_wanted(symbol.domain, symbol.kind));
    symbols.map(|(_, target, symbol)| item(&target.name, &symbol.declaration, FUNCTION)).collect()
}

/// For Breathe's directives, which may name what no page shows yet.
fn symbols_in_headers(cursor: &Cursor, directive: &str) -> Vec<Item> {
    let role = match directive.strip_prefix("doxygen") {
        Some("function") => "func",
        Some("define") => "macro",
        Some("typedef") => "type",
        Some("variable") => "var",
        Some("enumvalue") => "enumerator",
        Some(word) => word,
        None => return Vec::new(),
    };
    let Some(wanted) = Wanted::by_role(role) else { return Vec::new() };
    let Ok(Some(symbols)) = cursor.project.pipeline.public_symbols(&cursor.site.config) else { return Vec::new() };
    let of_kind = symbols.iter().filter(|symbol| wanted.is_met_by(symbol.kind));
    of_kind.map(|symbol| item(symbol.name.written(Domain::Cpp), &symbol.declaration.text, FUNCTION)).collect()
}
