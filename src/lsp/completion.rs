//! Completes pages, anchors, labels, symbols, files, and the names of directives, options and roles.

use serde_json::{Value, json};

use super::context::{self, Typing};
use super::places;
use super::protocol::{Cursor, text_edit};
use crate::config::Syntax;
use crate::document::{TargetKind, plain_text};
use crate::parse;
use crate::site::Site;
use crate::source::{Kind as FileKind, is_skipped_name, path};
use crate::symbol::{Domain, Kind, Wanted};

/// With more, the editor is told to ask again as the author types on.
const MAX_ITEMS: usize = 200;

/// The protocol's kinds of item.
const FUNCTION: u8 = 3;
const PROPERTY: u8 = 10;
const KEYWORD: u8 = 14;
const FILE: u8 = 17;
const REFERENCE: u8 = 18;
const FOLDER: u8 = 19;

struct Item {
    text: String,
    detail: String,
    kind: u8,
}

fn item(text: impl Into<String>, detail: &str, kind: u8) -> Item {
    Item { text: text.into(), detail: detail.to_owned(), kind }
}

pub fn at(cursor: &Cursor) -> Value {
    let (site, before) = (cursor.site, &cursor.source.text[..cursor.offset]);
    let file = cursor.source.path.to_string_lossy();
    let typing = match site.config.split_suffix(&file) {
        _ if cursor.is_in_toc() => context::in_toc(before),
        Some((_, syntax)) => context::in_page(before, syntax == Syntax::Markdown),
        None => context::in_page(before, site[cursor.page].source.path.extension().is_some_and(|it| it == "md")),
    };
    let Some((typing, typed)) = typing else { return Value::Null };
    let wanted = typed.to_lowercase();
    let mut items = candidates(cursor, &typing, typed);
    items.retain(|item| item.text.to_lowercase().contains(&wanted));
    items.sort_by_cached_key(|item| {
        (!item.text.to_lowercase().starts_with(&wanted), item.text.matches('/').count(), item.text.clone())
    });
    items.dedup_by(|a, b| a.text == b.text);
    let replaced = cursor.source.span(cursor.offset - typed.len()..cursor.offset);
    let shown = items.iter().take(MAX_ITEMS).enumerate().map(|(rank, Item { text, detail, kind })| {
        json!({"label": text, "detail": detail, "kind": kind, "sortText": format!("{rank:03}"), "textEdit": text_edit(&replaced, text)})
    });
    json!({"isIncomplete": items.len() > MAX_ITEMS, "items": shown.collect::<Vec<_>>()})
}

fn candidates(cursor: &Cursor, typing: &Typing, typed: &str) -> Vec<Item> {
    let (site, settings) = (cursor.site, &cursor.site.config.settings);
    let folder = site[cursor.page].name.folder();
    let keywords = |built_in: Vec<&str>, own: Vec<&String>| {
        let own = own.into_iter().map(|name| item(name, "the project's own", KEYWORD));
        built_in.into_iter().map(|name| item(name, "", KEYWORD)).chain(own).collect()
    };
    match *typing {
        Typing::Address => {
            let mut items = pages(site, folder, typed, true);
            items.extend(files(site, folder, typed));
            items.iter_mut().for_each(|item| item.text = item.text.replace(' ', "%20"));
            items
        }
        Typing::Anchor("") => {
            [anchors(site, &site[cursor.page].name), targets(site, TargetKind::Label)].into_iter().flatten().collect()
        }
        Typing::Anchor(page) => anchors(site, &path::join(folder, &page.trim_end_matches(".html").replace("%20", " "))),
        Typing::DirectiveName => keywords(parse::directive_names().collect(), settings.directives.keys().collect()),
        Typing::RoleName => {
            keywords(parse::role_names().collect(), settings.roles.keys().chain(settings.extlinks.keys()).collect())
        }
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
            [targets(site, TargetKind::Label), pages(site, folder, typed, false), symbols(site, "any")]
                .into_iter()
                .flatten()
                .collect()
        }
        Typing::RoleTarget("download")
        | Typing::DirectiveArgument("include" | "literalinclude" | "image" | "figure" | "graphviz" | "cmake-module") => {
            files(site, folder, typed)
        }
        Typing::RoleTarget(role) => symbols(site, role),
        Typing::DirectiveArgument(directive) => symbols_in_headers(cursor, directive),
    }
}

/// From the docs folder if `typed` starts with a slash.
fn pages(site: &Site, folder: &str, typed: &str, has_suffix: bool) -> Vec<Item> {
    let mut items = Vec::new();
    for page in site.page_ids().map(|page| &site[page]) {
        let is_file = has_suffix && !page.document.is_api_reference;
        let name = if is_file { path::between(&site.config.docs, &page.source.path) } else { page.name.to_string() };
        let way = if typed.starts_with('/') { format!("/{name}") } else { path::relative(folder, &name) };
        items.push(item(way, page.title(), FILE));
    }
    items
}

/// Those in the folder that `typed` has reached.
fn files(site: &Site, folder: &str, typed: &str) -> Vec<Item> {
    let way = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let Ok(found) = site.config.files().find(&site.config.docs.join(path::join(folder, way))) else {
        return Vec::new();
    };
    let mut items = Vec::new();
    for (name, kind) in site.config.tree.list(&found.real).unwrap_or_default() {
        let name = name.to_string_lossy();
        match kind {
            _ if is_skipped_name(&name, true) => {}
            FileKind::Folder => items.push(item(format!("{way}{name}/"), "", FOLDER)),
            _ => items.push(item(format!("{way}{name}"), "", FILE)),
        }
    }
    items
}

fn anchors(site: &Site, page: &str) -> Vec<Item> {
    let Some(page) = site.page_at(page).map(|page| &site[page]) else { return Vec::new() };
    let headings = places::headings(page).into_iter().map(|it| item(&it.anchor, &plain_text(&it.content), REFERENCE));
    let named = page
        .outline
        .targets
        .iter()
        .filter(|it| matches!(it.kind, TargetKind::Label | TargetKind::Term | TargetKind::Symbol));
    headings.chain(named.map(|target| item(&target.anchor, &target.name, REFERENCE))).collect()
}

fn targets(site: &Site, kind: TargetKind) -> Vec<Item> {
    let is_wanted = |own: TargetKind| own == kind || (kind, own) == (TargetKind::Label, TargetKind::SectionLabel);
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
    let symbols = cursor.project.pipeline.public_symbols(&cursor.site.config).ok().flatten().unwrap_or_default();
    let of_kind = symbols.iter().filter(|symbol| wanted.is_met_by(symbol.kind));
    of_kind.map(|symbol| item(symbol.name.written(Domain::Cpp), &symbol.declaration.text, FUNCTION)).collect()
}
