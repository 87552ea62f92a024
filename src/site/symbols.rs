//! The site's symbols, and where a reference to one leads.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::resolve::LinkError;
use super::{LinkTarget, PageId, Site};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Reference, Target};
use crate::symbol::{Domain, Kind, Lookup, Name, Query, Symbol, SymbolTable, Wanted, grammar};

/// Each symbol has a page and an index into its outline's targets.
pub type Symbols = SymbolTable<(PageId, usize)>;

/// Where a symbol is on a page of the user's and in the API reference too, links lead to the user's page.
pub fn collect(site: &Site, findings: &mut Vec<Diagnostic>) -> Symbols {
    let mut pages: Vec<PageId> = site.page_ids().filter(|page| !site[*page].outline.targets.is_empty()).collect();
    pages.retain(|page| !site.is_fragment(*page));
    pages.sort_by_key(|page| site[*page].document.is_api_reference);
    let mut symbols = Symbols::default();
    let mut written_by_hand = FxHashMap::default();
    for page in pages {
        for (index, target) in site[page].outline.targets.iter().enumerate() {
            let Some(symbol) = &target.symbol else { continue };
            symbols.add(symbol.clone(), (page, index));
            if symbol.domain.is_c_or_cpp() && !target.is_from_doxygen {
                let overload = if symbol.domain == Domain::Cpp { symbol.encoding.as_ref() } else { None };
                let first =
                    written_by_hand.entry((symbol.domain, symbol.kind, &symbol.name, overload)).or_insert(target);
                findings.extend(duplicate(first, target));
            }
        }
    }
    symbols
}

/// A file that two pages include describes its symbols twice, but is no fault of its own.
fn duplicate(first: &Target, again: &Target) -> Option<Diagnostic> {
    if first.span.source.path == again.span.source.path && first.span.range == again.span.range {
        return None;
    }
    let message = format!("`{}` is described twice", again.name);
    let help = format!("links lead to the one at {}; remove one, or give it the option `no-index`", first.span);
    Some(Diagnostic::new(Code::DuplicateSymbol, again.span.clone(), message, help))
}

impl Site {
    /// In the order in which links prefer them.
    pub fn symbols(&self) -> impl Iterator<Item = (PageId, &Target, &Symbol)> {
        self.symbols.entries().iter().map(|entry| (entry.place.0, self.target_at(entry.place), &*entry.symbol))
    }

    pub fn has_c_or_cpp_symbols(&self) -> bool {
        self.symbols().any(|(_, _, symbol)| symbol.domain.is_c_or_cpp())
    }

    pub(super) fn target_at(&self, (page, index): (PageId, usize)) -> &Target {
        &self[page].outline.targets[index]
    }

    pub(super) fn symbol(&self, query: &Query) -> Option<(PageId, &Target)> {
        match self.symbols.find(query) {
            Lookup::Found(entry) => Some((entry.place.0, self.target_at(entry.place))),
            // `if(DEFINED)` leads to `if` where that form has no entry of its own.
            Lookup::Unknown if query.domain == Some(Domain::CMake) => {
                let (command, _) = query.name.parts.first()?.text.split_once('(')?;
                self.symbol(&Query { name: Name::of_parts([command]), ..query.clone() })
            }
            _ => None,
        }
    }

    pub(super) fn resolve_symbol(&self, reference: &Reference) -> Result<LinkTarget, LinkError> {
        let (page, target) = self.symbol(reference.query.as_ref().ok_or(LinkError::Name)?).ok_or(LinkError::Name)?;
        Ok(LinkTarget::Page { page, anchor: target.anchor.clone(), title: reference.name.clone() })
    }

    /// Its title is the declarations of the overloads, and of what is in them down to `depth`.
    pub(super) fn declarations(
        &self,
        reference: &Reference,
        depth: u8,
        skips_root: bool,
    ) -> Result<LinkTarget, LinkError> {
        let query = reference.query.as_ref().ok_or(LinkError::Name)?;
        let Lookup::Found(found) = self.symbols.find(query) else { return Err(LinkError::Name) };
        let mut roots = vec![found];
        if query.overload.is_none() && found.symbol.kind == Kind::Function {
            roots = self.symbols.named(&found.symbol.name).filter(|other| other.place.0 == found.place.0).collect();
        }
        let mut lines = Vec::new();
        for root in roots {
            let (page, index) = root.place;
            let following = self[page].outline.targets[index + 1..].iter().filter_map(|target| target.symbol.as_ref());
            let inside = following.take_while(|symbol| symbol.name.is_inside(&root.symbol.name));
            for symbol in [&root.symbol].into_iter().chain(inside) {
                let level = symbol.name.parts.len() - root.symbol.name.parts.len();
                if level < usize::from(depth)
                    && !symbol.name.is_anonymous()
                    && let Some(indent) = level.checked_sub(usize::from(skips_root))
                {
                    lines.push(format!("{}{}", "    ".repeat(indent), symbol.declaration));
                }
            }
        }
        let anchor = self.target_at(found.place).anchor.clone();
        Ok(LinkTarget::Page { page: found.place.0, anchor, title: lines.join("\n") })
    }

    /// Where inline code leads by itself, which it does if it names one C or C++ symbol and cannot
    /// be an ordinary word: a field needs its scope, and a method its scope or its parentheses.
    pub fn autolink(&self, code: &str) -> Option<LinkTarget> {
        if self.symbols.entries().is_empty() || !self.config.settings.api.autolink {
            return None;
        }
        let (written, is_call) = code.strip_suffix("()").map_or((code, false), |name| (name, true));
        let is_plain = written.chars().all(|c| c.is_alphanumeric() || "_.:~".contains(c));
        let name = if is_plain { Name::split(written) } else { grammar::parse_name(written, Domain::Cpp).ok()? };
        let query =
            Query { domain: None, wanted: Wanted::InlineCode { is_call }, name, scope: Arc::default(), overload: None };
        let (page, target) = self.symbol(&query)?;
        Some(LinkTarget::Page { page, anchor: target.anchor.clone(), title: written.to_owned() })
    }
}
