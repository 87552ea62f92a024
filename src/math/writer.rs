//! Writes a formula, whose macros have been expanded, as TeX with only the commands that math-core converts.

use super::tree::{Input, MAX_DEPTH, Node, to_text, too_deep};
use super::{Result, text};

pub fn write(nodes: Vec<Node>, is_displayed: bool) -> Result<String> {
    let mut writer = Writer { out: String::new(), is_displayed, depth: 0 };
    if is_displayed {
        writer.implicit_lines(nodes)?;
    } else {
        writer.sequence(nodes)?;
    }
    Ok(writer.out)
}

pub struct Writer {
    pub out: String,
    is_displayed: bool,
    depth: usize,
}

impl Writer {
    /// Writes `nodes` in braces.
    pub fn group(&mut self, nodes: Vec<Node>) -> Result<()> {
        self.braced(|writer| writer.sequence(nodes))
    }

    pub fn braced(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.out.push('{');
        write(self)?;
        self.out.push('}');
        Ok(())
    }

    /// Writes `nodes` without braces.
    pub fn sequence(&mut self, nodes: Vec<Node>) -> Result<()> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let start = self.out.len();
        let mut input = Input::new(nodes);
        let mut open_delimiters = 0;
        while let Some(node) = input.next() {
            if node.is_command("left") {
                open_delimiters += 1;
            } else if node.is_command("right") {
                open_delimiters -= 1;
            }
            match node {
                Node::Command(name) if name == "middle" && open_delimiters < 1 => {
                    return Err("`\\middle` stands outside `\\left` and `\\right`".into());
                }
                Node::Command(name) if is_general_fraction(&name) => {
                    let numerator = self.out.split_off(start);
                    self.general_fraction(&name, &numerator, &mut input)?;
                }
                Node::Command(name) => self.command(&name, &mut input)?,
                Node::Group(nodes) => self.group(nodes)?,
                Node::Character('&') => return Err("`&` stands outside an alignment; write `\\&` for the sign".into()),
                Node::Character('#') => return Err("`#` stands outside a definition; write `\\#` for the sign".into()),
                Node::Character('%') => self.push_command("%"),
                Node::Character(' ') | Node::BlankLine => {}
                Node::Character(character) => self.out.push(character),
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// A space ends the command, so that a letter or a `*` after it does not become a part of its name.
    pub fn push_command(&mut self, name: &str) {
        self.out.extend(["\\", name, " "]);
    }

    fn command(&mut self, name: &str, input: &mut Input) -> Result<()> {
        match name {
            "begin" => self.environment(input)?,
            "end" => return Err(format!("`\\end{{{}}}` closes nothing", to_text(&input.argument(name)?))),
            "operatorname" => self.named_operator(input)?,
            "mathop" => {
                let body = input.argument(name)?;
                self.operator(body, self.is_displayed, input)?;
            }
            "color" => self.color(input)?,
            "unicode" => self.code_point(input)?,
            "hspace" => {
                input.take('*');
                self.push_command(name);
            }
            "tag" => {
                let tag = read_tag(input)?;
                self.sequence(tag)?;
            }
            "label" => input.skip_argument(name)?,
            "ref" | "eqref" => {
                return Err(format!("`\\{name}` is not supported; use the `eq` role outside the formula"));
            }
            // MathJax breaks no line outside an alignment, and numbers no line by itself.
            "\\" | "newline" | "nonumber" | "notag" => {}
            // math-core has sizes only for text.
            "Tiny" | "tiny" | "scriptsize" | "footnotesize" | "small" | "normalsize" | "large" | "Large" | "LARGE"
            | "huge" | "Huge" => {}
            _ if let Some(style) = text::text_command_for(name) => {
                self.braced(|writer| writer.text(input.argument(name)?, style))?
            }
            _ => {
                self.push_command(name);
                if takes_delimiter(name) && input.take('<') {
                    self.push_command("langle");
                } else if takes_delimiter(name) && input.take('>') {
                    self.push_command("rangle");
                }
            }
        }
        Ok(())
    }

    fn named_operator(&mut self, input: &mut Input) -> Result<()> {
        let is_starred = input.take('*');
        let name = input.argument("operatorname")?;
        let is_plain = name.iter().all(|node| match node {
            Node::Character(character) => character.is_alphanumeric() || " -'./".contains(*character),
            Node::Command(name) => matches!(&**name, "_" | "," | ";" | ":"),
            Node::Group(_) | Node::BlankLine => false,
        });
        let sets_limits =
            input.peek_visible().is_some_and(|next| next.is_command("limits") || next.is_command("nolimits"));
        if is_plain && !sets_limits {
            self.push_command(if is_starred { "operatorname*" } else { "operatorname" });
            return self.group(name);
        }
        let upright = vec![Node::Command("mathrm".to_owned()), Node::Group(name)];
        self.operator(upright, is_starred && self.is_displayed, input)
    }

    /// math-core puts limits only on its own operators, so those of others are stacked here.
    fn operator(&mut self, mut body: Vec<Node>, has_limits_by_default: bool, input: &mut Input) -> Result<()> {
        let has_limits = if input.take_command("limits") {
            true
        } else if input.take_command("nolimits") {
            false
        } else {
            has_limits_by_default
        };
        if has_limits {
            // The lower and the upper limit may come in either order.
            for _ in 0..2 {
                let stack = match input.peek_visible() {
                    Some(Node::Character('_')) => "underset",
                    Some(Node::Character('^')) => "overset",
                    _ => break,
                };
                input.next_visible();
                body = vec![Node::Command(stack.to_owned()), Node::Group(read_script(input)?), Node::Group(body)];
            }
        }
        self.push_command("mathop");
        self.group(body)
    }

    /// `\above`, `\overwithdelims` and similar commands, which stand between the two parts of a fraction.
    fn general_fraction(&mut self, name: &str, numerator: &str, input: &mut Input) -> Result<()> {
        self.push_command("genfrac");
        // The left delimiter, and then the right.
        for _ in 0..2 {
            let delimiter = if name.ends_with("withdelims") { input.argument(name)? } else { Vec::new() };
            self.group(delimiter)?;
        }
        let thickness = match name {
            "overwithdelims" => String::new(),
            "atopwithdelims" => "0pt".to_owned(),
            _ => read_length(input, name)?,
        };
        self.out += &format!("{{{thickness}}}{{}}{{{numerator}}}");
        self.group(input.rest())
    }

    fn color(&mut self, input: &mut Input) -> Result<()> {
        let model = input.optional_argument("color")?;
        let color = to_text(&input.argument("color")?);
        let command = match (model, color.strip_prefix('#')) {
            (Some(model), _) => format!("\\color[{}]{{{color}}}", to_text(&model)),
            (None, Some(digits)) if digits.len() == 3 => {
                format!("\\color[HTML]{{{}}}", digits.chars().flat_map(|digit| [digit, digit]).collect::<String>())
            }
            (None, Some(digits)) => format!("\\color[HTML]{{{digits}}}"),
            (None, None) => format!("\\color{{{color}}}"),
        };
        self.out += &command;
        Ok(())
    }

    /// `\unicode{x3B1}` or `\unicode{945}`.
    fn code_point(&mut self, input: &mut Input) -> Result<()> {
        let written = to_text(&input.argument("unicode")?);
        let number = match written.strip_prefix('x') {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => written.parse(),
        };
        match number.ok().and_then(char::from_u32) {
            Some(sign @ ('#' | '$' | '%' | '&' | '_' | '{' | '}')) => self.push_command(&sign.to_string()),
            Some('\\') => self.push_command("backslash"),
            Some(character) if !character.is_control() => self.out.extend(['{', character, '}']),
            _ => return Err(format!("`{written}` is not the number of a character")),
        }
        Ok(())
    }
}

/// Reads what follows `\tag` or `\tag*`, and returns what is to stand at the end of the line.
pub fn read_tag(input: &mut Input) -> Result<Vec<Node>> {
    let is_bare = input.take('*');
    let mut name = input.argument("tag")?;
    if !is_bare {
        name.insert(0, Node::Character('('));
        name.push(Node::Character(')'));
    }
    Ok(vec![Node::Command("qquad".to_owned()), Node::Command("text".to_owned()), Node::Group(name)])
}

/// A script without braces may be a command with arguments, as in `_\text{all}`.
fn read_script(input: &mut Input) -> Result<Vec<Node>> {
    let takes_argument = match input.peek_visible() {
        Some(Node::Command(name)) => name.starts_with("math") || text::text_command_for(name).is_some(),
        _ => false,
    };
    let mut script = input.argument("mathop")?;
    if takes_argument {
        script.push(Node::Group(input.argument("mathop")?));
    }
    Ok(script)
}

/// `{2pt}`, or a number and the two letters of its unit.
fn read_length(input: &mut Input, command: &str) -> Result<String> {
    let mut length = String::new();
    while length.chars().filter(char::is_ascii_alphabetic).count() < 2 {
        length += &to_text(&input.argument(command)?);
    }
    Ok(length)
}

fn is_general_fraction(command: &str) -> bool {
    matches!(command, "above" | "abovewithdelims" | "overwithdelims" | "atopwithdelims")
}

fn takes_delimiter(command: &str) -> bool {
    matches!(command, "left" | "middle" | "right")
        || matches!(command.trim_end_matches(['l', 'm', 'r']), "big" | "Big" | "bigg" | "Bigg")
}
