//! All the symbols of a site, indexed so that a look-up costs the same however many there are.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::name::KEY_SEPARATOR;
use super::{Domain, Kind, Name, Query, Symbol, Wanted};

/// How many candidates of an ambiguous name are looked for.
const MAX_CANDIDATES: usize = 6;

/// Each symbol has a `P`, which says where it is described.
pub struct SymbolTable<P> {
    entries: Vec<Entry<P>>,
    /// Indexes of entries, by the key of each of their names.
    by_key: FxHashMap<String, Vec<usize>>,
    /// By each end of a key that lacks one or more scopes: for `a::b::c`, by `b::c` and by `c`.
    by_ending: FxHashMap<String, Vec<Namesakes>>,
}

pub struct Entry<P> {
    pub symbol: Arc<Symbol>,
    pub place: P,
}

/// The keys with one ending whose symbols are of one sort, so that all can be passed over at once.
struct Namesakes {
    domain: Domain,
    kind: Kind,
    /// Each key once, with the first entry that has it.
    keys: Vec<(String, usize)>,
}

pub enum Lookup<'t, P> {
    Found(&'t Entry<P>),
    /// The first few candidates.
    Ambiguous(Vec<&'t Entry<P>>),
    /// The functions of that name, none of which has the parameters asked for.
    NoSuchOverload(Vec<&'t Entry<P>>),
    Unknown,
}

/// The ways in which a symbol of the right name differs from what was asked for, the gravest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Mismatch {
    parameters: bool,
    kind: bool,
    domain: bool,
    template_arguments: bool,
    qualifiers: bool,
    template_parameters: bool,
}

impl<P> Default for SymbolTable<P> {
    fn default() -> Self {
        Self { entries: Vec::new(), by_key: FxHashMap::default(), by_ending: FxHashMap::default() }
    }
}

impl<P> SymbolTable<P> {
    /// Of symbols that fit a query equally well, the one that was added first is found.
    pub fn add(&mut self, symbol: Arc<Symbol>, place: P) {
        let index = self.entries.len();
        for (position, name) in symbol.names().enumerate() {
            let key = name.key();
            let is_same_sort = |other: &usize| {
                self.entries
                    .get(*other)
                    .is_none_or(|it| (it.symbol.domain, it.symbol.kind) == (symbol.domain, symbol.kind))
            };
            let is_new = self.by_key.get(&key).is_none_or(|others| !others.iter().any(is_same_sort));
            // An enumerator's second name is a true one. Other second names would only look ambiguous.
            if is_new && (position == 0 || symbol.kind == Kind::Enumerator) {
                self.add_endings(&key, &symbol, index);
            }
            let namesakes = self.by_key.entry(key).or_default();
            if namesakes.last() != Some(&index) {
                namesakes.push(index);
            }
        }
        self.entries.push(Entry { symbol, place });
    }

    fn add_endings(&mut self, key: &str, symbol: &Symbol, index: usize) {
        for (at, _) in key.match_indices(KEY_SEPARATOR) {
            let ending = &key[at + 1..];
            // The bare name of a constructor means its class.
            if symbol.name.is_constructor() && !ending.contains(KEY_SEPARATOR) {
                continue;
            }
            let sorts = self.by_ending.entry(ending.to_owned()).or_default();
            match sorts.iter_mut().find(|sort| (sort.domain, sort.kind) == (symbol.domain, symbol.kind)) {
                Some(sort) if sort.keys.last().is_some_and(|(_, last)| *last == index) => {}
                Some(sort) => sort.keys.push((key.to_owned(), index)),
                None => sorts.push(Namesakes {
                    domain: symbol.domain,
                    kind: symbol.kind,
                    keys: vec![(key.to_owned(), index)],
                }),
            }
        }
    }

    pub fn entries(&self) -> &[Entry<P>] {
        &self.entries
    }

    /// Those that have `name`, whatever their template arguments: overloads, specializations, repeats.
    pub fn named(&self, name: &Name) -> impl Iterator<Item = &Entry<P>> + use<'_, P> {
        self.with_key(&name.key())
    }

    fn with_key(&self, key: &str) -> impl Iterator<Item = &Entry<P>> + use<'_, P> {
        self.by_key.get(key).into_iter().flatten().map(|index| &self.entries[*index])
    }

    /// Looks in the query's scope and then in each scope around it. Failing that, scopes may have been left out.
    pub fn find(&self, query: &Query) -> Lookup<'_, P> {
        let key = query.name.key();
        let scope = if query.name.is_absolute { String::new() } else { query.scope.key() };
        let mut second_best: Option<(Mismatch, &Entry<P>)> = None;
        for scope in enclosing_scopes(&scope) {
            // The name of a parameter leads to the function or the template that has it.
            for owner in self.with_key(scope).take(MAX_CANDIDATES) {
                // In `struct recipe *recipe`, the first is not the parameter.
                let may_be_parameter =
                    query.wanted != Wanted::NameInDeclaration && query.wanted.is_met_by(Kind::Variable);
                if owner.symbol.template_parameters.contains(&key)
                    || (may_be_parameter && owner.symbol.parameters.contains(&key))
                {
                    return Lookup::Found(owner);
                }
            }
            let full_key = if scope.is_empty() { key.clone() } else { format!("{scope}{KEY_SEPARATOR}{key}") };
            let Some((mismatch, entry)) = self.best(&full_key, query, true) else { continue };
            if !mismatch.parameters && !mismatch.kind && !mismatch.domain {
                return Lookup::Found(entry);
            }
            if second_best.is_none_or(|(best, _)| mismatch < best) {
                second_best = Some((mismatch, entry));
            }
        }
        match second_best {
            Some((mismatch, entry)) if !mismatch.parameters && !mismatch.kind => Lookup::Found(entry),
            Some((mismatch, entry)) => match self.find_without_scopes(&key, query, true) {
                found @ Lookup::Found(_) => found,
                _ => self.settle_for(mismatch, entry),
            },
            None => match self.find_without_scopes(&key, query, true) {
                Lookup::Unknown => self.find_without_scopes(&key, query, false),
                answer => answer,
            },
        }
    }

    fn settle_for<'t>(&'t self, mismatch: Mismatch, entry: &'t Entry<P>) -> Lookup<'t, P> {
        if mismatch.parameters {
            Lookup::NoSuchOverload(self.named(&entry.symbol.name).take(MAX_CANDIDATES).collect())
        } else {
            Lookup::Found(entry)
        }
    }

    fn find_without_scopes(&self, key: &str, query: &Query, needs_kind: bool) -> Lookup<'_, P> {
        if query.wanted == Wanted::NameInDeclaration || query.name.is_absolute {
            return Lookup::Unknown;
        }
        let is_possible = |sort: &&Namesakes| {
            is_allowed(query, sort.domain, sort.kind, false) && (!needs_kind || query.wanted.is_met_by(sort.kind))
        };
        let sorts = self.by_ending.get(key).into_iter().flatten().filter(is_possible);
        let mut candidates: Vec<(Mismatch, &Entry<P>)> = Vec::new();
        for (full_key, _) in sorts.flat_map(|sort| &sort.keys).take(MAX_CANDIDATES) {
            let Some((mismatch, entry)) = self.best(full_key, query, false) else { continue };
            if !candidates.iter().any(|(_, known)| std::ptr::eq(*known, entry)) {
                candidates.push((mismatch, entry));
            }
        }
        let saw_all = candidates.len() < MAX_CANDIDATES;
        if saw_all && candidates.iter().any(|(mismatch, _)| !mismatch.parameters) {
            candidates.retain(|(mismatch, _)| !mismatch.parameters);
        }
        match candidates[..] {
            [] => Lookup::Unknown,
            [(mismatch, entry)] => self.settle_for(mismatch, entry),
            _ => Lookup::Ambiguous(candidates.into_iter().map(|(_, entry)| entry).collect()),
        }
    }

    /// `is_whole` says that the query, with its scope, spells out all of `key`.
    fn best(&self, key: &str, query: &Query, is_whole: bool) -> Option<(Mismatch, &Entry<P>)> {
        let mut best: Option<(Mismatch, &Entry<P>)> = None;
        for entry in self.with_key(key) {
            if !is_allowed(query, entry.symbol.domain, entry.symbol.kind, is_whole) {
                continue;
            }
            let mismatch = Mismatch::between(query, &entry.symbol);
            if mismatch == Mismatch::default() {
                return Some((mismatch, entry));
            }
            if best.is_none_or(|(known, _)| mismatch < known) {
                best = Some((mismatch, entry));
            }
        }
        best
    }
}

/// From `key` itself out to the global scope.
fn enclosing_scopes(key: &str) -> impl Iterator<Item = &str> {
    let outer = key.rmatch_indices(KEY_SEPARATOR).map(|(at, _)| &key[..at]);
    [key].into_iter().chain(outer).filter(|scope| !scope.is_empty()).chain([""])
}

/// Whether such a symbol can be meant at all.
fn is_allowed(query: &Query, domain: Domain, kind: Kind, is_whole: bool) -> bool {
    match (query.wanted, query.domain) {
        (Wanted::InlineCode { is_call }, _) => {
            let is_scoped = query.name.parts.len() > 1;
            let is_no_word = is_call || query.name.parts.iter().any(|part| part.text.contains('_'));
            match kind {
                Kind::Namespace | Kind::Field => is_scoped,
                Kind::Function | Kind::Variable | Kind::Type => is_whole || is_scoped || is_no_word,
                Kind::Other(_) => false,
                _ => true,
            }
        }
        (_, Some(Domain::CMake)) => domain == Domain::CMake && query.wanted.is_met_by(kind),
        (_, Some(Domain::C | Domain::Cpp)) => domain.is_c_or_cpp(),
        _ => true,
    }
}

impl Mismatch {
    fn between(query: &Query, symbol: &Symbol) -> Self {
        // Within a class, its name means the class unless a function is asked for.
        let is_unwanted_constructor = symbol.kind == Kind::Function
            && symbol.name.is_constructor()
            && !query.name.is_constructor()
            && query.wanted != Wanted::Kind(Kind::Function)
            && query.overload.is_none();
        let mut written_and_declared = query.name.parts.iter().rev().zip(symbol.name.parts.iter().rev());
        let mut mismatch = Self {
            kind: is_unwanted_constructor || !query.wanted.is_met_by(symbol.kind),
            domain: query.domain.is_some_and(|domain| !symbol.is_in(domain)),
            template_arguments: written_and_declared
                .any(|(written, declared)| !declared.arguments.is_empty() && written.encoded != declared.encoded),
            ..Self::default()
        };
        let is_specialization = symbol.name.parts.iter().any(|part| !part.arguments.is_empty());
        // The specialization that is asked for comes before its primary template.
        mismatch.template_parameters =
            !is_specialization && query.name.parts.iter().any(|part| !part.arguments.is_empty());
        if let (Some(wanted), Some(declared)) = (&query.overload, &symbol.encoding) {
            // C has no overloads, so there the parentheses hold anything, such as the arguments of a call.
            mismatch.parameters =
                symbol.domain == Domain::Cpp && declared.parameters.is_some() && !declared.has_parameters_of(wanted);
            mismatch.qualifiers = declared.qualifiers != wanted.qualifiers;
            mismatch.template_parameters |= declared.templates != wanted.templates;
        }
        mismatch
    }
}
