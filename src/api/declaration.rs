//! Puts a declaration together again from the pieces in Doxygen's XML, as one would write it.

use super::model::{is_unnamed, tidy};
use super::xml::Element;
use crate::config::ApiSettings;

/// A longer value is an implementation detail.
const LONGEST_VALUE: usize = 160;

/// `name` is what it is to be declared as, with or without its scopes.
pub fn of_member(member: &Element, name: &str, settings: &ApiSettings) -> String {
    let name = if is_unnamed(member) { "" } else { name };
    let mut text = template_heads(member);
    match member.kind() {
        _ if member.name == "enumvalue" => {
            text += name;
            if !settings.show_enumerator_values {
                return text;
            }
        }
        "define" => {
            text += &format!("#define {name}");
            if member.child("param").is_present() {
                let names: Vec<&str> = member.children("param").map(|parameter| parameter.field("defname")).collect();
                text += &format!("({})", names.join(", "));
            }
            if !settings.show_macro_values {
                return text;
            }
        }
        "enum" => {
            text += if member.has("strong") { "enum class" } else { "enum" };
            push_name(&mut text, name);
            push_after(&mut text, " : ", &code(member.child("type")));
        }
        "typedef" if member.field("definition").starts_with("using ") || !text.is_empty() => {
            text += &format!("using {name} = {}{}", type_of(member), arguments(member));
        }
        _ => {
            text += &specifiers(member);
            if member.kind() == "function" {
                // The parameters of a function that returns a pointer to a function stand in the middle too.
                push_declarator(&mut text, &type_of(member), &format!("{name}{}", arguments(member)), "");
            } else {
                push_declarator(&mut text, &type_of(member), name, &arguments(member));
            }
            push_after(&mut text, " : ", &code(member.child("bitfield")));
        }
    }
    push_after(&mut text, " ", &value(member));
    if !text.contains(" requires ") {
        push_after(&mut text, " requires ", &code(member.child("requiresclause")));
    }
    text
}

pub fn of_compound(compound: &Element, name: &str) -> String {
    let mut text = template_heads(compound);
    push_after(&mut text, "requires ", &code(compound.child("requiresclause")));
    push_name(&mut text, compound.kind());
    push_name(&mut text, name);
    if compound.has("final") {
        text += " final";
    }
    for (index, base) in compound.children("basecompoundref").enumerate() {
        text += if index == 0 { " : " } else { ", " };
        text += base.attribute("prot");
        text += if base.attribute("virt") == "virtual" { " virtual " } else { " " };
        text += &tidy(&code(base));
    }
    // Doxygen gives a concept's whole definition.
    let definition = code(compound.child("initializer"));
    if let Some((_, constraint)) = definition.split_once("concept ").and_then(|(_, rest)| rest.split_once('=')) {
        text += &format!(" ={}", constraint.trim_end_matches(';'));
    }
    text
}

/// On one line, with single spaces.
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

fn push_after(text: &mut String, lead: &str, code: &str) {
    if !code.is_empty() {
        *text += lead;
        *text += code;
    }
}

fn push_name(text: &mut String, name: &str) {
    if !name.is_empty() && !text.is_empty() && !text.ends_with(['*', '&', '(', ' ']) {
        text.push(' ');
    }
    *text += name;
}

/// The name of a pointer to a function or an array stands in the middle of its type.
fn push_declarator(text: &mut String, written_type: &str, name: &str, after: &str) {
    // `void()` with the arguments `(int)` is how Doxygen gives the type of a function.
    let written_type = if after.starts_with('(') { written_type.trim_end_matches("()") } else { written_type };
    let (before, rest) = written_type.split_at(gap_for_name(written_type).unwrap_or(written_type.len()));
    match before.rfind('(') {
        Some(open) if !rest.is_empty() || after.starts_with(')') => {
            *text += &format!("{} {}", before[..open].trim_end(), &before[open..]);
        }
        _ => *text += before,
    }
    push_name(text, name);
    *text += rest;
    *text += after;
}

/// The place of the `)` in `(*)`, `(&)`, `(Class::*)` or `(*const)`, outside template arguments.
fn gap_for_name(written_type: &str) -> Option<usize> {
    let mut angles = 0;
    for (at, c) in written_type.char_indices() {
        let inside = written_type[..at].rsplit('(').next().unwrap_or_default().trim_end_matches("const").trim();
        match c {
            '<' => angles += 1,
            '>' => angles -= 1,
            ')' if angles == 0 && is_pointer(inside) => return Some(at),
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
    push_after(&mut text, " = ", &tidy_value(&code(parameter.child("defval"))));
    text
}

/// Those that the type does not hold already, which differs between releases.
fn specifiers(member: &Element) -> String {
    let written = member.child("type").text();
    let mut text = String::new();
    if member.has("nodiscard") && !written.contains("nodiscard") {
        text += "[[nodiscard]] ";
    }
    for word in [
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
    ] {
        let holds = match word {
            "typedef" | "friend" => member.kind() == word,
            "virtual" => matches!(member.attribute("virt"), "virtual" | "pure-virtual"),
            _ => member.has(word),
        };
        if holds && !written.split(' ').any(|other| other == word) {
            text += &format!("{word} ");
        }
    }
    text
}

/// All that follows the name. Unlike the list of `param` elements, it never loses a parameter.
fn arguments(member: &Element) -> String {
    let mut text = code(member.child("argsstring"));
    let mut ending = "";
    for (written, shown) in [("=0", " = 0"), ("=default", " = default"), ("=delete", " = delete")] {
        if let Some(before) = text.strip_suffix(written) {
            (text, ending) = (before.trim_end().to_owned(), shown);
        }
    }
    // Newer releases move it to attributes.
    if member.has("noexcept") && !text.contains("noexcept") {
        let condition = member.attribute("noexceptexpression");
        let specifier = if condition.is_empty() { " noexcept".to_owned() } else { format!(" noexcept({condition})") };
        let end = [" override", " final", " -> "].iter().filter_map(|later| text.rfind(later)).min();
        text.insert_str(end.unwrap_or(text.len()), &specifier);
    }
    tidy_value(&with_spaced_defaults(&text)) + ending
}

/// `(int a=1)` becomes `(int a = 1)`.
fn with_spaced_defaults(arguments: &str) -> String {
    let (mut spaced, mut depth, mut is_in_string) = (String::new(), 0, false);
    for (at, c) in arguments.char_indices() {
        match c {
            '"' if !spaced.ends_with('\\') => is_in_string = !is_in_string,
            '(' if !is_in_string => depth += 1,
            ')' if !is_in_string => depth -= 1,
            _ => {}
        }
        let is_in_operator = spaced.ends_with(['=', '!', '<', '\'']) || arguments[at..].starts_with("==");
        if c == '=' && depth == 1 && !is_in_string && !is_in_operator {
            spaced = format!("{} = ", spaced.trim_end());
        } else if c != ' ' || is_in_string || !spaced.ends_with(' ') {
            spaced.push(c);
        }
    }
    spaced
}

/// Like [`tidy`], but `a < b` and `a > b` keep their spaces.
fn tidy_value(code: &str) -> String {
    let mut tidy = String::new();
    let mut open_angles = 0;
    for word in code.split(' ') {
        let closes = word.starts_with('>') && open_angles > 0;
        let follows_opening = tidy.ends_with('<') && !tidy.ends_with(" <") && !tidy.ends_with("<<");
        if !tidy.is_empty() && !closes && !follows_opening {
            tidy.push(' ');
        }
        tidy += word;
        if word.len() > 1 && word.ends_with('<') && !word.ends_with("<<") {
            open_angles += 1;
        }
        if closes {
            open_angles -= word.chars().take_while(|c| *c == '>').count().min(open_angles);
        }
    }
    tidy
}

/// With its `=`, unless it is a macro's. Empty if it is too long to show.
fn value(member: &Element) -> String {
    let value = tidy_value(&code(member.child("initializer")));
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
