//! The first line of an entry: the symbol that it defines, its anchors, and its declaration with links.

use std::sync::Arc;

use globset::Glob;
use rustc_hash::FxHashMap;

use super::anchors::readable_anchor;
use super::places::Place;
use super::spacing::tidy;
use super::xml::Element;
use super::{Writer, declaration};
use crate::config::HeaderLanguage;
use crate::document::{Anchor, Inline, Reference, signature, symbol_targets};
use crate::symbol::{Declaration, Domain, Kind, Name, Symbol};

/// The entry or the page that another entry is shown inside.
#[derive(Clone, Copy)]
pub enum ShownIn<'e> {
    /// A directive shows it by itself, so its name is shown with its scopes.
    Nothing,
    Compound(&'e Element),
    /// An enumerator always has this, even if a directive shows it by itself.
    Enumeration(&'e Element),
}

impl<'e> ShownIn<'e> {
    fn enumeration(self) -> Option<&'e Element> {
        match self {
            Self::Enumeration(enumeration) => Some(enumeration),
            _ => None,
        }
    }

    pub fn is_class(self) -> bool {
        matches!(self, Self::Compound(compound) if compound.is_class())
    }
}

impl Writer<'_> {
    /// `element` is a member, an enumerator, a class, a concept or a namespace.
    pub(super) fn signature_line(&mut self, element: &Element, shown_in: ShownIn) -> Vec<Inline> {
        let Some(place) = self.api.place(element.id()) else { return Vec::new() };
        let kind = declaration::kind_of(element, shown_in.is_class() || place.is_in_class);
        let shown_name = shown_name(element, place, shown_in);
        let text = declaration::text_of(element, &shown_name, &self.settings.api);
        let mut declaration = declaration::parse(&text, kind, self.settings);

        let symbol = self.symbol(element, place, kind, &declaration, shown_in);
        let domain = symbol.domain;
        let scope = Arc::new(symbol.name.clone());
        let mut line = self.targets(element, place, symbol, &shown_name);

        let ids_by_name = names_linked_by_doxygen(element);
        let linked_id = |name: &Name| ids_by_name.get(&name.key()).copied();
        declaration.mark_other_words(|word| linked_id(word).is_some());
        if declaration.name.is_empty() {
            declaration.mark_declared(&shown_name);
        }
        line.push(signature(&declaration, &|name| self.reference_in_signature(name, linked_id(name), domain, &scope)));
        line
    }

    /// Where `name` leads in the declaration of `scope`. `linked_id` is what Doxygen has linked it to.
    fn reference_in_signature(
        &self,
        name: &Name,
        linked_id: Option<&str>,
        domain: Domain,
        scope: &Arc<Name>,
    ) -> Option<Reference> {
        if let Some(id) = linked_id.or_else(|| self.api.id_of_type(&name.written(Domain::Cpp)))
            && let Some(place) = self.api.place(id)
        {
            if !self.is_embedding() {
                return self.reference_to(id);
            }
            // In a page of the user's, a type's full name leads where the page's other links to it do,
            // however often the type is shown.
            if !place.name.is_empty() {
                return Some(Reference::to_name_in_code(domain, &place.symbol_name(), &Arc::default(), &self.span));
            }
        }
        Some(Reference::to_name_in_code(domain, name, scope, &self.span))
    }

    /// The targets that make the symbol's names, Doxygen's ids and the old addresses lead to this entry.
    fn targets(&mut self, element: &Element, place: &Place, symbol: Symbol, shown_name: &str) -> Vec<Inline> {
        let mut anchors = self.symbol_anchors(place, &symbol);
        // Breathe shows a definition outside the class as an entry of its own, with its own anchors.
        if self.is_embedding() {
            for definition in element.children("definition-of-member") {
                let text = declaration::text_of(definition, shown_name, &self.settings.api);
                let encoding = declaration::parse(&text, symbol.kind, self.settings).encoding;
                anchors.extend(self.symbol_anchors(place, &Symbol { encoding, ..symbol.clone() }));
            }
        }
        let main_anchor = anchors[0].clone();
        // A friend class is described elsewhere.
        let defines_symbol = !symbol.name.is_empty() && !element.is_friend_class() && !self.options.has("no-link");
        let mut targets = if defines_symbol {
            symbol_targets(symbol, anchors, &self.span)
        } else {
            anchors.into_iter().map(|anchor| Inline::anchor(anchor, &self.span)).collect()
        };
        if let Some(Inline::Target(target)) = targets.first_mut() {
            target.is_from_doxygen = true;
        }
        for with_id in [element].into_iter().chain(element.children("definition-of-member")) {
            targets.push(self.id_target_at(with_id.id(), main_anchor.clone()));
            targets.push(self.old_address(with_id.id()));
        }
        targets
    }

    fn symbol(
        &mut self,
        element: &Element,
        place: &Place,
        kind: Kind,
        declaration: &Declaration,
        shown_in: ShownIn,
    ) -> Symbol {
        let file = shown_in.enumeration().unwrap_or(element).file();
        let is_set_to_c = self.language_in_settings(file) == Some(HeaderLanguage::C);
        let is_cpp = place.is_cpp && (!is_set_to_c || matches!(kind, Kind::Namespace | Kind::Class));
        let domain = if is_cpp { Domain::Cpp } else { Domain::C };
        let mut symbol = Symbol::declared(domain, kind, place.symbol_name(), declaration);
        symbol.is_outline = self.options.has("outline");
        symbol.declared_at = self.declared_at(element);
        // The enumerator of an unscoped enumeration may be named with or without that.
        if let Some(enumeration) = shown_in.enumeration()
            && !enumeration.has_flag("strong")
            && let Some(enumeration_place) = self.api.place(enumeration.id())
        {
            let enumeration_name = enumeration_place.symbol_name();
            let own_name = symbol.name.last();
            symbol.other_names = vec![enumeration_name.join(&own_name), enumeration_name.parent().join(&own_name)];
        }
        if self.is_embedding() {
            symbol.is_also_cpp = domain == Domain::C && kind != Kind::Macro && !is_set_to_c;
            symbol.is_in_contents = self.settings.syntax.symbols_in_contents;
            // Sphinx takes `template <class T> struct a<T>` for `a` itself.
            if kind.is_class() && !declaration.name.is_empty() {
                symbol.other_names.push(symbol.name.parent().join(&declaration.name.last()));
            }
            self.add_names_of_breathe(&mut symbol, place, shown_in);
        }
        symbol.other_names.retain(|other| *other != symbol.name);
        symbol
    }

    /// Breathe does not always know a member's namespace, and puts everything within the page's own.
    fn add_names_of_breathe(&mut self, symbol: &mut Symbol, place: &Place, shown_in: ShownIn) {
        if self.breathe_omits_namespaces && !place.is_in_class && place.is_member {
            symbol.other_names.push(symbol.name.last());
            if let Some(enumeration) = shown_in.enumeration() {
                symbol.other_names.push(Name::of_parts([enumeration.field("name")]).join(&symbol.name.last()));
            }
        }
        let domain = if symbol.is_in(Domain::Cpp) { Domain::Cpp } else { Domain::C };
        let namespace = self.host.namespace(domain);
        if !namespace.is_empty() {
            let names_in_namespace: Vec<Name> = symbol.names().map(|name| namespace.join(name)).collect();
            symbol.other_names.extend(names_in_namespace);
        }
    }

    /// Of the patterns that match `file`, the longest wins.
    fn language_in_settings(&self, file: &str) -> Option<HeaderLanguage> {
        let matching = self.settings.api.languages.iter().filter(|(pattern, _)| matches_file(pattern, file));
        let (_, language) = matching.max_by_key(|(pattern, _)| pattern.len())?;
        Some(*language)
    }

    /// Returns at least one anchor. The one for links comes first.
    fn symbol_anchors(&mut self, place: &Place, symbol: &Symbol) -> Vec<Anchor> {
        if self.is_embedding() {
            let prefix = if symbol.domain == Domain::C { "c." } else { "" };
            let readable = format!("{prefix}{}", readable_anchor(&place.name));
            if self.options.has("no-link") {
                return vec![self.unique_anchor(&readable)];
            }
            return self.host.symbol_anchors(&readable, symbol);
        }
        if place.anchor.is_empty() {
            return vec![self.unique_anchor(&format!("{}-{}", symbol.kind.noun(), readable_anchor(&place.name)))];
        }
        vec![self.unique_anchor(&place.anchor)]
    }
}

/// The name in the declaration, which has its scopes only if nothing around the entry shows them.
fn shown_name(element: &Element, place: &Place, shown_in: ShownIn) -> String {
    if matches!(shown_in, ShownIn::Nothing) && (place.is_cpp || element.is_compound()) {
        place.name.clone()
    } else if element.is_compound() {
        place.symbol_name().last().written(Domain::Cpp)
    } else {
        tidy(element.field("name"))
    }
}

fn matches_file(pattern: &str, file: &str) -> bool {
    // This is asked for every symbol, and most patterns are too simple to be worth compiling.
    if let Some(ending) = pattern.strip_prefix('*')
        && !ending.contains(['*', '?', '['])
    {
        return file.ends_with(ending);
    }
    Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(file))
}

/// The ids of what Doxygen has linked in a declaration, by the key of the name as it is written.
fn names_linked_by_doxygen(element: &Element) -> FxHashMap<String, &str> {
    const PARTS: [&str; 6] = ["type", "param", "templateparamlist", "initializer", "requiresclause", "basecompoundref"];
    let mut ids = FxHashMap::default();
    for part in element.elements().filter(|part| PARTS.contains(&part.name.as_str())) {
        part.visit(&mut |link| {
            if matches!(&*link.name, "ref" | "basecompoundref") && !link.id().is_empty() {
                let text = link.text();
                let without_arguments = text.split(['<', '(']).next().unwrap_or_default();
                ids.insert(Name::split(without_arguments.trim()).key(), link.id());
            }
        });
    }
    ids
}
