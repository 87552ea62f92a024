//! Expands macros: the project's, the page's, and those of `builtin.tex`.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::definitions::{self, Macro, Parameter};
use super::tree::{self, Input, MAX_DEPTH, Node, spelled, too_deep};
use super::{Result, too_long};

/// How many nodes the macros of one formula may yield.
const MAX_EXPANDED_NODES: usize = 20_000;

type Table = FxHashMap<String, Arc<Macro>>;

static BUILTIN: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let nodes = tree::parse(include_str!("builtin.tex")).expect("the built-in macros are well formed");
    let mut expansion = Expansion { defined: &mut table, builtin: &Table::default(), yielded: 0 };
    expansion.group(nodes, 0).expect("the built-in macros are well formed");
    table
});

#[derive(Default)]
pub struct Macros(Table);

impl Macros {
    /// Also takes the definitions out of `nodes`, and keeps them.
    pub fn expand(&mut self, nodes: Vec<Node>) -> Result<Vec<Node>> {
        Expansion { defined: &mut self.0, builtin: &BUILTIN, yielded: 0 }.group(nodes, 0)
    }
}

struct Expansion<'a> {
    defined: &'a mut Table,
    builtin: &'a Table,
    yielded: usize,
}

impl Expansion<'_> {
    fn group(&mut self, nodes: Vec<Node>, depth: usize) -> Result<Vec<Node>> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut expanded = Vec::with_capacity(nodes.len());
        let mut input = Input::new(nodes);
        while let Some(node) = input.next() {
            match node {
                Node::Group(nodes) => expanded.push(Node::Group(self.group(nodes, depth + 1)?)),
                Node::Command(name) if self.define(&name, &mut input)? => {}
                Node::Command(name) => match self.find(&name, &mut input) {
                    Some(alias) if alias.is_alias => expanded.extend(self.substitute(&alias.body, &[], 0)?),
                    Some(definition) => {
                        let arguments = arguments(&definition, &name, &mut input)?;
                        input.put_back(self.substitute(&definition.body, &arguments, 0)?);
                    }
                    None => expanded.push(Node::Command(name)),
                },
                _ => expanded.push(node),
            }
        }
        Ok(expanded)
    }

    fn get(&self, name: &str) -> Option<Arc<Macro>> {
        self.defined.get(name).or_else(|| self.builtin.get(name)).cloned()
    }

    /// For one end of a defined environment, also takes the environment's name from `input`.
    fn find(&self, command: &str, input: &mut Input) -> Option<Arc<Macro>> {
        if !matches!(command, "begin" | "end") {
            return self.get(command);
        }
        let Node::Group(environment) = input.peek()? else { return None };
        let definition = self.get(&definitions::environment_macro(command, &spelled(environment)))?;
        input.next_visible();
        Some(definition)
    }

    /// Reads the definition that `command` starts, if it starts one.
    fn define(&mut self, command: &str, input: &mut Input) -> Result<bool> {
        let defined = match command {
            "newcommand" | "renewcommand" => vec![definitions::new_command(input, command)?],
            "providecommand" => {
                let (name, definition) = definitions::new_command(input, command)?;
                if self.get(&name).is_some() { Vec::new() } else { vec![(name, definition)] }
            }
            "newenvironment" | "renewenvironment" => definitions::new_environment(input, command)?.into(),
            "DeclareMathOperator" => vec![definitions::operator(input, command)?],
            "def" | "gdef" => vec![definitions::def(input, command)?],
            "let" => {
                let name = definitions::defined_name(input, command)?;
                input.take('=');
                let body = input.argument(command)?;
                let known = if let [Node::Command(other)] = &body[..] { self.get(other) } else { None };
                let definition = known.unwrap_or_else(|| Arc::new(Macro { body, is_alias: true, ..Macro::default() }));
                self.defined.insert(name, definition);
                Vec::new()
            }
            _ => return Ok(false),
        };
        self.defined.extend(defined.into_iter().map(|(name, definition)| (name, Arc::new(definition))));
        Ok(true)
    }

    /// A copy of `body` with the arguments in place of `#1` to `#9`.
    fn substitute(&mut self, body: &[Node], arguments: &[Vec<Node>], depth: usize) -> Result<Vec<Node>> {
        self.yielded += body.len() + 1;
        if self.yielded > MAX_EXPANDED_NODES {
            return Err(too_long());
        }
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut copy = Vec::new();
        let mut nodes = body.iter().peekable();
        while let Some(node) = nodes.next() {
            match (node, nodes.peek()) {
                (Node::Character('#'), Some(Node::Character(digit @ '1'..='9')))
                    if let Some(argument) = arguments.get(*digit as usize - '1' as usize) =>
                {
                    copy.extend(self.substitute(argument, &[], depth)?);
                    nodes.next();
                }
                (Node::Group(inner), _) => copy.push(Node::Group(self.substitute(inner, arguments, depth + 1)?)),
                _ => copy.push(node.clone()),
            }
        }
        Ok(copy)
    }
}

fn arguments(definition: &Macro, name: &str, input: &mut Input) -> Result<Vec<Vec<Node>>> {
    let read = |parameter: &Parameter| match parameter {
        Parameter::Required => input.argument(name),
        Parameter::Optional(default) => Ok(input.optional_argument(name)?.unwrap_or_else(|| default.clone())),
        Parameter::Delimited(end) => input.until(end, name),
    };
    definition.parameters.iter().map(read).collect()
}
