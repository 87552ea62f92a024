//! Words the finding about a reference that leads to no one symbol.

use std::collections::BTreeSet;

use super::suggestions::Suggestions;
use crate::diagnostic::{Code, Diagnostic, Help};
use crate::document::Reference;
use crate::site::Site;
use crate::symbol::{Domain, Lookup, Query, grammar};

/// Docs give these names from the C library a role, though no project describes them.
const STANDARD_NAMES: &str = "NULL FILE EOF errno size_t ssize_t ptrdiff_t intptr_t uintptr_t intmax_t uintmax_t \
    va_list time_t off_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t malloc calloc realloc free \
    memcpy memmove memset memcmp strlen strcmp printf fprintf snprintf abort exit assert";

/// Returns `None` if the symbol may well be another project's.
pub fn explain(site: &Site, reference: &Reference, suggestions: &mut Suggestions) -> Option<Diagnostic> {
    let query = reference.query.as_ref()?;
    let name = &reference.name;
    let (message, help) = match site.symbols.look_up(query) {
        Lookup::Ambiguous(candidates) => {
            let full_names: BTreeSet<String> = candidates.iter().map(|entry| entry.symbol.full_name()).collect();
            (format!("several symbols are named `{name}`"), Help::write_one_of(name, full_names))
        }
        Lookup::NoSuchOverload(overloads) => {
            let declarations: Vec<String> =
                overloads.iter().map(|entry| format!("`{}`", entry.symbol.declaration)).collect();
            (format!("no overload matches `{name}`"), format!("there are {}", declarations.join(", ")).into())
        }
        Lookup::Found(_) | Lookup::Unknown => {
            (format!("no symbol is named `{name}`"), help_for_unknown(site, reference, query, suggestions)?)
        }
    };
    Some(Diagnostic::new(Code::UnresolvedReference, reference.span.clone(), message, help))
}

fn help_for_unknown(site: &Site, reference: &Reference, query: &Query, suggestions: &mut Suggestions) -> Option<Help> {
    let symbol_name = query.name.written(query.domain.unwrap_or(Domain::Cpp));
    if is_of_another_library(site, &symbol_name) {
        return None;
    }
    if let Some(suggestion) = suggestions.help_for_symbol(reference, &symbol_name) {
        return Some(suggestion);
    }
    // Docs that describe no symbol at all, or that draw on other projects, use the roles for those projects' symbols.
    let has_all_inventories = site.config.inventories().are_complete();
    let draws_on_others = site.config.settings.external_references || !has_all_inventories;
    if !site.symbols.has_api && (draws_on_others || !site.has_c_or_cpp_symbols()) {
        return None;
    }
    let cure =
        if has_all_inventories { "correct the name, or" } else { "if another project has it, run `docsbuild fetch`;" };
    Some(format!("{cure} write `!{}` for code that is no link", reference.name).into())
}

fn is_of_another_library(site: &Site, name: &str) -> bool {
    name.starts_with("std::")
        || grammar::is_built_in_type(name.split(' ').next().unwrap_or_default())
        || STANDARD_NAMES.split_whitespace().any(|standard| standard == name)
        || site.config.settings.api.external_symbols.iter().any(|external| external == name)
}
