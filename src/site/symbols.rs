//! The site's symbols, and where a reference to one leads.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pages::Pages;
use super::roles::PageRoles;
use super::targets::{TargetId, is_same_definition};
use super::{LinkTarget, PageId};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Reference, Target};
use crate::symbol::{Domain, Kind, Lookup, Name, Query, Symbol, SymbolTable, Wanted, grammar};

pub struct Symbols {
    pages: Arc<Pages>,
    table: SymbolTable<TargetId>,
    /// The setting `api.autolink`.
    wants_links_from_code: bool,
    /// Whether Doxygen has run, and its symbols are among these.
    pub has_api: bool,
}

impl Symbols {
    /// Also returns a finding for each C or C++ symbol that the user's pages describe twice.
    pub fn new(config: &Config, pages: &Arc<Pages>, roles: &PageRoles, has_api: bool) -> (Self, Vec<Diagnostic>) {
        let has_own_targets = |page: &PageId| !pages[*page].outline.targets.is_empty() && !roles.is_fragment(*page);
        let mut with_targets: Vec<PageId> = pages.ids().filter(has_own_targets).collect();
        // Links lead to the symbol that was added first, so the user's pages come before the API reference.
        with_targets.sort_by_key(|page| pages[*page].document.is_api_reference);

        let mut table = SymbolTable::default();
        let mut findings = Vec::new();
        let mut written_by_hand: FxHashMap<_, &Target> = FxHashMap::default();
        for page in with_targets {
            for (index, target) in pages[page].outline.targets.iter().enumerate() {
                let Some(symbol) = &target.symbol else { continue };
                table.add(symbol.clone(), TargetId { page, index });
                if !symbol.domain.is_c_or_cpp() || target.is_from_doxygen {
                    continue;
                }
                let overload = if symbol.domain == Domain::Cpp { symbol.encoding.as_ref() } else { None };
                let identity = (symbol.domain, symbol.kind, &symbol.name, overload);
                let first = *written_by_hand.entry(identity).or_insert(target);
                if !is_same_definition(first, target) {
                    findings.push(duplicate_symbol(first, target));
                }
            }
        }
        (Self { pages: pages.clone(), table, wants_links_from_code: config.settings.api.autolink, has_api }, findings)
    }

    /// In the order in which links prefer them.
    pub fn iter(&self) -> impl Iterator<Item = (PageId, &Target, &Symbol)> {
        self.table.entries().iter().map(|entry| (entry.place.page, entry.place.get(&self.pages), &*entry.symbol))
    }

    /// Unlike [`Self::find`], this tells why no one symbol fits.
    pub fn look_up(&self, query: &Query) -> Lookup<'_, TargetId> {
        self.table.find(query)
    }

    pub fn find(&self, query: &Query) -> Option<(PageId, &Target)> {
        match self.look_up(query) {
            Lookup::Found(entry) => Some((entry.place.page, entry.place.get(&self.pages))),
            // `if(DEFINED)` leads to `if` where that form has no entry of its own.
            Lookup::Unknown if query.domain == Some(Domain::CMake) => {
                let (command, _) = query.name.parts.first()?.text.split_once('(')?;
                self.find(&Query { name: Name::of_parts([command]), ..query.clone() })
            }
            _ => None,
        }
    }

    pub fn link(&self, reference: &Reference) -> Option<LinkTarget> {
        let (page, target) = self.find(reference.query.as_ref()?)?;
        Some(LinkTarget::Page { page, anchor: target.anchor.clone(), title: reference.name.clone() })
    }

    /// A link whose title is the declarations of the symbol's overloads, and of their members down to `depth`.
    pub fn link_with_declarations(&self, reference: &Reference, depth: u8, skips_root: bool) -> Option<LinkTarget> {
        let query = reference.query.as_ref()?;
        let Lookup::Found(found) = self.look_up(query) else { return None };
        let page = found.place.page;
        let means_all_overloads = query.overload.is_none() && found.symbol.kind == Kind::Function;
        let roots = if means_all_overloads {
            self.table.named(&found.symbol.name).filter(|overload| overload.place.page == page).collect()
        } else {
            vec![found]
        };

        let shown_levels = usize::from(skips_root)..usize::from(depth);
        let mut lines = Vec::new();
        for root in roots {
            let later_targets = &self.pages[page].outline.targets[root.place.index + 1..];
            let later_symbols = later_targets.iter().filter_map(|target| target.symbol.as_ref());
            let members = later_symbols.take_while(|symbol| symbol.name.is_inside(&root.symbol.name));
            for symbol in [&root.symbol].into_iter().chain(members) {
                let level = symbol.name.parts.len() - root.symbol.name.parts.len();
                if shown_levels.contains(&level) && !symbol.name.is_anonymous() {
                    lines.push(format!("{}{}", "    ".repeat(level - shown_levels.start), symbol.declaration));
                }
            }
        }
        Some(LinkTarget::Page { page, anchor: found.place.get(&self.pages).anchor.clone(), title: lines.join("\n") })
    }

    /// Whether names in code can become links without a role.
    pub fn links_from_code(&self) -> bool {
        self.wants_links_from_code && !self.table.entries().is_empty()
    }

    /// Inline code is a link if it names one C or C++ symbol and cannot be an ordinary word: a field
    /// needs its scope, and a method needs its scope or its parentheses.
    pub fn link_from_inline_code(&self, code: &str) -> Option<LinkTarget> {
        if !self.links_from_code() {
            return None;
        }
        let is_call = code.ends_with("()");
        let written = code.strip_suffix("()").unwrap_or(code);
        let is_plain = written.chars().all(|c| c.is_alphanumeric() || "_.:~".contains(c));
        let name = if is_plain { Name::split(written) } else { grammar::parse_name(written, Domain::Cpp).ok()? };
        let (page, target) = self.find(&query_for_code(name, is_call))?;
        Some(LinkTarget::Page { page, anchor: target.anchor.clone(), title: written.to_owned() })
    }

    /// `written` may have scopes, and `is_call` tells whether a parenthesis follows it.
    pub fn link_from_code_block(&self, written: &str, is_call: bool) -> Option<LinkTarget> {
        let query = query_for_code(Name::split(written), is_call);
        let (page, target) = self.find(&query)?;
        if !is_meant_in_code_block(target.symbol.as_deref()?, written, &query.name, is_call) {
            return None;
        }
        Some(LinkTarget::Page { page, anchor: target.anchor.clone(), title: String::new() })
    }
}

fn query_for_code(name: Name, is_call: bool) -> Query {
    Query { domain: None, wanted: Wanted::InlineCode { is_call }, name, scope: Arc::default(), overload: None }
}

/// A block of code has names of its own, such as its variables, so this is stricter than the rule for
/// inline code. `name` is `written`, split into its parts.
fn is_meant_in_code_block(symbol: &Symbol, written: &str, name: &Name, is_call: bool) -> bool {
    if written.contains("::") {
        return true;
    }
    if written.len() < 2 {
        return false;
    }
    let is_full_name = symbol.names().any(|full_name| full_name.key() == name.key());
    let is_ordinary_word = !written.contains(|c: char| c == '_' || c.is_uppercase());
    if symbol.kind == Kind::Function {
        is_full_name && (is_call || !is_ordinary_word)
    } else if symbol.kind.is_type() && !is_full_name {
        // The code may be under `using namespace`, but a lower-case name could as well be a variable.
        written.starts_with(char::is_uppercase) || written.ends_with("_t")
    } else {
        is_full_name && !is_ordinary_word
    }
}

fn duplicate_symbol(first: &Target, second: &Target) -> Diagnostic {
    let message = format!("`{}` is described twice", second.name);
    let help = format!("links lead to the one at {}; remove one, or give it the option `no-index`", first.span);
    Diagnostic::new(Code::DuplicateSymbol, second.span.clone(), message, help)
}
