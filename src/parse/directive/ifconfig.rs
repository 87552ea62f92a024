//! Content that depends on a setting: `.. ifconfig:: stage in ('alpha', 'beta')`.
//!
//! The condition is Python, of which comparisons, `and`, `or`, `not` and `startswith` are understood.

use std::cmp::Ordering;

use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprCall, ExprCompare, Number, UnaryOp};
use serde_json::Value;

use super::{Directive, Parser, only};
use crate::diagnostic::Code;
use crate::document::Block;

/// Bounds the nesting of parentheses.
const MAX_CONDITION_LENGTH: usize = 500;

enum Failure {
    UnknownName(String),
    NotUnderstood,
}

pub fn ifconfig(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let span = directive.argument.full_span();
    match holds(parser, &directive.argument) {
        Ok(true) => {}
        Ok(false) => return only::read_without_showing(parser, directive),
        Err(Failure::UnknownName(name)) => {
            let message = format!("`{name}` has no value, so the content is shown");
            let help = format!("set `{name}` under `[syntax.config-values]` in docsbuild.toml");
            parser.report(Code::UnresolvedReference, span, message, help);
        }
        Err(Failure::NotUnderstood) => {
            let message = "cannot work out this condition, so the content is shown";
            let help = "use names, literals, comparisons, `in`, `and`, `or`, `not`, `startswith` and `endswith`";
            parser.report(Code::InvalidSyntax, span, message, help);
        }
    }
    parser.blocks(&directive.body)
}

fn holds(parser: &mut Parser, condition: &str) -> Result<bool, Failure> {
    if condition.len() > MAX_CONDITION_LENGTH {
        return Err(Failure::NotUnderstood);
    }
    let parsed = ruff_python_parser::parse_expression(&condition.replace('\n', " "));
    let parsed = parsed.map_err(|_| Failure::NotUnderstood)?;
    Ok(is_true(&evaluate(parser, parsed.expr())?))
}

fn evaluate(parser: &mut Parser, expression: &Expr) -> Result<Value, Failure> {
    Ok(match expression {
        Expr::Name(name) => value_of(parser, &name.id).ok_or_else(|| Failure::UnknownName(name.id.to_string()))?,
        Expr::StringLiteral(text) => text.value.to_str().into(),
        Expr::BooleanLiteral(flag) => flag.value.into(),
        // The settings have no `None`, and hold `false` in its place.
        Expr::NoneLiteral(_) => false.into(),
        Expr::NumberLiteral(number) => match &number.value {
            Number::Int(whole) => whole.as_i64().ok_or(Failure::NotUnderstood)?.into(),
            Number::Float(fraction) => (*fraction).into(),
            Number::Complex { .. } => return Err(Failure::NotUnderstood),
        },
        Expr::Tuple(tuple) => evaluate_all(parser, &tuple.elts)?,
        Expr::List(list) => evaluate_all(parser, &list.elts)?,
        Expr::Set(set) => evaluate_all(parser, &set.elts)?,
        Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => (!is_true(&evaluate(parser, &unary.operand)?)).into(),
        Expr::BoolOp(operation) => {
            let mut value = Value::Null;
            for operand in &operation.values {
                value = evaluate(parser, operand)?;
                let decides = match operation.op {
                    BoolOp::Or => is_true(&value),
                    BoolOp::And => !is_true(&value),
                };
                if decides {
                    break;
                }
            }
            value
        }
        Expr::Compare(comparison) => compare_all(parser, comparison)?.into(),
        Expr::Call(call) => call_method(parser, call)?.into(),
        _ => return Err(Failure::NotUnderstood),
    })
}

fn evaluate_all(parser: &mut Parser, items: &[Expr]) -> Result<Value, Failure> {
    items.iter().map(|item| evaluate(parser, item)).collect()
}

/// A substitution comes first, so that a variant can give the name another value.
fn value_of(parser: &mut Parser, name: &str) -> Option<Value> {
    let settings = &parser.config.settings;
    if let Some(text) = parser.substitution(name) {
        return Some(text.into());
    }
    if let Some(value) = settings.syntax.config_values.get(name) {
        return Some(value.clone());
    }
    match name {
        "language" => Some(settings.language.as_deref().unwrap_or("en").into()),
        "todo_include_todos" => Some(settings.syntax.show_todos.into()),
        _ => parser.sphinx_setting(name).map(Value::from),
    }
}

fn compare_all(parser: &mut Parser, comparison: &ExprCompare) -> Result<bool, Failure> {
    let mut left = evaluate(parser, &comparison.left)?;
    for (operator, right) in comparison.ops.iter().zip(&comparison.comparators) {
        let right = evaluate(parser, right)?;
        if !compare(&left, *operator, &right).ok_or(Failure::NotUnderstood)? {
            return Ok(false);
        }
        left = right;
    }
    Ok(true)
}

/// `None` where Python would raise an error.
fn compare(left: &Value, operator: CmpOp, right: &Value) -> Option<bool> {
    Some(match operator {
        CmpOp::Eq | CmpOp::Is => is_equal(left, right),
        CmpOp::NotEq | CmpOp::IsNot => !is_equal(left, right),
        CmpOp::In => contains(right, left)?,
        CmpOp::NotIn => !contains(right, left)?,
        CmpOp::Lt => order(left, right)?.is_lt(),
        CmpOp::LtE => order(left, right)?.is_le(),
        CmpOp::Gt => order(left, right)?.is_gt(),
        CmpOp::GtE => order(left, right)?.is_ge(),
    })
}

fn is_equal(left: &Value, right: &Value) -> bool {
    left == right || order(left, right) == Some(Ordering::Equal)
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    let number = |value: &Value| value.as_f64().or_else(|| value.as_bool().map(f64::from));
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        _ => number(left)?.partial_cmp(&number(right)?),
    }
}

fn contains(whole: &Value, part: &Value) -> Option<bool> {
    match whole {
        Value::Array(items) => Some(items.iter().any(|item| is_equal(item, part))),
        Value::String(text) => Some(text.contains(part.as_str()?)),
        Value::Object(table) => Some(table.contains_key(part.as_str()?)),
        _ => None,
    }
}

fn call_method(parser: &mut Parser, call: &ExprCall) -> Result<bool, Failure> {
    let (Expr::Attribute(method), [argument]) = (&*call.func, &call.arguments.args[..]) else {
        return Err(Failure::NotUnderstood);
    };
    match (evaluate(parser, &method.value)?, method.attr.as_str(), evaluate(parser, argument)?) {
        (Value::String(text), "startswith", Value::String(start)) => Ok(text.starts_with(&start)),
        (Value::String(text), "endswith", Value::String(end)) => Ok(text.ends_with(&end)),
        _ => Err(Failure::NotUnderstood),
    }
}

fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(table) => !table.is_empty(),
    }
}
