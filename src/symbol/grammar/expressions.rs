//! Expressions, as they stand in default values, array sizes, template arguments and constraints.

use super::names::Operator;
use super::reader::{Parsed, Reader, is_in_word};
use super::specifiers::is_built_in_type;
use crate::symbol::NamePart;

/// By precedence, from the operators that bind least tightly.
const BINARY_OPERATORS: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=>", "<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &[".*", "->*"],
];
const UNARY_OPERATORS: [(&str, &str); 8] =
    [("++", "pp_"), ("--", "mm_"), ("*", "de"), ("&", "ad"), ("+", "ps"), ("-", "ng"), ("!", "nt"), ("~", "co")];
const CASTS: [(&str, &str); 4] =
    [("dynamic_cast", "dc"), ("static_cast", "sc"), ("const_cast", "cc"), ("reinterpret_cast", "rc")];

pub enum TypeOrExpression {
    Type(String),
    Expression(String),
}

impl TypeOrExpression {
    pub fn encoded(self) -> String {
        let (Self::Type(encoded) | Self::Expression(encoded)) = self;
        encoded
    }
}

impl Reader<'_> {
    /// An expression up to one of `ends`. What is not understood, such as a lambda, is passed as text.
    pub fn value(&mut self, ends: &[char]) -> Parsed<String> {
        let understood = self.attempt(|reader| {
            let encoded = reader.assignment(false)?;
            if reader.is_at_end() || reader.rest().starts_with(ends) { Ok(encoded) } else { reader.fail("an operator") }
        });
        if let Some(encoded) = understood {
            return Ok(encoded);
        }
        let start = self.offset;
        self.skip_until(ends)?;
        if self.offset == start { self.fail("a value") } else { Ok(self.text[start..self.end_of_token].to_owned()) }
    }

    /// Reads a type if one of `ends` follows that, and else reads by the rule `expression`.
    pub fn type_or_expression(
        &mut self,
        ends: &[&str],
        expression: fn(&mut Self) -> Parsed<String>,
    ) -> Parsed<TypeOrExpression> {
        let as_type = self.attempt(|reader| {
            let encoded = reader.type_id()?;
            if ends.iter().any(|end| reader.sees(end)) { Ok(encoded) } else { reader.fail("the end of the type") }
        });
        match as_type {
            Some(encoded) => Ok(TypeOrExpression::Type(encoded)),
            None => expression(self).map(TypeOrExpression::Expression),
        }
    }

    pub fn expression(&mut self) -> Parsed<String> {
        self.operands_joined_by(&[","], |reader| reader.assignment(false))
    }

    pub fn expression_in_angle_brackets(&mut self) -> Parsed<String> {
        self.assignment(true)
    }

    /// An expression without a comma operator. Within angle brackets, `>` ends it.
    fn assignment(&mut self, in_angle_brackets: bool) -> Parsed<String> {
        let left = self.binary(0, in_angle_brackets)?;
        let right = |reader: &mut Self| reader.nested(|reader| reader.assignment(in_angle_brackets));
        let Some(Operator { sign, code, length }) = self.next_operator() else { return Ok(left) };
        if sign == "?" {
            self.advance(length);
            let if_true = self.nested(Self::expression)?;
            self.expect("`:`")?;
            return Ok(format!("qu{left}{if_true}{}", right(self)?));
        }
        let closes_brackets = in_angle_brackets && sign.starts_with('>');
        if !sign.ends_with('=') || closes_brackets {
            return Ok(left);
        }
        self.advance(length);
        Ok(format!("{code}{left}{}", right(self)?))
    }

    fn binary(&mut self, level: usize, in_angle_brackets: bool) -> Parsed<String> {
        let Some(mut operators) = BINARY_OPERATORS.get(level).copied() else { return self.unary() };
        if in_angle_brackets && let [others @ .., ">" | ">>"] = operators {
            operators = others;
        }
        self.operands_joined_by(operators, |reader| reader.binary(level + 1, in_angle_brackets))
    }

    /// Operands with any of `operators` between them. An operator that no operand follows is left, as in a fold.
    pub fn operands_joined_by(
        &mut self,
        operators: &[&str],
        operand: impl Fn(&mut Self) -> Parsed<String>,
    ) -> Parsed<String> {
        let mut encoded = String::new();
        let mut last = operand(self)?;
        while let Some(Operator { sign, code, length }) = self.next_operator()
            && operators.contains(&sign)
        {
            let next = self.attempt(|reader| {
                reader.advance(length);
                operand(reader)
            });
            let Some(next) = next else { break };
            encoded += &format!("{code}{last}");
            last = next;
        }
        Ok(encoded + &last)
    }

    fn unary(&mut self) -> Parsed<String> {
        if let Some(Operator { sign, length, .. }) = self.next_operator()
            && let Some((_, code)) = UNARY_OPERATORS.iter().find(|(known, _)| *known == sign)
        {
            self.advance(length);
            return Ok(format!("{code}{}", self.nested(Self::unary)?));
        }
        if self.eat_word("sizeof") {
            return self.nested(Self::size_of);
        }
        if let Some(word) = self.eat_any_word(&["alignof", "_Alignof", "noexcept"]) {
            let code = if word == "noexcept" { "nx" } else { "at" };
            return Ok(format!("{code}{}", self.in_parentheses()?.encoded()));
        }
        if self.sees("(")
            && let Some(cast) = self.attempt(|reader| reader.nested(Self::cast))
        {
            return Ok(cast);
        }
        self.postfix()
    }

    fn size_of(&mut self) -> Parsed<String> {
        if self.eat("...") {
            return Ok(format!("sZ{}", self.in_parentheses()?.encoded()));
        }
        Ok(match self.attempt(Self::in_parentheses) {
            Some(TypeOrExpression::Type(encoded)) => format!("st{encoded}"),
            Some(TypeOrExpression::Expression(encoded)) => format!("sz{encoded}"),
            None => format!("sz{}", self.unary()?),
        })
    }

    fn in_parentheses(&mut self) -> Parsed<TypeOrExpression> {
        self.expect("`(`")?;
        let inside = self.nested(|reader| reader.type_or_expression(&[")"], Self::expression))?;
        self.expect("`)`")?;
        Ok(inside)
    }

    fn cast(&mut self) -> Parsed<String> {
        self.expect("`(`")?;
        let target = self.type_id()?;
        self.expect("`)`")?;
        Ok(format!("cv{target}{}", self.unary()?))
    }

    fn postfix(&mut self) -> Parsed<String> {
        let mut encoded = self.primary_expression()?;
        loop {
            encoded = if self.sees("(") {
                format!("cl{encoded}{}E", self.bracketed_list("`)`")?)
            } else if self.sees("{") {
                format!("cl{encoded}{}E", self.bracketed_list("`}`")?)
            } else if self.eat("[") {
                let index = self.nested(Self::expression)?;
                self.expect("`]`")?;
                format!("ix{encoded}{index}")
            } else if self.eat("++") {
                format!("pp{encoded}")
            } else if self.eat("--") {
                format!("mm{encoded}")
            } else if !self.sees("..") && !self.sees(".*") && self.eat(".") {
                format!("dt{encoded}{}", self.member_name()?)
            } else if !self.sees("->*") && self.eat("->") {
                format!("pt{encoded}{}", self.member_name()?)
            } else {
                return Ok(encoded);
            };
        }
    }

    /// The name after `.` or `->`. It is not marked as a reference, because the type that has it is not known.
    fn member_name(&mut self) -> Parsed<String> {
        self.eat_word("template");
        Ok(self.unmarked_name()?.name.encoded(""))
    }

    /// Expressions with commas between them, from the opening bracket through `close`.
    fn bracketed_list(&mut self, close: &'static str) -> Parsed<String> {
        self.advance(1);
        let mut encoded = String::new();
        while !self.rest().starts_with([')', '}']) {
            let item = self.nested(|reader| reader.assignment(false))?;
            if self.eat("...") {
                encoded += "sp";
            }
            encoded += &item;
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close)?;
        Ok(encoded)
    }

    pub fn primary_expression(&mut self) -> Parsed<String> {
        if let Some(literal) = self.literal()? {
            return Ok(literal);
        }
        if self.sees("{") {
            return Ok(format!("il{}E", self.bracketed_list("`}`")?));
        }
        if self.eat("(") {
            let inside = self.nested(Self::expression_or_fold)?;
            self.expect("`)`")?;
            return Ok(inside);
        }
        let word = self.word();
        if let Some((_, code)) = CASTS.iter().find(|(cast, _)| *cast == word) {
            self.advance(word.len());
            self.expect("`<`")?;
            let target = self.nested(Self::type_id)?;
            self.expect("`>`")?;
            return Ok(format!("{code}{target}{}", self.in_parentheses()?.encoded()));
        }
        if self.is_cpp() && self.eat_word("requires") {
            if self.sees("(") {
                self.skip_brackets()?;
            }
            self.skip_brackets()?;
            return Ok("rq".to_owned());
        }
        if is_built_in_type(word) || matches!(word, "typename" | "decltype") {
            return self.nested(Self::specifiers);
        }
        match self.attempt(Self::name) {
            Some(name) => Ok(name.encoded("")),
            None => self.fail("a value"),
        }
    }

    fn expression_or_fold(&mut self) -> Parsed<String> {
        if self.eat("...") {
            let code = self.fold_operator()?;
            return Ok(format!("fl{code}{}", self.unary()?));
        }
        let left = self.expression()?;
        if self.sees(")") {
            return Ok(left);
        }
        let code = self.fold_operator()?;
        self.expect("`...`")?;
        if self.sees(")") {
            return Ok(format!("fr{code}{left}"));
        }
        self.fold_operator()?;
        Ok(format!("fL{code}{left}{}", self.unary()?))
    }

    fn fold_operator(&mut self) -> Parsed<&'static str> {
        let Some(Operator { code, length, .. }) = self.next_operator() else { return self.fail("`)`") };
        self.advance(length);
        Ok(code)
    }

    fn literal(&mut self) -> Parsed<Option<String>> {
        for (word, encoded) in [("true", "L1E"), ("false", "L0E"), ("nullptr", "LDnE"), ("this", "fpT")] {
            if self.is_cpp() && self.eat_word(word) {
                return Ok(Some(encoded.to_owned()));
            }
        }
        let rest = self.rest();
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            let range = self.advance(number_length(rest));
            return Ok(Some(format!("L{}E", self.text[range].replace('\'', ""))));
        }
        let prefix = if matches!(self.word(), "L" | "u" | "U" | "u8") { self.word() } else { "" };
        if !rest[prefix.len()..].starts_with(['"', '\'']) {
            return Ok(None);
        }
        self.advance(prefix.len());
        let quoted = self.quoted()?;
        let inside = &quoted[1..quoted.len() - 1];
        let encoded = if quoted.starts_with('"') {
            format!("LA{}_KcE", inside.len())
        } else {
            format!("c{}", inside.chars().last().map_or(0, u32::from))
        };
        // A user-defined literal, such as `"tea"_sv`, is encoded as a call of its operator.
        if self.follows_directly() && !self.word().is_empty() {
            let suffix = NamePart::identifier(self.word());
            self.advance(suffix.text.len());
            return Ok(Some(format!("clL_Zli{}E{encoded}E", suffix.encoded)));
        }
        Ok(Some(encoded))
    }
}

/// The length of the number that `text` starts with, including its separators, its exponent and its suffix.
fn number_length(text: &str) -> usize {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let exponent_marks = if is_hexadecimal { ['p', 'P'] } else { ['e', 'E'] };
    for (at, c) in text.char_indices() {
        let is_exponent_sign = matches!(c, '+' | '-') && text[..at].ends_with(exponent_marks);
        if text[at..].starts_with("...") || !(is_in_word(c) || c == '.' || c == '\'' || is_exponent_sign) {
            return at;
        }
    }
    text.len()
}
