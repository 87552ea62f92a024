//! Matrices and aligned lines: `\begin{…}…\end{…}`, and `&` and `\\` in a displayed formula.

use std::mem;

use super::tree::{Input, Node, to_text};
use super::writer::{Writer, read_tag};
use super::{MAX_TEX_BYTES, Result, too_long};

/// Environments that math-core has under the same name, and that take no argument.
const UNCHANGED: [&str; 10] =
    ["matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "cases", "dcases", "rcases", "drcases"];

#[derive(Default)]
struct Row {
    /// `hline` or `hdashline`, above the row.
    rule: Option<String>,
    cells: Vec<Vec<Node>>,
    tag: Option<Vec<Node>>,
}

impl Row {
    fn is_empty(&self) -> bool {
        self.cells.len() == 1 && self.cells[0].iter().all(Node::is_space) && self.rule.is_none() && self.tag.is_none()
    }
}

impl Writer {
    /// Sphinx aligns the lines and the paragraphs of a displayed formula without being asked.
    pub fn implicit_lines(&mut self, nodes: Vec<Node>) -> Result<()> {
        let mut rows = split_rows(nodes, true)?;
        rows.retain(|row| !row.is_empty());
        if rows.iter().any(|row| row.cells.len() > 1) {
            return self.table("aligned", None, rows);
        }
        if rows.len() > 1 {
            return self.table("gathered", None, rows);
        }
        let Some(row) = rows.pop() else { return Ok(()) };
        for cell in row.cells {
            if row.tag.is_some() {
                self.group(cell)?;
            } else {
                self.sequence(cell)?;
            }
        }
        self.sequence(row.tag.unwrap_or_default())
    }

    /// Reads and writes what follows `\begin`. As in MathJax, no line has a number unless it has a `\tag`.
    pub fn environment(&mut self, input: &mut Input) -> Result<()> {
        let name = to_text(&input.argument("begin")?);
        let mut body = Input::new(read_body(input, &name)?);
        let kind = name.strip_suffix('*').unwrap_or(&name);
        if matches!(kind, "array" | "darray" | "aligned" | "alignedat" | "gathered") {
            skip_position(&mut body);
        }
        let (math_core_name, columns) = match kind {
            "equation" | "displaymath" | "math" => return self.braced(|writer| writer.implicit_lines(body.rest())),
            "align" | "aligned" | "flalign" | "split" => ("aligned", None),
            "alignat" | "alignedat" | "xalignat" | "xxalignat" => {
                body.skip_argument("begin")?;
                ("aligned", None)
            }
            "gather" | "gathered" | "multline" => ("gathered", None),
            "eqnarray" => ("darray", Some("rcl".to_owned())),
            "array" | "darray" | "subarray" => (kind, Some(column_letters(body.argument("begin")?)?)),
            // `builtin.tex` turns plain TeX's `\cases` into this.
            "plain cases" => ("cases", None),
            _ if UNCHANGED.contains(&&*name) => (kind, None),
            _ => return Err(format!("unknown environment `{name}`")),
        };
        let mut rows = split_rows(body.rest(), false)?;
        if rows.len() > 1 {
            rows.pop_if(|last| last.is_empty());
        }
        if kind == "plain cases" {
            // The second column of plain TeX's `\cases` is text.
            for condition in rows.iter_mut().filter_map(|row| row.cells.get_mut(1)) {
                *condition = vec![Node::Command("text".to_owned()), Node::Group(mem::take(condition))];
            }
        }
        self.table(math_core_name, columns, rows)
    }

    fn table(&mut self, name: &str, columns: Option<String>, rows: Vec<Row>) -> Result<()> {
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(1);
        if width * rows.len() > MAX_TEX_BYTES {
            return Err(too_long());
        }
        let has_rules = rows.iter().any(|row| row.rule.is_some());
        if has_rules && let Some((open, close)) = matrix_delimiters(name) {
            // math-core draws rules only in an array.
            self.out.extend(["\\left", open, " "]);
            self.table("array", Some("c".repeat(width)), rows)?;
            self.out.extend(["\\right", close, " "]);
            return Ok(());
        }
        self.out += &format!("\\begin{{{name}}}");
        if let Some(columns) = columns {
            self.out += &format!("{{{columns}}}");
        }
        for (index, row) in rows.into_iter().enumerate() {
            if index > 0 {
                self.push_command("\\");
            }
            self.row(row, width, name)?;
        }
        self.out += &format!("\\end{{{name}}}");
        Ok(())
    }

    /// `width` is the number of cells in the longest row.
    fn row(&mut self, mut row: Row, width: usize, environment: &str) -> Result<()> {
        if let Some(rule) = row.rule {
            self.push_command(&rule);
            // The rule is drawn only over the cells that the row has.
            row.cells.resize(width, Vec::new());
        }
        if let Some(tag) = row.tag {
            row.cells.resize(width, Vec::new());
            row.cells.push(tag);
        }
        for (index, mut cell) in row.cells.into_iter().enumerate() {
            if index > 0 {
                self.out.push('&');
            }
            if cell.iter().all(Node::is_space) {
                continue;
            }
            // The empty group keeps the space before the `=` of `&=`.
            if environment == "aligned" && index % 2 == 1 {
                cell.insert(0, Node::Group(Vec::new()));
            }
            // Without braces, math-core lets `\over` or `\color` run on into the next cell.
            self.group(cell)?;
        }
        Ok(())
    }
}

fn matrix_delimiters(environment: &str) -> Option<(&'static str, &'static str)> {
    Some(match environment {
        "matrix" => (".", "."),
        "pmatrix" => ("(", ")"),
        "bmatrix" => ("[", "]"),
        "Bmatrix" => ("\\{", "\\}"),
        "vmatrix" => ("|", "|"),
        "Vmatrix" => ("\\|", "\\|"),
        _ => return None,
    })
}

/// The nodes up to the matching `\end`, which is taken from `input` too.
fn read_body(input: &mut Input, name: &str) -> Result<Vec<Node>> {
    let mut body = Vec::new();
    let mut open = 1;
    while let Some(node) = input.next() {
        if node.is_command("begin") {
            open += 1;
        } else if node.is_command("end") {
            open -= 1;
        }
        if open == 0 {
            let closed = to_text(&input.argument("end")?);
            if closed != name {
                return Err(format!("`\\begin{{{name}}}` is closed by `\\end{{{closed}}}`"));
            }
            return Ok(body);
        }
        body.push(node);
    }
    Err(format!("`\\begin{{{name}}}` is never closed"))
}

/// Passes over `[t]`, `[c]` or `[b]`. Any other bracket belongs to the first cell.
fn skip_position(body: &mut Input) {
    let mut nodes = body.rest();
    if let [Node::Character('['), Node::Character('t' | 'c' | 'b'), Node::Character(']'), ..] = nodes[..] {
        nodes.drain(..3);
    }
    body.put_back(nodes);
}

/// Reduces the description of an array's columns to their alignments and rules, such as `l|cr`.
fn column_letters(columns: Vec<Node>) -> Result<String> {
    let mut letters = String::new();
    let mut input = Input::new(columns);
    while let Some(node) = input.next_visible() {
        match node {
            Node::Character(letter @ ('l' | 'c' | 'r' | '|' | ':')) => letters.push(letter),
            Node::Character('@' | '!') => input.skip_argument("begin")?,
            Node::Character('p') => {
                input.skip_argument("begin")?;
                letters.push('l');
            }
            Node::Character('*') => {
                let count = to_text(&input.argument("begin")?);
                let count: u8 = count.parse().map_err(|_| format!("`{count}` is not a number of columns"))?;
                letters += &to_text(&input.argument("begin")?).repeat(count.into());
            }
            other => return Err(format!("`{other}` is not a kind of column")),
        }
    }
    Ok(if letters.is_empty() { "c".to_owned() } else { letters })
}

/// Splits at each `&` and `\\` that is not within an inner environment.
fn split_rows(nodes: Vec<Node>, blank_line_ends_row: bool) -> Result<Vec<Row>> {
    let mut input = Input::new(nodes);
    let mut rows = Vec::new();
    let mut row = Row::default();
    let mut cell = Vec::new();
    let mut open_environments = 0;
    while let Some(node) = input.next() {
        if node.is_command("begin") {
            open_environments += 1;
        } else if node.is_command("end") {
            open_environments -= 1;
        }
        let ends_row =
            node.is_command("\\") || node.is_command("newline") || (blank_line_ends_row && node == Node::BlankLine);
        match node {
            _ if open_environments > 0 => cell.push(node),
            _ if ends_row => {
                // `\\*` forbids a page break and `\\[2pt]` adds space. Both are ignored.
                if input.starts_with('*') {
                    input.next();
                }
                if node != Node::BlankLine && input.starts_with('[') {
                    input.optional_argument("\\")?;
                }
                row.cells.push(mem::take(&mut cell));
                rows.push(mem::take(&mut row));
            }
            Node::Character('&') => row.cells.push(mem::take(&mut cell)),
            Node::Command(name) if name == "hline" || name == "hdashline" => row.rule = Some(name),
            Node::Command(name) if name == "tag" => row.tag = Some(read_tag(&mut input)?),
            _ => cell.push(node),
        }
    }
    row.cells.push(cell);
    rows.push(row);
    Ok(rows)
}
