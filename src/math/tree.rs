//! TeX as commands, characters and braced groups.

use std::fmt;
use std::iter::Peekable;
use std::str::Chars;

use super::{Result, text};

/// How deep groups and environments may nest.
pub const MAX_DEPTH: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Holds the name without its backslash.
    Command(String),
    /// A run of white space is one space.
    Character(char),
    Group(Vec<Node>),
    BlankLine,
}

impl Node {
    pub fn is_command(&self, name: &str) -> bool {
        matches!(self, Self::Command(own) if own == name)
    }

    pub fn is_space(&self) -> bool {
        matches!(self, Self::Character(' ') | Self::BlankLine)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Command(name) => write!(f, "\\{name}"),
            Self::Character(character) => write!(f, "{character}"),
            Self::Group(nodes) => write!(f, "{{{}}}", to_text(nodes)),
            Self::BlankLine => write!(f, " "),
        }
    }
}

/// The text of an argument that is a name, a number or a length.
pub fn to_text(nodes: &[Node]) -> String {
    nodes.iter().map(Node::to_string).collect::<String>().trim().to_owned()
}

pub fn too_deep() -> String {
    format!("it is nested more than {MAX_DEPTH} levels deep")
}

pub fn parse(tex: &str) -> Result<Vec<Node>> {
    read_group(&mut tex.chars().peekable(), 0, false)
}

/// Reads past the closing brace, or at depth 0 to the end. In text, `%` starts no comment.
fn read_group(characters: &mut Peekable<Chars>, depth: usize, is_text: bool) -> Result<Vec<Node>> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let mut nodes = Vec::new();
    while let Some(character) = characters.next() {
        match character {
            '{' => {
                let opens_text =
                    matches!(nodes.last(), Some(Node::Command(name)) if text::text_command_for(name).is_some());
                nodes.push(Node::Group(read_group(characters, depth + 1, is_text || opens_text)?));
            }
            '}' if depth == 0 => return Err("a `}` closes nothing".to_owned()),
            '}' => return Ok(nodes),
            '%' if !is_text => skip_line(characters),
            '\\' => {
                let name = read_command_name(characters);
                let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic());
                nodes.push(Node::Command(name));
                // The space after a word only ends it.
                if is_word && skip_space(characters) > 1 {
                    nodes.push(Node::BlankLine);
                }
            }
            _ if character.is_ascii_whitespace() => {
                let mut line_ends = skip_space(characters);
                if character == '\n' {
                    line_ends += 1;
                }
                nodes.push(if line_ends > 1 { Node::BlankLine } else { Node::Character(' ') });
            }
            _ => nodes.push(Node::Character(character)),
        }
    }
    if depth > 0 {
        return Err("a `{` is never closed".to_owned());
    }
    Ok(nodes)
}

fn read_command_name(characters: &mut Peekable<Chars>) -> String {
    let mut name = String::new();
    while let Some(letter) = characters.next_if(char::is_ascii_alphabetic) {
        name.push(letter);
    }
    if name.is_empty() {
        name.push(characters.next_if(|sign| !sign.is_ascii_whitespace()).unwrap_or(' '));
    }
    name
}

fn skip_line(characters: &mut Peekable<Chars>) {
    for character in characters {
        if character == '\n' {
            break;
        }
    }
}

/// Returns how many line ends it passed.
fn skip_space(characters: &mut Peekable<Chars>) -> usize {
    let mut line_ends = 0;
    while let Some(space) = characters.next_if(char::is_ascii_whitespace) {
        if space == '\n' {
            line_ends += 1;
        }
    }
    line_ends
}

/// The nodes of a group that are still to be read.
pub struct Input {
    /// Last node first, so that what a macro expands to is cheap to put in front.
    reversed: Vec<Node>,
}

impl Input {
    pub fn new(mut nodes: Vec<Node>) -> Self {
        nodes.reverse();
        Self { reversed: nodes }
    }

    pub fn next(&mut self) -> Option<Node> {
        self.reversed.pop()
    }

    pub fn put_back(&mut self, nodes: Vec<Node>) {
        self.reversed.extend(nodes.into_iter().rev());
    }

    pub fn rest(&mut self) -> Vec<Node> {
        self.reversed.drain(..).rev().collect()
    }

    /// The next node that is no space.
    pub fn peek_visible(&self) -> Option<&Node> {
        self.reversed.iter().rev().find(|node| !node.is_space())
    }

    pub fn next_visible(&mut self) -> Option<Node> {
        while self.reversed.pop_if(|node| node.is_space()).is_some() {}
        self.next()
    }

    /// Takes `character` if it comes next, after any space.
    pub fn take(&mut self, character: char) -> bool {
        let is_next = self.peek_visible() == Some(&Node::Character(character));
        if is_next {
            self.next_visible();
        }
        is_next
    }

    pub fn take_command(&mut self, name: &str) -> bool {
        let is_next = self.peek_visible().is_some_and(|node| node.is_command(name));
        if is_next {
            self.next_visible();
        }
        is_next
    }

    pub fn starts_with(&self, character: char) -> bool {
        self.reversed.last() == Some(&Node::Character(character))
    }

    /// The content of a group, or else one node. `command` is only for the error, here and below.
    pub fn argument(&mut self, command: &str) -> Result<Vec<Node>> {
        match self.next_visible() {
            Some(Node::Group(nodes)) => Ok(nodes),
            Some(node) => Ok(vec![node]),
            None => Err(format!("`\\{command}` lacks an argument")),
        }
    }

    pub fn skip_argument(&mut self, command: &str) -> Result<()> {
        self.argument(command)?;
        Ok(())
    }

    /// An argument in square brackets.
    pub fn optional_argument(&mut self, command: &str) -> Result<Option<Vec<Node>>> {
        if !self.take('[') {
            return Ok(None);
        }
        self.until(&[Node::Character(']')], command).map(Some)
    }

    /// Takes `end` too, and returns what comes before it.
    pub fn until(&mut self, end: &[Node], command: &str) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        while !nodes.ends_with(end) {
            nodes.push(self.next().ok_or_else(|| format!("`\\{command}` lacks its `{}`", to_text(end)))?);
        }
        nodes.truncate(nodes.len() - end.len());
        Ok(nodes)
    }
}
