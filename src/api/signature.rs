//! Declarations as one would write them, coloured, with each type a link.

use super::Writer;
use super::model::{is_unnamed, tidy};
use super::xml::{Content, Element};
use crate::document::{Inline, Style};

/// A longer declaration has a line for each parameter.
const LINE_WIDTH: usize = 76;
/// A longer value is an implementation detail.
const LONGEST_VALUE: usize = 160;
const KEYWORDS: &str = "auto class concept const consteval constexpr constinit decltype default delete enum explicit \
    extern false final friend inline mutable namespace noexcept nullptr override private protected public requires \
    sizeof static struct template true typedef typename union using virtual volatile";
const BUILT_IN_TYPES: &str = "bool char char8_t char16_t char32_t double float int int8_t int16_t int32_t int64_t \
    intptr_t long ptrdiff_t short signed size_t ssize_t uint8_t uint16_t uint32_t uint64_t uintptr_t unsigned void wchar_t";

#[derive(Clone, PartialEq)]
enum Role<'a> {
    Code,
    /// Holds the id of what it names.
    Link(&'a str),
    Declared,
    Parameter,
}

#[derive(Default)]
pub struct Signature<'a> {
    pieces: Vec<(String, Role<'a>)>,
}

impl<'a> Signature<'a> {
    pub fn of_member(member: &'a Element) -> Self {
        let mut signature = Self::default();
        let (name, arguments) = (member.field("name"), member.field("argsstring"));
        let name = if is_unnamed(member) { "" } else { name };
        signature.template(member);
        match member.kind() {
            _ if member.name == "enumvalue" => signature.declared(name),
            "define" => signature.macro_head(member),
            "enum" => {
                signature.code(if member.has("strong") { "enum class " } else { "enum " });
                signature.declared(name);
                signature.after(" : ", member.child("type"));
            }
            "typedef" if member.field("definition").starts_with("using ") => {
                signature.code("using ");
                signature.declared(name);
                signature.after(" = ", member.child("type"));
                signature.code(arguments);
            }
            kind => {
                signature.specifiers(member);
                signature.linked(member.child("type"));
                signature.declared(name);
                match split_parameters(arguments) {
                    Some((before, _, after)) if !before.starts_with(')') && !matches!(kind, "variable" | "typedef") => {
                        signature.list(member.children("param").map(Self::of_parameter).collect(), after);
                    }
                    Some((before, parameters, after)) => {
                        signature.code(before);
                        signature.list(parameters.into_iter().map(Self::of_code).collect(), after);
                    }
                    None => signature.code(arguments),
                }
                signature.after(" : ", member.child("bitfield"));
            }
        }
        signature.value(member);
        signature.after("\nrequires ", member.child("requiresclause"));
        signature
    }

    pub fn of_compound(compound: &'a Element) -> Self {
        let mut signature = Self::default();
        signature.template(compound);
        signature.code(compound.kind());
        signature.declared(&tidy(compound.field("compoundname")));
        signature.code(if compound.has("final") { " final" } else { "" });
        for (index, base) in compound.children("basecompoundref").enumerate() {
            let virtuality = if base.attribute("virt") == "virtual" { "virtual " } else { "" };
            signature.code(&format!(
                "{}{} {virtuality}",
                if index == 0 { " : " } else { ", " },
                base.attribute("prot")
            ));
            signature.pieces.push((tidy(&base.text()), Role::Link(base.id())));
        }
        // Doxygen gives a concept's whole definition.
        if let Some((_, constraint)) =
            compound.child("initializer").text().split_once("concept ").and_then(|(_, it)| it.split_once('='))
        {
            signature.code(&format!(" ={constraint}"));
        }
        signature.after("\nrequires ", compound.child("requiresclause"));
        signature
    }

    fn of_code(code: &str) -> Self {
        Self { pieces: vec![(tidy(code.trim()), Role::Code)] }
    }

    fn of_parameter(parameter: &'a Element) -> Self {
        let mut signature = Self::default();
        let name =
            Some(parameter.field("declname")).filter(|name| !name.is_empty()).unwrap_or(parameter.field("defname"));
        signature.linked(parameter.child("type"));
        // The name of a pointer to a function or an array stands in the middle of its type.
        let gap = signature.pieces.iter().enumerate().find_map(|(index, (text, _))| {
            Some((index, ["(*)", "(&)", "::*)"].iter().find_map(|gap| Some(text.find(gap)? + gap.len() - 1))?))
        });
        if let Some((index, at)) = gap {
            let rest = signature.pieces[index].0.split_off(at);
            signature.pieces.splice(index + 1..index + 1, [(name.to_owned(), Role::Parameter), (rest, Role::Code)]);
        } else {
            signature.name(name, Role::Parameter);
        }
        signature.code(parameter.field("array"));
        signature.after(" = ", parameter.child("defval"));
        signature
    }

    fn template(&mut self, declaration: &'a Element) {
        for list in declaration.children("templateparamlist") {
            self.code("template <");
            for (index, parameter) in list.children("param").enumerate() {
                self.code(if index == 0 { "" } else { ", " });
                self.pieces.extend(Self::of_parameter(parameter).pieces);
            }
            self.code(">\n");
        }
    }

    /// Some releases leave some of them in the type.
    fn specifiers(&mut self, member: &Element) {
        let written = member.child("type").text();
        let holds = |word: &str| match word {
            "typedef" | "friend" => member.kind() == word,
            "virtual" => matches!(member.attribute("virt"), "virtual" | "pure-virtual"),
            _ => member.has(word),
        };
        for word in
            ["typedef", "friend", "static", "extern", "mutable", "virtual", "explicit", "constexpr", "consteval"]
        {
            if holds(word) && !written.split(' ').any(|other| other == word) {
                self.code(&format!("{word} "));
            }
        }
    }

    fn macro_head(&mut self, definition: &'a Element) {
        self.code("#define ");
        self.declared(definition.field("name"));
        if definition.child("param").is_present() {
            self.list(definition.children("param").map(Self::of_parameter).collect(), "");
        }
    }

    fn value(&mut self, member: &'a Element) {
        let (value, text) = (member.child("initializer"), member.child("initializer").text());
        if text.len() <= LONGEST_VALUE && !text.trim().contains('\n') {
            self.after(" ", value);
        }
    }

    fn list(&mut self, parameters: Vec<Self>, after: &str) {
        let after = after.replace("=0", " = 0").replace("=default", " = default").replace("=delete", " = delete");
        let after = tidy(&after.replace("  ", " "));
        let lengths = parameters.iter().map(|parameter| parameter.width() + 2);
        let is_long = self.width() + lengths.sum::<usize>() + after.len() > LINE_WIDTH
            && parameters.iter().any(|parameter| parameter.width() > "void".len());
        self.code("(");
        for (index, parameter) in parameters.into_iter().enumerate() {
            self.code(if index == 0 { "" } else { "," });
            self.code(if is_long {
                "\n    "
            } else if index == 0 {
                ""
            } else {
                " "
            });
            self.pieces.extend(parameter.pieces);
        }
        self.code(&format!("){after}"));
    }

    fn after(&mut self, lead: &str, code: &'a Element) {
        if !code.text().trim().is_empty() {
            self.code(lead);
            self.linked(code);
        }
    }

    fn linked(&mut self, code: &'a Element) {
        let last = code.content.len().saturating_sub(1);
        for (index, content) in code.content.iter().enumerate() {
            match content {
                Content::Text(text) => {
                    let text = if index == 0 { text.trim_start() } else { text };
                    let text = without_unnamed(if index == last { text.trim_end() } else { text });
                    // In a value, `<` and `>` are more likely operators.
                    self.code(&if code.name == "type" { tidy(&text) } else { text });
                }
                Content::Element(element) => self.pieces.push((tidy(&element.text()), Role::Link(element.id()))),
            }
        }
    }

    fn declared(&mut self, name: &str) {
        self.name(name, Role::Declared);
    }

    fn name(&mut self, name: &str, role: Role<'a>) {
        if !name.is_empty() {
            let is_joined = self.pieces.last().is_none_or(|(text, _)| text.ends_with(['*', '&', '(', ' ', '\n']));
            self.code(if is_joined { "" } else { " " });
            self.pieces.push((name.to_owned(), role));
        }
    }

    fn code(&mut self, code: &str) {
        match self.pieces.last_mut() {
            Some((text, Role::Code)) => text.push_str(code),
            _ if code.is_empty() => {}
            _ => self.pieces.push((code.to_owned(), Role::Code)),
        }
    }

    /// Of the last line.
    fn width(&self) -> usize {
        self.pieces.iter().flat_map(|(text, _)| text.chars()).rev().take_while(|c| *c != '\n').count()
    }
}

impl Writer<'_> {
    pub(super) fn signature(&self, signature: Signature) -> Inline {
        let mut content = Vec::new();
        for (text, role) in signature.pieces {
            match role {
                Role::Code => self.colour(&text, &mut content),
                Role::Link(id) => content.extend(self.link(id, vec![Inline::Text(text)])),
                Role::Declared => content.push(Inline::Styled(Style::Strong, vec![Inline::Text(text)])),
                Role::Parameter => content.push(Inline::classed("parameter", vec![Inline::Text(text)])),
            }
        }
        Inline::Styled(Style::Monospace, content)
    }

    /// The classes are those of highlighted code.
    fn colour(&self, mut code: &str, content: &mut Vec<Inline>) {
        let is_in_word = |c: char| c.is_alphanumeric() || "_#".contains(c);
        while let Some(first) = code.chars().next() {
            let length = match first {
                '"' => code[1..].find('"').map(|end| end + 2),
                _ => code.find(|c| is_in_word(c) != is_in_word(first) || c == '"'),
            };
            let (word, rest) = code.split_at(length.unwrap_or(code.len()));
            let is_among = |words: &str| words.split_ascii_whitespace().any(|known| known == word);
            let class = match first {
                '"' => "s",
                '0'..='9' => "n",
                '#' => "m",
                'a'..='z' if is_among(KEYWORDS) => "k",
                'a'..='z' if is_among(BUILT_IN_TYPES) => "t",
                _ => "",
            };
            match (self.api.type_named(word), content.last_mut()) {
                _ if !class.is_empty() => content.push(Inline::classed(class, vec![Inline::text(word)])),
                (Some(id), _) => content.extend(self.link(id, vec![Inline::text(word)])),
                (None, Some(Inline::Text(text))) => text.push_str(word),
                (None, _) => content.push(Inline::text(word)),
            }
            code = rest;
        }
    }
}

/// Doxygen calls a type without a name `outer::@12`.
fn without_unnamed(code: &str) -> String {
    let is_unnamed = |word: &str| (word.starts_with('@') || word.contains("::@")) && !word.contains('"');
    code.split(' ').map(|word| if is_unnamed(word) { "{…}" } else { word }).collect::<Vec<_>>().join(" ")
}

/// What precedes the first list in parentheses, its items, and what follows it.
pub fn split_parameters(code: &str) -> Option<(&str, Vec<&str>, &str)> {
    let (before, inside) = code.split_once('(')?;
    let (mut items, mut start, mut depth, mut angles, mut quote) = (Vec::new(), 0, 0, 0, None);
    for (at, c) in inside.char_indices() {
        match c {
            _ if quote.is_some() => quote = quote.filter(|open| *open != c || inside[..at].ends_with('\\')),
            '"' => quote = Some(c),
            '\'' if !inside[..at].ends_with(|before: char| before.is_ascii_hexdigit()) => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            ')' if depth == 0 => {
                items.extend(Some(&inside[start..at]).filter(|item| !item.trim().is_empty()));
                return Some((before, items, &inside[at + 1..]));
            }
            ')' | ']' | '}' => depth -= 1,
            '<' => angles += 1,
            '>' if angles > 0 => angles -= 1,
            ',' if depth == 0 && angles == 0 => {
                items.push(&inside[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    None
}
