//! Reads `\newcommand`, `\def` and the other commands that define a macro.

use super::Result;
use super::tree::{Input, Node, to_text};

#[derive(Clone, Default)]
pub struct Macro {
    pub parameters: Vec<Parameter>,
    pub body: Vec<Node>,
    /// Made by `\let` from a command that is no macro. The body keeps that meaning, and is not expanded.
    pub is_alias: bool,
}

#[derive(Clone)]
pub enum Parameter {
    Required,
    /// Holds the default.
    Optional(Vec<Node>),
    /// The argument runs up to these nodes.
    Delimited(Vec<Node>),
}

/// Reads what follows `\newcommand`: `{\name}[2][default]{body}`.
pub fn new_command(input: &mut Input, command: &str) -> Result<(String, Macro)> {
    input.take('*');
    let name = defined_name(input, command)?;
    let parameters = counted_parameters(input, command)?;
    Ok((name, Macro { parameters, body: input.argument(command)?, is_alias: false }))
}

/// Reads what follows `\newenvironment`: `{name}[2][default]{opening}{closing}`.
pub fn new_environment(input: &mut Input, command: &str) -> Result<[(String, Macro); 2]> {
    let name = to_text(&input.argument(command)?);
    let parameters = counted_parameters(input, command)?;
    let opening = Macro { parameters, body: input.argument(command)?, is_alias: false };
    let closing = Macro { body: input.argument(command)?, ..Macro::default() };
    Ok([(environment_macro("begin", &name), opening), (environment_macro("end", &name), closing)])
}

/// The name of the macro that stands for one end of an environment. No command can have such a name.
pub fn environment_macro(end: &str, environment: &str) -> String {
    format!("{end}{{{environment}}}")
}

/// Reads what follows `\DeclareMathOperator`: `*{\name}{text}`.
pub fn operator(input: &mut Input, command: &str) -> Result<(String, Macro)> {
    let mut body = vec![Node::Command("operatorname".to_owned())];
    if input.take('*') {
        body.push(Node::Character('*'));
    }
    let name = defined_name(input, command)?;
    body.push(Node::Group(input.argument(command)?));
    Ok((name, Macro { body, ..Macro::default() }))
}

/// Reads what follows `\def`: `\name#1#2 delimiter{body}`.
pub fn def(input: &mut Input, command: &str) -> Result<(String, Macro)> {
    let name = defined_name(input, command)?;
    let mut parameters = Vec::new();
    loop {
        match (input.next_visible(), parameters.last_mut()) {
            (Some(Node::Group(body)), _) => return Ok((name, Macro { parameters, body, is_alias: false })),
            (Some(Node::Character('#')), _) => {
                input.next();
                parameters.push(Parameter::Required);
            }
            (Some(node), Some(Parameter::Delimited(end))) => end.push(node),
            (Some(node), Some(last)) => *last = Parameter::Delimited(vec![node]),
            (Some(_), None) | (None, _) => return Err(format!("`\\{command}\\{name}` lacks its definition in braces")),
        }
    }
}

pub fn defined_name(input: &mut Input, command: &str) -> Result<String> {
    let mut nodes = input.argument(command)?;
    nodes.retain(|node| !node.is_space());
    match &nodes[..] {
        [Node::Command(name)] => Ok(name.clone()),
        _ => Err(format!("`\\{command}` needs the name of a command, not `{}`", to_text(&nodes))),
    }
}

/// Reads `[2][default]`, of which both parts may be left out.
fn counted_parameters(input: &mut Input, command: &str) -> Result<Vec<Parameter>> {
    let Some(count) = input.optional_argument(command)? else { return Ok(Vec::new()) };
    let Ok(count @ 0..=9) = to_text(&count).parse() else {
        return Err(format!("`\\{command}` takes 0 to 9 parameters, not `{}`", to_text(&count)));
    };
    let mut parameters = vec![Parameter::Required; count];
    if let Some(default) = input.optional_argument(command)?
        && let Some(first) = parameters.first_mut()
    {
        *first = Parameter::Optional(default);
    }
    Ok(parameters)
}
