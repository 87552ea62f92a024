//! Puts a declaration together again from the pieces in Doxygen's XML, as one would write it.

use super::spacing::{tidy, tidy_expression, with_spaced_defaults};
use super::xml::Element;
use crate::config::{ApiSettings, Settings};
use crate::symbol::{Declaration, Domain, Kind, grammar};

/// A longer value is an implementation detail.
const LONGEST_VALUE: usize = 160;

/// In the order in which they are written.
const SPECIFIERS: [&str; 11] = [
    "typedef",
    "friend",
    "static",
    "extern",
    "thread_local",
    "mutable",
    "virtual",
    "explicit",
    "constexpr",
    "consteval",
    "constinit",
];

pub fn kind_of(element: &Element, is_in_class: bool) -> Kind {
    match element.kind() {
        _ if element.is_enumerator() => Kind::Enumerator,
        "namespace" => Kind::Namespace,
        "concept" => Kind::Concept,
        "struct" => Kind::Struct,
        "union" => Kind::Union,
        _ if element.is_class() => Kind::Class,
        "define" => Kind::Macro,
        "typedef" => Kind::Type,
        "enum" if element.has_flag("strong") => Kind::ScopedEnum,
        "enum" => Kind::Enum,
        "variable" | "property" if is_in_class => Kind::Field,
        "variable" | "property" => Kind::Variable,
        _ => Kind::Function,
    }
}

/// Never fails. Doxygen has its own reading of a header, so what the grammar cannot read is no fault of the user's.
pub fn parse(text: &str, kind: Kind, settings: &Settings) -> Declaration {
    for domain in [Domain::Cpp, Domain::C] {
        if let Ok(declaration) = grammar::parse_declaration(text, domain, kind, &settings.syntax.attribute_macros) {
            return declaration;
        }
    }
    Declaration::as_written(text)
}

/// The declaration of a compound, a member or an enumerator. `name` may be with or without its scopes.
pub fn text_of(element: &Element, name: &str, settings: &ApiSettings) -> String {
    if element.is_compound() { of_compound(element, name) } else { of_member(element, name, settings) }
}

fn of_member(member: &Element, name: &str, settings: &ApiSettings) -> String {
    let name = if member.is_unnamed() { "" } else { name };
    let mut text = template_heads(member);
    let is_template = !text.is_empty();
    let mut shows_value = true;
    match member.kind() {
        _ if member.is_enumerator() => {
            text += name;
            shows_value = settings.show_enumerator_values;
        }
        "define" => {
            text += &format!("#define {name}");
            if member.has_child("param") {
                let names: Vec<&str> = member.children("param").map(|parameter| parameter.field("defname")).collect();
                text += &format!("({})", names.join(", "));
            }
            shows_value = settings.show_macro_values;
        }
        "enum" => {
            text += if member.has_flag("strong") { "enum class" } else { "enum" };
            push_name(&mut text, name);
            push_if_any(&mut text, " : ", &code(member.child("type")));
        }
        "typedef" if is_template || member.field("definition").starts_with("using ") => {
            text += &format!("using {name} = {}{}", type_of(member), after_name(member));
        }
        _ => {
            text += &specifiers(member);
            if member.kind() == "function" {
                // If it returns a pointer to a function, its own parameters stand in the middle of that type too.
                push_declarator(&mut text, &type_of(member), &format!("{name}{}", after_name(member)), "");
            } else {
                push_declarator(&mut text, &type_of(member), name, &after_name(member));
            }
            push_if_any(&mut text, " : ", &code(member.child("bitfield")));
        }
    }
    if shows_value {
        push_if_any(&mut text, " ", &value(member));
    }
    if !text.contains(" requires ") {
        push_if_any(&mut text, " requires ", &code(member.child("requiresclause")));
    }
    text
}

fn of_compound(compound: &Element, name: &str) -> String {
    let mut text = template_heads(compound);
    push_if_any(&mut text, "requires ", &code(compound.child("requiresclause")));
    push_name(&mut text, compound.kind());
    push_name(&mut text, name);
    if compound.has_flag("final") {
        text += " final";
    }
    for (index, base) in compound.children("basecompoundref").enumerate() {
        text += if index == 0 { " : " } else { ", " };
        text += base.access();
        text += if base.attribute("virt") == "virtual" { " virtual " } else { " " };
        text += &tidy(&code(base));
    }
    // Doxygen gives a concept's whole definition.
    let definition = code(compound.child("initializer"));
    if let Some((_, from_name_on)) = definition.split_once("concept ")
        && let Some((_, constraint)) = from_name_on.split_once('=')
    {
        text += &format!(" ={}", constraint.trim_end_matches(';'));
    }
    text
}

/// The text of `element` on one line, with single spaces.
fn code(element: &Element) -> String {
    let text = element.text().replace("\\\n", " ");
    text.split_whitespace().map(without_unnamed).collect::<Vec<_>>().join(" ")
}

/// Doxygen calls a type without a name `outer::@12`.
fn without_unnamed(word: &str) -> &str {
    if (word.starts_with('@') || word.contains("::@")) && !word.contains('"') { "{…}" } else { word }
}

fn type_of(element: &Element) -> String {
    tidy(&code(element.child("type")))
}

/// Appends `lead` and `code`, unless `code` is empty.
fn push_if_any(text: &mut String, lead: &str, code: &str) {
    if !code.is_empty() {
        *text += lead;
        *text += code;
    }
}

/// Appends `name`, after a space where one belongs.
fn push_name(text: &mut String, name: &str) {
    if !name.is_empty() && !text.is_empty() && !text.ends_with(['*', '&', '(', ' ']) {
        text.push(' ');
    }
    *text += name;
}

/// Appends a type, a name and what follows that. The name of a pointer to a function or to an array
/// stands in the middle of its type, as in `int (*name)(void)`.
fn push_declarator(text: &mut String, written_type: &str, name: &str, after_name: &str) {
    // Doxygen gives the function type `void(int)` as the type `void()`, followed by `(int)`.
    let written_type = if after_name.starts_with('(') { written_type.trim_end_matches("()") } else { written_type };
    let (type_start, type_end) = written_type.split_at(position_for_name(written_type).unwrap_or(written_type.len()));
    let is_name_in_parentheses = !type_end.is_empty() || after_name.starts_with(')');
    if is_name_in_parentheses && let Some(opening) = type_start.rfind('(') {
        *text += &format!("{} {}", type_start[..opening].trim_end(), &type_start[opening..]);
    } else {
        *text += type_start;
    }
    push_name(text, name);
    *text += type_end;
    *text += after_name;
}

/// The offset of the `)` in `(*)`, `(&)`, `(Class::*)` or `(*const)`, outside template arguments.
fn position_for_name(written_type: &str) -> Option<usize> {
    let mut open_templates = 0;
    for (at, character) in written_type.char_indices() {
        match character {
            '<' => open_templates += 1,
            '>' => open_templates -= 1,
            ')' if open_templates == 0 => {
                let in_parentheses = written_type[..at].rsplit('(').next().unwrap_or_default();
                if is_pointer(in_parentheses.trim_end_matches("const").trim()) {
                    return Some(at);
                }
            }
            _ => {}
        }
    }
    None
}

/// Tells `*`, `Class::*` and `WINAPI *` from a parameter such as `void *`.
fn is_pointer(code: &str) -> bool {
    let before = code.trim_end_matches(['*', '&', ' ']);
    before.len() < code.len() && (before.ends_with("::") || !before.contains(char::is_lowercase))
}

fn template_heads(declaration: &Element) -> String {
    let mut text = String::new();
    for list in declaration.children("templateparamlist") {
        let parameters: Vec<String> = list.children("param").map(template_parameter).collect();
        text += &format!("template <{}> ", parameters.join(", "));
    }
    text
}

fn template_parameter(parameter: &Element) -> String {
    let written_type = type_of(parameter);
    let name = match parameter.field("declname") {
        // Some releases have it in the type as well.
        name if written_type.ends_with(&format!(" {name}")) => "",
        name => name,
    };
    let mut text = String::new();
    push_declarator(&mut text, &written_type, name, parameter.field("array"));
    push_if_any(&mut text, " = ", &tidy_expression(&code(parameter.child("defval"))));
    text
}

/// The specifiers that the type does not hold already. Which it holds differs between releases.
fn specifiers(member: &Element) -> String {
    let written = member.child("type").text();
    let mut text = String::new();
    if member.has_flag("nodiscard") && !written.contains("nodiscard") {
        text += "[[nodiscard]] ";
    }
    for specifier in SPECIFIERS {
        let applies = match specifier {
            "typedef" | "friend" => member.kind() == specifier,
            "virtual" => member.is_virtual(),
            _ => member.has_flag(specifier),
        };
        if applies && !written.split(' ').any(|word| word == specifier) {
            text.extend([specifier, " "]);
        }
    }
    text
}

/// All that follows the name. Unlike the list of `param` elements, it never loses a parameter.
fn after_name(member: &Element) -> String {
    let mut text = code(member.child("argsstring"));
    let mut ending = "";
    for (written, shown) in [("=0", " = 0"), ("=default", " = default"), ("=delete", " = delete")] {
        if let Some(before) = text.strip_suffix(written) {
            text.truncate(before.trim_end().len());
            ending = shown;
        }
    }
    // Newer releases move `noexcept` to attributes.
    if member.has_flag("noexcept") && !text.contains("noexcept") {
        let condition = member.attribute("noexceptexpression");
        let specifier = if condition.is_empty() { " noexcept".to_owned() } else { format!(" noexcept({condition})") };
        let end = [" override", " final", " -> "].iter().filter_map(|later| text.rfind(later)).min();
        text.insert_str(end.unwrap_or(text.len()), &specifier);
    }
    tidy_expression(&with_spaced_defaults(&text)) + ending
}

/// The value with its `=`, which a macro's does not have. Empty if it is too long to show.
fn value(member: &Element) -> String {
    let value = tidy_expression(&code(member.child("initializer")));
    if value.len() > LONGEST_VALUE {
        return String::new();
    }
    match value.strip_prefix('=') {
        Some(rest) if member.kind() != "define" => format!("= {}", rest.trim_start()),
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Doxygen 1.9.4 does not record these words at all, so no snapshot for both releases can hold them.
    #[test]
    fn what_newer_releases_put_in_attributes_is_written_out() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let xml = "<memberdef kind='function' extern='yes' nodiscard='yes' noexcept='yes' noexceptexpression='N==0'>\
                   <type>int</type><name>level</name><argsstring>() const override</argsstring></memberdef>";
        std::fs::write(&file, xml).unwrap();
        let Ok(member) = Element::read(file.path(), &Default::default()) else { panic!("unreadable") };
        let expected = "[[nodiscard]] extern int level() const noexcept(N==0) override";
        assert_eq!(of_member(&member, "level", &ApiSettings::default()), expected);
    }
}
