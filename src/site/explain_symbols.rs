//! Words the finding about a reference that leads to no one symbol.

use std::collections::BTreeSet;

use super::Site;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::Reference;
use crate::symbol::{Domain, Lookup, Query};

/// Names from the C library that docs give a role, though no project describes them.
const STANDARD_NAMES: &str = "NULL FILE EOF errno size_t ssize_t ptrdiff_t intptr_t uintptr_t intmax_t uintmax_t \
    va_list time_t off_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t malloc calloc realloc free \
    memcpy memmove memset memcmp strlen strcmp printf fprintf snprintf abort exit assert";

/// `None` where the symbol may well be another project's. `suggest` finds a name like the one it is given.
pub fn unresolved(
    site: &Site,
    reference: &Reference,
    query: &Query,
    suggest: impl FnOnce(&str) -> Option<String>,
) -> Option<Diagnostic> {
    let name = &reference.name;
    let (message, help) = match site.symbols.find(query) {
        Lookup::Ambiguous(candidates) => {
            let names: BTreeSet<String> = candidates.iter().map(|it| format!("`{}`", it.symbol.full_name())).collect();
            (format!("several symbols are named `{name}`"), format!("write {}", Vec::from_iter(names).join(" or ")))
        }
        Lookup::NoSuchOverload(overloads) => {
            let declarations: Vec<String> = overloads.iter().map(|it| format!("`{}`", it.symbol.declaration)).collect();
            (format!("no overload matches `{name}`"), format!("there are {}", declarations.join(", ")))
        }
        Lookup::Found(_) | Lookup::Unknown => {
            if is_external(site, query) {
                return None;
            }
            let may_be_elsewhere =
                site.config.settings.external_references || !site.config.inventories().are_complete();
            let help = match suggest(&query.name.written(query.domain.unwrap_or(Domain::Cpp))) {
                Some(near) => format!("did you mean `{near}`?"),
                // Docs that describe no symbol at all, or draw on other projects, use the roles for those.
                None if !site.has_api && (may_be_elsewhere || !site.has_c_or_cpp_symbols()) => return None,
                None if !site.config.inventories().are_complete() => {
                    format!(
                        "if another project has it, run `docsbuild fetch`; write `!{name}` for code that is no link"
                    )
                }
                None => format!("correct the name, or write `!{name}` for code that is no link"),
            };
            (format!("no symbol is named `{name}`"), help)
        }
    };
    Some(Diagnostic::new(Code::UnresolvedReference, reference.span.clone(), message, help))
}

fn is_external(site: &Site, query: &Query) -> bool {
    let written = query.name.written(query.domain.unwrap_or(Domain::Cpp));
    written.starts_with("std::")
        || crate::symbol::grammar::is_built_in_type(written.split(' ').next().unwrap_or_default())
        || STANDARD_NAMES.split_whitespace().any(|name| name == written)
        || site.config.settings.api.external_symbols.contains(&written)
}

/// Every way to name each symbol that a suggestion could use: with all its scopes, and with none.
pub fn known_names(site: &Site) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, target, symbol) in site.symbols().filter(|(_, _, symbol)| symbol.domain.is_c_or_cpp()) {
        names.extend([target.name.clone(), symbol.name.last().written(symbol.domain)]);
    }
    names
}
