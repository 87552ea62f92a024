//! All the symbols of a site, indexed so that a look-up costs the same however many there are.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::name::KEY_SEPARATOR;
use super::{Domain, Kind, Name, Query, Symbol, Wanted};

/// How many candidates of an ambiguous name are looked for.
const MAX_CANDIDATES: usize = 6;

/// `P` says where a symbol is described. The table only stores it.
pub struct SymbolTable<P> {
    entries: Vec<Entry<P>>,
    /// Indexes of entries, by the key of each of their names.
    by_key: FxHashMap<String, Vec<usize>>,
    /// For references that leave out outer scopes. The key `a::b::c` is listed here under `b::c` and under `c`.
    by_ending: FxHashMap<String, Vec<KeyGroup>>,
}

pub struct Entry<P> {
    pub symbol: Arc<Symbol>,
    pub place: P,
}

/// Keys that have the same ending, domain and kind. A query for another kind skips the whole group at once.
struct KeyGroup {
    domain: Domain,
    kind: Kind,
    /// Each key once, with the first entry that has it.
    keys: Vec<(String, usize)>,
}

/// The result of looking for a symbol.
pub enum Lookup<'t, P> {
    Found(&'t Entry<P>),
    /// The first few candidates.
    Ambiguous(Vec<&'t Entry<P>>),
    /// The functions of that name, none of which has the parameters asked for.
    NoSuchOverload(Vec<&'t Entry<P>>),
    Unknown,
}

/// The ways in which a symbol of the right name differs from what was asked for.
/// The fields are in order of importance, so that of two symbols the one with the smaller mismatch fits better.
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
            // An enumerator's second name is one that code may use. Other second names would only look ambiguous.
            let may_be_shortened = position == 0 || symbol.kind == Kind::Enumerator;
            if may_be_shortened && !self.has_key_for_kind_of(&key, &symbol) {
                self.add_endings(&key, &symbol, index);
            }
            let indexes = self.by_key.entry(key).or_default();
            if indexes.last() != Some(&index) {
                indexes.push(index);
            }
        }
        self.entries.push(Entry { symbol, place });
    }

    /// Whether `key` is already listed for a symbol of the same domain and kind as the one being added.
    fn has_key_for_kind_of(&self, key: &str, symbol: &Symbol) -> bool {
        let Some(indexes) = self.by_key.get(key) else { return false };
        indexes.iter().any(|index| match self.entries.get(*index) {
            Some(other) => other.symbol.domain == symbol.domain && other.symbol.kind == symbol.kind,
            // This is the symbol being added, under an earlier one of its names.
            None => true,
        })
    }

    fn add_endings(&mut self, key: &str, symbol: &Symbol, index: usize) {
        for (at, _) in key.match_indices(KEY_SEPARATOR) {
            let ending = &key[at + 1..];
            // The bare name of a constructor means its class.
            if symbol.name.is_constructor() && !ending.contains(KEY_SEPARATOR) {
                continue;
            }
            let groups = self.by_ending.entry(ending.to_owned()).or_default();
            match groups.iter_mut().find(|group| group.domain == symbol.domain && group.kind == symbol.kind) {
                Some(group) if group.keys.last().is_some_and(|(_, last)| *last == index) => {}
                Some(group) => group.keys.push((key.to_owned(), index)),
                None => groups.push(KeyGroup {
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

    /// All entries that have `name`, whatever their template arguments: overloads, specializations and repeats.
    pub fn named(&self, name: &Name) -> impl Iterator<Item = &Entry<P>> + use<'_, P> {
        self.with_key(&name.key())
    }

    fn with_key(&self, key: &str) -> impl Iterator<Item = &Entry<P>> + use<'_, P> {
        self.by_key.get(key).into_iter().flatten().map(|index| &self.entries[*index])
    }

    /// Looks in the query's scope and then in each scope around it, as a compiler does.
    /// If nothing fits there, the name may lack some of its outer scopes.
    pub fn find(&self, query: &Query) -> Lookup<'_, P> {
        let key = query.name.key();
        let scope = if query.name.is_absolute { String::new() } else { query.scope.key() };
        let mut second_best: Option<(Mismatch, &Entry<P>)> = None;
        for scope in enclosing_scopes(&scope) {
            if let Some(owner) = self.owner_of_parameter(scope, &key, query.wanted) {
                return Lookup::Found(owner);
            }
            let full_key = if scope.is_empty() { key.clone() } else { format!("{scope}{KEY_SEPARATOR}{key}") };
            let Some((mismatch, entry)) = self.best_with_key(&full_key, query, true) else { continue };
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
                _ => self.accept_inexact(mismatch, entry),
            },
            None => match self.find_without_scopes(&key, query, true) {
                Lookup::Unknown => self.find_without_scopes(&key, query, false),
                answer => answer,
            },
        }
    }

    /// The name of a parameter leads to the function or the template that has it.
    fn owner_of_parameter(&self, scope: &str, name: &str, wanted: Wanted) -> Option<&Entry<P>> {
        // In `struct recipe *recipe`, the first `recipe` is a type and not the parameter.
        let may_be_variable = wanted != Wanted::NameInDeclaration && wanted.is_met_by(Kind::Variable);
        let has_name = |names: &[String]| names.iter().any(|known| known == name);
        self.with_key(scope).take(MAX_CANDIDATES).find(|owner| {
            has_name(&owner.symbol.template_parameters) || (may_be_variable && has_name(&owner.symbol.parameters))
        })
    }

    /// A symbol of another kind or domain is accepted, but a function with other parameters is not.
    fn accept_inexact<'t>(&'t self, mismatch: Mismatch, entry: &'t Entry<P>) -> Lookup<'t, P> {
        if mismatch.parameters {
            Lookup::NoSuchOverload(self.named(&entry.symbol.name).take(MAX_CANDIDATES).collect())
        } else {
            Lookup::Found(entry)
        }
    }

    /// Looks among the symbols whose keys end in `key`. With `needs_kind`, only the wanted kind is considered.
    fn find_without_scopes(&self, key: &str, query: &Query, needs_kind: bool) -> Lookup<'_, P> {
        if query.wanted == Wanted::NameInDeclaration || query.name.is_absolute {
            return Lookup::Unknown;
        }
        let is_possible = |group: &&KeyGroup| {
            is_allowed(query, group.domain, group.kind, false) && (!needs_kind || query.wanted.is_met_by(group.kind))
        };
        let groups = self.by_ending.get(key).into_iter().flatten().filter(is_possible);
        let mut candidates: Vec<(Mismatch, &Entry<P>)> = Vec::new();
        for (full_key, _) in groups.flat_map(|group| &group.keys).take(MAX_CANDIDATES) {
            let Some((mismatch, entry)) = self.best_with_key(full_key, query, false) else { continue };
            if !candidates.iter().any(|(_, known)| std::ptr::eq(*known, entry)) {
                candidates.push((mismatch, entry));
            }
        }
        // The parameters can only pick one candidate if no others were left unseen.
        let saw_all = candidates.len() < MAX_CANDIDATES;
        if saw_all && candidates.iter().any(|(mismatch, _)| !mismatch.parameters) {
            candidates.retain(|(mismatch, _)| !mismatch.parameters);
        }
        match candidates[..] {
            [] => Lookup::Unknown,
            [(mismatch, entry)] => self.accept_inexact(mismatch, entry),
            _ => Lookup::Ambiguous(candidates.into_iter().map(|(_, entry)| entry).collect()),
        }
    }

    /// The entry with `key` that fits best. `is_whole` says that the query and its scope spell out all of `key`.
    fn best_with_key(&self, key: &str, query: &Query, is_whole: bool) -> Option<(Mismatch, &Entry<P>)> {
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

/// The keys of all scopes from `key` itself out to the global scope, whose key is empty.
fn enclosing_scopes(key: &str) -> impl Iterator<Item = &str> {
    let outer = key.rmatch_indices(KEY_SEPARATOR).map(|(at, _)| &key[..at]);
    [key].into_iter().chain(outer).filter(|scope| !scope.is_empty()).chain([""])
}

/// Whether the query can mean a symbol of this domain and kind at all, even as an inexact match.
fn is_allowed(query: &Query, domain: Domain, kind: Kind, is_whole: bool) -> bool {
    match (query.wanted, query.domain) {
        (Wanted::InlineCode { is_call }, _) => {
            let is_scoped = query.name.parts.len() > 1;
            let looks_like_code = is_call || query.name.parts.iter().any(|part| part.text.contains('_'));
            match kind {
                Kind::Namespace | Kind::Field => is_scoped,
                Kind::Function | Kind::Variable | Kind::Type => is_whole || is_scoped || looks_like_code,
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
