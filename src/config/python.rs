//! Reads the literal assignments of a Python file without running it.

mod containers;
mod expression;
mod paths;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use containers::{call_method, extend, item_mut, set_item};
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_python_ast::{ExceptHandler, Expr, ExprAttribute, ExprCall, Operator, Stmt};
use ruff_text_size::Ranged;
use serde_json::Value;

use crate::diagnostic::human;
use crate::source::{Source, Span};

/// Bounds the depth of what the parser builds.
const MAX_SOURCE_BYTES: usize = 128 << 10;
/// Python has the same limit.
const MAX_NESTED_BRACKETS: usize = 200;

/// What is known of a Python file without running it.
pub struct Module {
    source: Arc<Source>,
    /// A list or a dictionary keeps those of its items that are literal.
    pub values: BTreeMap<String, Value>,
    /// Names whose value, or part of it, only Python could tell.
    pub computed: BTreeMap<String, Span>,
    pub variables: BTreeMap<String, Variable>,
    pub imports: BTreeSet<String>,
    /// Each `from … import *`, which may set anything.
    pub star_imports: Vec<Span>,
    /// The calls that are made for their effect, other than those that change a variable.
    pub calls: Vec<Call>,
    /// The same within `setup()`, with its other statements as calls without a name.
    pub setup_calls: Vec<Call>,
    /// The names of the settings that docsbuild has made use of.
    honoured: RefCell<BTreeSet<String>>,
    follows_paths_and_year: bool,
    evaluation: expression::State,
}

/// Where a name is assigned.
pub struct Variable {
    pub span: Span,
    /// The strings in the statements that make up its value.
    pub strings: Vec<(String, Span)>,
    /// Whether the file itself reads it.
    pub is_read: bool,
    assignments: usize,
}

pub struct Call {
    /// As written, such as `app.connect`.
    pub function: String,
    /// `None` where an argument is computed.
    pub arguments: Vec<Option<Value>>,
    pub span: Span,
    pub is_conditional: bool,
}

impl Module {
    pub fn read(source: &Arc<Source>) -> Result<Self> {
        let follows_paths_and_year = false;
        Self::new(source, follows_paths_and_year)
    }

    /// Also follows `os.path` and `pathlib`, whose results stay relative, and gives `%Y` for the current year.
    /// Such values serve only as paths and as a copyright, not as any text.
    pub fn read_with_paths_and_year(source: &Arc<Source>) -> Result<Self> {
        let follows_paths_and_year = true;
        Self::new(source, follows_paths_and_year)
    }

    /// The value of a setting. Asking for it marks it as one that docsbuild honours.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.mark_as_honoured(name);
        self.values.get(name)
    }

    pub fn mark_as_honoured(&self, name: &str) {
        self.honoured.borrow_mut().insert(name.to_owned());
    }

    pub fn is_honoured(&self, name: &str) -> bool {
        self.honoured.borrow().contains(name)
    }

    fn new(source: &Arc<Source>, follows_paths_and_year: bool) -> Result<Self> {
        if source.text.len() > MAX_SOURCE_BYTES {
            let message = format!("conf.py is larger than {} KiB", MAX_SOURCE_BYTES >> 10);
            return Err(human::fatal(&source.first_line(), &message, "move the settings to docsbuild.toml"));
        }
        let parsed = ruff_python_parser::parse_module(&source.text).map_err(|error| {
            let message = format!("conf.py is not valid Python: {}", error.error);
            human::fatal(&source.span(error.location.into()), &message, "correct it, or replace it with docsbuild.toml")
        })?;
        ensure_shallow(parsed.tokens(), source)?;
        let mut module = Self {
            source: source.clone(),
            values: BTreeMap::new(),
            computed: BTreeMap::new(),
            variables: BTreeMap::new(),
            imports: BTreeSet::new(),
            star_imports: Vec::new(),
            calls: Vec::new(),
            setup_calls: Vec::new(),
            honoured: RefCell::default(),
            follows_paths_and_year,
            evaluation: expression::State::default(),
        };
        let statements = &parsed.syntax().body;
        let is_conditional = false;
        module.run(statements, is_conditional);
        // Sphinx calls `setup()` after the whole file has run.
        let mut functions = statements.iter().filter_map(Stmt::as_function_def_stmt);
        if let Some(setup) = functions.rfind(|function| function.name.as_str() == "setup") {
            module.read_setup(&setup.body);
        }
        module.mark_read_variables(parsed.tokens());
        Ok(module)
    }

    /// `is_conditional` says that the statements may or may not run, so that what they assign is not known.
    fn run(&mut self, statements: &[Stmt], is_conditional: bool) {
        for statement in statements {
            self.evaluation.start_statement();
            match statement {
                Stmt::Import(import) => self.imports.extend(import.names.iter().map(|alias| alias.name.to_string())),
                Stmt::ImportFrom(import) => {
                    self.imports.extend(import.module.iter().map(ToString::to_string));
                    if import.names.iter().any(|alias| alias.name.as_str() == "*") {
                        self.star_imports.push(self.source.span(import.range.into()));
                    }
                }
                Stmt::If(branch) => {
                    self.run_conditionally(&branch.body);
                    for clause in &branch.elif_else_clauses {
                        self.run_conditionally(&clause.body);
                    }
                }
                Stmt::Try(block) => {
                    self.run_conditionally(&block.body);
                    for ExceptHandler::ExceptHandler(handler) in &block.handlers {
                        self.run_conditionally(&handler.body);
                    }
                    self.run_conditionally(&block.orelse);
                    self.run(&block.finalbody, is_conditional);
                }
                Stmt::With(block) => {
                    for call in block.items.iter().filter_map(|item| item.context_expr.as_call_expr()) {
                        let call = self.describe_call(call, is_conditional);
                        self.calls.push(call);
                    }
                    self.run(&block.body, is_conditional);
                }
                Stmt::For(block) => self.run_conditionally(&block.body),
                Stmt::While(block) => self.run_conditionally(&block.body),
                Stmt::Match(block) => {
                    for case in &block.cases {
                        self.run_conditionally(&case.body);
                    }
                }
                Stmt::Assign(assign) => {
                    let value = self.evaluate(&assign.value);
                    for target in &assign.targets {
                        self.assign(target, value.clone(), is_conditional);
                    }
                }
                Stmt::AnnAssign(assign) => {
                    if let Some(expression) = &assign.value {
                        let value = self.evaluate(expression);
                        self.assign(&assign.target, value, is_conditional);
                    }
                }
                Stmt::AugAssign(assign) => {
                    let addition = self.evaluate(&assign.value);
                    let adds = matches!(assign.op, Operator::Add | Operator::BitOr);
                    self.change(
                        &assign.target,
                        is_conditional,
                        |value| if adds { extend(value, addition?) } else { None },
                    );
                }
                Stmt::Delete(delete) => {
                    for entry in delete.targets.iter().filter_map(Expr::as_subscript_expr) {
                        let key = self.evaluate(&entry.slice);
                        self.change(&entry.value, is_conditional, |value| call_method(value, "pop", vec![key?]));
                    }
                }
                Stmt::Expr(statement) => {
                    if let Expr::Call(call) = &*statement.value {
                        self.run_call(call, is_conditional);
                    }
                }
                _ => {}
            }
        }
    }

    fn run_conditionally(&mut self, statements: &[Stmt]) {
        let is_conditional = true;
        self.run(statements, is_conditional);
    }

    fn assign(&mut self, target: &Expr, value: Option<Value>, is_conditional: bool) {
        match target {
            Expr::Name(name) => {
                if !is_conditional {
                    self.computed.remove(name.id.as_str());
                    self.values.remove(name.id.as_str());
                }
                self.change(target, is_conditional, |old| {
                    *old = value?;
                    Some(())
                });
            }
            Expr::Tuple(tuple) => {
                // A computed item is left out of a list, which shifts those after it.
                let items = match &value {
                    Some(Value::Array(items)) if items.len() == tuple.elts.len() => Some(items),
                    _ => None,
                };
                for (index, part) in tuple.elts.iter().enumerate() {
                    self.assign(part, items.map(|items| items[index].clone()), is_conditional);
                }
            }
            Expr::Subscript(entry) => {
                let key = self.evaluate(&entry.slice);
                self.change(&entry.value, is_conditional, |container| set_item(container, &key?, value?));
            }
            _ => {}
        }
    }

    /// Applies `change` to the variable, or the item of one, that `target` names. It returns `None`,
    /// and changes nothing, if only Python could tell the result.
    fn change(&mut self, target: &Expr, is_conditional: bool, change: impl FnOnce(&mut Value) -> Option<()>) {
        let mut keys = Vec::new();
        let mut base = target;
        while let Expr::Subscript(entry) = base {
            keys.push(self.evaluate(&entry.slice));
            base = &entry.value;
        }
        let Expr::Name(name) = base else { return };
        let span = self.source.span(name.range.into());
        let name = name.id.to_string();

        let mut is_known = false;
        if !is_conditional {
            let old = self.values.remove(&name);
            let had_value = old.is_some();
            let mut value = old.unwrap_or_default();
            let item = keys.iter().rev().try_fold(&mut value, |container, key| item_mut(container, key.as_ref()?));
            is_known = item.and_then(change).is_some();
            if is_known || had_value {
                self.values.insert(name.clone(), value);
            }
        }
        if !is_known || self.evaluation.met_computed_item {
            self.computed.insert(name.clone(), span.clone());
        }
        let new = || Variable { span, strings: Vec::new(), is_read: false, assignments: 0 };
        let variable = self.variables.entry(name).or_insert_with(new);
        variable.strings.append(&mut self.evaluation.strings);
        variable.assignments += 1;
    }

    fn run_call(&mut self, call: &ExprCall, is_conditional: bool) {
        if let Expr::Attribute(method) = &*call.func
            && self.is_variable(&method.value)
        {
            self.run_method_of_variable(call, method, is_conditional);
        } else {
            let call = self.describe_call(call, is_conditional);
            self.calls.push(call);
        }
    }

    fn run_method_of_variable(&mut self, call: &ExprCall, method: &ExprAttribute, is_conditional: bool) {
        let mut arguments: Option<Vec<Value>> =
            call.arguments.args.iter().map(|argument| self.evaluate(argument)).collect();
        if let Some(arguments) = &mut arguments
            && !call.arguments.keywords.is_empty()
        {
            arguments.push(self.keywords(call));
        }
        self.change(&method.value, is_conditional, |value| call_method(value, &method.attr, arguments?));
    }

    /// Whether `expression` is a variable that the file has assigned, or an item of one.
    fn is_variable(&self, mut expression: &Expr) -> bool {
        while let Expr::Subscript(entry) = expression {
            expression = &entry.value;
        }
        matches!(expression, Expr::Name(name) if self.values.contains_key(name.id.as_str()))
    }

    fn describe_call(&mut self, call: &ExprCall, is_conditional: bool) -> Call {
        let span = self.source.span(call.range().into());
        let function = span.text().split('(').next().unwrap_or_default().trim().to_owned();
        let arguments = call.arguments.args.iter().map(|argument| self.evaluate(argument)).collect();
        Call { function, arguments, span, is_conditional }
    }

    fn read_setup(&mut self, statements: &[Stmt]) {
        for statement in statements {
            let call = match statement {
                Stmt::Expr(statement) => match &*statement.value {
                    Expr::Call(call) => self.describe_call(call, false),
                    _ => continue,
                },
                Stmt::Return(_) | Stmt::Pass(_) | Stmt::Import(_) | Stmt::ImportFrom(_) => continue,
                Stmt::FunctionDef(_) | Stmt::ClassDef(_) => continue,
                _ => {
                    let span = self.source.span(statement.range().into());
                    Call { function: String::new(), arguments: Vec::new(), span, is_conditional: true }
                }
            };
            self.setup_calls.push(call);
        }
    }

    /// A name that occurs more often than it is assigned is read somewhere.
    fn mark_read_variables(&mut self, tokens: &Tokens) {
        let mut occurrences: BTreeMap<&str, usize> = BTreeMap::new();
        for (kind, range) in tokens.iter().map(|token| token.as_tuple()) {
            if kind == TokenKind::Name || kind.is_soft_keyword() {
                *occurrences.entry(&self.source.text.as_str()[range]).or_default() += 1;
            }
        }
        for (name, variable) in &mut self.variables {
            variable.is_read = occurrences.get(name.as_str()).is_some_and(|count| *count > variable.assignments);
        }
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

/// The items of a list. Any other value counts as a list of that one item.
pub fn items_or_self(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => std::slice::from_ref(value),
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
