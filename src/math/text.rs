//! The argument of `\text`, `\hbox` and similar commands. As in MathJax, `_`, `&` and `#` are plain
//! characters there, and `$…$` leads back to math.

use std::mem;

use super::Result;
use super::tree::{Input, Node};
use super::writer::Writer;

/// If the argument of `command` is text, the command that does the same in math-core.
pub fn text_command_for(command: &str) -> Option<&'static str> {
    Some(match command {
        "text" | "hbox" | "mbox" | "textnormal" | "textup" => "text",
        "textrm" => "textrm",
        "textbf" => "textbf",
        "textit" | "textsl" | "emph" => "textit",
        "textsf" => "textsf",
        "texttt" => "texttt",
        "textsc" => "textsc",
        _ => return None,
    })
}

/// If `command` switches the font for the rest of its group, math-core's command for text in that font.
fn text_command_after_switch(command: &str) -> Option<&'static str> {
    Some(match command {
        "rm" => "text",
        "bf" => "textbf",
        "it" | "sl" | "em" => "textit",
        "sf" => "textsf",
        "tt" => "texttt",
        _ => return None,
    })
}

fn is_accent(command: &str) -> bool {
    matches!(command, "'" | "`" | "^" | "\"" | "~" | "." | "c" | "H" | "r" | "u" | "v")
}

/// Whether math-core takes `command` within text.
fn is_allowed_in_text(command: &str) -> bool {
    const NAMES: &str = "# $ % & _ { } AA AE L O OE P S aa ae copyright dag ddag i j l o oe pounds ss \
                         tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge";
    command == " "
        || NAMES.split(' ').any(|name| name == command)
        || (command.starts_with("text") && command != "textstyle")
}

impl Writer {
    /// `style` is the command for the current font, such as `textbf`.
    pub fn text(&mut self, nodes: Vec<Node>, mut style: &'static str) -> Result<()> {
        let mut input = Input::new(nodes);
        let mut run = String::new();
        while let Some(node) = input.next() {
            match node {
                Node::Character(sign @ ('_' | '&' | '#' | '%')) => run += &format!("\\{sign}{{}}"),
                Node::Character('^') => run += "\\textasciicircum{}",
                Node::Character(character) if character != '$' => run.push(character),
                Node::BlankLine => run.push(' '),
                Node::Command(name) if is_accent(&name) => {
                    run += &format!("\\{name}{}", Node::Group(input.argument(&name)?));
                }
                Node::Command(name) if text_command_for(&name).is_none() && is_allowed_in_text(&name) => {
                    run += &format!("\\{name}{{}}")
                }
                other => {
                    self.text_run(&mem::take(&mut run), style);
                    self.other_than_text(other, &mut input, &mut style)?;
                }
            }
        }
        self.text_run(&run, style);
        Ok(())
    }

    fn text_run(&mut self, run: &str, style: &str) {
        if !run.is_empty() {
            self.out.extend(["\\", style, "{", run, "}"]);
        }
    }

    /// Writes what interrupts a run of text: math, a group, or a change of font.
    fn other_than_text(&mut self, node: Node, input: &mut Input, style: &mut &'static str) -> Result<()> {
        match node {
            Node::Character('$') => self.group(input.until(&[node], "text")?),
            Node::Command(name) if name == "(" => self.group(input.until(&[Node::Command(")".to_owned())], "text")?),
            Node::Command(name) if let Some(inner) = text_command_for(&name) => {
                self.text(input.argument(&name)?, inner)
            }
            Node::Command(name) if let Some(next) = text_command_after_switch(&name) => {
                *style = next;
                Ok(())
            }
            Node::Group(nodes) => self.text(nodes, style),
            // A symbol or a space, such as `\ldots` or `\quad`, with the arguments that it has.
            _ => {
                let mut nodes = vec![node];
                while let Some(Node::Group(_)) = input.peek_visible() {
                    nodes.extend(input.next_visible());
                }
                self.group(nodes)
            }
        }
    }
}
