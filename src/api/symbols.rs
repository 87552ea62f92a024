//! The first line of an entry: the symbol that it defines, its anchors, and its declaration with links.

use std::sync::Arc;

use globset::Glob;
use rustc_hash::FxHashMap;

use super::model::{is_class, tidy};
use super::places::{Place, readable_anchor};
use super::xml::Element;
use super::{Writer, declaration};
use crate::config::{HeaderLanguage, Settings};
use crate::document::{Anchor, Inline, Reference, signature, symbol_targets};
use crate::symbol::{Declaration, Domain, Kind, Name, Symbol, grammar};

/// Where an entry is shown.
#[derive(Clone, Copy, Default)]
pub struct Within<'e> {
    /// The compound that it is shown as a part of. Without one, its name is shown with its scopes.
    pub compound: Option<&'e Element>,
    /// The enumeration of an enumerator.
    pub enumeration: Option<&'e Element>,
}

pub fn kind_of(element: &Element, is_field: bool) -> Kind {
    match element.kind() {
        _ if element.name == "enumvalue" => Kind::Enumerator,
        "namespace" => Kind::Namespace,
        "concept" => Kind::Concept,
        "struct" => Kind::Struct,
        "union" => Kind::Union,
        _ if is_class(element) => Kind::Class,
        "define" => Kind::Macro,
        "typedef" => Kind::Type,
        "enum" if element.has("strong") => Kind::ScopedEnum,
        "enum" => Kind::Enum,
        "variable" | "property" if is_field => Kind::Field,
        "variable" | "property" => Kind::Variable,
        _ => Kind::Function,
    }
}

/// Doxygen has its own reading of a header, so what the grammar cannot read is no fault of the user's.
pub fn parse(text: &str, kind: Kind, settings: &Settings) -> Declaration {
    let as_language = |domain| grammar::parse_declaration(text, domain, kind, &settings.syntax.attribute_macros);
    as_language(Domain::Cpp).or_else(|_| as_language(Domain::C)).unwrap_or_else(|_| Declaration::as_written(text))
}

impl Writer<'_> {
    /// Of a member, an enumerator, a class, a concept or a namespace.
    pub(super) fn term(&mut self, element: &Element, within: Within) -> Vec<Inline> {
        let Some(place) = self.api.place(element.id()) else { return Vec::new() };
        let name = place.symbol_name();
        let kind = kind_of(element, within.compound.is_some_and(is_class) || place.is_in_class);
        let is_alone = within.compound.is_none() && within.enumeration.is_none();
        let is_compound = element.name == "compounddef";
        let shown_name = match (is_alone, is_compound) {
            (true, _) if place.is_cpp || is_compound => place.name.clone(),
            (_, true) => name.last().written(Domain::Cpp),
            _ => tidy(element.field("name")),
        };
        let text = if is_compound {
            declaration::of_compound(element, &shown_name)
        } else {
            declaration::of_member(element, &shown_name, &self.settings.api)
        };
        let mut declaration = parse(&text, kind, self.settings);

        // A friend class is described elsewhere.
        let is_friend_class = element.kind() == "friend" && element.field("argsstring").is_empty();
        let symbol = self.symbol(element, place, kind, &declaration, within);
        let (domain, mut anchors) = (symbol.domain, self.anchors(place, &symbol));
        // Breathe shows a definition outside the class as an entry of its own.
        if self.is_embedding() {
            for definition in element.children("definition-of-member") {
                let text = declaration::of_member(definition, &shown_name, &self.settings.api);
                let encoding = parse(&text, kind, self.settings).encoding;
                anchors.extend(self.anchors(place, &Symbol { encoding, ..symbol.clone() }));
            }
        }
        let own_anchor = anchors[0].clone();
        let mut term = if name.is_empty() || is_friend_class || self.options.has("no-link") {
            anchors.into_iter().map(|anchor| Inline::anchor(anchor, &self.span)).collect()
        } else {
            symbol_targets(symbol, anchors, &self.span)
        };
        if let Some(Inline::Target(target)) = term.first_mut() {
            target.is_from_doxygen = true;
        }
        for id in [element].into_iter().chain(element.children("definition-of-member")).map(Element::id) {
            term.extend([self.id_target(id, own_anchor.clone()), self.old_address(id)]);
        }

        let linked_by_doxygen = linked_names(element);
        let id_of = |name: &Name| linked_by_doxygen.get(&name.key()).copied();
        declaration.mark_other_words(|word| id_of(word).is_some());
        if declaration.name.is_empty() {
            declaration.mark_declared(&shown_name);
        }
        let scope = Arc::new(name);
        term.push(signature(&declaration, &|name| {
            let id = id_of(name).or_else(|| self.api.type_named(&name.written(Domain::Cpp)));
            match id.and_then(|id| Some((id, self.api.place(id)?))) {
                Some((id, _)) if !self.is_embedding() => self.reference_to(id),
                // A page of the user's links to a type where its other links do, however often it is shown.
                Some((_, place)) if !place.name.is_empty() => {
                    Some(Reference::to_name_in_code(domain, &place.symbol_name(), &Arc::default(), &self.span))
                }
                _ => Some(Reference::to_name_in_code(domain, name, &scope, &self.span)),
            }
        }));
        term
    }

    fn symbol(
        &mut self,
        element: &Element,
        place: &Place,
        kind: Kind,
        declaration: &Declaration,
        within: Within,
    ) -> Symbol {
        let language = self.language_of(within.enumeration.unwrap_or(element).file());
        let is_cpp =
            place.is_cpp && (language != Some(HeaderLanguage::C) || matches!(kind, Kind::Namespace | Kind::Class));
        let domain = if is_cpp { Domain::Cpp } else { Domain::C };
        let mut symbol = Symbol::declared(domain, kind, place.symbol_name(), declaration);
        symbol.is_outline = self.options.has("outline");
        symbol.declared_at = self.declared_at(element);
        if let Some(enumeration) = within.enumeration
            && !enumeration.has("strong")
            && let Some(outer) = self.api.place(enumeration.id()).map(Place::symbol_name)
        {
            let own = symbol.name.last();
            symbol.other_names = vec![outer.join(&own), outer.parent().join(&own)];
        }
        if self.is_embedding() {
            symbol.is_also_cpp = domain == Domain::C && kind != Kind::Macro && language != Some(HeaderLanguage::C);
            symbol.is_in_contents = self.settings.syntax.symbols_in_contents;
            // Sphinx takes `template <class T> struct a<T>` for `a` itself.
            if kind.is_class() && !declaration.name.is_empty() {
                symbol.other_names.push(symbol.name.parent().join(&declaration.name.last()));
            }
            self.add_names_of_breathe(&mut symbol, place, within);
        }
        let name = symbol.name.clone();
        symbol.other_names.retain(|other| *other != name);
        symbol
    }

    /// Breathe does not always know a member's namespace, and puts all within the page's own.
    fn add_names_of_breathe(&mut self, symbol: &mut Symbol, place: &Place, within: Within) {
        if self.breathe_omits_namespaces && !place.is_in_class && place.is_member {
            symbol.other_names.push(symbol.name.last());
            if let Some(enumeration) = within.enumeration {
                symbol.other_names.push(Name::of_parts([enumeration.field("name")]).join(&symbol.name.last()));
            }
        }
        let domain = if symbol.is_in(Domain::Cpp) { Domain::Cpp } else { Domain::C };
        let namespace = self.host.namespace(domain);
        if !namespace.is_empty() {
            let inside: Vec<Name> = symbol.names().map(|name| namespace.join(name)).collect();
            symbol.other_names.extend(inside);
        }
    }

    /// What the settings say; the longest pattern wins.
    fn language_of(&self, file: &str) -> Option<HeaderLanguage> {
        let matches = |pattern: &str| match pattern.strip_prefix('*') {
            Some(ending) if !ending.contains(['*', '?', '[']) => file.ends_with(ending),
            _ => Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(file)),
        };
        let matching = self.settings.api.languages.iter().filter(|(pattern, _)| matches(pattern));
        matching.max_by_key(|(pattern, _)| pattern.len()).map(|(_, language)| *language)
    }

    /// At least one. The one for links comes first.
    fn anchors(&mut self, place: &Place, symbol: &Symbol) -> Vec<Anchor> {
        if self.is_embedding() {
            let prefix = if symbol.domain == Domain::C { "c." } else { "" };
            let readable = format!("{prefix}{}", readable_anchor(&place.name));
            if self.options.has("no-link") {
                return vec![self.claim(&readable)];
            }
            return self.host.symbol_anchors(&readable, symbol);
        }
        if place.anchor.is_empty() {
            return vec![self.claim(&format!("{}-{}", symbol.kind.noun(), readable_anchor(&place.name)))];
        }
        vec![self.claim(&place.anchor)]
    }
}

/// The ids of what Doxygen has linked in a declaration, by the key of the name as it is written.
fn linked_names(element: &Element) -> FxHashMap<String, &str> {
    const PARTS: [&str; 6] = ["type", "param", "templateparamlist", "initializer", "requiresclause", "basecompoundref"];
    let mut ids = FxHashMap::default();
    for part in element.elements().filter(|part| PARTS.contains(&&*part.name)) {
        part.visit(&mut |link| {
            if matches!(&*link.name, "ref" | "basecompoundref") && !link.id().is_empty() {
                let text = link.text();
                ids.insert(Name::split(text.split(['<', '(']).next().unwrap_or_default().trim()).key(), link.id());
            }
        });
    }
    ids
}
