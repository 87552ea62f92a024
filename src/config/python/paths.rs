//! The usual ways to spell a path in Python, as paths from conf.py's folder.

use ruff_python_ast::{Expr, ExprCall, Operator};

/// Bounds the depth of an expression such as `a.parent.parent…`.
const MAX_EXPRESSION_BYTES: usize = 1 << 10;
const FUNCTIONS: [&str; 14] = [
    "join", "Path", "getcwd", "cwd", "abspath", "realpath", "normpath", "str", "fspath", "dirname", "resolve",
    "absolute", "as_posix", "joinpath",
];

/// `None` unless `expression` works on paths, and `evaluate` knows each of its operands.
pub fn evaluate_path(expression: &Expr, evaluate: &mut dyn FnMut(&Expr) -> Option<String>) -> Option<String> {
    match expression {
        Expr::Name(name) if name.id == "__file__" => Some("conf.py".to_owned()),
        Expr::Attribute(attribute) if attribute.attr.as_str() == "parent" && is_short(attribute.range.into()) => {
            Some(join(&evaluate(&attribute.value)?, ".."))
        }
        Expr::BinOp(division) if division.op == Operator::Div && is_short(division.range.into()) => {
            Some(join(&evaluate(&division.left)?, &evaluate(&division.right)?))
        }
        Expr::Call(call) if is_short(call.arguments.range.into()) => evaluate_call(call, evaluate),
        _ => None,
    }
}

fn evaluate_call(call: &ExprCall, evaluate: &mut dyn FnMut(&Expr) -> Option<String>) -> Option<String> {
    let (object, function) = match &*call.func {
        Expr::Name(name) => (None, name.id.as_str()),
        Expr::Attribute(attribute) => (Some(&*attribute.value), attribute.attr.as_str()),
        _ => return None,
    };
    if !FUNCTIONS.contains(&function) {
        return None;
    }
    let arguments: Vec<String> = call.arguments.args.iter().map(&mut *evaluate).collect::<Option<_>>()?;
    let joined = |start: &str| arguments.iter().fold(start.to_owned(), |path, part| join(&path, part));
    match (function, &arguments[..]) {
        ("join" | "Path" | "getcwd" | "cwd", _) => Some(joined(".")),
        ("abspath" | "realpath" | "normpath" | "str" | "fspath", [path]) => Some(path.clone()),
        ("dirname", [path]) => Some(join(path, "..")),
        ("resolve" | "absolute" | "as_posix" | "joinpath", _) => Some(joined(&evaluate(object?)?)),
        _ => None,
    }
}

fn is_short(range: std::ops::Range<usize>) -> bool {
    range.len() < MAX_EXPRESSION_BYTES
}

fn join(folder: &str, path: &str) -> String {
    if path.starts_with('/') { path.to_owned() } else { format!("{folder}/{path}") }
}
