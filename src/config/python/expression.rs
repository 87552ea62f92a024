//! The value of a Python expression that is made of literals.

use ruff_python_ast::{
    Expr, ExprCall, ExprDict, ExprFString, FStringPart, InterpolatedStringElement, Number, Operator,
};
use serde_json::{Map, Value};

use super::containers::extend;
use super::paths::evaluate_path;
use super::{Module, items_or_self, text};
use crate::source::Span;

/// Bounds a file that doubles a value on every line.
const MAX_COPIED_BYTES: usize = 1 << 20;
/// Bounds an expression such as `a + a + …`.
const MAX_DEPTH: usize = 500;

/// What the evaluation of expressions keeps track of.
#[derive(Default)]
pub struct State {
    /// Whether the current statement has a part that was left out, or that may have another value.
    pub met_computed_item: bool,
    /// The strings in the current statement.
    pub strings: Vec<(String, Span)>,
    copied_bytes: usize,
    depth: usize,
}

impl State {
    pub fn start_statement(&mut self) {
        self.met_computed_item = false;
        self.strings.clear();
    }
}

impl Module {
    /// `None` if only Python could tell.
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Option<Value> {
        self.evaluation.depth += 1;
        let value = if self.evaluation.depth < MAX_DEPTH { self.value_of(expression) } else { None };
        self.evaluation.depth -= 1;
        self.evaluation.met_computed_item |= value.is_none();
        value
    }

    /// The keyword arguments of `call`, as a dictionary.
    pub(super) fn keywords(&mut self, call: &ExprCall) -> Value {
        let mut entries = Map::new();
        for keyword in &call.arguments.keywords {
            match (&keyword.arg, self.evaluate(&keyword.value)) {
                (Some(name), Some(value)) => {
                    entries.insert(name.to_string(), value);
                }
                (None, Some(Value::Object(unpacked))) => entries.extend(unpacked),
                _ => {}
            }
        }
        Value::Object(entries)
    }

    fn value_of(&mut self, expression: &Expr) -> Option<Value> {
        if self.follows_paths_and_year {
            if is_current_year(expression) {
                return Some("%Y".into());
            }
            if let Some(path) = evaluate_path(expression, &mut |operand| text(&self.evaluate(operand)?)) {
                return Some(path.into());
            }
        }
        Some(match expression {
            Expr::StringLiteral(literal) => {
                let text = literal.value.to_str();
                self.evaluation.strings.push((text.to_owned(), self.source.span(literal.range.into())));
                text.into()
            }
            Expr::BooleanLiteral(flag) => flag.value.into(),
            Expr::NoneLiteral(_) => Value::Null,
            Expr::NumberLiteral(number) => match &number.value {
                Number::Int(whole) => whole.as_i64()?.into(),
                Number::Float(real) => (*real).into(),
                Number::Complex { .. } => return None,
            },
            Expr::List(list) => self.items(&list.elts),
            Expr::Tuple(tuple) => self.items(&tuple.elts),
            Expr::Set(set) => self.items(&set.elts),
            Expr::Dict(dictionary) => self.dictionary(dictionary),
            Expr::Name(name) => {
                self.evaluation.met_computed_item |= self.computed.contains_key(name.id.as_str());
                copy(self.values.get(name.id.as_str())?, &mut self.evaluation)?
            }
            Expr::BinOp(operation) => {
                let mut left = self.evaluate(&operation.left)?;
                let right = self.evaluate(&operation.right)?;
                match operation.op {
                    Operator::Add | Operator::BitOr => {
                        extend(&mut left, right)?;
                        left
                    }
                    Operator::Mod => percent_format(left.as_str()?, &right)?.into(),
                    _ => return None,
                }
            }
            Expr::FString(template) => self.f_string(template)?.into(),
            Expr::Call(call) => self.result_of(call)?,
            _ => return None,
        })
    }

    fn items(&mut self, expressions: &[Expr]) -> Value {
        let mut items = Vec::new();
        for expression in expressions {
            match expression {
                Expr::Starred(starred) => match self.evaluate(&starred.value) {
                    Some(Value::Array(unpacked)) => items.extend(unpacked),
                    _ => self.evaluation.met_computed_item = true,
                },
                _ => items.extend(self.evaluate(expression)),
            }
        }
        Value::Array(items)
    }

    fn dictionary(&mut self, dictionary: &ExprDict) -> Value {
        let mut entries = Map::new();
        for pair in &dictionary.items {
            // `**other` has no key at all, and a computed key is `Some(None)`.
            let key = pair.key.as_ref().map(|key| self.evaluate(key).as_ref().and_then(text));
            match (key, self.evaluate(&pair.value)) {
                (Some(Some(key)), Some(value)) => {
                    entries.insert(key, value);
                }
                (None, Some(Value::Object(unpacked))) => entries.extend(unpacked),
                _ => self.evaluation.met_computed_item = true,
            }
        }
        Value::Object(entries)
    }

    fn f_string(&mut self, template: &ExprFString) -> Option<String> {
        let mut result = String::new();
        for part in &template.value {
            let elements = match part {
                FStringPart::Literal(literal) => {
                    result += &literal.value;
                    continue;
                }
                FStringPart::FString(part) => &part.elements,
            };
            for element in elements {
                match element {
                    InterpolatedStringElement::Literal(literal) => result += &literal.value,
                    InterpolatedStringElement::Interpolation(hole) if hole.format_spec.is_none() => {
                        result += &text(&self.evaluate(&hole.expression)?)?;
                    }
                    InterpolatedStringElement::Interpolation(_) => return None,
                }
            }
        }
        Some(result)
    }

    /// `dict(a=1)`, `str(a)` and `"{}".format(a)`.
    fn result_of(&mut self, call: &ExprCall) -> Option<Value> {
        match (&*call.func, &call.arguments.args[..]) {
            (Expr::Name(function), []) if function.id == "dict" => Some(self.keywords(call)),
            (Expr::Name(function), [argument]) if function.id == "str" && !self.follows_paths_and_year => {
                text(&self.evaluate(argument)?).map(Value::from)
            }
            (Expr::Attribute(method), arguments) if method.attr.as_str() == "format" => {
                let template = self.evaluate(&method.value)?;
                let positional: Vec<Value> =
                    arguments.iter().map(|argument| self.evaluate(argument)).collect::<Option<_>>()?;
                let named = self.keywords(call);
                self.brace_format(template.as_str()?, &positional, &named).map(Value::from)
            }
            _ => None,
        }
    }

    fn brace_format(&mut self, template: &str, positional: &[Value], named: &Value) -> Option<String> {
        let mut pieces = template.split('{');
        let mut result = pieces.next()?.to_owned();
        for (index, piece) in pieces.enumerate() {
            let (field, after) = piece.split_once('}')?;
            let value = match field.parse::<usize>() {
                Ok(position) => positional.get(position),
                Err(_) if field.is_empty() => positional.get(index),
                Err(_) => named.get(field),
            };
            result += &text(&copy(value?, &mut self.evaluation)?)?;
            result += after;
        }
        Some(result)
    }
}

/// `None` once too much has been copied.
fn copy(value: &Value, state: &mut State) -> Option<Value> {
    if state.copied_bytes > MAX_COPIED_BYTES {
        return None;
    }
    state.copied_bytes += value.to_string().len();
    Some(value.clone())
}

/// `template % arguments`, for `%s`, `%d` and `%%`.
fn percent_format(template: &str, arguments: &Value) -> Option<String> {
    let mut arguments = items_or_self(arguments).iter();
    let mut result = String::new();
    let mut characters = template.chars();
    while let Some(character) = characters.next() {
        if character != '%' {
            result.push(character);
            continue;
        }
        match characters.next()? {
            '%' => result.push('%'),
            's' | 'd' | 'i' => result += &text(arguments.next()?)?,
            _ => return None,
        }
    }
    Some(result)
}

/// `date.today().year`, or `time.strftime("%Y")`.
fn is_current_year(expression: &Expr) -> bool {
    match expression {
        Expr::Attribute(attribute) => attribute.attr.as_str() == "year",
        Expr::Call(call) => {
            let is_strftime = call.func.as_attribute_expr().is_some_and(|method| method.attr.as_str() == "strftime");
            is_strftime && matches!(&call.arguments.args[..], [Expr::StringLiteral(format)] if format.value == *"%Y")
        }
        _ => false,
    }
}
