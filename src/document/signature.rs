//! A declaration as a page shows it: coloured, on several lines if it is long, with each name a link.

use super::{Inline, Reference, Style};
use crate::symbol::{Declaration, Meaning, Name};

/// A longer declaration has a line for each parameter.
const LINE_WIDTH: usize = 64;

/// `link` says where a name in the declaration leads.
pub fn signature(declaration: &Declaration, link: &dyn Fn(&Name) -> Option<Reference>) -> Inline {
    let text = &declaration.text;
    let breaks_parameters = is_long(declaration);
    let mut shown = ShownCode::default();
    let mut written = 0;
    for mark in &declaration.marks {
        let before = &text[written..mark.range.start];
        let marked = &text[mark.range.clone()];
        written = mark.range.end;
        let line_start = match mark.meaning {
            Meaning::LineEnd => Some("\n"),
            Meaning::ParameterStart if breaks_parameters => Some("\n    "),
            _ => None,
        };
        if let Some(line_start) = line_start {
            shown.push_coloured(before.trim_end());
            shown.plain_text.push_str(line_start);
            continue;
        }
        shown.push_coloured(before);
        match &mark.meaning {
            Meaning::Declared => shown.push(Inline::styled(Style::Strong, vec![Inline::text(shown_name(marked))])),
            Meaning::Parameter | Meaning::TemplateParameter | Meaning::InnerParameter => {
                shown.push(Inline::classed("parameter", vec![Inline::text(marked)]));
            }
            Meaning::Reference(name) => match link(name) {
                Some(reference) => shown.push(Inline::link(reference, vec![coloured_word(shown_name(marked))])),
                None => {
                    shown.end_plain_text();
                    shown.push_word(shown_name(marked));
                }
            },
            Meaning::Implied(words) => shown.push_coloured(words),
            Meaning::ParameterStart | Meaning::LineEnd => {}
        }
    }
    shown.push_coloured(&text[written..]);
    shown.end_plain_text();
    Inline::styled(Style::Monospace, shown.content)
}

/// Whether the line with the parameters is too long, and breaking it would help.
fn is_long(declaration: &Declaration) -> bool {
    let Declaration { marks, text, .. } = declaration;
    let Some(first) = marks.iter().position(|mark| mark.meaning == Meaning::ParameterStart) else { return false };
    let break_before = marks[..first].iter().rfind(|mark| mark.meaning == Meaning::LineEnd);
    let break_after = marks[first..].iter().find(|mark| mark.meaning == Meaning::LineEnd);
    let line_start = break_before.map_or(0, |mark| mark.range.start);
    let line_end = break_after.map_or(text.len(), |mark| mark.range.start);
    let has_parameters = !text[marks[first].range.start..].starts_with("void)");
    has_parameters && line_end.saturating_sub(line_start) > LINE_WIDTH
}

/// An anonymous struct or enum is named `@label` for the sake of references, which readers need not see.
fn shown_name(name: &str) -> &str {
    if name.starts_with('@') { "[anonymous]" } else { name }
}

/// The inlines that have been made so far.
#[derive(Default)]
struct ShownCode {
    content: Vec<Inline>,
    /// The text without a colour that follows `content`. It becomes one inline.
    plain_text: String,
}

impl ShownCode {
    /// Splits `code` into words, string literals and what lies between them, and colours each.
    fn push_coloured(&mut self, mut code: &str) {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '#';
        while let Some(first) = code.chars().next() {
            let length = match first {
                '"' => code[1..].find('"').map(|end| end + 2),
                _ => code.find(|c| is_in_word(c) != is_in_word(first) || c == '"'),
            };
            let (word, rest) = code.split_at(length.unwrap_or(code.len()));
            self.push_word(word);
            code = rest;
        }
    }

    fn push_word(&mut self, word: &str) {
        match class_of(word) {
            Some(class) => self.push(Inline::classed(class, vec![Inline::text(word)])),
            None => self.plain_text.push_str(word),
        }
    }

    fn push(&mut self, inline: Inline) {
        self.end_plain_text();
        self.content.push(inline);
    }

    fn end_plain_text(&mut self) {
        if !self.plain_text.is_empty() {
            self.content.push(Inline::text(&self.plain_text));
            self.plain_text.clear();
        }
    }
}

fn coloured_word(word: &str) -> Inline {
    match class_of(word) {
        Some(class) => Inline::classed(class, vec![Inline::text(word)]),
        None => Inline::text(word),
    }
}

/// The CSS class of a word. They are the classes that `highlight` gives to code.
fn class_of(word: &str) -> Option<&'static str> {
    match word {
        "auto" | "class" | "concept" | "const" | "consteval" | "constexpr" | "constinit" | "decltype" | "default"
        | "delete" | "enum" | "explicit" | "extern" | "false" | "final" | "friend" | "inline" | "mutable"
        | "namespace" | "noexcept" | "nullptr" | "override" | "private" | "protected" | "public" | "requires"
        | "sizeof" | "static" | "struct" | "template" | "thread_local" | "true" | "typedef" | "typename" | "union"
        | "using" | "virtual" | "volatile" => Some("k"),
        "bool" | "char" | "char8_t" | "char16_t" | "char32_t" | "double" | "float" | "int" | "int8_t" | "int16_t"
        | "int32_t" | "int64_t" | "intptr_t" | "long" | "ptrdiff_t" | "short" | "signed" | "size_t" | "ssize_t"
        | "uint8_t" | "uint16_t" | "uint32_t" | "uint64_t" | "uintptr_t" | "unsigned" | "void" | "wchar_t" => Some("t"),
        _ if word.starts_with('"') => Some("s"),
        _ if word.starts_with('#') => Some("m"),
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => Some("n"),
        _ => None,
    }
}
