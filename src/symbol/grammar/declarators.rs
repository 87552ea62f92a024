//! What builds a type on its specifiers: pointers, references, arrays and lists of parameters.

use super::reader::{Failed, Parsed, Reader};
use super::specifiers::Qualifiers;
use crate::symbol::{Meaning, Name};

/// What the name in a declarator is.
#[derive(Clone, Copy, PartialEq)]
pub enum NameKind {
    /// The name that the whole declaration is about. It must be there.
    Declared,
    /// The name of one of the declared function's parameters, which may be left out.
    Parameter,
    TemplateParameter,
    /// The name of a parameter within a type, such as a callback's. It declares nothing.
    Inner,
    /// The declarator has no name, as in a cast.
    Absent,
}

#[derive(Default)]
pub struct Declarator {
    pub name: Name,
    /// The encoding of its type is this, then that of the specifiers, then `after`.
    before: String,
    after: String,
    /// The encoding of its pointers and references. For a function they belong to the return type.
    pub pointers: String,
    pub function: Option<Function>,
}

#[derive(Default)]
pub struct Function {
    pub parameters: Vec<String>,
    pub qualifiers: String,
    pub trailing_result: Option<String>,
}

impl Declarator {
    pub fn applied_to(&self, specifiers: &str) -> String {
        format!("{}{specifiers}{}", self.before, self.after)
    }
}

impl Reader<'_> {
    /// A type that declares no name.
    pub fn type_id(&mut self) -> Parsed<String> {
        self.type_with_declarator(NameKind::Absent)
    }

    pub fn type_with_declarator(&mut self, name_kind: NameKind) -> Parsed<String> {
        let specifiers = self.specifiers()?;
        Ok(self.declarator(name_kind)?.applied_to(&specifiers))
    }

    /// The type in `operator T *`. What follows it is the operator's own list of parameters.
    pub fn conversion_type(&mut self) -> Parsed<String> {
        let specifiers = self.specifiers()?;
        Ok(self.pointers(NameKind::Absent)? + &specifiers)
    }

    pub fn declarator(&mut self, name_kind: NameKind) -> Parsed<Declarator> {
        let pointers = self.pointers(name_kind)?;
        let (mut declarator, is_grouped) = match self.grouped_declarator(name_kind) {
            Some(inner) => (inner, true),
            None => (Declarator { name: self.declarator_name(name_kind)?, ..Declarator::default() }, false),
        };
        self.attributes()?;
        // What follows `(*name)` belongs to the type that is pointed to.
        let applies_to_name = !is_grouped || declarator.before.is_empty();
        while self.eat("[") {
            declarator.before += &format!("A{}_", self.array_size()?);
        }
        if self.sees("(") {
            let is_declared_function = applies_to_name && name_kind == NameKind::Declared;
            let parameter_names = if is_declared_function { NameKind::Parameter } else { NameKind::Inner };
            if let Some(function) = self.attempt(|reader| reader.nested(|reader| reader.function(parameter_names))) {
                let parameters = if function.parameters.is_empty() { "v".into() } else { function.parameters.concat() };
                declarator.before += &format!("{}F", function.qualifiers);
                declarator.after.insert_str(0, &format!("{parameters}E"));
                if applies_to_name {
                    declarator.function = Some(function);
                }
            }
        }
        declarator.before += &pointers;
        declarator.pointers += &pointers;
        Ok(declarator)
    }

    /// Reads pointers, references and the ellipsis of a pack. The encoding has the last one first.
    fn pointers(&mut self, name_kind: NameKind) -> Parsed<String> {
        let mut encoded = String::new();
        loop {
            let mut qualifiers = Qualifiers::default();
            let code = if self.eat("*") || self.eat("^") {
                self.modifiers(&mut qualifiers)?;
                format!("P{}", qualifiers.encoded_for_pointer())
            } else if self.eat("&") {
                self.modifiers(&mut qualifiers)?;
                "R".to_owned()
            } else if name_kind != NameKind::Absent && self.is_cpp() && self.eat("...") {
                "Dp".to_owned()
            } else if let Some(class) = self.member_pointer() {
                self.modifiers(&mut qualifiers)?;
                format!("M{class}{}", qualifiers.encoded())
            } else if name_kind != NameKind::Absent && self.sees_macro_before_name() {
                self.macro_name();
                String::new()
            } else {
                return Ok(encoded);
            };
            encoded.insert_str(0, &code);
        }
    }

    /// The class in `Class::*`.
    fn member_pointer(&mut self) -> Option<String> {
        if !self.is_cpp() || !self.rest().contains("::") {
            return None;
        }
        self.attempt(|reader| {
            let class = reader.name()?;
            if reader.eat("::") && reader.eat("*") { Ok(class.encoded("")) } else { Err(Failed) }
        })
    }

    /// As in `void WINAPI f()`.
    fn sees_macro_before_name(&mut self) -> bool {
        self.sees_macro_name()
            && self.look_ahead(|reader| {
                reader.advance_word();
                let next = reader.word();
                reader.sees("*") || next == "operator" || (!next.is_empty() && !reader.is_keyword(next))
            })
    }

    /// A declarator in parentheses. Where it need not have a name, `(T)` is a list of parameters instead.
    fn grouped_declarator(&mut self, name_kind: NameKind) -> Option<Declarator> {
        if !self.sees("(") {
            return None;
        }
        self.attempt(|reader| {
            reader.advance(1);
            reader.modifiers(&mut Qualifiers::default())?;
            let inner = reader.nested(|reader| reader.declarator(name_kind))?;
            reader.expect("`)`")?;
            let is_pointer = !inner.pointers.is_empty() && inner.pointers != "Dp";
            if is_pointer || name_kind == NameKind::Declared { Ok(inner) } else { reader.fail("`*`") }
        })
    }

    fn declarator_name(&mut self, name_kind: NameKind) -> Parsed<Name> {
        let meaning = match name_kind {
            NameKind::Declared => return self.declared_name(Meaning::Declared),
            NameKind::Absent => return Ok(Name::default()),
            NameKind::Parameter => Meaning::Parameter,
            NameKind::TemplateParameter => Meaning::TemplateParameter,
            NameKind::Inner => Meaning::InnerParameter,
        };
        let word = self.word();
        if !word.is_empty() && !self.is_keyword(word) {
            let range = self.advance(word.len());
            self.mark(range, meaning);
        }
        Ok(Name::default())
    }

    /// What follows `[`.
    fn array_size(&mut self) -> Parsed<String> {
        self.modifiers(&mut Qualifiers::default())?;
        let size = if self.sees("]") { String::new() } else { self.value(&[']'])? };
        self.expect("`]`")?;
        Ok(size)
    }

    /// A list of parameters, and the qualifiers and the return type after it.
    fn function(&mut self, name_kind: NameKind) -> Parsed<Function> {
        let mut function = Function::default();
        self.expect("`(`")?;
        while !self.eat(")") {
            if !function.parameters.is_empty() && !self.eat(",") && !self.sees("...") {
                return self.fail("`,` or `)`");
            }
            if name_kind == NameKind::Parameter {
                self.mark_here(Meaning::ParameterStart);
            }
            function.parameters.push(self.parameter(name_kind)?);
        }
        let mut qualifiers = Qualifiers::default();
        self.modifiers(&mut qualifiers)?;
        function.qualifiers = qualifiers.encoded().to_owned();
        if self.eat("&&") {
            function.qualifiers.push('O');
        } else if self.eat("&") {
            function.qualifiers.push('R');
        }
        self.function_suffixes()?;
        if self.eat("->") {
            function.trailing_result = Some(self.type_id()?);
            self.function_suffixes()?;
        }
        Ok(function)
    }

    fn parameter(&mut self, name_kind: NameKind) -> Parsed<String> {
        if self.eat("...") {
            return Ok("z".to_owned());
        }
        if self.is_cpp() {
            self.eat_word("this");
        }
        let encoded = self.type_with_declarator(name_kind)?;
        if self.eat("=") {
            self.value(&[',', ')'])?;
        }
        Ok(encoded)
    }

    fn function_suffixes(&mut self) -> Parsed<()> {
        loop {
            self.attributes()?;
            if self.eat_any_word(&["noexcept", "throw", "override", "final"]).is_some() {
                if self.sees("(") {
                    self.skip_brackets()?;
                }
            } else if self.sees_macro_name() {
                self.macro_use()?;
            } else {
                return Ok(());
            }
        }
    }
}
