//! Template heads, template arguments and constraints.

use super::declarators::Naming;
use super::expressions::TypeOrExpression;
use super::reader::{Parsed, Reader};
use crate::symbol::{Meaning, Name, NamePart};

#[derive(Default)]
pub struct TemplateHeads {
    pub encoded: String,
    /// That of the last head, which Sphinx encodes together with one after the declarator.
    pub constraint: Option<String>,
    /// The names that each head declares, written as template arguments: `<T, N>`.
    own_arguments: Vec<String>,
}

impl TemplateHeads {
    /// After `template<class T>`, the name `Pot<T>` is the template itself, and no specialization.
    pub fn without_own_arguments(&self, mut name: Name) -> Name {
        for part in &mut name.parts {
            if self.own_arguments.contains(&part.arguments.replace("...", "")) && part.is_named_by_identifier() {
                *part = NamePart::identifier(&part.text);
            }
        }
        name
    }
}

impl Reader<'_> {
    /// Any number of them.
    pub fn template_heads(&mut self) -> Parsed<TemplateHeads> {
        let mut heads = TemplateHeads::default();
        while self.is_cpp() {
            let first_mark = self.marks.len();
            let head = if self.eat_word("template") {
                self.template_parameters(Naming::TemplateParameter)?
            } else if let Some(introduction) = self.introduction() {
                introduction
            } else {
                break;
            };
            if let Some(constraint) = heads.constraint.take() {
                heads.encoded += &format!("IQ{constraint}E");
            }
            heads.encoded += &head;
            let declared = self.marks[first_mark..].iter().filter(|mark| mark.meaning == Meaning::TemplateParameter);
            let names: Vec<&str> = declared.map(|mark| &self.text[mark.range.clone()]).collect();
            heads.own_arguments.push(format!("<{}>", names.join(", ")));
            heads.constraint = self.requires_clause()?;
            self.mark_here(Meaning::LineEnd);
        }
        Ok(heads)
    }

    fn template_parameters(&mut self, naming: Naming) -> Parsed<String> {
        self.expect("`<`")?;
        let mut parameters = Vec::new();
        while !self.eat(">") {
            if !parameters.is_empty() && !self.eat(",") {
                return self.fail("`,` or `>`");
            }
            parameters.push(self.nested(|reader| reader.template_parameter(naming))?);
        }
        Ok(format!("I{}E", parameters.concat()))
    }

    fn template_parameter(&mut self, naming: Naming) -> Parsed<String> {
        let own_head = if self.eat_word("template") { self.template_parameters(Naming::Inner)? } else { String::new() };
        let encoded = match self.attempt(|reader| reader.type_parameter(naming)) {
            Some(encoded) => own_head + encoded,
            None => format!("_{}", self.typed(naming)?),
        };
        if self.eat("=") && self.attempt(Self::template_argument).is_none() {
            self.skip_until(&[',', '>'])?;
        }
        Ok(encoded)
    }

    /// `typename T`, but not `typename T::size_type N`.
    fn type_parameter(&mut self, naming: Naming) -> Parsed<&'static str> {
        if self.eat_any_word(&["typename", "class"]).is_none() {
            return self.fail("a template parameter");
        }
        let encoded = if self.eat("...") { "Dp" } else { "0" };
        if let Some(range) = self.attempt(Self::identifier)
            && naming == Naming::TemplateParameter
        {
            self.mark(range, Meaning::TemplateParameter);
        }
        if self.rest().starts_with([',', '>', '=']) { Ok(encoded) } else { self.fail("`,` or `>`") }
    }

    /// `Concept{A, ...B}`, which Sphinx takes from the Concepts TS.
    fn introduction(&mut self) -> Option<String> {
        if !self.rest().contains('{') {
            return None;
        }
        self.attempt(|reader| {
            let concept = reader.name()?.encoded("");
            reader.expect("`{`")?;
            let (mut parameters, mut arguments) = (String::new(), String::new());
            loop {
                let is_pack = reader.eat("...");
                let range = reader.identifier()?;
                parameters += if is_pack { "Dp" } else { "0" };
                arguments += if is_pack { "sp" } else { "" };
                arguments += &NamePart::identifier(&reader.text[range.clone()]).encoded;
                reader.mark(range, Meaning::TemplateParameter);
                if !reader.eat(",") {
                    break;
                }
            }
            reader.expect("`}`")?;
            if reader.is_at_end() {
                return reader.fail("a declaration");
            }
            Ok(format!("I{parameters}EX{concept}I{arguments}EE"))
        })
    }

    pub fn template_arguments(&mut self) -> Parsed<String> {
        self.expect("`<`")?;
        let mut arguments = Vec::new();
        while !self.eat(">") {
            if !arguments.is_empty() && !self.eat(",") {
                return self.fail("`,` or `>`");
            }
            arguments.push(self.nested(Self::template_argument)?);
        }
        Ok(format!("I{}E", arguments.concat()))
    }

    fn template_argument(&mut self) -> Parsed<String> {
        let argument = self.type_or_expression(&[",", ">", "..."], Self::expression_in_angle_brackets)?;
        let is_pack = self.eat("...");
        Ok(match (argument, is_pack) {
            (TypeOrExpression::Type(encoded), false) => encoded,
            (TypeOrExpression::Type(encoded), true) => format!("Dp{encoded}"),
            (TypeOrExpression::Expression(encoded), false) => format!("X{encoded}E"),
            (TypeOrExpression::Expression(encoded), true) => format!("JX{encoded}EE"),
        })
    }

    pub fn requires_clause(&mut self) -> Parsed<Option<String>> {
        if !self.is_cpp() || self.word() != "requires" {
            return Ok(None);
        }
        self.mark_here(Meaning::LineEnd);
        self.eat_word("requires");
        let conjunction = |reader: &mut Self| reader.joined(&["&&"], Self::primary_expression);
        self.joined(&["||"], conjunction).map(Some)
    }
}
