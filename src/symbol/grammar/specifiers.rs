//! What stands before a declarator: the type, its qualifiers, attributes and words such as `static`.

use super::reader::{Parsed, Reader};
use crate::symbol::{Meaning, Name};

const MODIFIERS: [&str; 25] = [
    "static",
    "extern",
    "inline",
    "register",
    "typedef",
    "restrict",
    "__restrict",
    "__restrict__",
    "__inline",
    "__inline__",
    "__extension__",
    "thread_local",
    "_Thread_local",
    "_Noreturn",
    "_Nonnull",
    "_Nullable",
    "_Null_unspecified",
    "__cdecl",
    "__stdcall",
    "__fastcall",
    "constexpr",
    "__host__",
    "__device__",
    "__global__",
    "__forceinline__",
];
const CPP_MODIFIERS: [&str; 7] = ["virtual", "explicit", "friend", "mutable", "consteval", "constinit", "export"];
const ATTRIBUTES_WITH_ARGUMENTS: [&str; 5] =
    ["__attribute__", "__declspec", "alignas", "_Alignas", "__launch_bounds__"];

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    is_const: bool,
    is_volatile: bool,
}

impl Qualifiers {
    pub fn encoded(self) -> &'static str {
        match (self.is_volatile, self.is_const) {
            (true, true) => "VK",
            (true, false) => "V",
            (false, true) => "K",
            (false, false) => "",
        }
    }

    /// Sphinx has another letter for a pointer that is itself constant.
    pub fn encoded_for_pointer(self) -> String {
        self.encoded().replace('K', "C")
    }
}

impl Reader<'_> {
    /// The type that a declarator builds on, with all the words around it.
    pub fn specifiers(&mut self) -> Parsed<String> {
        let mut qualifiers = Qualifiers::default();
        self.modifiers(&mut qualifiers)?;
        while self.sees_macro_before_type() {
            self.macro_use()?;
            self.modifiers(&mut qualifiers)?;
        }
        let base = self.base_type(&mut qualifiers)?;
        self.modifiers(&mut qualifiers)?;
        Ok(format!("{}{base}", qualifiers.encoded()))
    }

    /// Passes qualifiers, attributes, and the words that say nothing of the type.
    pub fn modifiers(&mut self, qualifiers: &mut Qualifiers) -> Parsed<()> {
        loop {
            let word = self.word();
            if self.eat_word("const") {
                qualifiers.is_const = true;
            } else if self.eat_word("volatile") {
                qualifiers.is_volatile = true;
            } else if MODIFIERS.contains(&word) || (self.is_cpp() && CPP_MODIFIERS.contains(&word)) {
                self.advance(word.len());
                if word == "extern" && self.sees("\"") {
                    self.quoted()?;
                } else if word == "explicit" && self.sees("(") {
                    self.skip_brackets()?;
                }
            } else if word == "_Atomic" && !self.rest()[word.len()..].trim_start().starts_with('(') {
                self.advance(word.len());
            } else if !self.attribute()? {
                return Ok(());
            }
        }
    }

    pub fn attributes(&mut self) -> Parsed<()> {
        while self.attribute()? {}
        Ok(())
    }

    /// Passes one attribute, and says whether there was one.
    fn attribute(&mut self) -> Parsed<bool> {
        let word = self.word();
        let takes_arguments = ATTRIBUTES_WITH_ARGUMENTS.contains(&word)
            || self.attribute_macros.iter().any(|known| known.strip_suffix("()") == Some(word));
        if self.sees("[[") {
            self.skip_brackets()?;
        } else if word.is_empty() {
            return Ok(false);
        } else if takes_arguments {
            self.advance(word.len());
            self.skip_brackets()?;
        } else if self.attribute_macros.iter().any(|known| known == word) {
            self.advance(word.len());
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether the next word is written as macros are. Headers have many that no setting names.
    pub fn sees_macro_name(&self) -> bool {
        let word = self.word();
        let is_in_capitals = word.len() > 1 && !word.contains(char::is_lowercase);
        is_in_capitals || (word.starts_with("__") && !is_built_in_type(word))
    }

    pub fn macro_name(&mut self) {
        let word = self.word();
        let range = self.advance(word.len());
        self.mark(range, Meaning::Reference(Name::of_parts([word])));
    }

    pub fn macro_use(&mut self) -> Parsed<()> {
        self.macro_name();
        if self.sees("(") { self.skip_brackets() } else { Ok(()) }
    }

    /// A word in capitals is no type if a type and then a declarator follow it.
    fn sees_macro_before_type(&mut self) -> bool {
        self.sees_macro_name()
            && self.look_ahead(|reader| {
                let mut qualifiers = Qualifiers::default();
                if reader.macro_use().is_err() || reader.modifiers(&mut qualifiers).is_err() {
                    return false;
                }
                if is_built_in_type(reader.word()) {
                    return true;
                }
                if reader.word() == "operator" || reader.base_type(&mut qualifiers).is_err() {
                    return false;
                }
                !reader.word().is_empty() || ["*", "&", "(*", "~"].iter().any(|start| reader.sees(start))
            })
    }

    fn base_type(&mut self, qualifiers: &mut Qualifiers) -> Parsed<String> {
        if is_built_in_type(self.word()) {
            return self.built_in_type(qualifiers);
        }
        if self.eat_any_word(&["decltype", "typeof", "__typeof__", "_Atomic"]).is_some() {
            return self.type_of_expression();
        }
        let keyword = if self.is_cpp() {
            self.eat_any_word(&["struct", "union", "enum", "class", "typename"])
        } else {
            self.eat_any_word(&["struct", "union", "enum"])
        };
        if keyword.is_some() && self.sees("{") {
            self.skip_brackets()?;
            return Ok("Ut_".to_owned());
        }
        if self.sees("~") || (self.is_cpp() && self.word() == "operator") {
            return self.fail("a type");
        }
        let Some(name) = self.attempt(Self::name) else { return self.fail("a type") };
        // A concept may constrain a placeholder.
        if self.is_cpp() {
            self.eat_word("auto");
        }
        Ok(name.encoded(""))
    }

    fn type_of_expression(&mut self) -> Parsed<String> {
        self.expect("`(`")?;
        let encoded = if self.eat_word("auto") {
            "Dc".to_owned()
        } else {
            format!("DT{}E", self.nested(|reader| reader.type_or_expression(&[")"], Self::expression))?.encoded())
        };
        self.expect("`)`")?;
        if self.sees("::") {
            self.attempt(Self::unmarked_name);
        }
        Ok(encoded)
    }

    /// A type such as `unsigned long`. Its words may come in any order, with qualifiers among them.
    fn built_in_type(&mut self, qualifiers: &mut Qualifiers) -> Parsed<String> {
        let mut words = Vec::new();
        while is_built_in_type(self.word()) {
            words.push(self.word());
            self.advance_word();
            self.modifiers(qualifiers)?;
            // <complex.h> has this word for `_Complex`.
            if !self.is_cpp() && matches!(words.last(), Some(&"float" | &"double")) {
                self.eat_word("complex");
            }
        }
        let has = |word: &str| words.contains(&word);
        let by_sign = |signed, unsigned| if has("unsigned") { unsigned } else { signed };
        let longs = words.iter().filter(|word| **word == "long").count();
        let base = words.iter().find_map(|word| Some((*word, single_word_type(word)?)));
        let code = match base {
            Some(("double", _)) if longs > 0 => "e",
            Some(("char", _)) if has("signed") => "a",
            Some(("char", _)) => by_sign("c", "h"),
            Some(("__int128", _)) => by_sign("n", "o"),
            Some(("__int64", _)) => by_sign("x", "y"),
            Some((_, code)) => code,
            None if has("short") => by_sign("s", "t"),
            None if longs > 1 => by_sign("x", "y"),
            None if longs == 1 => by_sign("l", "m"),
            None => by_sign("i", "j"),
        };
        Ok(if has("_Complex") { format!("C{code}") } else { code.to_owned() })
    }
}

pub fn is_built_in_type(word: &str) -> bool {
    matches!(word, "int" | "short" | "long" | "signed" | "unsigned" | "_Complex") || single_word_type(word).is_some()
}

/// The encoding of a built-in type that needs no further word.
fn single_word_type(word: &str) -> Option<&'static str> {
    Some(match word {
        "void" => "v",
        "bool" | "_Bool" => "b",
        "char" => "c",
        "wchar_t" => "w",
        "char8_t" => "Du",
        "char16_t" => "Ds",
        "char32_t" => "Di",
        "__int64" => "x",
        "__int128" => "n",
        "float" => "f",
        "double" => "d",
        "__float80" => "e",
        "__float128" => "g",
        "auto" => "Da",
        _ => return None,
    })
}
