//! Finds a function or a type by as much of its name as the author wrote.

use rustc_hash::FxHashMap;

use super::{Destination, PageId, Site};
use crate::document::{Target, TargetKind};

/// By the last part of their names. Each is a page and an index into its outline's targets.
#[derive(Default)]
pub struct Symbols(FxHashMap<String, Vec<(PageId, usize)>>);

impl Symbols {
    pub fn add(&mut self, name: &str, page: PageId, index: usize) {
        self.0.entry(parts(name).next().unwrap_or_default().to_owned()).or_default().push((page, index));
    }
}

impl Site {
    /// Its scopes may be left out, if that leaves no doubt. Of overloads, it is the first.
    pub(super) fn symbol(&self, name: &str) -> Option<(PageId, &Target)> {
        let shortened = |at: char| name.split_once(at).and_then(|(name, _)| self.symbol_among(name, |_, _| true));
        self.symbol_among(name, |_, _| true).or_else(|| shortened('(')).or_else(|| shortened('<'))
    }

    /// Where inline code leads by itself, which it does if it names one C or C++ symbol and cannot
    /// be an ordinary word: a field needs its scope, and a method its scope or its parentheses.
    pub fn autolink(&self, code: &str) -> Option<Destination> {
        if self.targets.symbols.0.is_empty() || !self.config.settings.api.autolink {
            return None;
        }
        let (name, is_call) = code.strip_suffix("()").map_or((code, false), |name| (name, true));
        let is_scoped = parts(name).nth(1).is_some();
        let is_meant = |symbol: &Target, is_whole: bool| match symbol.object_type.split_once(':') {
            Some(("c" | "cpp", "namespace")) => is_scoped,
            Some(("c" | "cpp", "member")) => is_scoped,
            Some(("c" | "cpp", "function" | "var" | "type")) => is_whole || is_scoped || is_call || name.contains('_'),
            Some(("c" | "cpp", _)) => true,
            _ => false,
        };
        let (page, symbol) = self.symbol_among(name, is_meant)?;
        Some(Destination::Page { page, anchor: symbol.anchor.clone(), title: name.to_owned() })
    }

    /// `is_wanted` is also told whether `name` is the symbol's whole name.
    fn symbol_among(&self, name: &str, is_wanted: impl Fn(&Target, bool) -> bool) -> Option<(PageId, &Target)> {
        let written: Vec<&str> = parts(name).collect();
        let candidates = self.targets.symbols.0.get(*written.first()?)?;
        let ranked = candidates.iter().filter_map(|&(page, index)| {
            let symbol = &self[page].outline.targets[index];
            let mut full: Vec<&str> = parts(&symbol.name).collect();
            // An enumerator is also known in the scope around its enumeration.
            if symbol.object_type == "cpp:enumerator" && !full.starts_with(&written) && full.len() > 1 {
                full.remove(1);
            }
            let is_whole = full == written;
            // A class comes before its constructors.
            let is_constructor = full.len() > 1 && full[0] == full[1];
            (full.starts_with(&written) && is_wanted(symbol, is_whole)).then_some((
                (!is_whole, is_constructor),
                page,
                symbol,
            ))
        });
        let ranked: Vec<_> = ranked.collect();
        let (rank, page, best) = *ranked.iter().min_by_key(|(rank, ..)| *rank)?;
        ranked.iter().all(|(other, _, symbol)| *other != rank || symbol.name == best.name).then_some((page, best))
    }

    pub(super) fn symbol_names(&self) -> impl Iterator<Item = &str> {
        let whole = self.targets().filter(|(_, it)| it.kind == TargetKind::Symbol).map(|(_, it)| it.name.as_str());
        whole.chain(self.targets.symbols.0.keys().map(String::as_str))
    }
}

/// From the innermost outwards. C writes `a.b` where C++ writes `a::b`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit(['.', ':']).filter(|part| !part.is_empty())
}
