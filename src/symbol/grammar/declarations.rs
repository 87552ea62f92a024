//! Whole declarations, one rule for each kind of symbol.
//!
//! A directive leaves out the keyword that it implies, and a header has it. Each rule takes both.

use super::declarators::{Declarator, Function, NameKind};
use super::reader::{Parsed, Reader};
use super::specifiers::Qualifiers;
use crate::symbol::{Encoding, Kind, Meaning, Name};

impl Reader<'_> {
    pub fn declaration(&mut self, kind: Kind) -> Parsed<(Name, Encoding)> {
        if self.is_cpp() {
            self.eat_any_word(&["public", "protected", "private"]);
        }
        let heads = self.template_heads()?;
        let mut encoding = Encoding { templates: heads.encoded.clone(), ..Encoding::default() };
        let mut constraints = Vec::from_iter(heads.constraint.clone());
        let name = match kind {
            Kind::Function => {
                let name = self.function_declaration(&mut encoding)?;
                constraints.extend(self.requires_clause()?);
                self.function_end()?;
                name
            }
            Kind::Variable | Kind::Field => self.variable()?,
            Kind::Type => self.type_declaration()?,
            Kind::Class => self.class(&["class", "interface"], "class ")?,
            Kind::Struct => self.class(&["struct"], "struct ")?,
            Kind::Union => self.class(&["union"], "union ")?,
            Kind::Enum => self.enumeration("enum ")?,
            Kind::ScopedEnum => self.enumeration("enum class ")?,
            Kind::Concept => self.name_and_value("concept", "concept ")?,
            Kind::Namespace => self.name_and_value("namespace", "namespace ")?,
            Kind::Enumerator | Kind::Other(_) => self.name_and_value("", "")?,
            Kind::Macro => self.macro_definition()?,
        };
        if !constraints.is_empty() {
            // Constraints before and after the declarator are encoded as if `&&` joined them.
            let and = if constraints.len() > 1 { "aa" } else { "" };
            encoding.templates += &format!("IQ{and}{}E", constraints.concat());
        }
        Ok((heads.without_own_arguments(name), encoding))
    }

    fn function_declaration(&mut self, encoding: &mut Encoding) -> Parsed<Name> {
        let with_return_type = self.attempt(|reader| Ok((reader.specifiers()?, reader.function_declarator()?)));
        let (specifiers, (declarator, function)) = match with_return_type {
            Some(parts) => parts,
            // A constructor, a destructor or a conversion has no return type.
            None => {
                self.modifiers(&mut Qualifiers::default())?;
                (String::new(), self.function_declarator()?)
            }
        };
        if !encoding.templates.is_empty() {
            encoding.result = declarator.pointers + &function.trailing_result.unwrap_or(specifiers);
        }
        encoding.qualifiers = function.qualifiers;
        encoding.parameters = Some(function.parameters);
        Ok(declarator.name)
    }

    fn function_declarator(&mut self) -> Parsed<(Declarator, Function)> {
        let mut declarator = self.declarator(NameKind::Declared)?;
        match declarator.function.take() {
            Some(function) => Ok((declarator, function)),
            None => self.fail("a list of parameters"),
        }
    }

    /// `= 0`, `= default` or `= delete("reason")`, if one follows.
    fn function_end(&mut self) -> Parsed<()> {
        if !self.eat("=") {
            return Ok(());
        }
        if !self.eat("0") && self.eat_any_word(&["default", "delete"]).is_none() {
            return self.fail("`0`, `default` or `delete`");
        }
        if self.sees("(") {
            self.skip_brackets()?;
        }
        Ok(())
    }

    fn variable(&mut self) -> Parsed<Name> {
        self.specifiers()?;
        let name = self.declarator(NameKind::Declared)?.name;
        // The width of a bit field.
        if self.eat(":") {
            self.value(&['=', ';'])?;
        }
        while self.sees_macro_name() {
            self.macro_use()?;
        }
        if self.eat("=") || self.sees("{") || self.sees("(") {
            self.value(&[';'])?;
        }
        Ok(name)
    }

    /// `Name`, `Name = Type` or `Type Name`.
    fn type_declaration(&mut self) -> Parsed<Name> {
        let start = self.offset;
        let has_keyword = self.word() == "typedef" || (self.is_cpp() && self.eat_word("using"));
        let name_first = self.attempt(|reader| {
            reader.attributes()?;
            let name = reader.declared_name(Meaning::Declared)?;
            reader.attributes()?;
            if reader.is_at_end() || reader.rest().starts_with(['=', ';']) { Ok(name) } else { reader.fail("`=`") }
        });
        let (name, implied) = match name_first {
            Some(name) if self.eat("=") => {
                self.type_id()?;
                (name, "using ")
            }
            Some(name) => (name, "type "),
            None => {
                self.specifiers()?;
                (self.declarator(NameKind::Declared)?.name, "typedef ")
            }
        };
        if !has_keyword {
            self.mark(start..start, Meaning::Implied(implied));
        }
        Ok(name)
    }

    /// `implied` is shown before the name if the text has none of `keywords`.
    fn class(&mut self, keywords: &[&str], implied: &'static str) -> Parsed<Name> {
        if self.eat_any_word(keywords).is_none() {
            self.mark_here(Meaning::Implied(implied));
        }
        self.attributes()?;
        let name = self.declared_name(Meaning::Declared)?;
        self.eat_word("final");
        if self.eat(":") {
            self.base_classes()?;
        }
        Ok(name)
    }

    fn base_classes(&mut self) -> Parsed<()> {
        loop {
            self.mark_here(Meaning::ParameterStart);
            while self.eat_any_word(&["public", "protected", "private", "virtual"]).is_some() {}
            self.specifiers()?;
            self.eat("...");
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    fn enumeration(&mut self, implied: &'static str) -> Parsed<Name> {
        if !self.eat_word("enum") {
            self.mark_here(Meaning::Implied(implied));
        }
        if self.is_cpp() {
            self.eat_any_word(&["class", "struct"]);
        }
        self.attributes()?;
        let name = self.declared_name(Meaning::Declared)?;
        if self.eat(":") {
            self.specifiers()?;
        }
        Ok(name)
    }

    fn name_and_value(&mut self, keyword: &str, implied: &'static str) -> Parsed<Name> {
        if !keyword.is_empty() && !self.eat_word(keyword) {
            self.mark_here(Meaning::Implied(implied));
        }
        let name = self.declared_name(Meaning::Declared)?;
        self.attributes()?;
        if self.eat("=") {
            self.value(&[])?;
        }
        Ok(name)
    }

    /// Only after `#define` may a value follow.
    fn macro_definition(&mut self) -> Parsed<Name> {
        let has_keyword = self.eat("#define");
        // A macro may have the name of a keyword.
        let word = self.word();
        let name = if self.is_keyword(word) {
            let range = self.advance(word.len());
            self.mark(range, Meaning::Declared);
            Name::of_parts([word])
        } else {
            self.declared_name(Meaning::Declared)?
        };
        // After `#define`, a parenthesis that follows a space starts the value.
        if (self.follows_directly() || !has_keyword) && self.eat("(") {
            self.macro_parameters()?;
        }
        if has_keyword {
            self.advance(self.rest().len());
        }
        Ok(name)
    }

    /// What follows the opening parenthesis.
    fn macro_parameters(&mut self) -> Parsed<()> {
        while !self.eat(")") {
            self.mark_here(Meaning::ParameterStart);
            if !self.word().is_empty() {
                let range = self.advance_word();
                self.mark(range, Meaning::Parameter);
            }
            self.eat("...");
            if !self.eat(",") && !self.sees(")") {
                return self.fail("`,` or `)`");
            }
        }
        Ok(())
    }
}
