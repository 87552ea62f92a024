//! A reference to a symbol, in the form in which the symbol table looks it up.

use std::sync::Arc;

use super::{Domain, Encoding, Kind, Name, grammar};

#[derive(Clone, Debug, Hash)]
pub struct Query {
    /// `None` where the reference does not say, as in a Markdown link.
    pub domain: Option<Domain>,
    pub wanted: Wanted,
    pub name: Name,
    /// The namespace or class that the reference stands in.
    pub scope: Arc<Name>,
    /// The parameter types, if the reference lists them to pick one overload.
    pub overload: Option<Box<Encoding>>,
}

/// Which symbols a query may find.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Wanted {
    Any,
    /// The kind that a role names. If no symbol of this kind has the name, one of another kind is found.
    Kind(Kind),
    /// A name in a declaration or an expression. It is looked up only as the compiler would.
    NameInDeclaration,
    /// Inline code, which must not be taken for a symbol where it could be an ordinary word.
    InlineCode {
        is_call: bool,
    },
}

impl Query {
    /// `written` is a name, a name with parameters, or a whole declaration of a function.
    pub fn new(domain: Option<Domain>, wanted: Wanted, written: &str, scope: Arc<Name>) -> Self {
        let written = written.trim();
        let before_parenthesis = written.split('(').next().unwrap_or_default();
        let (name, overload) = match domain {
            Some(Domain::CMake) => (Name::of_parts([written]), None),
            Some(Domain::C | Domain::Cpp) | None => {
                let language = domain.unwrap_or(Domain::Cpp);
                match grammar::parse_reference(written, language) {
                    Some(parsed) => parsed,
                    None => (Name::split(before_parenthesis.trim_end()), None),
                }
            }
            Some(_) => (Name::split(before_parenthesis), None),
        };
        Self { domain, wanted, name, scope, overload: overload.map(Box::new) }
    }

    /// For a name that is written without a role, and so has no language and no scope.
    pub fn anywhere(written: &str) -> Self {
        Self::new(None, Wanted::Any, written, Arc::default())
    }
}

impl Wanted {
    /// `word` is the name of one of C's or C++'s roles, without the domain.
    pub fn by_role(word: &str) -> Option<Self> {
        let kind = match word {
            "any" => return Some(Self::Any),
            "func" => Kind::Function,
            "class" => Kind::Class,
            "struct" => Kind::Struct,
            "union" => Kind::Union,
            "concept" => Kind::Concept,
            "member" | "var" | "data" => Kind::Variable,
            "type" => Kind::Type,
            "enum" => Kind::Enum,
            "enumerator" => Kind::Enumerator,
            "macro" => Kind::Macro,
            _ => return None,
        };
        Some(Self::Kind(kind))
    }

    pub fn is_met_by(self, kind: Kind) -> bool {
        match self {
            Self::Kind(Kind::Type) => kind.is_type() || matches!(kind, Kind::Namespace | Kind::Concept),
            Self::Kind(Kind::Class | Kind::Struct) => kind.is_class(),
            Self::Kind(Kind::Variable | Kind::Field) => matches!(kind, Kind::Variable | Kind::Field),
            Self::Kind(Kind::Enum) => matches!(kind, Kind::Enum | Kind::ScopedEnum),
            Self::Kind(wanted) => kind == wanted,
            Self::Any | Self::NameInDeclaration | Self::InlineCode { .. } => true,
        }
    }
}
