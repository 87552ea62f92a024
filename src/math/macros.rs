//! Expands macros: the project's, the page's, and those of `builtin.tex`.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::definitions::{self, Macro, Parameter};
use super::tree::{self, Input, MAX_DEPTH, Node, to_text, too_deep};
use super::{Result, too_long};

/// How many nodes the macros of one formula may expand to.
const MAX_EXPANDED_NODES: usize = 20_000;

type Table = FxHashMap<String, Arc<Macro>>;

static BUILTIN: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let nodes = tree::parse(include_str!("builtin.tex")).expect("the built-in macros are well formed");
    let mut expansion = Expansion { defined: &mut table, builtin: &Table::default(), expanded_nodes: 0 };
    expansion.group(nodes, 0).expect("the built-in macros are well formed");
    table
});

#[derive(Default)]
pub struct Macros(Table);

impl Macros {
    /// The definitions among `nodes` are left out of the result, and kept for later formulas.
    pub fn expand(&mut self, nodes: Vec<Node>) -> Result<Vec<Node>> {
        Expansion { defined: &mut self.0, builtin: &BUILTIN, expanded_nodes: 0 }.group(nodes, 0)
    }
}

struct Expansion<'a> {
    defined: &'a mut Table,
    builtin: &'a Table,
    expanded_nodes: usize,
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
                Node::Command(name) => self.command(name, &mut input, &mut expanded)?,
                _ => expanded.push(node),
            }
        }
        Ok(expanded)
    }

    /// What a macro stands for goes back into `input`, because it may hold further macros.
    fn command(&mut self, name: String, input: &mut Input, expanded: &mut Vec<Node>) -> Result<()> {
        if self.try_define(&name, input)? {
            return Ok(());
        }
        match self.find(&name, input) {
            Some(alias) if alias.is_alias => expanded.extend(self.substitute(&alias.body, &[], 0)?),
            Some(definition) => {
                let arguments = read_arguments(&definition, &name, input)?;
                input.put_back(self.substitute(&definition.body, &arguments, 0)?);
            }
            None => expanded.push(Node::Command(name)),
        }
        Ok(())
    }

    fn get(&self, name: &str) -> Option<Arc<Macro>> {
        self.defined.get(name).or_else(|| self.builtin.get(name)).cloned()
    }

    /// The macro that `command` uses. For `\begin` or `\end` of a defined environment, this also takes
    /// the environment's name from `input`.
    fn find(&self, command: &str, input: &mut Input) -> Option<Arc<Macro>> {
        if !matches!(command, "begin" | "end") {
            return self.get(command);
        }
        let Node::Group(environment) = input.peek_visible()? else { return None };
        let definition = self.get(&definitions::environment_macro(command, &to_text(environment)))?;
        input.next_visible();
        Some(definition)
    }

    /// Reads the definition that `command` starts, and says whether it starts one.
    fn try_define(&mut self, command: &str, input: &mut Input) -> Result<bool> {
        match command {
            "newcommand" | "renewcommand" => self.insert(definitions::new_command(input, command)?),
            "providecommand" => {
                let (name, definition) = definitions::new_command(input, command)?;
                if self.get(&name).is_none() {
                    self.insert((name, definition));
                }
            }
            "newenvironment" | "renewenvironment" => {
                let [opening, closing] = definitions::new_environment(input, command)?;
                self.insert(opening);
                self.insert(closing);
            }
            "DeclareMathOperator" => self.insert(definitions::operator(input, command)?),
            "def" | "gdef" => self.insert(definitions::def(input, command)?),
            "let" => self.define_synonym(input)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn insert(&mut self, (name, definition): (String, Macro)) {
        self.defined.insert(name, Arc::new(definition));
    }

    /// Reads what follows `\let`: `\name=\other`. The name keeps the meaning that the other has now.
    fn define_synonym(&mut self, input: &mut Input) -> Result<()> {
        let name = definitions::defined_name(input, "let")?;
        input.take('=');
        let body = input.argument("let")?;
        if let [Node::Command(other)] = &body[..]
            && let Some(definition) = self.get(other)
        {
            self.defined.insert(name, definition);
        } else {
            self.insert((name, Macro { body, is_alias: true, ..Macro::default() }));
        }
        Ok(())
    }

    /// A copy of `body` with the arguments in place of `#1` to `#9`.
    fn substitute(&mut self, body: &[Node], arguments: &[Vec<Node>], depth: usize) -> Result<Vec<Node>> {
        self.expanded_nodes += body.len() + 1;
        if self.expanded_nodes > MAX_EXPANDED_NODES {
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

fn read_arguments(definition: &Macro, name: &str, input: &mut Input) -> Result<Vec<Vec<Node>>> {
    let mut arguments = Vec::new();
    for parameter in &definition.parameters {
        arguments.push(match parameter {
            Parameter::Required => input.argument(name)?,
            Parameter::Optional(default) => input.optional_argument(name)?.unwrap_or_else(|| default.clone()),
            Parameter::Delimited(end) => input.until(end, name)?,
        });
    }
    Ok(arguments)
}
