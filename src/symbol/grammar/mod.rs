//! The one parser of C and C++ declarations, names and expressions.
//!
//! It has no separate lexer, because `>>` and `<` cannot be split without knowing what is being read.
//! It does not know which names are types, so it tries one reading and goes back for the next.
//! Each rule returns the [encoding](super::Encoding) of what it has read, and marks the names in it.
//!
//! The short codes in the rules are those of Sphinx's ids, which take most of them from the Itanium C++ ABI: `P` is a
//! pointer, `K` is `const`, `I…E` holds template arguments, and so on. `sphinx_ids.tsv` has examples.

mod declarations;
mod declarators;
mod expressions;
mod names;
mod reader;
mod specifiers;
mod templates;

pub use reader::SyntaxError;
use reader::{Parsed, Reader};
pub use specifiers::is_built_in_type;

use super::{Declaration, Domain, Encoding, Kind, Name};

/// `attribute_macros` may stand where an attribute may. One that ends in `()` takes arguments.
pub fn parse_declaration(
    text: &str,
    domain: Domain,
    kind: Kind,
    attribute_macros: &[String],
) -> Result<Declaration, SyntaxError> {
    let mut reader = Reader::new(text, domain, attribute_macros);
    let (name, encoding) = reader.whole(|reader| reader.declaration(kind))?;
    Ok(Declaration { text: text.to_owned(), marks: reader.into_marks(), name, encoding: Some(encoding) })
}

/// A type or an expression, as the roles `expr` and `texpr` hold. It declares nothing.
pub fn parse_expression(text: &str, domain: Domain) -> Result<Declaration, SyntaxError> {
    let mut reader = Reader::new(text, domain, &[]);
    if reader.whole(Reader::type_id).is_err() {
        reader.whole(Reader::expression)?;
    }
    Ok(Declaration { marks: reader.into_marks(), ..Declaration::as_written(text) })
}

/// A name with its scopes, perhaps after template heads, as the `namespace` directives take.
pub fn parse_name(text: &str, domain: Domain) -> Result<Name, SyntaxError> {
    Reader::new(text, domain, &[]).whole(|reader| {
        let heads = reader.template_heads()?;
        Ok(heads.without_own_arguments(reader.name()?))
    })
}

/// What a role names: `f`, `f()`, `f(int) const` or `void f(int)`. The last two pick an overload.
pub fn parse_reference(text: &str, domain: Domain) -> Option<(Name, Option<Encoding>)> {
    let mut reader = Reader::new(text, domain, &[]);
    let name_alone = |reader: &mut Reader| -> Parsed<Name> {
        reader.template_heads()?;
        // People write `struct kettle`.
        reader.eat_any_word(&["struct", "union", "enum"]);
        let name = reader.name()?;
        reader.eat("()");
        Ok(name)
    };
    if let Ok(name) = reader.whole(name_alone) {
        return Some((name, None));
    }
    let (name, encoding) = reader.whole(|reader| reader.declaration(Kind::Function)).ok()?;
    Some((name, Some(encoding)))
}
