//! Reads the literal assignments of a Python file without running it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{Expr, InterpolatedStringElement, Number, Operator, Stmt};
use serde_json::{Map, Value};

use super::python_paths::evaluate_path;
use crate::diagnostic::human;
use crate::source::{Source, Span};

/// Bounds the depth of an expression such as `a + a + …`.
const MAX_SOURCE_BYTES: usize = 128 << 10;
/// Bounds a file that doubles a value on every line.
const MAX_COPIED_BYTES: usize = 1 << 20;
/// Python has the same limit.
const MAX_NESTED_BRACKETS: usize = 200;
const MAX_SUM_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Module {
    /// A list or a dictionary keeps those of its items that are literal.
    pub values: BTreeMap<String, Value>,
    /// Names whose value, or part of it, only Python could tell.
    pub computed: BTreeMap<String, Span>,
    pub imports: BTreeSet<String>,
    copied_bytes: usize,
    met_computed_item: bool,
    follows_paths: bool,
}

impl Module {
    pub fn read(source: &Arc<Source>) -> Result<Self> {
        Self::default().filled_from(source)
    }

    /// Also follows `os.path` and `pathlib`. Their results stay relative, so they serve only as paths, not as text.
    pub fn read_with_paths(source: &Arc<Source>) -> Result<Self> {
        Self { follows_paths: true, ..Self::default() }.filled_from(source)
    }

    fn filled_from(mut self, source: &Arc<Source>) -> Result<Self> {
        if source.text.len() > MAX_SOURCE_BYTES {
            let message = format!("conf.py is larger than {} KiB", MAX_SOURCE_BYTES >> 10);
            return Err(human::fatal(&source.first_line(), &message, "move the settings to docsbuild.toml"));
        }
        let parsed = ruff_python_parser::parse_module(&source.text).map_err(|error| {
            let message = format!("conf.py is not valid Python: {}", error.error);
            human::fatal(&source.span(error.location.into()), &message, "correct it, or replace it with docsbuild.toml")
        })?;
        ensure_shallow(parsed.tokens(), source)?;
        self.run(&parsed.syntax().body, source, false);
        Ok(self)
    }

    fn run(&mut self, statements: &[Stmt], source: &Arc<Source>, is_conditional: bool) {
        for statement in statements {
            match statement {
                Stmt::Import(import) => self.imports.extend(import.names.iter().map(|alias| alias.name.to_string())),
                Stmt::ImportFrom(import) => self.imports.extend(import.module.iter().map(ToString::to_string)),
                Stmt::If(branch) => {
                    self.run(&branch.body, source, true);
                    branch.elif_else_clauses.iter().for_each(|clause| self.run(&clause.body, source, true));
                }
                Stmt::Try(block) => self.run(&block.body, source, true),
                Stmt::With(block) => self.run(&block.body, source, is_conditional),
                Stmt::For(block) => self.run(&block.body, source, true),
                _ => {
                    self.met_computed_item = false;
                    for (target, value) in self.assignments(statement).unwrap_or_default() {
                        let Expr::Name(name) = target else { continue };
                        let (span, name) = (source.span(name.range.into()), name.id.to_string());
                        if value.is_none() || is_conditional || self.met_computed_item {
                            self.computed.insert(name.clone(), span);
                        }
                        match value {
                            _ if is_conditional => {}
                            Some(value) => drop(self.values.insert(name, value)),
                            None => drop(self.values.remove(&name)),
                        }
                    }
                }
            }
        }
    }

    /// What `statement` assigns to, and the value if it is literal.
    fn assignments<'a>(&mut self, statement: &'a Stmt) -> Option<Vec<(&'a Expr, Option<Value>)>> {
        let (target, addition) = match statement {
            Stmt::Assign(assign)
                if self.follows_paths
                    && let [Expr::Subscript(entry)] = &assign.targets[..] =>
            {
                let pair = self.item(&entry.slice).as_ref().and_then(text).zip(self.item(&assign.value));
                (&*entry.value, pair.map(|pair| Value::Object(Map::from_iter([pair]))))
            }
            Stmt::Assign(assign) => {
                let value = self.evaluate(&assign.value);
                return Some(assign.targets.iter().map(|target| (target, value.clone())).collect());
            }
            Stmt::AnnAssign(assign) => return Some(vec![(&assign.target, self.evaluate(assign.value.as_ref()?))]),
            Stmt::AugAssign(assign) => (&*assign.target, self.item(&assign.value)),
            Stmt::Expr(statement) => {
                let call = statement.value.as_call_expr()?;
                let (method, argument) = (call.func.as_attribute_expr()?, call.arguments.args.first()?);
                match method.attr.as_str() {
                    "append" | "add" => (&*method.value, self.item(argument).map(|item| Value::Array(vec![item]))),
                    "extend" | "update" => (&*method.value, self.item(argument)),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let value = match (self.evaluate(target), addition) {
            (Some(value), Some(addition)) => add(value, addition),
            (value, _) => value,
        };
        Some(vec![(target, value)])
    }

    fn evaluate(&mut self, expression: &Expr) -> Option<Value> {
        if self.follows_paths
            && let Some(path) = evaluate_path(expression, &mut |operand| text(&self.evaluate(operand)?))
        {
            return Some(path.into());
        }
        Some(match expression {
            Expr::StringLiteral(text) => text.value.to_str().into(),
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
            Expr::Dict(dictionary) => {
                let pairs = dictionary
                    .items
                    .iter()
                    .filter_map(|pair| Some((text(&self.item(pair.key.as_ref()?)?)?, self.item(&pair.value)?)));
                Value::Object(pairs.collect::<Map<_, _>>())
            }
            Expr::Name(name) => {
                let value = self.values.get(name.id.as_str()).filter(|_| self.copied_bytes < MAX_COPIED_BYTES)?;
                self.copied_bytes += value.to_string().len();
                value.clone()
            }
            Expr::BinOp(sum) if sum.op == Operator::Add && sum.range.len().to_usize() < MAX_SUM_BYTES => {
                add(self.evaluate(&sum.left)?, self.evaluate(&sum.right)?)?
            }
            Expr::FString(template) if !template.value.is_implicit_concatenated() => {
                let pieces = template.value.elements().map(|element| match element {
                    InterpolatedStringElement::Literal(literal) => Some(literal.value.to_string()),
                    InterpolatedStringElement::Interpolation(hole) if hole.format_spec.is_none() => {
                        text(&self.evaluate(&hole.expression)?)
                    }
                    InterpolatedStringElement::Interpolation(_) => None,
                });
                pieces.collect::<Option<String>>()?.into()
            }
            _ => return None,
        })
    }

    fn items(&mut self, expressions: &[Expr]) -> Value {
        expressions.iter().filter_map(|expression| self.item(expression)).collect()
    }

    fn item(&mut self, expression: &Expr) -> Option<Value> {
        let value = self.evaluate(expression);
        self.met_computed_item |= value.is_none();
        value
    }
}

fn ensure_shallow(tokens: &Tokens, source: &Arc<Source>) -> Result<()> {
    let mut depth: usize = 0;
    for token in tokens.iter() {
        let (kind, range) = token.as_tuple();
        match kind {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => depth += 1,
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTED_BRACKETS {
            let message = format!("conf.py nests brackets more than {MAX_NESTED_BRACKETS} deep");
            return Err(human::fatal(&source.span(range.into()), &message, "flatten it; Python refuses it too"));
        }
    }
    Ok(())
}

fn add(left: Value, right: Value) -> Option<Value> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some((left + &right).into()),
        (Value::Array(left), Value::Array(right)) => Some(left.into_iter().chain(right).collect()),
        (Value::Object(left), Value::Object(right)) => Some(Value::Object(left.into_iter().chain(right).collect())),
        _ => None,
    }
}

/// A string or a number, as text.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
