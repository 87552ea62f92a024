//! Which symbol a name in a C or C++ listing is. A listing has names of its own, such as its
//! variables, so this is stricter than the look-up for inline code.

use std::sync::Arc;

use super::{LinkTarget, Site};
use crate::symbol::{Kind, Name, Query, Wanted};

impl Site {
    pub fn links_names_in_listings(&self) -> bool {
        self.config.settings.api.autolink && !self.symbols.entries().is_empty()
    }

    /// `written` may have scopes, and `is_call` tells whether a parenthesis follows it.
    pub fn symbol_in_listing(&self, written: &str, is_call: bool) -> Option<LinkTarget> {
        let wanted = Wanted::InlineCode { is_call };
        let query = Query { domain: None, wanted, name: Name::split(written), scope: Arc::default(), overload: None };
        let (page, target) = self.symbol(&query)?;
        let symbol = target.symbol.as_deref()?;
        let is_scoped = written.contains("::");
        let is_whole = symbol.names().any(|name| name.key() == query.name.key());
        let is_word = !written.contains(|c: char| c == '_' || c.is_uppercase());
        let is_meant = match symbol.kind {
            _ if is_scoped => true,
            _ if written.len() < 2 => false,
            Kind::Function => is_whole && (is_call || !is_word),
            // A listing may be under `using namespace`, but a lower-case name could as well be a variable.
            kind if kind.is_type() && !is_whole => written.starts_with(char::is_uppercase) || written.ends_with("_t"),
            _ => is_whole && !is_word,
        };
        is_meant.then(|| LinkTarget::Page { page, anchor: target.anchor.clone(), title: String::new() })
    }
}
