//! Template heads, template arguments and constraints.

use super::declarators::NameKind;
use super::expressions::TypeOrExpression;
use super::reader::{Parsed, Reader};
use crate::symbol::{Meaning, Name, NamePart};

#[derive(Default)]
pub struct TemplateHeads {
    pub encoded: String,
    /// The `requires` clause of the last head, which Sphinx encodes together with one after the declarator.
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
    /// Reads each `template<…>` that follows, if there are any.
    pub fn template_heads(&mut self) -> Parsed<TemplateHeads> {
        let mut heads = TemplateHeads::default();
        if !self.is_cpp() {
            return Ok(heads);
        }
        loop {
            let first_mark = self.marks.len();
            let head = if self.eat_word("template") {
                self.template_parameters(NameKind::TemplateParameter)?
            } else if let Some(introduction) = self.concept_introduction() {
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

    fn template_parameters(&mut self, name_kind: NameKind) -> Parsed<String> {
        self.list_in_angle_brackets(|reader| reader.template_parameter(name_kind))
    }

    fn list_in_angle_brackets(&mut self, item: impl Fn(&mut Self) -> Parsed<String>) -> Parsed<String> {
        self.expect("`<`")?;
        let mut items = Vec::new();
        while !self.eat(">") {
            if !items.is_empty() && !self.eat(",") {
                return self.fail("`,` or `>`");
            }
            items.push(self.nested(&item)?);
        }
        Ok(format!("I{}E", items.concat()))
    }

    fn template_parameter(&mut self, name_kind: NameKind) -> Parsed<String> {
        let own_head =
            if self.eat_word("template") { self.template_parameters(NameKind::Inner)? } else { String::new() };
        let encoded = match self.attempt(|reader| reader.type_parameter(name_kind)) {
            Some(encoded) => own_head + encoded,
            None => format!("_{}", self.type_with_declarator(name_kind)?),
        };
        if self.eat("=") && self.attempt(Self::template_argument).is_none() {
            self.skip_until(&[',', '>'])?;
        }
        Ok(encoded)
    }

    /// `typename T`, but not `typename T::size_type N`.
    fn type_parameter(&mut self, name_kind: NameKind) -> Parsed<&'static str> {
        if self.eat_any_word(&["typename", "class"]).is_none() {
            return self.fail("a template parameter");
        }
        let encoded = if self.eat("...") { "Dp" } else { "0" };
        if let Some(range) = self.attempt(Self::identifier)
            && name_kind == NameKind::TemplateParameter
        {
            self.mark(range, Meaning::TemplateParameter);
        }
        if self.rest().starts_with([',', '>', '=']) { Ok(encoded) } else { self.fail("`,` or `>`") }
    }

    /// `Concept{A, ...B}`, which Sphinx takes from the Concepts TS.
    fn concept_introduction(&mut self) -> Option<String> {
        if !self.rest().contains('{') {
            return None;
        }
        self.attempt(|reader| {
            let concept = reader.name()?.encoded("");
            reader.expect("`{`")?;
            let mut parameters = String::new();
            let mut arguments = String::new();
            loop {
                let is_pack = reader.eat("...");
                let range = reader.identifier()?;
                if is_pack {
                    parameters += "Dp";
                    arguments += "sp";
                } else {
                    parameters += "0";
                }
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
        self.list_in_angle_brackets(Self::template_argument)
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
        let conjunction = |reader: &mut Self| reader.operands_joined_by(&["&&"], Self::primary_expression);
        self.operands_joined_by(&["||"], conjunction).map(Some)
    }
}
