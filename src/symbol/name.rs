//! A name with its scopes, such as `tea::Pot<int>::brew`.

use super::Domain;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name {
    /// The outermost scope comes first. The global scope has no parts.
    pub parts: Vec<NamePart>,
    /// Whether it starts with `::`, and so is not relative to a scope.
    pub is_absolute: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamePart {
    /// An identifier, a destructor, an operator, or `@` and a label for what has no name.
    pub text: String,
    /// Its template arguments with their brackets, if it has any.
    pub arguments: String,
    /// The text and the arguments as they are spelled in Sphinx's ids.
    pub encoded: String,
}

impl NamePart {
    pub fn identifier(text: &str) -> Self {
        let encoded = match text {
            "std" => "St".to_owned(),
            _ if text.starts_with('~') => "D0".to_owned(),
            _ if let Some(label) = text.strip_prefix('@') => format!("Ut{}_{label}", label.len()),
            _ => format!("{}{text}", text.chars().count()),
        };
        Self { text: text.to_owned(), arguments: String::new(), encoded }
    }

    pub fn is_anonymous(&self) -> bool {
        self.text.starts_with('@')
    }

    /// False for an operator, a destructor and an anonymous entity.
    pub fn is_named_by_identifier(&self) -> bool {
        self.text.chars().all(|c| c.is_alphanumeric() || c == '_')
    }
}

impl Name {
    /// Takes each part as it is, for the languages that have no grammar here.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        Self { parts: parts.map(NamePart::identifier).collect(), is_absolute: false }
    }

    /// Splits at dots and colons.
    pub fn split(text: &str) -> Self {
        Self::of_parts(text.split(['.', ':']))
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// What `inner` names when it is declared in this scope.
    pub fn join(&self, inner: &Self) -> Self {
        let outer = if inner.is_absolute { &[][..] } else { &self.parts };
        Self { parts: [outer, &inner.parts].concat(), is_absolute: false }
    }

    /// The scope that it is in.
    pub fn parent(&self) -> Self {
        Self { parts: self.parts[..self.parts.len().saturating_sub(1)].to_vec(), is_absolute: false }
    }

    /// The last part alone, without its scopes.
    pub fn last(&self) -> Self {
        Self { parts: self.parts.last().cloned().into_iter().collect(), is_absolute: false }
    }

    pub fn is_anonymous(&self) -> bool {
        self.parts.last().is_some_and(NamePart::is_anonymous)
    }

    pub fn without_anonymous_scopes(&self) -> Self {
        let mut scope = self.parent();
        scope.parts.retain(|part| !part.is_anonymous());
        scope.join(&self.last())
    }

    pub fn is_inside(&self, scope: &Self) -> bool {
        self.parts.len() > scope.parts.len() && self.parts.starts_with(&scope.parts)
    }

    /// Whether its last two parts are the same, as in `Pot::Pot`.
    pub fn is_constructor(&self) -> bool {
        matches!(&self.parts[..], [.., class, own] if class.text == own.text)
    }

    /// The name as code in that language writes it.
    pub fn written(&self, domain: Domain) -> String {
        let parts: Vec<String> = self.parts.iter().map(|part| format!("{}{}", part.text, part.arguments)).collect();
        parts.join(domain.separator())
    }

    /// The key in the symbol table. It is the same in every language, and lacks template arguments and anonymous scopes.
    pub fn key(&self) -> String {
        let mut key = String::new();
        for (index, part) in self.parts.iter().enumerate() {
            if part.is_anonymous() && index + 1 < self.parts.len() {
                continue;
            }
            if !key.is_empty() {
                key.push(KEY_SEPARATOR);
            }
            key.push_str(&part.text);
        }
        key
    }

    /// The name as it is spelled in Sphinx's ids. `qualifiers` are those of a member function, such as `K` for `const`.
    pub fn encoded(&self, qualifiers: &str) -> String {
        let parts: String = self.parts.iter().map(|part| part.encoded.as_str()).collect();
        if self.parts.len() > 1 || !qualifiers.is_empty() { format!("N{qualifiers}{parts}E") } else { parts }
    }
}

/// Between the parts of a key. It cannot be `::`, which the name of a conversion operator may hold.
pub const KEY_SEPARATOR: char = '\n';
