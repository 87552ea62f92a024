//! What the docs describe and refer to: functions, types, macros and the like.
//!
//! Directives that are written by hand and Doxygen's XML both become a [`Declaration`], through one
//! grammar, and then a [`Symbol`]. References become a [`Query`], which the [`SymbolTable`] answers.

mod declaration;
pub mod grammar;
mod name;
mod query;
mod table;
#[cfg(test)]
mod tests;

pub use declaration::{Declaration, Encoding, Mark, Meaning};
pub use name::{Name, NamePart};
pub use query::{Query, Wanted};
pub use table::{Lookup, SymbolTable};

/// A language, under the name that Sphinx has for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    C,
    Cpp,
    CMake,
    Python,
    JavaScript,
    Rst,
    /// Environment variables and settings.
    Standard,
}

impl Domain {
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::C, Self::Cpp, Self::CMake, Self::Python, Self::JavaScript, Self::Rst, Self::Standard];
        all.into_iter().find(|domain| domain.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::CMake => "cmake",
            Self::Python => "py",
            Self::JavaScript => "js",
            Self::Rst => "rst",
            Self::Standard => "std",
        }
    }

    pub fn is_c_or_cpp(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// What stands between a scope and a name in it.
    pub fn separator(self) -> &'static str {
        if self == Self::Cpp { "::" } else { "." }
    }
}

/// What sort of thing a symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Namespace,
    Class,
    Struct,
    Union,
    Concept,
    Function,
    Variable,
    /// A variable in a class, a struct or a union.
    Field,
    /// A `typedef` or an alias.
    Type,
    Enum,
    /// An `enum class`.
    ScopedEnum,
    Enumerator,
    Macro,
    /// A kind in a language other than C and C++. It holds Sphinx's word for the kind, such as `method`.
    Other(&'static str),
}

impl Kind {
    pub fn is_class(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Union)
    }

    pub fn is_type(self) -> bool {
        self.is_class() || matches!(self, Self::Type | Self::Enum | Self::ScopedEnum)
    }

    /// What a message calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Namespace => "namespace",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Concept => "concept",
            Self::Function => "function",
            Self::Variable => "variable",
            Self::Field => "field",
            Self::Type => "type",
            Self::Enum | Self::ScopedEnum => "enum",
            Self::Enumerator => "enumerator",
            Self::Macro => "macro",
            Self::Other(word) => word,
        }
    }

    /// Its type in `objects.inv`, which has fewer types than there are directives.
    pub fn object_type(self, domain: Domain) -> String {
        let word = match (domain, self) {
            (_, Self::Namespace) => "type",
            (Domain::Cpp, Self::Struct) => "class",
            (Domain::C, Self::Class) => "struct",
            (_, Self::Variable | Self::Field) => "member",
            (Domain::Python, Self::Other("decorator")) => "function",
            (Domain::Python, Self::Other("classmethod" | "staticmethod" | "decoratormethod")) => "method",
            _ => self.noun(),
        };
        format!("{}:{word}", domain.name())
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Symbol {
    pub domain: Domain,
    pub kind: Kind,
    /// The name with all its scopes.
    pub name: Name,
    /// Further names that it has in Sphinx, such as that of an enumerator outside its enumeration.
    pub other_names: Vec<Name>,
    /// Whether it is listed in C++'s domain too, as Breathe lists what a C header declares.
    pub is_also_cpp: bool,
    /// The text of its declaration, on one line. It is empty for a symbol that has none.
    pub declaration: String,
    /// `None` where the declaration was not understood, or is not C or C++.
    pub encoding: Option<Encoding>,
    /// The names of its parameters.
    pub parameters: Vec<String>,
    pub template_parameters: Vec<String>,
    /// Whether toctrees list it.
    pub is_in_contents: bool,
    /// Whether it is shown without its description, which a neighbour then gives for both.
    pub is_outline: bool,
    /// The header, from the project's root, and the line in it.
    pub declared_at: Option<(String, usize)>,
}

impl Symbol {
    pub fn new(domain: Domain, kind: Kind, name: Name) -> Self {
        Self {
            domain,
            kind,
            name,
            other_names: Vec::new(),
            is_also_cpp: false,
            declaration: String::new(),
            encoding: None,
            parameters: Vec::new(),
            template_parameters: Vec::new(),
            is_in_contents: false,
            is_outline: false,
            declared_at: None,
        }
    }

    /// `name` is the name in the declaration, with the scopes that the declaration stands in.
    pub fn declared(domain: Domain, kind: Kind, name: Name, declaration: &Declaration) -> Self {
        Self {
            declaration: declaration.full_text(),
            encoding: declaration.encoding.clone(),
            parameters: declaration.marked_as(&Meaning::Parameter),
            template_parameters: declaration.marked_as(&Meaning::TemplateParameter),
            ..Self::new(domain, kind, name)
        }
    }

    /// The name as code would write it: with its scopes, except for anonymous ones.
    pub fn full_name(&self) -> String {
        self.name.without_anonymous_scopes().written(self.domain)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.name].into_iter().chain(&self.other_names)
    }

    pub fn is_in(&self, domain: Domain) -> bool {
        self.domain == domain || (domain == Domain::Cpp && self.is_also_cpp)
    }

    /// The ids that Sphinx gives it, under each of its names.
    pub fn sphinx_anchors(&self) -> Vec<String> {
        let mut anchors = Vec::new();
        for name in self.names() {
            if self.domain == Domain::C {
                anchors.push(format!("c.{}", name.written(Domain::C)));
            }
            if self.is_in(Domain::Cpp) {
                anchors.extend(self.cpp_anchor(name));
                anchors.extend(self.plain_cpp_anchor(name));
                // Breathe may declare an alias template without its head.
                let is_template = self.encoding.as_ref().is_some_and(|encoding| !encoding.templates.is_empty());
                if self.kind == Kind::Type && is_template {
                    anchors.push(format!("_CPPv4{}", name.encoded("")));
                }
            }
        }
        anchors
    }

    fn cpp_anchor(&self, name: &Name) -> Option<String> {
        match &self.encoding {
            Some(encoding) => Some(format!("_CPPv4{}", encoding.with_name(name))),
            // A function's id holds the types of its parameters, which are not known.
            None if self.kind == Kind::Function => None,
            None => Some(format!("_CPPv4{}", name.encoded(""))),
        }
    }

    /// The id in Sphinx's oldest scheme, in the cases where that is just the name. People write such links by hand.
    fn plain_cpp_anchor(&self, name: &Name) -> Option<String> {
        let ([part], Some(encoding)) = (&name.parts[..], &self.encoding) else { return None };
        let has_only_name = encoding.templates.is_empty() && encoding.parameters.as_ref().is_none_or(Vec::is_empty);
        let has_old_id = self.kind.is_class() || matches!(self.kind, Kind::Function | Kind::Type | Kind::Namespace);
        let is_plain = part.is_named_by_identifier() && part.arguments.is_empty();
        if has_only_name && has_old_id && is_plain { Some(part.text.clone()) } else { None }
    }
}
